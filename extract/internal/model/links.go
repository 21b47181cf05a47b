package model

import (
	"slices"

	"t2l/extract/internal/nn"
)

// Link is a way in which a unit may bear on an earlier one.
type Link struct {
	To *Unit
	// Probability is shared out among a unit's links, as if at most one held.
	Probability float32
	// Together is the probability that this link holds, given that any of the unit's does.
	Together float32
}

// Relation is how a unit bears on an earlier one.
type Relation int

// The relations. Replaces includes withdrawing.
const (
	Objects Relation = iota
	Accepts
	Replaces
	Repeats
	Fulfils
	relations
)

// LinkTask is a set of relations that compete with each other, and share a scorer. The scorer has an output
// for each relation, and then one for Link.Together.
type LinkTask []Relation

// LinkTasks are done in this order, and each sees the links before it: a yes passes over what was refused,
// and takes its terms from what it accepts.
var LinkTasks = [...]LinkTask{{Objects}, {Accepts}, {Replaces, Repeats}, {Fulfils}}

const (
	// mostAntecedents bounds the work on a very long thread.
	mostAntecedents = 60
	// worthLinking is how active a unit must be to take part in links.
	worthLinking = 0.04
)

// Pairing is a unit and the earlier ones that it might bear on, with a row of measures for each.
type Pairing struct {
	Unit     *Unit
	Earlier  []*Unit
	Measures nn.Matrix
}

// Pairings calls visit for each unit that the task applies to. A Pairing is valid only during the call.
func (task LinkTask) Pairings(units []*Unit, visit func(Pairing)) {
	live := slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool { return u.Probabilities.Active() < worthLinking })
	var p Pairing
	for start, turn := range ByTurn(live) {
		for i, u := range turn {
			// A protest may stand before or after the yes that it qualifies.
			before := live[max(0, start-mostAntecedents):start]
			beside := turn[max(0, i-mostSiblings):min(i+mostSiblings, len(turn))]
			p.Unit, p.Earlier = u, task.antecedents(p.Earlier[:0], u, before, beside)
			if len(p.Earlier) > 0 {
				p.measure(task[0], beside)
				visit(p)
			}
		}
	}
}

func (task LinkTask) antecedents(found []*Unit, u *Unit, before, beside []*Unit) []*Unit {
	for _, e := range before {
		if u.mayBearOn(e, task[0]) {
			found = append(found, e)
		}
	}
	if task[0] == Objects && u.Probabilities[Objecting] > worthLinking {
		for _, e := range beside {
			if e != u && e.Probabilities[Accepting] > 0.2 {
				found = append(found, e)
			}
		}
	}
	// A yes below a quotation is a yes to that quotation.
	if task[0] == Accepts && slices.ContainsFunc(found, u.answers) {
		return slices.DeleteFunc(found, func(e *Unit) bool { return !u.answers(e) })
	}
	return found
}

func (u *Unit) answers(earlier *Unit) bool { return u.Gist().Answers(earlier.Gist()) }

// mayBearOn rules out the pairs that are not worth scoring.
func (u *Unit) mayBearOn(earlier *Unit, relation Relation) bool {
	now, then := &u.Probabilities, &earlier.Probabilities
	otherSender := u.Turn.Message.From != earlier.Turn.Message.From
	switch relation {
	case Objects:
		return otherSender && now[Objecting] > worthLinking && then[None] < 0.8
	case Accepts:
		return otherSender && now[Firm] > 0.03 && then[None] < 0.93
	case Fulfils:
		return now[Fulfilling] > worthLinking && then[Firm] > 0.15
	}
	return then[Firm] > 0.1 && now[None] < 0.95 && (sameParty(u, earlier) || u.grantsRequestOf(earlier))
}

func sameParty(a, b *Unit) bool { return a.Turn.Party == b.Turn.Party && a.Turn.Party != "" }

// grantsRequestOf reports whether the unit says yes to something that the party of a promise later asked for.
func (u *Unit) grantsRequestOf(promise *Unit) bool {
	request := u.accepted()
	return request != nil && sameParty(request, promise) && request.Turn.Index > promise.Turn.Index &&
		request.Probabilities[Proposed] > request.Probabilities[Firm]
}

// Weigh returns the probability of each relation to each earlier unit in turn, and last that of none.
func (task LinkTask) Weigh(scores nn.Matrix) []float32 {
	probabilities := make([]float32, 0, scores.Rows()*len(task)+1)
	for row := range scores.Rows() {
		probabilities = append(probabilities, scores.Row(row)[:len(task)]...)
	}
	probabilities = append(probabilities, 0)
	nn.Softmax(probabilities)
	return probabilities
}

// Link fills in the units' links for the task.
func (task LinkTask) Link(a *nn.Arena, scorer nn.Ensemble, units []*Unit) {
	task.Pairings(units, func(p Pairing) {
		a.Reset()
		scores := scorer.Score(a, p.Measures)
		probabilities := task.Weigh(scores)
		for i, probability := range probabilities[:len(probabilities)-1] {
			row := i / len(task)
			link := Link{p.Earlier[row], probability, nn.Sigmoid(scores.Row(row)[len(task)])}
			if link.Probability > 0.01 || link.Together > 0.5 {
				p.Unit.links[task[i%len(task)]] = append(p.Unit.links[task[i%len(task)]], link)
			}
		}
	})
	for _, u := range units {
		for _, relation := range task {
			for _, link := range u.held(relation) {
				link.To.incoming[relation] = max(link.To.incoming[relation], link.Probability)
			}
		}
		if proposal := u.accepted(); task[0] == Accepts && proposal != nil {
			u.gist = u.Gist().Accepting(proposal.Gist())
		}
	}
}

// accepted returns the unit that this one most likely says yes to, or nil.
func (u *Unit) accepted() *Unit {
	best, total := u.strongest(Accepts)
	if total < likelyAccept {
		return nil
	}
	return best.To
}

// strongest returns the unit's likeliest link of one kind, and the probability that any holds.
func (u *Unit) strongest(relation Relation) (best Link, total float32) {
	for _, link := range u.links[relation] {
		total += link.Probability
		if link.Probability > best.Probability {
			best = link
		}
	}
	return best, total
}

// held returns the unit's links of one kind, each with the probability that it holds, alone or beside others.
func (u *Unit) held(relation Relation) []Link {
	_, total := u.strongest(relation)
	links := slices.Clone(u.links[relation])
	for i, link := range links {
		links[i].Probability = max(link.Probability, total*link.Together)
	}
	return links
}
