package pipeline

import (
	"context"
	"slices"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// ExamineScreened is Examine for mail that nobody chose: a model is paid only if the built-in engine sees
// a likely deal, and otherwise the findings are that engine's. A wanted thread is never screened out.
func (p *Pipeline) ExamineScreened(ctx context.Context, t *thread.Thread, wanted bool) (*Findings, error) {
	if wanted || !p.AsksModel() {
		return p.Examine(ctx, t)
	}
	free, err := p.WithoutModel().Examine(ctx, t)
	if err != nil || !mayBeDeal(t, free.Result) {
		return free, err
	}
	return p.Examine(ctx, t)
}

// mayBeDeal is generous, since the model is there to find what the built-in engine misses or misjudges.
func mayBeDeal(t *thread.Thread, found extract.Result) bool {
	turns := t.Turns()
	answered := slices.ContainsFunc(turns, func(m *thread.Message) bool { return m.From.Email != turns[0].From.Email })
	promised := slices.ContainsFunc(found.Candidates, func(c candidate.Candidate) bool { return c.Status == candidate.Firm && !c.Minor })
	switch {
	case promised || len(found.Unjudged) > 0:
		return true
	case answered:
		return len(found.Candidates) > 0 || slices.ContainsFunc(turns, namesSum)
	}
	return len(found.Candidates) > 0 && !found.NoDeal
}

func namesSum(m *thread.Message) bool {
	return cue.HasSum(cue.Figures(prose.Words(m.OwnText()), nil))
}
