// Package model is the built-in engine's trained model. It classifies each sentence alone, scores
// links between the resulting units, and then judges each unit again in its context.
package model

import (
	"sync"

	"t2l/extract/internal/encoder"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/nn"
)

// Model is safe for concurrent use.
type Model struct {
	Classifier
	// Links has a scorer for each of the LinkTasks.
	Links         [len(LinkTasks)]nn.Ensemble
	Context, Deal nn.Ensemble
	// Encoder gives a second opinion. It is trained apart, and may be nil.
	Encoder *encoder.Encoder
}

var arenas = sync.Pool{New: func() any { return new(nn.Arena) }}

// Judge returns every clause of a thread, in order, with its probabilities and links.
func (m *Model) Judge(turns []*feature.Turn) []*Unit {
	a := arenas.Get().(*nn.Arena)
	defer arenas.Put(a)
	units := m.Classify(a, turns)
	opinions := consult(m.Encoder, units)
	opinions.blend(earlyShare)
	for i, task := range LinkTasks {
		task.Link(a, m.Links[i], units)
	}
	Reconsider(a, m.Context, units)
	opinions.blend(lateShare)
	return units
}

// Reconsider corrects the probabilities of linked units in their context.
func Reconsider(a *nn.Arena, scorer nn.Ensemble, units []*Unit) {
	open, contexts := Contexts(units)
	for i, unit := range open {
		a.Reset()
		unit.Probabilities = unit.InContext(scorer.Score(a, contexts.Slice(i, i+1)).Values).Probabilities()
	}
}
