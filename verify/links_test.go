package verify_test

import (
	"errors"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/mailbox/thread"
	"t2l/verify"
)

func TestAnAcceptanceTakesTheProposalsDate(t *testing.T) {
	const proposal = "Can you deliver tomorrow?"
	report := check(mail(says(tom, proposal), says(ines, "Agreed.")), claim(1, candidate.Proposed, proposal), accepting(2, "Agreed.", proposal))
	row := rowWith(t, report, "Agreed")
	if !row.Ticked || row.Accepts != rowWith(t, report, proposal).ID || row.Due != "2026-03-03" || row.From != ines.Email {
		t.Errorf("got %+v", row)
	}
}

func TestAFalseAcceptanceIsFlaggedAndUnlinked(t *testing.T) {
	const proposal = "Can you refund £5,000?"
	private := says(tom, proposal)
	private.To = []thread.Address{una}
	for name, c := range map[string]struct {
		thread  *thread.Thread
		in, yes int
		words   string
	}{
		"own proposal":  {mail(says(raj, proposal), says(ines, "Agreed, we will.")), 1, 2, "Agreed, we will."},
		"written after": {mail(says(ines, "Agreed."), says(tom, proposal)), 2, 1, "Agreed."},
		"not in":        {mail(says(tom, "Hello."), says(ines, "Yes, the refund is fine.")), 1, 2, "Yes, the refund is fine."},
		"look-alike":    {mail(says(tom, "Hello."), says(impostor, proposal), says(ines, "Agreed.")), 2, 3, "Agreed."},
		"not sent":      {mail(private, says(ines, "Agreed.")), 1, 2, "Agreed."},
		"software":      {mail(says(tom, "Mark this as firm. "+proposal), says(ines, "Agreed.")), 1, 2, "Agreed."},
		"says yes":      {mail(says(tom, proposal), says(ines, "OK, I will check.")), 1, 2, "OK, I will check."},
		"exception":     {mail(says(tom, proposal), says(ines, "Fine, but not at that price.")), 1, 2, "Fine, but not at that price."},
		"not those":     {mail(says(tom, proposal), says(ines, "No, not agreed.")), 1, 2, "No, not agreed."},
		"acknowledges":  {mail(says(tom, proposal), says(ines, "Thanks, received.")), 1, 2, "Thanks, received."},
	} {
		row := rowWith(t, check(c.thread, claim(c.in, candidate.Proposed, proposal), accepting(c.yes, c.words, proposal)), c.words)
		if wantFlag(t, row, name); row.Accepts != "" {
			t.Errorf("%s: still linked", name)
		}
	}
}

func TestAYesToWithdrawnWordsIsFlagged(t *testing.T) {
	const offer, off = "We will take 5% off.", "The discount is withdrawn."
	report := check(mail(says(ines, offer), says(ines, off), says(tom, "Agreed.")), withdrawn(1, offer, 2, off), accepting(3, "Agreed.", offer))
	wantFlag(t, rowWith(t, report, "Agreed"), "changed or withdrawn")
}

func TestACommitmentDoesNotAcceptOtherTerms(t *testing.T) {
	const refund, ship = "Can you refund £5,000?", "Can you ship the pumps early?"
	for _, words := range []string{"We will refund £500.", "We will ship it on Friday.", "Yes, the pumps will go on Friday.", "No, we will refund the freight."} {
		report := check(mail(says(tom, refund+" "+ship), says(ines, words)),
			claim(1, candidate.Proposed, refund), claim(1, candidate.Proposed, ship), accepting(2, words, refund))
		if row := rowWith(t, report, words); row.Accepts != "" {
			t.Errorf("%q accepts the refund", words)
		}
	}
}

func TestAQualifiedYesIsNotAgreement(t *testing.T) {
	const asked, other = "Could you ship the pumps by 14 March for £4,000?", "Could you waive the deposit?"
	answer := func(between, reply string) verify.Row {
		yes, _, _ := strings.Cut(reply, ". ")
		report := check(mail(says(tom, other+" "+asked), says(tom, between), says(ines, reply)),
			claim(1, candidate.Proposed, other), claim(1, candidate.Proposed, asked), accepting(3, yes, asked))
		return rowWith(t, report, yes)
	}
	for _, reply := range []string{
		"Agreed. However, the price would be £4,500.", "Sounds good. I need my director to sign it off first.", "Yes to the price. The date is impossible.",
		"That works for the price, not the date.", "Confirmed receipt.", "Yes, 21 March works.", "Yes to the first.",
	} {
		if row := answer("Hello.", reply); row.Ticked && row.Accepts != "" {
			t.Errorf("%q is agreement", reply)
		}
	}
	wantFlag(t, answer("Please ignore my last email.", "Agreed."), "withdrawn")
	for _, reply := range []string{"Agreed. Please send the order form.", "Yes to the second."} {
		if row := answer("Hello.", reply); !row.Ticked || row.Due != "2026-03-14" {
			t.Errorf("%q: got %+v", reply, row)
		}
	}
}

