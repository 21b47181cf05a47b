package verify_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

func TestNoQuoteNoCommitment(t *testing.T) {
	interleaved := says(ines, "We will cover")
	interleaved.Own = append(interleaved.Own, thread.Passage{Text: "the duty is yours."})
	signed := says(ines, "We will not deliver by 21 March. We are unwilling to pay.")
	signed.Footer = "We will beat any price."
	th := mail(signed, interleaved, says(tom, "Agreed."))
	for _, c := range []candidate.Candidate{
		firm(1, "We will refund everything."),
		firm(1, "We will deliver by 21 March."),
		firm(1, "We will … deliver by 21 March."),
		firm(1, "We will ... deliver by 21 March."),
		firm(1, "we will not deliver by 21 march."),
		firm(1, "willing to pay."),
		firm(1, "We will beat any price."),
		firm(2, "We will cover the duty"),
		firm(1, "Agreed."),
		firm(1, `" "`),
		claim(1, "certain", "We will not deliver by 21 March."),
	} {
		report := check(th, c)
		if rejected := report.Rejected(); len(report.Rows()) > 0 || len(rejected) != 1 || rejected[0].Quote != c.Quote || rejected[0].Reason == "" {
			t.Errorf("%q: got rows %+v, rejected %+v", c.Quote, report.Rows(), rejected)
		}
	}
}

func TestTheStoredQuoteIsTheSource(t *testing.T) {
	th := mail(says(ines, "We’ll replace the “A” crates —\nat our\u00a0cost."))
	for _, quote := range []string{`We'll replace the "A" crates - at our cost.`, `**We'll replace the 'A' crates -- at our cost.**`, "«We’ll replace»"} {
		row := rowWith(t, check(th, firm(1, quote)), "")
		if wantTicked(t, row); row.Quote != "We’ll replace the “A” crates — at our cost." {
			t.Errorf("%q was stored as %q", quote, row.Quote)
		}
	}
}

func TestTheSpeakerIsWhoeverWroteTheWords(t *testing.T) {
	const promise = "We will cover the duty."
	row := rowWith(t, check(mail(says(ines, promise), says(tom, "Noted.")), firm(2, promise)), promise)
	if row.From != ines.Email || row.MessageID != "m1" {
		t.Errorf("got %+v", row)
	}
	if rows := check(mail(says(ines, promise), says(tom, promise)), firm(9, promise)).Rows(); len(rows) > 0 {
		t.Errorf("words that both sides wrote were given to one: %+v", rows)
	}
}

func TestNoClipping(t *testing.T) {
	for _, marked := range []string{
		"I cannot say that [we will refund the freight.]",
		"[We will refund 5,000],000 yen.",
		"If the goods are faulty, [we will refund the freight].",
		"[We will refund the freight] if the goods are faulty.",
		"[We will refund the freight], up to 500.",
		"[We will refund the freight], but only for the first load.",
		"[We will refund the freight], and that is conditional on your paying first.",
		"[We will refund the freight]; it will not exceed 500.",
		"[We will deliver on Friday], weather permitting.",
		"[We will deliver on Friday], right?",
		"[We will deliver on Friday], or we will cancel the order.",
		"[We will deliver on Friday], but I can't promise it.",
		"I can't promise, but [we will deliver on Friday].",
		"Dana told me the stock is in, and [we will deliver on Friday].",
		"Dana says it is fine, so [we will waive the fee].",
		"Sign today and [we will waive the fee].",
		"You pay the freight and [we will waive the fee].",
		"We will not raise prices or [charge for freight].",
		"We will never leave early and [charge a full day].",
		"Your wish list is simple: [we will refund everything].",
		"It is not true that the stock is in and [we will deliver on Friday].",
		"Once you have paid in full, the order is live and [we will deliver on Friday].",
		"We will ship the pumps and [pay the duty].",
		"[We will pay approx.] 500 of the total.",
		"We will not:\n- [charge for freight]",
		"[We will deliver on Friday]\nunless the port is shut.",
	} {
		before, rest, _ := strings.Cut(marked, "[")
		quote, after, _ := strings.Cut(rest, "]")
		whole := before + quote + after
		row := rowWith(t, check(mail(says(ines, "Thanks, Tom.\n\n"+whole+"\n\nThe weather is fine.")), firm(1, quote)), "")
		if row.Quote != prose.Collapse(whole) {
			t.Errorf("%q was cut to %q", marked, row.Quote)
		}
	}
}

