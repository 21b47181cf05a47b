package docx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"t2l/internal/lang/english"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/wordfile"
	"t2l/letter/internal/document"
)

// marker is a paragraph that says where the letter goes.
const marker = "{{letter}}"

var (
	// sampleText is what a template holds for its user to type over.
	sampleText = regexp.MustCompile(`(?im)\[.*\]|«.*»|\{\{|<.*>|` + strings.Join(english.Lines("template placeholders"), "|"))
	pageField  = regexp.MustCompile(`(instr="|instrText[^>]*>)\s*PAGE\b`)
)

// Letterhead is a firm's own document, cut open where the letter goes.
type Letterhead struct {
	file   wordfile.File
	reader *wordfile.Reader
	record evidence.Letterhead
	// The main part is before, the letter, after, section and end.
	before, after         strings.Builder
	section, end          string
	textBefore, textAfter []string
	// kept holds the body's blocks that stand above the letter.
	kept     []*wordfile.Element
	layout   *wordfile.Element
	numbered bool
	notes    []string
}

// ReadLetterhead opens a .docx or .dotx file.
func ReadLetterhead(data []byte) (*Letterhead, error) {
	file, err := wordfile.Open(data)
	var head *Letterhead
	if err == nil {
		head, err = newLetterhead(file)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the letterhead: %w; save an empty letter on it as a .docx, and name that", err)
	}
	return head, nil
}

func newLetterhead(file wordfile.File) (*Letterhead, error) {
	source := string(file[file.Main()])
	root, err := file.Parse(file.Main())
	if err != nil {
		return nil, err
	}
	body, end := root.Child("body"), strings.LastIndex(source, "</w:body>")
	if body == nil || end < 0 || file[contentTypes] == nil {
		return nil, errors.New("it has no page to write on")
	}
	h := &Letterhead{file: file, reader: file.Reader(), section: "<w:sectPr></w:sectPr>", end: source[end:], layout: body.Child("sectPr")}
	for _, link := range file.Links(file.Main()) {
		if link.Kind == "customXml" && bytes.Contains(file[link.Target], []byte(evidence.Namespace)) {
			return nil, errors.New("it is a letter that t2l wrote")
		}
		h.numbered = h.numbered || (link.Kind == "footer" || link.Kind == "header") && pageField.Match(file[link.Target])
	}
	blocks := body.Children
	if h.layout != nil {
		h.section, blocks = source[h.layout.Start:h.layout.End], blocks[:len(blocks)-1]
	}
	h.before.WriteString(source[:body.Start] + "<w:body>")
	h.divide(source, blocks)
	if !h.numbered && h.freeMargin() == "" {
		h.notes = append(h.notes, "The letterhead has its own header and footer and no page number, so the .docx has none. Add one to the letterhead if you want it.")
	}
	return h, h.describe()
}

// describe records all that the letterhead shows, so that a check can tell it from a later addition.
func (h *Letterhead) describe() error {
	file := maps.Clone(h.file)
	file[file.Main()] = []byte(h.before.String() + h.after.String() + h.section + h.end)
	survey, err := file.Survey()
	if err != nil {
		return err
	}
	h.record = evidence.Letterhead{Pictures: survey.Pictures, Fonts: survey.Fonts, OddPage: survey.OddPage}
	for _, p := range slices.Concat(survey.Body, survey.Margins) {
		if p.Whole != "" || p.Doubt != "" || p.Label != "" {
			h.record.Digests = append(h.record.Digests, evidence.Digest(p.Label+p.Whole))
		}
	}
	slices.Sort(h.record.Digests)
	h.record.Digests = slices.Compact(h.record.Digests)
	return nil
}

