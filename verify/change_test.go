package verify_test

import (
	"slices"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/verify"
)

const (
	steel, slipped, mayWe = "We will deliver the steel on 2 April.", "We will now deliver the steel on 16 April.", "Can we deliver on 16 April instead?"
	crane                 = "We will cover the crane."
)

func TestASecondObligationIsNoChange(t *testing.T) {
	for first, second := range map[string]string{
		"We will pay the service charge of £2,150 by 18 March.": "We will pay £18,000 for the repairs by 15 April.",
		"We will repair the gutter by 30 March.":                "We will repair the back gate by 22 April.",
		"We will service the lift at Mill House on 9 April.":    "We will service the lift at Dock Court on 22 April.",
		"We will pay the £3,180 on 5512 this Friday.":           "We will pay the £7,045 on 5590 on 27 March.",
		"We will finish phase 1 on 9 April.":                    "We will finish phase 2 on 9 May.",
		"We will hand over the booking module on 7 April.":      "We will hand over the payments module on 4 May.",
	} {
		for _, status := range []string{"superseded by=b", "firm"} {
			report := checkScript(says(ines, "{a "+status+"|"+first+"}"), says(ines, "{b firm|"+second+"}"))
			wantTicked(t, rowWith(t, report, first))
			if len(termsOf(t, report)) != 2 || len(report.Questions()) > 0 == (status == "firm") {
				t.Errorf("%q as %s: terms %+v, questions %+v", first, status, report.Terms(), report.Questions())
			}
		}
	}
}

func TestAnUnprovenChangeIsTwoStatementsAndAQuestion(t *testing.T) {
	report := checkScript(says(ines, "{a superseded by=b|Hard copy goes by first-class post.}"), says(ines, "{b firm|A motorcycle courier brings the paper bundle.}"))
	wantTerms(t, termsOf(t, report), "[in doubt] statement: Hard copy goes by first-class post. later: A motorcycle courier brings the paper bundle.",
		"[] statement: A motorcycle courier brings the paper bundle.")
	old, next := rowWith(t, report, "Hard copy").ID, rowWith(t, report, "courier").ID
	if q := report.Questions(); len(q) != 1 || q[0].Row != old || q[0].Other != next {
		t.Errorf("asks %+v", q)
	}
	confirmed := briefOf(t, report, verify.Decisions{ReplacedBy: map[string]string{old: next}}).Terms()
	wantTerms(t, confirmed, "[] statement: Hard copy goes by first-class post. change: A motorcycle courier brings the paper bundle.")
}

func TestAskingChangesAPromiseOnlyWithAYes(t *testing.T) {
	for _, old := range []string{"firm", "superseded by=r"} {
		promised, asked := "{a "+old+"|"+steel+"}", "{r proposed|"+mayWe+"}"
		wantTerms(t, termsOf(t, checkScript(says(ines, promised), says(ines, asked), says(tom, "Call me."))),
			"[2026-04-02] statement: "+steel+" request: "+mayWe)
		wantTerms(t, termsOf(t, checkScript(says(ines, promised), says(ines, asked), says(tom, "No, sorry."))),
			"[2026-04-02] statement: "+steel+" request: "+mayWe+" objection: No, sorry.")
		wantTerms(t, termsOf(t, checkScript(says(ines, promised), says(ines, asked), says(tom, "{y firm accepts=r|Fine.} This is under protest."))),
			"[agreed disputed 2026-04-16] statement: "+steel+" proposal: "+mayWe+" acceptance: Fine. objection: This is under protest.")
	}
}

func TestARefusedChangeKeepsTheOldDay(t *testing.T) {
	const no = "We do not agree to 16 April."
	report := checkScript(says(ines, "{a superseded by=b|"+steel+"}"), says(ines, "{b firm|"+slipped+"}"), says(tom, no))
	wantTerms(t, termsOf(t, report), "[disputed held 2026-04-02] statement: "+steel+" change: "+slipped+" objection: "+no)
	if old, next := rowWith(t, report, steel), rowWith(t, report, slipped); old.Ticked || old.Status != candidate.Superseded || next.Objections[0].From != tom.Email {
		t.Errorf("got %+v and %+v", old, next)
	}
	ours := checkScript(says(tom, "{a superseded by=b|"+steel+"}"), says(tom, "{b firm|"+slipped+"}"), says(ines, no))
	wantTerms(t, termsOf(t, ours), "[disputed 2026-04-16] statement: "+steel+" change: "+slipped+" objection: "+no)
}

