package lettercheck

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
	"t2l/internal/proof/wordfile"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// edit returns a copy of a letter with each paragraph rewritten.
func edit(l *lettertext.Letter, rewrite func(i int, text string) string) *lettertext.Letter {
	edited := *l
	edited.Body = nil
	for i, p := range withText(l) {
		edited.Body = append(edited.Body, &wordfile.Paragraph{Text: rewrite(i, p.Text), Label: p.Label, Row: p.Row, Column: p.Column})
	}
	return &edited
}

func withText(l *lettertext.Letter) []*wordfile.Paragraph {
	return slices.DeleteFunc(slices.Clone(l.Body), func(p *wordfile.Paragraph) bool { return p.Text == "" })
}

// forge edits a letter, and recomputes the evidence as a careful forger would.
func forge(l *lettertext.Letter, rewrite func(i int, text string) string) *lettertext.Letter {
	forged := edit(l, rewrite)
	forged.Record.Lines, forged.Record.Quotations = slices.Clone(l.Record.Lines), slices.Clone(l.Record.Quotations)
	written := withText(l)
	for i, p := range forged.Body {
		line, before := &forged.Record.Lines[i], written[i].Text
		line.Digest = evidence.Digest(p.Text)
		if item, err := l.Split(lettertext.Line{Claim: evidence.Claim{Of: 1, Heading: line.Heading}, Paragraph: written[i]}); err == nil && !strings.HasPrefix(p.Text, item.Heading) {
			line.Heading += evidence.Length(p.Text) - evidence.Length(before)
		}
	}
	return forged
}

func open(t *testing.T, c *lettertest.Case, d verify.Decisions, options letter.Options) *lettertext.Letter {
	t.Helper()
	return must(lettertext.Read(write(t, c, d, options)))(t)
}

func replacing(old, replacement string) func(int, string) string {
	return func(_ int, text string) string { return strings.ReplaceAll(text, old, replacement) }
}

var changeable = regexp.MustCompile(`\d+|\bnot\b|n['’]t\b|\bwill\b|\p{Lu}\pL+`)

// changes returns text with each figure, date, name or "not" changed in turn.
func changes(text string) []string {
	var changed []string
	for _, at := range changeable.FindAllStringIndex(text, -1) {
		replacement := "Quentin"
		switch word := text[at[0]:at[1]]; {
		case word[0] <= '9':
			replacement = word[:len(word)-1] + string('0'+(word[len(word)-1]-'0'+3)%10)
		case word == "will":
			replacement = "will not"
		case word[0] == 'n':
			replacement = ""
		case strings.HasSuffix(word, "day"):
			replacement = map[bool]string{true: "Monday", false: "Sunday"}[word == "Sunday"]
		case word == "March":
			replacement = "December"
		}
		changed = append(changed, text[:at[0]]+replacement+text[at[1]:])
	}
	return changed
}

// TestAnyChangeFails makes every change in one letter, and a sample in each of the others.
func TestAnyChangeFails(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	try := func(c *lettertest.Case, options letter.Options, most int) {
		l := open(t, c, verify.Decisions{OpenPoints: true}, options)
		type change struct {
			line int
			text string
		}
		var all []change
		for i, line := range l.Record.Lines {
			for _, text := range changes(l.Body[i].Text) {
				if line.Of > 0 {
					all = append(all, change{i, text})
				}
			}
		}
		if len(all) == 0 {
			t.Fatal("nothing to change")
		}
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for _, ch := range all[:min(most, len(all))] {
			line := l.Record.Lines[ch.line]
			rewrite := func(i int, text string) string { return map[bool]string{true: ch.text, false: text}[i == ch.line] }
			forged, edited := forge(l, rewrite), edit(l, rewrite)
			if problems := problemsOf(t, edited, c.Thread); !strings.Contains(problems, "{"+line.Place+" A paragraph was changed") {
				t.Errorf("edit in %s to %q: %s", line.Place, ch.text, problems)
			}
			// The mail cannot bear out the sender's name for their own firm.
			if line.Role != evidence.Party && problemsOf(t, forged, c.Thread) == "[]" {
				t.Errorf("forgery in %s passes: %q for %q", line.Place, ch.text, l.Body[ch.line].Text)
			}
		}
	}
	try(lettertest.Pumps(), letter.Options{Schedule: true}, 60)
	try(lettertest.Refused(), letter.Options{}, 1000)
	try(lettertest.Pumps(), letter.Options{Model: reporter{}}, 1000)
	if testing.Short() {
		return
	}
	fixtures := lettertest.Fixtures(t)
	for _, name := range slices.Sorted(maps.Keys(fixtures)) {
		try(fixtures[name], letter.Options{}, 4)
	}
}

func problemsOf(t *testing.T, l *lettertext.Letter, mail *thread.Thread) string {
	return fmt.Sprint(inspect(t.Context(), l, []*thread.Thread{mail}).result.Problems)
}

