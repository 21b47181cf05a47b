package extract_test

import (
	"strings"
	"testing"

	"t2l/extract"
	"t2l/extract/internal/corpus"
	"t2l/internal/eval"
	"t2l/internal/pipeline"
	"t2l/verify"
)

func wantAtLeast(t *testing.T, name string, got, floor float64) {
	t.Helper()
	if got < floor {
		t.Errorf("%s is %.3f, below the floor of %.2f", name, got, floor)
	}
}

func TestBuiltinAccuracyOnFixtures(t *testing.T) {
	cases, err := eval.Load("../fixtures")
	if err != nil {
		t.Fatal(err)
	}
	report, err := eval.Run(t.Context(), &pipeline.Pipeline{Engine: extract.NewBuiltin()}, cases, func(_, _ int64) {})
	if err != nil {
		t.Fatal(err)
	}
	wantAtLeast(t, "precision", report.Precision.Value(), 0.90)
	wantAtLeast(t, "recall", report.Recall.Value(), 0.75)
	wantAtLeast(t, "status", report.Status.Value(), 0.85)
	wantAtLeast(t, "links", report.Links.Value(), 0.70)
	if report.Leaks > 1 || report.Blocked > 0 {
		t.Errorf("%d leaks, %d threads blocked", report.Leaks, report.Blocked)
	}
}

// TestBuiltinAccuracyOnHeldOutThreads logs only totals, so that nobody who tunes the engine sees its mistakes there.
func TestBuiltinAccuracyOnHeldOutThreads(t *testing.T) {
	threads, err := corpus.Load("../training/heldout")
	if err != nil {
		t.Fatal(err)
	}
	var all eval.Scores
	byFile := map[string]*eval.Scores{}
	for _, labelled := range threads {
		file, _, _ := strings.Cut(labelled.ID, "-")
		if byFile[file] == nil {
			byFile[file] = &eval.Scores{}
		}
		rows := verify.Check(&labelled.Thread, builtinResult(t, &labelled.Thread).Candidates, verify.Options{}).Rows()
		byFile[file].Add(labelled.Case(), rows)
		all.Add(labelled.Case(), rows)
	}
	for file, score := range byFile {
		t.Log(file, score)
	}
	wantAtLeast(t, "precision", all.Precision.Value(), 0.85)
	wantAtLeast(t, "recall", all.Recall.Value(), 0.80)
	wantAtLeast(t, "status", all.Status.Value(), 0.85)
}
