package daemon_test

import (
	"slices"
	"testing"

	"t2l/internal/llm/llmtest"
)

func TestTheModelIsPaidOnlyForLikelyDealsRequestsAndDrafts(t *testing.T) {
	box := inMemory(t)
	model := withModel(t, box, llmtest.InOrder(llmtest.Text(`{"items": [{"sentence": 1, "status": "firm"}]}`)))
	wantCalls := func(want int, after string) {
		t.Helper()
		box.Once()
		// The other requests are for a letter's wording.
		readings := slices.DeleteFunc(model.Requests(), func(r llmtest.Request) bool { return r.Sentences() == nil })
		if len(readings) != want {
			t.Fatalf("the model read %d threads after %s, want %d", len(readings), after, want)
		}
	}
	chat := box.Thread("Fair")
	first := chat.Write(false, "The stand will be busy all day.")
	box.Deliver("INBOX", first)
	wantCalls(0, "small talk")
	box.Deliver("t2l/Letter", first)
	wantCalls(1, "a request")
	box.Want("Drafts", "busy all day")
	chat.Receive("The weather was fine too.")
	wantCalls(2, "more small talk in a thread with a draft")
	box.Thread("Pumps").Receive(pumps)
	wantCalls(3, "a promise")
}
