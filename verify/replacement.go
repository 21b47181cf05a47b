package verify

import (
	"fmt"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
)

// linkReplacements follows each superseded row to the later words that changed it. Links only
// ever point forwards, so a chain ends in a live row, a withdrawal or an unsettled row.
func (c *checker) linkReplacements() {
	for _, r := range c.rows {
		fault := c.linkReplacement(r)
		switch {
		case r.status == candidate.Superseded:
			r.unsettled = fault
		case r.status == candidate.Firm && fault == "":
			r.status = candidate.Superseded
		case r.status == candidate.Firm && fault != noReplacement:
			r.flag("the engine says that it was changed, but %s", fault)
		default:
			r.replacedBy, r.withdrawal = nil, nil
		}
		if r.replacedBy != nil {
			r.replacedBy.replaces = append(r.replacedBy.replaces, r)
		}
	}
}

const noReplacement = "nothing is given as replacing it"

// linkReplacement returns why no link holds, or "".
func (c *checker) linkReplacement(r *row) string {
	if id, ok := c.decisions.ReplacedBy[r.id]; ok {
		r.linkedByPerson = true
		return r.replaceWith(c.byID[id])
	}
	fault := noReplacement
	for _, claim := range r.claims {
		if claim.ReplacedBy != "" && fault != "" {
			fault = r.replaceWith(c.byClaim[claim.ReplacedBy])
		}
		if claim.Withdrawn != nil && fault != "" {
			fault = c.withdraw(r, *claim.Withdrawn)
		}
	}
	return fault
}

func (r *row) replaceWith(next *row) string {
	if next == nil {
		return "its replacement is not in the mail"
	}
	if fault := r.changeFault(next.excerpt, "replacement"); fault != "" {
		return fault
	}
	if next.status == candidate.Proposed || next.status == candidate.SecondHand {
		return fmt.Sprintf("its replacement is %s, which changes nothing", next.status)
	}
	r.replacedBy = next
	return ""
}

func (c *checker) withdraw(r *row, words candidate.Words) string {
	fault := "the words that withdraw it are not in the mail"
	places, _ := c.locate(words)
	for _, place := range places {
		place = widen(place, nil)
		if fault = r.changeFault(place, "withdrawal"); fault == "" {
			r.withdrawal = &place
			break
		}
	}
	return fault
}

func (r *row) changeFault(change excerpt, kind string) string {
	switch {
	case !sameParty(r.turn, change.turn):
		return fmt.Sprintf("its %s comes from another party", kind)
	case !change.follows(r.excerpt):
		return fmt.Sprintf("its %s was not written after it", kind)
	}
	return ""
}

// changeReach is how far before new terms their reason is sought, in bytes.
const changeReach = 300

// looselyReplaced reports a link that nothing in the words bears out, and that no person made.
func (r *row) looselyReplaced() bool {
	next := r.replacedBy
	if next == nil || r.linkedByPerson {
		return false
	}
	nearby := excerpt{next.passage, prose.Span{Start: next.Start - changeReach, End: next.End + changeReach/2}}
	return cue.Unrelated(r.words(), next.words(), nearby.words())
}

// change returns the words that replaced or withdrew the row, or nil.
func (r *row) change() *excerpt {
	if r.replacedBy != nil {
		return &r.replacedBy.excerpt
	}
	return r.withdrawal
}

func (r *row) isUnsettled() bool { return r.unsettled != "" && !r.dropped }

func (c *checker) problems() []string {
	var problems []string
	for _, r := range c.rows {
		if r.isUnsettled() {
			problems = append(problems, fmt.Sprintf("Row %s (%s) is superseded, but %s. Read the thread, then settle it with --drop %[1]s.",
				r.id, r.cited(), r.unsettled))
		}
	}
	return problems
}
