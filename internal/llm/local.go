package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"

	"t2l/internal/loopback"
)

var errNotLoopback = errors.New("not a loopback address")

func checkLocal(endpoint *url.URL, model string) error {
	host := endpoint.Hostname()
	if !loopback.IsHost(host) {
		return fmt.Errorf("%s is not this machine, and local_only is set: %s", host, cureLocal)
	}
	if runsInCloud(model) {
		return fmt.Errorf("%s runs in Ollama's cloud, and local_only is set: name a model that runs on this machine", model)
	}
	return nil
}

// runsInCloud knows the names under which a local Ollama passes questions on to ollama.com.
func runsInCloud(model string) bool {
	model = strings.ToLower(model)
	return strings.HasSuffix(model, ":cloud") || strings.HasSuffix(model, "-cloud")
}

// dialOnlyLoopback sees each address after its name is resolved, and before anything is sent to it.
func dialOnlyLoopback(_, address string, _ syscall.RawConn) error {
	if target, _ := netip.ParseAddrPort(address); !target.Addr().IsLoopback() {
		return errNotLoopback
	}
	return nil
}

// LocalModels returns the chat models that a server on this machine runs. It sends no key and no mail.
func LocalModels(ctx context.Context, baseURL string) ([]string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+"/models", nil)
	if err != nil {
		return nil, err
	}
	if err := checkLocal(request.URL, ""); err != nil {
		return nil, err
	}
	client := newHTTPClient(true)
	defer client.CloseIdleConnections()
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()

	var list struct {
		Object string
		Data   []struct{ ID string }
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxBody)).Decode(&list)
	if err != nil || list.Object != "list" {
		return nil, fmt.Errorf("it answers with HTTP %d and no list of models", response.StatusCode)
	}
	var models []string
	for _, model := range list.Data {
		if model.ID != "" && !runsInCloud(model.ID) && !strings.Contains(strings.ToLower(model.ID), "embed") {
			models = append(models, model.ID)
		}
	}
	return models, nil
}
