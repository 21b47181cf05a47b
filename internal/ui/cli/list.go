package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"t2l/internal/review/commitments"
)

type listCommand struct {
	*app
	mail   mailFlags
	export exportFlags
	query  commitments.Query

	mine, theirs, done, all bool
	today                   string
}

// listedOnScreen is the limit for a list that a person reads. An export has none.
const listedOnScreen = 100

func newListCommand(a *app) *cobra.Command {
	c := &listCommand{app: a}
	cmd := &cobra.Command{
		Use:   "list [SOURCE...]",
		Short: "List who owes what to whom, and by when",
		Long: `Lists the terms of every thread in the sources, or without a source those that
't2l watch' has stored, the soonest due first. A review's decisions apply.

A debtor is named only where the words show who has to act. Any other term is
shown as agreed or stated, and counts for both --mine and --theirs. Errands, and
what later mail shows to be done, come last and are never overdue. Only
't2l done' takes a term off the list.`,
		Example: `  t2l list archive.mbox --me you@example.com --theirs --overdue
  t2l list --party calder --search pumps
  t2l list --mine -o promises.ics
  t2l list --all --csv`,
		RunE: c.run,
	}
	c.mail.register(cmd)
	c.mail.stored.register(cmd)
	c.export.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.mine, "mine", false, "only what you or your colleagues owe")
	flags.BoolVar(&c.theirs, "theirs", false, "only what others owe")
	flags.BoolVar(&c.query.Overdue, "overdue", false, "only what was due before today")
	flags.StringVar(&c.query.Party, "party", "", "only what concerns this `NAME` (part of a name, address or organisation)")
	flags.StringVarP(&c.query.Words, "search", "s", "", "only rows with all these `WORDS` in the quote, subject or names")
	flags.BoolVar(&c.done, "done", false, "only the rows that are marked done")
	flags.BoolVar(&c.all, "all", false, "the rows that are marked done too")
	flags.StringVar(&c.today, "today", "", "take today to be this `DATE`")
	flags.IntVar(&c.query.Limit, "limit", 0, "the most `ROWS` to give, or 0 for all (default 100 as text, and all in an export)")
	return cmd
}

func (c *listCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(c.checkFlags(cmd, args), c.mail.check(cmd, args)); err != nil {
		return err
	}
	p, err := c.mail.engine.pipeline(c.app, c.logCall)
	if err != nil {
		return err
	}
	reviews, err := c.mail.open(cmd.Context(), c.app, p, args, reviewUse{asksModel: true})
	if errors.Is(err, fs.ErrNotExist) && len(args) > 0 && !strings.ContainsAny(args[0], `./\`) {
		err = errors.Join(err, errors.New("to search the list for words, use --search"))
	}
	if err != nil {
		return err
	}
	defer reviews.close()
	if c.query.Side != "" && len(args) > 0 && len(p.Settings.Me) == 0 {
		return usagef("--%s needs to know who you are; give your address with --me, or set T2L_ME", c.query.Side)
	}
	listing, err := reviews.list(cmd.Context(), c.query)
	if err != nil {
		return err
	}
	if c.export.format == formatText {
		c.print(listing, args)
		return nil
	}
	return c.export.write(c.app, listing.Commitments)
}

func (c *listCommand) checkFlags(cmd *cobra.Command, args []string) (err error) {
	q := &c.query
	switch {
	case c.mine && c.theirs:
		return usagef("--mine and --theirs together are the whole list; give one, or neither")
	case c.done && (c.all || q.Overdue):
		return usagef("--done gives only the rows that are done, so it cannot go with --all or --overdue")
	case q.Limit < 0:
		return usagef("--limit %d is below zero; 0 gives every row", q.Limit)
	case c.mine:
		q.Side = commitments.Mine
	case c.theirs:
		q.Side = commitments.Theirs
	}
	if c.done {
		q.State = commitments.Finished
	} else if c.all {
		q.State = commitments.Either
	}
	q.Today, _, err = period("--today", cmp.Or(c.today, time.Now().Format(time.DateOnly)))
	if err != nil {
		return err
	}
	if err := c.export.check(append([]string{c.mail.engine.file}, args...)); err != nil {
		return err
	}
	if c.export.format == formatText && !cmd.Flags().Changed("limit") {
		q.Limit = listedOnScreen
	}
	return nil
}
