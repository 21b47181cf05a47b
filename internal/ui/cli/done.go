package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"t2l/internal/review/commitments"
	"t2l/internal/ui/display"
)

type doneCommand struct {
	*app
	mail         mailFlags
	undo, asJSON bool
	by           string
}

func newDoneCommand(a *app) *cobra.Command {
	c := &doneCommand{app: a}
	cmd := &cobra.Command{
		Use:   "done ID... [SOURCE...]",
		Short: "Mark a commitment done, or open again",
		Long: `Marks rows of 't2l list' done, which takes them off the list and keeps them out
of later letters. Give the same sources as you gave the list, or none for what
't2l watch' has stored. The mark is stored with who made it and when. The mail
is not changed.`,
		Example: `  t2l done 3f9a1c2e
  t2l done 3f9a1c2e 77b0d415 archive.mbox
  t2l done 3f9a1c2e --undo`,
		RunE: c.run,
	}
	c.mail.register(cmd)
	cmd.Flags().Lookup("thread").Usage = "only the thread with this `ID`, or with these subject words; for an id that two threads share"
	cmd.Flags().BoolVar(&c.undo, "undo", false, "take the mark back")
	cmd.Flags().StringVar(&c.by, "by", "", "record this `NAME` as who decided (default: you)")
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print each row as one line of JSON")
	return cmd
}

var rowIDs = regexp.MustCompile(`(?i)^[0-9a-f]{8}(,[0-9a-f]{8})*,?$`)

// splitIDs tells row ids from sources. A file that is named like an id is a source.
func splitIDs(args []string) (ids, sources []string) {
	for _, arg := range args {
		if _, err := os.Stat(arg); err != nil && rowIDs.MatchString(arg) {
			ids = append(ids, strings.Split(strings.ToLower(strings.TrimSuffix(arg, ",")), ",")...)
		} else {
			sources = append(sources, arg)
		}
	}
	return ids, sources
}

func (c *doneCommand) run(cmd *cobra.Command, args []string) error {
	ids, sources := splitIDs(args)
	if len(ids) == 0 {
		return usagef("name a row by its id, the eight characters that 't2l list' shows")
	}
	if err := c.mail.check(cmd, sources, "thread"); err != nil {
		return err
	}
	p, err := c.mail.engine.pipeline(c.app, c.logCall)
	if err != nil {
		return err
	}
	reviews, err := c.mail.open(cmd.Context(), c.app, p, sources, reviewUse{decides: true, asksModel: true})
	if err != nil {
		return err
	}
	defer reviews.close()
	// Every id is found before any row is marked.
	rows := make([]commitments.Commitment, len(ids))
	for i, id := range ids {
		rows[i], err = c.find(cmd.Context(), reviews, id, len(sources) == 0)
		if err != nil {
			return err
		}
	}
	for _, row := range rows {
		after, err := reviews.MarkDone(cmd.Context(), row.Thread, cmp.Or(c.by, reviews.Reviewer()), row.ID, c.undo)
		if err != nil {
			return err
		}
		wasDone := row.Done != nil
		row.Ticked, row.Done, row.SeemsDone = after.Ticked, after.Done, after.SeemsDone
		if err := c.report(&row, wasDone); err != nil {
			return err
		}
	}
	return nil
}

func (c *doneCommand) find(ctx context.Context, reviews *openReviews, id string, stored bool) (commitments.Commitment, error) {
	listing, err := reviews.list(ctx, commitments.Query{State: commitments.Either, Words: id})
	if err != nil {
		return commitments.Commitment{}, err
	}
	where, words := "this mail; 't2l list --all' with the same sources shows the ids", ""
	if stored {
		where, words = "what 't2l watch' has stored; if you listed a file, name it here too", c.mail.source.thread
	}
	rows := slices.DeleteFunc(listing.Commitments, func(row commitments.Commitment) bool {
		return row.ID != id || row.Thread != words && !strings.Contains(commitments.Fold(row.Subject), commitments.Fold(words))
	})
	if len(rows) == 0 {
		return commitments.Commitment{}, fmt.Errorf("nothing was marked, because no row of the list has the id %s in %s", id, where)
	}
	if i := slices.IndexFunc(rows, func(other commitments.Commitment) bool { return other.MessageID != rows[0].MessageID }); i >= 0 {
		return rows[0], fmt.Errorf("nothing was marked, because rows of both “%s” and “%s” have the id %s; choose one with --thread", rows[0].Subject, rows[i].Subject, id)
	}
	return rows[0], nil
}

func (c *doneCommand) report(row *commitments.Commitment, wasDone bool) error {
	switch {
	case c.asJSON:
		return c.out.JSON(row)
	case c.undo && wasDone:
		c.out.Line(display.Bold, "Open again:")
	case c.undo:
		c.out.Line(display.Bold, "Not marked done, so there is nothing to undo:")
	case wasDone:
		c.out.Line(display.Bold, "Already done:")
	default:
		c.out.Line(display.Bold, "Done, and left out of later letters (--undo takes that back):")
	}
	printCommitment(c.out, row)
	return nil
}
