package cli

import (
	"context"
	"slices"
	"strings"

	"t2l/internal/account"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/ui/display"
	"t2l/mailbox"
	"t2l/mailbox/thread"
)

// repeatedFlag keeps each value, commas and all.
type repeatedFlag []string

func (f *repeatedFlag) Set(value string) error { *f = append(*f, value); return nil }
func (f *repeatedFlag) String() string         { return strings.Join(*f, ", ") }
func (f *repeatedFlag) Type() string           { return "string" }

// examine returns the findings about the threads that the flags name, and about any that bear on them.
func (c *letterCommand) examine(ctx context.Context, p *pipeline.Pipeline, args []string) (*pipeline.Findings, error) {
	answers, err := c.corrections.answers()
	if err != nil {
		return nil, err
	}
	if len(c.threads) == 1 {
		c.source.thread = c.threads[0]
	}
	archive, err := c.source.open(ctx, c.app, args)
	if err != nil {
		return nil, err
	}
	defer archive.Close() //nolint:errcheck // only read from
	if err := c.stored.open(ctx, p); err != nil {
		return nil, err
	}
	whole := archive
	if c.source.String() != "" {
		whole = archive.Choose(mailbox.Options{})
	}
	reviews := review.New(c.stored.db, p, review.Sources{
		Archive: archive, Wider: func() review.Archive { return whole }, AskModel: true, Remote: slices.ContainsFunc(args, account.IsSource),
	})
	threads, err := c.choose(ctx, archive, reviews)
	if err != nil {
		return nil, err
	}
	p.Expect(whole.Len())
	found, err := reviews.Together(ctx, answers, threads...)
	if err == nil && len(answers) > 0 && !found.IsJoined() && len(c.corrections.bears) > 0 {
		err = usagef("--bears names no question about this mail; the letter's report gives each with its flag")
	}
	return found, err
}

func (c *letterCommand) choose(ctx context.Context, archive *mailbox.Archive, reviews *review.Reviews) (threads []*thread.Thread, err error) {
	if len(c.threads) <= 1 && c.request.Party != "" && archive.Len() > 1 {
		threads, c.request.Party, err = reviews.With(ctx, c.request.Party)
		return threads, err
	}
	if len(c.threads) <= 1 {
		t, err := onlyThread(c.app, archive)
		return []*thread.Thread{t}, err
	}
	for _, wanted := range c.threads {
		chosen := archive.Choose(mailbox.Options{Thread: wanted})
		if chosen.Len() == 0 {
			return nil, usagef("no thread matches --thread %q; 't2l read' lists them all", wanted)
		}
		t, err := onlyThread(c.app, chosen)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(threads, func(other *thread.Thread) bool { return other.ID == t.ID }) {
			threads = append(threads, t)
		}
	}
	return threads, nil
}

// answers returns those to the questions about other threads, as verify.Join takes them.
func (f *correctionFlags) answers() (map[string]bool, error) {
	answers := map[string]bool{}
	for _, pair := range splitList(slices.Concat(f.bears, f.apart)...) {
		_, repeated := answers[pair]
		if row, words, _ := strings.Cut(pair, "="); row == "" || words == "" || repeated {
			return nil, usagef("--bears and --apart take a row and the words that a question names, once, as in 3fa9c1d2=77b0e415; not %q", pair)
		}
		answers[pair] = slices.Contains(splitList(f.bears...), pair)
	}
	return answers, nil
}

// reportThreads prints the questions too, since 't2l extract' looks at one thread at a time.
func (c *letterCommand) reportThreads(found *pipeline.Findings, result letterJSON) {
	if joined, _ := found.Report.Threads(); len(joined) > 1 {
		var subjects []string
		for _, t := range joined {
			subjects = append(subjects, quoted(subjectLine(t.Subject)))
		}
		c.out.Paragraph(display.Dim, 0, "From "+display.Count(len(joined), "thread")+": "+strings.Join(subjects, ", ")+".")
	}
	printQuestions(c.out, result.Questions, result.Rows)
}
