// Package extract finds candidate commitments in a thread. Its results are claims,
// which only package verify may turn into rows.
package extract

import (
	"context"

	"t2l/candidate"
	"t2l/mailbox/thread"
)

// Engine sorts a thread's sentences into candidates. It is safe for concurrent use.
type Engine interface {
	// Extract returns an error when it could not judge the thread, never an empty result.
	Extract(ctx context.Context, t *thread.Thread) (Result, error)
}

// Result is what an engine made of one thread.
type Result struct {
	// Engine names the engine that ran: "built-in", or "model " and the model's name.
	Engine     string
	Candidates []candidate.Candidate
	// Warnings are whole sentences for the user.
	Warnings []string
	// Unjudged lists the ids of messages that the engine cannot judge, such as those in a
	// language that it does not know. Finding nothing in them means nothing.
	Unjudged []string
	// NoDeal says that the thread is no dealing between parties: a family plan, gossip, a notice
	// or a cold pitch. It unticks nothing, and only stops a draft that nobody asked for.
	NoDeal bool
}
