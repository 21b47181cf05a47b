package commitments

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"t2l/internal/ui/display"
)

var csvColumns = []struct {
	name string
	cell func(*Commitment) string
}{
	{"id", func(c *Commitment) string { return c.ID }},
	{"due", func(c *Commitment) string { return c.Due }},
	{"state", (*Commitment).state},
	{"side", func(c *Commitment) string { return string(c.Side) }},
	{"owed_by", func(c *Commitment) string { return optional(c.OwedBy, Person.String) }},
	{"owed_to", func(c *Commitment) string { return Names(c.OwedTo) }},
	{"between", func(c *Commitment) string { return Names(c.Between) }},
	{"quote", func(c *Commitment) string { return c.Shown() }},
	{"proposal", func(c *Commitment) string { return optional(c.Proposal, func(w Words) string { return w.Quote }) }},
	{"status", func(c *Commitment) string { return string(c.Status) }},
	{"flags", func(c *Commitment) string { return strings.Join(c.Flags, " | ") }},
	{"from", func(c *Commitment) string { return c.From }},
	{"quoted_by", func(c *Commitment) string { return c.QuotedBy }},
	{"date", func(c *Commitment) string { return day(c.Written) }},
	{"was_due", func(c *Commitment) string { return strings.Join(c.WasDue, " ") }},
	{"done_by", func(c *Commitment) string { return optional(c.Done, func(m Mark) string { return m.By }) }},
	{"done_on", func(c *Commitment) string { return optional(c.Done, func(m Mark) string { return day(m.At.Local()) }) }},
	{"seems_done", func(c *Commitment) string { return optional(c.SeemsDone, func(w Words) string { return w.Quote }) }},
	{"subject", func(c *Commitment) string { return c.Subject }},
	{"thread", func(c *Commitment) string { return c.Thread }},
	{"message_id", func(c *Commitment) string { return c.MessageID }},
	{"label", func(c *Commitment) string { return c.Label }},
	{"set_aside", func(c *Commitment) string { return c.SetAside }},
	{"answer", func(c *Commitment) string { return c.Answer }},
	{"beside", func(c *Commitment) string {
		var steps []string
		for _, step := range c.Beside {
			steps = append(steps, string(step.Kind)+": "+step.cited())
		}
		return strings.Join(steps, " | ")
	}},
	{"marking", func(c *Commitment) string { return c.Marking }},
}

// ByteOrderMark starts a CSV file that Excel is to read as UTF-8.
const ByteOrderMark = "\uFEFF"

// WriteCSV writes a header and a record for each commitment, as RFC 4180 has them. No cell can become a formula.
func WriteCSV(w io.Writer, list []Commitment) error {
	out := csv.NewWriter(w)
	out.UseCRLF = true
	cells := make([]string, len(csvColumns))
	for i, column := range csvColumns {
		cells[i] = column.name
	}
	_ = out.Write(cells) // Error reports a failure.
	for i := range list {
		for j, column := range csvColumns {
			cells[j] = Inert(column.cell(&list[i]))
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

// formulaStart also looks after a semicolon, where a spreadsheet in much of Europe starts a new cell.
var formulaStart = regexp.MustCompile(`(^|;)([\s\p{Z}\p{Cf}"]*[-=+@－＝＋＠])`)

// Inert puts an apostrophe before whatever a spreadsheet would take for a formula.
func Inert(text string) string {
	text = oneLine(text)
	if first, _ := utf8.DecodeRuneInString(text); text == "" || (unicode.IsLetter(first) || unicode.IsDigit(first)) && !strings.Contains(text, ";") {
		return text
	}
	return formulaStart.ReplaceAllString(text, "$1'$2")
}

func oneLine(text string) string { return strings.ReplaceAll(display.Safe(text), "\n", " ") }

func (c *Commitment) state() string {
	switch {
	case c.Done != nil:
		return "done"
	case c.Overdue:
		return "overdue"
	}
	return "open"
}

func optional[T any](value *T, text func(T) string) string {
	if value == nil {
		return ""
	}
	return text(*value)
}

func day(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.Format(time.DateOnly)
}
