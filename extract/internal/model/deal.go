package model

import (
	"slices"

	"t2l/candidate"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/lexicon"
	"t2l/extract/internal/nn"
	"t2l/internal/party"
)

// ThreadWidth is the number of measures of a whole thread.
const ThreadWidth = lexicon.TopicWidth + 24

// MeasureThread returns a row of measures that tell a deal from other mail. The units must have been judged in context.
func MeasureThread(units []*Unit) nn.Matrix {
	x := make([]float32, lexicon.TopicWidth, ThreadWidth)
	var strongest, terms, agreed, personal, internal, turns float32
	senders, promisers := map[string]bool{}, map[string]bool{}
	for _, turn := range ByTurn(units) {
		t := turn[0].Turn
		senders[t.Party] = true
		turns++
		personal += feature.Flag(party.IsPersonal(t.Message.From))
		internal += feature.Flag(t.IsInternal())
		for _, u := range turn {
			u.AddTopic(x)
			material := u.Probabilities[Firm] * (1 - u.Probabilities[Minor])
			_, accepts := u.strongest(Accepts)
			strongest, terms, agreed = max(strongest, material), terms+material, max(agreed, material*accepts)
			if material > 0.5 {
				promisers[t.Party] = true
			}
		}
	}
	nn.Normalise(x, 3)
	s := summarise(units)
	turns = max(turns, 1)
	x = append(x, 2*strongest, min(terms, 4)/2, 2*agreed, personal/turns, internal/turns, feature.Flag(turns == 1), min(turns, 6)/3,
		feature.Flag(len(senders) > 1), feature.Flag(len(promisers) > 1), 2*s.errands, s.sums, s.questions, s.mean[None], s.mean[Proposed],
		s.highest[Proposed], s.highest[Objecting], s.highest[Changing], s.highest[SecondHand])
	return nn.Matrix{Width: ThreadWidth, Values: pad(x, ThreadWidth)}
}

// Decide returns what the model claims about a judged thread.
func (m *Model) Decide(units []*Unit) (candidates []candidate.Candidate, noDeal bool) {
	probability := nn.Sigmoid(m.Deal.Score(new(nn.Arena), MeasureThread(units)).Values[0])
	candidates = Candidates(units)
	// Where people only chat or make plans, "We'll be there by noon" is an errand, however it sounds alone.
	if probability >= surelyNoDeal && isConversation(units) {
		for i, c := range candidates {
			candidates[i].Minor = c.Status == candidate.Firm || c.Status == candidate.Superseded
		}
	}
	return candidates, probability >= likelyNoDeal
}

func isConversation(units []*Unit) bool {
	return slices.ContainsFunc(units, func(u *Unit) bool { return u.Turn.Message.From != units[0].Turn.Message.From })
}
