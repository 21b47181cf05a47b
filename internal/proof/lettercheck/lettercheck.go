// Package lettercheck tests a .docx letter against the mail, with no model.
//
// Two checks stand apart. The stored digests show where the visible text was edited. Then,
// because a forger can rewrite the digests too, each quotation and each name, date and figure
// beside it is traced from the visible text to the mail, and the verifier is run on what the
// letter claims of them. The mail is taken as it is given.
package lettercheck

import (
	"context"
	"fmt"
	"slices"

	"t2l/candidate"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
	"t2l/mailbox/thread"
)

// Letter is a letter that is ready to be checked.
type Letter struct {
	text *lettertext.Letter
	// quoted holds the keyOf of each writer and quoter, and cited the id of each message.
	quoted, cited map[string]bool
}

// Finding is something to report, and where in the letter it is.
type Finding struct {
	Place string `json:"place"`
	Text  string `json:"text"`
}

// Result is the outcome of a check. The letter passes if it has no Problems.
type Result struct {
	// Standing counts the Quotations that stand in the mail.
	Quotations int `json:"quotations"`
	Standing   int `json:"standing"`
	// Documents counts the attachments whose name and hash are the mail's.
	Documents int       `json:"documents,omitempty"`
	Problems  []Finding `json:"problems"`
	Notes     []Finding `json:"notes"`
}

// Read opens a .docx letter.
func Read(data []byte) (*Letter, error) {
	text, err := lettertext.Read(data)
	if err != nil {
		return nil, err
	}
	l := &Letter{text, map[string]bool{}, map[string]bool{}}
	for _, q := range text.Record.Quotations {
		l.quoted[keyOf(q.From)], l.quoted[keyOf(q.QuotedBy)], l.cited[q.MessageID] = true, true, true
	}
	for _, source := range text.Record.Sources {
		l.quoted[keyOf(source.From)], l.cited[source.MessageID] = true, true
	}
	for _, d := range text.Record.Documents {
		l.quoted[keyOf(d.From)], l.cited[d.MessageID] = true, true
	}
	return l, nil
}

// Quotes reports whether the letter quotes any of senders, or rests on their quotation of somebody.
func (l *Letter) Quotes(senders []thread.Address) bool {
	return slices.ContainsFunc(senders, func(sender thread.Address) bool {
		return slices.ContainsFunc(personKeys(sender), func(key string) bool { return l.quoted[key] })
	})
}

// Cites reports whether the thread holds a message that the letter quotes.
func (l *Letter) Cites(t *thread.Thread) bool {
	return slices.ContainsFunc(t.Messages, func(m thread.Message) bool { return l.cited[m.ID] })
}

// Check tests the letter against threads, which are several if the checker's mail splits the conversation.
func (l *Letter) Check(ctx context.Context, threads ...*thread.Thread) (Result, error) {
	c := inspect(ctx, l.text, threads)
	c.reportChanges()
	return c.result, c.err
}

// inspect finds every problem.
func inspect(ctx context.Context, letter *lettertext.Letter, threads []*thread.Thread) *checker {
	c := &checker{
		ctx: ctx, letter: letter, record: letter.Record, mail: newMail(threads),
		inMessage: map[string][]int{}, readings: map[readingKey]*reading{}, extracted: map[*thread.Thread][]candidate.Candidate{},
		result: Result{Problems: []Finding{}, Notes: []Finding{}}, reported: map[Finding]bool{},
	}
	lines := letter.Lines()
	c.reportEdits(lines)
	c.reportAppearance(lines)
	c.reportMargins()
	c.reportVoices()
	c.lines = lettertext.Unfolded(c.lines)
	c.locateDocuments()
	c.locateQuotations()
	c.groupItems()
	if c.record.Kind == evidence.Chronology {
		c.traceChronology()
	} else {
		c.traceLines()
	}
	c.reportChaser()
	c.reportRelations()
	for _, noted := range c.record.Noted {
		c.note(evidence.PlaceOf(fmt.Sprint(noted.Item)), "This item is the sender’s own record, and no mail bears it out.")
	}
	return c
}

// checker holds one run of the checks.
type checker struct {
	*mail
	ctx    context.Context
	letter *lettertext.Letter
	record evidence.Record
	// lines are the record's, each with the text that now stands in its place.
	lines []lettertext.Line
	// found has an entry for each of the record's quotations, which is nil if it is not in the mail.
	found []*excerpt
	// documents is the same for the record's documents.
	documents []*document
	// items holds the quotations of each item, and itemOf each quotation's index in items.
	items  [][]int
	itemOf []int
	// inMessage holds the quotations that were found, by their message's id.
	inMessage map[string][]int

	readings  map[readingKey]*reading
	extracted map[*thread.Thread][]candidate.Candidate
	// err is the engine's failure, if any.
	err error

	result   Result
	reported map[Finding]bool
}

func (c *checker) placeOf(n int) string {
	if c.record.Kind == evidence.Chronology {
		return c.rowPlace(n)
	}
	return evidence.PlaceOf(c.record.Quotations[n].Item)
}

func (c *checker) problem(place, format string, args ...any) {
	c.report(&c.result.Problems, Finding{place, fmt.Sprintf(format, args...)})
}

func (c *checker) note(place, format string, args ...any) {
	c.report(&c.result.Notes, Finding{place, fmt.Sprintf(format, args...)})
}

func (c *checker) report(findings *[]Finding, f Finding) {
	if !c.reported[f] {
		c.reported[f], *findings = true, append(*findings, f)
	}
}
