package main

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
)

func TestTrainingLearnsAndRepeatsItself(t *testing.T) {
	if testing.Short() {
		t.Skip("trains two small models")
	}
	threads, err := corpus.LoadFile("../../../training/threads/deals-a01.txt")
	if err != nil {
		t.Fatal(err)
	}
	drills, err := corpus.LoadDrills("../../../training/drills.txt")
	if err != nil {
		t.Fatal(err)
	}
	train := func() *model.Model {
		const noFold = -1
		classifier := trainClassifier(newData(threads, drills), noFold, 10)
		return combine(slices.Repeat([]model.Classifier{classifier}, folds), threads)
	}
	m := train()
	var claims tally
	for _, thread := range threads {
		claims.add(thread, model.Candidates(m.Judge(feature.Read(&thread.Thread))), false)
	}
	if 2*claims.right["firm"] < max(claims.labelled["firm"], claims.claimed["firm"], 1) {
		t.Errorf("on its own training threads: %v", &claims)
	}
	if !bytes.Equal(m.Encode(), train().Encode()) {
		t.Error("a second run gave other weights")
	}
}

func TestExamplesCutOnlyBetweenItems(t *testing.T) {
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
	for _, example := range examples(threads[0]) {
		for i, clause := range example.Sentence.Cut(example.Cuts) {
			quotes, allowed = append(quotes, clause.Quote()), append(allowed, example.Targets[i].Allowed)
		}
	}
	if got := strings.Join(quotes, "|"); got != "Thanks, we will ship pumps and hoses|seals may follow.|It rained, and it was cold." {
		t.Errorf("cut into %s", got)
	}
	if !slices.Equal(allowed, [][model.Classes]bool{{model.Firm: true}, {model.Hedged: true, model.None: true}, {model.None: true}}) {
		t.Errorf("allowed %v", allowed)
	}
}

func TestOnlyJudgedThreadsTeachErrandsAndObjections(t *testing.T) {
	const text = `=== Pumps
@ a Ann <ann@one.example>
@ b Bob <bob@two.example>
--- a 2026-01-05
{p proposed|Shall I ring you?} {q proposed objected=o|Could you pay today?}
--- b 2026-01-05
{y firm minor accepts=p|Please do.} {o objection|We cannot pay yet.}
`
	for name, want := range map[string]string{"deals-1.txt": "yes/no ?/no yes/no ?/yes", "office-1.txt": "?/? ?/? ?/? ?/?"} {
		threads, err := corpus.Parse(name, text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, example := range examples(threads[0]) {
			got = append(got, answer(example.Targets[0], model.Minor)+"/"+answer(example.Targets[0], model.Objecting))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func answer(right model.Target, output model.Output) string {
	switch {
	case !right.Judged[output]:
		return "?"
	case right.True[output]:
		return "yes"
	}
	return "no"
}