func TestAPersonHoldsAPartyToAPromise(t *testing.T) {
	report := checkScript(says(ines, "{a superseded withdrawn=w|"+steel+"}"), says(ines, "{w words|The steel is cancelled.}"))
	if _, _, err := report.Brief(verify.Decisions{}); faultCode(err) != "nothing-ticked" {
		t.Errorf("got %v", err)
	}
	held := briefOf(t, report, verify.Decisions{Hold: []string{rowWith(t, report, steel).ID}})
	wantTerms(t, held.Terms(), "[held in doubt 2026-04-02] statement: "+steel+" withdrawal: The steel is cancelled.")
}

func TestAPromiseDoesNotDropOutForWhatFollowed(t *testing.T) {
	for _, c := range []struct{ old, later, words string }{
		{"firm", "It is going to be the 23rd now, sorry.", ""},
		{"superseded by=b", "{b hedged|We hope to deliver the steel in May.}", "We hope to deliver the steel in May."},
		{"firm by=b doubt", "{b hedged|The galvaniser might manage something.}", "The galvaniser might manage something."},
		{"firm", "Nous ne livrerons pas avant le 28 avril, et seulement la moitié de la commande.", ""},
	} {
		if c.words == "" {
			c.words = c.later
		}
		report := checkScript(says(ines, "{a "+c.old+"|"+steel+"}"), says(ines, c.later), says(tom, "{c firm|"+crane+"}"))
		wantTerms(t, termsOf(t, report), "[in doubt 2026-04-02] statement: "+steel+" later: "+c.words, "[] statement: "+crane)
		if rowWith(t, report, steel).Ticked {
			t.Errorf("ticked after %q", c.words)
		}
	}
}

func TestTheLetterWaitsWhereWhatFollowedCannotBeShown(t *testing.T) {
	sealed := says(ines, "Sealed.")
	sealed.Unread = "it is encrypted"
	report := checkScript(says(ines, "{a firm|"+steel+"}"), sealed, says(tom, "{c firm|"+crane+"}"))
	if _, _, err := report.Brief(verify.Decisions{}); faultCode(err) != "undecided" {
		t.Errorf("got %v", err)
	}
	wantTerms(t, briefOf(t, report, verify.Decisions{Drop: []string{rowWith(t, report, steel).ID}}).Terms(), "[] statement: "+crane)
}

func TestGoingBackOnAnAcceptedOfferIsTold(t *testing.T) {
	const offer, slip = "We could deliver the steel on 2 April.", "The steel has slipped to 16 April."
	report := checkScript(says(ines, "{a proposed|"+offer+"}"), says(tom, "{y firm accepts=a|Agreed.}"), says(ines, slip))
	wantTerms(t, termsOf(t, report), "[agreed 2026-04-02] proposal: "+offer+" acceptance: Agreed. later: "+slip)
}

func TestAnAsideChangesNoPromise(t *testing.T) {
	for _, old := range []string{"firm", "superseded by=b"} {
		report := checkScript(says(tom, "{a "+old+"|"+steel+"}"), to(says(tom, "{b firm|"+slipped+"}"), una))
		wantTerms(t, termsOf(t, report), "[2026-04-02] statement: "+steel)
	}
}

func TestAWronglySupersededRowIsTickedOnceUnlinked(t *testing.T) {
	for _, old := range []string{"superseded by=b", "superseded"} {
		report := checkScript(says(ines, "{a "+old+"|"+crane+"}"), says(ines, "{b firm|We will cover the crane driver instead of the hoist.}"))
		unlinked, err := report.Apply(verify.Decisions{Unlink: []string{rowWith(t, report, crane).ID}, Keep: []string{rowWith(t, report, crane).ID}})
		if err != nil {
			t.Fatal(err)
		}
		if row := rowWith(t, unlinked, crane); !row.Ticked || row.Status != candidate.Firm || len(unlinked.Problems()) > 0 {
			t.Errorf("got %+v", row)
		}
	}
}

func TestAPersonNamesAnAcceptedRequestAsTheReplacement(t *testing.T) {
	const asked = "Would the week after Easter do for the girders?"
	report := checkScript(says(ines, "{a firm|"+steel+"}"), says(ines, "{r proposed|"+asked+"}"), says(tom, "{y firm accepts=r|Yes.}"))
	named := verify.Decisions{ReplacedBy: map[string]string{rowWith(t, report, steel).ID: rowWith(t, report, asked).ID}}
	wantTerms(t, briefOf(t, report, named).Terms(), "[agreed] statement: "+steel+" proposal: "+asked+" acceptance: Yes.")
}

