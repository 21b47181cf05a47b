package verify_test

import (
	"slices"
	"strings"
	"testing"

	"t2l/mailbox/thread"
	"t2l/verify"
)

const valves = "We can supply 200 valves for £4,000 plus VAT."

func isAgreed(report *verify.Report) bool {
	return slices.ContainsFunc(report.Terms(), func(term verify.Term) bool { return term.Agreed })
}

func TestOnlyAnOutrightYesIsCalledAgreed(t *testing.T) {
	for outright, answers := range map[bool][]string{
		true: {
			"Agreed.", "Yes please, go ahead.", "That price is fine, please book it in.", "We accept your quote for the valves.", "OK, £4,000 it is.",
			"Yes, and we will pay on Friday.", "Thanks Ines, that works for us.",
		},
		false: {
			"We're OK for now, thanks.", "OK, I'll put it to the board.", "No problem, take your time with the samples.", "Agreed, that is a lot of money.",
			"We accept the revised drawings.", "We accept that prices have risen.", "Great, another price rise, just what we needed.",
			"£4,000 including VAT is agreed.", "Yes, half of them.", "Yes please, but only 100.", "Yes, provided you include delivery.", "Oh sure, why not.",
			"Yes, I can see why you would ask.", "OK, but not before April.",
		},
	} {
		for _, answer := range answers {
			if isAgreed(checkScript(says(ines, "{a proposed|"+valves+"}"), says(tom, "{y firm accepts=a|"+answer+"}"))) != outright {
				t.Errorf("%q: agreed is %v", answer, !outright)
			}
		}
	}
}

func TestAQualifiedYesIsQuotedBesideTheOfferAndAskedAbout(t *testing.T) {
	report := checkScript(says(ines, "{a proposed|Can you pay £2,000 by 12 March?}"), says(tom, "{y firm accepts=a|Yes, half of it.}"))
	wantTerms(t, termsOf(t, report), "[] proposal: Can you pay £2,000 by 12 March? statement: Yes, half of it.")
	if q := report.Questions(); len(q) != 1 || q[0].Code != "accepts" {
		t.Errorf("asks %+v", q)
	}
}

func TestAYesToPartOfAListLeavesTheRest(t *testing.T) {
	for _, reply := range []string{"{y firm accepts=a,b,c|The first two are fine.}", "{y firm accepts=a,b,c|Agreed.} Point 3 needs more discussion."} {
		if got := accepted(checkScript(says(ines, proposedList), says(tom, reply))); !slices.Equal(got, []string{fee, rounds}) {
			t.Errorf("%q accepts %q", reply, got)
		}
	}
}

func TestAWithdrawnOfferCannotBeAccepted(t *testing.T) {
	for _, end := range []string{"That offer is withdrawn, our costs have gone up.", "{w proposed|We withdraw our offer of £4,000.}"} {
		report := checkScript(says(ines, "{a proposed|"+valves+"}"), says(ines, end), says(tom, "{y firm accepts=a|We accept your offer of £4,000.}"))
		wantFlag(t, rowWith(t, report, "We accept"), "withdrawn")
	}
}

func TestLaterWordsThatCutAcrossATermAreQuoted(t *testing.T) {
	offer, yes, promised := says(ines, "{a proposed|"+valves+"}"), says(tom, "{y firm accepts=a|Agreed.}"), says(ines, "{p firm|"+steel+"}")
	for words, before := range map[string][]thread.Message{
		"Sorry, typo: that should have read £4,800.":      {offer, yes, says(ines, "")},
		"That is of course only if you pay first.":        {promised, says(ines, "")},
		"The price has lapsed.":                           {offer, yes, says(ines, "")},
		"The price excludes carriage.":                    {offer, yes, says(ines, "")},
		"Sorry, that reply was for a different thread.":   {offer, yes, says(tom, "")},
		"Please cancel the order, we no longer need it.":  {promised, says(tom, "")},
		"Everything is running two weeks behind.":         {promised, says(ines, "")},
		"Ines was not authorised to give you that date.":  {promised, says(raj, "")},
		"It was £1,500, not £1,000.":                      {says(ines, "{p firm|We will pay you £1,000.}"), says(tom, "")},
		"I need to run it past the board before we sign.": {offer, says(tom, "{y firm accepts=a|Sounds good.} ")},
	} {
		before = slices.Clone(before)
		last := &before[len(before)-1]
		last.Own = []thread.Passage{{Text: last.Own[0].Text + words}}
		terms := checkScript(before...).Terms()
		if len(terms) != 1 || terms[0].Agreed || !strings.HasSuffix(told(terms[0]), words) {
			t.Errorf("%q: got %+v", words, terms)
		}
	}
}

