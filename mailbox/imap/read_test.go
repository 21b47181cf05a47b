package imap_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"t2l/internal/testkit/imaptest"
	"t2l/mailbox/imap"
)

func TestReadingChangesNoFlag(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		raw := mail("a@x.example", "Pumps")
		uid := s.Deliver("INBOX", raw)
		headers := must(s.conn.Headers(t.Context(), "INBOX", uid, uid+1))(t)
		wantIDs(t, headers, "a@x.example")
		if got := must(s.conn.Fetch(t.Context(), headers[0].Ref))(t); string(got[0].Raw) != raw || strings.Contains(string(headers[0].Raw), "Words") {
			t.Errorf("got %q and %q", headers[0].Raw, got[0].Raw)
		}
		wantIDs(t, must(s.conn.Thread(t.Context(), headers...))(t), "a@x.example")
		if flags := s.Messages("INBOX")[0].Flags; len(flags) > 0 {
			t.Errorf("reading set %q", flags)
		}
		for _, command := range s.proxy.Commands() {
			if command.Name == "SELECT" || strings.Contains(command.Line, "BODY[") {
				t.Errorf("sent %s", command.Line)
			}
		}
	})
}

func TestFetchRefusesAStaleRef(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		ref := must(s.conn.Headers(t.Context(), "INBOX", s.Deliver("INBOX", mail("a@x.example", "Pumps"))))(t)[0].Ref
		ref.UIDValidity++
		if _, err := s.conn.Fetch(t.Context(), ref); !errors.Is(err, imap.ErrRenumbered) {
			t.Errorf("got %v", err)
		}
	})
}

func TestUIDsFromOneOn(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		last := s.DeliverAll("INBOX", []string{mail("a@x.example", "A"), mail("b@x.example", "B")})
		for first, want := range map[uint32][]uint32{0: {last - 1, last}, last: {last}, last + 1: nil} {
			if got := must(s.conn.UIDs(t.Context(), "INBOX", first, time.Now()))(t); !slices.Equal(got, want) {
				t.Errorf("from %d: got %v", first, got)
			}
		}
		if got := must(s.conn.UIDs(t.Context(), "INBOX", 0, time.Now().AddDate(0, 0, 3)))(t); len(got) > 0 {
			t.Errorf("mail from the future: %v", got)
		}
	})
}

func TestFindIsFreshAndExact(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		find := func(field, value string) []imap.Message {
			return must(s.conn.Find(t.Context(), "Drafts", field, value))(t)
		}
		wantIDs(t, find("Message-ID", ownID))
		raws := []string{"X-T2L-Key: one\r\n two\r\n" + mail(ownID, "Ours"), mail("x"+ownID, "Longer"), mail(strings.ToUpper(ownID), "Louder")}
		for i := range 120 {
			raws = append(raws, mail(fmt.Sprint(i, "@x.example"), "Newer"))
		}
		s.DeliverAll("Drafts", raws)
		wantIDs(t, find("Message-ID", ownID), ownID)
		wantIDs(t, find("x-t2l-key", "one two"), ownID)
		wantIDs(t, find("X-T2L-Key", ""), ownID)
		wantIDs(t, find("X-T2L-Key", "one"))
	})
}

// blindTo makes the server find nothing when it is asked about a field.
func blindTo(field string) imaptest.Hooks {
	return imaptest.Hooks{Before: func(command imaptest.Command) imaptest.Action {
		if command.Name == "UID SEARCH" && strings.Contains(command.Line, field) {
			return imaptest.Reply("OK nothing")
		}
		return imaptest.Pass
	}}
}

func TestFindDoesNotTrustAnEmptySearch(t *testing.T) {
	s := newScene(t, imaptest.Memory(t), blindTo("HEADER"))
	s.Deliver("Drafts", mail(ownID, "Ours"))
	wantIDs(t, must(s.conn.Find(t.Context(), "Drafts", "Message-ID", ownID))(t), ownID)
}

func TestWaitWakesForNewMail(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		known := must(s.conn.Status(t.Context(), "INBOX"))(t)
		if got := must(s.conn.Wait(t.Context(), "INBOX", known, time.Millisecond))(t); got != known {
			t.Errorf("a quiet folder went from %+v to %+v", known, got)
		}
		s.proxy.Hook(imaptest.Hooks{Rewrite: func(line string) string {
			if strings.HasPrefix(line, "+") {
				// The in-memory server answers IDLE before it starts to listen, and misses mail in between.
				time.Sleep(300 * time.Millisecond)
				s.Deliver("INBOX", mail("a@x.example", "While idle"))
			}
			return line
		}})
		for _, when := range []string{"during the wait", "before the wait"} {
			if got := must(s.conn.Wait(t.Context(), "INBOX", known, time.Hour))(t); got.UIDNext != known.UIDNext+1 || got.Messages != 1 {
				t.Errorf("mail %s: went from %+v to %+v", when, known, got)
			}
		}
	})
}

func TestIdlingIsNotSilence(t *testing.T) {
	t.Parallel()
	server := imaptest.Memory(t)
	server.User(ann)
	config := configFor(server.Addr)
	config.Patience = time.Second
	conn := dial(t, config)
	must(conn.Wait(t.Context(), "INBOX", must(conn.Status(t.Context(), "INBOX"))(t), config.Patience*3/2))(t)
}
