package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"t2l/extract/internal/model"
	"t2l/extract/internal/nn"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

func shuffle[T any](items []T, random *rand.Rand) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// frequent returns, in order, the keys that were counted at least that often.
func frequent(counts map[uint32]int, least int) []uint32 {
	maps.DeleteFunc(counts, func(_ uint32, count int) bool { return count < least })
	return slices.Sorted(maps.Keys(counts))
}

// trainClassifier trains on all but one fold.
func trainClassifier(d *data, fold, epochs int) model.Classifier {
	classifier := model.Classifier{Linear: trainLinear(d, fold)}
	classifier.Networks = []*model.Network{trainNetwork(d, fold, epochs, &classifier)}
	return classifier
}

// trainLinear fits a logistic regression by AdaGrad, hiding features at random.
func trainLinear(d *data, fold int) nn.Table {
	const epochs, rate, dropout = 8, 0.09, 0.15
	counts := map[uint32]int{}
	for _, example := range d.epoch(0, fold, seeded(0)) {
		for _, key := range example.Sentence.Whole().Grams(nil) {
			counts[key]++
		}
	}
	table, random := nn.NewTable(frequent(counts, 3), model.ScoreWidth), seeded(fold)
	squares := make([]float32, len(table.Keys))
	for epoch := range epochs {
		for _, example := range d.epoch(epoch, fold, random) {
			for i, clause := range example.Sentence.Cut(example.Cuts) {
				rows := slices.DeleteFunc(table.Find(nil, clause.Grams(nil)), func(int32) bool { return random.Float32() < dropout })
				var scores model.Scores
				table.Sum(scores[:], rows, model.GramWeight(clause)/(1-dropout))
				gradient, square := example.Targets[i].Gradient(scores), float32(0)
				for _, g := range gradient {
					square += g * g
				}
				for _, row := range rows {
					squares[row] += square
					nn.Add(table.Row(int(row)), gradient[:], -rate/float32(math.Sqrt(float64(squares[row])+0.5)))
				}
			}
		}
	}
	return table
}

// trainNetwork skips most of the sentences that the linear model would keep from it.
func trainNetwork(d *data, fold, epochs int, linear *model.Classifier) *model.Network {
	const batchSize, rate, decay = 32, 0.003, 0.3
	counts := map[uint32]int{}
	for _, example := range d.epoch(0, fold, seeded(0)) {
		for i := range example.Sentence.Tokens {
			for _, key := range example.Sentence.Traits(nil, i) {
				counts[key]++
			}
		}
	}
	random := seeded(fold)
	isSkipped := func(example model.Example) bool {
		return linear.LinearScores(example.Sentence.Whole()).Probabilities().Active() < 0.015 && random.Float32() < 0.75
	}
	network := model.NewNetwork(frequent(counts, 8))
	optimiser := nn.NewOptimiser(network.Weights(), decay, random)
	var arena nn.Arena
	for epoch := range epochs {
		all := slices.DeleteFunc(d.epoch(epoch, fold, random), isSkipped)
		for i, example := range all {
			arena.Reset()
			network.Learn(&arena, example, random)
			if (i+1)%batchSize == 0 {
				optimiser.Step(rate * schedule((float32(epoch)+float32(i)/float32(len(all)))/float32(epochs)))
			}
		}
	}
	return network
}

// schedule warms the learning rate up, and then lets it fall to nothing as progress nears 1.
func schedule(progress float32) float32 { return min(20*progress, 1-progress) }
