package lettercheck

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/mailbox/thread"
	"t2l/verify"
)

func docxOf(t *testing.T, l *letter.Letter) []byte {
	t.Helper()
	var docx bytes.Buffer
	if err := l.Render(&docx, letter.DOCX); err != nil {
		t.Fatal(err)
	}
	return docx.Bytes()
}

// chaserOf returns nil where there is nothing to chase.
func chaserOf(t *testing.T, c *lettertest.Case, options letter.Options) []byte {
	t.Helper()
	brief := c.Brief(t, verify.Decisions{})
	var ids []string
	for _, term := range brief.Terms() {
		ids = append(ids, term.ID)
	}
	options.Date = time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC)
	l, _, _ := letter.Chase(brief, ids, options)
	if l == nil {
		return nil
	}
	return docxOf(t, l)
}

func chronologyOf(t *testing.T, c *lettertest.Case, options letter.Options) []byte {
	t.Helper()
	report := must(c.Report().Apply(verify.Decisions{TrustHistory: true}))(t)
	return docxOf(t, must(letter.Chronicle(must(verify.Chronicle("", report))(t), options))(t))
}

// withAsides adds a file, a private promise and an offer without prejudice to Pumps.
func withAsides() *lettertest.Case {
	c := lettertest.Pumps()
	c.Thread.Messages[0].Attachments = []thread.Attachment{{Name: "Quote 12.pdf", Content: thread.Opened{Hash: "ab12"}}}
	for _, words := range []string{"We will stop their account on 2 April.", "Without prejudice. We will refund £300 on 3 April."} {
		c.Say(lettertest.Zoe, words)
		promise := lettertest.Promise(strings.TrimPrefix(words, "Without prejudice. ")).Candidates[0]
		promise.MessageID = c.Thread.Messages[len(c.Thread.Messages)-1].ID
		c.Candidates = append(c.Candidates, promise)
	}
	c.Thread.Messages[4].To = []thread.Address{{Name: "Al Rowe", Email: "al@hartdairy.example"}}
	return c
}

func TestUntouchedChasersAndChronologiesPass(t *testing.T) {
	cases := map[string]*lettertest.Case{}
	if !testing.Short() {
		cases = lettertest.Fixtures(t)
	}
	cases["pumps"], cases["held"], cases["asides"], cases["hearsay"] = lettertest.Pumps(), lettertest.Refused(), withAsides(), lettertest.Hearsay()
	cases["one yes"] = lettertest.Answered([]string{"All agreed."}, "We can supply the “Mk 2” pumps for £4,000.", "We can fit the 6\" valves for £300.")
	chasers := 0
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			options := letter.Options{Schedule: true, DateStyle: []string{"american", "british"}[len(name)%2]}
			expect(t, check(t, chronologyOf(t, c, options), c.Thread), "", "")
			if chaser := chaserOf(t, c, options); chaser != nil {
				chasers++
				expect(t, check(t, chaser, c.Thread), "", "")
			}
		})
	}
	if chasers < len(cases)/2 {
		t.Errorf("only %d of %d threads gave a chaser", chasers, len(cases))
	}
}

func TestAnyChangeToAChaserOrAChronologyFails(t *testing.T) {
	pumps, held, asides := lettertest.Pumps(), lettertest.Refused(), withAsides()
	for _, paper := range []struct {
		*lettertest.Case
		docx []byte
	}{{pumps, chaserOf(t, pumps, letter.Options{})}, {held, chaserOf(t, held, letter.Options{})}, {asides, chronologyOf(t, asides, letter.Options{})}} {
		l, tried := must(lettertext.Read(paper.docx))(t), 0
		for at, line := range l.Record.Lines {
			if line.Of == 0 && line.Role != evidence.Row && line.Role != evidence.Cell {
				continue
			}
			for _, changed := range changes(l.Body[at].Text) {
				tried++
				if testing.Short() && tried%8 != 1 {
					continue
				}
				forged := forge(l, func(i int, text string) string { return map[bool]string{true: changed, false: text}[i == at] })
				if problemsOf(t, forged, paper.Thread) == "[]" {
					t.Errorf("forgery in %s passes: %q for %q", line.Place, changed, l.Body[at].Text)
				}
			}
		}
		if tried == 0 {
			t.Error("nothing to change")
		}
	}
}

