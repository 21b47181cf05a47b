package main

import (
	"strings"
	"testing"

	"t2l/internal/llm/llmtest"
)

// The endpoint off this machine is only a name. Every request for it would go to the mock that is set as the proxy.
func TestLocalOnlyKeepsMailFromOtherMachinesProxiesAndRedirects(t *testing.T) {
	proxy, local, other := llmtest.New(t, llmtest.Gullible), llmtest.New(t, llmtest.Gullible), llmtest.New(t, llmtest.Gullible)
	redirecting := llmtest.New(t, llmtest.InOrder(llmtest.Redirect(other.URL)))
	u := newUser(t, "T2L_MODEL=m", "HTTP_PROXY="+strings.TrimSuffix(proxy.URL, "/v1"))
	mail, settings := u.write("t.mbox", mbox("Pumps", shipping)), u.write("c.toml", "[model]\nlocal_only = true")
	extract := func(status int, endpoint string) string {
		return u.run(status, "extract", mail, "--config", settings, "--base-url", endpoint).stderr
	}

	wantAll(t, extract(1, "http://models.example/v1"), "models.example is not this machine", "local_only")
	wantAll(t, extract(1, redirecting.URL), "redirects")
	extract(0, local.URL)
	if len(proxy.Requests())+len(other.Requests()) > 0 || len(local.Requests()) != 1 {
		t.Errorf("%d requests to the proxy, %d redirected, %d local", len(proxy.Requests()), len(other.Requests()), len(local.Requests()))
	}

	u.write(settings, "")
	extract(0, "http://models.example/v1")
	if len(proxy.Requests()) != 1 {
		t.Error("without local_only the proxy was not used, so its silence above shows nothing")
	}
}
