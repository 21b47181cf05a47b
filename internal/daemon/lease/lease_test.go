package lease_test

import (
	"fmt"
	"testing"
	"time"

	"t2l/internal/daemon/lease"
	"t2l/internal/store"
	"t2l/internal/store/storetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, db *store.DB, accounts ...string) lease.Manager {
	manager := must(lease.Open(t.Context(), db, accounts))
	t.Cleanup(func() { _ = manager.Close() })
	return manager
}

func TestALeaseHasOneHolder(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		ctx, first, second := t.Context(), open(t, db), open(t, db)
		if !must(first.Take(ctx, "tom")) || must(second.Take(ctx, "tom")) || !must(second.Take(ctx, "ruth")) {
			t.Fatal("each account should go to the first that asks")
		}
		if err := first.Release(ctx, "tom"); err != nil || !must(second.Take(ctx, "tom")) {
			t.Fatalf("a released lease is not free: %v", err)
		}
		if err := second.Close(); err != nil {
			t.Fatal(err)
		}
		for tries := 0; !must(first.Take(ctx, "ruth")); tries++ {
			if time.Sleep(10 * time.Millisecond); tries > 3000 {
				t.Fatal("a lease outlived its manager")
			}
		}
	})
}

func TestDaemonsOnPostgresDivideTheAccountsThatTheyBothKnow(t *testing.T) {
	db := storetest.Open(t, storetest.Postgres(t))
	var accounts []string
	for i := range 50 {
		accounts = append(accounts, fmt.Sprint("user", i))
	}
	first, second := open(t, db, append(accounts, "alone")...), open(t, db, accounts...)
	one, other, mine := must(first.Share(t.Context())), must(second.Share(t.Context())), 0
	for _, account := range accounts {
		if one[account] == other[account] {
			t.Errorf("%s goes to both or neither", account)
		} else if one[account] {
			mine++
		}
	}
	if mine == 0 || mine == len(accounts) || !one["alone"] {
		t.Errorf("the first has %d of those that both know, and its own: %v", mine, one["alone"])
	}
}