func TestConsistentForgeriesOfAChronologyFail(t *testing.T) {
	c := withAsides()
	l := must(lettertext.Read(chronologyOf(t, c, letter.Options{})))(t)
	for _, forgery := range [][3]string{
		{"Private. Email", "Email", "marks are: Private"},
		{"Without prejudice. Email", "Email", "marks are: Without prejudice"},
		{"Asked", "Promised", "do not find “Promised”"},
		{"Withdrew", "Reported done", "do not find “Reported done”"},
		{"Moved no. 1", "Moved no. 2", "do not bear so on row 2"},
		{"Moved no. 1", "Accepted no. 1", "do not bear so on row 1"},
		{"Zoë Hart\nHart Dairy", "Ian Calder\nCalder Pumps Ltd", "the email is from zoe@"},
		{"Attached", "Promised", "is not how a chronology says"},
	} {
		if problems := problemsOf(t, forge(l, replacing(forgery[0], forgery[1])), c.Thread); !strings.Contains(problems, forgery[2]) {
			t.Errorf("%q for %q: %s", forgery[1], forgery[0], problems)
		}
	}
	// A row's name and date are checked against the words beside them, whatever the evidence says.
	swapped := forge(l, replacing("", ""))
	swapped.Record.Lines[slices.IndexFunc(l.Record.Lines, func(line evidence.Line) bool { return line.Role == evidence.Cell })].Of++
	c.Thread.Messages[0].Attachments[0].Content = thread.Opened{Hash: "cd34"}
	if problems := problemsOf(t, swapped, c.Thread); !strings.Contains(problems, "not whole") {
		t.Error(problems)
	}
	if problems := problemsOf(t, l, c.Thread); !strings.Contains(problems, "not the one that the chronology was made from") {
		t.Error(problems)
	}
}

func TestAChaserIsHeldToItsDateAndToOpenMail(t *testing.T) {
	c := lettertest.Refused()
	l := must(lettertext.Read(chaserOf(t, c, letter.Options{})))(t)
	later := forge(l, replacing("262 days", "272 days"))
	later.Record.Dated = "2026-12-11"
	if problems := problemsOf(t, later, c.Thread); !strings.Contains(problems, "does not bear the date from which it counts") {
		t.Error(problems)
	}
	c.Thread.Messages[1].Subject = "Without prejudice: pumps"
	if problems := problemsOf(t, l, c.Thread); !strings.Contains(problems, "from mail that is without prejudice") {
		t.Error(problems)
	}
}

func TestAYesToADayThatHasMovedSincePasses(t *testing.T) {
	c := lettertest.Answered([]string{"Agreed, thanks."}, "We will deliver the pumps on 20 March.")
	c.Candidates[0].Status = "firm"
	const slip = "We will now deliver the pumps on 27 March instead of 20 March."
	c.Say(c.Thread.Messages[0].From, slip)
	moved := lettertest.Promise(slip).Candidates[0]
	moved.ID, moved.MessageID = "slip", c.Thread.Messages[2].ID
	c.Candidates = append(c.Candidates, moved)
	if steps := c.Report().Terms()[0].Steps; len(steps) != 3 || steps[1].Kind != verify.StepAcceptance {
		t.Fatalf("steps: %v", steps)
	}
	expect(t, check(t, chronologyOf(t, c, letter.Options{}), c.Thread), "", "")
	expect(t, check(t, chaserOf(t, c, letter.Options{}), c.Thread), "", "")
}
