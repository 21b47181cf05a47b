package store

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"t2l/mailbox/thread"
)

func TestFindingsFromBeforeTheirTableAreStillUsed(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	names, _ := fs.Glob(migrations, "migrations/000[1-5]_*.sql")
	earlier := fstest.MapFS{}
	for _, name := range names {
		script, _ := migrations.ReadFile(name)
		earlier[name] = &fstest.MapFile{Data: script}
	}
	old, err := openSQLite(ctx, folder)
	check(nil, err)
	check(nil, old.migrate(ctx, earlier))
	mail := func(id string) *thread.Thread { return &thread.Thread{ID: id, Messages: []thread.Message{{ID: id}}} }
	for id, content := range map[string]string{
		"watched": `{"version":1,"id":"watched","engine":"model daemon","messages":[{"id":"watched"}]}`,
		"both":    `{"version":1,"id":"both","engine":"model daemon","messages":[{"id":"both"}]}`,
		"free":    `{"version":1,"id":"free","engine":"built-in","messages":[{"id":"free"}]}`,
		"damaged": `{`,
	} {
		check(old.Exec(ctx, `INSERT INTO threads VALUES ('ann', $1, '', 1, 0, 0, 0, '', '', $2, TRUE)`, id, []byte(content)))
	}
	for _, id := range []string{"asked", "both"} {
		check(old.Exec(ctx, `INSERT INTO review_results VALUES ($1, $2)`, Fingerprint(mail(id)), []byte(`{"version":1,"value":{"engine":"model review"}}`)))
	}
	check(nil, old.Close())

	db, err := Open(ctx, folder)
	check(nil, err)
	defer func() { check(nil, db.Close()) }()
	for id, want := range map[string]string{"watched": "model daemon", "asked": "model review", "both": "model review", "free": "built-in"} {
		found, err := ReadFindings(ctx, db, mail(id))
		if got := found.Model.Engine + found.BuiltIn.Engine; err != nil || got != want {
			t.Errorf("%s: got %q, %v", id, got, err)
		}
	}
}
