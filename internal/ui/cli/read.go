package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"t2l/internal/ui/display"
	"t2l/mailbox"
	"t2l/mailbox/thread"
)

// collectorSlack is the size of a block that is held and never touched, so it takes no memory itself. The garbage
// collector counts it as live, and so lets that much more garbage gather before it walks the index again.
const collectorSlack = 12 << 20

func newReadCommand(app *app) *cobra.Command {
	var source sourceFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "read SOURCE...",
		Short: "List threads, or show who wrote which words in one",
		Long: `Lists the threads in the mail. Where there is only one, or --thread picks one,
shows the words that each sender newly wrote, without quoted history,
signatures or hidden text. Only those words can become a commitment.`,
		Example: `  t2l read archive.mbox
  t2l read archive.mbox --from calder --since 2025-03
  t2l read archive.mbox --thread "pump delivery"
  t2l read Maildir takeout.zip --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			defer runtime.KeepAlive(make([]byte, collectorSlack))
			archive, err := source.open(cmd.Context(), app, args)
			if err != nil {
				return err
			}
			defer archive.Close() //nolint:errcheck // only read from
			if asJSON {
				return printThreadsAsJSON(cmd.Context(), app, archive)
			}
			return printArchive(app, archive)
		},
	}
	source.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each thread, with its words, as one line of JSON")
	return cmd
}

func printArchive(app *app, archive *mailbox.Archive) error {
	summaries := archive.Summaries()
	if len(summaries) > 1 {
		printSummaries(app.out, summaries)
		app.out.Paragraph(display.Plain, 0, display.Count(len(summaries), "thread")+". Add --thread with an id or subject words to see who wrote what.")
		return nil
	}
	t, err := archive.Thread(summaries[0].ID)
	if err != nil {
		return err
	}
	printOwnWords(app.out, t)
	app.warn(t.Warnings...)
	return nil
}

func printSummaries(out *display.Printer, summaries []mailbox.Summary) {
	for _, summary := range summaries {
		facts := display.Count(summary.Messages, "message")
		if first, last := summary.First.Format("2 Jan 2006"), summary.Last.Format("2 Jan 2006"); first != last {
			facts += ", " + first + " to " + last
		} else if !summary.First.IsZero() {
			facts += ", " + first
		}
		names := make([]string, len(summary.Senders))
		for i, sender := range summary.Senders {
			names[i] = sender.String()
		}
		out.Line(display.Bold, display.Truncate(subjectLine(summary.Subject), out.Width))
		out.Line(display.Plain, "  "+display.Truncate(facts+", from "+strings.Join(names, ", "), out.Width-2))
		out.Line(display.Dim, "  id "+summary.ID)
		out.Blank()
	}
}

func printOwnWords(out *display.Printer, t *thread.Thread) {
	out.Paragraph(display.Bold, 0, subjectLine(t.Subject))
	out.Line(display.Dim, display.Count(len(t.Messages), "message")+", id "+t.ID)
	for _, message := range t.Turns() {
		out.Blank()
		out.Paragraph(display.Bold, 0, messageHeading(message))
		if message.Hearsay() {
			out.Paragraph(display.Yellow, 2, "Only as quoted by "+message.QuotedBy.String()+"; the original is not here.")
		}
		if message.Unread != "" {
			out.Paragraph(display.Red, 2, "Not read in full: "+message.Unread+".")
		}
		if text := message.OwnText(); text != "" {
			out.Paragraph(display.Plain, 2, text)
		} else if message.Unread == "" {
			out.Paragraph(display.Dim, 2, "(no words of their own)")
		}
		for _, file := range message.Attachments {
			out.Paragraph(display.Dim, 2, "Attached: "+file.Name)
		}
	}
}

func messageHeading(message *thread.Message) string {
	heading := message.From.String()
	switch {
	case heading == "":
		heading = "Unknown sender"
	case message.From.Name != "" && message.From.Email != "":
		heading = fmt.Sprintf("%s <%s>", message.From.Name, message.From.Email)
	}
	if !message.Date.IsZero() {
		heading += message.Date.Format(", 2 Jan 2006 15:04")
	}
	return heading
}

func subjectLine(subject string) string { return cmp.Or(subject, "(no subject)") }
