package verify

import (
	"slices"

	"t2l/candidate"
	"t2l/internal/lang/cue"
)

// linkAcceptances keeps a link only where the words can be a yes to the other side's words.
// A letter prints the proposal as agreed, so a wrong link is a false promise too.
func (c *checker) linkAcceptances() {
	for _, r := range c.rows {
		if r.status != candidate.Firm && r.status != candidate.Superseded {
			continue
		}
		fault := "it points at no proposal"
		for _, claim := range r.claims {
			if claim.Accepts == "" || r.accepts != nil {
				continue
			}
			proposal := c.byClaim[claim.Accepts]
			if fault = c.acceptanceFault(r, proposal); fault == "" {
				r.accepts = proposal
			} else if cue.Assent(r.words()) != nil && (isPlainlyFalse(r, proposal) || declines(r.words()) || cue.Acknowledgement(r.words()) != nil) {
				r.flag("it reads as an acceptance, but %s", fault)
			}
		}
		if r.accepts == nil && cue.IsBare(r.words(), c.names) && (cue.Assent(r.words()) != nil || cue.Undertaking(r.words()) == nil) {
			r.flag("it reads as an acceptance, but %s", fault)
		}
		if r.accepts != nil {
			c.doubtAcceptance(r)
		}
	}
}

// isPlainlyFalse tells a link that cannot be true from one that is only unproven.
func isPlainlyFalse(r, proposal *row) bool {
	return proposal == nil || proposal.turn.side == r.turn.side || !r.follows(proposal.excerpt)
}

func (c *checker) acceptanceFault(r, proposal *row) string {
	switch {
	case proposal == nil:
		return "what it accepts is not in the mail"
	case proposal.turn.side == r.turn.side:
		return "it points at the speaker's own proposal"
	case !r.follows(proposal.excerpt):
		return "what it accepts was written after it"
	case proposal.status == candidate.Superseded:
		return "what it accepts was changed or withdrawn"
	case cue.Courtesy(proposal.words()) != nil && c.topic(proposal.excerpt).IsEmpty(), cue.Enquiry(proposal.words()) != nil:
		return "it points at no proposal"
	case c.isLookAlike(proposal.turn.From):
		return "what it accepts comes from a look-alike address"
	case cue.Injection(proposal.paragraph().words()) != nil:
		return "what it accepts stands among instructions to software"
	case !c.received(r.turn.party, proposal.turn):
		return "the speaker was not sent what it accepts"
	case c.contradicts(r.excerpt, proposal):
		return "its terms are not those proposed"
	case !c.answers(r, proposal):
		return "nothing in it says yes to that proposal"
	case cue.IsBare(r.words(), c.names) && c.overtaken(proposal, r):
		return "a newer proposal had been made since"
	case c.withdrawnBefore(proposal, r):
		return "what it accepts had been changed or withdrawn"
	}
	return ""
}

func (c *checker) rowsIn(t *turn) []*row {
	at := func(order int) int {
		i, _ := slices.BinarySearchFunc(c.rows, order, func(r *row, order int) int { return r.turn.order - order })
		return i
	}
	return c.rows[at(t.order):at(t.order+1)]
}

func (c *checker) doubtAcceptance(r *row) {
	if next, ok := c.reservedAfter(r); ok {
		r.flag("the next sentence qualifies it: %s", next.cited())
	}
	// Terms that the accepter could have typed must stay out of a ticked row.
	if !r.accepts.turn.Hearsay() || r.turn.Hearsay() || c.decisions.TrustHistory {
		return
	}
	if cue.IsBare(r.words(), c.names) {
		r.flag("what it accepts is known only from a quotation; --trust-history allows that")
		return
	}
	r.accepts = nil
}
