package main

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
	"t2l/extract/internal/nn"
	"t2l/internal/eval"
	"t2l/verify"
)

func smallCourse(t *testing.T) course {
	t.Helper()
	threads, err := corpus.Load("../../../training/threads")
	if err != nil {
		t.Fatal(err)
	}
	drills, err := corpus.LoadDrills("../../../training/drills.txt")
	if err != nil {
		t.Fatal(err)
	}
	return course{threads: threads[:8], drills: drills}
}

func TestTrainingLearnsAndRepeatsItself(t *testing.T) {
	c := smallCourse(t)
	train := func() *model.Model {
		classifier := trainClassifier(c, 1, 10)
		var seen []classified
		for _, thread := range c.threads {
			seen = append(seen, classified{thread, classifier.Classify(&nn.Arena{}, feature.Read(&thread.Thread))})
		}
		m := trainRevisers(seen)
		m.Classifier = classifier
		return m
	}
	m := train()
	var score eval.Scores
	for _, thread := range c.threads {
		score.Add(thread.Case(), verify.Check(&thread.Thread, model.Candidates(m.Judge(feature.Read(&thread.Thread))), verify.Options{}).Rows())
	}
	if score.Found.Value() < 0.8 || score.Status.Value() < 0.6 {
		t.Errorf("on its own training threads: %v", &score)
	}
	if !bytes.Equal(m.Encode(), train().Encode()) {
		t.Error("a second run gave other weights")
	}
}

func TestLessonsCutOnlyBetweenItems(t *testing.T) {
	threads, err := corpus.Parse("a.txt", `=== Pumps
@ a Ann <ann@one.example>
--- a 2026-01-05
Thanks, {a firm|we will ship pumps and hoses,} but {b hedged also=none|seals may follow.} It rained, and it was cold.
`)
	if err != nil {
		t.Fatal(err)
	}
	var quotes []string
	var allowed [][model.Classes]bool
	for _, lesson := range lessons(threads) {
		for i, clause := range lesson.Sentence.Cut(lesson.Cuts) {
			quotes, allowed = append(quotes, clause.Quote()), append(allowed, lesson.Targets[i].Allowed)
		}
	}
	if got := strings.Join(quotes, "|"); got != "Thanks, we will ship pumps and hoses|seals may follow.|It rained, and it was cold." {
		t.Errorf("cut into %s", got)
	}
	if !slices.Equal(allowed, [][model.Classes]bool{{model.Firm: true}, {model.Hedged: true, model.None: true}, {model.None: true}}) {
		t.Errorf("allowed %v", allowed)
	}
}

func TestBackgroundHoldsNoPromise(t *testing.T) {
	background, err := loadBackground()
	if err != nil || len(background) < 100 {
		t.Fatalf("%d threads: %v", len(background), err)
	}
	for _, thread := range background {
		if text := thread.Messages[0].OwnText(); strings.Contains(text, "We will ") || strings.Contains(text, "we'll ") {
			t.Fatal(text)
		}
	}
}
