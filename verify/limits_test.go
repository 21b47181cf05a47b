package verify_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/mailbox/thread"
	"t2l/verify"
)

const limit = 5000

// lots returns a message of many promises, and a claim for each, as the nth of its thread.
func lots(n, count int) (thread.Message, []candidate.Candidate) {
	var lines []string
	var claims []candidate.Candidate
	for i := range count {
		lines = append(lines, fmt.Sprintf("We will ship lot x%dx%d.", n, i))
		claims = append(claims, firm(n, lines[i]))
	}
	return says(ines, strings.Join(lines, "\n\n")), claims
}

func wantTooLarge(t *testing.T, report *verify.Report, words string) {
	t.Helper()
	_, _, err := report.Brief(verify.Decisions{})
	if faultCode(err) != "too-large" || errors.Is(err, verify.ErrRefused) || errors.Is(err, verify.ErrNothingTicked) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a failure that says %q", err, words)
	}
}

func TestAMessageOverTheLimitIsUnjudgedAndNotEmpty(t *testing.T) {
	m, claims := lots(1, limit+1)
	report := check(mail(m), claims...)
	if report.Complete() || len(report.Rows()) > 0 || !strings.Contains(strings.Join(report.Warnings(), ""), "5001 possible commitments") {
		t.Errorf("complete: %v, rows: %d, warnings: %q", report.Complete(), len(report.Rows()), report.Warnings())
	}
	wantTooLarge(t, report, "over the limit of 5000")
}

func TestALetterTakesRowsUpToTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks 5,000 rows three times")
	}
	first, claims := lots(1, limit)
	second, more := lots(2, 1)
	report := check(mail(first, second), append(claims, more...)...)
	wantTooLarge(t, report, "5001 rows are ticked")
	if brief := briefOf(t, report, verify.Decisions{Drop: []string{report.Rows()[0].ID}}); len(brief.Items()) != limit {
		t.Errorf("the letter has %d items", len(brief.Items()))
	}
}

func TestALetterGoesToNoMoreThanTheLimit(t *testing.T) {
	m, claims := lots(1, 1)
	for i := range limit {
		m.Cc = append(m.Cc, thread.Address{Email: fmt.Sprintf("%d.%s", i, m.From.Email)})
	}
	report := check(mail(m), claims...)
	wantTooLarge(t, report, "recipients, over the limit")
	briefOf(t, report, verify.Decisions{To: []string{m.From.Email}})
}
