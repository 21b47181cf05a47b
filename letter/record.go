package letter

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"t2l/internal/proof/evidence"
	"t2l/verify"
)

// record numbers the steps, and returns the evidence of where each came from.
func (c *composer) record() evidence.Record {
	to, cc := c.brief.Recipients()
	_, last := c.brief.Period()
	record := evidence.Record{
		Sender: c.brief.Sender().Email, Reader: c.you.Email, Through: last, Unlinked: c.brief.Unlinked(),
		Recipients: strings.Join(each(slices.Concat(to, cc), func(p verify.Person) string { return p.Email }), ","),
	}
	if c.chases {
		record.Kind, record.Dated = evidence.Chaser, c.Date.Format(time.DateOnly)
	}
	steps := c.steps()
	for i, s := range steps {
		c.numbers[s] = i + 1
	}
	for _, s := range steps {
		record.Quotations = append(record.Quotations, s.stored(&record, c.numbers[s.printedAt]))
		for _, d := range s.item.Documents {
			recordDocument(&record, d)
		}
	}
	return record
}

// stored describes the step for the evidence. If another prints its words, printedAt is that one's place there.
func (s *step) stored(record *evidence.Record, printedAt int) evidence.Quotation {
	stored := evidence.Quotation{
		Item: s.item.number, Part: evidence.Part(s.Kind), MessageID: s.MessageID, From: cmp.Or(s.Author.Email, s.Author.Name),
		Due: s.Due, Settled: s.DueSettled, ByPerson: s.ByPerson, Restated: s.restated != "", PrintedAt: printedAt,
		Document: recordDocument(record, s.Attachment), Page: s.Page,
	}
	if s.QuotedBy != nil {
		stored.QuotedBy = cmp.Or(s.QuotedBy.Email, s.QuotedBy.Name)
	}
	return stored
}

// steps returns every step, in the letter's order.
func (o *outline) steps() []*step {
	var steps []*step
	for _, s := range o.sections {
		for _, it := range s.items {
			steps = append(append(steps, it.steps...), it.laterRows()...)
		}
	}
	return steps
}