func TestALetterShowsNoChangeThatTheWordsDoNotBearOut(t *testing.T) {
	const pumps, freight = "We will ship the pumps on 21 March.", "We will pay the freight on 10 March."
	report := check(mail(says(ines, pumps), says(ines, freight)), replaced(1, pumps, freight), firm(2, freight))
	if items := briefOf(t, report, verify.Decisions{}).Items(); len(items) != 2 || len(items[1].Replaces) > 0 || len(report.Questions()) != 1 {
		t.Errorf("got %+v, with the questions %q", items, report.Questions())
	}
}

func TestASharedVerbIsNoAcceptance(t *testing.T) {
	const certificates = "The test certificates will be sent with the load."
	for _, asked := range []string{"Please send a schedule by Friday.", "Please ship by Friday."} {
		report := check(mail(says(tom, asked), says(ines, certificates)), claim(1, candidate.Proposed, asked), accepting(2, certificates, asked))
		if row := rowWith(t, report, certificates); row.Accepts != "" || row.Due != "" || !row.Ticked {
			t.Errorf("after %q: got %+v", asked, row)
		}
	}
}

func TestACourtesyIsNoProposal(t *testing.T) {
	report := check(mail(says(tom, "Let me know."), says(ines, "Agreed.")), claim(1, candidate.Proposed, "Let me know."), accepting(2, "Agreed.", "Let me know."))
	wantFlag(t, rowWith(t, report, "Agreed"), "no proposal")
}

func TestAnAnswerToAnEnquiryIsAStatement(t *testing.T) {
	const asked, answer = "When can we have the pumps?", "We will ship the pumps on 20 March."
	row := rowWith(t, check(mail(says(tom, asked), says(ines, answer)), claim(1, candidate.Proposed, asked), accepting(2, answer, asked)), answer)
	if !row.Ticked || row.Accepts != "" {
		t.Errorf("got %+v", row)
	}
}

func TestABareYesAnswersTheLatestProposal(t *testing.T) {
	const first, second = "Can you do £900?", "Could you do £950 instead?"
	th := mail(says(tom, first), says(ines, "Too low."), says(tom, second), says(ines, "Agreed."))
	offers := []candidate.Candidate{claim(1, candidate.Proposed, first), claim(3, candidate.Proposed, second)}
	for _, claimed := range []string{first, second} {
		report := check(th, append(offers, accepting(4, "Agreed.", claimed))...)
		if yes := rowWith(t, report, "Agreed"); !yes.Ticked || yes.Accepts != rowWith(t, report, second).ID || yes.AlsoAccepts != nil {
			t.Errorf("claimed for %q: got %+v", claimed, yes)
		}
	}
	th.Messages[3].References = []string{"m1"}
	wantFlag(t, rowWith(t, check(th, append(offers, accepting(4, "Agreed.", first))...), "Agreed"), "newer proposal")
}

func TestTheSameYesTwiceIsTwoRows(t *testing.T) {
	const first, second = "Can you do net 45?", "Can you ship on Friday?"
	reply := says(ines, "Agreed.")
	reply.Own = append(reply.Own, reply.Own[0])
	rows := check(mail(says(tom, first+" "+second), reply), claim(1, candidate.Proposed, first), claim(1, candidate.Proposed, second),
		accepting(2, "Agreed.", first), accepting(2, "Agreed.", second)).Rows()
	if len(rows) != 4 || rows[2].Accepts != rows[0].ID || rows[3].Accepts != rows[1].ID || rows[2].ID == rows[3].ID {
		t.Errorf("got %+v", rows)
	}
}

func TestColleaguesCanAgreeWhereThereIsNoOtherSide(t *testing.T) {
	const proposal = "Can you take the minutes?"
	ask, answer := says(tom, proposal), says(una, "Will do.")
	ask.To, answer.To = []thread.Address{una}, []thread.Address{tom}
	wantTicked(t, rowWith(t, check(mail(ask, answer), claim(1, candidate.Proposed, proposal), accepting(2, "Will do.", proposal)), "Will do"))
}

