package llm

import (
	"errors"
	"net/http"
	"strings"
	"testing"
)

// Nothing here is dialled: New contacts nobody, and the dialler's check is called by itself.
func TestLocalOnlyRefusesAnEndpointOffThisMachine(t *testing.T) {
	for endpoint, local := range map[string]bool{
		"http://127.0.0.1:1/v1": true, "http://LocalHost/v1": true, "https://[::1]:1/v1": true, "http://127.8.0.1/v1": true,
		"https://models.example/v1": false, "http://192.0.2.7/v1": false, "http://[2001:db8::1]/v1": false, "http://0.0.0.0/v1": false,
		"http://localhost.models.example/v1": false, "http://127.0.0.1.models.example/v1": false, "http://localhost:pw@models.example/v1": false,
	} {
		_, err := New(Config{Model: "m", BaseURL: endpoint, LocalOnly: true})
		if local != (err == nil) || err != nil && !strings.Contains(err.Error(), "local_only") {
			t.Errorf("%s gave %v", endpoint, err)
		}
	}
	for _, model := range []string{"gpt-oss:120b-cloud", "kimi-k2:cloud"} {
		if _, err := New(Config{Model: model, BaseURL: "http://127.0.0.1:1/v1", LocalOnly: true}); err == nil {
			t.Errorf("%s counts as local", model)
		}
	}
}

func TestLocalOnlyChecksWhereANameLeads(t *testing.T) {
	for address, want := range map[string]error{"127.0.0.1:1": nil, "[::1]:1": nil, "192.0.2.7:1": errNotLoopback, "": errNotLoopback} {
		if err := dialOnlyLoopback("tcp", address, nil); !errors.Is(err, want) {
			t.Errorf("%q gave %v", address, err)
		}
	}
	if newHTTPClient(true).Transport.(*http.Transport).Proxy != nil {
		t.Error("a proxy may be used")
	}
}
