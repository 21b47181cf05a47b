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

// mayBeDeal is generous, since the model is there to find what the built-in engine misses.
// So a candidate of any status counts, and so does a sum in a thread that somebody answered.
// Only where nobody did is that engine believed when it sees no deal.
func mayBeDeal(t *thread.Thread, found extract.Result) bool {
	turns := t.Turns()
	answered := slices.ContainsFunc(turns, func(m *thread.Message) bool { return m.From.Email != turns[0].From.Email })
	matters := slices.ContainsFunc(found.Candidates, func(c candidate.Candidate) bool { return !c.Minor })
	return len(found.Unjudged) > 0 || matters && (answered || !found.NoDeal) || answered && slices.ContainsFunc(turns, namesSum)
}

func namesSum(m *thread.Message) bool {
	return cue.HasSum(cue.Figures(prose.Words(m.OwnText()), nil))
}
