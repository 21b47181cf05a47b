package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"t2l/internal/ordered"
	"t2l/internal/pipeline"
	"t2l/internal/ui/display"
	"t2l/mailbox/thread"
	"t2l/verify"
)

type extractCommand struct {
	*app
	mailFlags
	asJSON, trustHistory bool
}

func newExtractCommand(a *app) *cobra.Command {
	c := &extractCommand{app: a}
	cmd := &cobra.Command{
		Use:   "extract SOURCE...",
		Short: "Show what each party undertook, in their own words",
		Long: `Finds the commitments in each thread, and checks each against its sender's own
words. A row arrives ticked only if it is firm and nothing casts doubt on it.
Only ticked rows go into a letter.

Exits with 3 if a row was changed later and its replacement cannot be found.`,
		Example: `  t2l extract thread.mbox
  t2l extract archive.mbox --thread "pump delivery"
  t2l extract thread.mbox --json
  t2l extract thread.mbox --model qwen3:4b --base-url http://localhost:11434/v1`,
		RunE: c.run,
	}
	c.register(cmd)
	c.stored.register(cmd)
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print each thread as one line of JSON")
	cmd.Flags().BoolVar(&c.trustHistory, "trust-history", false, trustHistoryUsage)
	return cmd
}

const trustHistoryUsage = "tick clean rows that are known only from quoted history"

func (c *extractCommand) run(cmd *cobra.Command, args []string) error {
	p, err := c.engine.pipeline(c.app, c.logCall)
	if err != nil {
		return err
	}
	if err := c.source.adoptMe(c.app, args, &p.Settings); err != nil {
		return err
	}
	archive, err := c.source.open(cmd.Context(), c.app, args)
	if err != nil {
		return err
	}
	defer archive.Close() //nolint:errcheck // only read from
	if err := c.stored.open(cmd.Context(), p); err != nil {
		return err
	}
	defer c.stored.close()
	several := archive.Len() > 1
	p.ReadOnly = true
	p.Expect(archive.Len())
	meter := newMeter(c.app, "Finding commitments")
	defer meter.clear()
	var done, blocked int
	examine := func(t *thread.Thread) (*pipeline.Findings, error) { return p.Examine(cmd.Context(), t) }
	for findings, err := range ordered.Map(archive.Threads(cmd.Context()), p.AsksModel(), examine) {
		meter.clear()
		if err == nil {
			findings, err = c.decide(cmd.Context(), p, findings)
		}
		if err != nil {
			return err
		}
		if len(findings.Report.Problems()) > 0 {
			blocked++
		}
		if err := c.print(findings, nextLetter{cmd, args, p.Settings.Me, several}, done > 0); err != nil {
			return err
		}
		done++
		if !c.out.Terminal {
			meter.show(int64(done), int64(archive.Len()))
		}
	}
	if blocked > 0 {
		return refusedError{fmt.Errorf("in %s, a superseded row lacks its replacement; no letter is written until you settle it with --replaced, --unlink or --drop", display.Count(blocked, "thread"))}
	}
	return nil
}

func (c *extractCommand) decide(ctx context.Context, p *pipeline.Pipeline, found *pipeline.Findings) (*pipeline.Findings, error) {
	findings, decisions, err := c.stored.apply(ctx, c.app, p, found, verify.Decisions{TrustHistory: c.trustHistory})
	if err != nil || findings == found && !c.trustHistory {
		return findings, err
	}
	return findings.Decided(decisions)
}

func (c *extractCommand) print(findings *pipeline.Findings, next nextLetter, follows bool) error {
	if c.asJSON {
		return c.out.JSON(findings.Summary())
	}
	if follows {
		c.out.Blank()
	}
	printFindings(c.out, findings)
	c.warn(findings.Warnings()...)
	next.print(c.out, findings)
	return c.out.Err()
}
