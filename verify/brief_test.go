package verify_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/mailbox/thread"
	"t2l/verify"
)

const promise = "We will cover the duty."

func briefOf(t *testing.T, report *verify.Report, d verify.Decisions) verify.Brief {
	t.Helper()
	brief, _, err := report.Brief(d)
	if err != nil {
		t.Fatal(err)
	}
	return brief
}

func recipients(brief verify.Brief) string {
	var emails []string
	to, cc := brief.Recipients()
	for _, person := range append(append(to, verify.Person{Email: "cc"}), cc...) {
		emails = append(emails, person.Email)
	}
	return strings.Join(emails, " ")
}

func TestNothingTickedNothingAgreedAndUnreadDiffer(t *testing.T) {
	empty := check(mail(says(ines, "Hello.")))
	if _, _, err := empty.Brief(verify.Decisions{}); !errors.Is(err, verify.ErrNothingTicked) || !errors.Is(err, verify.ErrRefused) {
		t.Errorf("nothing ticked: got %v", err)
	}
	if !briefOf(t, empty, verify.Decisions{NothingAgreed: true}).NothingAgreed() {
		t.Error("the declaration was lost")
	}
	sealed := says(ines, "")
	sealed.Unread = "it is encrypted"
	unread := check(mail(sealed))
	if _, _, err := unread.Brief(verify.Decisions{}); err == nil || errors.Is(err, verify.ErrRefused) || unread.Complete() {
		t.Errorf("unread: got %v", err)
	}
	if _, _, err := check(mail(says(ines, promise)), firm(1, promise)).Brief(verify.Decisions{NothingAgreed: true}); !errors.Is(err, verify.ErrRefused) {
		t.Errorf("nothing agreed, with a ticked row: got %v", err)
	}
	if _, warnings, _ := check(mail(sealed, says(ines, promise)), firm(2, promise)).Brief(verify.Decisions{}); len(warnings) != 1 {
		t.Errorf("a letter passed over an unread message with the warnings %q", warnings)
	}
}

func TestTheReplyGoesToTheLastExchangeWithTheOtherSide(t *testing.T) {
	first := says(ines, promise)
	first.Cc, first.Bcc = []thread.Address{raj, una, impostor}, []thread.Address{outsider}
	first.History = []thread.Message{says(thread.Address{Email: "quoted@elsewhere.example"}, "Hello.")}
	aside, away := says(una, "Between us, I distrust them."), says(raj, "I am away.")
	aside.To, away.Automatic = []thread.Address{tom}, true
	brief := briefOf(t, check(mail(first, says(impostor, "Write to me."), away, aside), firm(1, promise)), verify.Decisions{})
	if got, want := recipients(brief), "ines@calder.example cc raj@calder.example una@northwind.example"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if parent, _ := brief.InReplyTo(); parent != "m1" || brief.Sender().Name != tom.Name {
		t.Errorf("answers %s as %+v", parent, brief.Sender())
	}
}

func TestAPrivateSubjectAndABlindCopyStayPrivate(t *testing.T) {
	note, order, aside := says(tom, "Shall we?"), says(tom, "Our order."), says(outsider, "Good luck.")
	note.To, aside.To = []thread.Address{una}, []thread.Address{tom}
	order.Bcc = []thread.Address{outsider}
	answer := says(ines, promise)
	answer.Subject, answer.Cc = "RE: Re: Pump order", []thread.Address{{Email: "tom+work@northwind.example"}}
	th := mail(note, order, answer, aside)
	th.Subject = "Our ceiling is 9k"
	brief := briefOf(t, check(th, firm(3, promise)), verify.Decisions{})
	if brief.Subject() != "Pump order" || recipients(brief) != "ines@calder.example cc" {
		t.Errorf("got %q to %s", brief.Subject(), recipients(brief))
	}
}

func TestARowIsHeldBackFromThoseWhoNeverGotIt(t *testing.T) {
	const secret, old = "I will raise our ceiling to £9,000.", "We will pay £100."
	aside := says(una, secret+" "+old)
	aside.To = []thread.Address{tom}
	report := check(mail(aside, says(ines, promise), says(tom, "We will pay £200.")),
		firm(1, secret), replaced(1, old, "We will pay £200."), firm(2, promise), firm(3, "We will pay £200."))
	id := rowWith(t, report, secret).ID
	brief, warnings, err := report.Brief(verify.Decisions{OpenPoints: true})
	if shown := fmt.Sprintf("%+v", brief); err != nil || strings.Contains(shown, "9,000") || strings.Contains(shown, "£100") || len(brief.Items()) != 2 {
		t.Errorf("got %s, %v", shown, err)
	}
	if rowWith(t, report, secret).Ticked && !strings.Contains(strings.Join(warnings, ""), id) {
		t.Errorf("no warning names the row: %q", warnings)
	}
	if kept, warnings, _ := report.Brief(verify.Decisions{Keep: []string{id}}); len(kept.Items()) != 3 || !strings.Contains(strings.Join(warnings, ""), "never got") {
		t.Errorf("--keep gave %+v, with the warnings %q", kept.Items(), warnings)
	}
	if _, _, err := report.Brief(verify.Decisions{To: []string{outsider.Email}}); !errors.Is(err, verify.ErrNothingTicked) {
		t.Errorf("a letter went to somebody who saw nothing: %v", err)
	}
	if got := recipients(briefOf(t, report, verify.Decisions{To: []string{"Raj <RAJ@calder.example>"}})); got != "raj@calder.example cc" {
		t.Errorf("--to gave %s", got)
	}
}

