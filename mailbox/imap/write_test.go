package imap_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"t2l/internal/testkit/imaptest"
	"t2l/mailbox/imap"
)

const ownID = "t2l.1@firm.example"

func TestAppendEndsEveryLine(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		body := strings.Repeat("a line\n", 2000)
		ref := must(s.conn.Append(t.Context(), "Drafts", []byte("Subject: a\n\n"+body+"last"), imap.Draft, imap.Seen))(t)
		stored := s.Messages("Drafts")[0]
		if slices.Sort(stored.Flags); ref.UID != stored.UID || !slices.Equal(stored.Flags, []string{imap.Draft, imap.Seen}) {
			t.Errorf("got %+v for UID %d with %q", ref, stored.UID, stored.Flags)
		}
		if want := strings.ReplaceAll("Subject: a\n\n"+body+"last\n", "\n", "\r\n"); stored.Raw != want {
			t.Error("the lines do not all end in CRLF")
		}
	})
}

func TestAppendTellsRefusalFromDoubt(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		for _, raw := range []string{mail(ownID, "Small"), mail(ownID, "Large") + strings.Repeat("words\r\n", 5000)} {
			if _, err := s.conn.Append(t.Context(), "Absent", []byte(raw)); !errors.Is(err, imap.ErrNoFolder) || !errors.Is(err, imap.ErrRefused) {
				t.Errorf("a missing folder gave %v", err)
			}
			s.proxy.Hook(imaptest.Hooks{Before: on("APPEND", imaptest.Reply("NO [OVERQUOTA] Full"))})
			if _, err := s.conn.Append(t.Context(), "Drafts", []byte(raw)); !errors.Is(err, imap.ErrQuota) {
				t.Errorf("a full mailbox gave %v", err)
			}
			s.proxy.Hook(imaptest.Hooks{})
		}
		s.proxy.Hook(imaptest.Hooks{After: on("APPEND", imaptest.Cut)})
		if _, err := s.conn.Append(t.Context(), "Drafts", []byte(mail(ownID, "Lost answer"))); err == nil || errors.Is(err, imap.ErrRefused) || len(s.Messages("Drafts")) != 1 {
			t.Errorf("a stored message whose answer was lost gave %v", err)
		}
	})
}

func TestRealQuota(t *testing.T) {
	t.Parallel()
	s := newScene(t, imaptest.Dovecot(t, "mail_plugins = quota", "protocol imap {\n mail_plugins = quota imap_quota\n}",
		"plugin {\n quota = maildir\n quota_rule = *:messages=1\n}"), imaptest.Hooks{})
	if err := s.conn.Writable(t.Context(), "Drafts"); err != nil {
		t.Error(err)
	}
	s.Deliver("INBOX", mail("a@x.example", "Fills it"))
	_, err := s.conn.Append(t.Context(), "Drafts", []byte(mail(ownID, "One too many")))
	if room := s.conn.Writable(t.Context(), "Drafts"); !errors.Is(err, imap.ErrQuota) || !errors.Is(room, imap.ErrQuota) {
		t.Errorf("Append gave %v, and Writable %v", err, room)
	}
}

func TestRemoveTakesOneMessageOfOurOwn(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		s.Deliver("Drafts", mail("deleted@firm.example", "Deleted, and not yet expunged"), imap.Deleted)
		theirs := must(s.conn.Append(t.Context(), "Drafts", []byte(mail("theirs@firm.example", "The user's"))))(t)
		ours := must(s.conn.Append(t.Context(), "Drafts", []byte(mail(ownID, "Ours"))))(t)
		if err := s.conn.Remove(t.Context(), theirs); !errors.Is(err, imap.ErrRefused) {
			t.Errorf("removing the user's draft gave %v", err)
		}
		if err := s.conn.Remove(t.Context(), imap.Ref{Folder: "Drafts", UIDValidity: ours.UIDValidity + 1, UID: ours.UID}); !errors.Is(err, imap.ErrRenumbered) {
			t.Errorf("a stale reference gave %v", err)
		}
		if err := errors.Join(s.conn.Remove(t.Context(), ours), s.conn.Remove(t.Context(), ours), s.conn.Close()); err != nil {
			t.Fatal(err)
		}
		if left := s.Messages("Drafts"); len(left) != 2 || left[1].UID != theirs.UID || len(left[1].Flags) != 0 {
			t.Errorf("left %+v", left)
		}
	})
}

func TestRemoveWithoutUIDPlusOnlyMarks(t *testing.T) {
	s := newScene(t, imaptest.Memory(t), imaptest.Hooks{Rewrite: strings.NewReplacer(" UIDPLUS", "").Replace})
	s.Deliver("Drafts", mail("deleted@firm.example", "Deleted"), imap.Deleted)
	if err := s.conn.Remove(t.Context(), must(s.conn.Append(t.Context(), "Drafts", []byte(mail(ownID, "Ours"))))(t)); err != nil {
		t.Fatal(err)
	}
	if left := s.Messages("Drafts"); len(left) != 2 || !strings.EqualFold(fmt.Sprint(left[1].Flags), `[\Deleted]`) {
		t.Errorf("left %+v", left)
	}
}

func TestCreateTwice(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		name := must(s.conn.Folders(t.Context()))(t).Path(imap.NotesPath)
		if err := errors.Join(s.conn.Create(t.Context(), name), s.conn.Create(t.Context(), name)); err != nil {
			t.Fatal(err)
		}
		if got := must(s.conn.Folders(t.Context()))(t).Named(imap.Notes); got != name {
			t.Errorf("the notes are in %q, want %q", got, name)
		}
	})
}
