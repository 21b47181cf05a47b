package pipeline

import (
	"fmt"
	"testing"

	"t2l/candidate"
	"t2l/extract"
	"t2l/mailbox/thread"
)

func TestTheScreenLetsThroughWhateverMayBeADeal(t *testing.T) {
	hedge, errand := []candidate.Candidate{{Status: candidate.Hedged}}, []candidate.Candidate{{Status: candidate.Firm, Minor: true}}
	for name, c := range map[string]struct {
		texts []string
		found extract.Result
		want  bool
	}{
		"nothing":                {[]string{"Hello.", "Hello to you."}, extract.Result{}, false},
		"only an errand":         {[]string{"I'll ring you."}, extract.Result{Candidates: errand, NoDeal: true}, false},
		"a lone promise":         {[]string{"We will ship."}, extract.Result{Candidates: []candidate.Candidate{{Status: candidate.Firm}}, NoDeal: true}, true},
		"a cold pitch":           {[]string{"We could save you £900."}, extract.Result{Candidates: hedge, NoDeal: true}, false},
		"a pitch with an answer": {[]string{"We could help.", "Do."}, extract.Result{Candidates: hedge, NoDeal: true}, true},
		"a mere hedge":           {[]string{"We may ship."}, extract.Result{Candidates: hedge}, true},
		"a sum that got a word":  {[]string{"£900, all in.", "Grand."}, extract.Result{NoDeal: true}, true},
		"another language":       {[]string{"Wir liefern."}, extract.Result{Unjudged: []string{"1"}, NoDeal: true}, true},
	} {
		mail := &thread.Thread{}
		for i, text := range c.texts {
			mail.Messages = append(mail.Messages, thread.Message{From: thread.Address{Email: fmt.Sprint(i, "@firm.example")}, Own: []thread.Passage{{Text: text}}})
		}
		if got := mayBeDeal(mail, c.found); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