func TestAnAgreedMoveThatMovesAgainIsNoLongerAgreed(t *testing.T) {
	const again = "We will now deliver the steel on 30 April."
	for old, kind := range map[string]string{"superseded by=y": "later", "superseded by=b": "change"} {
		report := checkScript(says(ines, "{a "+old+"|"+steel+"}"), says(ines, "{r proposed|"+mayWe+"}"), says(tom, "{y firm accepts=r|Fine.}"), says(ines, "{b firm|"+again+"}"))
		if isAgreed(report) || !strings.HasSuffix(told(report.Terms()[0]), "acceptance: Fine. "+kind+": "+again) {
			t.Errorf("%s: got %+v", old, report.Terms())
		}
	}
}

func TestAYesBetweenOthersIsNotAgreedBetweenUs(t *testing.T) {
	offer, yes := to(says(ines, "{a proposed|"+valves+"}"), tom, outsider), to(says(outsider, "{y firm accepts=a|Yes please.}"), ines, tom)
	if report := checkScript(offer, yes); isAgreed(report) || accepted(report) == nil {
		t.Errorf("got %+v", report.Terms())
	}
	asked := to(says(tom, "{a proposed|Ines, can you deliver on 20 March?}"), ines, outsider)
	if got := accepted(checkScript(asked, to(says(outsider, "{y firm accepts=a|Yes, agreed.}"), tom, ines))); got != nil {
		t.Errorf("accepts %q", got)
	}
}

func TestAYesMaySayWhoGivesItAndWhy(t *testing.T) {
	const (
		later = "Can we issue the drawings on 30 March?"
		asked = "Please send the report by 20 March."
		both  = "We can supply the pumps and valves for £4,000."
	)
	for _, c := range []struct {
		proposal, answer string
		outright         bool
	}{
		{later, "Yes, the 30th is OK, the planners have put our meeting back anyway.", true},
		{later, "30 March is fine because the site is shut that week.", true},
		{"Would it be all right if we issued the drawings on 30 March instead?", "Yes, the 30th is OK, our meeting has moved anyway.", true},
		{later, "Yes, I can accommodate that.", true},
		{later, "Not ideal, but we will go with 30 March.", true},
		{asked, "You will have it by then.", true},
		{valves, "The trustees have asked me to accept with gratitude.", true},
		{valves, "In the interests of concluding matters our client accepts £4,000.", true},
		{valves, "OK, £4,000 then, if we must.", true},
		{valves, "Sounds good, you're hired.", true},
		{later, "Yes, the 30th is OK, the penalty has started anyway.", false},
		{later, "The 30th is fine, you pay the storage.", false},
		{later, "The 30th is fine, and you will pay the storage.", false},
		{later, "The 30th is fine as long as the planners agree.", false},
		{valves, "£4,000 is fine because that covers delivery.", false},
		{valves, "£4,000 is fine since you are fitting them.", false},
		{valves, "Agreed, please throw in the gaskets.", false},
		{valves, "Yes, the budget has gone anyway.", false},
		{valves, "OK, we will take the valves back.", false},
		{both, "Not the valves, but the pumps are fine.", false},
		{both, "We will take the pumps.", false},
		{asked, "We will know by then.", false},
		{asked, "We will look at it by then.", false},
	} {
		if isAgreed(checkScript(says(ines, "{a proposed|"+c.proposal+"}"), says(tom, "{y firm accepts=a|"+c.answer+"}"))) != c.outright {
			t.Errorf("%q: agreed is %v", c.answer, !c.outright)
		}
	}
}

func TestAYesToATagIsShownWithThePriceBeforeIt(t *testing.T) {
	const price, tag = "For that scope it is a flat £14,500.", "If that works on your end I can lock in the team."
	report := checkScript(says(ines, price+" We are busy this spring. {a proposed|"+tag+"}"), says(tom, "{y firm accepts=a|That works for us.}"))
	wantTerms(t, termsOf(t, report), "[agreed] scope: "+price+" proposal: "+tag+" acceptance: That works for us.")
}

func TestSmallTalkBesideAnotherChangeBearsOnNothing(t *testing.T) {
	const mics = "We will supply two radio mics."
	report := checkScript(says(ines, "{a superseded by=b|We will provide the parking on 10 March.} {m superseded by=c|"+mics+"}"),
		says(ines, "{b firm|We will now provide the parking on 12 March instead.} I am so sorry about all of this. {c firm|The multi-storey is a short walk from the station.}"))
	if row := rowWith(t, report, mics); !row.Ticked || len(report.Questions()) != 1 {
		t.Errorf("got %+v, and questions %+v", row, report.Questions())
	}
}

func TestAnotherTimeToPayAfterAYesLeavesThatTermOpen(t *testing.T) {
	const counter = "One thing though, we pay at 60 days."
	report := checkScript(says(ines, "We propose:\n1. {a proposed|Price of £4,000.}\n2. {b proposed|Payment within 14 days.}"), says(tom, "{y firm accepts=a,b|All agreed.} "+counter))
	if terms := report.Terms(); len(terms) != 2 || !terms[0].Agreed || terms[1].Agreed || !strings.HasSuffix(told(terms[1]), counter) {
		t.Errorf("got %+v", terms)
	}
}
