package web

import (
	"encoding/json"
	"errors"
	"mime"
	"net/http"

	"t2l/internal/review"
	"t2l/verify"
)

// failure is the body of every answer that is not a success.
type failure struct {
	Error string `json:"error"`
	// Review is the thread as it now stands, where a step of its review failed.
	Review *screen `json:"review,omitempty"`
}

// answer sends a handler's value as JSON. With an error, a value is sent only if it is a failure.
func answer(handle func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		value, err := handle(r)
		send(w, value, err)
	})
}

func send(w http.ResponseWriter, value any, err error) {
	if _, told := value.(failure); err != nil && !told {
		value = failure{Error: err.Error()}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(statusOf(err))
	_ = json.NewEncoder(w).Encode(value) // The browser has gone.
}

// download sends a handler's file as an attachment.
func download(handle func(*http.Request) (name string, data []byte, err error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, data, err := handle(r)
		if err != nil {
			send(w, nil, err)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		_, _ = w.Write(data)
	})
}

func statusOf(err error) int {
	switch {
	case err == nil:
		return http.StatusOK
	case errors.Is(err, review.ErrStale):
		return http.StatusConflict
	case errors.Is(err, review.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, verify.ErrRefused):
		return http.StatusUnprocessableEntity
	}
	return http.StatusBadRequest
}
