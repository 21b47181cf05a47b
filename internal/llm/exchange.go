package llm

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

var (
	errSilent  = errors.New("silent")
	errNotChat = errors.New("not a chat completion")
)

// exchange sends one request and reads its reply. Even on failure the reply shows what was used.
func (c *Client) exchange(ctx context.Context, q *question, used dialect) (*reply, error) {
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watchdog := time.AfterFunc(c.config.Idle, func() { stop(errSilent) })
	defer watchdog.Stop()

	got := &reply{}
	err := c.stream(watched, q, used, got, func() { watchdog.Reset(c.config.Idle) })
	switch {
	case err == nil:
		return got, nil
	case ctx.Err() != nil:
		return got, ctx.Err()
	case errors.Is(context.Cause(watched), errSilent):
		return got, &Error{
			fault: stalled,
			cause: fmt.Sprintf("the model was silent for %s", c.config.Idle),
			cure:  "if it is only slow, raise T2L_MODEL_IDLE",
		}
	}
	if said, ok := errors.AsType[*errorResponse](err); ok {
		return got, said.explain(c.config, q, used)
	}
	return got, c.explain(err)
}

// stream calls alive when the model writes. A gateway's keep-alive lines do not count.
func (c *Client) stream(ctx context.Context, q *question, used dialect, got *reply, alive func()) error {
	under := &transport{client: c.http, endpoint: c.endpoint, dialect: used}
	config := openai.DefaultConfig(c.config.APIKey)
	config.BaseURL, config.HTTPClient, config.EmptyMessagesLimit = "", under, math.MaxUint
	events, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, used.request(c.config, q))
	if err != nil {
		return err
	}
	defer func() { _ = events.Close() }()
	for {
		event, err := events.RecvRaw()
		if said, ok := errors.AsType[*openai.APIError](err); ok {
			body, _ := json.Marshal(openai.ErrorResponse{Error: said})
			return &errorResponse{status: http.StatusOK, header: events.Header(), body: body}
		}
		if errors.Is(err, io.EOF) && (under.done() || got.finish != "") {
			return nil
		}
		if err != nil {
			return err
		}
		before := got.written.Len()
		if err := got.add(event, events.Header()); err != nil {
			return err
		}
		if got.written.Len() > before {
			alive()
		}
	}
}

// explain words a failure to talk to the endpoint. The error's own text may hold the address's
// password or a piece of the reply, so only known parts of it are shown.
func (c *Client) explain(err error) *Error {
	host := c.endpoint.Host
	if errors.Is(err, errNotLoopback) {
		return &Error{cause: host + " leads off this machine, and local_only is set", cure: cureLocal}
	}
	if errors.Is(err, errNotChat) {
		return &Error{cause: host + " answers, but not as an OpenAI-compatible endpoint", cure: cureAddress}
	}
	if errors.Is(err, openai.ErrChatCompletionInvalidModel) {
		return &Error{cause: c.config.Model + " is not a chat model", cure: "name another in T2L_MODEL"}
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return &Error{cause: host + " does not speak https", cure: "check how OPENAI_BASE_URL begins"}
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Error{
			cause: fmt.Sprintf("the certificate of %s is not trusted (%v)", host, untrusted.Err),
			cure:  "check OPENAI_BASE_URL, or add its authority to this machine's trusted ones",
		}
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && (failed.Op == "dial" || failed.Op == "proxyconnect") {
		return &Error{
			fault: unavailable,
			cause: fmt.Sprintf("cannot reach the model at %s (%v)", host, failed.Err),
			cure:  "start the server, or correct OPENAI_BASE_URL",
		}
	}
	return &Error{fault: unavailable, cause: "the answer from " + host + " broke off", cure: cureLater}
}
