package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"t2l/fixtures"
	"t2l/internal/llm/llmtest"
	"t2l/internal/ui/cli"
)

// evalFolder returns a folder that holds one fixture, and that fixture's labels.
func evalFolder(t *testing.T) (folder, labels string) {
	t.Helper()
	folder = t.TempDir()
	for _, name := range []string{"castings-date-moves-twice.mbox", "castings-date-moves-twice.json"} {
		data, err := fixtures.Files.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		labels = string(data)
	}
	return folder, labels
}

func runEval(t *testing.T, env map[string]string, args ...string) (status int, stdout, stderr string) {
	var out, log strings.Builder
	status = cli.Run(t.Context(), append([]string{"eval"}, args...), cli.System{
		Stdout: &out, Stderr: &log, Getenv: func(name string) string { return env[name] },
	})
	return status, out.String(), strings.Join(strings.Fields(log.String()), " ")
}

func evalModel(t *testing.T, reply llmtest.Reply) map[string]string {
	return map[string]string{"T2L_MODEL": "small", "OPENAI_BASE_URL": llmtest.New(t, llmtest.InOrder(reply)).URL, "T2L_STATE": t.TempDir()}
}

func TestEvalCountsAModelsScoresAndTokens(t *testing.T) {
	folder, labels := evalFolder(t)
	env := evalModel(t, llmtest.Text(labels))
	type share struct{ Value, Low float64 }
	var report struct {
		Engine           string
		Precision, Links share
		Usage            map[string]int
	}
	status, stdout, stderr := runEval(t, env, folder, "--json", "--min-precision", "1")
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != 0 {
		t.Fatalf("exit %d, %v: %s", status, err, stderr)
	}
	if report.Engine != "model small" || report.Precision.Value != 1 || report.Precision.Low >= 1 || report.Links.Value != 1 ||
		report.Usage["calls"] != 1 || report.Usage["completion_tokens"] != llmtest.Tokens(labels) {
		t.Errorf("got %s", stdout)
	}
	_, stdout, _ = runEval(t, env, folder)
	if !strings.Contains(stdout, "1 answer came from the cache") {
		t.Errorf("a second run hides that it paid nothing:\n%s", stdout)
	}
}

func TestEvalExitStatus(t *testing.T) {
	folder, _ := evalFolder(t)
	silent := evalModel(t, llmtest.Text(`{"items":[]}`))
	for says, c := range map[string]struct {
		env    map[string]string
		args   []string
		status int
	}{
		"Engine built-in on 1 thread": {nil, []string{folder}, 0},
		"firm, not ticked":            {silent, []string{folder, "--misses"}, 0},
		"recall is 0.000":             {silent, []string{folder, "--min-recall", "0.1"}, 3},
		"precision is 0.000":          {silent, []string{folder, "--min-precision", "0.1"}, 3},
		"failed on 1 thread":          {evalModel(t, llmtest.Text("prose")), []string{folder}, 1},
		"OPENAI_API_KEY":              {evalModel(t, llmtest.Failure(401, "no")), []string{folder, "--fallback"}, 1},
		"no labelled threads":         {nil, []string{t.TempDir()}, 1},
		"cannot read the folder":      {nil, []string{filepath.Join(folder, "absent")}, 1},
		"name one folder":             {nil, nil, 2},
		"from 0 to 1":                 {nil, []string{folder, "--min-recall", "70"}, 2},
	} {
		if status, stdout, stderr := runEval(t, c.env, c.args...); status != c.status || !strings.Contains(stdout+stderr, says) {
			t.Errorf("got exit %d, want %d and %q:\n%s%s", status, c.status, says, stdout, stderr)
		}
	}
}
