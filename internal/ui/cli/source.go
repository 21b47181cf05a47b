package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"t2l/internal/ui/display"
	"t2l/mailbox"
	"t2l/mailbox/thread"
)

// sourceFlags choose threads from a command's SOURCE arguments.
type sourceFlags struct {
	thread, from, since, until string
	account                    string
	// unaddressed is set where a letter is wanted from one source, and nobody is named to get it.
	unaddressed bool
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.thread, "thread", "", "only the thread with this `ID`, or with these subject words")
	flags.StringVar(&f.from, "from", "", "only threads in which this `SENDER` (part of a name or address) wrote")
	flags.StringVar(&f.since, "since", "", "only threads with mail on or after this `DATE` (2025-03-14, 2025-03 or 2025)")
	flags.StringVar(&f.until, "until", "", "only threads with mail on or before this `DATE`")
	flags.StringVar(&f.account, "account", "", accountUsage)
}

// options turns the flags into a choice of threads.
func (f *sourceFlags) options() (mailbox.Options, error) {
	options := mailbox.Options{Thread: f.thread, From: f.from}
	var err error
	options.Since, _, err = period("--since", f.since)
	if err != nil {
		return options, err
	}
	_, options.Until, err = period("--until", f.until)
	if err != nil {
		return options, err
	}
	if f.until != "" && !options.Since.Before(options.Until) {
		return options, usagef("--since %s is later than --until %s; swap them", f.since, f.until)
	}
	return options, nil
}

// period returns the start of a day, month or year in the user's zone, and the start of the next.
func period(flag, text string) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}
	for _, form := range []struct {
		layout              string
		years, months, days int
	}{{"2006-1-2", 0, 0, 1}, {"2006/1/2", 0, 0, 1}, {"2006-1", 0, 1, 0}, {"2006", 1, 0, 0}} {
		start, err = time.ParseInLocation(form.layout, text, time.Local)
		if err == nil {
			return start, start.AddDate(form.years, form.months, form.days), nil
		}
	}
	return start, end, usagef("%s %q is not a date; write it year first, as in 2025-03-14", flag, text)
}

var errNoSource = usagef("name the mail to read: an mbox, .eml or .msg file, a folder, imap: for your mailbox, or - for standard input")

// open indexes the sources and prints their warnings. The caller closes the archive, which holds at least one thread.
func (f *sourceFlags) open(ctx context.Context, app *app, args []string) (*mailbox.Archive, error) {
	if len(args) == 0 {
		return nil, errNoSource
	}
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	args, err = f.searchServers(ctx, app, args, &options)
	if err != nil {
		return nil, err
	}
	// Reading needs no settings, so a fault in them is left to the commands that do.
	if s, err := app.settings(); err == nil {
		options.Me = append(options.Me, s.Me...)
	}
	args, err = f.readNotes(args, &options)
	if err != nil {
		return nil, err
	}
	options.Stdin = app.Stdin
	meter := newMeter(app, "Reading mail")
	options.Progress = meter.show
	archive, err := mailbox.Open(ctx, args, options)
	meter.clear()
	if err != nil {
		return nil, err
	}
	app.warn(archive.Warnings()...)
	if archive.Len() == 0 {
		return nil, errors.Join(fmt.Errorf("no thread matches %s; 't2l read' without flags lists them all", f), archive.Close())
	}
	return archive, nil
}

// onlyThread returns the one thread that the sources and flags leave.
func onlyThread(app *app, archive *mailbox.Archive) (*thread.Thread, error) {
	matches := archive.Summaries()
	if len(matches) == 1 {
		return archive.Thread(matches[0].ID)
	}
	const shown = 10
	if len(matches) > shown {
		app.log.Line(display.Dim, fmt.Sprintf("The latest %d:", shown))
	}
	printSummaries(app.log, matches[max(0, len(matches)-shown):])
	return nil, fmt.Errorf("found %d threads where one is needed; choose it with --thread ID, or narrow them down with --from, --since or --until", len(matches))
}

// String returns the flags as the user gave them.
func (f *sourceFlags) String() string {
	var given []string
	for _, flag := range [][2]string{{"thread", f.thread}, {"from", f.from}, {"since", f.since}, {"until", f.until}} {
		if flag[1] != "" {
			given = append(given, fmt.Sprintf("--%s %q", flag[0], flag[1]))
		}
	}
	return strings.Join(given, " ")
}

// meter shows the progress of long work on one line of a terminal.
type meter struct {
	app   *app
	label string
	due   time.Time
	shown bool
}

func newMeter(app *app, label string) *meter {
	return &meter{app: app, label: label, due: time.Now().Add(500 * time.Millisecond)}
}

// show takes a total of zero to mean that done counts bytes of a stream whose end is unknown.
func (m *meter) show(done, total int64) {
	if !m.app.log.Terminal || time.Now().Before(m.due) {
		return
	}
	m.due, m.shown = time.Now().Add(100*time.Millisecond), true
	amount := fmt.Sprintf("%d MB", done>>20)
	if total > 0 {
		amount = fmt.Sprintf("%d%%", 100*done/total)
	}
	_, _ = fmt.Fprintf(m.app.Stderr, "\r%s: %-9s", m.label, amount)
}

func (m *meter) clear() {
	if m.shown {
		_, _ = fmt.Fprintf(m.app.Stderr, "\r%*s\r", len(m.label)+11, "")
		m.shown = false
	}
}
