package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"t2l/internal/account"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/ui/display"
	"t2l/verify"
)

// nextLetter suggests the command that writes the letter for the rows just shown.
type nextLetter struct {
	extract *cobra.Command
	sources []string
	me      []string
	several bool
}

func (n nextLetter) print(out *display.Printer, f *pipeline.Findings) {
	rows := f.Report.Rows()
	ticked := slices.DeleteFunc(slices.Clone(rows), func(row verify.Row) bool { return !row.Ticked })
	var fault error
	if len(ticked) == 0 {
		_, _, fault = f.Report.Brief(verify.Decisions{})
	}
	say := func(text string) { out.Paragraph(display.Plain, 0, text) }
	var extra []string
	switch {
	case len(f.Report.Problems()) > 0:
		say("When you have read the thread, settle each of those rows and write the letter:")
		extra = []string{"--drop ID"}
	case len(ticked) > 0:
		say(fmt.Sprintf("%d of %s ticked. --keep ID ticks another, and --drop ID unticks one. To write the letter:", len(ticked), display.Count(len(rows), "row")))
	case !f.Report.Complete():
		say("Some of this thread could not be read or judged, so what was promised in it is not known.")
		return
	case review.FaultCode(fault) == "only-history":
		say("Nothing is ticked, because the commitments are known only from quoted history. If you trust that history:")
		extra = []string{"--trust-history"}
	case slices.ContainsFunc(f.Report.Terms(), func(term verify.Term) bool { return term.Held }):
		say("Nothing is ticked, but the letter holds them to an earlier promise. To write it:")
	case len(rows) == 0:
		say("No commitment was found. That does not show that nothing was agreed.")
		return
	default:
		say("Nothing is ticked. That does not show that nothing was agreed. If a row is a real commitment:")
		extra = []string{"--keep ID"}
	}
	printCommand(out, slices.Concat(n.arguments(f), extra, []string{"-o letter.docx", "--eml reply.eml"}))
}

func (n nextLetter) arguments(f *pipeline.Findings) []string {
	parts := []string{"t2l letter"}
	for _, source := range n.sources {
		parts = append(parts, shellQuoted(account.Shown(source)))
	}
	n.extract.Flags().Visit(func(flag *pflag.Flag) {
		switch {
		case flag.Name == "me", flag.Name == "thread" && n.several:
		case flag.Value.Type() == "bool":
			parts = append(parts, "--"+flag.Name+strings.TrimPrefix("="+flag.Value.String(), "=true"))
		default:
			parts = append(parts, "--"+flag.Name+" "+shellQuoted(flag.Value.String()))
		}
	})
	if n.several {
		parts = append(parts, "--thread "+shellQuoted(f.Thread.ID))
	}
	switch {
	case len(n.me) == 0:
		parts = append(parts, "--me YOUR-ADDRESS")
	case n.extract.Flags().Changed("me"):
		parts = append(parts, "--me "+shellQuoted(strings.Join(n.me, ",")))
	}
	return parts
}

// printCommand breaks a long command between its parts, so that it can still be pasted into a shell.
func printCommand(out *display.Printer, parts []string) {
	line := "  " + parts[0]
	for _, part := range parts[1:] {
		if display.Columns(line+" "+part+` \`) > out.Width {
			out.Line(display.Bold, line+` \`)
			line = "   "
		}
		line += " " + part
	}
	out.Line(display.Bold, line)
}

// shellQuoted keeps an id, which its sender chose, from running as a command when it is pasted.
func shellQuoted(word string) string {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@.,_-+/:"
	if word != "" && strings.Trim(word, harmless) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
