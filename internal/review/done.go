package review

import (
	"context"
	"fmt"
	"slices"

	"t2l/verify"
)

// MarkDone marks a row done, or with off takes the mark back. It needs no revision: a row's id fixes
// its words, and one that is no longer ticked is refused.
func (r *Reviews) MarkDone(ctx context.Context, threadID, by, rowID string, off bool) (Row, error) {
	v, err := r.commit(ctx, threadID, by, func(v *View) (change, error) {
		decisions, err := v.markDone(Action{Row: rowID, Off: off})
		return change{decisions: decisions}, err
	})
	if err != nil {
		return Row{}, err
	}
	row, _ := v.Row(rowID)
	return row, nil
}

func (v *View) markDone(a Action) ([]Decision, error) {
	row, ok := v.Row(a.Row)
	switch {
	case !ok:
		return nil, fmt.Errorf("no row has the id %q", a.Row)
	case a.Off:
		return v.reopen(a.Row), nil
	case row.Done != nil:
		return nil, nil
	case !row.Ticked:
		return nil, refusal(fmt.Sprintf("row %s is not ticked, so nobody is known to owe it; only a ticked row can be marked done", row.ID))
	}
	return []Decision{{Kind: Done, Row: wordsOf(row.Row)}}, nil
}

// reopen takes back the mark on a row that is done.
func (v *View) reopen(id string) []Decision {
	if d, ok := v.replay.done[id]; ok {
		return []Decision{{Kind: Done, Row: d.Row, Off: true}}
	}
	return nil
}

// outlastsLetters reports a decision that is no part of a letter's version, so that restoring one leaves it alone.
func (d Decision) outlastsLetters() bool { return d.Kind == proposed || d.Kind == Done }

// retireDone unticks the rows that are done. One that is not ticked anyway is left alone, since dropping
// a superseded row would settle it, and take it out of its replacement's history.
func (s *replay) retireDone() error {
	s.done = map[string]Decision{}
	var retired []string
	for _, d := range s.stored {
		if d.Kind != Done {
			continue
		}
		same, found := d.Row.in(s.rows)
		for _, row := range s.rows {
			// A longer quote may hold a second promise, which nobody has called done.
			if found && row.ID == same.ID || !found && d.Row.overlaps(row) && len(row.Quote) <= len(d.Row.Quote) {
				s.done[row.ID] = d
				if row.Ticked {
					retired = append(retired, row.ID)
				}
			}
		}
	}
	if len(retired) == 0 {
		return nil
	}
	return s.try(func(d *verify.Decisions) { d.Keep, d.Drop = without(d.Keep, retired), slices.Concat(d.Drop, retired) })
}
