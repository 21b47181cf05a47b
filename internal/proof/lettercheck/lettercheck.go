// Package lettercheck tests a .docx letter against the mail, with no model.
//
// Two checks stand apart. The stored digests show where the visible text was edited. Then,
// because a forger can rewrite the digests too, each quotation and each name, date and figure
// beside it is traced from the visible text to the mail. The mail is taken as it is given.
package lettercheck

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
	"t2l/internal/proof/wordfile"
	"t2l/mailbox/thread"
)

// Letter is a letter's visible text and its stored evidence.
type Letter struct {
	record     evidence.Record
	paragraphs []string
}

// Finding is something to report, and where in the letter it is.
type Finding struct {
	Place string `json:"place"`
	Text  string `json:"text"`
}

// Result is the outcome of a check. The letter passes if it has no Problems.
type Result struct {
	// Standing counts the Quotations that stand in the mail.
	Quotations int       `json:"quotations"`
	Standing   int       `json:"standing"`
	Problems   []Finding `json:"problems"`
	Notes      []Finding `json:"notes"`
}

// Read opens a .docx letter.
func Read(data []byte) (*Letter, error) {
	file, err := wordfile.Open(data)
	if err != nil {
		return nil, err
	}
	record, err := lettertext.Record(file)
	if err != nil {
		return nil, err
	}
	l, reader := &Letter{record: record}, file.Reader()
	for _, part := range []string{file.Main(), file.Linked(file.Main(), "footnotes"), file.Linked(file.Main(), "endnotes")} {
		if part == "" {
			continue
		}
		root, err := file.Parse(part)
		if err != nil {
			return nil, err
		}
		if len(root.All("altChunk")) > 0 {
			return nil, errors.New("it has another document set into it, whose text cannot be checked")
		}
		l.paragraphs = append(l.paragraphs, reader.Paragraphs(root)...)
	}
	return l, nil
}

// Quotes reports whether the letter quotes any of senders, or rests on their quotation of somebody.
func (l *Letter) Quotes(senders []thread.Address) bool {
	return slices.ContainsFunc(l.record.Quotations, func(q evidence.Quotation) bool {
		return slices.ContainsFunc(senders, func(sender thread.Address) bool { return is(sender, q.From) || is(sender, q.QuotedBy) })
	})
}

// Cites reports whether the thread holds a message that the letter quotes.
func (l *Letter) Cites(t *thread.Thread) bool {
	return slices.ContainsFunc(t.Messages, func(m thread.Message) bool {
		return slices.ContainsFunc(l.record.Quotations, func(q evidence.Quotation) bool { return q.MessageID == m.ID })
	})
}

// Check tests the letter against threads, which are several if the checker's mail splits the conversation.
func (l *Letter) Check(ctx context.Context, threads ...*thread.Thread) (Result, error) {
	c := l.inspect(threads)
	err := c.reportChanges(ctx)
	return c.result, err
}

// inspect finds every problem.
func (l *Letter) inspect(threads []*thread.Thread) *checker {
	c := &checker{record: l.record, result: Result{Quotations: len(l.record.Quotations), Problems: []Finding{}, Notes: []Finding{}}}
	for _, t := range threads {
		c.threads = append(c.threads, printable(t))
	}
	c.people = everyone(c.threads)
	c.align(l.paragraphs)
	c.locateQuotations()
	c.traceLines()
	return c
}

// checker holds one run of the checks.
type checker struct {
	record  evidence.Record
	threads []*thread.Thread
	people  []thread.Address
	// lines are the record's, each with the text that now stands in its place.
	lines []line
	// found has an entry for each of the record's quotations, which is nil if it is not in the mail.
	found  []*excerpt
	result Result
}

type line struct {
	evidence.Claim
	text string
}

func (c *checker) problem(place, format string, args ...any) {
	c.result.Problems = addFinding(c.result.Problems, Finding{place, fmt.Sprintf(format, args...)})
}

func (c *checker) note(place, format string, args ...any) {
	c.result.Notes = addFinding(c.result.Notes, Finding{place, fmt.Sprintf(format, args...)})
}

func addFinding(findings []Finding, f Finding) []Finding {
	if slices.Contains(findings, f) {
		return findings
	}
	return append(findings, f)
}
