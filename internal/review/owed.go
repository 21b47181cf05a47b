package review

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"t2l/internal/review/commitments"
	"t2l/internal/store"
)

// Owed is the commitments of a desk's threads.
type Owed struct {
	commitments.Listing
	// Pending counts the threads that there was no time to examine, and Failed those that could not be.
	Pending, Failed int
}

// Commitments lists the rows of every thread that the desk offers. It calls no model. It examines new
// threads only until the deadline, if there is one, and the next call goes on from there.
func (d *Desk) Commitments(ctx context.Context, q commitments.Query, deadline time.Time) (Owed, error) {
	var owed Owed
	var all []commitments.Commitment
	local, err := d.shelf.localEntries(ctx)
	if err != nil {
		return Owed{}, err
	}
	progress, err := readProgress(ctx, d.db)
	if err != nil {
		return Owed{}, err
	}
	isLocal := map[string]bool{}
	for _, entry := range local {
		isLocal[entry.ID] = true
		seen := d.shelf.lastSeen(entry.ID)
		switch current := seen.messages == entry.Messages && !progress[store.Key(entry.ID)].at.After(seen.at); {
		case current:
			all = append(all, seen.commitments...)
		case !deadline.IsZero() && time.Now().After(deadline):
			owed.Pending++
		default:
			if v, err := d.Open(ctx, entry.ID); err != nil {
				owed.Failed++
			} else {
				all = append(all, v.commitments...)
			}
		}
	}
	if d.shelf.Queue {
		if err := Relist(ctx, d.db); err != nil {
			owed.Failed++
		}
		if len(local) == 0 {
			owed.Listing, err = commitments.Stored(ctx, d.db, q)
			return owed, err
		}
		whole := q
		whole.Offset, whole.Limit = 0, 0
		stored, err := commitments.Stored(ctx, d.db, whole)
		if err != nil {
			return Owed{}, err
		}
		all = append(all, slices.DeleteFunc(stored.Commitments, func(c commitments.Commitment) bool { return isLocal[c.Thread] })...)
	}
	owed.Listing = commitments.Choose(all, q)
	return owed, ctx.Err()
}

// localEntries returns, the latest first, the threads whose fullest copy is not the daemon's.
func (s *shelf) localEntries(ctx context.Context) ([]*Entry, error) {
	s.mu.Lock()
	none := len(s.archived)+len(s.dropped) == 0
	s.mu.Unlock()
	if none {
		return nil, nil
	}
	entries, err := s.entries(ctx)
	var local []*Entry
	for _, entry := range entries {
		if entry.Origin != FromQueue {
			local = append(local, entry)
		}
	}
	slices.SortFunc(local, func(a, b *Entry) int { return cmp.Or(b.Last.Compare(a.Last), strings.Compare(a.ID, b.ID)) })
	return local, err
}

func (s *shelf) lastSeen(threadID string) noted {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen[store.Key(threadID)]
}
