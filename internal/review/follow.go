package review

import (
	"context"
	"slices"

	"t2l/internal/pipeline"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
)

// Follow returns a thread's rows as its review shows them, with the marks on those that are done.
// A model's result that a review has kept takes the place of the findings. It changes nothing.
func Follow(ctx context.Context, db store.Querier, p *pipeline.Pipeline, found *pipeline.Findings) (commitments.Thread, error) {
	result, err := readResult(ctx, db, fingerprint(found.Thread))
	if err != nil {
		return commitments.Thread{}, err
	}
	if result != nil {
		found = p.Verify(found.Thread, *result)
	}
	log, err := readLog(ctx, db, found.Thread)
	if err != nil {
		return commitments.Thread{}, err
	}
	log = slices.DeleteFunc(log, func(d Decision) bool { return d.Kind == proposed })
	p, found = asSender(p, found, log)
	s, err := stand(found, log)
	if err != nil {
		return commitments.Thread{}, err
	}
	return s.followed(p.Settings.Me), nil
}

// FollowStored is Follow for a thread that the daemon has stored. It runs no engine.
func FollowStored(ctx context.Context, db store.Querier, e *store.Examined) (commitments.Thread, error) {
	p := withMe(&pipeline.Pipeline{}, e.Me)
	return Follow(ctx, db, p, p.Verify(e.Thread, e.Result))
}

// Relist brings the stored list of commitments up to date with the stored threads and decisions.
// Call it after saving a thread. It costs one look-up if nothing has changed.
func Relist(ctx context.Context, db *store.DB) error {
	return commitments.Refresh(ctx, db, FollowStored)
}

// Followed returns the view's rows, with the marks on those that are done.
func (v *View) Followed() commitments.Thread { return v.standing.followed(v.Me) }

func (s *standing) followed(me []string) commitments.Thread {
	t := commitments.Thread{Mail: s.found.Thread, Rows: s.rows, Me: me, Done: map[string]commitments.Mark{}}
	t.Unsettled = len(s.decided.Report.Problems()) > 0
	for id, d := range s.done {
		t.Done[id] = commitments.Mark{By: d.By, At: d.At}
	}
	return t
}
