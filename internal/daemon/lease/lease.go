// Package lease gives each account to one daemon at a time. A lease is a lock that ends with its
// process, so a daemon that is killed hands over at once and no clock is trusted.
package lease

import (
	"context"
	"crypto/sha256"
	"encoding/binary"

	"t2l/internal/store"
)

// Manager hands out the leases of one daemon. It is not safe for concurrent use.
// After any error every lease must be taken as lost: stop the work, and Close.
type Manager interface {
	// Share returns those of the accounts that this daemon should hold, so that several daemons divide them.
	// It must be called every few seconds, to show that this one is alive.
	Share(ctx context.Context) (map[string]bool, error)
	// Take reports false if another daemon holds the account.
	Take(ctx context.Context, account string) (bool, error)
	Release(ctx context.Context, account string) error
	// Close releases every lease.
	Close() error
}

// Open returns a manager for a daemon that can serve the accounts. One that is only passing, and
// offers to serve none, can still take any that is free.
func Open(ctx context.Context, db *store.DB, accounts []string) (Manager, error) {
	if db.Postgres() {
		return openSession(ctx, db, accounts)
	}
	return newFiles(db.Folder(), accounts), nil
}

func hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}
