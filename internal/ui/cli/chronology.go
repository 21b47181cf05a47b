package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"t2l/internal/files/atomicfile"
	"t2l/internal/pipeline/compose"
	"t2l/internal/review/papers"
	"t2l/internal/ui/display"
)

type chronologyCommand struct {
	*app
	mail                 mailFlags
	request              compose.Request
	output, bundle, date string
}

func newChronologyCommand(a *app) *cobra.Command {
	c := &chronologyCommand{app: a}
	cmd := &cobra.Command{
		Use:   "chronology [SOURCE...] --party NAME -o FILE",
		Short: "Tabulate who promised, changed, objected and delivered what",
		Long: `Writes a table of the dealings with one party, across all their threads: the date,
who, what happened, the words and the source, and a row for each attached file.
Without a source it reads what 't2l watch' has stored.

It is for you, so it holds private and without-prejudice mail, and marks each such
row. The .html file adds a timeline of each date that moved.`,
		Example: `  t2l chronology archive.mbox --me you@example.com --party calder -o chronology.docx
  t2l chronology Maildir --party calder -o chronology.pdf --bundle exhibits`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.request.Party, "party", "", "the party with this `NAME`, domain or address")
	flags.StringVarP(&c.output, "output", "o", "", "write the chronology to this `FILE`: .docx, .pdf, .csv or .html")
	flags.StringVar(&c.bundle, "bundle", "", "write the cited messages, numbered and with checksums, to this new `DIR`")
	flags.BoolVar(&c.request.TrustHistory, "trust-history", false, "take in what is known only from somebody's quotation of it")
	registerLayout(cmd, &c.request, &c.date)
	c.mail.register(cmd)
	c.mail.stored.register(cmd)
	return cmd
}

func (c *chronologyCommand) format() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(c.output), "."))
}

func (c *chronologyCommand) checkFlags(cmd *cobra.Command, args []string) (err error) {
	if !slices.Contains(papers.Formats, c.format()) {
		return usagef("say where the chronology goes, with -o and a name that ends in .docx, .pdf, .csv or .html")
	}
	c.request.Date, err = parseDay("--date", c.date)
	if err != nil {
		return err
	}
	if err := errors.Join(c.mail.check(cmd, args), checkOutputs(append([]string{c.mail.engine.file}, args...), c.output, "")); err != nil || c.bundle == "" {
		return err
	}
	// A file left from another bundle would pass for one of this.
	switch entries, err := os.ReadDir(c.bundle); {
	case len(args) == 0:
		return usagef("--bundle needs a SOURCE, since 't2l watch' does not keep whole messages; name the mail, such as imap:")
	case len(entries) > 0:
		return usagef("%s is not empty; give --bundle a new folder", c.bundle)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return usagef("cannot write the bundle: %v; give --bundle a new folder", err)
	}
	return nil
}

func (c *chronologyCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.checkFlags(cmd, args); err != nil {
		return err
	}
	p, err := c.mail.engine.pipeline(c.app, c.logCall)
	if err != nil {
		return err
	}
	reviews, matter, err := c.mail.matter(cmd.Context(), c.app, p, args, c.request.Party)
	if err != nil {
		return err
	}
	defer reviews.close()
	chronology, warnings, err := matter.Chronology(cmd.Context(), c.request)
	c.warn(warnings...)
	if err != nil {
		return err
	}
	data, err := chronology.File(c.format())
	if err != nil {
		return err
	}
	var bundled []atomicfile.File
	if c.bundle != "" {
		bundled, err = chronology.Bundle(c.bundle, reviews.archive.Original)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(c.bundle, 0o750); err != nil {
			return err
		}
	}
	if err := atomicfile.Write(append(bundled, atomicfile.File{Path: c.output, Data: data})...); err != nil {
		return err
	}
	c.report(chronology)
	return nil
}

func (c *chronologyCommand) report(chronology *papers.Chronology) {
	emails, marked := 0, 0
	for _, e := range chronology.Events {
		emails = max(emails, e.Email)
		if len(chronology.Marks[e.MessageID]) > 0 {
			marked++
		}
	}
	c.out.Paragraph(display.Bold, 0, fmt.Sprintf("Wrote %s: %s from %s.", c.output, display.Count(len(chronology.Events), "row"), display.Count(emails, "email")))
	if c.bundle != "" {
		c.out.Paragraph(display.Plain, 0, "Those emails are in "+c.bundle+", with index.csv and SHA256SUMS.")
	}
	if marked > 0 {
		c.out.Paragraph(display.Yellow, 0, "Marked as private, without prejudice or the like: "+display.Count(marked, "row")+". Look at those before you pass it on.")
	}
}
