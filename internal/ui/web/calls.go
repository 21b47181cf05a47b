package web

import (
	"slices"
	"sync"
	"time"

	"t2l/internal/llm"
)

// Calls is the log of calls to a model that the page shows. The zero value is empty.
type Calls struct {
	mu    sync.Mutex
	calls []call
}

type call struct {
	At        time.Time `json:"at"`
	Model     string    `json:"model"`
	Seconds   float64   `json:"seconds"`
	TokensIn  int       `json:"tokens_in"`
	TokensOut int       `json:"tokens_out"`
	Estimated bool      `json:"estimated"`
	Cost      float64   `json:"cost"`
	Cached    bool      `json:"cached"`
	Failed    bool      `json:"failed"`
}

// Record is the pipeline's OnCall hook.
func (c *Calls) Record(made llm.Call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, call{
		At: time.Now(), Model: made.Model, Seconds: made.Duration.Seconds(), TokensIn: made.PromptTokens, TokensOut: made.CompletionTokens,
		Estimated: made.Estimated, Cost: made.Cost, Cached: made.Cached, Failed: made.Err != nil,
	})
}

func (c *Calls) list() []call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.calls)
}
