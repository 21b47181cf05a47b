package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"t2l/internal/llm"
	"t2l/internal/llm/llmtest"
)

const (
	schema = `{"type":"object","required":["word"],"properties":{"word":{"type":"string"},"count":{"type":"integer"}}}`
	good   = `{"word":"yes"}`
	mail   = "Quillfeather will remit the escrow on Friday."
	key    = "sk-zq81Lm0pWx7"
)

// rig is a client on a scripted server. Its pauses are recorded and not waited for.
type rig struct {
	*llm.Client
	server *llmtest.Server
	calls  []llm.Call
	pauses []time.Duration
}

func newRig(t *testing.T, config llm.Config, replies ...llmtest.Reply) *rig {
	t.Helper()
	r := &rig{server: llmtest.New(t, llmtest.InOrder(replies...))}
	r.connect(t, config)
	return r
}

func (r *rig) connect(t *testing.T, config llm.Config) {
	t.Helper()
	if config.Model == "" {
		config.Model = "small"
	}
	if config.BaseURL == "" {
		config.BaseURL = r.server.URL
	}
	config.APIKey = key
	config.OnCall = func(call llm.Call) { r.calls = append(r.calls, call) }
	config.Wait = func(_ context.Context, pause time.Duration) error {
		r.pauses = append(r.pauses, pause)
		return nil
	}
	client, err := llm.New(config)
	if err != nil {
		t.Fatal(err)
	}
	r.Client = client
}

func (r *rig) ask(t *testing.T, user string) (string, error) {
	answer, err := r.Complete(t.Context(), "Say yes.", user, json.RawMessage(schema))
	return string(answer), err
}

func (r *rig) mustAsk(t *testing.T, user string) {
	t.Helper()
	if answer, err := r.ask(t, user); err != nil || answer != good {
		t.Fatalf("got %q, %v; want %s", answer, err, good)
	}
}

func (r *rig) wantRequests(t *testing.T, want int) []llmtest.Request {
	t.Helper()
	requests := r.server.Requests()
	if len(requests) != want {
		t.Fatalf("%d requests, want %d", len(requests), want)
	}
	return requests
}

