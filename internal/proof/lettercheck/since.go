package lettercheck

import (
	"slices"

	"t2l/verify"
)

// reportChanges notes the items that later mail changed, as the built-in engine and the verifier read it.
func (c *checker) reportChanges() {
	for _, steps := range c.items {
		if len(steps) == 0 {
			continue
		}
		// An item that ends in a doubt or an objection has told the reader already.
		last := steps[len(steps)-1]
		if e := c.found[last]; e != nil && c.states(last) && isNumber(c.record.Quotations[last].Item) {
			c.reportChange(c.placeOf(last), e, c.read(e.thread, premise{withEngine: true}))
		}
	}
}

func (c *checker) reportChange(place string, e *excerpt, r *reading) {
	row := r.rowOf(e)
	next, replaced := r.byID[row.ReplacedBy]
	doubt := slices.Index(row.FlagCodes, "changed-later")
	switch {
	case replaced && c.shows(verify.Quotation{MessageID: next.MessageID, Text: next.Quote}, nil):
	case replaced:
		c.note(place, "Superseded since. %s later wrote: “%s”", next.From, next.Quote)
	case row.Withdrawn != nil:
		c.note(place, "Superseded since. It was withdrawn with the words: “%s”", row.Withdrawn.Quote)
	case doubt >= 0:
		c.note(place, "Perhaps superseded since: %s", row.Flags[doubt])
	}
}
