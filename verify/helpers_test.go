package verify_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"t2l/candidate"
	"t2l/mailbox/thread"
	"t2l/verify"
)

var (
	ines     = thread.Address{Name: "Ines Okafor", Email: "ines@calder.example"}
	raj      = thread.Address{Name: "Raj Patel", Email: "raj@calder.example"}
	tom      = thread.Address{Name: "Tom Reyes", Email: "tom@northwind.example"}
	una      = thread.Address{Name: "Una Bell", Email: "una@northwind.example"}
	impostor = thread.Address{Name: "Tom Reyes", Email: "tom@northwlnd.example"}
	outsider = thread.Address{Name: "Olga Marsh", Email: "olga@ferrylane.example"}
)

// says is a message from Calder to Northwind, or the other way.
func says(from thread.Address, text string) thread.Message {
	to := tom
	if !strings.HasSuffix(from.Email, "@calder.example") {
		to = ines
	}
	return thread.Message{From: from, To: []thread.Address{to}, Own: []thread.Passage{{Text: text}}}
}

// mail gives the messages the ids m1, m2 and so on, one a day from Monday 2 March 2026.
func mail(messages ...thread.Message) *thread.Thread {
	var ancestors []string
	for i := range messages {
		m := &messages[i]
		m.ID, m.Date, m.References = fmt.Sprint("m", i+1), time.Date(2026, 3, 2+i, 10, 0, 0, 0, time.UTC), ancestors
		ancestors = append(ancestors[:i:i], m.ID)
		for j := range m.History {
			m.History[j].ID, m.History[j].QuotedBy, m.History[j].Date = m.ID, m.From, m.Date.AddDate(0, 0, -1)
		}
	}
	return &thread.Thread{ID: "m1", Subject: "Order 4471", Messages: messages}
}

// claim is a candidate in message n, whose ID is its quote.
func claim(n int, status candidate.Status, quote string) candidate.Candidate {
	return candidate.Candidate{ID: quote, MessageID: fmt.Sprint("m", n), Status: status, Quote: quote}
}

func firm(n int, quote string) candidate.Candidate { return claim(n, candidate.Firm, quote) }

func accepting(n int, quote, proposal string) candidate.Candidate {
	c := firm(n, quote)
	c.Accepts = proposal
	return c
}

func replaced(n int, quote, by string) candidate.Candidate {
	c := claim(n, candidate.Superseded, quote)
	c.ReplacedBy = by
	return c
}

func withdrawn(n int, quote string, in int, words string) candidate.Candidate {
	c := claim(n, candidate.Superseded, quote)
	c.Withdrawn = &candidate.Words{MessageID: fmt.Sprint("m", in), Quote: words}
	return c
}

func check(t *thread.Thread, claims ...candidate.Candidate) *verify.Report {
	return verify.Check(t, claims, verify.Options{Me: []string{tom.Email}})
}

// rowWith returns the first row whose quote holds text.
func rowWith(t *testing.T, report *verify.Report, text string) verify.Row {
	t.Helper()
	for _, row := range report.Rows() {
		if strings.Contains(row.Quote, text) {
			return row
		}
	}
	t.Fatalf("no row holds %q: rows %+v, rejected %+v", text, report.Rows(), report.Rejected())
	return verify.Row{}
}

func wantFlag(t *testing.T, row verify.Row, flag string) {
	t.Helper()
	if row.Ticked || !strings.Contains(strings.Join(row.Flags, "\n"), flag) {
		t.Errorf("%q: ticked %v with flags %q, want a flag with %q", row.Quote, row.Ticked, row.Flags, flag)
	}
}

func wantTicked(t *testing.T, row verify.Row) {
	t.Helper()
	if !row.Ticked {
		t.Errorf("%q is %s and not ticked: %q", row.Quote, row.Status, row.Flags)
	}
}

// faultCode returns the code of a Fault, or "".
func faultCode(err error) string {
	if fault, ok := errors.AsType[*verify.Fault](err); ok {
		return fault.Code
	}
	return ""
}
