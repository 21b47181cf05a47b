package drafts_test

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"t2l/internal/account/remote"
	"t2l/internal/drafts"
	"t2l/internal/store"
	"t2l/internal/store/storetest"
	"t2l/internal/testkit/imaptest"
	"t2l/mailbox/imap"
	"t2l/mailbox/reply"
	"t2l/mailbox/thread"
)

const folder = "Drafts"

var pumps = drafts.ThreadOf(&thread.Thread{Messages: []thread.Message{{ID: "1@calder.example"}}})

// stalling is a real connection whose next APPEND can hang in the server until the test lets it through.
type stalling struct {
	remote.Mailbox
	stall bool
	// commit finishes the stalled APPEND, and onLook runs before each look at a folder.
	commit, onLook func()
	// rewrite changes a message as it is stored.
	rewrite func([]byte) []byte
}

func (s *stalling) Append(ctx context.Context, folder string, raw []byte, draft bool) (remote.Ref, error) {
	if s.rewrite != nil {
		raw = s.rewrite(raw)
	}
	if !s.stall {
		return s.Mailbox.Append(ctx, folder, raw, draft)
	}
	s.stall, s.commit = false, func() { _, _ = s.Mailbox.Append(ctx, folder, raw, draft) }
	return "", io.ErrUnexpectedEOF
}

func (s *stalling) List(ctx context.Context, folder string, since remote.Mark) ([]remote.Message, bool, error) {
	if s.onLook != nil {
		s.onLook()
	}
	return s.Mailbox.List(ctx, folder, since)
}

type fixture struct {
	*testing.T
	db     *store.DB
	user   *imaptest.User
	server *stalling
	ledger *drafts.Ledger
}

func run(t *testing.T, test func(d *fixture)) {
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		server := imaptest.Memory(t)
		d, at := &fixture{T: t, db: db, user: server.User("tom")}, netip.MustParseAddrPort(server.Addr)
		config := imap.Config{Host: at.Addr().String(), Port: int(at.Port()), StartTLS: true, User: "tom", Password: imaptest.Password}
		d.server = &stalling{Mailbox: remote.NewIMAP(func(ctx context.Context) (*imap.Conn, error) { return imap.Dial(ctx, config) })}
		defer d.server.Close()
		d.ledger = d.takeOver("first")
		test(d)
	})
}

func (d *fixture) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *fixture) takeOver(owner string) *drafts.Ledger {
	_, err := d.db.Exec(d.Context(), `INSERT INTO watched_accounts (name, owner) VALUES ('tom', $1) ON CONFLICT (name) DO UPDATE SET owner = $1`, owner)
	d.must(err)
	return &drafts.Ledger{DB: d.db, Mailbox: d.server, Account: "tom", Owner: owner, Wait: time.Millisecond}
}

func (d *fixture) place() error {
	message := reply.Reply{From: thread.Address{Email: "tom@northwind.example"}, To: []thread.Address{{Email: "ines@calder.example"}}, Date: time.Now(), Body: "Dear Ines"}
	_, err := d.ledger.Place(d.Context(), folder, pumps, nil, drafts.Label{Job: 1, Kind: drafts.Letter, Key: drafts.Digest("rows")}, message)
	return err
}

func (d *fixture) placeAndStall() {
	d.Helper()
	d.server.stall = true
	if d.place() == nil {
		d.Fatal("the stalled APPEND succeeded")
	}
}

// want checks the states of the thread's entries, and how many messages are in Drafts.
func (d *fixture) want(states string, messages int) drafts.Record {
	d.Helper()
	record, err := d.ledger.Drafts(d.Context(), folder, pumps)
	d.must(err)
	var got []string
	for _, e := range record {
		got = append(got, string(e.State))
	}
	if held := len(d.user.Messages(folder)); strings.Join(got, " ") != states || held != messages {
		d.Fatalf("got %v with %d in Drafts, want %s with %d", got, held, states, messages)
	}
	return record
}

func TestAnAppendThatLandsDuringTheWaitIsKept(t *testing.T) {
	run(t, func(d *fixture) {
		d.placeAndStall()
		looks := 0
		d.server.onLook = func() {
			looks++
			if looks == 2 {
				d.server.commit()
			}
		}
		d.want("placed", 1)
	})
}

func TestAnAppendThatLandsAfterTheRetryIsRemoved(t *testing.T) {
	run(t, func(d *fixture) {
		d.placeAndStall()
		d.want("abandoned", 0)
		d.must(d.place())
		d.server.commit()
		d.want("removed placed", 1)
	})
}

func TestOnlyOneIntentIsOpenAtATime(t *testing.T) {
	run(t, func(d *fixture) {
		d.placeAndStall()
		if d.place() == nil || len(d.user.Messages(folder)) > 0 {
			d.Error("appended while the last APPEND was unsettled")
		}
	})
}

func TestADeposedDaemonWritesNothing(t *testing.T) {
	run(t, func(d *fixture) {
		d.must(d.place())
		entry := d.want("placed", 1)
		successor := d.takeOver("second")
		for _, err := range []error{d.place(), d.ledger.Remove(d.Context(), entry)} {
			if !errors.Is(err, drafts.ErrDeposed) {
				d.Errorf("got %v", err)
			}
		}
		d.ledger = successor
		d.want("placed", 1)
	})
}

func TestAServerThatRewritesMailIsFollowedByUID(t *testing.T) {
	run(t, func(d *fixture) {
		d.server.rewrite = func(raw []byte) []byte { return append([]byte("X-Scanned: yes\r\n"), raw...) }
		d.placeAndStall()
		d.server.commit()
		d.must(d.ledger.Remove(d.Context(), d.want("placed", 1)))
		d.want("removed", 0)
	})
}

func TestADraftThatIsMarkedDeletedIsTakenAndOneThatReturnsIsOursAgain(t *testing.T) {
	run(t, func(d *fixture) {
		d.must(d.place())
		draft := d.user.Messages(folder)[0]
		d.user.Flag(folder, draft.UID, imap.Deleted)
		d.want("taken", 1)
		d.user.Deliver(folder, draft.Raw)
		d.want("placed", 2)
	})
}

func TestAnIDOfVersion1IsRecognised(t *testing.T) {
	run(t, func(d *fixture) {
		d.user.Deliver(folder, "Message-ID: <t2l.1.letter.ef60ec8b97eff706.0123456789abcdef.65b2c668c7d89ffe.abc234@northwind.example>\r\n\r\nDear Ines\r\n")
		if key := d.want("placed", 1)[0].Key; key != "0123456789abcdef" {
			d.Errorf("got the key %s", key)
		}
	})
}
