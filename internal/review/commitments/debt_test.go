package commitments_test

import (
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/internal/review/commitments"
	"t2l/mailbox/thread"
	"t2l/verify"
)

func TestWhoOwesAfterAnAcceptance(t *testing.T) {
	const proposer, accepter, unshown = commitments.Mine, commitments.Theirs, commitments.Shared
	for _, c := range []struct {
		proposal, answer string
		want             commitments.Side
	}{
		{"Could you send the plans by Friday?", "Yes.", accepter},
		{"Please return the drawings by 9 March.", "Will do.", accepter},
		{"Ben: send the plans by Friday", "Sure.", accepter},
		{"We need the signed lease from you.", "No problem.", accepter},
		{"Is Friday possible for the pumps?", "Yes, we will ship the pumps on Friday.", accepter},

		{"We could deliver the pumps on Friday.", "That works.", proposer},
		{"Shall I send the plans on Friday?", "Yes please.", proposer},
		{"Can we pay the deposit on 9 March?", "Agreed.", proposer},
		{"Would you like me to draft the lease?", "Yes please.", proposer},
		{"We can deliver the pumps on Friday.", "Fine, we will take them.", proposer},
		{"We can install the pump on Friday.", "Great, I will be there.", proposer},

		{"I propose £18,500 a year.", "Agreed.", unshown},
		{"Would you accept £900?", "Yes.", unshown},
		{"Can we meet on Friday?", "Yes.", unshown},
		{"Can you make Friday?", "Yes.", unshown},
		{"Could you confirm that the price is £900?", "Confirmed.", unshown},
		{"We can deliver the pumps on Friday; can you pay the deposit first?", "Agreed.", unshown},
		{"We can deliver the pumps on Friday.", "Agreed, and we will pay for the pumps that day.", unshown},
	} {
		yes := claim(1, candidate.Firm, c.answer)
		yes.Accepts = "0"
		got := kept(t, parse(t, says(me, c.proposal), says(them, c.answer)), claim(0, candidate.Proposed, c.proposal), yes)
		if got.Proposal == nil || got.Side != c.want || (got.OwedBy == nil) != (c.want == unshown) {
			t.Errorf("%q, %q: %s, and %s; the proposal is %v", c.proposal, c.answer, got.Side, got.Who(), got.Proposal)
		}
	}
}

func TestNobodyOwesWhatTheWordsDoNotShow(t *testing.T) {
	const owes, stated = "Ben Calder (calder.example) owes Ann Reed (harbour.example)", "Stated by Ben Calder (calder.example) to Ann Reed (harbour.example)"
	for _, c := range []struct {
		status      candidate.Status
		words, want string
	}{
		{candidate.Firm, "We will ship the pumps on 10 March.", owes},
		{candidate.Firm, "The pumps leave on 10 March.", owes},
		{candidate.Firm, "You will have the drawings on Monday.", owes},
		{candidate.Firm, "You will pay the duty.", stated},
		{candidate.Firm, "You will pay the duty and we will see.", stated},
		{candidate.Firm, "The carrier will deliver on Monday.", stated},
		{candidate.Firm, "We accept your offer to deliver on Monday.", stated},
		{candidate.SecondHand, "Tom said we will have them on Monday.", stated},
		{candidate.Proposed, "Please send the plans.", stated},
	} {
		if got := kept(t, parse(t, says(them, c.words)), claim(0, c.status, c.words)); got.Who() != c.want {
			t.Errorf("%q: %s", c.words, got.Who())
		}
	}
}

func TestAmongColleaguesEachPersonIsASide(t *testing.T) {
	const colleague, words = "cy@harbour.example", "I will book the room."
	if got := kept(t, parse(t, says(colleague, words)), claim(0, candidate.Firm, words)); got.Side != commitments.Theirs {
		t.Errorf("inside the firm it is %s", got.Side)
	}
	if got := kept(t, parse(t, says(them, "Hello."), says(colleague, words)), claim(1, candidate.Firm, words)); got.Side != commitments.Mine {
		t.Errorf("with an outsider it is %s", got.Side)
	}
}

func TestLaterMailOnlySuggestsThatARowIsDone(t *testing.T) {
	const shipping, paying = "We will ship the pumps on 10 March.", "We will pay the deposit on 10 March."
	for _, c := range []struct {
		promise, from, later string
		suggests             bool
	}{
		{shipping, them, "The pumps were shipped this morning.", true},
		{shipping, them, "We have sent the pumps.", true},
		{shipping, me, "The pumps arrived today, thanks.", true},
		{paying, me, "Deposit received.", true},
		{shipping, them, "The pumps have not been shipped.", false},
		{shipping, me, "Have the pumps been shipped?", false},
		{shipping, them, "The pumps will be shipped today.", false},
		{shipping, them, "I will call once the pumps have been shipped.", false},
		{shipping, me, "Only two pumps arrived.", false},
		{shipping, them, "We have sent the invoice.", false},
		{shipping, them, "We have sent the invoice for the pumps.", false},
		{shipping, them, "We received your order for the pumps.", false},
		{shipping, me, "We have paid for the pumps.", false},
		{shipping, "ben@ca1der.example", "We have sent the pumps.", false},
		{"We will pay for the pumps on 10 March.", me, "The pumps arrived.", false},
	} {
		got := kept(t, parse(t, says(me, "Hello."), says(them, c.promise), says(c.from, c.later)), claim(1, candidate.Firm, c.promise))
		if (got.SeemsDone != nil) != c.suggests || c.suggests && got.SeemsDone.Quote != c.later || got.Done != nil || !got.Ticked {
			t.Errorf("%q after %q: %+v", c.later, c.promise, got.SeemsDone)
		}
	}
	earlier := parse(t, says(me, "Hello."), says(them, "We have sent the pumps."), says(them, shipping))
	if got := kept(t, earlier, claim(2, candidate.Firm, shipping)); got.SeemsDone != nil {
		t.Errorf("earlier words count: %+v", got.SeemsDone)
	}
}

func TestTheListShowsWhatAReplyMadeOfEachItem(t *testing.T) {
	const pumps, seals, no = "We will ship the pumps on 10 March.", "We will supply the seals free of charge.", "Item 2 in your letter is wrong."
	mail := parse(t, says(them, pumps+"\n\n"+seals), says(me, "My letter is attached."), says(them, "Item 1 is correct. "+no))
	mail.Messages[1].Letter = []thread.LetterItem{{Number: 1, MessageID: mail.ID, Quote: pumps}, {Number: 2, MessageID: mail.ID, Quote: seals}}
	report := verify.Check(mail, []candidate.Candidate{claim(0, candidate.Firm, pumps), claim(0, candidate.Firm, seals)}, verify.Options{Me: []string{me}})
	list := commitments.Thread{Mail: mail, Rows: report.Rows(), Terms: report.Terms()}.Commitments()
	if len(list) != 2 || list[0].Answer != verify.Confirmed || list[1].Answer != verify.Disputed {
		t.Fatalf("got %+v", list)
	}
	if notes := list[1].Notes(); !strings.HasPrefix(notes[0].Text, "disputed") || !strings.Contains(notes[1].Text, no) {
		t.Errorf("got %+v", notes)
	}
}
