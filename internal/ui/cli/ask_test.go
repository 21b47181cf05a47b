package cli_test

import (
	"slices"
	"strings"
	"testing"

	"t2l/internal/llm/llmtest"
	"t2l/internal/review/reviewtest"
)

func TestAsk(t *testing.T) {
	const shipping = "When did Calder say the pumps would ship?"
	for name, stored := range map[string]bool{"from a file": false, "from the daemon": true} {
		t.Run(name, func(t *testing.T) {
			state := t.TempDir()
			mail := pumpsIn(t, state, stored)
			model := func(reply llmtest.Reply) []string {
				return []string{shipping, "--model", "m", "--no-cache", "--base-url", llmtest.New(t, llmtest.InOrder(reply)).URL}
			}
			for _, c := range []struct{ args, want []string }{
				{[]string{shipping}, []string{reviewtest.Moved, "firm", reviewtest.Them, "2 Mar 2026", "earlier: “" + reviewtest.First, "superseded", "Answered by keywords"}},
				{[]string{"Are the spare seals included?"}, []string{reviewtest.Hedge, "hedged"}},
				{[]string{"When will the crane arrive?"}, []string{"not found in this mail"}},
				{[]string{"When will the crane arrive?", "--json"}, []string{`"found":false,"answered_by":"keywords","answer":"not found in this mail","rows":[]`}},
				{model(llmtest.Text(`{"action":"answer","query":"","rows":[1],"answer":"Ben will ship the pumps on 17 March."}`)),
					[]string{"Ben will ship the pumps on 17 March.", reviewtest.Moved, "Answered by the model m"}},
				{model(llmtest.Failure(401, "no")), []string{reviewtest.Moved, "Answered by keywords", "the model failed"}},
			} {
				status, stdout, stderr := runInState(t, state, slices.Concat([]string{"ask"}, c.args, mail)...)
				rest := stdout + stderr
				for _, want := range c.want {
					var found bool
					_, rest, found = strings.Cut(rest, want)
					if !found || status != 0 {
						t.Fatalf("%s: exit %d, and no %q in %s%s", c.args, status, want, stdout, stderr)
					}
				}
			}
		})
	}
}

func TestAskWantsItsQuestionFirstAndInQuotes(t *testing.T) {
	source := pumpsIn(t, "", false)[0]
	for _, args := range [][]string{{"ask"}, {"ask", source}, {"ask", "when", "will", "they", "ship", source}} {
		if status, _, stderr := runInState(t, t.TempDir(), args...); status != 2 || !strings.Contains(stderr, "in quotes") {
			t.Errorf("%s: exit %d: %s", args, status, stderr)
		}
	}
}
