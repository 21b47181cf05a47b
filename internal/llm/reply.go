package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// chunk is one event of a stream, or a whole completion.
type chunk struct {
	Choices []struct {
		Delta, Message part
		FinishReason   openai.FinishReason `json:"finish_reason"`
	}
	Usage *openai.Usage
	Error any
	// Object is "error" where vLLM reports one.
	Object string
}

type part struct {
	Content text
	Refusal string
	// Ollama and llama-server name the model's reasoning differently.
	Reasoning        string
	ReasoningContent string `json:"reasoning_content"`
}

// text is a string, or the list of parts that some endpoints send in its place.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	for _, p := range parts {
		*t += text(p.Text)
	}
	return nil
}

// reply is what has arrived of an answer.
type reply struct {
	content  strings.Builder
	written  strings.Builder // reasoning included
	answered bool
	declined bool
	finish   openai.FinishReason
	usage    openai.Usage
}

func (r *reply) add(event []byte, header http.Header) error {
	if len(event) == 0 {
		return nil
	}
	var next chunk
	if err := json.Unmarshal(event, &next); err != nil {
		return err
	}
	if next.Usage != nil && next.Usage.PromptTokens+next.Usage.CompletionTokens > 0 {
		r.usage = *next.Usage
	}
	if next.Error != nil || next.Object == "error" {
		return &errorResponse{status: http.StatusOK, header: header, body: event}
	}
	if len(next.Choices) == 0 {
		return nil
	}
	choice := next.Choices[0]
	r.answered = true
	if choice.FinishReason != "" {
		r.finish = choice.FinishReason
	}
	for _, p := range []part{choice.Delta, choice.Message} {
		r.content.WriteString(string(p.Content))
		r.written.WriteString(cmp.Or(p.Reasoning, p.ReasoningContent) + string(p.Content) + p.Refusal)
		r.declined = r.declined || p.Refusal != ""
	}
	return nil
}

// whole returns an error unless the model read all of the question and finished its answer.
func (r *reply) whole(q *question, used dialect) error {
	switch {
	case !r.answered || r.finish == "error":
		return &Error{fault: unavailable, cause: "the endpoint replied without an answer", cure: cureLater}
	case q.truncatedTo(r.usage.PromptTokens):
		cause := fmt.Sprintf("the endpoint truncated the prompt: the model read %d tokens of about %d", r.usage.PromptTokens, q.likelyTokens())
		return &Error{fault: tooLong, cause: cause, cure: cureContext}
	case r.declined || r.finish == openai.FinishReasonContentFilter:
		return &Error{fault: declined, cause: "the model declined to answer", cure: "name another model, or none to use the built-in engine"}
	case r.finish == openai.FinishReasonLength:
		return r.cutOff(used)
	}
	return nil
}

// cutOff says why an answer reached its limit, and which options may cure that.
func (r *reply) cutOff(used dialect) *Error {
	failure := &Error{fault: tooLong, cause: "the model's answer was cut off at its length limit", cure: "name a more capable model, or " + cureContext, next: used}
	switch {
	case r.loops():
		failure.cause, failure.cure = "the model repeated itself until it was cut off", "name a more capable model"
		failure.next.temperature = max(used.temperature, warm)
	case r.mostlyReasoned():
		failure.cause = "the model was cut off, having spent its tokens on reasoning"
		failure.cure = "turn its reasoning down at the server, or " + cureContext
		failure.next.reasons = used.reasons || used.limit == maxTokens
	}
	if failure.next != used {
		failure.fault = wrongDialect
	}
	return failure
}

// loops reports whether the last words were written several times. They are more than any list has in common between its entries.
func (r *reply) loops() bool {
	const tail, times = 400, 3
	written := r.written.String()
	return len(written) > tail && strings.Count(written, written[len(written)-tail:]) >= times
}

// mostlyReasoned covers reasoning in a field of its own, in <think> tags, and hidden but counted.
func (r *reply) mostlyReasoned() bool {
	answer := r.content.String()
	if _, after, closed := strings.Cut(answer, "</think>"); closed || strings.Contains(answer, "<think>") {
		answer = after
	}
	return answer == "" || 2*len(answer) < r.written.Len() || 2*len(answer) < r.completionTokens()
}

// completionTokens includes the reasoning that Gemini counts only in the total.
func (r *reply) completionTokens() int {
	return max(r.usage.CompletionTokens, r.usage.TotalTokens-r.usage.PromptTokens, 0)
}

// tokens returns the usage reported, or else an estimate, so that a budget still fills.
func (r *reply) tokens(q *question) (prompt, completion int, estimated bool) {
	if r.usage.PromptTokens+r.usage.CompletionTokens > 0 || !r.answered {
		return max(r.usage.PromptTokens, 0), r.completionTokens(), false
	}
	return q.likelyTokens(), (r.written.Len() + 3) / 4, true
}
