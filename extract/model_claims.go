package extract

import (
	"cmp"
	"slices"
	"strings"

	"t2l/candidate"
)

// claim is a candidate whose links still point at words, so that it can be merged with those of other answers.
type claim struct {
	words  claimedWords
	status candidate.Status
	due    string
	doubt  string
	minor  bool

	accepts                                              []claimedWords
	replacedBy, withdrawnBy, repeats, doneBy, objectedBy claimedWords
}

func (c *claim) accept(proposal claimedWords) {
	if !slices.Contains(c.accepts, proposal) {
		c.accepts = append(c.accepts, proposal)
	}
}

// changedBy reports whether words could replace or withdraw c.
func (c *claim) changedBy(words claimedWords) bool {
	return c.words.line != nil && words.line != nil && words.line.canChange(c.words.line)
}

func (c *claim) changed() bool { return c.changedBy(c.replacedBy) || c.changedBy(c.withdrawnBy) }

func (c *claim) speaksForSender() bool {
	return c.status != candidate.Proposed && c.status != candidate.SecondHand
}

// overlaps reports whether one quote holds the other, in the same sentence.
func (c *claim) overlaps(words claimedWords) bool {
	if c.words.line == nil {
		return c.words == words
	}
	return c.words.line == words.line && (strings.Contains(c.words.Quote, words.Quote) || strings.Contains(words.Quote, c.words.Quote))
}

// claimSet is what a model has said of a thread so far.
type claimSet []*claim

// add merges the answer about one part. Of sentences before that part, only what became of them is news.
func (s *claimSet) add(answered []*claim, part []*transcriptLine) {
	before := *s
	for _, c := range answered {
		same := slices.IndexFunc(*s, func(known *claim) bool { return known.words == c.words })
		switch line := c.words.line; {
		case line != nil && line.number > part[len(part)-1].number:
			// The model has not seen that sentence yet.
		case line != nil && line.number < part[0].number:
			before.update(c)
		case same < 0:
			*s = append(*s, c)
		default:
			(*s)[same].merge(c)
		}
	}
}

// merge takes a second opinion on the same words. Firm gives way to any other status.
func (c *claim) merge(other *claim) {
	if c.status == candidate.Firm {
		c.status = other.status
	}
	if !c.changed() && other.changed() {
		c.replacedBy, c.withdrawnBy = other.replacedBy, other.withdrawnBy
	}
	for _, proposal := range other.accepts {
		c.accept(proposal)
	}
	c.doneBy, c.objectedBy = cmp.Or(c.doneBy, other.doneBy), cmp.Or(c.objectedBy, other.objectedBy)
}

// update takes what a later part shows of an earlier sentence, which was seen there out of its context.
func (s claimSet) update(later *claim) {
	for _, known := range s.at(later.words) {
		if later.status == candidate.Superseded {
			known.merge(later)
		}
		known.doneBy, known.objectedBy = cmp.Or(known.doneBy, later.doneBy), cmp.Or(known.objectedBy, later.objectedBy)
	}
}

// addRepairs takes from a repair the links that orphans lack, and the claims that those lead to.
func (s *claimSet) addRepairs(answered []*claim) {
	for i := 0; i < len(*s); i++ {
		orphan := (*s)[i]
		for _, c := range answered {
			if s.orphaned(orphan) && c.changed() && orphan.overlaps(c.words) {
				orphan.replacedBy, orphan.withdrawnBy = c.replacedBy, c.withdrawnBy
			}
		}
		if orphan.status == candidate.Superseded && orphan.changedBy(orphan.replacedBy) && s.at(orphan.replacedBy) == nil {
			*s = append(*s, claimSet(answered).at(orphan.replacedBy)...)
		}
	}
}

// at returns the claims on some words.
func (s claimSet) at(words claimedWords) claimSet {
	var found claimSet
	for _, c := range s {
		if c.overlaps(words) {
			found = append(found, c)
		}
	}
	return found
}

// firmAndProposed returns the firm and the proposed sentences before sentence n.
func (s claimSet) firmAndProposed(n int) (firm, proposed []*transcriptLine) {
	with := func(status candidate.Status) []*transcriptLine {
		return s.lines(func(c *claim) bool { return c.status == status && c.words.line.number < n })
	}
	return with(candidate.Firm), with(candidate.Proposed)
}

func (s claimSet) orphans() []*transcriptLine { return s.lines(s.orphaned) }

func (s claimSet) orphaned(c *claim) bool {
	return c.status == candidate.Superseded && c.words.line != nil && !s.replaced(c) && !c.changedBy(c.withdrawnBy)
}

// replaced reports whether c's replacement can be one: hearsay changes nothing, and nor does a proposal without its yes.
func (s claimSet) replaced(c *claim) bool {
	replacements := s.at(c.replacedBy)
	if c.changedBy(c.replacedBy) && (replacements == nil || slices.ContainsFunc(replacements, (*claim).speaksForSender)) {
		return true
	}
	// The model may point at the promiser's own request, or at the yes to it.
	for _, yes := range s {
		for _, request := range yes.accepts {
			if c.changedBy(request) && (request.line == c.replacedBy.line || yes.overlaps(c.replacedBy)) {
				return true
			}
		}
	}
	return false
}

func (s claimSet) lines(keep func(*claim) bool) []*transcriptLine {
	var lines []*transcriptLine
	for _, c := range s {
		if c.words.line != nil && keep(c) {
			lines = append(lines, c.words.line)
		}
	}
	return inThreadOrder(lines)
}
