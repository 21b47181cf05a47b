package model

import (
	"math"

	"t2l/extract/internal/feature"
	"t2l/extract/internal/nn"
)

// Classifier judges each sentence by itself.
type Classifier struct {
	// Linear scores word patterns. It is cheap, so it also picks the sentences that the networks read.
	Linear   nn.Table
	Networks []*Network
}

// Unit is a clause and what the model makes of it.
type Unit struct {
	feature.Clause
	// Probabilities starts as the classifier's view, and Model.Judge revises it in context.
	Probabilities Probabilities

	linear, network Probabilities
	links           [relations][]Link
	// incoming is the highest probability that a later unit bears on this one in each way.
	incoming [relations]float32
	gist     *feature.Gist
}

const (
	// worthReading is how active the linear model must find a sentence for the networks to read it.
	worthReading = 0.04
	// likelyCut is under a half because a needless cut costs less than a missed one.
	likelyCut = 0.4
	// networkShare is the networks' weight against the linear model.
	networkShare = 0.6
)

// Classify cuts a thread's sentences into units.
func (c *Classifier) Classify(a *nn.Arena, turns []*feature.Turn) []*Unit {
	var units []*Unit
	for _, turn := range turns {
		for _, sentence := range turn.Sentences {
			a.Reset()
			units = c.appendUnits(a, units, sentence)
		}
	}
	return units
}

func (c *Classifier) appendUnits(a *nn.Arena, units []*Unit, s *feature.Sentence) []*Unit {
	linear := c.LinearScores(s.Whole())
	if probabilities := linear.Probabilities(); probabilities.Active() < worthReading && !s.Whole().IsExplicit() {
		return append(units, &Unit{Clause: s.Whole(), Probabilities: probabilities, linear: probabilities, network: probabilities})
	}
	readings := make([]reading, len(c.Networks))
	for i, n := range c.Networks {
		readings[i] = n.read(a, s)
	}
	clauses := s.Cut(c.cuts(a, s, readings))
	for _, clause := range clauses {
		if len(clauses) > 1 {
			linear = c.LinearScores(clause)
		}
		var network, both Scores
		for i, n := range c.Networks {
			scores := n.status.Forward(a, readings[i].summary(a, readings[i].peaks(clause))).Scores
			nn.Add(network[:], scores.Values, 1/float32(len(readings)))
		}
		nn.Add(both[:], network[:], networkShare)
		nn.Add(both[:], linear[:], 1-networkShare)
		units = append(units, &Unit{Clause: clause, Probabilities: both.Probabilities(), linear: linear.Probabilities(), network: network.Probabilities()})
	}
	return units
}

// LinearScores returns the linear model's view of a clause.
func (c *Classifier) LinearScores(clause feature.Clause) Scores {
	var scores Scores
	var keys [256]uint32
	var rows [256]int32
	c.Linear.Sum(scores[:], c.Linear.Find(rows[:0], clause.Grams(keys[:0])), GramWeight(clause))
	return scores
}

// GramWeight falls with a clause's length. Otherwise many plain words would drown the few that promise something.
func GramWeight(clause feature.Clause) float32 {
	const ordinaryWords = 10
	return float32(math.Pow(max(1, float64(clause.To-clause.From)/ordinaryWords), -0.6))
}

func (c *Classifier) cuts(a *nn.Arena, s *feature.Sentence, readings []reading) []feature.Joint {
	var cuts []feature.Joint
	for _, joint := range s.Joints() {
		var probability float32
		for i, n := range c.Networks {
			probability += nn.Sigmoid(n.cut.Forward(a, readings[i].summary(a, sides(joint))).Scores.Values[0])
		}
		if probability > likelyCut*float32(len(readings)) || s.FollowsAHandOver(joint) {
			cuts = append(cuts, joint)
		}
	}
	return cuts
}
