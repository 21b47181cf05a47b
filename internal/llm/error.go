package llm

import (
	"errors"
	"time"
)

// fault is a kind of failure. Each has its own policy for trying again.
type fault int

const (
	refused      fault = iota // the same request would fail again
	unavailable               // a later request may succeed
	stalled                   // the model fell silent
	malformed                 // the answer is not what was asked for
	declined                  // the model would not answer
	tooLong                   // question and answer do not fit the model
	wrongDialect              // the request may succeed with other options
)

// Error is a failure of the model or its endpoint. Its text holds neither the key nor mail.
type Error struct {
	// RetryAfter is the pause that the endpoint asked for, or zero.
	RetryAfter time.Duration

	fault       fault
	cause, cure string
	// next is the dialect to try after a wrong one.
	next dialect
}

func (e *Error) Error() string { return e.cause + ": " + e.cure }

// Retryable reports whether the same question may succeed later, with nothing changed.
func (e *Error) Retryable() bool { return e.fault == unavailable || e.fault == stalled }

// TooLong reports whether a shorter question may succeed.
func (e *Error) TooLong() bool { return e.fault == tooLong }

// Retryable reports whether err is a model's failure that may pass by itself.
func Retryable(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Retryable()
}

// BadAnswer reports whether err is the model's failure at this one question, on an endpoint that works.
func BadAnswer(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (failure.fault == malformed || failure.fault == declined || failure.fault == tooLong)
}

func cause(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.cause
	}
	return err.Error()
}

const (
	cureLater   = "try again later, or check the server behind OPENAI_BASE_URL"
	cureContext = "give the model a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), and set T2L_MODEL_CONTEXT to match"
	cureModel   = "name a more capable model, or use an endpoint that enforces JSON schemas"
	cureLocal   = "use a server at 127.0.0.1, which 't2l doctor --find-model' looks for, or take local_only out of the settings"
	cureAddress = "check OPENAI_BASE_URL, which usually ends in /v1"
)