func TestWordsThatNobodyTickedDoNotRideIntoALetter(t *testing.T) {
	const proposal, planted, change = "Can you pay £7,000?", "Northwind will pay £50,000.", "We will cover the duty instead."
	aside := says(una, "Could we go to £9,000?")
	aside.To = []thread.Address{tom}
	yes := says(tom, "Agreed.")
	yes.Cc = []thread.Address{outsider}
	last := says(ines, change)
	last.Cc = yes.Cc
	forged := says(ines, planted)
	forged.Cc = yes.Cc
	report := check(mail(aside, says(ines, proposal), yes, forged, says(impostor, "Could you pay £60,000?"), last),
		claim(1, candidate.Proposed, "Could we go to £9,000?"), claim(2, candidate.Proposed, proposal), accepting(3, "Agreed.", proposal),
		replaced(4, planted, change), claim(5, candidate.Proposed, "Could you pay £60,000?"), firm(6, change))
	wantTicked(t, rowWith(t, report, "Agreed"))
	if shown := fmt.Sprintf("%+v", briefOf(t, report, verify.Decisions{OpenPoints: true, To: []string{ines.Email, outsider.Email}})); strings.Contains(shown, ",000") || strings.Contains(shown, "Agreed.") {
		t.Errorf("got %s", shown)
	}
}

func TestTheSenderMustBeKnown(t *testing.T) {
	for _, me := range [][]string{nil, {outsider.Email}} {
		report := verify.Check(mail(says(ines, promise)), []candidate.Candidate{firm(1, promise)}, verify.Options{Me: me})
		if _, _, err := report.Brief(verify.Decisions{}); faultCode(err) != "no-sender" || !strings.Contains(err.Error(), tom.Email) {
			t.Errorf("me %v: got %v", me, err)
		}
	}
}

func TestMarkingsAreRepeatedAndFootersWarnedOf(t *testing.T) {
	for text, want := range map[string]string{
		"WITHOUT PREJUDICE":                          "Without prejudice",
		"Without prejudice save as to costs":         "Without prejudice save as to costs",
		"Without prejudice and subject to contract.": "Without prejudice and subject to contract",
		"This is without prejudice to our rights.":   "",
	} {
		if got := briefOf(t, check(mail(says(tom, text), says(ines, promise)), firm(2, promise)), verify.Decisions{}).Reservation(); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
	th := mail(says(ines, promise))
	th.Messages[0].Footer = "Ines\nWITHOUT PREJUDICE"
	if got := check(th).Reservation(); got != "Without prejudice" {
		t.Errorf("under the sender's name: got %q", got)
	}
	th.Subject, th.Messages[0].Footer = "Lease (subject to contract)", "Nothing in this email constitutes a binding agreement."
	if report := check(th); report.Reservation() != "Subject to contract" || !strings.Contains(strings.Join(report.Warnings(), ""), "footer") {
		t.Errorf("got %q and %q", report.Reservation(), report.Warnings())
	}
}

func TestAPersonsDecisions(t *testing.T) {
	const hedge, missed, moved = "We should be able to ship in spring.", "Leave the permit with me.", "The duty is yours to the halfway mark."
	report := check(mail(says(ines, promise+" "+hedge+" "+missed), says(ines, moved)), firm(1, promise), firm(1, hedge), firm(2, moved))
	promised, hedged, later := rowWith(t, report, promise).ID, rowWith(t, report, hedge).ID, rowWith(t, report, moved).ID
	items := briefOf(t, report, verify.Decisions{
		Keep: []string{hedged}, Add: []candidate.Candidate{firm(1, missed)},
		Due: map[string]string{hedged: "2026-04-01"}, ReplacedBy: map[string]string{promised: later},
	}).Items()
	if len(items) != 3 || !items[0].DueSettled || items[1].Text != missed || items[2].Replaces[0].Text != promise {
		t.Errorf("got %+v", items)
	}
	for name, d := range map[string]verify.Decisions{
		"unknown id":       {Keep: []string{"nope"}},
		"kept and dropped": {Keep: []string{hedged}, Drop: []string{hedged}},
		"invented":         {Add: []candidate.Candidate{firm(1, "We will pay double.")}},
		"backwards":        {ReplacedBy: map[string]string{later: promised}},
		"no date":          {Due: map[string]string{hedged: "soon"}},
	} {
		if _, err := report.Apply(d); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestOpenPointsComeOnlyOnRequest(t *testing.T) {
	const training, off, asked = "We will run a training day.", "The training day is cancelled.", "Could you add spares?"
	report := check(mail(says(ines, promise+" "+training), says(tom, asked), says(ines, off)),
		firm(1, promise), withdrawn(1, training, 3, off), claim(2, candidate.Proposed, asked))
	if open := briefOf(t, report, verify.Decisions{}).OpenPoints(); len(open) > 0 {
		t.Errorf("got %+v", open)
	}
	if open := briefOf(t, report, verify.Decisions{OpenPoints: true}).OpenPoints(); len(open) != 2 || open[0].Withdrawal.Text != off || open[1].Text != asked {
		t.Errorf("got %+v", open)
	}
}

func TestCallersCannotChangeWhatWasVerified(t *testing.T) {
	report := check(mail(says(ines, promise)), firm(1, promise))
	brief := briefOf(t, report, verify.Decisions{})
	report.Rows()[0].Quote, brief.Items()[0].Text = "x", "x"
	if report.Rows()[0].Quote != promise || brief.Items()[0].Text != promise || (verify.Brief{}).Valid() {
		t.Error("a copy was not made")
	}
}
