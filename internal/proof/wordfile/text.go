package wordfile

import (
	"cmp"
	"strings"
	"unicode"
)

// Paragraph is what a person would see of a paragraph, with any tracked changes accepted.
type Paragraph struct {
	Element *Element
	// Text leaves out words that are hidden, struck out or the colour of their background.
	Text string
	// Whole has every word that some program might show, less any page number.
	Whole string
	// Label is its number in a list.
	Label string
	// Doubt names the first thing in or around it that is not understood, and so could change what is seen.
	Doubt    string
	Pictures int
	// Row is the table row that holds it, or nil, and Column counts that row's cells from 1. It is 0 in a cell that spans several.
	Row    *Element
	Column int
}

// These hold text or other elements, and change nothing of how they look. Any element that no list names is a doubt.
var (
	containers = nameSet("document body hdr ftr footnotes footnote endnotes endnote comments comment hyperlink ins moveTo smartTag sdt sdtContent")
	marks      = nameSet(`pPr rPr tblPr trPr tcPr tblPrEx tblGrid sectPr sdtEndPr smartTagPr bookmarkStart bookmarkEnd proofErr permStart permEnd
		lastRenderedPageBreak softHyphen commentRangeStart commentRangeEnd commentReference annotationRef separator continuationSeparator
		del moveFrom moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd`)
	pictures   = nameSet("drawing pict object")
	characters = map[string]string{"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": "\uFFFD"}
	pageFields = nameSet("PAGE NUMPAGES SECTIONPAGES")
)

// walk reads paragraphs in order. A text box's follow the paragraph that holds it.
type walk struct {
	*Reader
	paragraphs []*Paragraph
	counts     map[string]int
	// inPageNumber is set within a field that gives a page's number, which changes whenever the file is laid out.
	inPageNumber bool
}

// place is what surrounds an element.
type place struct {
	look
	paragraph   *Paragraph
	text, whole *strings.Builder
	// spare is set within a copy that is kept for older programs.
	spare  bool
	row    *Element
	column int
}

// Read returns every paragraph at or below e. Anything else that is not understood comes as a paragraph with only a Doubt.
func (r *Reader) Read(e *Element) []*Paragraph {
	w := walk{Reader: r, counts: map[string]int{}}
	base, known := r.looks[[2]string{}]
	if !known {
		base = plainLook.with(r.defaults.Child("pPrDefault", "pPr")).with(r.defaults.Child("rPrDefault", "rPr"))
		base.doubt = cmp.Or(r.doubt, base.doubt)
		r.looks[[2]string{}] = base
	}
	if e != nil {
		w.element(e, place{look: base})
	}
	return w.paragraphs
}

// Paragraphs returns the Text of each paragraph at or below e that has any.
func (r *Reader) Paragraphs(e *Element) []string {
	var texts []string
	for _, paragraph := range r.Read(e) {
		if paragraph.Text != "" {
			texts = append(texts, paragraph.Text)
		}
	}
	return texts
}

func (w *walk) element(e *Element, at place) {
	own := !e.foreign
	switch {
	case own && e.Name == "p":
		w.paragraph(e, at)
		return
	case own && e.Name == "r":
		at.look = at.withAll(e, "rPr", w.styled("character", cmp.Or(e.Child("rPr", "rStyle").Attr("val"), w.characterDefault)))
	case own && e.Name == "tbl":
		at.look = at.withAll(e, "tblPr", w.styled("table", e.Child("tblPr", "tblStyle").Attr("val")))
	case own && (e.Name == "tr" || e.Name == "tc"):
		at.look = at.withAll(e, e.Name+"Pr", plainLook.with(e.Child("tblPrEx")))
	case e.Name == "t":
		w.write(string(e.text), at)
		if !own || len(e.Children) > 0 {
			w.doubt("text that is not Word’s own", at)
		}
	case own && characters[e.Name] != "":
		w.write(characters[e.Name], at)
	case own && e.Name == "background":
		if paper, known := lightness(e.Attr("color")); !known || len(e.Children) > 0 {
			w.doubt("a page background", at)
		} else if paper != unset {
			w.paper = paper
		}
		return
	case own && e.Name == "sdtPr":
		// A bound control is filled from another part when the file is opened.
		if len(e.All("dataBinding")) > 0 {
			w.doubt("a control that is filled from elsewhere", at)
		}
		return
	case own && marks[e.Name]:
		return
	case own && containers[e.Name]:
	default:
		at = w.unknown(e, at)
	}
	cells := 0
	for _, child := range e.Children {
		if e.Name == "tr" && child.Name == "tc" {
			cells++
			at.row, at.column = e, cells
			if span := child.Child("tcPr", "gridSpan").Attr("val"); span != "" && span != "1" {
				at.column = 0
			}
		}
		w.element(child, at)
	}
	w.inPageNumber = w.inPageNumber && e.Name != "fldSimple"
}

