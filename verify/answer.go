package verify

import (
	"slices"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	saysNo   = english.Phrases("plain noes")
	pointers = english.Phrases("pointers to a request")
	willing  = english.Phrases("willing verbs")
	ordinals = english.Phrases("answers by position")
)

// contradicts reports a no, or a counter-offer.
func (c *checker) contradicts(e excerpt, proposal *row) bool {
	return declines(e.words()) || c.counters(e, proposal)
}

// declines reports a no. "Friday, not Monday" is none unless it also says yes to something.
func declines(words []prose.Word) bool {
	found := saysNo.Find(words)
	return found != nil && (found[0].Text != "," || cue.Assent(words) != nil)
}

func (c *checker) counters(e excerpt, proposal *row) bool {
	own, _ := c.ownDay(e)
	asked, _ := c.ownDay(proposal.excerpt)
	return !asked.Day.IsZero() && own.Day.After(asked.Day) || cue.Conflict(c.figures(e), c.figures(proposal.excerpt))
}

// answers reports that the words say yes to this proposal, or take up its terms.
func (c *checker) answers(r, proposal *row) bool {
	words, topic, asks := r.words(), c.topic(r.excerpt), c.topic(proposal.excerpt)
	if cue.Acknowledgement(words) != nil && !topic.Touches(asks) {
		return false
	}
	terms := c.figures(proposal.excerpt)
	// A shared deed shows nothing if these words name a thing and the proposal does not.
	if topic.Touches(asks) && (len(asks.Things) > 0 || len(topic.Things) == 0) || cue.Repeat(c.figures(r.excerpt), terms) {
		return true
	}
	offered := slices.DeleteFunc(slices.Clone(c.rowsIn(proposal.turn)), func(other *row) bool { return other.status != candidate.Proposed })
	switch {
	case ordinals.In(words):
		return slices.Index(offered, proposal) == rankIn(ordinals.Find(words))
	case slices.ContainsFunc(offered, func(other *row) bool { return topic.Touches(c.topic(other.excerpt)) }):
		return false
	case cue.Assent(words) != nil, cue.IsBare(words, c.names) && willing.In(words):
		return true
	case cue.HasSum(terms):
		return false
	}
	own, _ := c.ownDay(r.excerpt)
	asked, _ := c.ownDay(proposal.excerpt)
	sameDay := !own.Day.IsZero() && own.Day.Equal(asked.Day)
	return sameDay && topic.Shared(asks) > 0 || len(topic.Things) <= 2 && (sameDay || pointers.In(words))
}

// rankIn returns 0 for "to the first".
func rankIn(phrase []prose.Word) int {
	return map[string]int{"second": 1, "latter": 1, "third": 2}[phrase[2].Text]
}

// reservedAfter returns the sentence that takes back part of a bare yes, as in "Agreed. But the price is 4,500."
func (c *checker) reservedAfter(r *row) (excerpt, bool) {
	_, last := r.sentenceRange()
	if last+1 >= len(r.sentences) || !cue.IsBare(r.words(), c.names) {
		return excerpt{}, false
	}
	next := r.sentence(last + 1)
	topic := c.topic(next)
	sameMatter := len(topic.Things) <= 1 || topic.Touches(c.topic(r.accepts.excerpt))
	priced := cue.Conflict(c.figures(next), c.figures(r.accepts.excerpt)) && (len(topic.Things) == 0 || topic.Touches(c.topic(r.accepts.excerpt)))
	return next, priced || sameMatter && cue.Objection(next.words()) != nil || cue.Approval(next.words()) != nil
}

// withdrawnBefore reports that the proposer had taken the proposal back by the time of the yes.
func (c *checker) withdrawnBefore(proposal, yes *row) bool {
	offer, previous := c.promiseOf(proposal), proposal.turn
	for _, t := range c.between(proposal, yes) {
		if t.side != proposal.turn.side {
			continue
		}
		if slices.ContainsFunc(c.remarksIn(t, previous, nil), func(s *remark) bool { return s.sweepsAway(offer) || s.alters(offer) }) {
			return true
		}
		previous = t
	}
	return false
}

// overtaken reports that, before the yes, the proposer had put something else on the table.
func (c *checker) overtaken(proposal, yes *row) bool {
	answered := false
	for _, t := range c.between(proposal, yes) {
		answered = answered || t.side == yes.turn.side
		if t.side != proposal.turn.side {
			continue
		}
		for _, newer := range c.rowsIn(t) {
			revises := cue.Change(newer.words()) != nil || cue.Conflict(c.figures(newer.excerpt), c.figures(proposal.excerpt))
			if newer.status == candidate.Proposed && (answered || revises) {
				return true
			}
		}
	}
	return false
}

func (c *checker) between(earlier, later *row) []*turn {
	return c.turns[min(earlier.turn.order+1, later.turn.order):later.turn.order]
}
