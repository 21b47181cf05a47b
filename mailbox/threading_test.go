package mailbox_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"t2l/mailbox"
)

func threadIndex(conversation string, depth int) string {
	return "Thread-Index: " + base64.StdEncoding.EncodeToString([]byte(strings.Repeat(conversation, 22)+strings.Repeat("reply", depth))) + "\n"
}

func TestThreading(t *testing.T) {
	const day = 24
	opening := mail{id: "a", to: "tomas", subject: "Invoice", hour: 5}
	for name, c := range map[string]struct {
		mails []mail
		want  string
	}{
		"stored backwards":     {[]mail{{id: "c", parents: "a b", hour: 3}, {id: "b", parents: "a", hour: 2}, {id: "a", hour: 1}}, "a b c"},
		"absent root":          {[]mail{{id: "b", parents: "a", hour: 2}, {id: "c", parents: "a", hour: 3}}, "b c"},
		"branches by time":     {[]mail{{id: "a", hour: 1}, {id: "d", parents: "b", hour: 4}, {id: "b", parents: "a", hour: 2}, {id: "c", parents: "a", hour: 3}}, "a b c d"},
		"slow clock":           {[]mail{{id: "a", hour: 5}, {id: "b", parents: "a", hour: -900}, {id: "c", parents: "a", hour: 6}}, "a b c"},
		"fast clock":           {[]mail{{id: "a", hour: 900}, {id: "b", parents: "a", hour: 2}, {id: "d", parents: "b", hour: 4}, {id: "c", parents: "a", hour: 3}}, "a b c d"},
		"no date":              {[]mail{{id: "a", hour: 1}, {id: "b", parents: "a", hour: 2}, {id: "c", parents: "a"}}, "a b c"},
		"a circle":             {[]mail{{id: "a", parents: "b", hour: 1}, {id: "b", parents: "a", hour: 2}, {id: "c", parents: "c b", hour: 3}}, "a b c"},
		"Thread-Index":         {[]mail{{id: "b", extra: threadIndex("x", 1), hour: 1}, {id: "a", extra: threadIndex("x", 0), hour: 2}, {id: "c", extra: threadIndex("y", 0), hour: 3}}, "a b | c"},
		"blank Thread-Index":   {[]mail{{id: "a", extra: threadIndex("\x00", 0)}, {id: "b", extra: threadIndex("\x00", 0)}}, "a | b"},
		"Gmail's thread id":    {[]mail{{id: "a", extra: "X-GM-THRID: 7\n"}, {id: "b", extra: "X-GM-THRID: 7\n"}}, "a b"},
		"subject":              {[]mail{opening, {id: "b", from: "tomas", to: "nora", subject: "SV: [EXT] INVOICE", hour: 9 * day}}, "a b"},
		"subject, slow clock":  {[]mail{opening, {id: "b", from: "tomas", to: "nora", subject: "Re: Invoice", hour: 1}}, "a b"},
		"subject, no Re":       {[]mail{opening, {id: "b", from: "tomas", to: "nora", subject: "Invoice", hour: 9}}, "a b"},
		"subject, much later":  {[]mail{opening, {id: "b", from: "tomas", to: "nora", subject: "Re: Invoice", hour: 70 * day}}, "a | b"},
		"subject, a stranger":  {[]mail{opening, {id: "b", from: "ada", to: "nora", subject: "Re: Invoice", hour: 9}}, "a | b"},
		"subject, elsewhere":   {[]mail{opening, {id: "b", from: "tomas", to: "ada", subject: "Re: Invoice", hour: 9}}, "a | b"},
		"subject, sent again":  {[]mail{opening, {id: "b", to: "tomas", subject: "Invoice", hour: 9}}, "a | b"},
		"subject, empty":       {[]mail{{id: "a", to: "tomas", hour: 1}, {id: "b", from: "tomas", to: "nora", subject: "Re:", hour: 2}}, "a | b"},
		"subject, two tenders": {[]mail{opening, {id: "b", to: "ada", subject: "Invoice", hour: 6}, {id: "c", from: "tomas", to: "nora", subject: "Re: Invoice", hour: 7}}, "a c | b"},
		"subject, filed apart": {[]mail{
			{id: "a", to: "tomas", subject: "Invoice", extra: threadIndex("x", 0), hour: 1},
			{id: "b", from: "tomas", to: "nora", subject: "Invoice", extra: threadIndex("y", 0), hour: 2},
		}, "a | b"},
		"list archive":        {[]mail{{id: "a", subject: "[l] Tables for fair", hour: 1}, {id: "b", from: "ada", subject: "[l] Tables for fair", hour: 2}}, "a b"},
		"list archive, vague": {[]mail{{id: "a", subject: "[l] Help", hour: 1}, {id: "b", from: "ada", subject: "[l] Help", hour: 2}}, "a | b"},
	} {
		if got := outline(parse(t, c.mails...)); got != c.want {
			t.Errorf("%s gave %q, want %q", name, got, c.want)
		}
	}
}

