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

	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
	"t2l/internal/ui/display"
)

type doneCommand struct {
	*app
	mail         followFlags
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
	c.mail.source.register(cmd)
	c.mail.engine.register(cmd)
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
	p, err := c.mail.pipeline(cmd, c.app, sources, "thread")
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return c.markStored(cmd.Context(), p, ids)
	}
	return c.markInSources(cmd.Context(), p, ids, sources)
}

func (c *doneCommand) markStored(ctx context.Context, p *pipeline.Pipeline, ids []string) error {
	db, err := openWatched(ctx, c.app, p)
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // what it wrote is committed
	var listed []commitments.Commitment
	for _, id := range ids {
		rows, err := commitments.WithID(ctx, db, id)
		if err != nil {
			return err
		}
		listed = append(listed, slices.DeleteFunc(rows, func(row commitments.Commitment) bool {
			words := c.mail.source.thread
			return row.Thread != words && !strings.Contains(commitments.Fold(row.Subject), commitments.Fold(words))
		})...)
	}
	rows, err := pick(listed, ids, "what 't2l watch' has stored; if you listed a file, name it here too")
	if err != nil {
		return err
	}
	return c.mark(ctx, review.New(db, p, review.Sources{Queue: true}), rows, false)
}

func (c *doneCommand) markInSources(ctx context.Context, p *pipeline.Pipeline, ids, sources []string) error {
	archive, err := c.mail.source.open(ctx, c.app, sources)
	if err != nil {
		return err
	}
	defer archive.Close() //nolint:errcheck // only read from
	var listed []commitments.Commitment
	if err := c.mail.followArchive(ctx, c.app, p, archive, nil, func(t commitments.Thread) { listed = append(listed, t.Commitments()...) }); err != nil {
		return err
	}
	rows, err := pick(listed, ids, "this mail; 't2l list --all' with the same sources shows the ids")
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, p.Settings.State)
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // what it wrote is committed
	return c.mark(ctx, review.New(db, p, review.Sources{Archive: archive}), rows, p.Model != nil)
}

// pick finds every id before any row is marked.
func pick(listed []commitments.Commitment, ids []string, where string) ([]commitments.Commitment, error) {
	var rows []commitments.Commitment
	for _, id := range ids {
		first := slices.IndexFunc(listed, func(row commitments.Commitment) bool { return row.ID == id })
		if first < 0 {
			return nil, fmt.Errorf("nothing was marked, because no ticked or done row has the id %s in %s", id, where)
		}
		row := listed[first]
		if i := slices.IndexFunc(listed, func(other commitments.Commitment) bool { return other.ID == id && other.MessageID != row.MessageID }); i >= 0 {
			return nil, fmt.Errorf("nothing was marked, because rows of both “%s” and “%s” have the id %s; choose one with --thread", row.Subject, listed[i].Subject, id)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// mark goes through the review. Where a model found the rows, the review must first be given its answer.
func (c *doneCommand) mark(ctx context.Context, desk *review.Desk, rows []commitments.Commitment, byModel bool) error {
	for _, row := range rows {
		view, err := desk.Open(ctx, row.Thread)
		if err != nil {
			return err
		}
		if shown, _ := view.Row(row.ID); byModel && !shown.Ticked && shown.Done == nil {
			if view, err = desk.AskModel(ctx, row.Thread); err != nil {
				return err
			}
		}
		view, err = desk.Decide(ctx, view.By(cmp.Or(c.by, desk.Reviewer())), review.Action{Kind: review.Done, Row: row.ID, Off: c.undo})
		if err != nil {
			return err
		}
		after, _ := view.Row(row.ID)
		wasDone := row.Done != nil
		row.Ticked, row.Done, row.SeemsDone = after.Ticked, after.Done, after.SeemsDone
		if err := c.report(&row, wasDone); err != nil {
			return err
		}
	}
	return nil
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
