package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"fmt"
	"strings"

	"t2l/candidate"
	"t2l/extract"
	"t2l/mailbox/thread"
)

// Findings are what the engines made of exactly one mail. A result that is not stored has no Engine.
type Findings struct {
	Model, BuiltIn extract.Result
	BuiltInVersion string
}

// result is an extract.Result under names that do not change.
type result struct {
	Engine     string                `json:"engine,omitempty"`
	Candidates []candidate.Candidate `json:"candidates,omitempty"`
	Warnings   []string              `json:"warnings,omitempty"`
	Unjudged   []string              `json:"unjudged,omitempty"`
	NoDeal     bool                  `json:"no_deal,omitempty"`
}

// ByModel reports whether a result is a model's answer.
func ByModel(r extract.Result) bool { return strings.HasPrefix(r.Engine, "model ") }

// Fingerprint identifies a thread's words, and so tells whether an engine's result is about them.
func Fingerprint(t *thread.Thread) string {
	var parts []any
	for _, m := range t.Turns() {
		parts = append(parts, m.ID, m.From.Email, m.OwnText())
	}
	return Digest(parts...)
}

// Digest returns a short hash of the parts. Digests are stored, so it never changes.
func Digest(parts ...any) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprint(hash, part, "\x00")
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// ReadFindings returns what is stored about a thread's mail.
func ReadFindings(ctx context.Context, q Querier, t *thread.Thread) (Findings, error) {
	var found Findings
	_, err := All(ctx, q, func(rows *sql.Rows, content *[]byte) error {
		var byModel bool
		var version string
		if err := rows.Scan(&byModel, &version, content); err != nil {
			return err
		}
		stored, err := Decode[result](*content)
		if byModel {
			found.Model = extract.Result(stored)
		} else {
			found.BuiltIn, found.BuiltInVersion = extract.Result(stored), version
		}
		return err
	}, `SELECT by_model, version, content FROM findings WHERE mail = $1`, Fingerprint(t))
	return found, err
}

// KeepFindings stores a result in place of the last of its kind. A model's answers about a thread's
// earlier mail were paid for, and stay. The built-in engine's go.
func (db *DB) KeepFindings(ctx context.Context, t *thread.Thread, r extract.Result, version string) error {
	pool := db.write
	if !ByModel(r) {
		pool = db.unsynced
	}
	return db.transact(ctx, pool, func(tx *Tx) error {
		if err := tx.Outdate(ctx, t); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `DELETE FROM findings WHERE by_model = $1 AND (mail = $2 OR thread_id = $3 AND NOT by_model)`,
			ByModel(r), Fingerprint(t), Key(t.ID)); err != nil {
			return err
		}
		return tx.addFindings(ctx, t, r, version)
	})
}

// addFindings leaves alone a result of the same kind that is already stored.
func (t *Tx) addFindings(ctx context.Context, mail *thread.Thread, r extract.Result, version string) error {
	content, err := Encode(result(r))
	if err != nil {
		return err
	}
	_, err = t.Exec(ctx, `INSERT INTO findings (mail, by_model, version, thread_id, content) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		Fingerprint(mail), ByModel(r), version, Key(mail.ID), content)
	return err
}

// ForgetModel removes a model's answer about a thread's mail.
func (t *Tx) ForgetModel(ctx context.Context, mail *thread.Thread) error {
	_, err := t.Exec(ctx, `DELETE FROM findings WHERE mail = $1 AND by_model`, Fingerprint(mail))
	return err
}

// moveThreadResults completes 0006_findings.sql. A thread that is damaged says so when it is read, and holds up no other.
func (t *Tx) moveThreadResults(ctx context.Context) error {
	listings, err := listThreads(ctx, t, "")
	if err != nil {
		return err
	}
	for _, l := range listings {
		var content []byte
		if err := t.QueryRow(ctx, `SELECT content FROM threads WHERE account = $1 AND id = $2`, l.Account, l.ID).Scan(&content); err != nil {
			return err
		}
		var e Examined
		if decodeThread(content, &e) != nil {
			continue
		}
		if err := t.addFindings(ctx, e.Thread, e.Result, ""); err != nil {
			return err
		}
	}
	return nil
}