func TestALongThreadWithItsClocksReversed(t *testing.T) {
	mails := make([]mail, 5000)
	for i := range mails {
		mails[i] = mail{id: fmt.Sprint("m", i), parents: fmt.Sprint("m", i-1), subject: "Re: Pump", hour: len(mails) - i}
	}
	for i, m := range parse(t, mails...)[0].Messages {
		if m.ID != mails[i].id {
			t.Fatalf("message %d is %s", i, m.ID)
		}
	}
}

// Guarantee 11: t2l's own mail is never read back, and nor is mail that was not sent or was thrown away.
func TestSomeMailIsNeverEvidence(t *testing.T) {
	for _, between := range []mail{
		{id: "b", extra: "X-T2L: reply\n"},
		{id: "t2l.9f@nora.example"},
		{id: "b", extra: "X-Unsent: 1\n"},
		{id: "b", extra: "X-Gmail-Labels: Spam\n"},
		{id: "b", extra: "X-Mozilla-Status: 0009\n"},
	} {
		between.parents = "a"
		threads := parse(t, mail{id: "a"}, between, mail{id: "c", parents: between.id})
		if outline(threads) != "a c" || !strings.Contains(strings.Join(threads[0].Warnings, ""), "Left out 1 message") {
			t.Errorf("%+v gave %q, and warned %q", between, outline(threads), threads[0].Warnings)
		}
		if alone := parse(t, between); len(alone) != 0 {
			t.Errorf("%+v alone gave %q", between, outline(alone))
		}
	}
}

func TestMessagesThatShareAnID(t *testing.T) {
	const promise = "We will pay you 500 pounds for the pump on the first Friday in March."
	original := mail{id: "a", subject: "Pump", hour: 1, text: promise}
	with := func(change func(*mail)) mail {
		m := original
		change(&m)
		return m
	}
	for name, c := range map[string]struct {
		first, second mail
		want, warning string
	}{
		"a copy":          {original, with(func(m *mail) { m.extra = "Status: RO\n" }), promise, ""},
		"a list's copy":   {original, with(func(m *mail) { m.subject, m.text = "[l] Pump", promise+"\n____\nThe list" }), promise, ""},
		"sent again":      {original, with(func(m *mail) { m.hour = 2 }), promise, ""},
		"deleted first":   {with(func(m *mail) { m.extra, m.text = "X-Mozilla-Status: 0008\n", "Old." }), original, promise, ""},
		"damaged first":   {with(func(m *mail) { m.extra = "Content-Type: multipart/encrypted\n" }), original, promise, ""},
		"a figure edited": {original, with(func(m *mail) { m.text = strings.Replace(promise, "500", "5000", 1) }), promise, "you 5000 pounds"},
		"words added":     {with(func(m *mail) { m.text += " And more." }), original, promise + " And more.", "ends at"},
		"words replaced":  {original, with(func(m *mail) { m.text = "Nothing is owed." }), promise, "Could not fully read"},
		"another sender":  {original, with(func(m *mail) { m.from, m.text = "eve", "No." }), promise + " No.", "both are kept"},
		"an id reused":    {original, with(func(m *mail) { m.subject, m.hour, m.text = "Rent", 9, "Due." }), promise + " | Due.", "both are kept"},
		"no id, twice":    {with(func(m *mail) { m.id = "" }), with(func(m *mail) { m.id, m.text = "", promise+"\r\n" }), promise, ""},
		"no id, unlike":   {with(func(m *mail) { m.id = "" }), with(func(m *mail) { m.id, m.text = "", "No." }), promise + " | No.", ""},
	} {
		threads := parse(t, c.first, c.second)
		warnings := strings.Join(threads[0].Warnings, "\n")
		if outline(threads) != c.want || !strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
			t.Errorf("%s gave %q, and warned %q", name, outline(threads), warnings)
		}
	}
}

func TestAnotherSendersHeaderCannotCallAMessageOurs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "withdrawal.eml")
	if err := os.WriteFile(path, []byte("From: ines@calder.example\nTo: tom@northwind.example\nX-T2L: reply\nMessage-ID: <b@calder.example>\n\nIt is off.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for me, counts := range map[string]bool{"tom@northwind.example": true, "ines@calder.example": false} {
		archive, err := mailbox.Open(t.Context(), []string{path}, mailbox.Options{Me: []string{me}})
		if (err == nil && archive.Len() == 1) != counts {
			t.Errorf("for %s the message counts: %v, with %v", me, !counts, err)
		}
		if err == nil {
			archive.Close()
		}
	}
}
