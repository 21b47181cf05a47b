package pipeline

import (
	"testing"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/testkit"
	"t2l/mailbox/thread"
	"t2l/verify"
)

func TestOnlyTheSameMailClaimsAndDecisionsAreRemembered(t *testing.T) {
	const pumps, valves = "We will ship the pumps on 20 March.", "We will fit the valves on 27 March."
	mail := func(text string) *thread.Thread {
		return &thread.Thread{Messages: []thread.Message{{ID: "m", From: thread.Address{Email: "ines@calder.example"}, Own: []thread.Passage{{Text: text}}}}}
	}
	claims := func(quotes ...string) (result extract.Result) {
		for _, quote := range quotes {
			result.Candidates = append(result.Candidates, candidate.Candidate{MessageID: "m", Status: candidate.Firm, Quote: quote})
		}
		return result
	}
	p := &Pipeline{Recent: &Recent{}}
	found := p.Verify(mail(pumps+" "+valves), claims(pumps, valves))
	if p.Verify(mail(pumps+" "+valves), claims(pumps, valves)) != found {
		t.Error("the same mail was checked again")
	}
	if len(p.Verify(mail(pumps), claims(pumps, valves)).Report.Rows()) != 1 || len(p.Verify(found.Thread, claims(pumps)).Report.Rows()) != 1 {
		t.Error("other mail, or other claims, got the remembered rows")
	}
	without := func(ids ...string) *verify.Report {
		decided, err := found.Decided(verify.Decisions{Drop: ids})
		testkit.Must(t, err)
		return decided.Report
	}
	rows := found.Report.Rows()
	if without(rows[0].ID, rows[1].ID) != without(rows[1].ID, rows[0].ID) {
		t.Error("the same decisions were applied again")
	}
	if !without(rows[0].ID).Rows()[1].Ticked {
		t.Error("other decisions got the remembered rows")
	}
}
