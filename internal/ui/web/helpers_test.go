package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/internal/review"
	rt "t2l/internal/review/reviewtest"
	"t2l/internal/store/storetest"
	"t2l/internal/ui/web"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a running server. root is the address, with the token, that all but the page is beneath.
type site struct {
	*testing.T
	reviews           *review.Reviews
	url, origin, root string
}

func serve(t *testing.T, reviews *review.Reviews, options web.Options) *site {
	t.Helper()
	server, err := web.Listen(t.Context(), "127.0.0.1:0", reviews, options)
	must(t, err)
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	done := make(chan error)
	go func() { done <- server.Serve(ctx) }()
	t.Cleanup(func() { stop(); must(t, <-done) })
	origin, token, _ := strings.Cut(server.URL(), "/?token=")
	return &site{t, reviews, server.URL(), origin, origin + "/" + token}
}

func servePumps(t *testing.T, claims []candidate.Candidate) *site {
	t.Helper()
	source, candidates := rt.Files(t, rt.Pumps(), claims)
	return serve(t, rt.Reviews(t, storetest.Open(t, t.TempDir()), source, candidates), web.Options{})
}

type response struct {
	status int
	header http.Header
	body   []byte
}

// fetch takes headers as a name and then its value.
func (s *site) fetch(method, url string, body []byte, headers ...string) response {
	s.Helper()
	request, err := http.NewRequestWithContext(s.Context(), method, url, bytes.NewReader(body))
	must(s.T, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	got, err := http.DefaultClient.Do(request)
	must(s.T, err)
	defer func() { must(s.T, got.Body.Close()) }()
	data, err := io.ReadAll(got.Body)
	must(s.T, err)
	return response{got.StatusCode, got.Header, data}
}

type answer struct {
	Revision, Error string
	Wrote           int
	Preview         struct{ Refusal string }
}

func (s *site) step(name string, request map[string]any) (status int, got answer) {
	s.Helper()
	body, err := json.Marshal(request)
	must(s.T, err)
	r := s.fetch(http.MethodPost, s.root+"/api/"+name, body, "Origin", s.origin)
	must(s.T, json.Unmarshal(r.body, &got))
	return r.status, got
}
