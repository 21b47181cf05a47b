// Package htmltext turns an HTML mail into the lines that a reader sees,
// and reports what the markup says about quotations and signatures.
package htmltext

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Rule is the text of a line that stands for <hr>.
const Rule = "________________________________"

// Line is one line as displayed. Its Text is empty for a blank line,
// and ends in a space only in the signature delimiter "-- ".
type Line struct {
	Text string
	Place
	// Unsure is the part of Text that a reader may not have seen, and Doubt names the styling that may hide it.
	Unsure, Doubt string
}

// Place is what the elements around a line say about it.
type Place struct {
	// Quotes counts the elements that mail clients use only for quotation.
	Quotes int
	// Indents counts plain blockquotes, which may be quotation or the writer's own layout.
	Indents int
	// Wrappers counts the elements that hold a forwarded message, and end where it ends.
	Wrappers int
	// Header marks the element in which Outlook puts the header of a quoted message.
	Header, Signature bool
	// Referenced marks the element in which a client puts the message that is answered, with or without its header.
	Referenced bool
}

// Document is the text of an HTML mail.
type Document struct {
	Lines []Line
	// Hidden and Struck hold the runs of text that were left out of Lines.
	Hidden, Struck []string
	// Incomplete reports that unquoted text lay beyond the limits on nesting or elements.
	Incomplete bool
}

// Render reads source as a browser would, with scripts off and a white page.
func Render(source string) Document {
	root, complete := parsePage(source)
	r := renderer{sheet: readSheets(root)}
	page := inherited{look: defaultLook}
	page.look.quirks = isInQuirksMode(root)
	r.children(root, page)
	r.endLine()
	r.doubtCovered()
	r.endOmission()
	r.doc.Incomplete = !complete || r.sheet.exhausted()
	return r.doc
}

// inherited is what an element hands down to its children.
type inherited struct {
	look      look
	place     Place
	variables *scope
	// shift is set inside a raised or lowered number.
	shift *strings.Replacer
}

type renderer struct {
	doc   Document
	sheet *sheet

	line  []byte
	place Place
	// Separators are owed until more text comes, so that empty elements leave no trace.
	owedBreaks int
	owedSpace  byte
	// inRow keeps a table cell on the line of the cell before it.
	inRow bool
	// partsFigures is set at the edges of raised or lowered words.
	partsFigures bool

	omitted       []byte
	omittedStruck bool

	doubts
}

func (r *renderer) children(parent *html.Node, c inherited) {
	number := 0
	if parent.DataAtom == atom.Ol {
		number = 1
		if start, err := strconv.Atoi(attribute(parent, "start")); err == nil && start > 0 {
			number = start
		}
	}
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			r.text(n.Data, c)
		case n.Type == html.CommentNode:
			r.noteComment(n.Data)
		case n.DataAtom == atom.Li && number > 0:
			r.element(n, c, strconv.Itoa(number)+". ")
			number++
		case n.DataAtom == atom.Li:
			r.element(n, c, "- ")
		case n.Type == html.ElementNode:
			r.element(n, c, "")
		}
	}
}

func (r *renderer) element(n *html.Node, outer inherited, bullet string) {
	if isMetadata(n) {
		return
	}
	styling := r.sheet.styleOf(n, outer.variables)
	style := styling.style
	c := inherited{look: outer.look.within(n, styling), place: outer.place.within(n, style), variables: styling.variables, shift: outer.shift}
	if c.look.removed {
		r.noteReach(n, style, &c.look)
		r.children(n, c)
		return
	}
	breaks := breaksAround(n, style)
	if c.place != outer.place {
		breaks = max(breaks, 1)
	}
	r.deferBreaks(breaks)
	r.noteReach(n, style, &c.look)
	switch n.DataAtom {
	case atom.Br:
		r.lineBreak(c.place)
	case atom.Hr:
		r.write(Rule, c.place)
	case atom.Td, atom.Th:
		r.cell(n, c)
	default:
		if bullet != "" && c.look.isShown() && !c.look.struck {
			r.write(bullet, c.place)
			r.inRow = true
		}
		if shift := shiftOf(n, style); shift != nil {
			r.shifted(n, c, shift)
		} else {
			r.children(n, c)
		}
	}
	if bullet != "" || n.DataAtom == atom.Tr {
		r.inRow = false
	}
	if c.look.reach > slack {
		r.coverAround(c.look.reach, coverer(&c.look))
	}
	r.deferBreaks(breaks)
}

