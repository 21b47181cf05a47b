package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	connectTimeout = 10 * time.Second
	maxRedirects   = 3
	// A streamed token takes some 250 bytes, so no answer within its limit comes near this.
	maxBody      = 32 << 20
	maxErrorBody = 64 << 10
)

// parseEndpoint never repeats the address in an error, since it may hold a password.
func parseEndpoint(base string) (*url.URL, error) {
	base = strings.TrimSpace(base)
	if base == "" {
		return nil, errors.New("a model is named but no endpoint, and mail goes nowhere by default: " +
			"set OPENAI_BASE_URL (such as http://127.0.0.1:11434/v1), or name no model to use the built-in engine")
	}
	endpoint, err := url.Parse(base)
	if err != nil || endpoint.Hostname() == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("OPENAI_BASE_URL is not an http or https address: write it like http://127.0.0.1:11434/v1")
	}
	const route = "/chat/completions"
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), route) + route
	return endpoint, nil
}

func newHTTPClient(localOnly bool) *http.Client {
	proxy, dialer := http.ProxyFromEnvironment, &net.Dialer{Timeout: connectTimeout}
	if localOnly {
		proxy, dialer.Control = nil, dialOnlyLoopback
	}
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               proxy,
			DialContext:         dialer.DialContext,
			TLSHandshakeTimeout: connectTimeout,
			IdleConnTimeout:     time.Minute,
			ForceAttemptHTTP2:   true,
		},
		CheckRedirect: stayAtEndpoint,
	}
}

// stayAtEndpoint follows only a redirect that sends the same request to the server that the user named.
func stayAtEndpoint(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host ||
		next.Method != first.Method || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// transport lies under go-openai for one request, and does what that library cannot.
type transport struct {
	client   *http.Client
	endpoint *url.URL
	dialect  dialect
	// tail is the end of what the endpoint has streamed.
	tail []byte
}

// Do returns a *errorResponse for a refusal, and otherwise a body of server-sent events.
func (t *transport) Do(built *http.Request) (*http.Response, error) {
	body, err := t.amend(built.Body)
	if err != nil {
		return nil, fmt.Errorf("building the request: %w", err)
	}
	request, err := http.NewRequestWithContext(built.Context(), built.Method, t.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = built.Header
	request.Header.Set("Accept", "text/event-stream, application/json")
	response, err := t.client.Do(request)
	if err != nil {
		return nil, err
	}
	events, err := t.events(response)
	if err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{events, response.Body}
	return response, nil
}

// amend sets the zero values that go-openai omits or overrides.
func (t *transport) amend(body io.Reader) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(body).Decode(&fields); err != nil {
		return nil, err
	}
	switch t.dialect.temperature {
	case greedy:
		fields["temperature"] = json.RawMessage("0")
	case warm:
		fields["temperature"] = json.RawMessage("0.6")
	}
	if t.dialect.noStream {
		fields["stream"] = json.RawMessage("false")
	}
	return json.Marshal(fields)
}

// events goes by the body, not its declared type: some endpoints answer in one piece whatever is asked.
func (t *transport) events(response *http.Response) (io.Reader, error) {
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, readErrorResponse(response, response.Body)
	}
	body := bufio.NewReader(io.LimitReader(response.Body, maxBody))
	first, err := firstRune(body)
	if err != nil {
		return nil, err
	}
	switch first {
	case '<':
		return nil, errNotChat
	case '[':
		// No completion is a list, and Gemini's errors are.
		return nil, readErrorResponse(response, body)
	case '{':
		return t.oneEvent(body)
	}
	// go-openai drops a last line that has no line end.
	return io.MultiReader(io.TeeReader(body, t), strings.NewReader("\n\n")), nil
}

func readErrorResponse(response *http.Response, body io.Reader) *errorResponse {
	text, _ := io.ReadAll(io.LimitReader(body, maxErrorBody))
	return &errorResponse{status: response.StatusCode, header: response.Header, body: text}
}

func (t *transport) oneEvent(body io.Reader) (io.Reader, error) {
	var whole json.RawMessage
	if err := json.NewDecoder(body).Decode(&whole); err != nil {
		return nil, err
	}
	// go-openai takes an event that starts {"error": for a failure, even if that field is null.
	line := strings.NewReplacer("\r", "", "\n", "").Replace(string(whole))
	event := strings.NewReader("data: " + line[:1] + " " + line[1:] + "\n\ndata: [DONE]\n\n")
	return io.TeeReader(event, t), nil
}

// Write keeps the end of the stream, because go-openai reports a broken one as an ordinary end.
func (t *transport) Write(streamed []byte) (int, error) {
	t.tail = append(t.tail, streamed...)
	t.tail = t.tail[max(0, len(t.tail)-32):]
	return len(streamed), nil
}

func (t *transport) done() bool {
	return bytes.HasSuffix(bytes.TrimSpace(t.tail), []byte("[DONE]"))
}

// firstRune skips white space and a byte-order mark, and peeks at what follows.
func firstRune(body *bufio.Reader) (rune, error) {
	for {
		r, _, err := body.ReadRune()
		if err != nil {
			return 0, err
		}
		if !strings.ContainsRune(" \t\r\n\ufeff", r) {
			return r, body.UnreadRune()
		}
	}
}
