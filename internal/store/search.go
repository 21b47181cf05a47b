package store

import (
	"context"
	"database/sql"
	"strings"
)

// Indexed is a thread's entry in the full-text index, which keeps neither the order of its words nor how often each occurs.
type Indexed struct {
	ThreadID, Stamp string
	// Words hold only letters and digits, and are folded already, so that both engines find the same.
	Words []string
}

// addWordIndex completes 0011_search.sql.
func (t *Tx) addWordIndex(ctx context.Context) error {
	script := `CREATE VIRTUAL TABLE indexed_words USING fts5(words, content='', contentless_delete=1, detail=none, tokenize=ascii);
		CREATE TRIGGER unindex AFTER DELETE ON indexed_threads BEGIN DELETE FROM indexed_words WHERE rowid = old.serial; END`
	if t.postgres {
		script = `ALTER TABLE indexed_threads ADD COLUMN words tsvector; CREATE INDEX indexed_words ON indexed_threads USING gin (words)`
	}
	_, err := t.tx.ExecContext(ctx, script)
	return err
}

// Stamps returns the stamp of each indexed thread, by its Key.
func (db *DB) Stamps(ctx context.Context) (map[string]string, error) {
	stamps := map[string]string{}
	_, err := All(ctx, db, func(rows *sql.Rows, _ *struct{}) error {
		var id, stamp string
		err := rows.Scan(&id, &stamp)
		stamps[id] = stamp
		return err
	}, `SELECT thread_id, stamp FROM indexed_threads`)
	return stamps, err
}

// Index stores threads in place of their earlier entries.
func (db *DB) Index(ctx context.Context, threads []Indexed) error {
	return db.transact(ctx, db.unsynced, func(tx *Tx) error {
		err := tx.Lock(ctx, "search")
		for i := 0; i < len(threads) && err == nil; i++ {
			err = tx.index(ctx, threads[i])
		}
		return err
	})
}

func (t *Tx) index(ctx context.Context, entry Indexed) error {
	id, words := Key(entry.ThreadID), strings.Join(entry.Words, " ")
	if _, err := t.Exec(ctx, `DELETE FROM indexed_threads WHERE thread_id = $1`, id); err != nil {
		return err
	}
	if t.postgres {
		_, err := t.Exec(ctx, `INSERT INTO indexed_threads (thread_id, stamp, words) VALUES ($1, $2, array_to_tsvector(string_to_array($3, ' ')))`, id, entry.Stamp, words)
		return err
	}
	if _, err := t.Exec(ctx, `INSERT INTO indexed_threads (thread_id, stamp) VALUES ($1, $2)`, id, entry.Stamp); err != nil {
		return err
	}
	_, err := t.Exec(ctx, `INSERT INTO indexed_words (rowid, words) VALUES (last_insert_rowid(), $1)`, words)
	return err
}

// Holding returns the Key of each indexed thread that has any of the words. A word that ends in "*" is the start of one.
func (db *DB) Holding(ctx context.Context, words []string) ([]string, error) {
	if len(words) == 0 {
		return nil, nil
	}
	query := `SELECT thread_id FROM indexed_threads WHERE serial IN (SELECT rowid FROM indexed_words WHERE indexed_words MATCH $1)`
	quote, star, or := `"`, "*", " OR "
	if db.Postgres() {
		query = `SELECT thread_id FROM indexed_threads WHERE words @@ CAST($1::text AS tsquery)`
		quote, star, or = "'", ":*", " | "
	}
	terms := make([]string, len(words))
	for i, word := range words {
		start, isStart := strings.CutSuffix(word, "*")
		terms[i] = quote + start + quote
		if isStart {
			terms[i] += star
		}
	}
	return All(ctx, db, Column[string], query, strings.Join(terms, or))
}
