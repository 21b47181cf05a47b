package commitments_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/internal/review/reviewtest"
	"t2l/internal/store"
	"t2l/internal/store/storetest"
	"t2l/mailbox/thread"
)

func save(t *testing.T, db *store.DB, mail *thread.Thread, claims []candidate.Candidate) {
	t.Helper()
	examined := &store.Examined{Listing: store.Listing{Account: "work"}, Me: []string{me}, Thread: mail, Result: extract.Result{Engine: "built-in", Candidates: claims}}
	must(t, db.Tx(t.Context(), func(tx *store.Tx) error { return tx.SaveThread(t.Context(), examined) }))
}

func expect(t *testing.T, db *store.DB, q commitments.Query, want ...string) []commitments.Commitment {
	t.Helper()
	listing, err := commitments.Stored(t.Context(), db, q)
	must(t, err)
	if got := quotes(listing.Commitments); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	return listing.Commitments
}

func TestTheListFollowsMailAndDecisions(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		ctx, messages, open := t.Context(), reviewtest.Pumps(), commitments.Query{}
		early := []candidate.Candidate{claim(1, candidate.Firm, reviewtest.First), claim(2, candidate.Firm, reviewtest.Payment)}
		save(t, db, parse(t, messages[:3]...), early)
		must(t, review.Relist(ctx, db))
		expect(t, db, open, reviewtest.Payment, reviewtest.First)

		save(t, db, parse(t, messages...), reviewtest.Claims())
		must(t, review.Relist(ctx, db))
		expect(t, db, open, reviewtest.Payment, reviewtest.Moved)

		// The person decides on an older copy of the thread, in a file.
		source, candidates := reviewtest.Files(t, messages[:3], early)
		reviews := reviewtest.Reviews(t, db, source, candidates)
		decide := func(a review.Action) {
			t.Helper()
			view, err := reviews.Open(ctx, reviewtest.MessageID(0))
			must(t, err)
			_, err = reviews.Decide(ctx, view.By("Ann"), a)
			must(t, err)
		}
		payment := reviewtest.RowID(t, reviewtest.Payment)
		decide(review.Action{Kind: review.Done, Row: payment})
		expect(t, db, open, reviewtest.Moved)
		expect(t, db, commitments.Query{State: commitments.Finished}, reviewtest.Payment)
		decide(review.Action{Kind: review.Done, Row: payment, Off: true})
		expect(t, db, open, reviewtest.Payment, reviewtest.Moved)
		decide(review.Action{Kind: review.Untick, Row: payment})
		expect(t, db, commitments.Query{State: commitments.Either}, reviewtest.Moved)

		save(t, db, parse(t, append(messages, says(them, "Sorry, we cannot ship the pumps after all."))...), reviewtest.Claims())
		must(t, review.Relist(ctx, db))
		if c := expect(t, db, open, reviewtest.Moved)[0]; !c.InDoubt || !strings.Contains(c.Beside[0].Quote, "cannot ship") {
			t.Errorf("a promise in doubt lacks the later words: %+v", c)
		}
	})
}

func TestARefreshThatFailsIsMadeGoodByTheNext(t *testing.T) {
	db := storetest.Open(t, t.TempDir())
	save(t, db, parse(t, reviewtest.Pumps()...), reviewtest.Claims())
	broken := errors.New("broken")
	if err := commitments.Refresh(t.Context(), db, func(context.Context, store.Querier, *store.Examined) (commitments.Thread, error) {
		return commitments.Thread{}, broken
	}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	must(t, review.Relist(t.Context(), db))
	expect(t, db, commitments.Query{}, reviewtest.Payment, reviewtest.Moved)
}

func TestFilesAndTheStoreAnswerAlike(t *testing.T) {
	const (
		ship, pay, undated = "We will ship the pumps on 10 March.", "We will pay 40% by 6 March.", "We will repaint the Café door."
		price, yes         = "I propose £900 a year.", "Agreed."
	)
	mail := parse(t, says(them, ship+"\n\n"+undated), says(me, pay), says(them, price), says(me, yes))
	claims := []candidate.Candidate{claim(0, candidate.Firm, ship), claim(0, candidate.Firm, undated), claim(1, candidate.Firm, pay),
		claim(2, candidate.Proposed, price), claim(3, candidate.Firm, yes)}
	claims[1].ID, claims[4].Accepts = "undated", "2"
	tenth := time.Date(2026, 3, 10, 23, 0, 0, 0, time.Local)
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		save(t, db, mail, claims)
		must(t, review.Relist(t.Context(), db))
		view, err := review.New(db, &pipeline.Pipeline{}, review.Sources{Queue: true}).Open(t.Context(), mail.ID)
		must(t, err)
		for _, c := range []struct {
			commitments.Query
			total int
			want  []string
		}{
			{commitments.Query{}, 4, []string{pay, ship, undated, yes}},
			{commitments.Query{Side: commitments.Mine}, 2, []string{pay, yes}},
			{commitments.Query{Side: commitments.Theirs}, 3, []string{ship, undated, yes}},
			{commitments.Query{Overdue: true, Today: tenth}, 1, []string{pay}},
			{commitments.Query{Party: "CALDER ben", Limit: 1}, 4, []string{pay}},
			{commitments.Query{Party: "pumps"}, 0, nil},
			{commitments.Query{Words: "cafe"}, 1, []string{undated}},
			{commitments.Query{Words: "Shipping calder"}, 1, []string{ship}},
			{commitments.Query{Words: "£900"}, 1, []string{yes}},
			{commitments.Query{Words: "0%"}, 1, []string{pay}},
			{commitments.Query{Words: "_"}, 0, nil},
			{commitments.Query{Limit: 2}, 4, []string{pay, ship}},
			{commitments.Query{Words: "will", Limit: 1}, 3, []string{pay}},
		} {
			stored, err := commitments.Stored(t.Context(), db, c.Query)
			must(t, err)
			for _, listing := range []commitments.Listing{stored, commitments.Choose(view.Tracked().Commitments(), c.Query)} {
				if got := quotes(listing.Commitments); !slices.Equal(got, c.want) || listing.Total != c.total || c.Overdue && !listing.Commitments[0].Overdue {
					t.Errorf("%+v: got %q of %d", c.Query, got, listing.Total)
				}
			}
		}
	})
}
