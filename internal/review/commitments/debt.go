package commitments

import (
	"slices"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// debt is those whom a row concerns. If known, the first of them has to act.
type debt struct {
	people []thread.Address
	known  bool
}

func (r *reader) debt(row verify.Row) debt {
	m, words := r.turns[row.Place.Turn], prose.Words(row.Quote)
	proposal, accepts := r.byID[row.Accepts]
	if !accepts {
		return debt{append([]thread.Address{m.From}, r.addressees(m)...), bindsWriter(row, words)}
	}
	proposer, terms := r.turns[proposal.Place.Turn].From, prose.Words(proposal.Quote)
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

const deeds = `send|ship|deliver|dispatch|post|courier|email|forward|provide|supply|give|pay|wire|transfer|refund|credit|reimburse|` +
	`install|fit|fix|repair|replace|swap|collect|pick|bring|drop|come|call|ring|phone|draft|prepare|write|print|build|make|` +
	`run|issue|sign|return|arrange|book|finish|complete|start|handle|cover|waive|clean|paint|share|review|redo|rerun|update|check|host`

var (
	firstPerson = prose.NewPhrases(`
		i|we * will|shall; i|we am|are going; i|we * undertake|promise|commit|guarantee; will do; consider it done; leave * with|to me|us
		you will|can have|get|receive; i|we take care; on me|us $; on us this; count on me|us; is|are mine; i|we ` + deeds)
	// goesAlong is the first person of somebody who only takes what is offered.
	goesAlong = prose.NewPhrases(`
		i|we will|shall gladly|happily? take|accept|go|have|see|expect|wait|await|look; i|we will|shall be there|in|here|home|glad|happy|waiting|ready`)
	agrees = prose.NewPhrases(`
		agreed|accepted|approved|deal $; i|we accept|approve; is|are agreed|accepted|approved|fine|acceptable|ok|okay; works|suits $|for|me|us; fine by|with`)
	offerTakenUp = prose.NewPhrases(`go ahead; please proceed; yes ,? please`)

	offers = prose.NewPhrases(`
		i|we can|could|will|shall|would also|then|still? ` + deeds + `; can|could|shall|should|may i ` + deeds + `; can|could|may we ` + deeds + `
		i|we can|could have|get * to|with you; i|we can|could do; me|us to ` + deeds + `; if i|we ` + deeds + `; happy|glad|able|willing to ` + deeds + `
		i|we propose|offer to ` + deeds + ``)
	asks = prose.NewPhrases(`
		can|could|would|will you; are you able; please|pls|plz|kindly ,? ` + deeds + `; i|we * ask|request|need|want|like that? you; need * from you`)
	// asksConsent is a request for a yes, and for no act.
	asksConsent = prose.NewPhrases(`
		can|could|would|will you also|please? accept|agree|consider|take|like|prefer|want|mind|live|allow|approve|confirm|wait
		would|will you be happy|ok|okay|content|open|interested|available|free; can|could you make|do monday|tuesday|wednesday|thursday|friday|saturday|sunday|tomorrow
		can|could|would|will you let me|us know`)
	commands = prose.NewPhrases(deeds)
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

// isObject tells "Ship the pumps" from "Call on Friday?".
var isObject = prose.NewSet("the me us it them a an your our")
