package cli

import (
	"context"
	"strings"

	"t2l/internal/account"
	"t2l/internal/pipeline/compose"
	"t2l/internal/saveddraft"
	"t2l/internal/settings"
	"t2l/internal/ui/display"
	"t2l/mailbox/reply"
)

// draftsFlag is letter's --draft, and what came of it.
type draftsFlag struct {
	wanted  bool
	account *account.Account

	folder string
	// already says that the folder held the draft before.
	already    bool
	recipients []string
}

// prepare finds the account, before any work is spent: the one that is read, or else the one in the settings.
func (f *draftsFlag) prepare(app *app, source *sourceFlags, args []string, s *settings.Settings) error {
	if err := source.adoptMe(app, args, s); err != nil || !f.wanted {
		return err
	}
	_, remote, err := source.split(app, args)
	if err != nil {
		return err
	}
	if len(remote) == 1 && source.account == "" {
		f.account = remote[0].account
	} else if f.account, err = account.Named(*s, source.account); err != nil {
		return err
	}
	if len(app.me) == 0 {
		s.Me = f.account.Me
	}
	return nil
}

// leave dials afresh, since the connection that read the thread may have lapsed while a model worked.
func (f *draftsFlag) leave(ctx context.Context, app *app, draft *compose.Draft, attachment reply.Attachment) error {
	if !f.wanted {
		return nil
	}
	conn, err := app.servers.Dial(ctx, f.account)
	if err != nil {
		return err
	}
	saved, err := saveddraft.Save(ctx, conn, draft, attachment)
	if err != nil {
		return err
	}
	if saved.Others > 0 {
		app.warn(saved.Folder + " also holds " + display.Count(saved.Others, "earlier draft") + " of t2l's for this thread. Delete what you do not mean to send.")
	}
	f.folder, f.already = saved.Folder, saved.Already
	to, cc := draft.Brief.Recipients()
	for _, person := range append(to, cc...) {
		f.recipients = append(f.recipients, person.Email)
	}
	return nil
}

func (f *draftsFlag) report(out *display.Printer) {
	switch {
	case f.already:
		out.Paragraph(display.Yellow, 0, f.folder+" already holds the reply for these rows, so none was added. To have it written afresh, delete it and run this again.")
	case f.wanted:
		out.Paragraph(display.Plain, 0, "The reply is in "+f.folder+", addressed to "+strings.Join(f.recipients, ", ")+". Read it in your mail client, and send it yourself.")
	}
}
