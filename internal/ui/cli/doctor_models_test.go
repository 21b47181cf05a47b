package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"t2l/internal/ui/doctor"
)

// modelServers stands mocks in for the usual servers, so that no test looks at a real port.
func modelServers(t *testing.T, asked *atomic.Int32, handlers ...http.HandlerFunc) []doctor.Server {
	t.Helper()
	servers := doctor.UsualServers()[:len(handlers)]
	for i, handle := range handlers {
		mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked.Add(1)
			if r.Method != http.MethodGet || r.URL.Path != "/v1/models" || r.Header.Get("Authorization") != "" {
				t.Errorf("sent %s %s with %v", r.Method, r.URL, r.Header)
			}
			handle(w, r)
		}))
		t.Cleanup(mock.Close)
		servers[i].BaseURL = mock.URL + "/v1"
	}
	return servers
}

func answeringWith(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func runDoctor(t *testing.T, servers []doctor.Server, flags ...string) string {
	t.Helper()
	env := map[string]string{"T2L_STATE": t.TempDir(), "OPENAI_API_KEY": "secret"}
	var out strings.Builder
	system := System{Stdout: &out, Stderr: &out, Getenv: func(name string) string { return env[name] }, ModelServers: servers}
	if status := Run(t.Context(), append([]string{"doctor"}, flags...), system); status != exitDone {
		t.Fatalf("exit %d:\n%s", status, &out)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestDoctorFindsLocalModelsOnlyWhenAsked(t *testing.T) {
	var asked atomic.Int32
	servers := modelServers(t, &asked,
		answeringWith(`{"object":"list","data":[{"id":"nomic-embed-text"},{"id":"big:cloud"},{"id":"x'; echo '"},{"id":"qwen3:14b"},{"id":"gemma3:12b"}]}`),
		answeringWith(`{"object":"list","data":null}`),
		answeringWith("<html>Some other program</html>"))
	runDoctor(t, servers)
	if asked.Load() > 0 {
		t.Error("it looked unasked")
	}
	got := runDoctor(t, servers, "--find-model")
	for _, want := range []string{
		"Ollama has qwen3:14b, gemma3:12b.", "OLLAMA_CONTEXT_LENGTH=16384", "t2l doctor --model 'qwen3:14b' --base-url " + servers[0].BaseURL,
		"local_only = true", "LM Studio answers at " + servers[1].BaseURL + ", but has no chat model",
	} {
		if !strings.Contains(got, want) || strings.Contains(got, "llama.cpp") {
			t.Errorf("want %q, and no llama.cpp, in:\n%s", want, got)
		}
	}
}

func TestDoctorSaysWhereItFoundNoModelAndFollowsNoRedirect(t *testing.T) {
	var asked, askedElsewhere atomic.Int32
	elsewhere := modelServers(t, &askedElsewhere, answeringWith(`{"object":"list","data":[{"id":"far"}]}`))[0]
	servers := modelServers(t, &asked, http.NotFound, http.RedirectHandler(elsewhere.BaseURL+"/models", http.StatusFound).ServeHTTP)
	got := runDoctor(t, servers, "--find-model")
	if !strings.Contains(got, "no list of models came from Ollama at "+servers[0].BaseURL) || askedElsewhere.Load() > 0 {
		t.Errorf("after %d requests elsewhere:\n%s", askedElsewhere.Load(), got)
	}
}
