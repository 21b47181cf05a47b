// Package store keeps t2l's state, in SQLite or in PostgreSQL, behind one dialect of SQL.
//
// The dialect is what both engines accept: $1 for parameters, ON CONFLICT and RETURNING, and the
// types TEXT, BIGINT, BOOLEAN and BYTEA. Moments are BIGINT columns, written and scanned as [Time].
// In a migration, SERIAL_KEY is the type of a primary key that numbers itself.
// A package that stores something adds a numbered file to migrations/, and keeps its own queries.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNotFound matches the error of a look-up that found nothing.
var ErrNotFound = sql.ErrNoRows

// Querier runs SQL. Both [DB] and [Tx] are one.
type Querier interface {
	// Exec returns the number of rows changed.
	Exec(ctx context.Context, query string, args ...any) (int64, error)
	Query(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRow(ctx context.Context, query string, args ...any) *sql.Row
}

// DB is an open store. It is safe for concurrent use, by several processes too.
type DB struct {
	// SQLite has one writer, so writes queue for one connection and reads have a pool of their own.
	write, read *sql.DB
	// unsynced writes what can be made again, and so does not wait for the disk.
	unsynced *sql.DB
	// folder is empty for PostgreSQL.
	folder string
}

// Open opens the store in a folder, which it makes if need be, or at a postgres:// URL,
// and brings its schema up to date.
func Open(ctx context.Context, place string) (*DB, error) {
	var db *DB
	var err error
	switch scheme, _, isURL := strings.Cut(place, "://"); {
	case place == "":
		return nil, errors.New("there is no home folder to keep the state in; set T2L_STATE to a folder")
	case !isURL:
		db, err = openSQLite(ctx, place)
	case scheme == "postgres" || scheme == "postgresql":
		db, err = openPostgres(ctx, place)
	default:
		return nil, fmt.Errorf("cannot keep the state at a %s:// URL; set T2L_STATE to a folder or a postgres:// URL", scheme)
	}
	if err != nil {
		return nil, err
	}
	if err := db.migrate(ctx, migrations); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close closes the store.
func (db *DB) Close() error {
	return errors.Join(db.read.Close(), db.unsynced.Close(), db.write.Close())
}

// Postgres reports whether the engine is PostgreSQL.
func (db *DB) Postgres() bool { return db.folder == "" }

// Folder returns the folder that holds the SQLite file, or "" for PostgreSQL.
func (db *DB) Folder() string { return db.folder }

// SQL returns the pool that writes, for a library that brings its own queries.
func (db *DB) SQL() *sql.DB { return db.write }

// Exec implements Querier.
func (db *DB) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	count, err := changed(db.write.ExecContext(ctx, query, portable(args)...))
	return count, db.explain(err)
}

// Query implements Querier.
func (db *DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return db.read.QueryContext(ctx, query, portable(args)...)
}

// QueryRow implements Querier.
func (db *DB) QueryRow(ctx context.Context, query string, args ...any) *sql.Row {
	return db.read.QueryRowContext(ctx, query, portable(args)...)
}

// Tx runs work in a transaction, and commits unless it fails. Until it returns, work must write
// through tx alone. A transaction that writes on the strength of what it read calls [Tx.Lock] first.
func (db *DB) Tx(ctx context.Context, work func(tx *Tx) error) error {
	return db.transact(ctx, db.write, work)
}

func (db *DB) transact(ctx context.Context, pool *sql.DB, work func(tx *Tx) error) error {
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return db.explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(&Tx{tx, db.Postgres()}); err != nil {
		return db.explain(err)
	}
	return db.explain(tx.Commit())
}

// Tx is a transaction.
type Tx struct {
	tx       *sql.Tx
	postgres bool
}

// SQL returns the transaction, for a library that brings its own queries.
func (t *Tx) SQL() *sql.Tx { return t.tx }

// Lock waits until no other transaction holds the name, and holds it to the end of this one.
func (t *Tx) Lock(ctx context.Context, name string) error {
	if !t.postgres {
		return nil // It began IMMEDIATE, and so excludes every other.
	}
	_, err := t.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, "t2l "+name)
	return err
}

// Exec implements Querier.
func (t *Tx) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	return changed(t.tx.ExecContext(ctx, query, portable(args)...))
}

// Query implements Querier.
func (t *Tx) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return t.tx.QueryContext(ctx, query, portable(args)...)
}

// QueryRow implements Querier.
func (t *Tx) QueryRow(ctx context.Context, query string, args ...any) *sql.Row {
	return t.tx.QueryRowContext(ctx, query, portable(args)...)
}

// All runs a query, and returns what scan makes of each row.
func All[T any](ctx context.Context, q Querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := q.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var all []T
	for rows.Next() {
		var one T
		if err := scan(rows, &one); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// Column is the scan of [All] for a query that selects one column.
func Column[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

func changed(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// portable mends the strings that PostgreSQL refuses and mail can hold: those with a NUL or broken UTF-8.
func portable(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
		}
	}
	return args
}
