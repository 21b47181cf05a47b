package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"t2l/internal/store"
	"t2l/internal/store/storetest"
)

func TestADiskThatTakesNoMoreIsNotCalledDamage(t *testing.T) {
	for pragma, cause := range map[string]string{"max_page_count = 1": "disk is full", "query_only = 1": "readonly"} {
		db := storetest.Open(t, t.TempDir())
		exec(t, db, "PRAGMA "+pragma)
		large := examined("ann", "a")
		large.Thread.Subject = strings.Repeat("pumps ", 100_000)
		err := db.Tx(t.Context(), func(tx *store.Tx) error { return tx.SaveThread(t.Context(), large) })
		if !errors.Is(err, store.ErrUnwritable) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "afresh") {
			t.Errorf("%s: got %v", pragma, err)
		}
	}
}

func TestAnEmptyFileIsNoNewDatabase(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, store.FileName)
	must(t, os.WriteFile(path, nil, 0o600))
	_, err := store.Open(t.Context(), folder)
	_, consulted := store.OpenExisting(t.Context(), folder)
	for _, err := range []error{err, consulted} {
		if err == nil || !strings.Contains(err.Error(), "is empty") {
			t.Errorf("got %v", err)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Size() != 0 {
		t.Errorf("the file was changed: %v, %v", info, err)
	}
}

func TestManyMayCreateTheDatabaseAtOnce(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	var openers sync.WaitGroup
	for _, id := range strings.Split("abcdefgh", "") {
		openers.Go(func() {
			db, err := store.Open(t.Context(), folder)
			if err == nil {
				err = errors.Join(db.Tx(t.Context(), func(tx *store.Tx) error { return tx.SaveThread(t.Context(), examined("ann", id)) }), db.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	openers.Wait()
	threads, err := storetest.Open(t, folder).Threads(t.Context(), "")
	if leftovers, _ := filepath.Glob(filepath.Join(folder, "*.new-*")); err != nil || len(threads) != 8 || leftovers != nil {
		t.Errorf("%d threads, %v, leftovers %q", len(threads), err, leftovers)
	}
}
