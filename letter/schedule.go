package letter

import (
	"cmp"
	"slices"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// shortSchedule is the most quotations that follow the signature on its own page.
const shortSchedule = 3

// schedule lists every quotation with enough to find it in the mail.
func (c *composer) schedule() {
	steps := slices.DeleteFunc(c.steps(), func(s *step) bool {
		isRepeat := s.item.rows == nil && s.Kind == verify.StepAcceptance && s.item.isPlainRow()
		return s.printedAt != nil || isRepeat
	})
	if len(steps) == 0 {
		return
	}
	c.place = "the schedule"
	heading := c.paragraph(document.Heading, evidence.Prose, 0, "Schedule of quotations")
	heading.NewPage = len(steps) > shortSchedule
	c.add(heading)
	var headings []document.Cell
	for _, text := range [...]string{"Item", "Email (writer’s local time)", "Words"} {
		headings = append(headings, document.Cell{c.paragraph(document.TableHeading, evidence.Prose, 0, text)})
	}
	table := &document.Table{Widths: []int{9, 38, 53}, Rows: [][]document.Cell{headings}}
	for _, s := range steps {
		c.place = "the schedule, " + s.item.place()
		cell := func(role evidence.Role, text string) document.Cell {
			return document.Cell{c.paragraph(document.TableText, role, c.numbers[s], text)}
		}
		table.Rows = append(table.Rows, []document.Cell{
			cell(evidence.Detail, cmp.Or(s.item.number, "–")), cell(evidence.Attribution, c.source(s)), cell(evidence.Quote, quoted(s.Quotation)),
		})
	}
	c.doc.Blocks = append(c.doc.Blocks, document.Block{Table: table})
}

func (c *composer) source(q *step) string {
	when, quoter := "", ""
	if !q.Written.IsZero() {
		when = q.Written.Format(c.day)
	}
	if q.QuotedBy != nil {
		quoter = "as quoted by " + name(*q.QuotedBy)
	} else if when != "" {
		when += " at " + q.Written.Format(c.clock)
	}
	if q.Attachment.Name != "" {
		quoter = evidence.InFile(q.Attachment.Name, q.Page)
	}
	if name(q.Author) == q.Author.Email {
		return lines(q.Author.Email, when, quoter)
	}
	return lines(name(q.Author), q.Author.Email, when, quoter)
}
