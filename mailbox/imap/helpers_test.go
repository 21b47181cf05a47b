package imap_test

import (
	"net/netip"
	"slices"
	"testing"

	"t2l/internal/testkit/imaptest"
	"t2l/mailbox/imap"
)

const (
	ann = "ann@firm.example"
	bob = "bob@supplier.example"
)

func configFor(addr string) imap.Config {
	server := netip.MustParseAddrPort(addr)
	return imap.Config{Host: server.Addr().String(), Port: int(server.Port()), StartTLS: true, User: ann, Password: imaptest.Password}
}

func dial(t *testing.T, config imap.Config) *imap.Conn {
	t.Helper()
	conn, err := imap.Dial(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// scene is Ann's mailbox, and a connection to it through a proxy.
type scene struct {
	*imaptest.User
	proxy *imaptest.Proxy
	conn  *imap.Conn
}

func newScene(t *testing.T, server *imaptest.Server, hooks imaptest.Hooks) scene {
	t.Helper()
	s := scene{User: server.User(ann), proxy: server.Proxy(t)}
	s.proxy.Hook(hooks)
	s.conn = dial(t, configFor(s.proxy.Addr))
	return s
}

func onEach(t *testing.T, test func(t *testing.T, s scene)) {
	t.Parallel()
	imaptest.Each(t, func(t *testing.T, server *imaptest.Server) { test(t, newScene(t, server, imaptest.Hooks{})) })
}

// on returns a hook that acts on every command of one name.
func on(name string, action imaptest.Action) func(imaptest.Command) imaptest.Action {
	return func(command imaptest.Command) imaptest.Action {
		if command.Name == name {
			return action
		}
		return imaptest.Pass
	}
}

// mail returns a message from Bob to Ann.
func mail(id, subject string, parents ...string) string {
	return imaptest.Mail{ID: id, Parents: parents, From: bob, To: ann, Subject: subject, Body: "Words of " + id}.String()
}

// must takes what a call returns, and gives a function that fails the test or returns the value.
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func wantIDs(t *testing.T, messages []imap.Message, want ...string) {
	t.Helper()
	var got []string
	for _, m := range messages {
		got = append(got, m.ID)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
