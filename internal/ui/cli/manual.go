package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newManualCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "manual",
		Short: "Print the help of every command as a manual page",
		Long:  "Prints the help of every command as one manual page, in the roff that man reads.",
		Example: `  t2l manual | man -l -
  t2l manual > /usr/local/share/man/man1/t2l.1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(a.Stdout, manualPage(cmd.Root()))
			return err
		},
	}
}

// roff is a manual page being written. It bears no date, so that a build can be repeated.
type roff struct{ strings.Builder }

func manualPage(root *cobra.Command) string {
	var page roff
	page.request(`.TH T2L 1 "" "t2l %s" "User Commands"`, roffEscaped(root.Version))
	page.request(".nh\n.ad l\n.SH NAME")
	page.request(`t2l \- %s`, roffEscaped(root.Short))
	page.request(".SH SYNOPSIS\n.B t2l\n.I COMMAND\n.RI [ FLAGS ]\n.SH DESCRIPTION")
	page.describe(root)
	page.request(".SH GLOBAL FLAGS")
	page.flags(root.PersistentFlags())
	page.request(".SH COMMANDS")
	page.commands(root)
	return page.String()
}

func (page *roff) commands(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		page.request(".SS %s", roffEscaped(strings.TrimSuffix(cmd.UseLine(), " [flags]")))
		page.describe(cmd)
		page.flags(cmd.LocalNonPersistentFlags())
		page.commands(cmd)
	}
}

// describe fills paragraphs, and leaves indented lines and examples as they are laid out.
func (page *roff) describe(cmd *cobra.Command) {
	text := cmp.Or(cmd.Long, cmd.Short+".")
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text)+"\n\n"+cmd.Example, "\n\n") {
		switch {
		case paragraph == "":
		case strings.Contains("\n"+paragraph, "\n ") || strings.Contains(paragraph, "\t"):
			page.request(".PP\n.EX\n%s\n.EE", roffEscaped(paragraph))
		default:
			page.request(".PP\n%s", roffEscaped(paragraph))
		}
	}
}

func (page *roff) flags(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		name := "--" + flag.Name
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		switch flag.DefValue {
		case "", "false", "0", "0s", "[]":
		default:
			usage += " (default " + flag.DefValue + ")"
		}
		page.request(".TP\n\\fB%s\\fR \\fI%s\\fR\n%s", roffEscaped(name), roffEscaped(value), roffEscaped(usage))
	})
}

func (page *roff) request(format string, args ...any) { fmt.Fprintf(page, format+"\n", args...) }

// roffEscaped keeps text from being read as a request, and what a user will copy in plain ASCII.
func roffEscaped(text string) string {
	var escaped strings.Builder
	for i, r := range text {
		switch name, special := roffNames[r]; {
		case special:
			escaped.WriteString(name)
		case r > '~':
			fmt.Fprintf(&escaped, `\[u%04X]`, r)
		case r == '.' && (i == 0 || text[i-1] == '\n'):
			escaped.WriteString(`\&.`)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

var roffNames = map[rune]string{'\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '~': `\(ti`, '^': `\(ha`}
