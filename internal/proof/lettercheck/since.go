package lettercheck

import (
	"context"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/proof/evidence"
	"t2l/verify"
)

// reportChanges notes the undertakings that later mail changed, as the built-in engine and the verifier read it.
func (c *checker) reportChanges(ctx context.Context) error {
	for _, t := range c.threads {
		judged, err := extract.NewBuiltin().Extract(ctx, t)
		if err != nil {
			return err
		}
		undertakings := map[int]*excerpt{}
		for i, e := range c.found {
			if e != nil && e.thread == t && c.record.Quotations[i].Part == evidence.Undertaking {
				undertakings[i] = e
			}
		}
		// The verifier looks for later words by itself, but only for the rows that it is given.
		claims := judged.Candidates
		for i := range c.found {
			if e := undertakings[i]; e != nil {
				claims = append(claims, candidate.Candidate{MessageID: e.message.ID, Status: candidate.Firm, Quote: e.text()})
			}
		}
		rows := verify.Check(t, claims, verify.Options{}).Rows()
		for i, q := range c.record.Quotations {
			if e := undertakings[i]; e != nil {
				c.reportChange("item "+q.Item, e, rows)
			}
		}
	}
	return nil
}

func (c *checker) reportChange(place string, e *excerpt, rows []verify.Row) {
	for _, row := range rows {
		if row.Place.Turn != e.turn || !strings.Contains(row.Quote, e.text()) {
			continue
		}
		if next := slices.IndexFunc(rows, func(other verify.Row) bool { return other.ID == row.ReplacedBy }); next >= 0 {
			c.note(place, "Superseded since. %s later wrote: “%s”", rows[next].From, rows[next].Quote)
		} else if row.Withdrawn != nil {
			c.note(place, "Superseded since. It was withdrawn with the words: “%s”", row.Withdrawn.Quote)
		} else if doubt := slices.IndexFunc(row.Flags, func(flag string) bool { return strings.Contains(flag, "change it") }); doubt >= 0 {
			c.note(place, "Perhaps superseded since: %s", row.Flags[doubt])
		}
	}
}
