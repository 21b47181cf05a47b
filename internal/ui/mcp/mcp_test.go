package mcp_test

import (
	"encoding/json"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"t2l/internal/review"
	"t2l/internal/review/reviewtest"
	"t2l/internal/store/storetest"
	"t2l/internal/ui/mcp"
)

type args map[string]any

type agent struct {
	*testing.T
	session *sdk.ClientSession
	reviews *review.Reviews
}

var pumps = reviewtest.MessageID(0)

func connect(t *testing.T, source, candidates string) agent {
	t.Helper()
	reviews := reviewtest.Reviews(t, storetest.Open(t, t.TempDir()), source, candidates)
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	if _, err := mcp.NewServer(reviews, "test").Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "Ann Reed"}, nil).Connect(t.Context(), clientEnd, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return agent{t, session, reviews}
}

func onPumps(t *testing.T) agent {
	t.Helper()
	source, candidates := reviewtest.Files(t, reviewtest.Pumps(), reviewtest.Claims())
	return connect(t, source, candidates)
}

func (a agent) try(tool string, arguments args) (text string, refused bool) {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.Fatal(err)
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

// expect calls a tool, whose answer must hold each text, or lack it after a "!".
func (a agent) expect(tool string, arguments args, texts ...string) {
	a.Helper()
	text, refused := a.try(tool, arguments)
	var answer map[string]json.RawMessage
	if refused || json.Unmarshal([]byte(text), &answer) != nil || len(answer) != 2 || !strings.Contains(string(answer["notice"]), "untrusted") {
		a.Fatalf("%s: got %s", tool, text)
	}
	for _, want := range texts {
		if want, absent := strings.CutPrefix(want, "!"); strings.Contains(string(answer["untrusted_mail"]), want) == absent {
			a.Errorf("%s %v: want %q absent=%v in %s", tool, arguments, want, absent, text)
		}
	}
}

func TestOnlyProposingChangesAnything(t *testing.T) {
	listed, err := onPumps(t).session.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != 8 {
		t.Fatalf("got %+v, %v", listed, err)
	}
	for _, tool := range listed.Tools {
		if tool.Annotations.ReadOnlyHint == strings.HasPrefix(tool.Name, "propose_") {
			t.Errorf("%s has the wrong hint", tool.Name)
		}
	}
}

func TestReading(t *testing.T) {
	a := onPumps(t)
	a.expect("search_threads", args{"query": "pump calder"}, pumps)
	a.expect("search_threads", args{"text": "spare SEALS"}, pumps)
	a.expect("search_threads", args{"text": "turbine"}, `"threads":[]`)
	a.expect("read_thread", args{"thread": pumps, "offset": 1, "limit": 1}, reviewtest.Hedge, `"total":4`, "!"+reviewtest.Payment)
	a.expect("get_rows", args{"thread": pumps}, `"status":"superseded"`)
	a.expect("list_commitments", args{}, reviewtest.Moved, reviewtest.Payment, "!"+reviewtest.Hedge)
	a.expect("list_commitments", args{"side": "mine"}, reviewtest.Payment, "!"+reviewtest.Moved)
}

func TestAnotherFileCannotBeRead(t *testing.T) {
	other, _ := reviewtest.Files(t, []reviewtest.Message{{From: reviewtest.Them, Body: "A secret."}}, nil)
	if text, refused := onPumps(t).try("read_thread", args{"thread": other}); !refused || strings.Contains(text, "A secret.") {
		t.Errorf("got %s", text)
	}
}

func TestCandidatesAreVerifiedAndNotStored(t *testing.T) {
	a := onPumps(t)
	claim := func(quote string) args {
		return args{"message_id": reviewtest.MessageID(1), "status": "firm", "quote": quote}
	}
	a.expect("verify_candidates", args{"thread": pumps, "candidates": []args{claim(reviewtest.Hedge), claim("We will pay double.")}},
		"hedged by", "nobody in the thread wrote", `!"ticked":true`)
	a.expect("verify_candidates", args{"thread": pumps, "candidates": []args{claim(reviewtest.Missed)}}, `"ticked":true`)
	a.expect("get_rows", args{"thread": pumps}, "!"+reviewtest.Missed)
}

func TestAProposalWaitsForAPerson(t *testing.T) {
	a := onPumps(t)
	a.expect("list_pending", args{}, `"threads":[]`)
	a.expect("propose_tick", args{"thread": pumps, "message_id": reviewtest.MessageID(2), "quote": reviewtest.Missed}, `agent \"Ann Reed\"`)
	a.expect("list_pending", args{}, reviewtest.Missed)
	a.expect("list_commitments", args{}, "!"+reviewtest.Missed)
	view, err := a.reviews.Open(t.Context(), pumps)
	if err == nil {
		_, err = a.reviews.Decide(t.Context(), view.By("Ann"), review.Action{Kind: review.Accept, Row: view.Proposals[0].Row.ID})
	}
	if err != nil {
		t.Fatal(err)
	}
	a.expect("list_commitments", args{}, reviewtest.Missed)
}

func TestRefusals(t *testing.T) {
	reviewtest.Refusals(t, func(t *testing.T, attempt reviewtest.Attempt) string {
		if len(attempt.Actions) != 1 || attempt.Actions[0].Kind != review.Tick && attempt.Actions[0].Kind != review.Add {
			t.Skip("an agent can only propose a tick")
		}
		action := attempt.Actions[0]
		text, refused := connect(t, attempt.Source, attempt.Candidates).try("propose_tick",
			args{"thread": attempt.Thread, "row": action.Row, "message_id": action.MessageID, "quote": action.Quote})
		if !refused {
			return ""
		}
		return text
	})
}

func TestACorrectionWaitsForAPerson(t *testing.T) {
	a := onPumps(t)
	first := reviewtest.RowID(t, reviewtest.First)
	a.expect("propose_correction", args{"thread": pumps, "row": first, "unlink": true, "reason": "Other pumps."}, "undoing its link")
	a.expect("propose_correction", args{"thread": pumps, "row": first, "label": "First delivery"}, "First delivery")
	a.expect("list_commitments", args{}, "!"+reviewtest.First)
	for want, wrong := range map[string]args{
		"exactly one":          {"unlink": true, "hold": true},
		"cannot accept":        {"accepts": []string{reviewtest.RowID(t, reviewtest.Moved)}},
		"nobody in the thread": {"replaced_by_words": args{"message_id": reviewtest.MessageID(3), "quote": "We will never ship."}},
	} {
		wrong["thread"], wrong["row"] = pumps, first
		if text, refused := a.try("propose_correction", wrong); !refused || !strings.Contains(text, want) {
			t.Errorf("%v: got %s", wrong, text)
		}
	}
	view, err := a.reviews.Open(t.Context(), pumps)
	if err == nil {
		view, err = a.reviews.Decide(t.Context(), view.By("Ann"), view.Proposals[0].Answer(review.Accept))
	}
	if err != nil || len(view.Proposals) != 1 {
		t.Fatalf("got %v, and the other proposal must still wait", err)
	}
	a.expect("list_commitments", args{}, reviewtest.First, "!First delivery")
}
