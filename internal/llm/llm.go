// Package llm asks a model behind an OpenAI-compatible endpoint for a JSON answer.
//
// Every question is a fresh conversation without tools, and goes only to the endpoint
// that the caller names. An answer is returned only if it is whole, fits its schema, and
// was given to the whole question. Whether it is true is for the caller to check.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Defaults for the zero values in a Config.
const (
	// DefaultIdle leaves a model on a laptop the time to load and to read a thread.
	DefaultIdle          = 2 * time.Minute
	DefaultContextTokens = 16384
)

const smallestContext = 2048

// Config says which model to ask, and where. Model and BaseURL are required.
type Config struct {
	Model, BaseURL, APIKey string
	// LocalOnly refuses an endpoint that is not on this machine.
	LocalOnly bool
	// Idle is how long the model may stay silent.
	Idle time.Duration
	// ContextTokens is how much the model can hold, question and answer together.
	ContextTokens int
	Prices        Prices
	// CacheDir keeps good answers. If it is empty, nothing is kept.
	CacheDir string
	// OnCall is told of each request, failed ones too, and of each answer from the cache.
	// It runs on the goroutine that asked.
	OnCall func(Call)
	// Allow is asked before each request, retries included. Its error is returned as it is.
	Allow func() error
	// Wait pauses between attempts. It defaults to a timer.
	Wait func(context.Context, time.Duration) error
}

// Client asks one model. It is safe for concurrent use.
type Client struct {
	config   Config
	endpoint *url.URL
	http     *http.Client
	cache    *cache

	mu      sync.Mutex
	dialect dialect
}

// New checks the configuration. It contacts nobody.
func New(config Config) (*Client, error) {
	config.Model, config.APIKey = strings.TrimSpace(config.Model), strings.TrimSpace(config.APIKey)
	config.Idle = cmp.Or(config.Idle, DefaultIdle)
	config.ContextTokens = cmp.Or(config.ContextTokens, DefaultContextTokens)
	if config.Wait == nil {
		config.Wait = wait
	}
	if err := config.check(); err != nil {
		return nil, err
	}
	endpoint, err := parseEndpoint(config.BaseURL)
	if err != nil {
		return nil, err
	}
	if config.LocalOnly {
		if err := checkLocal(endpoint, config.Model); err != nil {
			return nil, err
		}
	}
	return &Client{
		config:   config,
		endpoint: endpoint,
		http:     newHTTPClient(config.LocalOnly),
		cache:    &cache{dir: config.CacheDir},
		dialect:  firstDialect(config.Model),
	}, nil
}

func (c Config) check() error {
	switch {
	case c.Model == "":
		return errors.New("no model is named: set T2L_MODEL, or pass --model")
	case strings.ContainsFunc(c.APIKey, func(r rune) bool { return r < ' ' || r > '~' }):
		return errors.New("OPENAI_API_KEY holds a character that no key has: copy it again")
	case c.Idle < 0:
		return errors.New("T2L_MODEL_IDLE is negative: give a time such as 30s")
	case c.ContextTokens < smallestContext:
		return errors.New("the model's context is too small: T2L_MODEL_CONTEXT must be at least 2048")
	case c.Prices.Prompt < 0 || c.Prices.Completion < 0:
		return errors.New("a model's price is negative: give the price of a million tokens")
	}
	return nil
}

// Model returns the model's name.
func (c *Client) Model() string { return c.config.Model }

// ContextTokens returns how much the model is taken to hold, question and answer together.
func (c *Client) ContextTokens() int { return c.config.ContextTokens }

// Complete asks one question and returns a JSON object that fits the schema.
//
// The endpoint is told to fill every property of the schema and no other, as OpenAI's strict
// mode demands; the answer is held only to the schema as given. Mail belongs in user, never
// in system, and should pass through package fence.
func (c *Client) Complete(ctx context.Context, system, user string, schema json.RawMessage) (json.RawMessage, error) {
	return c.CompleteRead(ctx, system, user, schema, nil)
}

// CompleteRead is Complete for a caller that forgives more than its schema does: read judges the
// answer, which is valid JSON, in the schema's place. An answer that it refuses is asked for once
// more, and never cached. Its error is shown to the model and the user, so it must hold no mail.
func (c *Client) CompleteRead(ctx context.Context, system, user string, schema json.RawMessage, read func(json.RawMessage) error) (json.RawMessage, error) {
	q, err := newQuestion(system, user, schema, read)
	if err != nil {
		return nil, err
	}
	key := digest(c.endpoint.String(), c.config.Model, q.system, q.user, string(schema))
	if kept, ok := c.cache.get(key); ok {
		if answer, err := q.accept(string(kept)); err == nil {
			c.report(Call{Model: c.config.Model, Cached: true})
			return answer, nil
		}
	}
	return c.ask(ctx, q, key)
}

func (c *Client) report(call Call) {
	if c.config.OnCall != nil {
		c.config.OnCall(call)
	}
}
