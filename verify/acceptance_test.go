package verify_test

import (
	"slices"
	"testing"

	"t2l/mailbox/thread"
	"t2l/verify"
)

const (
	fee, rounds, payment = "A fee of £900 for the survey.", "Two site visits included.", "Invoices payable within 7 days."
	proposedList         = "1. {a proposed|" + fee + "}\n2. {b proposed|" + rounds + "}\n3. {c proposed|" + payment + "}\n\n{t proposed|OK with you?}"
)

func TestAYesToAListAcceptsWhatItSays(t *testing.T) {
	for reply, want := range map[string][]string{
		"{y firm accepts=a|All fine.}":                                        {fee, rounds, payment},
		"{y firm accepts=t|Yes, agreed.}":                                     {fee, rounds, payment},
		"{y firm accepts=b|1 and 3 are correct.}":                             {fee, payment},
		"{y firm|Points 1 to 2 are agreed.}":                                  {fee, rounds},
		"{y firm accepts=c|All fine except the 7 day terms.}":                 {fee, rounds},
		"{y firm accepts=a,b,c|Apart from item 2, all agreed.}":               {fee, payment},
		"Item 1 is wrong. {y firm accepts=a|The rest is fine.}":               {rounds, payment},
		"1. No, sorry.\n2. {y firm accepts=a|Fine.}":                          {rounds},
		"{y firm accepts=a,b,c|All fine apart from the legal side.}":          nil,
		"> " + fee + "\nToo high.\n> " + rounds + "\n{y firm accepts=c|Yes.}": {rounds},
	} {
		if got := accepted(checkScript(says(ines, proposedList), says(tom, reply))); !slices.Equal(got, want) {
			t.Errorf("%q accepts %q, want %q", reply, got, want)
		}
	}
}

func TestANoIsNeverAnAcceptance(t *testing.T) {
	const offer = "We could add a coffee machine for £410."
	for _, no := range []string{
		"No to the coffee machine, we are next to the cafe.", "The coffee machine is not for us.", "We do not want the coffee machine.",
		"A coffee machine would be overkill.", "£410 is too steep.", "We will pass on the coffee machine.", "We can do without the coffee machine.",
		"We will skip the coffee machine.", "We already have a coffee machine.", "We will think about the coffee machine.", "We will bring our own coffee machine.",
		"Thanks, but we are fine as we are.",
	} {
		if got := accepted(checkScript(says(ines, "{a proposed|"+offer+"}"), says(tom, "{y firm accepts=a|"+no+"}"))); got != nil {
			t.Errorf("%q accepts the offer", no)
		}
	}
}

func TestToSpeakOfTheSameThingIsNoYes(t *testing.T) {
	report := checkScript(says(ines, "{a proposed|Please clear the loading bay.}"), says(tom, "{y firm accepts=a|The loading bay belongs to the landlord.}"))
	if row := rowWith(t, report, "landlord"); row.Accepts != "" {
		t.Errorf("got %+v", row)
	}
}

func TestAChoiceIsAYesToWhatItNames(t *testing.T) {
	const offers = "{a proposed|A full reprint is £990.} {b proposed|Stickers would be £120.}"
	for reply, want := range map[string][]string{
		"{y firm accepts=a|Full reprint, please.}":       {"A full reprint is £990."},
		"{y firm accepts=b|Full reprint, please.}":       nil,
		"{y firm accepts=a|Some samples first, please.}": nil,
	} {
		if got := accepted(checkScript(says(ines, offers), says(tom, reply))); !slices.Equal(got, want) {
			t.Errorf("%q accepts %q", reply, got)
		}
	}
}

func TestWhatAYesExceptsIsNotAgreed(t *testing.T) {
	brief := briefOf(t, checkScript(says(ines, proposedList), says(tom, "{y firm accepts=a|All fine except item 3.}")), verify.Decisions{})
	wantTerms(t, brief.NotAgreed(), "[disputed] proposal: "+payment+" objection: All fine except item 3.")
}