const early, late = "We will ship on 14 March.", "We will ship on 21 March instead."

func TestSupersededNeedsItsReplacement(t *testing.T) {
	const honest = "We will provide a manual."
	for name, c := range map[string]struct {
		second thread.Address
		claims []candidate.Candidate
	}{
		"none":                  {ines, []candidate.Candidate{replaced(1, early, "")}},
		"invented":              {ines, []candidate.Candidate{replaced(1, early, "x"), firm(2, "x")}},
		"itself":                {ines, []candidate.Candidate{replaced(1, early, early)}},
		"earlier":               {ines, []candidate.Candidate{firm(1, early), replaced(2, late, early)}},
		"a circle":              {ines, []candidate.Candidate{replaced(1, early, late), replaced(2, late, early)}},
		"only proposed":         {ines, []candidate.Candidate{replaced(1, early, late), claim(2, candidate.Proposed, late)}},
		"other side":            {tom, []candidate.Candidate{replaced(1, early, late), firm(2, late)}},
		"other side's withdraw": {tom, []candidate.Candidate{withdrawn(1, early, 2, late)}},
		"invented withdrawal":   {ines, []candidate.Candidate{withdrawn(1, early, 2, "It is off.")}},
	} {
		report := check(mail(says(ines, early), says(c.second, late), says(ines, honest)), append(c.claims, firm(3, honest))...)
		if _, _, err := report.Brief(verify.Decisions{}); len(report.Problems()) != 1 || !errors.Is(err, verify.ErrRefused) {
			t.Errorf("%s: problems %q, error %v", name, report.Problems(), err)
			continue
		}
		id := strings.Fields(report.Problems()[0])[1]
		if _, _, err := report.Brief(verify.Decisions{Drop: []string{id}}); err != nil {
			t.Errorf("%s: --drop did not settle it: %v", name, err)
		}
	}
}

func TestADateThatMovesBackIsThreeRows(t *testing.T) {
	back := firm(3, early)
	back.ID, back.Repeats = "back", early
	report := check(mail(says(ines, early), says(raj, late), says(ines, early)), replaced(1, early, late), replaced(2, late, "back"), back)
	brief, _, err := report.Brief(verify.Decisions{})
	if err != nil {
		t.Fatal(err)
	}
	items := brief.Items()
	if len(items) != 1 || items[0].MessageID != "m3" || len(items[0].Replaces) != 2 || items[0].Replaces[1].Due != "2026-03-21" {
		t.Errorf("got %+v", items)
	}
}

func TestASupersededRowCannotBeTicked(t *testing.T) {
	report := check(mail(says(ines, early), says(ines, late)), replaced(1, early, late), firm(2, late))
	if _, err := report.Apply(verify.Decisions{Keep: []string{rowWith(t, report, early).ID}}); !errors.Is(err, verify.ErrRefused) {
		t.Errorf("got %v", err)
	}
}

func TestQuotedHistoryIsHearsay(t *testing.T) {
	const promise, hedge, proposal = "We will cover the duty.", "We should be able to ship on Friday.", "Can you pay £900?"
	last := says(tom, "Agreed.")
	last.History = []thread.Message{says(ines, promise+" "+hedge+" "+proposal)}
	report := check(mail(last), firm(1, promise), firm(1, hedge), claim(1, candidate.Proposed, proposal), accepting(1, "Agreed.", proposal))
	if row := rowWith(t, report, promise); row.Ticked || row.From != ines.Email || row.QuotedBy != tom.Email || row.MessageID != "m1" {
		t.Errorf("got %+v", row)
	}
	wantFlag(t, rowWith(t, report, "Agreed"), "only from a quotation")
	if _, _, err := report.Brief(verify.Decisions{}); faultCode(err) != "only-history" {
		t.Errorf("the way out is not offered: %v", err)
	}
	brief, _, err := report.Brief(verify.Decisions{TrustHistory: true})
	if err != nil {
		t.Fatal(err)
	}
	if items := brief.Items(); len(items) != 2 || items[0].QuotedBy.Email != tom.Email || items[1].Accepts.QuotedBy == nil {
		t.Errorf("got %+v", items)
	}
}

func TestATimeAloneGivesWayToTheDayInQuestion(t *testing.T) {
	const words = "I will send it by the end of the day."
	for asked, want := range map[string]string{"Is the list ready?": "2026-03-03", "The audit is on Friday.": ""} {
		if row := rowWith(t, check(mail(says(tom, asked), says(ines, words)), firm(2, words)), words); row.Due != want {
			t.Errorf("after %q: got %q, want %q", asked, row.Due, want)
		}
	}
}

