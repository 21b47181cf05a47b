package main

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
	"t2l/mailbox/thread"
)

const (
	folds = 4
	// variations is the number of different rewritings of the invented threads, which the epochs take in turn.
	variations = 6
	// drillsPerThread is the number of drills in an epoch for each training thread.
	drillsPerThread = 3
)

// data is what the classifiers learn from.
type data struct {
	// threads holds the examples of each variation, by fold.
	threads [variations][folds][]model.Example
	drills  [variations][]model.Example
}

// foldOf depends only on the thread, so that saved classifiers stay of use when threads are added.
func foldOf(t *corpus.Thread) int { return int(crc32.ChecksumIEEE([]byte(t.ID)) % folds) }

// weights says how often an epoch sees a thread of a family, if not once. The supply and services threads are
// far terser and fuller of promises than most mail, and at full weight they make any fragment look like one.
var weights = map[string]float32{"supply": 0.6, "services": 0.6}

func newData(threads []*corpus.Thread, drills *corpus.Drills) *data {
	d, random := &data{}, seeded(0)
	for _, t := range threads {
		fold, plain := foldOf(t), examples(t)
		for i := range variations {
			switch weight, light := weights[t.Family()]; {
			case light && random.Float32() > weight:
			case t.Real || i == 0:
				d.threads[i][fold] = append(d.threads[i][fold], plain...)
			default:
				d.threads[i][fold] = append(d.threads[i][fold], examples(vary(t, random))...)
			}
		}
	}
	for i := range variations {
		for range drillsPerThread * len(threads) {
			d.drills[i] = append(d.drills[i], drillExamples(drills.Draw(random), random)...)
		}
	}
	return d
}

// epoch returns shuffled examples from outside a fold.
func (d *data) epoch(number, without int, random *rand.Rand) []model.Example {
	all := slices.Clone(d.drills[number%variations])
	for fold, examples := range d.threads[number%variations] {
		if fold != without {
			all = append(all, examples...)
		}
	}
	shuffle(all, random)
	return all
}

var drillDay = time.Date(2026, time.January, 1, 9, 0, 0, 0, time.UTC)

func drillExamples(drill corpus.Drill, random *rand.Rand) []model.Example {
	if random.Float32() < 0.1 {
		drill.Text = strings.TrimSuffix(drill.Text, ".")
	}
	var right model.Target
	right.Allowed[classes[drill.Status]] = true
	right.Set(model.Accepting, slices.Contains(drill.Tags, "accepting"))
	right.Set(model.Changing, slices.Contains(drill.Tags, "changing"))
	if drill.Status != corpus.None {
		right.Set(model.Fulfilling, drill.Status == corpus.Fulfilment)
		right.Set(model.Objecting, drill.Status == corpus.Objection)
	}
	if minor := slices.Contains(drill.Tags, "minor"); minor || slices.Contains(drill.Tags, "material") {
		right.Set(model.Minor, minor)
	}
	// A drill may open a thread or stand anywhere in a reply, and a yes mostly answers a question.
	texts := []string{drill.Text}
	if right.True[model.Accepting] || random.Float32() < 0.75 {
		texts = []string{"Hello.", drill.Text}
		if random.Float32() < 0.5+0.3*feature.Flag(right.True[model.Accepting]) {
			texts[0] = "Well?"
		}
	}
	padding := 2 * random.IntN(2) * (1 - int(feature.Flag(right.True[model.Accepting])))
	last := len(texts) - 1
	texts[last] = strings.Repeat("Hello.\n\n", padding) + texts[last]
	var t thread.Thread
	for _, text := range texts {
		t.Messages = append(t.Messages, thread.Message{Date: drillDay, Own: []thread.Passage{{Text: text}}})
	}
	var all []model.Example
	for _, sentence := range feature.Read(&t)[last].Sentences[padding:] {
		all = append(all, model.Example{Sentence: sentence, Targets: []model.Target{right}})
	}
	return all
}
