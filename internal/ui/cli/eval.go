package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"t2l/candidate"
	"t2l/internal/eval"
	"t2l/internal/llm"
	"t2l/internal/pipeline"
	"t2l/internal/ui/display"
)

type evalCommand struct {
	*app
	engine                  engineFlags
	asJSON, misses          bool
	minPrecision, minRecall float64
}

func newEvalCommand(a *app) *cobra.Command {
	c := &evalCommand{app: a}
	cmd := &cobra.Command{
		Use:   "eval FOLDER",
		Short: "Score an engine on labelled threads",
		Long: `Runs an engine and the checks on each NAME.mbox or NAME.eml in a folder, and
compares the rows with the labels in NAME.json. Use it to choose an engine on
your own mail. docs/labels.md describes the labels, and docs/models.md the scores.

Exits with 1 if the model failed on a thread, and with 3 if a score is below
the floor that you give.`,
		Example: `  t2l eval fixtures
  t2l eval labelled --misses
  t2l eval labelled --model qwen3:4b --base-url http://localhost:11434/v1
  t2l eval labelled --json --min-precision 0.9 --min-recall 0.7`,
		RunE: c.run,
	}
	c.engine.register(cmd)
	cmd.Flag("fallback").Hidden = true // it has no effect here
	flags := cmd.Flags()
	flags.BoolVar(&c.asJSON, "json", false, "print the scores and misses as one line of JSON")
	flags.BoolVar(&c.misses, "misses", false, "list where the rows and the labels disagree")
	flags.Float64Var(&c.minPrecision, "min-precision", 0, "exit with 3 below this `SHARE`, such as 0.9")
	flags.Float64Var(&c.minRecall, "min-recall", 0, "exit with 3 below this `SHARE`, such as 0.7")
	return cmd
}

func (c *evalCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usagef("name one folder of labelled threads")
	}
	if isShare := min(c.minPrecision, c.minRecall) >= 0 && max(c.minPrecision, c.minRecall) <= 1; !isShare {
		return usagef("--min-precision and --min-recall take a share from 0 to 1, such as 0.9")
	}
	report, err := c.score(cmd, args[0])
	if err != nil {
		return err
	}
	if c.asJSON {
		err = c.out.JSON(report)
	} else {
		c.print(report)
	}
	c.warn(report.Warnings...)
	switch precision, recall := report.Precision.Value(), report.Recall.Value(); {
	case err != nil:
		return err
	case report.Failed > 0:
		return fmt.Errorf("the model failed on %s, whose labels count as missed", display.Count(report.Failed, "thread"))
	case precision < c.minPrecision:
		return refusedError{fmt.Errorf("precision is %.3f, below the floor of %g; --misses shows why", precision, c.minPrecision)}
	case recall < c.minRecall:
		return refusedError{fmt.Errorf("recall is %.3f, below the floor of %g; --misses shows why", recall, c.minRecall)}
	}
	return nil
}

func (c *evalCommand) score(cmd *cobra.Command, folder string) (*eval.Report, error) {
	s, err := c.engine.settings(c.app)
	if err != nil {
		return nil, err
	}
	s.Model.Fallback = false // the scores of two engines must not mix
	meter := newMeter(c.app, "Scoring threads")
	defer meter.clear()
	var usage eval.Usage
	p, err := pipeline.New(s, pipeline.Hooks{OnCall: func(call llm.Call) {
		usage.Add(call)
		meter.clear()
		c.logCall(call)
	}})
	if err != nil {
		return nil, err
	}
	cases, err := eval.Load(folder)
	if err != nil {
		return nil, err
	}
	report, err := eval.Run(cmd.Context(), p, cases, meter.show)
	if err != nil {
		return nil, err
	}
	report.Usage = usage
	return report, nil
}

