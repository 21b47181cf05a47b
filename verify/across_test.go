package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"t2l/mailbox/thread"
	"t2l/verify"
)

// strand checks a scripted thread of its own, which starts so many days after 2 March 2026.
func strand(subject string, days int, messages ...thread.Message) *verify.Report {
	t, claims := script(messages...)
	rename := func(id string) string { return fmt.Sprint(id, "-", days) }
	t.ID, t.Subject = rename(t.ID), subject
	for i := range t.Messages {
		m := &t.Messages[i]
		m.ID, m.Subject, m.Date, m.References = rename(m.ID), subject, m.Date.AddDate(0, 0, days), slices.Clone(m.References)
		for j := range m.References {
			m.References[j] = rename(m.References[j])
		}
	}
	for i := range claims {
		claims[i].MessageID = rename(claims[i].MessageID)
	}
	return verify.Check(t, claims, verify.Options{Me: []string{tom.Email}})
}

const promisedPumps = "We will deliver the pumps on 20 March."

func pumpOrder() *verify.Report {
	return strand("PO 4471", 0, says(ines, "{a firm|"+promisedPumps+"} {b firm|We will send the test certificates by 25 March.} {c firm|We will charge £4,800 for the pumps.}"))
}

func follow(named *verify.Report, others ...*verify.Report) *verify.Report {
	return verify.Join([]*verify.Report{named}, others, nil)
}

// outcomes says what became of each of the order's promises that anything happened to.
func outcomes(report *verify.Report) string {
	var all []string
	for _, row := range report.Rows() {
		name := map[string]string{promisedPumps: "delivery", "We will send the test certificates by 25 March.": "certificates", "We will charge £4,800 for the pumps.": "price"}[row.Quote]
		asked := slices.ContainsFunc(report.Questions(), func(q verify.Question) bool { return q.Row == row.ID && (q.Code == "bears" || q.Code == "reserved") })
		for outcome, holds := range map[string]bool{
			"changed": row.ReplacedBy != "", "doubted": slices.Contains(row.FlagCodes, "changed-later"), "objected": row.Objections != nil, "done": row.Done != nil, "asked": asked,
		} {
			if holds && name != "" {
				all = append(all, name+" "+outcome)
			}
		}
	}
	return strings.Join(all, ", ")
}

func TestLaterWordsInAnotherThread(t *testing.T) {
	for _, c := range []struct {
		from                thread.Address
		subject, text, want string
	}{
		{ines, "Delay", "{x firm|We will now deliver the pumps on 27 March instead of 20 March.}", "delivery changed"},
		{raj, "Delay", "The pumps will not be ready for 20 March. {x firm|We will deliver them on 27 March.}", "delivery changed"},
		{ines, "PO 4471 update", "{x firm|The pumps will now ship on 27 March.}", "delivery changed"},
		{ines, "Update", "{x firm|Order no. 4471 will now ship on 27 March rather than the 20th.}", "delivery changed"},
		{ines, "Pumps", "{x firm|We have had to move delivery from 20 March to 27 March.}", "delivery changed"},
		{ines, "PO4471", "{x firm|The certificates will now be with you on 1 April.}", "certificates changed"},
		{ines, "Prices", "{x firm|We will have to charge £5,100 for the pumps instead of £4,800.}", "price changed"},
		{ines, "Press down", "I know I said the 20th for the pumps. {x firm|I'll get them to you on 27 March.}", "delivery changed"},
		{raj, "Paper surcharge", "The price for order 4471 will now be £5,100 rather than £4,800.", "price doubted"},
		{ines, "Delay", "Delivery of the pumps has slipped from 20 March to 27 March.", "delivery doubted"},
		{ines, "Delay", "{x hedged|The pumps may slip from 20 March to 27 March.}", "delivery doubted"},
		{ines, "Delay", "We cannot deliver the pumps on 20 March.", "delivery doubted"},
		{tom, "Your date", "We do not accept 20 March for the pumps.", "delivery objected"},
		{tom, "Your price", "We never agreed to £4,800 for the pumps.", "price objected"},
		{tom, "Thanks", "We have received the test certificates for PO 4471.", "certificates done"},
		{ines, "PO 4471", "The pumps were delivered this morning.", "delivery done"},

		{ines, "Delay", "{x firm|We will now deliver the pumps on 27 March.}", "delivery asked"},
		{ines, "Delay", "{x firm|We will now deliver on 27 March instead of 20 March.}", "delivery asked"},
		{raj, "Surcharge", "Owing to steel costs, the price for order 4471 will now be £5,100 rather than £4,800.", "price asked"},
		{tom, "Thanks", "We have received the test certificates.", "certificates asked"},
		{ines, "Without prejudice", "{x firm|We will now deliver the pumps on 27 March instead of 20 March.}", "delivery asked"},
		{ines, "Phase 2", "{x firm|We will now deliver the pumps on 27 March instead of 20 March.}", "delivery asked"},

		{ines, "New enquiry", "{x firm|We will deliver the pumps on 24 April.}", ""},
		{ines, "April order", "{x firm|We will now deliver the pumps on 24 April instead of 17 April.}", ""},
		{ines, "Prices", "{x firm|On next month's order we will charge £5,100 for the pumps instead of £4,800.}", ""},
		{ines, "PO 4502", "{x firm|We will now deliver the pumps on 27 March instead of 20 March.}", ""},
		{ines, "Phase 2", "{x firm|We will now deliver the pumps on 29 May.}", ""},
		{ines, "Delay", "{x firm|We will now deliver the pumps on 29 May instead of 15 May.}", ""},
		{ines, "Delay", "{x firm|We will now deliver the valves on 27 March instead of 20 March.}", ""},
		{ines, "PO 4471", "{x firm|We will also deliver two spare pumps on 27 March.}", ""},
		{ines, "PO 4471", "The invoice for the pumps is attached.", ""},
		{ines, "PO 4471", "The pumps are still on track for 20 March, and nothing has changed.", ""},
		{ines, "PO 4471", "If the pumps slip from 20 March we will tell you.", ""},
		{ines, "PO 4471", "{x proposed|Could we deliver the pumps on 27 March instead of 20 March?}", ""},
		{ines, "PO 4471", "As we said, the pumps come on 20 March. {x firm|We will fit them on 27 March.}", ""},
		{tom, "PO 4471", "The pumps have not arrived.", ""},
		{outsider, "PO 4471", "{x firm|We will now deliver the pumps on 27 March instead of 20 March.}", ""},
		{impostor, "PO 4471", "We do not accept 20 March for the pumps.", ""},
	} {
		m := says(c.from, c.text)
		if c.from == outsider {
			m = to(m, tom)
		}
		if got := outcomes(follow(pumpOrder(), strand(c.subject, 7, m))); got != c.want {
			t.Errorf("%s: %s\n got %q, want %q", c.subject, c.text, got, c.want)
		}
	}
}

