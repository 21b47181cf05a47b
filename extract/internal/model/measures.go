package model

import (
	"fmt"
	"iter"
	"slices"

	"t2l/extract/internal/feature"
	"t2l/extract/internal/nn"
)

// LinkWidth is the number of measures of a pair of units.
const LinkWidth = 232

// mostSiblings bounds the work on a very long message.
const mostSiblings = 6

// ByTurn yields the units of each message, with the index of the first.
func ByTurn(units []*Unit) iter.Seq2[int, []*Unit] {
	return func(yield func(int, []*Unit) bool) {
		for start, end := 0, 0; start < len(units); start = end {
			for end < len(units) && units[end].Turn == units[start].Turn {
				end++
			}
			if !yield(start, units[start:end]) {
				return
			}
		}
	}
}

// Gist returns what the unit is about.
func (u *Unit) Gist() *feature.Gist {
	if u.gist == nil {
		u.gist = feature.NewGist(u.Clause)
	}
	return u.gist
}

// rivals sums up units that compete for one end of a link.
type rivals struct{ likeness, proposals, promises, change, acceptance, refusal float32 }

func (r *rivals) add(rival *Unit, likeness float32) {
	p := &rival.Probabilities
	r.likeness = max(r.likeness, likeness)
	r.proposals += p[Proposed]
	r.promises += p[Firm]
	r.change = max(r.change, p[Changing])
	r.acceptance = max(r.acceptance, p[Accepting])
	r.refusal = max(r.refusal, min(likeness, 1)*p[Objecting])
}

func (r *rivals) appendTo(x []float32) []float32 {
	return append(x, r.likeness, min(r.proposals, 3)/2, min(r.promises, 4)/2, r.change, r.acceptance, r.refusal)
}

// measure fills in Measures. Beside holds the unit and its neighbours in its message.
func (p *Pairing) measure(relation Relation, beside []*Unit) {
	u := p.Unit
	likeness := make([]float32, len(p.Earlier))
	var all, between rivals
	for i, e := range p.Earlier {
		likeness[i] = u.Gist().Likeness(e.Gist())
		all.add(e, likeness[i])
	}
	own := append(u.appendOwnMeasures(nil, beside), min(all.promises, 6)/3, min(all.proposals, 6)/3)

	size := len(p.Earlier) * LinkWidth
	p.Measures = nn.Matrix{Width: LinkWidth, Values: slices.Grow(p.Measures.Values[:0], size)[:size]}
	for i, e := range slices.Backward(p.Earlier) {
		var siblings rivals
		for _, sibling := range beside {
			if sibling != u && sibling != e {
				siblings.add(sibling, sibling.Gist().Likeness(e.gist))
			}
		}
		row := append(u.gist.Compare(p.Measures.Row(i)[:0], e.gist), own...)
		row = between.appendTo(siblings.appendTo(append(row, e.Probabilities[:Outputs]...)))
		_, accepts := e.strongest(Accepts)
		row = append(row, all.likeness-likeness[i], accepts, e.incomingBefore(relation, Objects), e.incomingBefore(relation, Accepts),
			e.incomingBefore(relation, Replaces), feature.Flag(u.Turn.Parent == e.Turn)*e.Probabilities[Proposed],
			u.Probabilities[Changing]*e.Probabilities[Firm], u.Probabilities[Accepting]*e.Probabilities[Proposed],
			feature.Flag(relation > Accepts && u.accepted() == e))
		pad(row, LinkWidth)
		between.add(e, likeness[i])
	}
}

// incomingBefore is the unit's incoming probability for a relation, if that was settled before the current one.
func (u *Unit) incomingBefore(current, relation Relation) float32 {
	return u.incoming[relation] * feature.Flag(relation < current)
}

// appendOwnMeasures appends what is the same in all of a unit's pairs.
func (u *Unit) appendOwnMeasures(x []float32, beside []*Unit) []float32 {
	var previous, next, proposal Probabilities
	at := slices.Index(beside, u)
	if at > 0 && beside[at-1].Index >= u.Index-1 {
		previous = beside[at-1].Probabilities
	}
	if at+1 < len(beside) && beside[at+1].Index <= u.Index+1 {
		next = beside[at+1].Probabilities
	}
	if accepted := u.accepted(); accepted != nil {
		proposal = accepted.Probabilities
	}
	_, accepting := u.strongest(Accepts)
	p := &u.Probabilities
	return append(p.appendLogs(x), p[Accepting], p[Changing], p[Withdrawal], p[Firm],
		previous[Changing], previous[Withdrawal], previous[Accepting], previous[Objecting], next[Changing], next[Objecting],
		accepting, proposal[Changing], min(float32(u.Index), 6)/3, feature.Flag(u.From > 0), float32(min(u.To-u.From, 30))/15)
}

// pad fills a row of measures with zeros. It stops a measure from being added without a change of width.
func pad(measures []float32, width int) []float32 {
	if len(measures) > width {
		panic(fmt.Sprintf("model: %d measures do not suit a width of %d", len(measures), width))
	}
	return append(measures, make([]float32, width-len(measures))...)
}
