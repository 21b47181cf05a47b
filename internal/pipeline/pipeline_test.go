package pipeline_test

import (
	"context"
	"testing"

	"t2l/extract"
	"t2l/internal/llm/llmtest"
	"t2l/internal/pipeline"
	"t2l/internal/settings"
	"t2l/internal/store"
	"t2l/internal/store/storetest"
	"t2l/mailbox/thread"
)

// countingEngine stands in for one version of the built-in engine.
type countingEngine struct {
	version string
	runs    *int
}

func (e countingEngine) Version() string { return e.version }

func (e countingEngine) Extract(context.Context, *thread.Thread) (extract.Result, error) {
	*e.runs++
	return extract.Result{Engine: "built-in"}, nil
}

func engineFor(t *testing.T, p *pipeline.Pipeline, text string) string {
	t.Helper()
	mail := &thread.Thread{ID: "a", Messages: []thread.Message{{ID: "a", Own: []thread.Passage{{Text: text}}}}}
	found, err := p.Examine(t.Context(), mail)
	if err != nil {
		t.Fatal(err)
	}
	return found.Result.Engine
}

func TestBuiltInFindingsAreKeptForOneMailAndVersion(t *testing.T) {
	if _, ok := extract.NewBuiltin().(interface{ Version() string }); !ok {
		t.Error("the built-in engine has no version, so nothing that it finds is kept")
	}
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		runs := 0
		for i, step := range []struct {
			version, text string
			runs          int
		}{{"1", "Yes.", 1}, {"1", "Yes.", 1}, {"2", "Yes.", 2}, {"2", "Yes.", 2}, {"2", "No.", 3}} {
			engineFor(t, &pipeline.Pipeline{Engine: countingEngine{step.version, &runs}, State: db}, step.text)
			if runs != step.runs {
				t.Errorf("step %d: %d runs, want %d", i, runs, step.runs)
			}
		}
		var kept int
		if err := db.QueryRow(t.Context(), `SELECT count(*) FROM findings`).Scan(&kept); err != nil || kept != 1 {
			t.Errorf("%d results are kept for one thread: %v", kept, err)
		}
	})
}

func TestAModelsAnswerIsPaidForOnce(t *testing.T) {
	db := storetest.Open(t, t.TempDir())
	server := llmtest.New(t, func(llmtest.Request) llmtest.Reply { return llmtest.JSON(map[string]any{"items": []any{}}) })
	for i, step := range []struct {
		model                 string
		readOnly, builtInOnly bool
		engine                string
		calls                 int
	}{
		{model: "small", readOnly: true, engine: "model small", calls: 1},
		{engine: "built-in", calls: 1},
		{model: "small", engine: "model small", calls: 2},
		{model: "small", engine: "model small", calls: 2},
		{engine: "model small", calls: 2},
		{builtInOnly: true, engine: "built-in", calls: 2},
		{model: "large", engine: "model large", calls: 3},
	} {
		p, err := pipeline.New(settings.Settings{Model: settings.Model{Name: step.model, BaseURL: server.URL}}, pipeline.Hooks{})
		if err != nil {
			t.Fatal(err)
		}
		p.State, p.ReadOnly, p.BuiltInOnly = db, step.readOnly, step.builtInOnly
		if got := engineFor(t, p, "We will ship on Friday."); got != step.engine || len(server.Requests()) != step.calls {
			t.Errorf("step %d: %q after %d calls", i, got, len(server.Requests()))
		}
	}
}