// cell keeps a row of one-line cells on one line, even where each holds a paragraph.
func (r *renderer) cell(n *html.Node, c inherited) {
	r.writeBreaks()
	before := len(r.doc.Lines)
	r.inRow = true
	r.children(n, c)
	r.inRow = len(r.doc.Lines) == before
	if r.inRow {
		r.owedBreaks, r.owedSpace = 0, '\t'
	} else {
		r.deferBreaks(1)
	}
}

func (r *renderer) deferBreaks(breaks int) {
	if breaks > 0 {
		r.gap = ""
	}
	if !r.inRow {
		r.owedBreaks = max(r.owedBreaks, breaks)
	}
}

func (r *renderer) text(text string, c inherited) {
	shown, doubt := c.look.judge()
	blank := strings.TrimSpace(text) == ""
	if !shown || c.look.struck {
		if doubt != "" && !blank {
			r.doubtGap(doubt)
		}
		r.omit(text, shown)
		return
	}
	if !blank && (c.look.height < c.look.size || c.look.isSquashed()) {
		defer r.coverAround(defaultSize, "lines that overlap")
	}
	if c.shift != nil {
		text = c.shift.Replace(text)
	}
	for text != "" {
		end := indexSpace(text)
		if end > 0 {
			r.write(text[:end], c.place)
			if why := cmp.Or(doubt, r.gap, r.wordDoubt(text[:end], &c.look)); why != "" && !blank {
				r.doubtWord(why)
				r.gap = ""
			}
			r.pull = 0
		}
		if end == len(text) {
			return
		}
		switch {
		case text[end] == '\n' && c.look.keepsBreaks:
			r.lineBreak(c.place)
		case r.owedSpace == 0:
			r.owedSpace = ' '
		}
		text = text[end+1:]
	}
}

func indexSpace(text string) int {
	for i := range len(text) {
		if text[i] <= ' ' {
			return i
		}
	}
	return len(text)
}

func (r *renderer) write(word string, place Place) {
	r.endOmission()
	if place != r.place && len(r.line) > 0 {
		r.owedBreaks = max(r.owedBreaks, 1)
	}
	r.writeBreaks()
	if r.partsFigures && r.owedSpace == 0 && joinsFigure(r.line, word) {
		r.owedSpace = ' '
	}
	r.partsFigures = false
	if r.owedSpace != 0 && len(r.line) > 0 && r.line[len(r.line)-1] != ' ' {
		r.line = append(r.line, r.owedSpace)
	}
	r.line, r.place, r.owedSpace, r.inRow = append(r.line, word...), place, 0, false
}

func (r *renderer) writeBreaks() {
	if r.owedBreaks > 0 {
		r.endLine()
	}
	if last := len(r.doc.Lines) - 1; r.owedBreaks > 1 && last >= 0 && r.doc.Lines[last].Text != "" {
		r.doc.Lines = append(r.doc.Lines, Line{Place: r.place})
	}
	r.owedBreaks = 0
}

func (r *renderer) lineBreak(place Place) {
	r.writeBreaks()
	if len(r.line) == 0 {
		r.doc.Lines = append(r.doc.Lines, Line{Place: place})
	}
	r.endLine()
}

var blanks = strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "", "\u00ad", "", "\u034f", "")

func (r *renderer) endLine() {
	if len(r.line) > 0 {
		text := blanks.Replace(string(r.line))
		if text == "-- " || text == "--" && r.owedSpace == ' ' {
			text = "-- "
		} else {
			text = strings.TrimRight(text, " \t")
		}
		line := Line{Text: text, Place: r.place}
		r.takeDoubt(&line)
		r.doc.Lines = append(r.doc.Lines, line)
		r.line = r.line[:0]
	}
}

func (r *renderer) omit(text string, struck bool) {
	if struck != r.omittedStruck {
		r.endOmission()
	}
	r.omitted, r.omittedStruck = append(r.omitted, text...), struck
	// Tiny or struck-through space still parts the words on either side.
	if r.owedSpace == 0 && text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ') {
		r.owedSpace = ' '
	}
}

func (r *renderer) endOmission() {
	if len(r.omitted) == 0 {
		return
	}
	text := strings.Join(strings.Fields(blanks.Replace(string(r.omitted))), " ")
	r.omitted = r.omitted[:0]
	switch {
	case text == "":
	case r.omittedStruck:
		r.doc.Struck = append(r.doc.Struck, text)
	default:
		r.doc.Hidden = append(r.doc.Hidden, text)
	}
}