func slip(days int, from, to string) *verify.Report {
	return strand("Delay", days, says(ines, "{x firm|We will now deliver the pumps on "+to+" instead of "+from+".}"))
}

func TestSlipsAndAnObjectionMakeOneTermFromAnyThread(t *testing.T) {
	all := []*verify.Report{
		strand("PO 4471", 0, says(ines, "{a firm|"+promisedPumps+"}")), slip(7, "20 March", "27 March"), slip(21, "27 March", "10 April"),
		strand("Too late", 22, says(tom, "We do not accept 10 April for the pumps.")),
	}
	for i, named := range all {
		wantTerms(t, termsOf(t, follow(named, slices.Delete(slices.Clone(all), i, i+1)...)),
			"[disputed held 2026-03-27] statement: "+promisedPumps+" change: We will now deliver the pumps on 27 March instead of 20 March."+
				" change: We will now deliver the pumps on 10 April instead of 27 March. objection: We do not accept 10 April for the pumps.")
	}
}

func TestARequestInAnotherThreadChangesOnlyWithAYes(t *testing.T) {
	const request = "{x proposed|Could we deliver the pumps on 27 March instead of 20 March?}"
	order := strand("PO 4471", 0, says(ines, "{a firm|"+promisedPumps+"}"))
	wantTerms(t, termsOf(t, follow(order, strand("Delay", 7, says(ines, request)))),
		"[2026-03-20] statement: "+promisedPumps+" request: Could we deliver the pumps on 27 March instead of 20 March?")
	wantTerms(t, termsOf(t, follow(order, strand("Delay", 7, says(ines, request), says(tom, "{y firm accepts=x|Yes, that is fine.}")))),
		"[agreed 2026-03-27] statement: "+promisedPumps+" proposal: Could we deliver the pumps on 27 March instead of 20 March? acceptance: Yes, that is fine.")
}

func TestAChangeElsewhereTakesItsPlaceAmongThoseAtHome(t *testing.T) {
	order := strand("PO 4471", 0, says(ines, "{a superseded by=b|"+promisedPumps+"}"), says(tom, "Thanks."), says(tom, "Any news?"),
		says(ines, "{b firm|We will now deliver the pumps on 3 April.}"))
	wantTerms(t, termsOf(t, follow(order, slip(2, "20 March", "27 March"))),
		"[2026-04-03] statement: "+promisedPumps+" change: We will now deliver the pumps on 27 March instead of 20 March. change: We will now deliver the pumps on 3 April.")
}

