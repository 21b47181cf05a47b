package lettercheck

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"t2l/internal/proof/evidence"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// forge edits every paragraph, and recomputes the digests as a careful forger would.
func forge(l *Letter, edit func(i int, text string) string) *Letter {
	forged := &Letter{l.record, slices.Clone(l.paragraphs)}
	forged.record.Lines, forged.record.Quotations = slices.Clone(l.record.Lines), slices.Clone(l.record.Quotations)
	for i, text := range l.paragraphs {
		forged.paragraphs[i] = edit(i, text)
		forged.record.Lines[i].Digest = evidence.Digest(forged.paragraphs[i])
	}
	return forged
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
		l := must(Read(write(t, c, verify.Decisions{OpenPoints: true}, options)))(t)
		type change struct {
			line int
			text string
		}
		var all []change
		for i, line := range l.record.Lines {
			for _, text := range changes(l.paragraphs[i]) {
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
			line := l.record.Lines[ch.line]
			forged := forge(l, func(i int, text string) string { return map[bool]string{true: ch.text, false: text}[i == ch.line] })
			edited := &Letter{l.record, forged.paragraphs}
			if problems := problemsOf(edited, c.Thread); !strings.Contains(problems, "{"+line.Place+" A paragraph was changed") {
				t.Errorf("edit in %s to %q: %s", line.Place, ch.text, problems)
			}
			// The mail cannot bear out the sender's name for their own firm.
			if line.Role != evidence.Party && problemsOf(forged, c.Thread) == "[]" {
				t.Errorf("forgery in %s passes: %q for %q", line.Place, ch.text, l.paragraphs[ch.line])
			}
		}
	}
	try(lettertest.Pumps(), letter.Options{}, 60)
	try(lettertest.Pumps(), letter.Options{Model: reporter{}}, 1000)
	fixtures := lettertest.Fixtures(t)
	for _, name := range slices.Sorted(maps.Keys(fixtures)) {
		try(fixtures[name], letter.Options{}, 4)
	}
}

func problemsOf(l *Letter, mail *thread.Thread) string {
	return fmt.Sprint(l.inspect([]*thread.Thread{mail}).result.Problems)
}

func TestConsistentForgeriesFail(t *testing.T) {
	c := lettertest.Pumps()
	l := must(Read(write(t, c, verify.Decisions{}, letter.Options{Model: reporter{}})))(t)
	expect(t, must(l.Check(t.Context(), c.Thread))(t), "", "")
	for _, forgery := range []struct {
		old, replacement string
		record           func(*evidence.Record)
		want             string
	}{
		{"£1,200", "£900", nil, "did not write"},
		{"We will not raise the price before June.", "We will not raise the price", nil, "cut short"},
		{"We will not raise the price before June.", "raise the price before June.", nil, "cut short"},
		{"Ian Calder also stated", "Ian Calder also agreed", nil, "answer no earlier proposal"},
		{"Ian Calder also stated", "I also stated", nil, "the words are ian@calderpumps.example’s"},
		{"Ian Calder also stated", "Zoë Hart also stated", nil, `"Zoë"`},
		{"Calder Pumps Ltd", "Hart Dairy", nil, `above item 1 The mail does not bear this out: "Hart"`},
		{"14 March 2026, then 21 March 2026", "21 March 2026, then 14 March 2026", nil, "not in the order"},
		{"Corrections", "“Carriage is free.”", nil, "no source"},
		{"we will pay", "you will pay", nil, "item 4"},
		{"“We will not raise the price before June.”", "", nil, "missing"},
		{"Friday 6 March", "Friday 13 March", func(r *evidence.Record) { r.Quotations[0].Due = "2026-03-13" }, "item 1 "},
		{"", "", func(r *evidence.Record) { r.Quotations[2].From = lettertest.Zoe.Email }, "did not write"},
		{"", "", func(r *evidence.Record) {
			// The deposit keeps its true writer in the record, under a line that was checked for other words.
			for i, line := range r.Lines {
				if line.Role == evidence.Restatement && line.Place == "item 4" {
					r.Lines[i].Claim = evidence.Claim{Role: evidence.Prose}
				}
			}
		}, "does not stand under the name"},
	} {
		forged := forge(l, func(_ int, text string) string { return strings.ReplaceAll(text, forgery.old, forgery.replacement) })
		if forgery.record != nil {
			forgery.record(&forged.record)
		}
		if problems := problemsOf(forged, c.Thread); !strings.Contains(problems, forgery.want) {
			t.Errorf("%q for %q: got %s, want %q", forgery.replacement, forgery.old, problems, forgery.want)
		}
	}
}

func TestHearsayCannotPassAsAnOriginal(t *testing.T) {
	c := lettertest.Hearsay()
	l := must(Read(write(t, c, verify.Decisions{}, letter.Options{})))(t)
	forged := forge(l, func(_ int, text string) string { return strings.ReplaceAll(text, "is quoted as having ", "") })
	if problems := problemsOf(forged, c.Thread); !strings.Contains(problems, "known only from a quotation") {
		t.Errorf("got %s", problems)
	}
}