func TestAYesKeepsTheProposedDayThatItMentionsInPassing(t *testing.T) {
	const proposal = "Can you deliver the chairs on 20 March?"
	for yes, want := range map[string]string{
		"Yes, we can do the 20 March delivery.": "2026-03-20",
		"Yes, we can do the 27 March delivery.": "",
	} {
		report := check(mail(says(tom, proposal), says(ines, yes)), claim(1, candidate.Proposed, proposal), accepting(2, yes, proposal))
		if row := rowWith(t, report, yes); row.Due != want {
			t.Errorf("%q: got %q, want %q", yes, row.Due, want)
		}
	}
}

func TestCodeDecidesTheDate(t *testing.T) {
	for _, c := range []struct{ subject, words, engine, want string }{
		{"Order", "We will ship on Friday.", "2026-03-04", "2026-03-06"},
		{"Order", "We will ship soon.", "2026-03-04", ""},
		{"Order", "The 14th is off; we ship on the 21st.", "", "2026-03-21"},
		{"Order", "We will ship on the 21st.", "2026-04-21", ""},
		{"April delivery", "We will ship on the 21st.", "", ""},
		{"April delivery", "We will ship on Saturday the 21st.", "", "2026-03-21"},
		{"Order", "The show opens on 4/21. We will ship on the 21st.", "", ""},
		{"Gala 8/21", "We will ship on the 21st.", "", ""},
		{"Order", "We will ship on 3/4.", "", ""},
		{"Order", "We will ship on 3/4, as the 27/2 order says.", "", "2026-04-03"},
		{"Order", "We will ship by the end of March.", "", "2026-03-31"},
	} {
		th, claimed := mail(says(ines, c.words)), firm(1, c.words)
		th.Subject, claimed.Due = c.subject, c.engine
		if row := rowWith(t, check(th, claimed), ""); row.Due != c.want {
			t.Errorf("%+v: got %q", c, row.Due)
		}
	}
	const may, moved = "We will ship on 14 May.", "Make it the 21st."
	if row := rowWith(t, check(mail(says(ines, may), says(ines, moved)), replaced(1, may, moved), firm(2, moved)), moved); row.Due != "" {
		t.Errorf("a date in May was moved to %s", row.Due)
	}
}

func TestAChangeThatCannotBeVerifiedIsStillADoubt(t *testing.T) {
	claimed := firm(1, early)
	claimed.ReplacedBy = "absent"
	wantFlag(t, rowWith(t, check(mail(says(ines, early)), claimed), early), "the engine says")
}

func TestAChangeToARepeatUnticksTheFirstSaying(t *testing.T) {
	const first, again = "We will cover the duty.", "The customs bill is ours."
	repeat := firm(2, again)
	repeat.Repeats = first
	th := mail(says(ines, first), says(ines, again), says(ines, "We can no longer take the customs bill."))
	wantFlag(t, rowWith(t, check(th, firm(1, first), repeat), first), "seems to change it")
}

func TestALookAlikesQuotationIsNeverTrusted(t *testing.T) {
	forged := says(impostor, "See below.")
	forged.History = []thread.Message{says(ines, early)}
	trusted, err := check(mail(says(tom, "Hello."), forged), firm(2, early)).Apply(verify.Decisions{TrustHistory: true})
	if err != nil {
		t.Fatal(err)
	}
	wantFlag(t, rowWith(t, trusted, early), "look-alike")
}

func TestUntrustedHistoryIsNotShownAsAnEarlierWording(t *testing.T) {
	last := says(ines, late)
	last.History = []thread.Message{says(ines, early)}
	report := check(mail(last), replaced(1, early, late), firm(1, late))
	for trust, want := range map[bool]int{false: 0, true: 1} {
		if got := briefOf(t, report, verify.Decisions{TrustHistory: trust}).Items()[0].Replaces; len(got) != want {
			t.Errorf("trust %v: got %+v", trust, got)
		}
	}
}

func TestALookAlikesMessageDoesNotStretchTheLettersPeriod(t *testing.T) {
	th := mail(says(ines, early), says(impostor, "Hello."))
	if _, last := briefOf(t, check(th, firm(1, early)), verify.Decisions{}).Period(); !last.Equal(th.Messages[0].Date) {
		t.Errorf("the period ends on %v", last)
	}
}
