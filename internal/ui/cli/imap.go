package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"t2l/internal/account"
	"t2l/internal/settings"
	"t2l/mailbox"
)

const accountUsage = "the mail account with this `NAME`, where the settings have several"

// serverSource is an account, and those of its folders that are SOURCEs. "" among them is the whole account.
type serverSource struct {
	account *account.Account
	folders []string
}

// split separates the SOURCEs on servers from the rest.
func (f *sourceFlags) split(app *app, args []string) (files []string, remote []serverSource, err error) {
	if !slices.ContainsFunc(args, account.IsSource) {
		return args, nil, nil
	}
	s, err := app.settings()
	if err != nil {
		return nil, nil, err
	}
	for _, arg := range args {
		if !account.IsSource(arg) {
			files = append(files, arg)
			continue
		}
		mailbox, folder, err := account.ForSource(s, arg, f.account)
		if err != nil {
			return nil, nil, err
		}
		at := slices.IndexFunc(remote, func(other serverSource) bool { return other.account.ID() == mailbox.ID() })
		if at < 0 {
			at, remote = len(remote), append(remote, serverSource{account: app.servers.Known(mailbox)})
		}
		remote[at].folders = append(remote[at].folders, folder)
	}
	return files, remote, nil
}

// searchServers returns the SOURCEs that are files, and adds to the options the mail that the others hold.
func (f *sourceFlags) searchServers(ctx context.Context, app *app, args []string, options *mailbox.Options) (files []string, err error) {
	files, remote, err := f.split(app, args)
	if err != nil {
		return nil, err
	}
	for _, source := range remote {
		if slices.Contains(source.folders, "") {
			source.folders = nil
		}
		found, warnings, err := app.servers.Open(source.account).Source(ctx, source.folders, *options)
		if err != nil {
			return nil, err
		}
		app.warn(warnings...)
		options.Remote, options.Me = append(options.Remote, found...), slices.Concat(options.Me, source.account.Me, app.me)
	}
	switch {
	case len(files)+len(options.Remote) > 0:
		return files, nil
	case f.String() != "":
		return nil, fmt.Errorf("no thread matches %s; 't2l read' without flags lists them all", f)
	}
	return nil, errors.New("there is no mail there, apart from any drafts, junk and deleted mail; name another folder")
}

// adoptMe takes the user's addresses from the account that is read, unless --me gives them.
func (f *sourceFlags) adoptMe(app *app, args []string, s *settings.Settings) error {
	_, remote, err := f.split(app, args)
	if len(remote) == 1 && len(app.me) == 0 {
		s.Me = remote[0].account.Me
	}
	return err
}

// draftAccounts returns those whose Drafts a reply may be saved to: the accounts that are read, or else those in the settings, if any.
func (f *sourceFlags) draftAccounts(app *app, args []string, s settings.Settings) (accounts []*account.Account, err error) {
	_, remote, err := f.split(app, args)
	for _, source := range remote {
		accounts = append(accounts, source.account)
	}
	if err != nil || len(accounts) > 0 {
		return accounts, err
	}
	accounts, err = account.Chosen(s, f.account)
	if errors.Is(err, account.ErrNone) && f.account == "" {
		return nil, nil
	}
	return accounts, err
}

// draftAccount returns that of letter --draft: the one that is read, or else the one in the settings.
func (f *sourceFlags) draftAccount(app *app, args []string, s settings.Settings) (*account.Account, error) {
	if _, remote, err := f.split(app, args); err == nil && len(remote) == 1 && f.account == "" {
		return remote[0].account, nil
	}
	named, err := account.Named(s, f.account)
	if err != nil {
		return nil, err
	}
	return app.servers.Known(named), nil
}
