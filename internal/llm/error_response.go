package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// errorResponse is an error that the endpoint sent, whether as a status or inside a 200.
type errorResponse struct {
	status int
	header http.Header
	body   []byte
}

func (e *errorResponse) Error() string { return fmt.Sprintf("status %d", e.status) }

// explain sorts an error by its cure.
func (e *errorResponse) explain(config Config, q *question, used dialect) *Error {
	message, kind, code := e.read()
	status := e.status
	if status == http.StatusOK && code >= http.StatusBadRequest {
		status = code
	}
	said := strings.ToLower(kind + " " + message)
	failure := &Error{RetryAfter: e.retryAfter(time.Now())}
	plainer, unknownField := used.without(said)
	switch {
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		failure.cause = "the endpoint redirects elsewhere, and mail goes only where you say"
		failure.cure = "set OPENAI_BASE_URL to the final address"
	case status == http.StatusUnauthorized || status == http.StatusForbidden || containsAny(said, "invalid_api_key", "api key not valid", "pass a valid api key"):
		failure.cause, failure.cure = "the endpoint refused the key", "check OPENAI_API_KEY, and that it may use this model"
		message = "" // it tends to repeat a part of the key
	case status == http.StatusPaymentRequired || containsAny(said, "insufficient_quota", "credit balance is too low"):
		failure.cause, failure.cure = "the account's quota is used up", "add credit with the provider"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || strings.Contains(said, "model_not_found"):
		failure.cause = "the endpoint has no chat model named " + config.Model
		failure.cure = "check T2L_MODEL, and " + cureAddress
	case status == http.StatusTooManyRequests:
		failure.fault, failure.cause, failure.cure = unavailable, "the endpoint's rate limit is reached", "try again later"
	case saysTooLong(said) && blamesLimit(said) && used.limit != noLimit:
		// vLLM refuses a limit that overruns its context. Given none, it stops where the context ends.
		failure.fault, failure.next = wrongDialect, used
		failure.next.limit = noLimit
		failure.cause, failure.cure = "the answer's limit overruns the model's context, so it is left out", cureContext
	case status == http.StatusRequestEntityTooLarge || saysTooLong(said):
		failure.fault, failure.cause, failure.cure = tooLong, "the prompt is too long for the model's context", cureContext
	case unknownField && rejectsFields(status):
		failure.fault, failure.next = wrongDialect, plainer
		failure.cause, failure.cure = "the endpoint lacks an option, so the request is simplified", cureAddress
	case status == http.StatusOK || status == http.StatusRequestTimeout || status == http.StatusConflict || status >= http.StatusInternalServerError:
		failure.fault, failure.cause, failure.cure = unavailable, "the endpoint reported an error", cureLater
	default:
		failure.cause, failure.cure = "the endpoint rejected the request", "see the server's log, and check T2L_MODEL and OPENAI_BASE_URL"
	}
	failure.cause += e.detail(redact(message, q.user, config), failure.RetryAfter)
	return failure
}

func saysTooLong(said string) bool {
	return containsAny(said, "context_length", "context length", "context_size", "context size", "context window",
		"prompt is too long", "maximum model length", "too many tokens")
}

func blamesLimit(said string) bool {
	return containsAny(said, "max_tokens", "max_completion_tokens", "output tokens", "completion)", "for the completion")
}

// rejectsFields includes 500, with which Python servers answer a request that fails their validation.
func rejectsFields(status int) bool {
	return status == http.StatusBadRequest || status == http.StatusUnprocessableEntity ||
		status == http.StatusInternalServerError || status == http.StatusNotImplemented
}

// read finds the message, the error's names and any status in the shapes that servers use.
func (e *errorResponse) read() (message, kind string, status int) {
	var body any
	_ = json.Unmarshal(e.body, &body) // What is not JSON has no fields.
	if list, _ := body.([]any); len(list) > 0 {
		body = list[0] // as Gemini has it
	}
	fields, _ := body.(map[string]any)
	if inner, ok := fields["error"].(map[string]any); ok {
		fields = inner
	}
	text := func(name string) string { s, _ := fields[name].(string); return s }
	number, _ := fields["code"].(float64)
	message = cmp.Or(text("message"), text("error"), text("detail"), string(e.body))
	return message, text("type") + " " + text("code") + " " + text("param"), int(number)
}

var retryDelay = regexp.MustCompile(`"retryDelay":\s*"([\d.]+)s"`)

// retryAfter reads either form of the header (RFC 9110 section 10.2.3), or the delay in Gemini's body.
func (e *errorResponse) retryAfter(now time.Time) time.Duration {
	const longest = 24 * time.Hour
	value := strings.TrimSpace(e.header.Get("Retry-After"))
	if delay := retryDelay.FindSubmatch(e.body); value == "" && delay != nil {
		value = string(delay[1])
	}
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
	}
	if when, err := http.ParseTime(value); err == nil {
		return min(max(when.Sub(now), 0), longest)
	}
	return 0
}

func (e *errorResponse) detail(message string, pause time.Duration) string {
	detail := fmt.Sprintf("HTTP %d", e.status)
	if message != "" {
		detail += fmt.Sprintf(", %q", message)
	}
	if pause > 0 {
		detail += fmt.Sprintf(", retry after %s", pause.Round(time.Second))
	}
	return " (" + detail + ")"
}
