// Package storetest runs a test on each engine of the store: on SQLite always, and on a real
// PostgreSQL, started on loopback, where one is installed. With CI=true it must be.
package storetest

import (
	"testing"

	"t2l/internal/store"
	"t2l/internal/testkit"
)

// Run runs the test once for each engine, on an empty store.
func Run(t *testing.T, test func(t *testing.T, db *store.DB)) {
	t.Helper()
	Places(t, func(t *testing.T, place string) { test(t, Open(t, place)) })
}

// Places runs the test once for each engine, with an unused value for T2L_STATE.
func Places(t *testing.T, test func(t *testing.T, place string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, t.TempDir()) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Open opens a store until the test ends.
func Open(t testing.TB, place string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), place)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, db.Close()) })
	return db
}
