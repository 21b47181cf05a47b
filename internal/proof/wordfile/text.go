package wordfile

import (
	"strconv"
	"strings"
)

// smallestLegible is in half-points.
const smallestLegible = 8

// Reader gives the text that a person would see, with any tracked changes accepted.
// Words that are hidden, struck out, white or tiny are left out.
type Reader struct {
	styles map[string]*Element
}

// Reader returns a Reader that knows the file's styles.
func (f File) Reader() Reader {
	reader := Reader{map[string]*Element{}}
	// Word opens a document that has no styles, so their absence is no error.
	styles, _ := f.Parse(f.Linked(f.Main(), "styles"))
	for _, style := range styles.All("style") {
		reader.styles[style.Attr("styleId")] = style
	}
	return reader
}

// Paragraphs returns the text of each paragraph at or below e that has any.
func (r Reader) Paragraphs(e *Element) []string {
	var texts []string
	for _, paragraph := range e.All("p") {
		if text := r.Text(paragraph); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Text returns one paragraph's text. A text box inside it has paragraphs of its own.
func (r Reader) Text(paragraph *Element) string {
	var text strings.Builder
	var walk func(e *Element)
	walk = func(e *Element) {
		switch e.Name {
		case "t":
			text.Write(e.text)
		case "tab", "ptab":
			text.WriteByte('\t')
		case "br", "cr":
			text.WriteByte('\n')
		case "noBreakHyphen":
			text.WriteByte('-')
		case "sym":
			text.WriteRune('\uFFFD')
		case "pPr", "del", "moveFrom", "txbxContent", "Fallback":
		default:
			if e.Name == "r" && r.unseen(paragraph, e) {
				return
			}
			for _, child := range e.Children {
				walk(child)
			}
		}
	}
	walk(paragraph)
	return strings.TrimSpace(text.String())
}

func (r Reader) unseen(paragraph, run *Element) bool {
	size, err := strconv.Atoi(r.Property(paragraph, run, "sz").Attr("val"))
	return err == nil && size < smallestLegible ||
		strings.EqualFold(r.Property(paragraph, run, "color").Attr("val"), "FFFFFF") ||
		r.Property(paragraph, run, "vanish").On() ||
		r.Property(paragraph, run, "strike").On() || r.Property(paragraph, run, "dstrike").On()
}

// Property returns a run's property, set on the run itself or by its style or its paragraph's.
func (r Reader) Property(paragraph, run *Element, name string) *Element {
	if direct := run.Child("rPr", name); direct != nil {
		return direct
	}
	if styled := r.inherited(run.Child("rPr", "rStyle"), "rPr", name); styled != nil {
		return styled
	}
	return r.inherited(paragraph.Child("pPr", "pStyle"), "rPr", name)
}

// Alignment returns a paragraph's w:jc value, or "".
func (r Reader) Alignment(paragraph *Element) string {
	if direct := paragraph.Child("pPr", "jc"); direct != nil {
		return direct.Attr("val")
	}
	return r.inherited(paragraph.Child("pPr", "pStyle"), "pPr", "jc").Attr("val")
}

func (r Reader) inherited(reference *Element, path ...string) *Element {
	// The bound ends a circle of styles that are based on each other.
	for range len(r.styles) {
		if reference == nil {
			break
		}
		style := r.styles[reference.Attr("val")]
		if property := style.Child(path...); property != nil {
			return property
		}
		reference = style.Child("basedOn")
	}
	return nil
}