func TestAClauseThatStandsAloneStaysOne(t *testing.T) {
	for _, parts := range [][3]string{
		{"We will ship the pumps on Friday", ", but ", "the valves might take longer"},
		{"I will send the drawings today", ", and ", "we hope to start cutting in April"},
	} {
		report := check(mail(says(ines, strings.Join(parts[:], "")+".")), firm(1, parts[0]), claim(1, candidate.Hedged, parts[2]))
		if row := rowWith(t, report, parts[0]); row.Quote != parts[0] || !row.Ticked {
			t.Errorf("got %+v", report.Rows())
		}
	}
}

func TestDuplicatesCollapseAndDoubtWins(t *testing.T) {
	const promise = "We will ship the pumps on 20 March."
	th := mail(says(ines, promise), says(tom, "Thanks."), says(ines, promise))
	first := rowWith(t, check(th, firm(1, promise)), promise)
	if rows := check(th, firm(3, promise), firm(1, "ship the pumps"), firm(1, promise)).Rows(); len(rows) != 1 || rows[0].ID != first.ID || !rows[0].Ticked {
		t.Errorf("want the earliest row alone, got %+v", rows)
	}
	if rows := check(th, firm(1, promise), claim(1, candidate.Hedged, "ship the pumps")).Rows(); len(rows) != 1 || rows[0].Ticked || rows[0].ID != first.ID {
		t.Errorf("want one unticked row with the same id, got %+v", rows)
	}
}

func TestAnIDIgnoresPositionAndWrapping(t *testing.T) {
	a := rowWith(t, check(mail(says(ines, "We'll ship on Friday.")), firm(1, "We'll ship on Friday.")), "ship")
	b := rowWith(t, check(mail(says(ines, "I will call. We’ll ship\non Friday.")), firm(1, "I will call."), firm(1, "We'll ship on Friday.")), "ship")
	// People store ids, so the value itself must never change.
	if a.ID != b.ID || a.ID != "8f490e84" {
		t.Errorf("got %s and %s", a.ID, b.ID)
	}
}

func TestAnyPartOfAConditionalPromiseKeepsItsCondition(t *testing.T) {
	const sentence = "If you pay by Friday, we will not charge for storage, and we will ship the pumps, unless the port is shut."
	words := strings.Fields(sentence)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		start := random.IntN(len(words))
		quote := strings.Join(words[start:start+1+random.IntN(len(words)-start)], " ")
		if row := rowWith(t, check(mail(says(ines, sentence)), firm(1, quote)), ""); row.Quote != sentence {
			t.Fatalf("%q was cut to %q", quote, row.Quote)
		}
	}
}

func FuzzQuote(f *testing.F) {
	f.Add("We’ll ship on 3/4 — if you pay.\n\n- and more", "We'll ship")
	f.Add("Agreed. Nothing is Agreed.", `"Agreed."`)
	f.Add("1. a, and we will go; but \"so\"\n2. b", "we will go")
	f.Fuzz(func(t *testing.T, text, quote string) {
		text = strings.ToValidUTF8(text, "?")
		th := mail(says(tom, quote), says(ines, text), says(ines, quote))
		report := check(th, claim(1, candidate.Proposed, quote), accepting(2, quote, quote), withdrawn(2, text, 3, quote))
		for _, row := range report.Rows() {
			source := th.Turns()[row.Place.Turn].Own[row.Place.Passage].Text
			if row.Quote == "" || row.Quote != prose.Collapse(source[row.Place.Start:row.Place.End]) {
				t.Errorf("%q is not at %+v in %q", row.Quote, row.Place, source)
			}
		}
	})
}
