package commitments

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"t2l/internal/store"
)

// RowsReader returns a stored thread's rows after the decisions that q holds.
type RowsReader func(ctx context.Context, q store.Querier, e *store.Examined) (Thread, error)

type threadKey struct{ account, id string }

// Refresh copies into the list the rows of each thread that was saved or outdated since it was last copied.
// A thread that fails holds up no other, and is tried again the next time.
func Refresh(ctx context.Context, db *store.DB, readRows RowsReader) error {
	keys, err := store.All(ctx, db, func(rows *sql.Rows, k *threadKey) error { return rows.Scan(&k.account, &k.id) },
		`SELECT account, id FROM threads WHERE NOT listed`)
	for _, key := range keys {
		if failure := db.Tx(ctx, func(tx *store.Tx) error { return refresh(ctx, tx, key, readRows) }); err == nil && failure != nil {
			err = fmt.Errorf("cannot bring the list of commitments up to date: %w", failure)
		}
	}
	return err
}

func refresh(ctx context.Context, tx *store.Tx, key threadKey, readRows RowsReader) error {
	// Writing first locks the thread, so a decision that is stored meanwhile outdates it again afterwards.
	claimed, err := tx.Exec(ctx, `UPDATE threads SET listed = TRUE WHERE account = $1 AND id = $2 AND NOT listed`, key.account, key.id)
	if err != nil || claimed == 0 {
		return err
	}
	examined, err := store.ReadThread(ctx, tx, key.account, key.id)
	if err != nil {
		return err
	}
	t, err := readRows(ctx, tx, examined)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM commitments WHERE account = $1 AND thread_id = $2`, key.account, key.id); err != nil {
		return err
	}
	return insert(ctx, tx, key, t.Commitments())
}

func insert(ctx context.Context, tx *store.Tx, key threadKey, list []Commitment) error {
	for _, c := range list {
		content, err := store.Encode(&c)
		if err != nil {
			return err
		}
		var serial int64
		if err := tx.QueryRow(ctx, `INSERT INTO commitments (done, side, due, written, people, words, account, thread_id)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING serial`,
			c.Done != nil, string(c.Side), c.rank(), store.Time(c.Written), condensed(c.people()), condensed(c.words()), key.account, key.id).Scan(&serial); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `INSERT INTO commitment_contents (serial, row_id, content) VALUES ($1, $2, $3)`, serial, c.ID, content); err != nil {
			return err
		}
	}
	return nil
}

// condensed leaves out each word that is part of another. A search finds the same rows in less text.
func condensed(text string) string {
	words := strings.Fields(text)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	kept := ""
	for _, word := range words {
		if !strings.Contains(kept, word) {
			kept += word + " "
		}
	}
	return kept
}

// decodeAll shares the work between the cores, since it is most of a long export's.
func decodeAll(contents [][]byte) ([]Commitment, error) {
	list, failures := make([]Commitment, len(contents)), make([]error, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for worker := range failures {
		workers.Go(func() {
			for i := worker; i < len(list) && failures[worker] == nil; i += len(failures) {
				list[i], failures[worker] = store.Decode[Commitment](contents[i])
			}
		})
	}
	workers.Wait()
	return list, cmp.Or(failures...)
}
