package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"t2l/internal/account"
	"t2l/internal/pipeline/compose"
	"t2l/internal/saveddraft"
	"t2l/internal/settings"
	"t2l/internal/ui/display"
	"t2l/mailbox/reply"
)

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
