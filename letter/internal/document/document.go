// Package document is the one model of a letter that every format is rendered from.
package document

import (
	"iter"
	"time"

	"t2l/internal/proof/evidence"
)

// Document is a letter or memo. Its text is printable, and is never markup.
type Document struct {
	Title, Author string
	// Language is a BCP 47 tag.
	Language string
	Date     time.Time
	Paper    Paper
	Blocks   []Block
	// Timelines are drawn only in HTML, above the first table.
	Timelines []Timeline
	// Evidence lacks its Lines, which come from the paragraphs that a renderer writes.
	Evidence evidence.Record
}

// Paper is a page's size in points.
type Paper struct{ Width, Height float64 }

// The paper sizes.
var (
	A4       = Paper{595.3, 841.9}
	USLetter = Paper{612, 792}
)

// IsLandscape reports paper that is wider than it is tall.
func (p Paper) IsLandscape() bool { return p.Width > p.Height }

// Margin is the space around a page's text, in points.
const Margin = 72

// Block is a table if Table is set, and otherwise a paragraph.
type Block struct {
	Paragraph
	Table *Table
}

// Paragraph is text in one style. A "\n" in Text breaks the line.
type Paragraph struct {
	Style Style
	// Label hangs to the left of the text: an item's number, or the name of a memo's field.
	Label string
	// Heading runs into the text, in bold.
	Heading string
	Text    string
	Claim   evidence.Claim
	// NewPage starts a page with this paragraph.
	NewPage bool
}

// Table has its headings in its first row, unless it is Headless.
type Table struct {
	// Widths are percentages of the text's width.
	Widths   []int
	Rows     [][]Cell
	Headless bool
}

// Timeline is the history of a date that moved.
type Timeline struct {
	Title string
	Stops []Stop
}

// Stop is a point on a timeline.
type Stop struct {
	// Kind is "was" for a date that has moved, "now" for the one that stands, or else "objection", "done" or "other".
	Kind string
	// Heading is the date or what happened, and each of Lines says more.
	Heading string
	Lines   []string
}

// Cell holds at least one paragraph.
type Cell []Paragraph

// Paragraphs yields the block's paragraph, or those of its table row by row.
func (b Block) Paragraphs() iter.Seq[Paragraph] {
	return func(yield func(Paragraph) bool) {
		if b.Table == nil {
			yield(b.Paragraph)
			return
		}
		for _, row := range b.Table.Rows {
			for _, cell := range row {
				for _, paragraph := range cell {
					if !yield(paragraph) {
						return
					}
				}
			}
		}
	}
}
