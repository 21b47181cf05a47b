package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"t2l/extract"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/ask"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
	"t2l/mailbox/thread"
)

type askCommand struct {
	*app
	mail   followFlags
	asJSON bool
}

func newAskCommand(a *app) *cobra.Command {
	c := &askCommand{app: a}
	cmd := &cobra.Command{
		Use:   `ask "QUESTION" [SOURCE...]`,
		Short: "Answer a question with quotations from the mail",
		Long: `Answers from the sources, or without a source from what 't2l watch' has stored.
The answer is quotations, each with its author, date and status. One that was
superseded is shown with what replaced it.

The keyword answer needs no model. If a model is named, it may look up rows and
improve on that answer. Its answer is used only if it cites rows, and says
nothing that they do not. The output says which was used.`,
		Example: `  t2l ask "When did Calder say the pumps would ship?" archive.mbox
  t2l ask "How much is the deposit?"
  t2l ask "What did we promise Calder?" archive.mbox --me you@example.com --json`,
		RunE: c.run,
	}
	c.mail.register(cmd)
	cmd.Flags().Lookup("built-in").Usage = "give the keyword answer even if a model is set"
	_ = cmd.Flags().MarkHidden("fallback") // A model that fails always leaves the keyword answer.
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print the answer as one line of JSON")
	return cmd
}

func (c *askCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usagef(`give a question, in quotes: t2l ask "When will the pumps ship?" archive.mbox`)
	}
	question, sources := ask.Parse(args[0]), args[1:]
	if _, err := os.Stat(args[0]); err == nil && strings.ContainsAny(args[0], `./\`) {
		return usagef("%s is a file or folder; give the question first, in quotes, and then the mail", args[0])
	}
	if len(sources) > 0 && !strings.Contains(args[0], " ") && !strings.ContainsAny(sources[0], `./\-:`) {
		if _, err := os.Stat(sources[0]); err != nil {
			return usagef("there is no file %s; if that is part of the question, put the whole question in quotes", sources[0])
		}
	}
	p, err := c.mail.pipeline(cmd, c.app, sources)
	if err != nil {
		return err
	}
	mail, err := c.gather(cmd.Context(), p, question, sources)
	if err != nil {
		return err
	}
	answer := ask.Keywords(question, mail)
	if p.Model != nil {
		if answer, err = ask.Improve(cmd.Context(), p.Model, question, mail, answer); err != nil {
			return err
		}
	}
	if c.asJSON {
		return c.out.JSON(answer)
	}
	c.warn(answer.Warnings...)
	printAnswer(c.out, answer, p.Settings.Model.Name)
	return nil
}

// gather finds rows without the model, so that the keyword answer never depends on it. A model
// may search with other words than the question's, and so needs every thread.
func (c *askCommand) gather(ctx context.Context, p *pipeline.Pipeline, q ask.Question, sources []string) (mail []commitments.Thread, err error) {
	wanted := func(t *thread.Thread) bool { return p.Model != nil || q.Concerns(t) }
	if len(sources) == 0 {
		return c.gatherStored(ctx, p, wanted)
	}
	free := pipeline.Pipeline{Settings: p.Settings, Engine: p.Engine}
	if p.Model != nil && c.mail.engine.file == "" {
		free.Engine = extract.NewBuiltin()
	}
	err = c.mail.follow(ctx, c.app, &free, sources, wanted, func(t commitments.Thread) { mail = append(mail, t) })
	return mail, err
}

func (c *askCommand) gatherStored(ctx context.Context, p *pipeline.Pipeline, wanted func(*thread.Thread) bool) ([]commitments.Thread, error) {
	db, err := openWatched(ctx, c.app, p)
	if err != nil {
		return nil, err
	}
	defer db.Close() //nolint:errcheck // what it wrote is committed
	listings, err := db.Threads(ctx, "")
	if err != nil {
		return nil, err
	}
	var mail []commitments.Thread
	for _, listing := range listings {
		examined, err := db.Thread(ctx, listing.Account, listing.ID)
		if errors.Is(err, store.ErrNotFound) || err == nil && !wanted(examined.Thread) {
			continue // The daemon may have forgotten it meanwhile.
		} else if err != nil {
			return nil, err
		}
		t, err := review.FollowStored(ctx, db, examined)
		if err != nil {
			return nil, err
		}
		mail = append(mail, t)
	}
	return mail, nil
}