// divide puts the letter at the marker. Without one it goes below the body's own content, in place of any sample text.
func (h *Letterhead) divide(source string, blocks []*wordfile.Element) {
	text := func(block *wordfile.Element) string { return strings.Join(h.reader.Paragraphs(block), "\n") }
	if at := slices.IndexFunc(blocks, func(block *wordfile.Element) bool { return text(block) == marker }); at >= 0 {
		h.keep(source, blocks[:at])
		for _, block := range blocks[at+1:] {
			h.after.WriteString(source[block.Start:block.End])
			h.textAfter = append(h.textAfter, h.reader.Paragraphs(block)...)
		}
		return
	}
	sample := slices.IndexFunc(blocks, func(block *wordfile.Element) bool {
		return sampleText.MatchString(text(block)) || len(block.All("showingPlcHdr")) > 0
	})
	own := blocks
	if sample >= 0 {
		own = blocks[:sample]
		h.notes = append(h.notes, fmt.Sprintf("The letterhead’s text from %.40q onward looks like a sample, and was left out. "+
			"To choose the letter’s place yourself, put %s in a paragraph of its own.", text(blocks[sample]), marker))
	}
	for len(own) > 0 && text(own[len(own)-1]) == "" && !decorated(own[len(own)-1]) {
		own = own[:len(own)-1]
	}
	h.keep(source, own)
	for _, block := range blocks[len(own):] {
		if decorated(block) {
			h.keepDecoration(source, block)
		}
	}
}

// keepDecoration keeps a logo or text box that is anchored to sample text, and drops that text.
func (h *Letterhead) keepDecoration(source string, block *wordfile.Element) {
	boxed := map[*wordfile.Element]bool{}
	for _, box := range block.All("txbxContent") {
		h.textBefore = append(h.textBefore, h.reader.Paragraphs(box)...)
		for _, text := range box.All("t") {
			boxed[text] = true
		}
	}
	from := block.Start
	for _, text := range block.All("t") {
		if !boxed[text] && text.Start >= from {
			h.before.WriteString(source[from:text.Start])
			from = text.End
		}
	}
	h.before.WriteString(source[from:block.End])
	h.kept = append(h.kept, block)
}

func (h *Letterhead) keep(source string, blocks []*wordfile.Element) {
	for _, block := range blocks {
		h.kept = append(h.kept, block)
		h.before.WriteString(source[block.Start:block.End])
		h.textBefore = append(h.textBefore, h.reader.Paragraphs(block)...)
	}
}

// decorated reports whether a block shows or governs something besides its text.
func decorated(block *wordfile.Element) bool {
	return slices.ContainsFunc([]string{"drawing", "pict", "pBdr", "sectPr"}, func(name string) bool { return len(block.All(name)) > 0 })
}

// Notes returns sentences for the user about how the letterhead was used.
func (h *Letterhead) Notes() []string { return h.notes }

// margin returns the name of the part that holds a "header" or "footer" for the "first" or "default" pages.
func (h *Letterhead) margin(kind, pages string) string {
	targets := h.targets(h.file.Main())
	for _, reference := range h.layout.All(kind + "Reference") {
		if target := targets[reference.Attr("id")]; reference.Attr("type") == pages && target != "" {
			return target
		}
	}
	return ""
}

// targets returns the parts that a part links to, by the links' ids.
func (h *Letterhead) targets(part string) map[string]string {
	targets := map[string]string{}
	for _, link := range h.file.Links(part) {
		targets[link.ID] = link.Target
	}
	return targets
}

// freeMargin returns "footer" or "header" if the letterhead has none of that kind, or else "".
func (h *Letterhead) freeMargin() string {
	for _, kind := range [...]string{"footer", "header"} {
		// A section without one of its own inherits an earlier section's.
		if h.margin(kind, "default") == "" && !strings.Contains(h.before.String()+h.after.String(), kind+"Reference") {
			return kind
		}
	}
	return ""
}

func (h *Letterhead) textWidth() int {
	margins := h.layout.Child("pgMar")
	page := cmp.Or(h.layout.Child("pgSz").Number("w"), twips(document.USLetter.Width))
	return page - cmp.Or(margins.Number("left")+margins.Number("right"), 2*twips(document.Margin))
}