func TestAYesFollowsItsReplyLink(t *testing.T) {
	const backup, laptops = "We could run your backups for £85 a month.", "We could supply four laptops for £3,400."
	for _, claimed := range []string{"a", "b"} {
		th, claims := script(says(ines, "{a proposed|"+backup+"}"), says(ines, "{b proposed|"+laptops+"}"), says(tom, "{y firm accepts="+claimed+"|Yes please.}"))
		th.Messages[2].References = []string{"m1"}
		if got := accepted(check(th, claims...)); !slices.Equal(got, []string{backup}) {
			t.Errorf("claimed for %s: accepts %q", claimed, got)
		}
	}
}

func TestADoubtfulYesIsAQuestion(t *testing.T) {
	for name, messages := range map[string][]thread.Message{
		"a choice":         {says(ines, "{a proposed|Oak is £900.} {b proposed|Or pine is £700.}"), says(tom, "{y firm accepts=a|Yes please.}")},
		"another question": {says(ines, "{a proposed|We could add a gate for £90.} Is the address the same?"), says(tom, "{y firm|Yes.}")},
		"a line that offers nothing": {
			says(ines, "Is the address the same?\n\n{a proposed|We could add a gate for £90.}"),
			says(tom, "> Is the address the same?\n{y firm accepts=a|Yes.}\n> We could add a gate for £90.\nLet me think."),
		},
		"said to a colleague": {says(ines, "{a proposed|We could add a gate for £90.}"), to(says(tom, "{y firm accepts=a|Yes.}"), una)},
		"somebody only copied in": {
			to(says(tom, "Notes attached."), ines, outsider), says(ines, "{a proposed|We could send three men.}"),
			{From: outsider, To: []thread.Address{tom}, Cc: []thread.Address{ines}, Own: []thread.Passage{{Text: "{y firm accepts=a|Yes.}"}}},
		},
	} {
		messages[len(messages)-2].Cc = []thread.Address{outsider}
		report := checkScript(messages...)
		if questions := report.Questions(); accepted(report) != nil || len(questions) != 1 || questions[0].Code != "accepts" {
			t.Errorf("%s: accepts %q, and asks %+v", name, accepted(report), questions)
		}
	}
}

func TestAnObliqueYesStandsAsAStatementBesideTheOffer(t *testing.T) {
	report := checkScript(says(ines, "{a proposed|We could fell the three limes for £3,300.}"), says(tom, "{y firm accepts=a|Bring your chainsaw.}"))
	kept := briefOf(t, report, verify.Decisions{Keep: []string{rowWith(t, report, "chainsaw").ID}})
	wantTerms(t, kept.Terms(), "[] proposal: We could fell the three limes for £3,300. statement: Bring your chainsaw.")
}

func TestAPriceTravelsWithWhatItIsFor(t *testing.T) {
	report := checkScript(says(ines, "{a proposed|We can repaint the hall and both stairwells for £1,500.}"),
		says(tom, "{b proposed|1300 and it's a deal.}"), says(ines, "{y firm accepts=b|Go on then.}"))
	wantTerms(t, termsOf(t, report),
		"[agreed] scope: We can repaint the hall and both stairwells for £1,500. proposal: 1300 and it's a deal. acceptance: Go on then.")
}

func TestAYesToAPromiseJoinsItsTerm(t *testing.T) {
	report := checkScript(says(ines, "{a firm|We will finish the drains by 5 June.} {b proposed|We could clear the spoil for £1,100.}"),
		says(tom, "{y firm accepts=b|5 June is fine.}"))
	wantTerms(t, termsOf(t, report), "[agreed 2026-06-05] statement: We will finish the drains by 5 June. acceptance: 5 June is fine.")
}

