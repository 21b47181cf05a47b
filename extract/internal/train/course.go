package main

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
	"t2l/mailbox/thread"
)

// course is everything that a classifier learns from.
type course struct {
	threads []*corpus.Thread
	drills  *corpus.Drills
	// background is prose that holds no commitment.
	background []*corpus.Thread
}

// drillShare is the number of drills for each sentence of a thread.
const drillShare = 0.45

func loadCourse(folder string) (course, error) {
	threads, threadsErr := corpus.Load(filepath.Join(folder, "threads"))
	drills, drillsErr := corpus.LoadDrills(filepath.Join(folder, "drills.txt"))
	background, backgroundErr := loadBackground()
	if err := errors.Join(threadsErr, drillsErr, backgroundErr); err != nil {
		return course{}, err
	}
	lendPhrases(background, drills)
	return course{threads, drills, background}, nil
}

// plain returns the threads as they were written, and some drills.
func (c course) plain() []model.Lesson { return c.padded(lessons(c.threads), seeded(0)) }

// epoch returns a new variation of the threads and new drills, shuffled.
func (c course) epoch(random *rand.Rand) []model.Lesson {
	all := c.padded(lessons(varied(c.sample(random), random)), random)
	shuffle(all, random)
	return all
}

// sample passes over some of the supply and services threads. They are far terser and fuller
// of promises than most mail, and at full weight they make any fragment look like one.
func (c course) sample(random *rand.Rand) []*corpus.Thread {
	return slices.DeleteFunc(slices.Clone(c.threads), func(t *corpus.Thread) bool {
		return (family(t) == "supply" || family(t) == "services") && random.Float32() < 0.4
	})
}

// without leaves out one fold.
func (c course) without(fold int) course {
	return course{without(c.threads, fold), c.drills, without(c.background, fold)}
}

// padded adds drills and some of the background to lessons.
func (c course) padded(all []model.Lesson, random *rand.Rand) []model.Lesson {
	sample := slices.Clone(c.background)
	shuffle(sample, random)
	return append(c.withDrills(all, random), lessons(sample[:c.backgroundSize()])...)
}

// backgroundSize is the number of background threads in one pass over the data.
func (c course) backgroundSize() int { return min(len(c.threads)/12, len(c.background)) }

func (c course) withDrills(all []model.Lesson, random *rand.Rand) []model.Lesson {
	for range int(drillShare * float32(len(all))) {
		drill := c.drills.Draw(random)
		if random.Float32() < 0.1 {
			drill.Text = strings.TrimSuffix(drill.Text, ".")
		}
		// A drill may open a thread or follow another message.
		t := thread.Thread{Messages: make([]thread.Message, 1+min(random.IntN(4), 1))}
		t.Messages[len(t.Messages)-1] = thread.Message{Date: drillDay, Own: []thread.Passage{{Text: drill.Text}}}
		right := model.Target{Accepting: drill.Accepting, Changing: drill.Changing}
		right.Allowed[classes[drill.Status]] = true
		for _, sentence := range feature.Read(&t)[len(t.Messages)-1].Sentences {
			all = append(all, model.Lesson{Sentence: sentence, Targets: []model.Target{right}})
		}
	}
	return all
}

var drillDay = time.Date(2026, time.January, 1, 9, 0, 0, 0, time.UTC)
