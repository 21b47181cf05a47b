package llm

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

const (
	// retryWindow bounds the time spent on an endpoint that keeps failing.
	retryWindow = 25 * time.Second
	firstPause  = 500 * time.Millisecond
	maxRetries  = 3
)

// attempts remembers how one question has fared.
type attempts struct {
	failures map[fault]int
	// spent is the time that went into an unavailable endpoint, pauses included.
	spent time.Duration
}

// again says whether to try once more after a failure that took so long, and after what pause.
func (a *attempts) again(failure *Error, took time.Duration) (time.Duration, bool) {
	a.failures[failure.fault]++
	count := a.failures[failure.fault]
	switch failure.fault {
	case wrongDialect:
		return 0, true // no option goes back to an earlier value, so this ends
	case stalled, malformed:
		return 0, count == 1
	case unavailable:
		pause := max(firstPause<<(count-1), failure.RetryAfter)
		a.spent += took + pause
		return pause, count <= maxRetries && a.spent+took <= retryWindow
	}
	return 0, false
}

// ask repeats a question until it has a good answer or the policy gives up.
func (c *Client) ask(ctx context.Context, q *question, key string) (json.RawMessage, error) {
	c.mu.Lock()
	used := c.dialect
	c.mu.Unlock()
	tried := attempts{failures: map[fault]int{}}
	for {
		if err := c.permitted(ctx); err != nil {
			return nil, err
		}
		answer, call := c.attempt(ctx, q, used)
		if call.Err == nil {
			call.Unsaved = c.cache.put(key, answer)
			c.learn(used)
			c.report(call)
			return answer, nil
		}
		c.report(call)
		failure, ok := errors.AsType[*Error](call.Err)
		if !ok {
			return nil, call.Err
		}
		pause, again := tried.again(failure, call.Duration)
		switch {
		case !again:
			return nil, failure
		case failure.fault == wrongDialect:
			used = failure.next
		case failure.fault == malformed:
			q.remind(failure.cause)
		}
		if err := c.config.Wait(ctx, pause); err != nil {
			return nil, err
		}
	}
}

func (c *Client) permitted(ctx context.Context) error {
	if ctx.Err() != nil || c.config.Allow == nil {
		return ctx.Err()
	}
	return c.config.Allow()
}

// learn keeps a dialect that worked, so that later questions start with it.
func (c *Client) learn(used dialect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = used
}

// attempt makes one request. It succeeded if the Call has no Err.
func (c *Client) attempt(ctx context.Context, q *question, used dialect) (json.RawMessage, Call) {
	started := time.Now()
	got, err := c.exchange(ctx, q, used)
	call := Call{Model: c.config.Model, Duration: time.Since(started), Err: err}
	call.PromptTokens, call.CompletionTokens, call.Estimated = got.tokens(q)
	call.Cost = c.config.Prices.cost(call.PromptTokens, call.CompletionTokens)
	if call.Err == nil {
		call.Err = got.whole(q, used)
	}
	if call.Err != nil {
		return nil, call
	}
	answer, err := q.accept(got.content.String())
	call.Err = err
	return answer, call
}

func wait(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
