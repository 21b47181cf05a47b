package web

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"t2l/internal/review"
)

// turn is a message, or an earlier one as it is quoted.
type turn struct {
	ID   string   `json:"id"`
	From person   `json:"from"`
	To   []person `json:"to,omitempty"`
	Cc   []person `json:"cc,omitempty"`
	// Written is the sender's own clock, which is the one that their "tomorrow" counts from.
	Written   string    `json:"written,omitempty"`
	QuotedBy  string    `json:"quoted_by,omitempty"`
	Forwarded bool      `json:"forwarded,omitempty"`
	Unread    string    `json:"unread,omitempty"`
	Passages  []passage `json:"passages,omitempty"`
	Footer    string    `json:"footer,omitempty"`
	Files     []file    `json:"files,omitempty"`
}

// file is an attachment. Each of its pages is a passage.
type file struct {
	Name     string    `json:"name"`
	Unread   string    `json:"unread,omitempty"`
	Passages []passage `json:"passages,omitempty"`
}

type passage struct {
	Answers string `json:"answers,omitempty"`
	Spans   []span `json:"spans"`
	Page    string `json:"page,omitempty"`
}

// span is a run of text, and the row that quotes it, if one does.
type span struct {
	Text string `json:"text"`
	Row  string `json:"row,omitempty"`
}

func turnsOf(v *review.View) []turn {
	quoted := map[[2]int][]review.Row{}
	for _, row := range v.Rows {
		at := [2]int{row.Place.Turn, row.Place.Passage}
		quoted[at] = append(quoted[at], row)
	}
	var turns []turn
	for i, m := range v.Thread.Turns() {
		t := turn{
			ID: m.ID, From: person(m.From), To: people(m.To...), Cc: people(m.Cc...),
			QuotedBy: m.QuotedBy.String(), Forwarded: m.Forwarded, Unread: m.Unread, Footer: m.Footer,
		}
		if !m.Date.IsZero() {
			t.Written = m.Date.Format(time.RFC3339)
		}
		for j, own := range m.Own {
			t.Passages = append(t.Passages, passage{Answers: own.Answers, Spans: spansOf(reflow(own.Text), quoted[[2]int{i, j}])})
		}
		next := len(m.Own)
		for _, attached := range m.Attachments {
			f := file{Name: attached.Name, Unread: attached.Text().Unread}
			for _, page := range attached.Text().Pages {
				f.Passages = append(f.Passages, passage{Page: page.Label, Spans: spansOf(page.Text, quoted[[2]int{i, next}])})
				next++
			}
			t.Files = append(t.Files, f)
		}
		turns = append(turns, t)
	}
	return turns
}

// spansOf cuts text where each row starts and ends. Where rows overlap, the shorter one has the span.
func spansOf(text string, rows []review.Row) []span {
	cuts := []int{0, len(text)}
	for _, row := range rows {
		cuts = append(cuts, row.Place.Start, row.Place.End)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	slices.SortStableFunc(rows, func(a, b review.Row) int { return len(a.Quote) - len(b.Quote) })
	var spans []span
	for i, end := range cuts[1:] {
		s := span{Text: text[cuts[i]:end]}
		if j := slices.IndexFunc(rows, func(row review.Row) bool { return row.Place.Start <= cuts[i] && end <= row.Place.End }); j >= 0 {
			s.Row = rows[j].ID
		}
		spans = append(spans, s)
	}
	return spans
}

var startsAnItem = regexp.MustCompile(`^(\s|[-*•>|]|\(?(\d{1,2}|[a-z])[.)] |$)`)

// reflow joins the lines that a mail client wrapped, which would be ragged in a narrow column. No byte moves.
func reflow(text string) string {
	const shortestWrapped, longestWrapped = 56, 82
	lines := strings.Split(text, "\n")
	var joined strings.Builder
	for i, line := range lines {
		joined.WriteString(line)
		switch {
		case i == len(lines)-1:
		case len(line) >= shortestWrapped && len(line) <= longestWrapped && !startsAnItem.MatchString(lines[i+1]):
			joined.WriteByte(' ')
		default:
			joined.WriteByte('\n')
		}
	}
	return joined.String()
}
