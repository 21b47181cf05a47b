package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
)

// Reply says how to answer. With only Content set, it is a good answer, streamed if that was asked for.
type Reply struct {
	Content string
	// Reasoning is streamed before Content, in a field of its own.
	Reasoning string
	// Finish is the finish reason, "stop" by default. "length" is an answer that was cut off.
	Finish string
	// PromptTokens replaces the honest count, as when a prompt is silently truncated.
	PromptTokens int
	NoUsage      bool
	// OnePiece ignores a request to stream.
	OnePiece bool
	// Stall falls silent after Content, or before the headers if there is none.
	Stall bool
	// Break ends the stream after Content, with no finish reason and no [DONE].
	Break bool

	// With a Status, Body is sent as it is, in place of an answer.
	Status int
	Body   string
	Header http.Header
}

type object = map[string]any

// Text answers with content: JSON, or prose in its place.
func Text(content string) Reply { return Reply{Content: content} }

// JSON answers with a value.
func JSON(value any) Reply { return Text(encode(value)) }

// Failure is an error in OpenAI's shape. With status 200 it is an error inside a 200.
func Failure(status int, message string) Reply {
	return Reply{Status: status, Body: encode(object{"error": object{"message": message, "type": "error"}})}
}

// RateLimited is a 429 with that Retry-After.
func RateLimited(retryAfter string) Reply {
	reply := Failure(http.StatusTooManyRequests, "slow down")
	reply.Header = http.Header{"Retry-After": {retryAfter}}
	return reply
}

// Redirect sends the request on to the endpoint with that base URL.
func Redirect(base string) Reply {
	return Reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {base + "/chat/completions"}}}
}

func (r Reply) write(w http.ResponseWriter, request Request) {
	maps.Copy(w.Header(), r.Header)
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.Status != 0:
		w.WriteHeader(r.Status)
		_, _ = io.WriteString(w, r.Body)
	case r.Stall && r.Content == "":
	case request.Stream && !r.OnePiece:
		r.stream(w, request)
	default:
		choice := object{"message": object{"role": "assistant", "content": r.Content}, "finish_reason": cmp.Or(r.Finish, "stop")}
		_, _ = io.WriteString(w, encode(object{"choices": []object{choice}, "usage": r.usage(request)}))
	}
}

func (r Reply) stream(w http.ResponseWriter, request Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(data string) {
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
		_ = http.NewResponseController(w).Flush()
	}
	if r.Reasoning != "" {
		send(encode(object{"choices": []object{{"delta": object{"reasoning_content": r.Reasoning}}}}))
	}
	for piece := range slices.Chunk([]rune(r.Content), 40) {
		send(encode(object{"choices": []object{{"delta": object{"content": string(piece)}}}}))
	}
	if r.Stall || r.Break {
		return
	}
	send(encode(object{"choices": []object{{"delta": object{}, "finish_reason": cmp.Or(r.Finish, "stop")}}}))
	if request.Fields["stream_options"] != nil {
		send(encode(object{"choices": []object{}, "usage": r.usage(request)}))
	}
	send("[DONE]")
}

func (r Reply) usage(request Request) object {
	if r.NoUsage {
		return nil
	}
	prompt, completion := cmp.Or(r.PromptTokens, Tokens(request.System+request.User)), Tokens(r.Reasoning+r.Content)
	return object{"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
}

// Tokens is the server's count for a text. It is never within one of a context's usual size,
// which a client would take for truncation.
func Tokens(text string) int { return len(text)/16*4 + 2 }

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