func TestABriefKeepsDecisionsAlreadyApplied(t *testing.T) {
	report := checkScript(says(ines, "{a firm|"+steel+"} {b firm|"+crane+"}"))
	id := rowWith(t, report, steel).ID
	dropped, err := report.Apply(verify.Decisions{Drop: []string{id}})
	if err != nil {
		t.Fatal(err)
	}
	wantTerms(t, termsOf(t, dropped), "[] statement: "+crane)
	if again := briefOf(t, dropped, verify.Decisions{Keep: []string{id}}); len(again.Items()) != 2 {
		t.Errorf("the later decision lost: %+v", again.Items())
	}
}

func TestQuestionsComeInOrderOfWeight(t *testing.T) {
	report := checkScript(says(ines, "{a firm doubt|"+crane+"} {b firm doubt|We will refund £900.} {c firm doubt|"+steel+"} {d firm doubt minor|We will chat.}"))
	var got []string
	for _, q := range report.Questions() {
		got = append(got, q.Row)
	}
	if want := []string{rowWith(t, report, "£900").ID, rowWith(t, report, steel).ID, rowWith(t, report, crane).ID}; !slices.Equal(got, want) {
		t.Errorf("got %+v", report.Questions())
	}
}

func TestWordsInAnotherLanguageAreNeverTicked(t *testing.T) {
	row := rowWith(t, checkScript(says(ines, "{a firm|Wir liefern vielleicht am Freitag, aber ohne Garantie.}")), "Freitag")
	if row.Ticked || !slices.Equal(row.FlagCodes, []string{"language"}) || len(row.Flags) != 1 {
		t.Errorf("got %+v", row)
	}
}

func TestAYesToTheOtherSidesWishChangesThePromise(t *testing.T) {
	const wish = "Could you deliver the steel on 9 April instead?"
	report := checkScript(says(ines, "{a firm|"+steel+"}"), says(tom, "{r proposed|"+wish+"}"), says(ines, "{y firm accepts=r|Of course.}"))
	wantTerms(t, termsOf(t, report), "[agreed 2026-04-09] statement: "+steel+" proposal: "+wish+" acceptance: Of course.")
}

func TestAChangeToNoKnownPromiseIsAWarning(t *testing.T) {
	report := checkScript(says(ines, "{a firm|"+crane+"} {b firm|We will supply the bolts.}"), says(ines, "We will not be doing the lifting gear after all."))
	if warnings := report.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "lifting gear") {
		t.Errorf("got %q", warnings)
	}
}

func TestALinkToTheWrongPromiseIsMended(t *testing.T) {
	const plan, asked = "I will email the site plan tomorrow.", "Could we do the build on 9 April instead?"
	report := checkScript(says(ines, "{a firm|We will put the marquee up on 8 April.} {b superseded by=y|"+plan+"}"), says(ines, "The site plan is attached."),
		says(ines, "{r proposed|"+asked+"}"), says(tom, "{y firm accepts=r|No problem.}"))
	wantTerms(t, termsOf(t, report), "[agreed 2026-04-09] statement: We will put the marquee up on 8 April. proposal: "+asked+" acceptance: No problem.")
}

func TestHoldingTheOtherSideToADayChangesNoneOfOurOwn(t *testing.T) {
	report := checkScript(says(tom, "{a firm|We will sign the proofs on Friday.}"), says(ines, slipped), says(tom, "{b firm|We are holding you to the original date.}"))
	wantTicked(t, rowWith(t, report, "proofs"))
	wantFlag(t, rowWith(t, report, "holding"), "objection")
}

func TestARequestWithAnObliqueAnswerLeavesThePromiseInDoubt(t *testing.T) {
	const answer = "Nobody here is in a hurry."
	report := checkScript(says(ines, "{a superseded by=y|"+steel+"}"), says(ines, "{r proposed|"+mayWe+"}"), says(tom, "{y firm accepts=r|"+answer+"}"))
	if got, want := told(report.Terms()[0]), "[in doubt 2026-04-02] statement: "+steel+" request: "+mayWe+" later: "+answer; got != want {
		t.Errorf("got %s", got)
	}
}

