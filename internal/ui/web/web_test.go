package web_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"t2l/internal/review"
	rt "t2l/internal/review/reviewtest"
	"t2l/internal/store/storetest"
	"t2l/internal/ui/web"
)

func TestRefusals(t *testing.T) {
	rt.Refusals(t, func(t *testing.T, attempt rt.Attempt) string {
		s := serve(t, rt.Reviews(t, storetest.Open(t, t.TempDir()), attempt.Source, attempt.Candidates), web.Options{})
		request := map[string]any{"thread": attempt.Thread, "form": attempt.Form}
		_, got := s.step("open", request)
		for _, action := range attempt.Actions {
			request["revision"], request["action"] = got.Revision, action
			_, got = s.step("decide", request)
			if got.Error != "" {
				return got.Error
			}
		}
		request["revision"] = got.Revision
		_, written := s.step("write", request)
		if written.Error != got.Preview.Refusal || (written.Wrote == 1) != (written.Error == "") {
			t.Errorf("the preview said %q, and writing gave %+v", got.Preview.Refusal, written)
		}
		return written.Error
	})
}

func TestAStaleViewIsRefused(t *testing.T) {
	s := servePumps(t, rt.Claims())
	request := map[string]any{"thread": rt.MessageID(0), "action": review.Action{Kind: review.Untick, Row: rt.RowID(t, rt.Payment)}}
	_, opened := s.step("open", request)
	request["revision"] = opened.Revision
	for _, want := range []int{http.StatusOK, http.StatusConflict} {
		if status, got := s.step("decide", request); status != want {
			t.Errorf("got %d %+v, want %d", status, got, want)
		}
	}
}

func TestOnlyThePageItselfIsAnswered(t *testing.T) {
	s := servePumps(t, rt.Claims())
	port := s.origin[strings.LastIndex(s.origin, ":"):]
	for _, c := range []struct {
		name, method, url string
		headers           []string
		want              int
	}{
		{"the page", "GET", s.url, nil, 200},
		{"the page by name", "GET", s.url, []string{"Host", "localhost" + port}, 200},
		{"a script", "GET", s.root + "/static/app.js", nil, 200},
		{"a step", "POST", s.root + "/api/open", []string{"Origin", s.origin}, 200},
		{"no token", "GET", s.origin + "/", nil, 401},
		{"half a token", "GET", s.url[:len(s.url)-8], nil, 401},
		{"the list without a token", "GET", s.origin + "/api/threads", nil, 401},
		{"a token that runs on", "GET", s.root + "x/api/threads", nil, 401},
		{"another site's name for this address", "GET", s.url, []string{"Host", "mail.example" + port}, 403},
		{"a name that starts like loopback", "GET", s.url, []string{"Host", "127.0.0.1.example" + port}, 403},
		{"another site", "POST", s.root + "/api/open", []string{"Origin", "https://mail.example"}, 403},
		{"another port", "POST", s.root + "/api/open", []string{"Origin", "http://127.0.0.1:1"}, 403},
		{"a page with no origin", "POST", s.root + "/api/open", []string{"Origin", "null"}, 403},
		{"a step by a link", "GET", s.root + "/api/reset", nil, 405},
		{"a letter that was never written", "GET", s.root + "/api/file?version=1&format=docx&thread=" + rt.MessageID(0), nil, 404},
	} {
		got := s.fetch(c.method, c.url, []byte(`{"thread":"`+rt.MessageID(0)+`"}`), c.headers...)
		if got.status != c.want || !strings.HasPrefix(got.header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';") {
			t.Errorf("%s: got %d %v, want %d", c.name, got.status, got.header, c.want)
		}
		if c.want != 200 && bytes.Contains(got.body, []byte(strings.TrimPrefix(s.root, s.origin))) {
			t.Errorf("%s gave the token away", c.name)
		}
	}
}

func TestOnlyLoopbackIsListenedOn(t *testing.T) {
	for addr, want := range map[string]string{
		":8025": "127.0.0.1:8025", "localhost:0": "127.0.0.1:0", "[::1]:8025": "[::1]:8025",
		"0.0.0.0:8025": "", "[::]:8025": "", "mail.example:8025": "", "8025": "", "127.0.0.1:99999": "",
	} {
		if got, err := web.LoopbackAddress(addr); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", addr, got, err)
		}
	}
}
