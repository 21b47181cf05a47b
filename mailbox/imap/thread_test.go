package imap_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"t2l/internal/testkit/imaptest"
	"t2l/mailbox"
	"t2l/mailbox/imap"
)

func TestThreadComesFromEveryFolderThatCounts(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		s.Create("Clients/Bob & Söhne", "t2l/Notes", "Trash/Old", "Papierkorb")
		s.Deliver("Archive", mail("root@x.example", "Pumps"))
		s.Deliver("Sent", mail("sent@x.example", "Re: Pumps", "root@x.example"), imap.Draft)
		seed := s.Deliver("INBOX", mail("seed@x.example", "New subject", "sent@x.example"))
		s.Deliver("Clients/Bob & Söhne", mail("filed@x.example", "Another subject", "root@x.example"))
		s.Deliver("INBOX", imaptest.Mail{ID: "orphan@x.example", From: ann, To: bob, Subject: "RE: Pumps", Date: time.Now().Add(time.Hour)}.String())
		s.Deliver("INBOX", imaptest.Mail{ID: "stranger@x.example", From: "cy@other.example", To: "di@other.example", Subject: "Re: Pumps"}.String())
		s.Deliver("INBOX", mail("xroot@x.example", "Valves"))
		for i, folder := range []string{"Drafts", "Junk", "Trash", "Trash/Old", "Papierkorb", "t2l/Notes"} {
			s.Deliver(folder, mail(fmt.Sprint("never", i, "@x.example"), "Re: Pumps", "root@x.example"))
		}
		s.Deliver("INBOX", mail("draft@x.example", "Re: Pumps", "root@x.example"), imap.Draft)
		s.Deliver("INBOX", mail("deleted@x.example", "Re: Pumps", "root@x.example"), imap.Deleted)

		want := []string{"root@x.example", "sent@x.example", "seed@x.example", "filed@x.example", "orphan@x.example"}
		wantIDs(t, must(s.conn.Thread(t.Context(), must(s.conn.Headers(t.Context(), "INBOX", seed))(t)...))(t), want...)
		wantIDs(t, must(s.conn.Thread(t.Context(), imap.Message{ID: "filed@x.example"}))(t), want...)
		wantIDs(t, must(s.conn.Thread(t.Context(), imap.Message{ID: "absent@x.example"}))(t))
	})
}

func TestThreadWithoutReferences(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		const index = "Thread-Index: AdkAAAABAgMEBQYHCAkKCwwNDg8QE"
		s.Deliver("Archive", index+"Q==\r\n"+mail("outlook1@x.example", "Pumps"))
		s.Deliver("INBOX", index+"QAAAAAB\r\n"+mail("outlook2@x.example", "Renamed"))
		wantIDs(t, must(s.conn.Thread(t.Context(), imap.Message{ID: "outlook2@x.example"}))(t), "outlook1@x.example", "outlook2@x.example")

		s.Deliver("Archive", mail("ru1@x.example", "=?utf-8?b?0J3QsNGB0L7RgdGL?="))
		s.Deliver("Sent", imaptest.Mail{ID: "ru2@x.example", From: ann, To: bob, Subject: "Re: =?utf-8?b?0J3QsNGB0L7RgdGL?="}.String())
		wantIDs(t, must(s.conn.Thread(t.Context(), imap.Message{ID: "ru2@x.example"}))(t), "ru1@x.example", "ru2@x.example")
	})
}

func TestMailCannotWriteACommand(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		const id = `a")\"{9}@x.example`
		s.Deliver("INBOX", mail(id, `=?utf-8?q?x=22=0D=0AZ_DELETE_Archive=0D=0A?=`))
		wantIDs(t, must(s.conn.Thread(t.Context(), imap.Message{ID: id}))(t), id)
		must(s.conn.Status(t.Context(), "Archive"))(t)
	})
}

