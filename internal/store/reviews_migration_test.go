package store

import (
	"testing"
	"testing/fstest"

	"t2l/mailbox/thread"
)

func TestAStateFromBeforeReviewsKeepsItsThreads(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const first = "migrations/0001_threads.sql"
	script, err := migrations.ReadFile(first)
	check(err)
	old, err := openSQLite(ctx, folder)
	check(err)
	check(old.migrate(ctx, fstest.MapFS{first: {Data: script}}))
	examined := &Examined{Thread: &thread.Thread{ID: "a", Subject: "Pumps", Messages: []thread.Message{{ID: "a"}}}}
	content, err := encodeThread(examined)
	check(err)
	_, err = old.Exec(ctx, `INSERT INTO threads VALUES ('', 'a', 'Pumps', 1, 0, 0, 0, '', '', $1)`, content)
	check(err)
	_, err = old.Exec(ctx, `INSERT INTO thread_messages VALUES ('a', '', 'a')`)
	check(err)
	if _, err := old.Exec(ctx, `DELETE FROM review_decisions`); err == nil {
		t.Fatal("the earlier schema already has reviews")
	}
	check(old.Close())

	db, err := Open(ctx, folder)
	check(err)
	defer func() { check(db.Close()) }()
	kept, err := db.Thread(ctx, "", "a")
	check(err)
	if kept.Thread.Subject != "Pumps" {
		t.Errorf("got %+v", kept.Thread)
	}
	_, err = db.Exec(ctx, `INSERT INTO review_decisions (message_id, thread_id, revoked, content) VALUES ('a', 'a', FALSE, $1)`, []byte("{}"))
	check(err)
}
