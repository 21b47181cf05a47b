package model

import (
	"math/rand/v2"
	"slices"

	"t2l/extract/internal/feature"
	"t2l/extract/internal/lexicon"
	"t2l/extract/internal/nn"
)

const (
	wordWidth  = 64
	stateWidth = 64
	// These keep a word's vector from drowning its traits early in training.
	vectorWeight, traitWeight = 0.4, 2
)

// Network reads a sentence in both directions, and scores its joints and its clauses.
type Network struct {
	vectors     nn.Dense
	traits      nn.Table
	readers     [2]nn.GRU
	status, cut nn.Perceptron
}

// NewNetwork returns an untrained network that knows those traits of words.
func NewNetwork(traits []uint32) *Network {
	return &Network{
		vectors: nn.NewDense(lexicon.Width, wordWidth),
		traits:  nn.NewTable(traits, wordWidth),
		readers: [2]nn.GRU{nn.NewGRU(wordWidth, stateWidth, false), nn.NewGRU(wordWidth, stateWidth, true)},
		status:  nn.NewPerceptron(2*stateWidth, ScoreWidth),
		cut:     nn.NewPerceptron(2*stateWidth, ScoreWidth),
	}
}

// Weights lists what the network learns.
func (n *Network) Weights() []*nn.Weights {
	return slices.Concat(n.vectors.Weights(), []*nn.Weights{n.traits.Weights},
		n.readers[0].Weights(), n.readers[1].Weights(), n.status.Weights(), n.cut.Weights())
}

// reading is a network's states over one sentence.
type reading [2]nn.Run

func (n *Network) read(a *nn.Arena, s *feature.Sentence) reading {
	vectors := a.Matrix(len(s.Tokens), lexicon.Width)
	for i, token := range s.Tokens {
		token.Entry.AddTo(vectors.Row(i), vectorWeight)
	}
	words := n.vectors.Forward(a, vectors)
	var keys [8]uint32
	var rows [8]int32
	for i := range s.Tokens {
		n.traits.Sum(words.Row(i), n.traits.Find(rows[:0], s.Traits(keys[:0], i)), traitWeight)
	}
	return n.readWords(a, words)
}

func (n *Network) readWords(a *nn.Arena, words nn.Matrix) reading {
	return reading{n.readers[0].Forward(a, words), n.readers[1].Forward(a, words)}
}

// source says from which word each value of a summary of a reading was taken.
type source [2 * stateWidth]int

// peaks finds where each state is highest within a clause.
func (r reading) peaks(c feature.Clause) *source {
	var from source
	for side, run := range r {
		var highest [stateWidth]float32
		for word := c.From; word < c.To; word++ {
			for i, v := range run.States.Row(word) {
				if word == c.From || v > highest[i] {
					highest[i], from[side*stateWidth+i] = v, word
				}
			}
		}
	}
	return &from
}

// sides picks the states that have read up to a joint, from either end.
func sides(joint feature.Joint) *source {
	var from source
	for i := range stateWidth {
		from[i], from[stateWidth+i] = joint.To-1, joint.From
	}
	return &from
}

func (r reading) summary(a *nn.Arena, from *source) nn.Matrix {
	summary := a.Matrix(1, len(from))
	for i, word := range from {
		summary.Values[i] = r[i/stateWidth].States.Values[word*stateWidth+i%stateWidth]
	}
	return summary
}

// Example is a sentence with the right cuts and the right answer for each clause.
type Example struct {
	Sentence *feature.Sentence
	Cuts     []feature.Joint
	Targets  []Target
}

// The shares of words, of their traits and of values that Learn hides, so that no one of them is relied on.
const (
	wordDropout  = 0.06
	traitDropout = 0.15
	valueDropout = 0.15
)

// Learn adds a example's gradient to the network's.
func (n *Network) Learn(a *nn.Arena, example Example, random *rand.Rand) {
	s := example.Sentence
	vectors, rows := a.Matrix(len(s.Tokens), lexicon.Width), make([][]int32, len(s.Tokens))
	for i, token := range s.Tokens {
		if token.Cue == 0 && random.Float32() < wordDropout {
			continue
		}
		token.Entry.AddTo(vectors.Row(i), vectorWeight)
		rows[i] = slices.DeleteFunc(n.traits.Find(nil, s.Traits(nil, i)), func(int32) bool { return random.Float32() < traitDropout })
	}
	words := n.vectors.Forward(a, vectors)
	for i := range rows {
		n.traits.Sum(words.Row(i), rows[i], traitWeight/(1-traitDropout))
	}
	mask := newMask(a, len(words.Values), random)
	mask.apply(words)
	dWords := n.learnWords(a, example, words, random)
	mask.apply(dWords)
	n.vectors.Learn(vectors, dWords)
	for i := range rows {
		n.traits.Learn(rows[i], dWords.Row(i))
	}
}

// learnWords trains the layers above the words, and returns the gradient at the words.
func (n *Network) learnWords(a *nn.Arena, example Example, words nn.Matrix, random *rand.Rand) nn.Matrix {
	r := n.readWords(a, words)
	dStates := [2]nn.Matrix{a.Matrix(words.Rows(), stateWidth), a.Matrix(words.Rows(), stateWidth)}
	teach := func(head nn.Perceptron, from *source, gradient func(Scores) Scores) {
		summary, mask := r.summary(a, from), newMask(a, len(from), random)
		mask.apply(summary)
		pass := head.Forward(a, summary)
		dScores := gradient(Scores(pass.Scores.Values))
		dSummary := head.Backward(a, pass, nn.Matrix{Width: ScoreWidth, Values: dScores[:]})
		mask.apply(dSummary)
		for i, word := range from {
			dStates[i/stateWidth].Row(word)[i%stateWidth] += dSummary.Values[i]
		}
	}
	for i, clause := range example.Sentence.Cut(example.Cuts) {
		teach(n.status, r.peaks(clause), example.Targets[i].Gradient)
	}
	for _, joint := range example.Sentence.Joints() {
		teach(n.cut, sides(joint), func(scores Scores) Scores {
			return Scores{nn.Sigmoid(scores[0]) - feature.Flag(slices.Contains(example.Cuts, joint))}
		})
	}
	dWords := a.Matrix(words.Rows(), wordWidth)
	for side, reader := range n.readers {
		reader.Backward(a, r[side], dStates[side], dWords)
	}
	return dWords
}

type mask []float32

func newMask(a *nn.Arena, size int, random *rand.Rand) mask {
	m := a.Matrix(1, size).Values
	for i := range m {
		if random.Float32() >= valueDropout {
			m[i] = 1 / (1 - valueDropout)
		}
	}
	return m
}

func (m mask) apply(x nn.Matrix) {
	for i, factor := range m {
		x.Values[i] *= factor
	}
}
