package daemon_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"t2l/internal/daemon/queue"
	"t2l/internal/daemon/watchtest"
	"t2l/internal/llm/llmtest"
	"t2l/internal/store/storetest"
)

func TestTheCapHoldsNewDraftsAndNeverACorrection(t *testing.T) {
	box := inMemory(t)
	box.Configure("[watch]\ndrafts_per_hour = 1")
	thread, _ := drafted(box)
	box.Thread("Valves").Receive(valves)
	thread.Send(payment)
	wantAll(t, box.Once(), "1 thread left for a later run", "drafts_per_hour is 1")
	box.Once()
	box.Want("Drafts", payment)
	onlyJob(t, box, queue.Held)

	if _, err := storetest.Open(t, box.Env["T2L_STATE"]).Exec(t.Context(), `UPDATE ledger SET intended = intended - 3600001`); err != nil {
		t.Fatal(err)
	}
	box.Once()
	box.Want("Drafts", payment, valves)
}

func withModel(t *testing.T, box *watchtest.Mailbox, script llmtest.Script) *llmtest.Server {
	t.Helper()
	model := llmtest.New(t, script)
	box.Env["T2L_MODEL"], box.Env["OPENAI_BASE_URL"] = "mock", model.URL
	return model
}

func TestTheBudgetStopsTheModelAndTheWorkResumes(t *testing.T) {
	skipIfShort(t)
	for _, limit := range []string{"calls_per_day", "tokens_per_day"} {
		t.Run(limit, func(t *testing.T) {
			box := inMemory(t)
			model := withModel(t, box, llmtest.Gullible)
			box.Configure("[watch]\n" + limit + " = 1")
			box.Thread("Pumps").Receive(pumps)
			box.Thread("Valves").Receive(valves)
			wantAll(t, box.Once(), "budget for the model is spent", limit)
			box.Once()
			if n := len(model.Requests()); n != 1 {
				t.Fatalf("the model had %d calls", n)
			}
			box.Configure("")
			box.Once()
			box.Want("Drafts", pumps, valves)
			wantNone(t, strings.Join(box.Texts("Drafts"), ""), llmtest.InventedSum)
		})
	}
}

func TestAModelThatIsDownIsLeftAloneAndLosesNothing(t *testing.T) {
	box := inMemory(t)
	var up atomic.Bool
	model := withModel(t, box, func(r llmtest.Request) llmtest.Reply {
		if up.Load() {
			return llmtest.Gullible(r)
		}
		return llmtest.Failure(http.StatusPaymentRequired, "no credit")
	})
	box.Thread("Pumps").Receive(pumps)
	box.Thread("Valves").Receive(valves)
	box.Run(1, "watch", "--once")
	box.Want("Drafts")
	if n := len(model.Requests()); n != 1 {
		t.Errorf("the model had %d calls", n)
	}
	up.Store(true)
	box.Once()
	box.Want("Drafts", pumps, valves)
}

func TestIgnoredMailNeverReachesTheModel(t *testing.T) {
	box := inMemory(t)
	model := withModel(t, box, llmtest.Gullible)
	box.Configure("[watch]\nignore = [\"calder.example\"]")
	box.Thread("Pumps").Receive(pumps)
	box.Once()
	if n := len(model.Requests()); n != 0 {
		t.Errorf("the model had %d calls", n)
	}
}

func TestARefusalLeavesANoteAndNoDraft(t *testing.T) {
	box := inMemory(t)
	thread := box.Thread("Pumps")
	thread.Receive(pumps)
	withModel(t, box, llmtest.InOrder(llmtest.Text(`{"items": [{"id": "a", "message_id": "`+thread.ID()+`", "status": "superseded", "quote": "`+pumps+`"}]}`)))
	wantNone(t, box.Once("--verbose"), "ship")
	box.Want("Drafts")
	box.Want(notes, "lacks its replacement")
	wantAll(t, box.Run(0, "status"), "1 refused")
}