func TestACarelessLinkNeverMergesTwoObligations(t *testing.T) {
	for first, second := range map[string]string{
		"We will repair the pump by 20 March.":    "We will send the invoice for the pump by 27 March.",
		"We will pay the March rent on 6 March.":  "We will pay the April rent on 6 April.",
		"We will deliver the valves on 20 March.": "We will deliver the spare valves on 17 April.",
	} {
		if terms := checkScript(says(ines, "{a superseded by=b|"+first+"}"), says(ines, "{b firm|"+second+"}")).Terms(); len(terms) != 2 {
			t.Errorf("%q: got %+v", first, terms)
		}
	}
	const noon = "We will not be able to deliver the steel before noon."
	wantTerms(t, checkScript(says(ines, "{a superseded withdrawn=w|"+steel+"}"), says(ines, "{w words|"+noon+"}")).Terms(),
		"[in doubt 2026-04-02] statement: "+steel+" later: "+noon)
}

func TestWordsThatChangeOnePromiseClearASuspicionOfAnother(t *testing.T) {
	report := checkScript(says(ines, "{a superseded by=b|"+steel+"} {c firm by=b doubt|"+crane+"}"), says(ines, "{b firm|"+slipped+"}"))
	wantTicked(t, rowWith(t, report, crane))
}

func TestSarcasmGrantsNoRequest(t *testing.T) {
	report := checkScript(says(ines, "{a superseded by=y|"+steel+"}"), says(ines, "{r proposed|"+mayWe+"}"), says(tom, "{y firm accepts=r|Oh wonderful.}"))
	wantTicked(t, rowWith(t, report, steel))
}

func TestAStrayRemarkReplacesNothing(t *testing.T) {
	report := checkScript(says(ines, "{a superseded by=b|"+crane+"}"), says(ines, "{b firm doubt|The car park is a short walk away.}"))
	wantTicked(t, rowWith(t, report, crane))
}

func TestOneChangeTakesNoLikePromiseWithIt(t *testing.T) {
	const ecology = "We will issue the ecology report on 24 April."
	report := checkScript(says(ines, "{a superseded by=c|We will issue the drainage report on 17 April.} {b superseded by=c|"+ecology+"}"),
		says(ines, "{c firm|We will now issue the drainage report on 29 April instead.}"))
	wantTicked(t, rowWith(t, report, ecology))
	if rowWith(t, report, "17 April").ReplacedBy == "" {
		t.Error("the real change was lost")
	}
}

func TestAChangeThatSaysThemMeansWhatWasJustNamed(t *testing.T) {
	const valves = "We will deliver the valves on 10 April."
	report := checkScript(says(ines, "{a superseded by=c|"+valves+"} {b superseded by=c|We will deliver the seals on 24 April.}"),
		says(ines, "The seals are delayed. {c firm|We will now deliver them on 30 April instead.}"))
	wantTicked(t, rowWith(t, report, valves))
	if rowWith(t, report, "24 April").ReplacedBy == "" {
		t.Error("the real change was lost")
	}
}

func TestAYesToTheirNewDayMovesNoPromiseOfOurs(t *testing.T) {
	const power = "We will have power to the motor room by 10 April."
	report := checkScript(says(ines, "{a superseded by=y|We will commission the lift on 16 April.}"), says(tom, "{b superseded by=y|"+power+"}"),
		says(ines, "{r proposed|Could we commission the lift on 23 April instead?}"), says(tom, "{y firm accepts=r|Yes, 23 April is fine.}"))
	wantTicked(t, rowWith(t, report, power))
}

func TestANewDayBetweenTwoIsASlipOfTheEarlier(t *testing.T) {
	const down = "We will take it down on 20 April."
	report := checkScript(says(ines, "{a firm|We will put the marquee up on 15 April.} {b superseded by=y|"+down+"}"),
		says(ines, "{r proposed|Could we do the build on 16 April instead?}"), says(tom, "{y firm accepts=r|Yes, that is fine.}"))
	wantTicked(t, rowWith(t, report, down))
	if rowWith(t, report, "15 April").ReplacedBy == "" {
		t.Error("the earlier promise stands")
	}
}

func TestAnotherDeedOnAnotherDayIsNotCalledAMove(t *testing.T) {
	report := checkScript(says(ines, "{a superseded by=b|We will ship the pumps on 14 April.}"), says(ines, "{b firm|We will send the invoice on 21 April.}"))
	for _, term := range report.Terms() {
		if slices.ContainsFunc(term.Steps, func(s verify.Step) bool { return s.Kind == verify.StepChange }) {
			t.Errorf("told as a change: %+v", term)
		}
	}
}
