package store

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"t2l/mailbox/thread"
)

func TestThreadsFromBeforeCommitmentsWaitToBeListed(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	names, err := fs.Glob(migrations, "migrations/000[1-4]_*.sql")
	check(err)
	earlier := fstest.MapFS{}
	for _, name := range names {
		script, err := migrations.ReadFile(name)
		check(err)
		earlier[name] = &fstest.MapFile{Data: script}
	}
	old, err := openSQLite(ctx, folder)
	check(err)
	check(old.migrate(ctx, earlier))
	examined := &Examined{Thread: &thread.Thread{ID: "a", Subject: "Pumps", Messages: []thread.Message{{ID: "a"}}}}
	content, err := encodeThread(examined)
	check(err)
	_, err = old.Exec(ctx, `INSERT INTO threads VALUES ('', 'a', 'Pumps', 1, 0, 0, 0, '', '', $1)`, content)
	check(err)
	if _, err := old.Exec(ctx, `DELETE FROM commitments`); err == nil {
		t.Fatal("the earlier schema already has commitments")
	}
	check(old.Close())

	db, err := Open(ctx, folder)
	check(err)
	defer func() { check(db.Close()) }()
	var subject string
	check(db.QueryRow(ctx, `SELECT subject FROM threads WHERE NOT listed`).Scan(&subject))
	if subject != "Pumps" {
		t.Errorf("got %q", subject)
	}
}
