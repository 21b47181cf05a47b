package account

import (
	"context"
	"slices"
	"sync"

	"t2l/mailbox"
	"t2l/mailbox/imap"
	"t2l/mailbox/thread"
)

// Connections holds a command's accounts, so that it asks for each password once, and its open connections.
type Connections struct {
	mu       sync.Mutex
	accounts map[string]*Account
	open     []*imap.Conn
}

// Dial connects to an account.
func (s *Connections) Dial(ctx context.Context, a *Account) (*imap.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.accounts == nil {
		s.accounts = map[string]*Account{}
	}
	if s.accounts[a.ID()] == nil {
		s.accounts[a.ID()] = a
	}
	conn, err := s.accounts[a.ID()].Dial(ctx)
	if err == nil {
		s.open = append(s.open, conn)
	}
	return conn, err
}

// HangUp closes every connection.
func (s *Connections) HangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.open {
		_ = conn.Close() // every command has been answered
	}
	s.open = nil
}

func (s *Connections) answer(ctx context.Context) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.open {
		if _, err := conn.Status(ctx, "INBOX"); err != nil {
			return false
		}
	}
	return true
}

// Archive is indexed mail, such as a mailbox.Archive.
type Archive interface {
	Summaries() []mailbox.Summary
	Thread(id string) (*thread.Thread, error)
	Close() error
}

// Reconnecting returns an archive that is opened again when a server has hung up, as one does on a page that is left open.
func (s *Connections) Reconnecting(ctx context.Context, archive *mailbox.Archive, open func() (*mailbox.Archive, error)) Archive {
	return &reconnecting{Archive: archive, ctx: ctx, connections: s, open: open}
}

type reconnecting struct {
	*mailbox.Archive
	ctx         context.Context
	connections *Connections
	open        func() (*mailbox.Archive, error)

	mu sync.Mutex
	// down says that the last reopening failed, which leaves no connection to ask.
	down bool
}

func (r *reconnecting) Thread(id string) (*thread.Thread, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	t, err := r.Archive.Thread(id)
	if err != nil || !slices.ContainsFunc(t.Messages, func(m thread.Message) bool { return m.Unread != "" }) || !r.down && r.connections.answer(r.ctx) {
		return t, err
	}
	r.connections.HangUp()
	fresh, err := r.open()
	r.down = err != nil
	if err != nil {
		return nil, err
	}
	_ = r.Archive.Close() // only read from
	r.Archive = fresh
	return fresh.Thread(id)
}

func (r *reconnecting) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Archive.Close()
}
