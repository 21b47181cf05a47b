// Package encoder runs a small pretrained transformer that was fine-tuned to judge clauses.
// It knows far more English than the classifier in package model, and costs far more, so it is
// asked only about clauses that are in doubt. training/encoder.md says how it was made.
package encoder

import (
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"t2l/extract/internal/feature"
)

// Scores are the logits for a clause.
type Scores struct {
	// Class is in the order of model.Class.
	Class [6]float32
	// Minor means something only if the clause is firm.
	Accepting, Changing, Minor, Fulfilling, Objecting float32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Read scores some clauses of a thread. The clauses of one sentence are read at one go if they stand together.
// The result is nil for a clause whose sentence is too long. An Encoder is safe for concurrent use.
func (e *Encoder) Read(clauses []feature.Clause) []*Scores {
	scores := make([]*Scores, len(clauses))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start, end := 0, 0; start < len(clauses); start = end {
		for end < len(clauses) && clauses[end].Sentence == clauses[start].Sentence {
			end++
		}
		together, theirs := clauses[start:end], scores[start:end]
		group.Go(func() error {
			e.readSentence(together, theirs)
			return nil
		})
	}
	_ = group.Wait() // Nothing returns an error.
	return scores
}

func (e *Encoder) readSentence(clauses []feature.Clause, scores []*Scores) {
	in, fits := NewInput(clauses[0].Sentence)
	if !fits {
		return
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	states := e.states(w, in)
	for i, clause := range clauses {
		scores[i] = e.score(states.Slice(in.Span(clause)))
	}
}
