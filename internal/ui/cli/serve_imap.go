package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"t2l/internal/account"
	"t2l/internal/pipeline/compose"
	"t2l/internal/saveddraft"
	"t2l/internal/settings"
	"t2l/internal/ui/display"
	"t2l/mailbox"
	"t2l/mailbox/reply"
	"t2l/mailbox/thread"
)

// lastingArchive opens its sources again when a server has hung up, as one does on a page that is left open.
type lastingArchive struct {
	*mailbox.Archive
	mu       sync.Mutex
	isLapsed func() bool
	reopen   func() (*mailbox.Archive, error)
}

func (f *sourceFlags) openLasting(ctx context.Context, a *app, args []string) (*lastingArchive, error) {
	archive, err := f.open(ctx, a, args)
	if err != nil {
		return nil, err
	}
	// A reopening that fails leaves no connection to ask.
	down := false
	return &lastingArchive{
		Archive:  archive,
		isLapsed: func() bool { return down || !a.servers.answer(ctx) },
		reopen: func() (*mailbox.Archive, error) {
			a.servers.hangUp()
			archive, err := f.open(ctx, a, args)
			down = err != nil
			return archive, err
		},
	}, nil
}

func (s *servers) answer(ctx context.Context) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.open {
		if _, err := conn.Status(ctx, "INBOX"); err != nil {
			return false
		}
	}
	return true
}

func (l *lastingArchive) Thread(id string) (*thread.Thread, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t, err := l.Archive.Thread(id)
	if err != nil || !slices.ContainsFunc(t.Messages, func(m thread.Message) bool { return m.Unread != "" }) || !l.isLapsed() {
		return t, err
	}
	fresh, err := l.reopen()
	if err != nil {
		return nil, err
	}
	_ = l.Archive.Close() // only read from
	l.Archive = fresh
	return fresh.Thread(id)
}

func (l *lastingArchive) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.Archive.Close()
}

// draftAccounts are those whose Drafts a review may save to.
type draftAccounts []*account.Account

// draftAccounts returns the accounts that are read, or else those in the settings, of which there may be none.
func (f *sourceFlags) draftAccounts(a *app, args []string, s settings.Settings) (draftAccounts, error) {
	_, remote, err := f.split(a, args)
	var accounts draftAccounts
	switch {
	case err != nil:
	case len(remote) > 0:
		for _, source := range remote {
			accounts = append(accounts, source.account)
		}
	case f.account != "":
		accounts = make(draftAccounts, 1)
		accounts[0], err = account.Named(s, f.account)
	default:
		if accounts, err = account.All(s); errors.Is(err, account.ErrNone) {
			err = nil
		}
	}
	return accounts, err
}

// save leaves the reply in the Drafts of the account that it is from, and says so in a sentence.
func (accounts draftAccounts) save(ctx context.Context, draft *compose.Draft, attachment reply.Attachment) (string, error) {
	from := draft.Brief.Sender().Email
	at := slices.IndexFunc(accounts, func(a *account.Account) bool { return len(accounts) == 1 || slices.Contains(a.Me, from) })
	if at < 0 {
		return "", fmt.Errorf("none of your accounts has the address %s, so no draft was saved. Add it to an account's me in the settings file", from)
	}
	conn, err := accounts[at].Dial(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close() //nolint:errcheck // every command has been answered
	saved, err := saveddraft.Save(ctx, conn, draft, attachment)
	switch {
	case err != nil:
		return "", err
	case saved.Already:
		return saved.Folder + " already holds the reply for these rows, so none was added. To have it written afresh, delete it and save again.", nil
	case saved.Others > 0:
		return fmt.Sprintf("The reply is in %s, beside %s for this thread. Delete what you do not mean to send.", saved.Folder, display.Count(saved.Others, "earlier draft")), nil
	}
	return "The reply is in " + saved.Folder + ". Read it in your mail client, and send it yourself.", nil
}
