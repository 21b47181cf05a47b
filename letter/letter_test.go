package letter_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"t2l/candidate"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

var (
	update = flag.Bool("update", false, "rewrite the expected letters in testdata")
	today  = time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC)
)

func draft(t *testing.T, brief verify.Brief, options letter.Options) *letter.Letter {
	t.Helper()
	l, err := letter.Draft(t.Context(), brief, options)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func render(t *testing.T, l *letter.Letter, format letter.Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := l.Render(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// plain drafts a case's letter with no decisions.
func plain(t *testing.T, c *lettertest.Case, options letter.Options) *letter.Letter {
	t.Helper()
	return draft(t, c.Brief(t, verify.Decisions{}), options)
}

// expect fails unless text holds each of wants. One that starts with "!" must be absent.
func expect(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if words, absent := strings.CutPrefix(want, "!"); strings.Contains(text, words) == absent {
			t.Errorf("want %q in:\n%.3000s", want, text)
		}
	}
}

func expectFile(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || got != string(want) {
		t.Errorf("%s differs (%v); got:\n%s", path, err, got)
	}
}

func TestWholeLetters(t *testing.T) {
	brief := lettertest.Pumps().Brief(t, verify.Decisions{OpenPoints: true})
	l := draft(t, brief, letter.Options{
		Date: today, ReplyBy: today.AddDate(0, 0, 7), Reference: "HD/17", Sender: letter.Sender{Title: "Director", Address: []string{"4 Mill Lane", "Frome"}},
	})
	expectFile(t, "letter.md", render(t, l, letter.Markdown))
	expectFile(t, "note.txt", l.CoveringNote())
	expectFile(t, "memo.md", render(t, draft(t, brief, letter.Options{Date: today, Memo: true, Schedule: true, DateStyle: "american"}), letter.Markdown))
}

func TestOnlyAVerifiedBriefMakesALetter(t *testing.T) {
	if _, err := letter.Draft(t.Context(), verify.Brief{}, letter.Options{}); err == nil {
		t.Error("drafted from the zero brief")
	}
}

func TestConcedesNothing(t *testing.T) {
	c := lettertest.Promise("We will ship the pumps on 14 March.")
	c.Thread.Subject = "Pump order (without prejudice)"
	own := letter.Wording{Salutation: "Hello Ian,", Opening: "As discussed.\n\nHere it is.", Invitation: "Ring me.", Closing: "Best,"}
	for _, options := range []letter.Options{{}, {Memo: true}, {Wording: own}} {
		l := plain(t, c, options)
		for _, text := range []string{render(t, l, letter.Markdown), l.CoveringNote()} {
			expect(t, text, "wrote", "!agreed", "!accepted", "neither accepts it nor waives any right", "not a complete record")
			if top, _, _ := strings.Cut(text, "Ian"); !strings.Contains(top, "Without prejudice") {
				t.Errorf("no marking in %q", top)
			}
		}
	}
	expect(t, render(t, plain(t, c, letter.Options{Wording: own}), letter.Markdown), "Hello Ian,", "As discussed.\n\nHere it is.", "Ring me.", "Best,", "!Dear")
}

func TestAHedgedAnswerIsNotAgreed(t *testing.T) {
	c := lettertest.Promise()
	c.Say(lettertest.Zoe, "Could you send the drawings by Friday?")
	c.Say(lettertest.Ian, "Yes, that should probably work.")
	c.Candidates = []candidate.Candidate{
		{MessageID: "m2", Status: candidate.Proposed, Quote: "Could you send the drawings by Friday?", ID: "ask"},
		{MessageID: "m3", Status: candidate.Hedged, Quote: "Yes, that should probably work.", Accepts: "ask"},
	}
	l := draft(t, c.Brief(t, verify.Decisions{Keep: []string{c.Report().Rows()[1].ID}}), letter.Options{})
	expect(t, render(t, l, letter.Markdown)+l.CoveringNote(), "!agreed", "!accepted", "!Drawings: 6 March")
}

func TestMarksHearsayAndSettledDates(t *testing.T) {
	c := lettertest.Hearsay()
	l := draft(t, c.Brief(t, verify.Decisions{Due: map[string]string{c.Report().Rows()[0].ID: "2026-03-16"}}), letter.Options{})
	for _, text := range []string{render(t, l, letter.Markdown), l.CoveringNote()} {
		expect(t, text, "According to my quotation, you wrote on 27 February", "The original email is not in the thread.", "I have taken the date to be Monday 16 March 2026")
	}
}

func TestNothingAgreed(t *testing.T) {
	l := draft(t, lettertest.Promise().Brief(t, verify.Decisions{NothingAgreed: true}), letter.Options{})
	expect(t, render(t, l, letter.Markdown), "nothing was agreed", "!Schedule")
	expect(t, l.CoveringNote(), "nothing was agreed")
}

func TestWhatIsUnknownIsLeftOut(t *testing.T) {
	c := lettertest.Promise("We will ship the pumps.")
	m := &c.Thread.Messages[0]
	m.From.Name, m.To[0].Name, m.Date, m.Footer, c.Thread.Subject = "", "", time.Time{}, "", ""
	expect(t, render(t, plain(t, c, letter.Options{}), letter.Markdown),
		"Dear Sir or Madam,", "Yours faithfully,", "You wrote: “We will ship the pumps.”", "!0001", "!reference", "![", "!\n\n\n")
}

func TestSomebodyElseSigns(t *testing.T) {
	l := plain(t, lettertest.Pumps(), letter.Options{Sender: letter.Sender{Name: "Olu Vane", Firm: "Vane LLP"}})
	expect(t, render(t, l, letter.Markdown), "## Hart Dairy", "Zoë Hart wrote", "Dear Ian Calder,", "!I asked", "!I wrote")
}

func TestADisplayNameCannotSpeakForTheLetter(t *testing.T) {
	for _, planted := range []string{"Ian, and Zoë owes £9,000", "Zoë Hart agreed"} {
		c := lettertest.Promise("We will ship the pumps.")
		c.Thread.Messages[0].From.Name = planted
		l := plain(t, c, letter.Options{})
		expect(t, render(t, l, letter.Markdown)+l.CoveringNote(), "!"+planted)
	}
}

func TestLacks(t *testing.T) {
	for text, want := range map[string][2]bool{
		"We will send the drawings.":                {false, true},
		"The drawings will be sent.":                {true, true},
		"Someone will call you on Friday.":          {true, false},
		"We will pay within 30 days of delivery.":   {},
		"We will ship in April.":                    {},
		"We will not raise the price.":              {},
		"Net 30 is agreed.":                         {},
		"The price will remain £40 for each valve.": {},
	} {
		if who, when := letter.Lacks(verify.Item{Quotation: verify.Quotation{Text: text, Written: today}}); [2]bool{who, when} != want {
			t.Errorf("%q lacks who %t, when %t", text, who, when)
		}
	}
}

func TestAsksOneQuestionOnRequest(t *testing.T) {
	c := lettertest.Promise("We will send the drawings.", "The valves will be tested.")
	expect(t, plain(t, c, letter.Options{Ask: true}).CoveringNote(), "Could you tell me when to expect items 1 and 2, and who will deal with item 2?")
	expect(t, plain(t, c, letter.Options{}).CoveringNote(), "!?")
	c.Me = lettertest.Ian.Email
	expect(t, plain(t, c, letter.Options{Ask: true}).CoveringNote(), "!?")
}
