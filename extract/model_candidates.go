package extract

import (
	"slices"
	"strconv"

	"t2l/candidate"
)

const (
	doubtUnlisted  = "the model named these words as a replacement, but did not say that they are firm"
	doubtChanged   = "the model called these words firm, but also said that later words change them"
	doubtWhose     = "more than one party wrote these words, and the model did not say whose it meant"
	doubtAmbiguous = "the sentence that these words accept makes several proposals, and the model did not say which"
)

// candidates gives each claim an id, and adds those that are only linked to. A yes is given once for each proposal.
func (s claimSet) candidates() []candidate.Candidate {
	var found []candidate.Candidate
	for i := 0; i < len(s); i++ {
		c := s[i]
		next := candidate.Candidate{
			ID: strconv.Itoa(i + 1), MessageID: c.words.MessageID, Quote: c.words.Quote, Status: c.status, Due: c.due, Doubt: c.doubt,
			Minor: c.minor, Done: c.doneBy.orNil(), Objected: c.objectedBy.orNil(),
		}
		accepted, sole := s.linkAccepted(c)
		if !sole {
			next.Doubt = doubtAmbiguous
		}
		if c.repeats.given() {
			next.Repeats, _ = s.link(&claim{words: c.repeats, status: c.status})
		}
		switch {
		case c.status == candidate.Firm && c.changed():
			next.Doubt = doubtChanged
		case c.status != candidate.Superseded:
		case c.withdrawnBy.given() && !s.replaced(c):
			next.Withdrawn = c.withdrawnBy.orNil()
		case c.replacedBy.given():
			next.ReplacedBy, _ = s.link(&claim{words: c.replacedBy, status: candidate.Firm, doubt: doubtUnlisted})
		}
		if len(accepted) == 0 {
			found = append(found, next)
		}
		for _, id := range accepted {
			next.Accepts = id
			found = append(found, next)
		}
	}
	return found
}

// linkAccepted returns the ids of the proposals that c accepts, and whether each was the only one in its sentence.
func (s *claimSet) linkAccepted(c *claim) (ids []string, sole bool) {
	if !c.speaksForSender() {
		return nil, true
	}
	sole = true
	for _, proposal := range c.accepts {
		id, only := s.link(&claim{words: proposal, status: candidate.Proposed})
		ids, sole = append(ids, id), sole && only
	}
	return ids, sole
}

// link returns the id of the claim on wanted's words, adding wanted if there is none. Where a sentence
// has several, it prefers wanted's status, and reports whether that left only one.
func (s *claimSet) link(wanted *claim) (id string, sole bool) {
	found := s.at(wanted.words)
	if found == nil {
		*s = append(*s, wanted)
		return strconv.Itoa(len(*s)), true
	}
	if fitting := slices.DeleteFunc(slices.Clone(found), func(c *claim) bool { return c.status != wanted.status }); len(fitting) > 0 {
		found = fitting
	}
	return strconv.Itoa(slices.Index(*s, found[0]) + 1), len(found) == 1
}
