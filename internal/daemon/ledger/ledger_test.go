package ledger_test

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"t2l/internal/daemon/ledger"
	"t2l/internal/store"
	"t2l/internal/store/storetest"
	"t2l/internal/testkit/imaptest"
	"t2l/mailbox/imap"
	"t2l/mailbox/reply"
	"t2l/mailbox/thread"
)

const drafts = "Drafts"

var pumps = ledger.ThreadOf(&thread.Thread{Messages: []thread.Message{{ID: "1@calder.example"}}})

// stalling is a real connection whose next APPEND can hang in the server until the test lets it through.
type stalling struct {
	*imap.Conn
	stall bool
	// commit finishes the stalled APPEND, and onLook runs before each look at a folder.
	commit, onLook func()
	// rewrite changes a message as it is stored.
	rewrite func([]byte) []byte
}

func (s *stalling) Append(ctx context.Context, folder string, raw []byte, flags ...string) (imap.Ref, error) {
	if s.rewrite != nil {
		raw = s.rewrite(raw)
	}
	if !s.stall {
		return s.Conn.Append(ctx, folder, raw, flags...)
	}
	s.stall, s.commit = false, func() { _, _ = s.Conn.Append(ctx, folder, raw, flags...) }
	return imap.Ref{}, io.ErrUnexpectedEOF
}

func (s *stalling) Status(ctx context.Context, folder string) (imap.Status, error) {
	if s.onLook != nil {
		s.onLook()
	}
	return s.Conn.Status(ctx, folder)
}

type desk struct {
	*testing.T
	db     *store.DB
	user   *imaptest.User
	server *stalling
	ledger *ledger.Ledger
}

func run(t *testing.T, test func(d *desk)) {
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		server := imaptest.Memory(t)
		d, at := &desk{T: t, db: db, user: server.User("tom")}, netip.MustParseAddrPort(server.Addr)
		conn, err := imap.Dial(t.Context(), imap.Config{Host: at.Addr().String(), Port: int(at.Port()), StartTLS: true, User: "tom", Password: imaptest.Password})
		d.must(err)
		defer conn.Close()
		d.server, d.ledger = &stalling{Conn: conn}, d.takeOver("first")
		test(d)
	})
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) takeOver(owner string) *ledger.Ledger {
	_, err := d.db.Exec(d.Context(), `INSERT INTO watched_accounts (name, owner) VALUES ('tom', $1) ON CONFLICT (name) DO UPDATE SET owner = $1`, owner)
	d.must(err)
	return ledger.New(d.db, "tom", owner, time.Millisecond)
}

func (d *desk) place() error {
	message := reply.Reply{From: thread.Address{Email: "tom@northwind.example"}, To: []thread.Address{{Email: "ines@calder.example"}}, Date: time.Now(), Body: "Dear Ines"}
	_, err := d.ledger.Place(d.Context(), d.server, drafts, pumps, ledger.Label{Kind: ledger.Letter, Key: ledger.Digest("rows")}, message)
	return err
}

func (d *desk) placeAndStall() {
	d.Helper()
	if d.server.stall = true; d.place() == nil {
		d.Fatal("the stalled APPEND succeeded")
	}
}

// want checks the states of the thread's entries, and how many messages are in Drafts.
func (d *desk) want(states string, messages int) ledger.Record {
	d.Helper()
	record, err := d.ledger.Review(d.Context(), d.server, drafts, pumps, ledger.Letter)
	d.must(err)
	var got []string
	for _, e := range record.Entries {
		got = append(got, string(e.State))
	}
	if held := len(d.user.Messages(drafts)); strings.Join(got, " ") != states || held != messages {
		d.Fatalf("got %v with %d in Drafts, want %s with %d", got, held, states, messages)
	}
	return record
}

func TestAnAppendThatLandsDuringTheWaitIsKept(t *testing.T) {
	run(t, func(d *desk) {
		d.placeAndStall()
		looks := 0
		d.server.onLook = func() {
			if looks++; looks == 2 {
				d.server.commit()
			}
		}
		d.want("placed", 1)
	})
}

func TestAnAppendThatLandsAfterTheRetryIsRemoved(t *testing.T) {
	run(t, func(d *desk) {
		d.placeAndStall()
		d.want("abandoned", 0)
		d.must(d.place())
		d.server.commit()
		d.want("removed placed", 1)
	})
}

func TestOnlyOneIntentIsOpenAtATime(t *testing.T) {
	run(t, func(d *desk) {
		d.placeAndStall()
		if d.place() == nil || len(d.user.Messages(drafts)) > 0 {
			d.Error("appended while the last APPEND was unsettled")
		}
	})
}

func TestADeposedDaemonWritesNothing(t *testing.T) {
	run(t, func(d *desk) {
		d.must(d.place())
		entry := d.want("placed", 1).Entries[0]
		successor := d.takeOver("second")
		for _, err := range []error{d.place(), d.ledger.Remove(d.Context(), d.server, entry)} {
			if !errors.Is(err, ledger.ErrDeposed) {
				d.Errorf("got %v", err)
			}
		}
		d.ledger = successor
		d.want("placed", 1)
	})
}

func TestAServerThatRewritesMailIsFollowedByUID(t *testing.T) {
	run(t, func(d *desk) {
		d.server.rewrite = func(raw []byte) []byte { return append([]byte("X-Scanned: yes\r\n"), raw...) }
		d.placeAndStall()
		d.server.commit()
		d.must(d.ledger.Remove(d.Context(), d.server, d.want("placed", 1).Entries[0]))
		d.want("removed", 0)
	})
}

func TestADraftThatIsMarkedDeletedIsTakenAndOneThatReturnsIsOursAgain(t *testing.T) {
	run(t, func(d *desk) {
		d.must(d.place())
		draft := d.user.Messages(drafts)[0]
		d.user.Flag(drafts, draft.UID, imap.Deleted)
		d.want("taken", 1)
		d.user.Deliver(drafts, draft.Raw)
		d.want("placed", 2)
	})
}

func TestAnIDOfVersion1IsRecognised(t *testing.T) {
	run(t, func(d *desk) {
		d.user.Deliver(drafts, "Message-ID: <t2l.1.letter.ef60ec8b97eff706.0123456789abcdef.65b2c668c7d89ffe.abc234@northwind.example>\r\n\r\nDear Ines\r\n")
		if key := d.want("placed", 1).Entries[0].Key; key != "0123456789abcdef" {
			d.Errorf("got the key %s", key)
		}
	})
}
