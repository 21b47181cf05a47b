package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is that of the SQLite file within the state folder.
const FileName = "t2l.db"

const sqliteReaders = 8

// ErrUnwritable matches the error of a state whose disk is full or read-only. Nothing in it is damaged.
var ErrUnwritable = errors.New("cannot write the state")

func openSQLite(ctx context.Context, folder string) (*DB, error) {
	path, err := filepath.Abs(filepath.Join(folder, FileName))
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		if err := createFile(ctx, path); err != nil {
			cause := cmp.Or(probe(folder), err)
			return nil, fmt.Errorf("cannot keep the state in %s: %w; set T2L_STATE to a folder that you can write in", folder, cause)
		}
	case info.Size() == 0:
		return nil, fmt.Errorf("%s is empty, so what it held is lost; restore it from a backup, or delete it to start afresh", path)
	}
	db := &DB{
		folder: filepath.Dir(path),
		write:  sqlitePool(path, "full", 1), unsynced: sqlitePool(path, "normal", 1), read: sqlitePool(path, "full", sqliteReaders),
	}
	if err := useWAL(ctx, db.write); err != nil {
		return nil, errors.Join(db.explain(err), db.Close())
	}
	return db, nil
}

func sqlitePool(path, synchronous string, connections int) *sql.DB {
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", patience.Milliseconds()), "foreign_keys(1)", "synchronous(" + synchronous + ")"},
	}.Encode()}
	pool, _ := sql.Open("sqlite", source.String()) // It fails only for a driver that is not linked.
	pool.SetMaxOpenConns(connections)
	return pool
}

// createFile makes the database under another name, so that no process ever finds it empty.
// The file is private, and SQLite copies its permissions to the files beside it.
func createFile(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return errors.Unwrap(err)
	}
	file, err := os.CreateTemp(filepath.Dir(path), FileName+".new-")
	if err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(file.Name()) //nolint:errcheck // a leftover does no harm
	pool := sqlitePool(file.Name(), "full", 1)
	if err := errors.Join(file.Close(), useWAL(ctx, pool), pool.Close()); err != nil {
		return err
	}
	// Unlike a rename, a link cannot replace the file of a process that was quicker. Not every file system has links.
	if err := os.Link(file.Name(), path); err == nil || exists(path) {
		return nil
	}
	return os.Rename(file.Name(), path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// useWAL retries because a change of journal mode does not wait for busy_timeout.
func useWAL(ctx context.Context, pool *sql.DB) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		_, err := pool.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
		if sqliteCode(err) != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// explain tells a damaged file from a disk that takes no more, since the cure for one would lose the other.
func (db *DB) explain(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("cannot open %s: %s; restore it from a backup, or move it away to start afresh", filepath.Join(db.folder, FileName), err.Error())
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return fmt.Errorf("%w in %s: %s; free some space there, or make it writable. Nothing in it is lost, so do not delete it",
			ErrUnwritable, db.folder, cmp.Or(probe(db.folder), err).Error())
	}
	return err
}

// probe returns the system's own words for why a folder cannot be written in, where SQLite says only "disk I/O error".
func probe(folder string) error {
	file, err := os.CreateTemp(folder, "probe-")
	if err == nil {
		_, err = file.Write(make([]byte, 1<<16))
		err = cmp.Or(err, file.Close(), os.Remove(file.Name()))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Unwrap(err)
}
