package letter

import (
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
)

func (c *composer) newTable(widths []int, headings ...string) *document.Table {
	row := make([]document.Cell, len(headings))
	for i, heading := range headings {
		row[i] = document.Cell{c.paragraph(document.TableHeading, evidence.Prose, 0, heading)}
	}
	table := &document.Table{Widths: widths, Rows: [][]document.Cell{row}}
	c.doc.Blocks = append(c.doc.Blocks, document.Block{Table: table})
	return table
}

func (c *composer) cell(role evidence.Role, q citation, text string) document.Cell {
	return document.Cell{c.paragraph(document.TableText, role, q.number, text)}
}

func (c *composer) dateTable() {
	dated := slices.DeleteFunc(slices.Clone(c.items), func(e entry) bool { return e.Due == "" })
	if len(dated) == 0 || len(c.items) == 1 {
		return
	}
	slices.SortStableFunc(dated, func(a, b entry) int { return strings.Compare(a.Due, b.Due) })
	c.place = "the table of dates"
	c.prose(document.Heading, "Dates")
	table := c.newTable([]int{22, 8, 28, 42}, "Date", "Item", "Source", "Words")
	for _, e := range dated {
		c.place = "the table of dates, item " + e.label
		words := c.cite(e, evidence.Undertaking, e.Quotation)
		day := dueDate(e.Due, c.day)
		if e.DueSettled {
			day += "\n(my reading)"
		} else if e.movedDates() != nil {
			day += "\n(moved)"
		}
		source := strings.ToUpper(e.verb()[:1]) + e.verb()[1:] + " by " + name(e.Author)
		if e.QuotedBy != nil {
			source += ", as quoted"
		}
		quotes := c.cell(evidence.Quote, words, quoted(e.Quotation))
		if e.dated() != e.Quotation {
			quotes = append(c.cell(evidence.Quote, c.cite(e, evidence.Proposal, *e.Accepts), quoted(*e.Accepts)), quotes...)
		}
		table.Rows = append(table.Rows, []document.Cell{
			c.cell(evidence.Due, words, day), c.cell(evidence.Detail, words, e.label), c.cell(evidence.Attribution, words, source), quotes,
		})
	}
}

var partNames = map[evidence.Part]string{
	evidence.Proposal: "(proposal)", evidence.Replaced: "(earlier)", evidence.Withdrawal: "(later)", evidence.OpenPoint: "(open)",
}

// shortSchedule is the most quotations that follow the signature on its own page.
const shortSchedule = 3

// schedule lists every quotation with enough to find it in the mail.
func (c *composer) schedule() {
	if len(c.cited) == 0 {
		return
	}
	c.place = "the schedule"
	heading := c.paragraph(document.Heading, evidence.Prose, 0, "Schedule of quotations")
	heading.NewPage = len(c.cited) > shortSchedule
	c.add(heading)
	table := c.newTable([]int{15, 38, 47}, "Item", "Email (writer’s local time)", "Words")
	for _, e := range slices.Concat(c.items, c.open) {
		c.place = "the schedule, item " + e.label
		for _, words := range c.citationsOf(e) {
			part := partNames[c.doc.Evidence.Quotations[words.number-1].Part]
			table.Rows = append(table.Rows, []document.Cell{
				c.cell(evidence.Detail, words, e.label+" "+part),
				c.cell(evidence.Attribution, words, c.source(words)),
				c.cell(evidence.Quote, words, quoted(words.Quotation)),
			})
		}
	}
}

// citationsOf returns an item's quotations, oldest first.
func (c *composer) citationsOf(e entry) []citation {
	var citations []citation
	for i, stored := range c.doc.Evidence.Quotations {
		if stored.Item == e.label {
			citations = append(citations, citation{c.cited[i], i + 1})
		}
	}
	slices.SortStableFunc(citations, func(a, b citation) int { return a.Written.Compare(b.Written) })
	return citations
}

func (c *composer) source(q citation) string {
	when, quoter := "", ""
	if !q.Written.IsZero() {
		when = q.Written.Format(c.day)
	}
	if q.QuotedBy != nil {
		quoter = "as quoted by " + name(*q.QuotedBy)
	} else if when != "" {
		when += " at " + q.Written.Format(c.clock)
	}
	if name(q.Author) == q.Author.Email {
		return lines(q.Author.Email, when, quoter)
	}
	return lines(name(q.Author), q.Author.Email, when, quoter)
}