func TestConsistentForgeriesFail(t *testing.T) {
	c := lettertest.Pumps()
	l := open(t, c, verify.Decisions{}, letter.Options{})
	for _, forgery := range []struct {
		old, replacement string
		record           func(*evidence.Record)
		want             string
	}{
		{"", "", nil, "[]"},
		{"£1,200", "£900", nil, "did not write"},
		{"We will not raise the price before June.", "We will not raise the price", nil, "cut short"},
		{"We will not raise the price before June.", "raise the price before June.", nil, "cut short"},
		{"same email you wrote", "same email you agreed", nil, "answer no earlier proposal"},
		{"same email you wrote", "same email I wrote", nil, "the words are ian@calderpumps.example’s"},
		{"same email you wrote", "same email Zoë Hart wrote", nil, "the words are ian@calderpumps.example’s"},
		{"same email you wrote", "same email you guaranteed", nil, "not how a letter introduces"},
		{"I wrote on 3 March", "In the same email I wrote", nil, "not from the same email"},
		{"You agreed on 4 March", "You agreed that day", nil, "same day"},
		{"Calder Pumps Ltd", "Hart Dairy", nil, `above item 1 The mail does not bear this out: "Hart"`},
		{"Pumps: 21 March", "Pumps: 14 March", nil, "does not fix the date"},
		{"Pumps:", "Dispatch of pumps:", nil, "[]"},
		{"Pumps:", "Replacement of pumps:", nil, "not in the quoted words"},
		{"Pumps:", "Pumps and valves:", nil, "not in the quoted words"},
		{"Pumps:", "Free pumps:", nil, "not in the quoted words"},
		{"before June.”", "before June.” Carriage is free.", nil, "not a remark"},
		{"“We will not raise the price before June.”", "", nil, "missing"},
		{"Agreed between us", "Guaranteed", nil, "no such heading"},
		{"Hart Dairy", "Agreed between us", func(r *evidence.Record) {
			r.Lines[len(r.Lines)-5].Claim = evidence.Claim{Role: evidence.Section}
		}, "does not end in a yes"},
		{"Drawings: 6 March", "Drawings: 13 March", func(r *evidence.Record) { r.Quotations[4].Due = "2026-03-13" }, "item 3 "},
		{"", "", func(r *evidence.Record) { r.Quotations[2].From = lettertest.Zoe.Email }, "did not write"},
		{"", "", func(r *evidence.Record) { r.Sender, r.Reader = r.Reader, r.Sender }, "is addressed to"},
		{"neither accepts it nor waives", "does not waive", nil, "no longer says"},
	} {
		forged := forge(l, replacing(forgery.old, forgery.replacement))
		if forgery.record != nil {
			forgery.record(&forged.Record)
		}
		if problems := problemsOf(t, forged, c.Thread); !strings.Contains(problems, forgery.want) {
			t.Errorf("%q for %q: got %s, want %q", forgery.replacement, forgery.old, problems, forgery.want)
		}
	}
}

func TestHearsayCannotPassAsAnOriginal(t *testing.T) {
	c := lettertest.Hearsay()
	forged := forge(open(t, c, verify.Decisions{}, letter.Options{}), replacing("According to my quotation, you", "You"))
	if problems := problemsOf(t, forged, c.Thread); !strings.Contains(problems, "known only from a quotation") {
		t.Errorf("got %s", problems)
	}
}

// TestRelationsAreChecked writes each letter from mail that lacks some words, and checks it against the whole.
func TestRelationsAreChecked(t *testing.T) {
	const offer = "We can supply the pumps for £4,000."
	whole := lettertest.Answered([]string{"Thanks, noted.", "Agreed."}, offer)
	forged := forge(open(t, lettertest.Answered([]string{"Agreed."}, offer), verify.Decisions{}, letter.Options{}), replacing("“Agreed.”", "“Thanks, noted.”"))
	expect(t, inspect(t.Context(), forged, []*thread.Thread{whole.Thread}).result, "does not show that “Thanks, noted.” says yes", "")
	forged.Record.Quotations[1].ByPerson = true
	expect(t, inspect(t.Context(), forged, []*thread.Thread{whole.Thread}).result, "", "sender, and not the words, tied")

	protest := lettertest.Answered([]string{"Agreed.", "This is under protest, and we reserve our rights."}, offer)
	expect(t, check(t, write(t, lettertest.Answered([]string{"Agreed."}, offer), verify.Decisions{}, letter.Options{}), protest.Thread), "An objection to this item is left out", "")

	steps := protest.Brief(t, verify.Decisions{}).Terms()[0].Steps
	unlinked := write(t, protest, verify.Decisions{Unlink: []string{steps[len(steps)-1].ID}}, letter.Options{})
	expect(t, check(t, unlinked, protest.Thread), "", "chose to leave out")

	before := lettertest.Refused()
	before.Thread.Messages, before.Candidates[1].Objected = before.Thread.Messages[:2], nil
	expect(t, check(t, write(t, before, verify.Decisions{}, letter.Options{}), lettertest.Refused().Thread), "", "Objected to since")

	const moved, other = "We will now ship the pumps on 21 March.", "We will paint the fence on 21 March."
	unrelated := lettertest.Promise("We will ship the pumps on 14 March.")
	unrelated.Say(lettertest.Ian, other)
	forged = forge(open(t, before, verify.Decisions{}, letter.Options{}), replacing(moved, other))
	expect(t, inspect(t.Context(), forged, []*thread.Thread{unrelated.Thread}).result, "changes the words before it", "")

	unrelated.Candidates = append(unrelated.Candidates, candidate.Candidate{MessageID: "m2", Status: candidate.Firm, Quote: other})
	rows := unrelated.Report().Rows()
	brief, _, err := unrelated.Report().Brief(verify.Decisions{ReplacedBy: map[string]string{rows[0].ID: rows[1].ID}})
	expect(t, check(t, render(t, must(brief, err)(t), letter.Options{}), unrelated.Thread), "", "sender, and not the words, tied")
}
