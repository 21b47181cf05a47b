package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"t2l/internal/proof/lettercheck"
	"t2l/internal/proof/wordfile"
	"t2l/internal/ui/display"
	"t2l/mailbox"
	"t2l/mailbox/thread"
	"t2l/verify"
)

func newCheckCommand(app *app) *cobra.Command {
	var source sourceFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check LETTER.docx SOURCE...",
		Short: "Check a letter against the mail that it quotes",
		Long: `Reads the visible text of a letter that t2l wrote, and checks that each quotation
stands in the named sender's own words, and that each name, date and figure
beside it comes from the mail. It also tests each "accepted" and each change,
and that no objection was left out. It uses no model, and finds the thread itself.

Items that rest on quoted history, dates that a person settled and items that
later mail has changed are noted, and the letter still passes. A letter that
was altered, or that the mail does not bear out, gets exit status 3.`,
		Example: `  t2l check letter.docx thread.mbox
  t2l check letter.docx Maildir --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return usagef("name the letter, and then the mail to check it against")
			}
			result, err := checkLetter(cmd.Context(), app, &source, args[0], args[1:])
			if err != nil {
				return err
			}
			if !asJSON {
				printCheck(app.out, result)
			} else if err := app.out.JSON(checkJSON{len(result.Problems) == 0, result}); err != nil {
				return err
			}
			if n := len(result.Problems); n > 0 {
				return refusedError{fmt.Errorf("%s fails the check, with %s", args[0], display.Count(n, "problem"))}
			}
			return nil
		},
	}
	source.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as one line of JSON")
	return cmd
}

type checkJSON struct {
	Passed bool `json:"passed"`
	lettercheck.Result
}

func checkLetter(ctx context.Context, app *app, source *sourceFlags, path string, sources []string) (lettercheck.Result, error) {
	var letter *lettercheck.Letter
	data, err := wordfile.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		err = errors.New("there is no such file; name the .docx letter first, and then the mail")
	}
	if err == nil {
		letter, err = lettercheck.Read(data)
	}
	if err != nil {
		return lettercheck.Result{}, fmt.Errorf("cannot check %s: %w", path, err)
	}
	archive, err := source.open(ctx, app, sources)
	if err != nil {
		return lettercheck.Result{}, err
	}
	defer archive.Close() //nolint:errcheck // only read from
	threads, err := citedThreads(archive, letter)
	if err != nil {
		return lettercheck.Result{}, err
	}
	result, err := letter.Check(ctx, threads...)
	// The wrong mail says nothing about the letter, so it is a failure and not a refusal.
	if err == nil && result.Quotations > 0 && result.Standing == 0 && !slices.ContainsFunc(threads, letter.Cites) {
		err = fmt.Errorf("none of the messages that %s quotes is in this mail; name the mail that holds its thread", path)
	}
	return result, err
}

// citedThreads decodes only the threads in which somebody whom the letter quotes wrote. A lone thread is always taken.
func citedThreads(archive *mailbox.Archive, letter *lettercheck.Letter) ([]*thread.Thread, error) {
	var threads, others []*thread.Thread
	var clues []verify.Clues
	lone := archive.Len() == 1
	for _, summary := range archive.Summaries() {
		if !lone && !letter.Quotes(summary.Senders) {
			continue
		}
		t, err := archive.Thread(summary.ID)
		if err != nil {
			return nil, err
		}
		if lone || letter.Cites(t) {
			threads, clues = append(threads, t), append(clues, verify.CluesOf(t))
		} else {
			others = append(others, t)
		}
	}
	const mostOthers = 40
	others = slices.DeleteFunc(others, func(t *thread.Thread) bool { return !letter.MayBear(t, clues) })
	return append(threads, others[max(0, len(others)-mostOthers):]...), nil
}

func printCheck(out *display.Printer, result lettercheck.Result) {
	list := func(style display.Style, heading string, findings []lettercheck.Finding) {
		for i, finding := range findings {
			if i == 0 {
				out.Line(style, heading)
			}
			if i == 0 || finding.Place != findings[i-1].Place {
				out.Paragraph(display.Bold, 2, "In "+finding.Place+":")
			}
			out.Paragraph(display.Plain, 4, finding.Text)
		}
		if len(findings) > 0 {
			out.Blank()
		}
	}
	list(display.Red, "Problems", result.Problems)
	list(display.Yellow, "Notes", result.Notes)
	tally := fmt.Sprintf("Quotations that stand in the mail: %d of %d.", result.Standing, result.Quotations)
	if result.Documents > 0 {
		tally += fmt.Sprintf(" Attachments whose name and hash match: %d.", result.Documents)
	}
	if len(result.Problems) == 0 {
		out.Paragraph(display.Green, 0, "The letter passes. "+tally)
	} else {
		out.Paragraph(display.Plain, 0, tally)
	}
}
