package model

import (
	"slices"

	"t2l/extract/internal/feature"
	"t2l/extract/internal/nn"
)

// ContextWidth is the number of measures of a unit's place in its thread.
const ContextWidth = 144

// Contexts returns the units whose class is in any doubt, with a row of measures for each.
// The units' links must have been found.
func Contexts(units []*Unit) ([]*Unit, nn.Matrix) {
	var open []*Unit
	var x, row []float32
	whole := summarise(units)
	turns := map[*feature.Turn]summary{}
	for _, turn := range ByTurn(units) {
		own := summarise(turn)
		turns[turn[0].Turn] = own
		parent := turns[turn[0].Turn.Parent]
		for i, u := range turn {
			if max(u.linear.Active(), u.Probabilities.Active()) < worthReading && !u.IsExplicit() {
				continue
			}
			row = u.appendLinks(appendPlace(appendNeighbours(row[:0], turn, i), turn, i))
			row = append(row, own.mean[None], own.mean[Firm], own.highest[Accepting], own.highest[Changing], own.errands, own.sums,
				parent.highest[Proposed], parent.highest[Firm], parent.questions, parent.sums, whole.errands, whole.sums, whole.mean[None])
			open, x = append(open, u), append(x, pad(row, ContextWidth)...)
		}
	}
	return open, nn.Matrix{Width: ContextWidth, Values: x}
}

// summary sums up the units of a message or a thread.
type summary struct {
	mean, highest Probabilities
	// errands is the share of the promises and proposals that are minor.
	errands float32
	// sums and questions are 1 if there is any.
	sums, questions float32
}

func summarise(units []*Unit) summary {
	var s summary
	minor, all := float32(0.25), float32(0.5)
	for _, u := range units {
		for output, p := range u.Probabilities[:Outputs] {
			s.mean[output] += p / float32(len(units))
			s.highest[output] = max(s.highest[output], p)
		}
		weight := u.Probabilities[Firm] + u.Probabilities[Proposed]/2
		minor, all = minor+weight*u.Probabilities[Minor], all+weight
		s.sums, s.questions = max(s.sums, feature.Flag(u.HasSum())), max(s.questions, feature.Flag(u.IsQuestion()))
	}
	s.errands = minor / all
	return s
}

// appendNeighbours appends what the classifier made of a unit, those beside it and the heading of its list.
func appendNeighbours(x []float32, turn []*Unit, i int) []float32 {
	u := turn[i]
	x = u.linear.appendLogs(u.network.appendLogs(x))
	for _, j := range [...]int{i - 1, i + 1} {
		var neighbour Probabilities
		if j >= 0 && j < len(turn) && turn[j].Paragraph == u.Paragraph {
			neighbour = turn[j].Probabilities
		}
		x = append(x, neighbour[:Outputs]...)
	}
	var heading, entries Probabilities
	if u.ListItem {
		for _, above := range slices.Backward(turn[max(0, i-12):i]) {
			if !above.ListItem {
				heading = above.Probabilities
				break
			}
			entries = above.Probabilities
		}
	}
	return append(append(x, heading[:Withdrawal]...), entries[:Withdrawal]...)
}

// appendPlace appends where a unit stands in its message, and what kind of message that is.
func appendPlace(x []float32, turn []*Unit, i int) []float32 {
	u, length := turn[i], turn[i].To-turn[i].From
	t := u.Turn
	return append(u.Gist().AppendSigns(u.Gist().AppendTerms(x)),
		feature.Flag(t.Index == 0), feature.Flag(i <= 1), feature.Flag(i == len(turn)-1), feature.Flag(i >= len(turn)-3), float32(min(len(turn), 30))/15,
		feature.Flag(u.AfterSignOff), feature.Flag(u.ListItem), feature.Flag(u.Passage.Answers != ""), feature.Flag(t.IsInternal()),
		feature.Flag(t.Parent != nil && t.Parent.Party != t.Party), feature.Flag(u.IsExplicit()), feature.Flag(u.IsQuestion()),
		float32(min(length, 40))/20, feature.Flag(length <= 4), feature.Flag(length < len(u.Words)))
}

// appendLinks appends how a unit bears on others and they on it, and what it says yes to.
func (u *Unit) appendLinks(x []float32) []float32 {
	for relation := range relations {
		best, total := u.strongest(relation)
		x = append(x, best.Probability, total, u.incoming[relation])
	}
	var proposal, promise Probabilities
	var sum bool
	if accepted := u.accepted(); accepted != nil {
		proposal, sum = accepted.Probabilities, accepted.HasSum()
	}
	changed, changing := u.strongest(Replaces)
	if changed.To != nil {
		promise = changed.To.Probabilities
	}
	return append(x, proposal[Proposed], proposal[Firm], proposal[Minor], feature.Flag(sum), feature.Flag(u.accepted() != nil), changing*promise[Minor])
}

// InContext adds the context scorer's corrections to the scores of a unit taken alone.
func (u *Unit) InContext(corrections []float32) Scores {
	scores := u.Probabilities.scores()
	nn.Add(scores[:], corrections, 1)
	return scores
}
