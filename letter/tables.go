package letter

import (
	"slices"
	"strings"
	"unicode/utf8"

	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// withTables makes one item of the rows of a table that have had the same answer, or none.
// A row that was changed or contested is told by itself.
func withTables(items []*item) []*item {
	var kept []*item
	var table *item
	for _, it := range items {
		if it.isPlainRow() {
			if table != nil && table.sharesTableWith(it) {
				table.rows = append(table.rows, it)
				continue
			}
			table, it.rows = it, []*item{it}
		}
		kept = append(kept, it)
	}
	return kept
}

func (it *item) isPlainRow() bool {
	return it.Steps[0].Table != nil && it.Label == "" && !it.DueSettled && !it.Held &&
		!slices.ContainsFunc(it.Steps[1:], func(s verify.Step) bool { return s.Kind != verify.StepAcceptance })
}

func (it *item) sharesTableWith(other *item) bool {
	a, b := it.Steps[0], other.Steps[0]
	sameTable := a.MessageID == b.MessageID && a.Author == b.Author && a.Table.LeadIn == b.Table.LeadIn &&
		slices.Equal(a.Table.Headings, b.Table.Headings) && len(a.Table.Cells) == len(b.Table.Cells)
	return sameTable && a.Kind == b.Kind && it.Agreed == other.Agreed && it.Disputed == other.Disputed &&
		slices.EqualFunc(it.Steps[1:], other.Steps[1:], func(x, y verify.Step) bool { return wordsOf(x) == wordsOf(y) })
}

// laterRows returns the steps of a table's rows after the first. The evidence has each row as if it were told in full.
func (it *item) laterRows() []*step {
	var steps []*step
	for _, row := range it.rows[min(1, len(it.rows)):] {
		row.number = it.number
		for i, s := range row.steps {
			if i > 0 {
				s.printedAt = it.steps[i].printedAt
			}
			steps = append(steps, s)
		}
	}
	return steps
}

// printed returns what the item's paragraph quotes of a step: of a table, only the lead-in.
func (s *step) printed() verify.Quotation {
	q := s.Quotation
	if s.item.rows != nil && s == s.item.steps[0] {
		q.Text = q.Table.LeadIn
	}
	return q
}

// grid returns the text of the item's table, with any headings first.
func (it *item) grid() [][]string {
	var grid [][]string
	if headings := it.Steps[0].Table.Headings; headings != nil {
		grid = append(grid, slices.Clone(headings))
	}
	for _, row := range it.rows {
		grid = append(grid, slices.Clone(row.Steps[0].Table.Cells))
	}
	for _, cells := range grid {
		for i := range cells {
			cells[i] = evidence.WithoutQuoteMarks(oneLine(cells[i]))
		}
	}
	return grid
}

// plainTable is the table in a covering note.
func (it *item) plainTable() string {
	if it.rows == nil {
		return ""
	}
	var text strings.Builder
	for _, cells := range it.grid() {
		text.WriteString("\n    " + prose.JoinCells(cells))
	}
	return text.String()
}

func (c *composer) table(it *item) {
	grid := it.grid()
	headings := len(grid) - len(it.rows)
	table := &document.Table{Widths: shares(grid), Headless: headings == 0}
	for i, texts := range grid {
		style, role, row := document.TableHeading, evidence.Column, it
		if i >= headings {
			style, role, row = document.TableText, evidence.Entry, it.rows[i-headings]
		}
		var cells []document.Cell
		for _, text := range texts {
			cells = append(cells, document.Cell{c.paragraph(style, role, c.numbers[row.steps[0]], text)})
		}
		table.Rows = append(table.Rows, cells)
	}
	c.doc.Blocks = append(c.doc.Blocks, document.Block{Table: table})
}

// shares divides a hundred among the columns, by their longest texts.
func shares(grid [][]string) []int {
	const narrowest, widest = 8, 40 // characters
	widths, total := make([]int, len(grid[0])), 0
	for column := range widths {
		for _, cells := range grid {
			widths[column] = min(max(widths[column], utf8.RuneCountInString(cells[column])+2, narrowest), widest)
		}
		total += widths[column]
	}
	for column := range widths {
		widths[column] = max(1, widths[column]*100/total)
	}
	return widths
}