func (c *evalCommand) print(r *eval.Report) {
	c.out.Paragraph(display.Bold, 0, fmt.Sprintf("Engine %s on %s", r.Engine, display.Count(r.Threads, "thread")))
	c.out.Blank()
	c.printShares(r.Scores)
	c.out.Blank()
	c.printConfusion(r.Confusion)
	c.out.Blank()
	c.out.Paragraph(display.Plain, 0, fmt.Sprintf("%s, %s, %s. %s blocked, %d failed.",
		display.Count(r.Leaks, "leak"), display.Count(r.DueWrong, "wrong date"), display.Count(r.Rejected, "rejected quote"),
		display.Count(r.Blocked, "thread"), r.Failed))
	c.out.Paragraph(display.Plain, 0, spending(r))
	if len(r.Misses) > 0 && !c.misses {
		c.out.Line(display.Dim, "Add --misses to see where the rows and the labels disagree.")
		return
	}
	for i, miss := range r.Misses {
		if i == 0 || miss.Thread != r.Misses[i-1].Thread {
			c.out.Blank()
			c.out.Line(display.Bold, miss.Thread)
		}
		c.out.Hanging(display.Yellow, fmt.Sprintf("  %-18s", miss.Kind), miss.Text)
	}
}

func (c *evalCommand) printShares(s eval.Scores) {
	const layout = "%-10s %5s  %-12s %9s  %s"
	c.out.Line(display.Dim, strings.TrimRight(fmt.Sprintf(layout, "", "score", "95% interval", "count", ""), " "))
	for _, line := range []struct {
		name    string
		share   eval.Share
		meaning string
	}{
		{"Precision", s.Precision, "ticked rows that are firm"},
		{"Recall", s.Recall, "firm commitments that arrive ticked"},
		{"Found", s.Found, "labels that appear as a row"},
		{"Status", s.Status, "of those, with the right status"},
		{"Links", s.Links, "changes traced to the right words"},
		{"Accepts", s.Acceptances, "acceptances tied to the right proposal"},
		{"Material", s.Material, "real terms that arrive ticked"},
		{"Errands", s.Errands, "errands that arrive ticked: lower is better"},
		{"Dates", s.Due, "dated rows with the right day"},
	} {
		value, interval := "-", ""
		if low, high := line.share.Interval(); line.share.Of > 0 {
			value, interval = fmt.Sprintf("%.2f", line.share.Value()), fmt.Sprintf("%.2f to %.2f", low, high)
		}
		c.out.Line(display.Plain, fmt.Sprintf(layout, line.name, value, interval, fmt.Sprintf("%d/%d", line.share.Right, line.share.Of), line.meaning))
	}
}

func (c *evalCommand) printConfusion(counts map[candidate.Status]map[candidate.Status]int) {
	statuses := []candidate.Status{candidate.Firm, candidate.Superseded, candidate.Hedged, candidate.SecondHand, candidate.Proposed, eval.None}
	line := func(name any, cell func(candidate.Status) any) string {
		text := fmt.Sprintf("%-14s", name)
		for _, status := range statuses {
			text += fmt.Sprintf("%*v", len(status)+3, cell(status))
		}
		return text
	}
	c.out.Line(display.Dim, line(`label \ row`, func(row candidate.Status) any { return row }))
	for _, label := range statuses {
		c.out.Line(display.Plain, line(label, func(row candidate.Status) any { return counts[label][row] }))
	}
}

func spending(r *eval.Report) string {
	text := fmt.Sprintf("Took %s.", time.Duration(r.Seconds*float64(time.Second)).Round(time.Millisecond))
	if u := r.Usage; u.Calls > 0 {
		about := ""
		if u.Estimated {
			about = "about "
		}
		text += fmt.Sprintf(" %s to the model: %s%d tokens in, %d out.", display.Count(u.Calls, "call"), about, u.PromptTokens, u.CompletionTokens)
	}
	if r.Usage.Cost > 0 {
		text += fmt.Sprintf(" Cost %.4g.", r.Usage.Cost)
	}
	if r.Usage.Cached > 0 {
		text += fmt.Sprintf(" %s came from the cache; --no-cache gives the full time and tokens.", display.Count(r.Usage.Cached, "answer"))
	}
	return text
}
