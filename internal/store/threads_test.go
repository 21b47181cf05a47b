package store_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"t2l/internal/store"
	"t2l/internal/store/storetest"
	"t2l/mailbox/thread"
)

func save(t *testing.T, db *store.DB, e *store.Examined) {
	t.Helper()
	must(t, db.Tx(t.Context(), func(tx *store.Tx) error { return tx.SaveThread(t.Context(), e) }))
}

func examined(account string, ids ...string) *store.Examined {
	e := &store.Examined{Listing: store.Listing{Account: account}, Thread: &thread.Thread{ID: ids[0]}}
	for _, id := range ids {
		e.Thread.Messages = append(e.Thread.Messages, thread.Message{ID: id})
	}
	return e
}

// fill gives every field a value of its own, so that one added to a type and not to the encoding is noticed.
func fill(v reflect.Value, serial *int, depth int) {
	*serial++
	switch v.Kind() {
	case reflect.String:
		v.SetString(fmt.Sprint("value ", *serial))
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(*serial))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), serial, depth)
	case reflect.Interface:
		var opened thread.Opened
		fill(reflect.ValueOf(&opened).Elem(), serial, 0)
		v.Set(reflect.ValueOf(opened))
	case reflect.Slice:
		if depth < 3 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0), serial, depth+1)
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Unix(int64(*serial), 0).In(time.FixedZone("", -7*3600))))
			return
		}
		for i := range v.NumField() {
			fill(v.Field(i), serial, depth)
		}
	default:
		panic("fill does not know " + v.Type().String())
	}
}

func TestEveryFieldSurvives(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		want := examined("ann", "a")
		for _, part := range []any{want.Thread, &want.Result, &want.Me} {
			fill(reflect.ValueOf(part).Elem(), new(0), 0)
		}
		save(t, db, want)
		got, err := db.Thread(t.Context(), "", want.Thread.Messages[0].ID)
		must(t, err)
		if !reflect.DeepEqual([]any{got.Thread, got.Result, got.Me}, []any{want.Thread, want.Result, want.Me}) {
			t.Errorf("got %+v %+v\nwant %+v %+v", got.Thread, got.Result, want.Thread, want.Result)
		}
	})
}

func TestThreadsMergeWithinAnAccountOnly(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		ctx := t.Context()
		for _, e := range []*store.Examined{examined("ann", "b"), examined("ann", "c"), examined("bob", "c"), examined("ann", "a", "b", "c")} {
			save(t, db, e)
		}
		must(t, db.SetOutcome(ctx, "ann", "c", store.Refused, "why"))
		all, err := db.Threads(ctx, "")
		must(t, err)
		want := []store.Listing{{Account: "ann", ID: "a", Messages: 3, Outcome: store.Refused, Reason: "why"}, {Account: "bob", ID: "c", Messages: 1}}
		if !reflect.DeepEqual(all, want) {
			t.Errorf("got %+v", all)
		}
		if _, err := db.Thread(ctx, "bob", "a"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("another account's thread: got %v", err)
		}
	})
}

func TestHostileHeadersCanBeStored(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		var long strings.Builder
		for i := range 5000 {
			fmt.Fprintf(&long, "%x", i*i*7919)
		}
		e := examined("ann", long.String(), "nul\x00\xff")
		e.Thread.Subject = "nul\x00\xff"
		save(t, db, e)
		for _, id := range []string{long.String(), e.ID, "nul\x00\xff"} {
			_, err := db.Thread(t.Context(), "ann", id)
			must(t, err)
		}
	})
}

func TestStoredVersions(t *testing.T) {
	db := storetest.Open(t, t.TempDir())
	save(t, db, examined("ann", "a"))
	exec(t, db, `UPDATE threads SET content = $1`, []byte(`{"version":1,"id":"a","engine":"built-in","messages":[
		{"id":"a","from":{"email":"ann@one.example"},"date":{"unix":1700000000,"offset":3600},"own":[{"text":"I will."}]}]}`))
	e, err := db.Thread(t.Context(), "ann", "a")
	must(t, err)
	m := e.Thread.Messages[0]
	if got := fmt.Sprint(m.From, " ", m.Date.Format(time.RFC3339), " ", m.OwnText()); got != "ann@one.example 2023-11-14T23:13:20+01:00 I will." {
		t.Errorf("version 1: got %s", got)
	}
	exec(t, db, `UPDATE threads SET content = $1`, []byte(`{"messages":7,"version":2}`))
	if _, err := db.Thread(t.Context(), "ann", "a"); err == nil || !strings.Contains(err.Error(), "upgrade t2l") {
		t.Errorf("version 2: got %v", err)
	}
}