func TestMailGoesNowhereUnlessModelAndEndpointAreNamed(t *testing.T) {
	server := llmtest.New(t, llmtest.InOrder(llmtest.Text(good)))
	t.Setenv("OPENAI_API_KEY", key)
	t.Setenv("OPENAI_BASE_URL", server.URL)
	for cure, config := range map[string]llm.Config{
		"set OPENAI_BASE_URL": {Model: "small", APIKey: key},
		"set T2L_MODEL":       {BaseURL: server.URL, APIKey: key},
	} {
		if _, err := llm.New(config); err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("got %v, want an error that says %q", err, cure)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	const url = "http://model.example/v1"
	for setting, config := range map[string]llm.Config{
		"OPENAI_BASE_URL":   {Model: "m", BaseURL: "model.example:11434"},
		"OPENAI_API_KEY":    {Model: "m", BaseURL: url, APIKey: "a\nb"},
		"T2L_MODEL_IDLE":    {Model: "m", BaseURL: url, Idle: -1},
		"T2L_MODEL_CONTEXT": {Model: "m", BaseURL: url, ContextTokens: 100},
		"price":             {Model: "m", BaseURL: url, Prices: llm.Prices{Prompt: -1}},
	} {
		if _, err := llm.New(config); err == nil || !strings.Contains(err.Error(), setting) {
			t.Errorf("got %v, want an error that names %s", err, setting)
		}
	}
}

func TestMailIsNotRedirectedToAnotherServer(t *testing.T) {
	other := llmtest.New(t, llmtest.InOrder(llmtest.Text(good)))
	r := newRig(t, llm.Config{}, llmtest.Redirect(other.URL))
	if _, err := r.ask(t, mail); err == nil || !strings.Contains(err.Error(), "redirects") {
		t.Errorf("got %v, want a refused redirect", err)
	}
	if len(other.Requests()) > 0 {
		t.Error("the mail reached the other server")
	}
}

func TestRequest(t *testing.T) {
	r := newRig(t, llm.Config{}, llmtest.Text(good))
	r.mustAsk(t, mail)
	sent := r.wantRequests(t, 1)[0]
	const strict = `{"type":"object","properties":{"word":{"type":"string"},"count":{"type":"integer"}},` +
		`"required":["word","count"],"additionalProperties":false}`
	if string(sent.Schema) != strict || !strings.Contains(sent.System, strict) {
		t.Errorf("schema %s, system %q; want both to hold %s", sent.Schema, sent.System, strict)
	}
	if sent.User != mail || sent.Header.Get("Authorization") != "Bearer "+key {
		t.Errorf("user %q, headers %v", sent.User, sent.Header)
	}
	if string(sent.Fields["temperature"]) != "0" || sent.Fields["max_tokens"] == nil {
		t.Errorf("want temperature 0 and max_tokens in %s", sent.Body)
	}
	if sent.Fields["tools"] != nil || sent.Fields["functions"] != nil {
		t.Errorf("the model was offered tools: %s", sent.Body)
	}
}

func TestAddressAsPeopleWriteIt(t *testing.T) {
	for _, ending := range []string{"/", "/chat/completions", " ", "?api-version=1"} {
		r := newRig(t, llm.Config{}, llmtest.Text(good))
		r.connect(t, llm.Config{BaseURL: r.server.URL + ending})
		r.mustAsk(t, mail)
	}
}

func TestReasoningModelGetsItsOwnFields(t *testing.T) {
	r := newRig(t, llm.Config{Model: "gpt-5"}, llmtest.Text(good))
	r.mustAsk(t, mail)
	fields := r.wantRequests(t, 1)[0].Fields
	if fields["temperature"] != nil || fields["max_tokens"] != nil || fields["max_completion_tokens"] == nil {
		t.Errorf("sent %s", fields)
	}
}

func TestRefusedOptionsAreDroppedAndRemembered(t *testing.T) {
	for field, complaint := range map[string]string{
		"response_format": "response_format is not supported",
		"temperature":     "temperature does not support 0 with this model",
		"max_tokens":      "Unsupported parameter: max_tokens",
		"stream_options":  "extra field stream_options",
	} {
		t.Run(field, func(t *testing.T) {
			r := &rig{server: llmtest.New(t, func(request llmtest.Request) llmtest.Reply {
				if request.Fields[field] != nil {
					return llmtest.Failure(400, complaint)
				}
				return llmtest.Text(good)
			})}
			r.connect(t, llm.Config{})
			r.mustAsk(t, mail)
			learning := len(r.server.Requests())
			r.mustAsk(t, mail)
			r.wantRequests(t, learning+1)
		})
	}
}

func TestEndpointThatCannotStream(t *testing.T) {
	r := newRig(t, llm.Config{}, llmtest.Failure(400, "streaming is not supported"), llmtest.Text(good))
	r.mustAsk(t, mail)
	if r.wantRequests(t, 2)[1].Stream {
		t.Error("asked for a stream again")
	}
}

func TestCallsReportUsageAndCost(t *testing.T) {
	r := newRig(t, llm.Config{Prices: llm.Prices{Prompt: 2e3, Completion: 1e4}},
		llmtest.Reply{Content: "prose", PromptTokens: 500}, llmtest.Reply{Content: good, NoUsage: true})
	r.mustAsk(t, mail)
	failed, estimated := r.calls[0], r.calls[1]
	if failed.Err == nil || failed.Cost != 1.02 || !strings.Contains(failed.String(), "500 tokens in, 2 out, cost 1.02, failed") {
		t.Errorf("a failed call must still be paid for: %s", failed)
	}
	if !estimated.Estimated || estimated.PromptTokens == 0 || estimated.CompletionTokens == 0 {
		t.Errorf("a call without usage must still fill a budget: %+v", estimated)
	}
}

func TestBudgetStopsRetries(t *testing.T) {
	spent := errors.New("spent")
	var r *rig
	r = newRig(t, llm.Config{Allow: func() error {
		if len(r.calls) > 0 {
			return spent
		}
		return nil
	}}, llmtest.Text("prose"))
	if _, err := r.ask(t, mail); !errors.Is(err, spent) {
		t.Errorf("got %v, want the budget's error", err)
	}
	r.wantRequests(t, 1)
}

func TestCancelEndsAStalledCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := &rig{server: llmtest.New(t, func(llmtest.Request) llmtest.Reply {
		cancel()
		return llmtest.Reply{Stall: true}
	})}
	r.connect(t, llm.Config{})
	if _, err := r.Complete(ctx, "", mail, json.RawMessage(schema)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestReaderJudgesInTheSchemasPlace(t *testing.T) {
	r := newRig(t, llm.Config{}, llmtest.Text(good), llmtest.Text(`["yes"]`))
	answer, err := r.CompleteRead(t.Context(), "", mail, json.RawMessage(schema), func(answer json.RawMessage) error {
		if answer[0] != '[' {
			return errors.New("it is not a list")
		}
		return nil
	})
	if err != nil || string(answer) != `["yes"]` {
		t.Fatalf("got %s, %v", answer, err)
	}
	if again := r.wantRequests(t, 2)[1]; !strings.Contains(again.System, "it is not a list") {
		t.Errorf("the model was not told what was wrong: %q", again.System)
	}
}
