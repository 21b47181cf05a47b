package lettercheck

import (
	"slices"

	"t2l/internal/party"
	"t2l/internal/proof/evidence"
	"t2l/verify"
)

// groupItems finds the quotations that each item holds, in the order written.
// In version 2 a paragraph is an item, so that the relations tested are among the words that a reader sees together.
func (c *checker) groupItems() {
	c.itemOf = make([]int, len(c.record.Quotations))
	c.items = [][]int{nil}
	if c.record.Version == 1 {
		c.groupByNumber()
		return
	}
	if c.record.Kind == evidence.Chronology {
		c.groupHistories()
		return
	}
	for _, l := range c.lines {
		if l.Role != evidence.Item {
			continue
		}
		var steps []int
		for n := l.Of - 1; n < l.Of-1+l.Steps; n++ {
			steps, c.itemOf[n] = append(steps, n), len(c.items)
		}
		c.items = append(c.items, steps)
	}
}

func (c *checker) groupByNumber() {
	byNumber := map[string]int{}
	// Version 1 records an undertaking before what led to it.
	for _, part := range [...]evidence.Part{evidence.Replaced, evidence.Proposal, evidence.Undertaking, evidence.OpenPoint, evidence.Withdrawal} {
		for n, q := range c.record.Quotations {
			if q.Part != part {
				continue
			}
			if byNumber[q.Item] == 0 {
				byNumber[q.Item], c.items = len(c.items), append(c.items, nil)
			}
			c.itemOf[n] = byNumber[q.Item]
			c.items[c.itemOf[n]] = append(c.items[c.itemOf[n]], n)
		}
	}
}

// sameItem returns the indexes of the quotations in quotation n's item.
func (c *checker) sameItem(n int) []int { return c.items[c.itemOf[n]] }

// earlier returns the quotations that come before quotation n in its item.
func (c *checker) earlier(n int) []int {
	return c.sameItem(n)[:max(0, slices.Index(c.sameItem(n), n))]
}

// kindOf returns what the letter makes of quotation n.
func (c *checker) kindOf(n int) verify.StepKind {
	has := func(part evidence.Part) bool {
		return slices.ContainsFunc(c.earlier(n), func(i int) bool { return c.record.Quotations[i].Part == part })
	}
	switch part := c.record.Quotations[n].Part; {
	case part == evidence.Undertaking && has(evidence.Proposal):
		return verify.StepAcceptance
	case part == evidence.Undertaking && has(evidence.Replaced):
		return verify.StepChange
	case part == evidence.Undertaking, part == evidence.Replaced, part == evidence.OpenPoint:
		return verify.StepStatement
	default:
		return verify.StepKind(part)
	}
}

// states reports words that give an item its terms, as against those that only stand beside it.
func (c *checker) states(n int) bool {
	switch c.kindOf(n) {
	case verify.StepProposal, verify.StepStatement, verify.StepAcceptance, verify.StepChange:
		return true
	}
	return false
}

// proposalOf returns the index of the words that quotation n says yes to, or -1.
func (c *checker) proposalOf(n int) int {
	if c.kindOf(n) != verify.StepAcceptance {
		return -1
	}
	for _, i := range slices.Backward(c.earlier(n)) {
		proposal, yes := c.found[i], c.found[n]
		// Words that are not in the mail have been reported already.
		answerable := proposal == nil || yes == nil ||
			proposal.message.From != yes.message.From && (proposal.thread != yes.thread || proposal.turn < yes.turn)
		if answerable && c.states(i) && c.kindOf(i) != verify.StepAcceptance {
			return i
		}
	}
	return -1
}

// replacedBy returns the index of the next words with which quotation n's own side gave the item its terms, or -1.
func (c *checker) replacedBy(n int) int {
	if kind := c.kindOf(n); !c.states(n) || kind == verify.StepProposal {
		return -1
	}
	for _, i := range c.sameItem(n)[min(len(c.earlier(n))+1, len(c.sameItem(n))):] {
		switch kind := c.kindOf(i); {
		case c.found[i] == nil:
		case kind == verify.StepChange,
			kind == verify.StepStatement && party.Same(c.found[i].message.From, c.found[n].message.From),
			kind == verify.StepAcceptance && c.proposalOf(i) > n && c.record.Version > 1:
			return i
		}
	}
	return -1
}

// objectionTo returns the objection that directly follows quotation n in its item, or nil.
func (c *checker) objectionTo(n int) *excerpt {
	if next := n + 1; next < len(c.found) && c.itemOf[next] == c.itemOf[n] && c.kindOf(next) == verify.StepObjection {
		return c.found[next]
	}
	return nil
}
