package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/ask"
	"t2l/internal/review/commitments"
)

type askCommand struct {
	*app
	mail   mailFlags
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
	c.mail.stored.register(cmd)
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
	if err := c.mail.check(cmd, sources); err != nil {
		return err
	}
	p, err := c.mail.engine.pipeline(c.app, c.logCall)
	if err != nil {
		return err
	}
	answer, err := c.answer(cmd.Context(), p, question, sources)
	if err != nil {
		return err
	}
	if c.asJSON {
		return c.out.JSON(answer)
	}
	c.warn(answer.Warnings...)
	printAnswer(c.out, answer, p.Settings.Model.Name)
	return nil
}

// answer finds rows without asking the model, so that the keyword answer never waits for it.
func (c *askCommand) answer(ctx context.Context, p *pipeline.Pipeline, q ask.Question, sources []string) (ask.Answer, error) {
	reviews, err := c.mail.open(ctx, c.app, p, sources, reviewUse{indexes: true})
	if err != nil {
		return ask.Answer{}, err
	}
	defer reviews.close()
	var mail []commitments.Thread
	more := 0
	err = reviews.across(func(scope review.Scope) (gaps review.Gaps, err error) {
		mail, more, gaps, err = reviews.Concerning(ctx, q, scope)
		return gaps, err
	})
	if err != nil {
		return ask.Answer{}, err
	}
	answer := ask.Keywords(q, mail)
	if p.Model != nil {
		answer, err = ask.Improve(ctx, p.Model, q, func(q ask.Question) ([]commitments.Thread, error) {
			mail, _, _, err := reviews.Concerning(ctx, q, review.Scope{Strict: true})
			return mail, err
		}, answer)
	}
	if more > 0 {
		answer.Warnings = append(answer.Warnings, fmt.Sprintf("Only %d threads were read, and %d more fit the question about as well. Name a person or a thing.", ask.MostRead, more))
	}
	if !answer.Found {
		answer.Warnings = append(answer.Warnings, ask.Unread(mail)...)
	}
	return answer, err
}
