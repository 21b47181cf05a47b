package llm_test

// These mocks imitate what providers are reported to do. None of them is the provider.

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"t2l/internal/llm"
	"t2l/internal/llm/llmtest"
)

func scripted(t *testing.T, config llm.Config, script llmtest.Script) *rig {
	t.Helper()
	r := &rig{server: llmtest.New(t, script)}
	r.connect(t, config)
	return r
}

func limitOf(request llmtest.Request) (limit int) {
	for _, field := range []string{"max_tokens", "max_completion_tokens"} {
		_ = json.Unmarshal(request.Fields[field], &limit) // A field that is absent leaves it alone.
	}
	return limit
}

// The wordings are those of vllm-project/vllm#42474, #20409 and the versions between.
func TestALimitThatOverrunsTheContextIsLeftOut(t *testing.T) {
	const context = 8192
	for _, wording := range []string{
		"This model's maximum context length is 8192 tokens. However, you requested %d output tokens and your prompt contains at least %d input tokens.",
		"'max_tokens' or 'max_completion_tokens' is too large: %d. This model's maximum context length is 8192 tokens and your request has %d input tokens.",
		"This model's maximum context length is 8192 tokens. However, you requested more (%[2]d in the messages, %[1]d in the completion).",
	} {
		r := scripted(t, llm.Config{ContextTokens: context}, func(request llmtest.Request) llmtest.Reply {
			const template = 30
			if prompt := llmtest.Tokens(request.System+request.User) + template; prompt+limitOf(request) > context {
				return llmtest.Failure(400, fmt.Sprintf(wording, limitOf(request), prompt))
			}
			return llmtest.Text(good)
		})
		r.mustAsk(t, mail)
		r.mustAsk(t, mail)
		r.wantRequests(t, 3)
		_, err := r.ask(t, strings.Repeat(mail, 1000))
		if failure, ok := errors.AsType[*llm.Error](err); !ok || !failure.TooLong() {
			t.Errorf("a prompt that is itself too long gave %v", err)
		}
	}
}

func TestModelsThatLoopAtZeroAreNotSentIt(t *testing.T) {
	for model, want := range map[string]string{
		"qwen3:4b": "0.6", "Qwen/Qwen3.5-27B": "0.6", "deepseek-r1:8b": "0.6", "gemini-3-pro-preview": "", "google/gemini-3.5-flash": "",
		"qwen2.5:32b": "0", "qwen-32b": "0", "gemini-2.5-flash": "0",
	} {
		r := newRig(t, llm.Config{Model: model}, llmtest.Text(good))
		r.mustAsk(t, mail)
		if got := string(r.wantRequests(t, 1)[0].Fields["temperature"]); got != want {
			t.Errorf("%s was sent temperature %q, want %q", model, got, want)
		}
	}
}

func TestAnyModelThatLoopsIsAskedAgainWarmer(t *testing.T) {
	loop := llmtest.Reply{Reasoning: strings.Repeat("Wait, let me check again. ", 300), Finish: "length"}
	r := scripted(t, llm.Config{}, func(request llmtest.Request) llmtest.Reply {
		if string(request.Fields["temperature"]) == "0" {
			return loop
		}
		return llmtest.Text(good)
	})
	r.mustAsk(t, mail)
	r.mustAsk(t, mail)
	r.wantRequests(t, 3)

	r = newRig(t, llm.Config{}, loop)
	if _, err := r.ask(t, mail); err == nil || !strings.Contains(err.Error(), "repeated itself") {
		t.Errorf("got %v", err)
	}
	r.wantRequests(t, 2)
}

func TestReasoningIsGivenRoomOnce(t *testing.T) {
	var thought strings.Builder
	for i := range 500 {
		fmt.Fprintf(&thought, "Sentence %d is next. ", i)
	}
	for name, spent := range map[string]llmtest.Reply{
		"in a field": {Reasoning: thought.String(), Content: `{"wo`, Finish: "length"},
		"in tags":    {Content: "<think>" + thought.String(), Finish: "length"},
		"hidden": raw(200, `{"choices":[{"message":{"content":"{\"wo"},"finish_reason":"length"}],`+
			`"usage":{"prompt_tokens":90,"completion_tokens":2,"total_tokens":8282}}`),
	} {
		t.Run(name, func(t *testing.T) {
			r := scripted(t, llm.Config{}, func(request llmtest.Request) llmtest.Reply {
				if limitOf(request) < 20_000 {
					return spent
				}
				return llmtest.Text(good)
			})
			r.mustAsk(t, mail)
			if paid := r.calls[0].CompletionTokens; paid < 2000 {
				t.Errorf("the reasoning counted as %d tokens", paid)
			}
			r = newRig(t, llm.Config{}, spent)
			if _, err := r.ask(t, mail); err == nil || !strings.Contains(err.Error(), "on reasoning") {
				t.Errorf("got %v", err)
			}
			r.wantRequests(t, 2)
		})
	}
}

func TestAProvidersMessageIsShownWithoutTheMail(t *testing.T) {
	const mail = "Your balance is due, Quillfeather. Please go to ann@firm.example with 18,500 for the organization by Friday. 我们将在星期五付款。 The escrow is ready."
	for message, want := range map[string]string{
		"Your credit balance is too low to access the API. Please go to Plans & Billing.": `used up (HTTP 400, "Your credit balance is too low to access the API. Please go to Plans & Billing.")`,
		"This organization has been disabled.":                                            `"This organization has been disabled."`,
		"blocked terms: Quillfeather, 18,500, ann@firm.example or 'escrow' found":         `"blocked terms: … … … or … found"`,
		"cannot encode 将在星期五":                                                             `"cannot encode …"`,
		`bad input: {'content': 'for the\norganization by friday'}`:                       "(HTTP 400)",
		strings.Repeat("x", 185) + " the escrow is ready":                                 "(HTTP 400)",
	} {
		_, err := newRig(t, llm.Config{}, llmtest.Failure(400, message)).ask(t, mail)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnErrorInsideAListIsRead(t *testing.T) {
	listed := func(status, code int, message, more string) llmtest.Reply {
		return raw(status, fmt.Sprintf("[{\n  \"error\": {\"code\": %d, \"message\": %q%s}\n}\n]", code, message, more))
	}
	for says, reply := range map[string]llmtest.Reply{
		`(HTTP 400, "User location is not supported.")`: listed(400, 400, "User location is not supported.", ""),
		"check OPENAI_API_KEY":                          listed(400, 400, "API key not valid. Please pass a valid API key.", ""),
		"check T2L_MODEL":                               listed(200, 404, "It is not found.", ""),
	} {
		if _, err := newRig(t, llm.Config{}, reply).ask(t, mail); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %s", err, says)
		}
	}
	r := newRig(t, llm.Config{}, listed(429, 429, "You exceeded your current quota.", `, "details": [{"retryDelay": "7s"}]`), llmtest.Text(good))
	r.mustAsk(t, mail)
	if r.pauses[0] != 7*time.Second {
		t.Errorf("paused for %v", r.pauses)
	}
}