func TestAPersonCorrectsAnAcceptance(t *testing.T) {
	report := checkScript(says(ines, "{a proposed|Oak is £900.} {b proposed|Or pine is £700.}"), says(tom, "{y firm accepts=a|Yes please.}"))
	yes, pine := rowWith(t, report, "Yes").ID, rowWith(t, report, "pine").ID
	terms := briefOf(t, report, verify.Decisions{Accepts: map[string][]string{yes: {pine}}, Label: map[string]string{pine: "Timber"}}).Terms()
	wantTerms(t, terms, "[agreed] proposal: Or pine is £700. acceptance: Yes please.")
	if terms[0].Label != "Timber" || !terms[0].Steps[1].ByPerson {
		t.Errorf("got %+v", terms[0])
	}
	if _, err := report.Apply(verify.Decisions{Accepts: map[string][]string{pine: {yes}}}); faultCode(err) != "bad-link" {
		t.Errorf("a yes accepted later words: %v", err)
	}
	linked := checkScript(says(ines, "{a proposed|Oak is £900.}"), says(tom, "{y firm accepts=a|Yes please.}"))
	unlinked, err := linked.Apply(verify.Decisions{Unlink: []string{rowWith(t, linked, "Yes").ID}})
	if err != nil || accepted(linked) == nil || accepted(unlinked) != nil {
		t.Errorf("still linked, or %v", err)
	}
}

func TestAReplyToOurLetterConfirmsOrDisputesItsItems(t *testing.T) {
	const adapt, strike = "Can you adapt the scaffold for £1,850?", "We will strike it on 20 April."
	for reply, want := range map[string][]string{
		"Item 1 is wrong, that excludes hire. {r firm accepts=a|Rest is fine.}": {verify.Disputed, verify.Confirmed},
		"{r firm|All correct, thanks.}":                                         {verify.Confirmed, verify.Confirmed},
		"2 is correct.":                                                         {"", verify.Confirmed},
		"Thanks, received.":                                                     {"", ""},
	} {
		letter := says(tom, "Letter attached.")
		letter.Letter = []thread.LetterItem{{Number: 1, MessageID: "m1", Quote: adapt}, {Number: 1, MessageID: "m2", Quote: "Agreed."}, {Number: 2, MessageID: "m2", Quote: strike}}
		terms := checkScript(says(tom, "{a proposed|"+adapt+"}"), says(ines, "{y firm accepts=a|Agreed.}\n\n{s firm|"+strike+"}"), letter, says(ines, reply)).Terms()
		if len(terms) != 2 || terms[0].Answer != want[0] || terms[1].Answer != want[1] {
			t.Errorf("%q: got %+v", reply, terms)
		}
	}
}

func TestAYesTakesTheLastWordInHaggling(t *testing.T) {
	const last = "£10,750 with new tyres and I'll have it."
	report := checkScript(says(tom, "{a proposed|Would you take £10,000?}"), says(ines, "{b proposed|I could do £11,200.}"),
		says(tom, "{c firm|"+last+"}"), says(ines, "{y firm accepts=a|Deal.}"))
	if got := accepted(report); !slices.Equal(got, []string{last}) {
		t.Errorf("accepts %q", got)
	}
}

func TestAYesToOneProposalCarriesItsException(t *testing.T) {
	const asked, yes = "Will you fix the monthly price for two years?", "Yes, apart from licence fees."
	report := checkScript(says(tom, "{a proposed|"+asked+"}"), says(ines, "{y firm accepts=a|"+yes+"}"))
	wantTerms(t, termsOf(t, report), "[disputed] proposal: "+asked+" statement: "+yes)
}

func TestAYesThatNamesOneOfferTakesNoOther(t *testing.T) {
	report := checkScript(says(ines, "{a firm doubt|Mill Close £340.} {b proposed|Dock Walk £2,150 with a deep clean.}"), says(tom, "{y firm accepts=b|Mill Close is approved.}"))
	if row := rowWith(t, report, "approved"); row.Accepts != "" {
		t.Errorf("got %+v", row)
	}
}

func TestAYesToAClosingLineAcceptsThePriceBeforeIt(t *testing.T) {
	const price = "We propose a flat $14,500."
	for _, closing := range []string{"If that works, I can book the team.", "Want us to order one?"} {
		report := checkScript(says(ines, "{a proposed|"+price+"} {b proposed|"+closing+"}"), says(tom, "{y firm accepts=b|That works for us.}"))
		if got := accepted(report); !slices.Equal(got, []string{price}) {
			t.Errorf("after %q it accepts %q", closing, got)
		}
	}
}
