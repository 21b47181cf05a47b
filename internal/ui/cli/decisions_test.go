package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/internal/review/reviewtest"
	"t2l/verify"
)

func TestCorrectionsByFlags(t *testing.T) {
	id := func(quote string) string { return reviewtest.RowID(t, quote) }
	first, moved, payment := id(reviewtest.First), id(reviewtest.Moved), id(reviewtest.Payment)
	withoutMoved := slices.DeleteFunc(reviewtest.Claims(), func(c candidate.Candidate) bool { return c.ID == "moved" })
	for name, c := range map[string]struct {
		claims []candidate.Candidate
		flags  []string
		status int
		// said is part of the error, and written part of the letter.
		said, written string
		row           func(verify.Row) bool
	}{
		"words as the replacement": {claims: withoutMoved, flags: []string{"--replaced", first + "=" + reviewtest.Moved},
			row: func(r verify.Row) bool { return r.ID == first && r.ReplacedBy == moved }},
		"several acceptances": {flags: []string{"--accepts", payment + "=" + first + "," + id(reviewtest.Hedge)},
			row: func(r verify.Row) bool { return r.ID == payment && r.Accepts == first && len(r.AlsoAccepts) == 1 }},
		"a heading with a comma":  {flags: []string{"--label", payment + "=Deposit, first part"}, written: "Deposit, first part"},
		"a day for corrections":   {flags: []string{"--reply-by", "2026-04-17", "--date", "2026-04-01"}, written: "17 April"},
		"a schedule":              {flags: []string{"--schedule"}, written: "Schedule"},
		"a day that is none":      {flags: []string{"--reply-by", "Friday"}, status: 2, said: "--reply-by"},
		"a yes to nothing":        {flags: []string{"--accepts", payment}, status: 2, said: "name the yes and then"},
		"a heading without words": {flags: []string{"--label", payment + "= "}, status: 2, said: "then its heading"},
		"an unknown party":        {flags: []string{"--party", "Acme"}, status: 1, said: "calder.example. Give --party"},
		"a superseded row":        {flags: []string{"--keep", first}, status: 3, said: "--unlink " + first},
	} {
		t.Run(name, func(t *testing.T) {
			if c.claims == nil {
				c.claims = reviewtest.Claims()
			}
			source, candidates := reviewtest.Files(t, reviewtest.Pumps(), c.claims)
			output := filepath.Join(t.TempDir(), "letter.md")
			status, stdout, stderr := runInState(t, t.TempDir(), append([]string{"letter", source, "--candidates", candidates, "-o", output, "--json"}, c.flags...)...)
			letter, _ := os.ReadFile(output)
			if status != c.status || !strings.Contains(stderr, c.said) || !strings.Contains(string(letter), c.written) {
				t.Fatalf("exit %d: %s\n%s", status, stderr, letter)
			}
			var result struct{ Rows []verify.Row }
			if c.row != nil && (json.Unmarshal([]byte(stdout), &result) != nil || !slices.ContainsFunc(result.Rows, c.row)) {
				t.Errorf("got %s", stdout)
			}
		})
	}
}

func TestExtractShowsWhatIsSetAsideObjectedToAndAsked(t *testing.T) {
	const errand, paid, no = "I will call you tomorrow.", "We have paid the deposit.", "We do not agree to 17 March."
	mail := append(reviewtest.Pumps(), reviewtest.Message{From: reviewtest.Me, Body: no + "\n\n" + paid + "\n\n" + errand})
	claims := append(reviewtest.Claims(),
		candidate.Candidate{ID: "errand", MessageID: reviewtest.MessageID(4), Status: candidate.Firm, Quote: errand, Minor: true},
		candidate.Candidate{ID: "unsure", MessageID: reviewtest.MessageID(2), Status: candidate.Firm, Quote: reviewtest.Missed, Doubt: "Not sure."})
	source, candidates := reviewtest.Files(t, mail, claims)
	_, stdout, _ := runInState(t, t.TempDir(), "extract", source, "--candidates", candidates)
	for _, want := range []string{"set aside: an errand", "done: “" + paid, "objection: “" + no, "tick it: --keep " + reviewtest.RowID(t, reviewtest.Missed)} {
		if !strings.Contains(strings.Join(strings.Fields(stdout), " "), want) {
			t.Errorf("%q is not in:\n%s", want, stdout)
		}
	}
}

func TestAnAddressThatIsNotInTheThreadIsCalledSo(t *testing.T) {
	source, candidates := reviewtest.Files(t, reviewtest.Pumps(), reviewtest.Claims())
	for want, args := range map[string][]string{
		"you@example.com is not in this thread":       {"letter", "-o", filepath.Join(t.TempDir(), "letter.md"), "--drop", reviewtest.RowID(t, reviewtest.Payment)},
		"is in no header of this thread":              {"extract"},
		"you@example.com is in none of these threads": {"list", "--mine"},
	} {
		_, _, stderr := runInState(t, t.TempDir(), append(args, source, "--candidates", candidates, "--me", "you@example.com")...)
		if !strings.Contains(stderr, want) || strings.Contains(stderr, "looks like") {
			t.Errorf("%s: %s", args[0], stderr)
		}
	}
}