func TestAFolderThatCannotBeSearchedFailsTheThread(t *testing.T) {
	s := newScene(t, imaptest.Memory(t), imaptest.Hooks{})
	s.Deliver("INBOX", mail("a@x.example", "Pumps"))
	for _, c := range []struct {
		folder, reply string
		fails         bool
	}{{"Archive", "NO [UNAVAILABLE] Later", true}, {"Sent", "NO [NOPERM] No", true}, {"Archive", "NO [NOPERM] No", false}} {
		s.proxy.Hook(imaptest.Hooks{Before: func(command imaptest.Command) imaptest.Action {
			if command.Name == "EXAMINE" && strings.Contains(command.Line, c.folder) {
				return imaptest.Reply(c.reply)
			}
			return imaptest.Pass
		}})
		if _, err := s.conn.Thread(t.Context(), imap.Message{ID: "a@x.example"}); (err != nil) != c.fails {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestGmailIsReadThroughAllMail(t *testing.T) {
	const all = "[Gmail]/Alle Nachrichten"
	s := newScene(t, imaptest.Memory(t), imaptest.Hooks{
		Rewrite: strings.NewReplacer(" UIDPLUS", " UIDPLUS X-GM-EXT-1", `() "/" "`+all, `(\All) "/" "`+all).Replace,
	})
	s.Create(all, "Label")
	root, draft := mail("root@x.example", "Pumps"), mail("draft@x.example", "Re: Pumps", "root@x.example")
	s.DeliverAll(all, []string{root, draft, mail("archived@x.example", "Re: Pumps", "root@x.example")})
	s.Deliver("Drafts", draft)
	s.Deliver("Label", root)
	seeds := must(s.conn.Headers(t.Context(), "INBOX", s.Deliver("INBOX", root)))(t)
	wantIDs(t, must(s.conn.Thread(t.Context(), seeds...))(t), "root@x.example", "archived@x.example")

	if got := summaries(t, s, []string{"Label"}, mailbox.Options{}); !slices.Equal(got, []string{"Pumps 2"}) {
		t.Errorf("the label holds %q", got)
	}
}

func summaries(t *testing.T, s scene, folders []string, options mailbox.Options) (lines []string) {
	t.Helper()
	var err error
	options.Remote, _, err = s.conn.Source(t.Context(), folders, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, summary := range must(mailbox.Open(t.Context(), nil, options))(t).Summaries() {
		lines = append(lines, fmt.Sprint(summary.Subject, " ", summary.Messages))
	}
	slices.Sort(lines)
	return lines
}

func TestSourceChoosesOnTheServer(t *testing.T) {
	onEach(t, func(t *testing.T, s scene) {
		var noise []string
		for i := range 60 {
			noise = append(noise, mail(fmt.Sprint(i, "@x.example"), fmt.Sprint("Noise ", i)))
		}
		s.DeliverAll("INBOX", noise)
		old := time.Date(2020, 3, 2, 9, 0, 0, 0, time.UTC)
		s.Deliver("Sent", imaptest.Mail{ID: "root@x.example", From: ann, To: bob, Subject: "Twelve pumps", Date: old}.String())
		s.Deliver("INBOX", mail("answer@x.example", "Re: Twelve pumps", "root@x.example"))
		s.Deliver("Archive", imaptest.Mail{ID: "other@x.example", From: ann, To: bob, Subject: "Pumps, twelve", Date: old}.String())

		for _, options := range []mailbox.Options{{Thread: "<root@x.example>"}, {Thread: "PUMPS twelve"}, {From: "ann@"}, {Until: old.AddDate(0, 1, 0)}} {
			var fetched atomic.Int64
			s.proxy.Hook(imaptest.Hooks{Rewrite: func(line string) string {
				fetched.Add(int64(strings.Count(line, " FETCH (")))
				return line
			}})
			got := summaries(t, s, []string{"inbox"}, options)
			if s.proxy.Hook(imaptest.Hooks{}); !slices.Equal(got, []string{"Twelve pumps 2"}) || fetched.Load() > 10 {
				t.Errorf("%+v: got %q, fetching %d messages", options, got, fetched.Load())
			}
		}
		if inbox, everywhere := summaries(t, s, []string{"INBOX"}, mailbox.Options{}), summaries(t, s, nil, mailbox.Options{}); len(inbox) != 61 ||
			inbox[60] != "Twelve pumps 2" || len(everywhere) != 62 {
			t.Errorf("the inbox has %q, and the account %d threads", inbox, len(everywhere))
		}
		for folder, want := range map[string]string{"Trash": "never evidence", "Absent": "choose from Archive, INBOX, Sent"} {
			if _, _, err := s.conn.Source(t.Context(), []string{folder}, mailbox.Options{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", folder, err)
			}
		}
	})
}
