package cli

import (
	"cmp"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"t2l/internal/daemon"
	"t2l/internal/daemon/queue"
	"t2l/internal/ui/display"
)

type watchCommand struct {
	*app
	engine engineFlags
	config daemon.Config

	since, account  string
	asJSON, verbose bool
}

func newWatchCommand(a *app) *cobra.Command {
	c := &watchCommand{app: a}
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Watch a mailbox, and leave letters in its Drafts folder",
		Long: `Watches INBOX and Sent. When a thread with an outside party holds a new
commitment with a date, a sum or an accepted term, a reply with the letter
attached appears in Drafts. A note in t2l/Notes says what was left out.
Nothing is sent, and mail stays unread.

To ask for a draft, copy a message into the folder t2l/Letter or t2l/Memo.

The first run leaves alone the mail that is already there. --since takes it in.`,
		Example: `  export T2L_IMAP_URL=imaps://ann@firm.example@mail.firm.example
  export T2L_IMAP_PASSWORD=...
  t2l watch
  t2l watch --once --since 14d`,
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&c.config.Once, "once", false, "catch up, and exit")
	flags.StringVar(&c.since, "since", "", "also take in the mail that has come since this `DATE` (2025-03-14, or 14d)")
	flags.StringVar(&c.account, "account", "", "watch only the account with this `NAME`")
	flags.StringVar(&c.config.Listen, "listen", "", "serve /healthz and /metrics at this `HOST:PORT`")
	flags.BoolVar(&c.asJSON, "json", false, "write the log, and what --once did, as lines of JSON")
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "log every thread, and not only those that get a draft or a note")
	c.engine.register(cmd)
	return cmd
}

func (c *watchCommand) run(cmd *cobra.Command, _ []string) (err error) {
	ctx := cmd.Context()
	c.config.Since, err = backlogStart(c.since, time.Now())
	if err != nil {
		return err
	}
	s, err := c.engine.settings(c.app)
	if err != nil {
		return err
	}
	c.config.Accounts, err = daemon.Accounts(s, c.account)
	if err != nil {
		return err
	}
	c.config.Log, c.config.State = c.logger(), s.State
	tallies, err := daemon.Run(ctx, c.config)
	if !c.config.Once {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // Being told to stop is how a daemon ends.
		}
		return err
	}
	for _, tally := range tallies {
		c.report(tally)
	}
	return cmp.Or(ctx.Err(), err)
}

// backlogStart takes a date, or a number of days, weeks or hours before now.
func backlogStart(given string, now time.Time) (time.Time, error) {
	for suffix, unit := range map[string]time.Duration{"h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		number, ok := strings.CutSuffix(given, suffix)
		if n, err := strconv.ParseUint(number, 10, 13); ok && err == nil {
			return now.Add(-time.Duration(n) * unit), nil
		}
	}
	start, _, err := period("--since", given)
	if err != nil {
		return start, usagef("--since %q is not a date; write it as 2025-03-14, or as 14d for the last 14 days", given)
	}
	return start, nil
}

func (c *watchCommand) logger() *slog.Logger {
	options := &slog.HandlerOptions{}
	if c.verbose {
		options.Level = slog.LevelDebug
	}
	if c.asJSON {
		return slog.New(slog.NewJSONHandler(c.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(c.Stderr, options))
}

func (c *watchCommand) report(t daemon.Tally) {
	if c.asJSON {
		_ = c.out.JSON(t) // Run reports the printer's first error.
		return
	}
	say := func(style display.Style, format string, args ...any) {
		c.out.Paragraph(style, 0, t.Account+": "+fmt.Sprintf(format, args...))
	}
	switch {
	case t.Elsewhere:
		say(display.Plain, "another t2l watch is serving this account, so nothing was done.")
	case t.Threads+t.Notes > 0:
		say(display.Bold, "examined %s; added %s and %s; removed %s.", display.Count(t.Threads, "thread"),
			display.Count(t.Drafts, "draft"), display.Count(t.Notes, "note"), display.Count(t.Removed, "outdated draft"))
	case t.Error == "" && t.Backlog == 0 && len(t.Left) == 0:
		say(display.Plain, "nothing new to examine.")
	}
	if t.Backlog > 0 {
		say(display.Plain, "this was the first run, so it left alone the %s already there. Mail that comes from now on is examined. To take in earlier mail too, add --since 14d, or another date.",
			display.Count(t.Backlog, "message"))
	}
	held := map[string]int{}
	for _, job := range t.Left {
		if job.State == queue.Held {
			held[job.Reason]++
		}
	}
	for reason, threads := range held {
		say(display.Yellow, "%s left for a later run, because %s.", display.Count(threads, "thread"), reason)
	}
}