func TestTwoOrdersThatFitAlikeAreAQuestion(t *testing.T) {
	other := strand("PO 4502", 1, says(ines, "{a firm|We will deliver the pumps to Leeds on 20 March.}"))
	if got := outcomes(follow(pumpOrder(), other, slip(7, "20 March", "27 March"))); got != "delivery asked" {
		t.Errorf("got %q", got)
	}
}

func TestNearnessReachesNoOtherThread(t *testing.T) {
	offer := strand("Spares", 0, says(ines, "{a proposed|We could add a spare seal kit for £90.} {b firm|"+promisedPumps+"}"))
	chat := strand("Lunch", 1, says(tom, "{y firm|Yes, agreed.}"), says(tom, "That is not acceptable."), says(ines, "Sorry, scrap that."))
	wantTerms(t, verify.Join([]*verify.Report{offer, chat}, nil, nil).Terms(), "[2026-03-20] statement: "+promisedPumps)
}

func TestAPersonAnswersALikeness(t *testing.T) {
	order, delay := []*verify.Report{pumpOrder()}, []*verify.Report{strand("Delay", 7, says(ines, "{x firm|We will now deliver the pumps on 27 March.}"))}
	asking := verify.Join(order, delay, nil)
	if !asking.Contested() || len(asking.Rows()) != 3 || !verify.Join(delay, order, nil).Contested() {
		t.Fatalf("contested %v, rows %v", asking.Contested(), asking.Rows())
	}
	key := asking.Questions()[0].Row + "=" + asking.Questions()[0].Other
	yes := verify.Join(order, delay, map[string]bool{key: true})
	if steps := yes.Terms()[0].Steps; outcomes(yes) != "delivery changed" || !steps[1].ByPerson || yes.Contested() {
		t.Errorf("after a yes: %q, %v", outcomes(yes), steps)
	}
	if no := verify.Join(order, delay, map[string]bool{key: false}); no != order[0] {
		t.Errorf("after a no: %q", outcomes(no))
	}
}

func TestAPersonUndoesAChangeFromAnotherThread(t *testing.T) {
	joined := follow(pumpOrder(), slip(7, "20 March", "27 March"))
	undone, err := joined.Apply(verify.Decisions{Unlink: []string{rowWith(t, joined, promisedPumps).ID}})
	if err != nil || outcomes(undone) != "" || len(undone.Terms()) != 4 {
		t.Errorf("%v: %q, %v", err, outcomes(undone), undone.Terms())
	}
}

func TestWithoutPrejudiceWordsNeverEnterAnOpenLetter(t *testing.T) {
	order := pumpOrder()
	offer := strand("Without prejudice", 7, says(ines, "{x firm|We will now deliver the pumps on 27 March instead of 20 March.} {y firm|We will refund £900.}"))
	q := follow(order, offer).Questions()[0]
	joined := verify.Join([]*verify.Report{offer, order}, nil, map[string]bool{q.Row + "=" + q.Other: true})
	brief := briefOf(t, joined, verify.Decisions{})
	if text := fmt.Sprint(brief.Terms(), brief.NotAgreed(), brief.Subject(), brief.Reservation()); q.Code != "reserved" ||
		strings.Contains(text, "27 March") || strings.Contains(text, "900") || strings.Contains(text, "prejudice") {
		t.Errorf("question %v, letter %s", q, text)
	}
	if !slices.ContainsFunc(joined.Warnings(), func(w string) bool { return strings.Contains(w, "left out") }) {
		t.Errorf("warnings: %q", joined.Warnings())
	}
}

func TestEachRowOfSeveralThreadsGoesOnlyToThoseWhoGotIt(t *testing.T) {
	private := strand("Margins", 3, to(says(tom, "{p firm|We will pay Ferrylane £700 by 9 April.}"), una))
	other := strand("Haulage", 4, to(says(outsider, "{o firm|We will collect the crates on 12 March.}"), tom))
	brief, warnings, err := verify.Join([]*verify.Report{other, private, pumpOrder()}, nil, nil).Brief(verify.Decisions{Party: "calder"})
	if err != nil || len(brief.Items()) != 3 || brief.Subject() != "PO 4471" || recipients(brief) != recipients(briefOf(t, pumpOrder(), verify.Decisions{})) ||
		strings.Count(strings.Join(warnings, "\n"), "held back") != 2 {
		t.Errorf("%v: %q to %s: %v, %q", err, brief.Subject(), recipients(brief), brief.Items(), warnings)
	}
}
