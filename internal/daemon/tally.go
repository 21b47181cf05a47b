package daemon

import (
	"context"
	"errors"
	"fmt"

	"t2l/internal/daemon/queue"
)

// Tally is what one run did for an account.
type Tally struct {
	Account string `json:"account"`
	// Elsewhere says that another daemon serves the account, so that this run did nothing.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// Backlog counts the messages that a first run left alone.
	Backlog int `json:"backlog,omitempty"`
	// Threads counts those examined, Drafts and Notes those added, and Removed the drafts taken out.
	Threads int `json:"threads"`
	Drafts  int `json:"drafts"`
	Removed int `json:"removed"`
	Notes   int `json:"notes"`
	// Left holds the jobs that are put off, and those that stopped during this run.
	Left []queue.Job `json:"left,omitempty"`
	// Error is why the account could not be served.
	Error string `json:"error,omitempty"`
}

// tallies adds to err whatever a single run should have done and could not. The user's own limits are no failure.
func (d *daemon) tallies(ctx context.Context, err error) ([]Tally, error) {
	var tallies []Tally
	for _, a := range d.assignments {
		tally, failure := a.tally, error(nil)
		if a.done {
			failure = a.err
		}
		if d.Once && failure == nil && !tally.Elsewhere {
			tally.Left, failure = d.leftOver(ctx, a.Name)
		}
		if failure != nil {
			tally.Error, err = failure.Error(), errors.Join(err, fmt.Errorf("%s: %w", a.Name, failure))
		}
		tallies = append(tallies, tally)
	}
	return tallies, err
}

func (d *daemon) leftOver(ctx context.Context, account string) (left []queue.Job, failure error) {
	jobs, err := d.jobs.Jobs(ctx, account)
	if err != nil {
		return nil, err
	}
	for _, job := range jobs {
		if !job.Stopped.IsZero() && job.Stopped.Before(d.began) {
			continue
		}
		left = append(left, job)
		if job.State != queue.Held && job.Reason != "" && failure == nil {
			failure = fmt.Errorf("job %d is not done: %s. t2l status shows what is left", job.ID, job.Reason)
		}
	}
	return left, failure
}
