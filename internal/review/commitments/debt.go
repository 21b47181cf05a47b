package commitments

import (
	"slices"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// debt is those whom a row concerns. If known, the first of them has to act.
type debt struct {
	people []thread.Address
	known  bool
}

// debtOf goes by the row that states a term. A yes to a new day does not show who has to act, but the promise that it moves does.
func (r *reader) debtOf(term verify.Term, stating verify.Row) debt {
	d := r.debt(stating)
	for _, step := range term.Steps {
		if earlier := r.byID[step.Row]; !d.known && earlier.ReplacedBy != "" && r.debt(earlier).known {
			return r.debt(earlier)
		}
	}
	return d
}

func (r *reader) debt(row verify.Row) debt {
	m, words := r.turns[row.Place.Turn], prose.Words(row.Shown())
	proposal, accepts := r.byID[row.Accepts]
	if !accepts {
		return debt{append([]thread.Address{m.From}, r.addressees(m)...), bindsWriter(row, words)}
	}
	proposer, terms := r.turns[proposal.Place.Turn].From, prose.Words(proposal.Shown())
	offered := offersToAct(terms)
	switch accepterActs := undertakes(words) || asksToAct(terms, r.names); {
	case accepterActs && !offered:
		return debt{[]thread.Address{m.From, proposer}, true}
	case offered && !accepterActs:
		return debt{[]thread.Address{proposer, m.From}, true}
	}
	return debt{[]thread.Address{m.From, proposer}, false}
}

// bindsWriter is false for a bare yes, and for a doubtful row that a person ticked and that is not in the first person.
func bindsWriter(row verify.Row, words []prose.Word) bool {
	switch {
	case row.Status == candidate.SecondHand:
		return false
	case undertakes(words):
		return true
	case row.Status == candidate.Proposed:
		return offersToAct(words)
	}
	return len(row.Flags) == 0 && !agrees.In(words) && !offerTakenUp.In(words)
}

var (
	firstPerson  = english.Phrases("own undertakings")
	goesAlong    = english.Phrases("going along")
	agrees       = english.Phrases("agreements")
	offerTakenUp = english.Phrases("offers taken up")

	offers      = english.Phrases("offers to act")
	asks        = english.Phrases("requests to act")
	asksConsent = english.Phrases("requests for consent")
	commands    = english.Phrases("bare deeds")
)

// undertakes reports that the writer's own side is to act.
func undertakes(words []prose.Word) bool {
	return firstPerson.In(goesAlong.Without(words)) || prose.At(words, 0) == "will" && commands.MatchAt(words, 1) > 1
}

// offersToAct reports a proposal in which the proposer is to act: "We could deliver on Friday".
func offersToAct(words []prose.Word) bool {
	return offers.In(words) && cue.Negation(words) == nil
}

// asksToAct reports a proposal in which its reader is to act: "Could you send the plans?", or "Ann: send the plans".
func asksToAct(words []prose.Word, names prose.Set) bool {
	start := slices.IndexFunc(words, func(word prose.Word) bool { return !names[word.Text] && !word.IsMark() })
	return asks.In(asksConsent.Without(words)) || start >= 0 && commands.MatchAt(words, start) > start && isObject[prose.At(words, start+1)]
}

var isObject = english.Set("object openers")
