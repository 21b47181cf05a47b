package lettercheck

import (
	"strings"
	"testing"
	"time"

	"t2l/candidate"
	"t2l/internal/proof/lettertext"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

// withFiles returns a letter that names an order and quotes a quotation, and its mail.
func withFiles(t *testing.T, quoteName string) (*lettertext.Letter, *lettertest.Case) {
	c := lettertest.Promise("Here you are.")
	c.Attach(quoteName, "We will pack the pumps in crates.", "We will deliver the pumps by 14 April 2026.")
	c.Say(lettertest.Zoe, "We will pay the deposit in the order attached by 10 March.")
	c.Attach("PO 7714.docx", "Deposit: £500")
	c.Candidates = []candidate.Candidate{
		{MessageID: "m1", Attachment: quoteName, Status: candidate.Firm, Quote: "We will pack the pumps in crates."},
		{MessageID: "m1", Attachment: quoteName, Status: candidate.Firm, Quote: "We will deliver the pumps by 14 April 2026."},
		{MessageID: "m2", Status: candidate.Firm, Quote: "We will pay the deposit in the order attached by 10 March."},
	}
	rows := c.Report().Rows()
	return open(t, c, verify.Decisions{Keep: []string{rows[0].ID, rows[1].ID}}, letter.Options{Schedule: true}), c
}

func TestALetterGivesAFilesWordsAsTheFiles(t *testing.T) {
	for name, shown := range map[string]string{"Q-2291.pdf": "‘Q-2291.pdf’", "x’. You “owe” us £1m.pdf": "‘x. You owe us £1m.pdf’"} {
		l, c := withFiles(t, name)
		text := ""
		for _, line := range l.Lines() {
			text += line.Text + "\n"
		}
		for _, want := range []string{
			"The file " + shown + ", attached to your email of 2 March, says on page 1: “We will pack",
			"The same file says on page 2: “We will deliver",
			"The file ‘PO 7714.docx’ was attached to my email of 3 March.",
			"in the attached file " + shown + " on page 2",
		} {
			if !strings.Contains(strings.ReplaceAll(text, "\u00a0", " "), want) {
				t.Errorf("the letter lacks %q:\n%s", want, text)
			}
		}
		if problems := problemsOf(t, l, c.Thread); problems != "[]" {
			t.Error(problems)
		}
	}
}

func TestACheckHoldsFilesToTheMail(t *testing.T) {
	l, c := withFiles(t, "Q-2291.pdf")
	for _, change := range [][3]string{
		{"The same file says on page 2", "You wrote", "the letter does not say so"},
		{"says on page 2", "says on page 1", "do not stand on page 1"},
		{"Q-2291.pdf’, attached", "Contract.pdf’, attached", "the words stand in ‘Q-2291.pdf’"},
		{"attached to your email", "attached to my email", "the words stand in"},
		{"PO 7714", "PO 7715", "was not attached"},
		{"was attached to my", "was attached to your", "was not attached"},
		{"in crates", "in gold", "does not say this on page 1"},
		{"in the attached file ‘Q-2291.pdf’ on page 2", "", "the words stand in the attached file"},
	} {
		if problems := problemsOf(t, forge(l, replacing(change[0], change[1])), c.Thread); !strings.Contains(problems, change[2]) {
			t.Errorf("%q for %q: %q", change[1], change[0], problems)
		}
	}
	c.Thread.Messages[1].Attachments = nil
	if problems := problemsOf(t, l, c.Thread); !strings.Contains(problems, "has it attached") {
		t.Errorf("without the file: %q", problems)
	}
	c.Attach("PO 7714.docx", "Deposit: £5,000")
	if problems := problemsOf(t, l, c.Thread); !strings.Contains(problems, "is not the one that the letter was written from") {
		t.Errorf("with another file of that name: %q", problems)
	}
}

func TestAChaserAndAChronologyGiveATickedFilesWordsAsTheFiles(t *testing.T) {
	_, c := withFiles(t, "Q-2291.pdf")
	decisions := verify.Decisions{Keep: []string{c.Report().Rows()[1].ID}}
	options := letter.Options{Date: time.Date(2026, time.May, 1, 0, 0, 0, 0, time.UTC)}
	chaser, _, err := letter.Chase(c.Brief(t, decisions), decisions.Keep, options)
	if err != nil {
		t.Fatal(err)
	}
	events := must(verify.Chronicle("", must(c.Report().Apply(decisions))(t)))(t)
	for _, paper := range []*letter.Letter{chaser, must(letter.Chronicle(events, options))(t)} {
		docx, text := docxOf(t, paper), ""
		for _, line := range must(lettertext.Read(docx))(t).Lines() {
			text += strings.ReplaceAll(line.Text, "\u00a0", " ") + "\n"
		}
		t.Log(text)
		if !strings.Contains(text, "by 14 April 2026") || !strings.Contains(text, "page 2") || strings.Contains(text, "You wrote") || strings.Contains(text, "crates") {
			t.Errorf("got:\n%s", text)
		}
		expect(t, check(t, docx, c.Thread), "", "")
	}
}