// withAll returns the look inside e: its style's, and then that of each list of properties that it has.
func (l look) withAll(e *Element, properties string, style look) look {
	l = style.over(l)
	for _, child := range e.Children {
		if child.Name == properties {
			l = l.with(child)
		}
	}
	return l
}

// unknown records an element that is not understood, and returns the place within it.
func (w *walk) unknown(e *Element, at place) place {
	what := "the element “" + e.Name + "”"
	if pictures[e.Name] {
		what = "a picture or shape"
	}
	holder := w.doubt(what, at)
	if pictures[e.Name] && !at.spare {
		holder.Pictures++
	}
	// A field can compute words, and a watermark keeps them in an attribute.
	words := cmp.Or(e.Attr("instr"), e.Attr("string"))
	if e.Name == "instrText" {
		words = string(e.text)
	}
	field, _, _ := strings.Cut(strings.TrimSpace(words), " ")
	switch {
	case pageFields[field]:
		w.inPageNumber = true
	case e.Attr("fldCharType") == "end":
		w.inPageNumber = false
	case field != "" && field != "HYPERLINK" && at.whole != nil:
		at.whole.WriteString(" " + words + " ")
	}
	at.doubt, at.spare = cmp.Or(at.doubt, what), at.spare || e.Name == "Fallback"
	return at
}

// doubt marks the paragraph, or adds one if there is none, and returns it.
func (w *walk) doubt(what string, at place) *Paragraph {
	if at.paragraph == nil {
		at.paragraph = &Paragraph{}
		w.paragraphs = append(w.paragraphs, at.paragraph)
	}
	at.paragraph.Doubt = cmp.Or(at.paragraph.Doubt, what)
	return at.paragraph
}

func (w *walk) paragraph(e *Element, at place) {
	p := &Paragraph{Element: e, Row: at.row, Column: at.column}
	w.inPageNumber = false
	if !at.spare {
		p.Label = w.label(e, w.counts)
	}
	w.paragraphs = append(w.paragraphs, p)
	at.look = at.withAll(e, "pPr", w.styled("paragraph", w.styleOf(e)))
	at.paragraph, at.text, at.whole = p, new(strings.Builder), new(strings.Builder)
	for _, child := range e.Children {
		w.element(child, at)
	}
	p.Text, p.Whole = strings.TrimSpace(at.text.String()), strings.TrimSpace(at.whole.String())
	// An empty frame can lie over other words.
	if w.paragraphProperty(e, "framePr") != nil {
		w.doubt("a frame", at)
	}
}

func (w *walk) write(text string, at place) {
	if at.paragraph == nil {
		w.doubt("text outside any paragraph", at)
		return
	}
	if !w.inPageNumber || len(text) > 4 || strings.Trim(text, "0123456789") != "" {
		at.whole.WriteString(text)
	}
	unseen := at.isUnseen(w.paper)
	if !unseen && !at.spare {
		at.text.WriteString(text)
	}
	switch {
	case strings.TrimSpace(text) == "" && !unseen:
	case unseen:
		w.doubt("words that are hidden, struck out or the colour of their background", at)
	case at.doubt != "":
		w.doubt(at.doubt, at)
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }):
		w.doubt("a mark that changes the order of the characters", at)
	}
}
