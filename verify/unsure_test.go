package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/internal/testkit"
	"t2l/mailbox/thread"
	"t2l/verify"
)

func unsureOf(m thread.Message, stretches ...string) thread.Message {
	m.Unsure = stretches
	return m
}

func TestWordsThatMayBeHiddenUntickTheirRowAlone(t *testing.T) {
	const clear, doubted = "We will ship the pumps on 10 March.", "We will charge £50,000 for the seals."
	m := says(ines, clear+" "+doubted)
	report := check(mail(unsureOf(m, "£50,000")), firm(1, clear), firm(1, doubted))
	wantTicked(t, rowWith(t, report, "pumps"))
	wantFlag(t, rowWith(t, report, "seals"), "may not have seen “£50,000”")

	const entry = "deliver the pumps by 10 March"
	listed := check(mail(unsureOf(says(ines, "For £50,000 we will:\n- "+entry+"\n- fit the seals by 12 March"), "£50,000")), firm(1, entry))
	wantFlag(t, rowWith(t, listed, entry), "may not have seen “£50,000”")

	lost := check(mail(unsureOf(m, "words that are nowhere")), firm(1, clear))
	wantFlag(t, rowWith(t, lost, "pumps"), "may not have seen")
}

func TestWordsThatMayBeHiddenReachALetterOnlyByATick(t *testing.T) {
	const proposal, yes = "Could you pay £4,000 on 10 March and £50,000 on 30 March?", "Yes, agreed."
	const promise, protest = "We will collect the pumps on 12 March.", "We do not accept 12 March for the pumps, and it will cost you £50,000."
	report := check(mail(unsureOf(says(ines, proposal), "and £50,000"), says(tom, yes), says(tom, promise), unsureOf(says(ines, protest), "£50,000.")),
		claim(1, candidate.Proposed, proposal), accepting(2, yes, proposal), firm(3, promise))
	wantFlag(t, rowWith(t, report, yes), "may not have seen “and £50,000”")

	brief, warnings, err := report.Brief(verify.Decisions{OpenPoints: true, Keep: []string{rowWith(t, report, promise).ID}})
	testkit.Must(t, err)
	if told := fmt.Sprint(brief.Terms(), brief.NotAgreed(), brief.OpenPoints(), report.Terms()); strings.Contains(told, "50,000") || !strings.Contains(told, promise) {
		t.Errorf("the letter tells %s", told)
	}
	if !strings.Contains(strings.Join(warnings, "\n"), "leaves out “We do not accept") {
		t.Errorf("no warning of the objection: %q", warnings)
	}

	brief, _, err = report.Brief(verify.Decisions{Keep: []string{rowWith(t, report, yes).ID}})
	testkit.Must(t, err)
	if told := fmt.Sprint(brief.Terms()); !strings.Contains(told, proposal) {
		t.Errorf("ticked, the letter tells %s", told)
	}
}
