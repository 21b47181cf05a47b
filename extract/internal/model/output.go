package model

import (
	"math"

	"t2l/extract/internal/nn"
)

// Output is one of the things that the model says of a clause.
type Output int

// The classes exclude each other. Firm includes commitments that are later changed.
const (
	None Output = iota
	Firm
	Hedged
	SecondHand
	Proposed
	Withdrawal
	Classes
)

// The outputs after the classes are each true or false by themselves.
const (
	// Accepting words say yes to something.
	Accepting = Classes + iota
	// Changing words alter a promise, or ask to.
	Changing
	// Minor words promise or propose a mere errand.
	Minor
	// Fulfilling words show that a promise was carried out.
	Fulfilling
	// Objecting words refuse, dispute or reserve a right.
	Objecting
	Outputs
)

// ScoreWidth is Outputs, rounded up to suit the layers.
const ScoreWidth = 2 * nn.Lanes

// Scores holds a model's raw outputs for a clause.
type Scores [ScoreWidth]float32

// Probabilities holds a probability for each output.
type Probabilities [ScoreWidth]float32

// Probabilities turns scores into probabilities.
func (s Scores) Probabilities() Probabilities {
	nn.Softmax(s[:Classes])
	for output := Classes; output < Outputs; output++ {
		s[output] = nn.Sigmoid(s[output])
	}
	clear(s[Outputs:])
	return Probabilities(s)
}

// Likeliest returns the most probable of some classes.
func (p Probabilities) Likeliest(among ...Output) Output {
	best := among[0]
	for _, class := range among {
		if p[class] > p[best] {
			best = class
		}
	}
	return best
}

// Active is the probability that the words are a candidate or bear on one.
func (p Probabilities) Active() float32 { return max(1-p[None], p[Fulfilling], p[Objecting]) }

// scores is the reverse of Scores.Probabilities, but keeps clear of infinity.
func (p Probabilities) scores() Scores {
	log := func(probability float32) float32 { return float32(math.Log(float64(probability) + 1e-3)) }
	var s Scores
	for output := range Outputs {
		s[output] = log(p[output])
		if output >= Classes {
			s[output] -= log(1 - p[output])
		}
	}
	return s
}

// appendLogs appends the probabilities as logarithms of a size that suits a perceptron.
func (p Probabilities) appendLogs(x []float32) []float32 {
	scores := p.scores()
	for _, score := range scores[:Outputs] {
		x = append(x, 1+score/3)
	}
	return x
}

// Target is the right answer for a clause.
type Target struct {
	// Allowed marks each class that can be defended.
	Allowed [Classes]bool
	// True answers the outputs after the classes, but only those that were Judged.
	True, Judged [Outputs]bool
}

// Set records the answer for an output that is no class.
func (t *Target) Set(output Output, answer bool) { t.True[output], t.Judged[output] = answer, true }

// Gradient returns the gradient of the loss at scores. Any allowed class satisfies the loss.
func (t Target) Gradient(scores Scores) Scores {
	gradient := Scores(scores.Probabilities())
	nn.SoftmaxGradient(gradient[:Classes], t.Allowed[:])
	for output := Classes; output < Outputs; output++ {
		switch {
		case !t.Judged[output]:
			gradient[output] = 0
		case t.True[output]:
			gradient[output]--
		}
	}
	return gradient
}
