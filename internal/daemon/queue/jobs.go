package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"t2l/internal/store"
)

// State is how an unfinished job stands.
type State string

// The states. Failed and Unknown jobs stay until a person retries or settles them.
const (
	Queued  State = "queued"
	Running State = "running"
	// Held is waiting for the cap or the budget, and Waiting for an outage to end or for another attempt.
	Held    State = "held"
	Waiting State = "waiting"
	Failed  State = "failed"
	Unknown State = "unknown"
)

// Job is an unfinished task, as t2l status shows it.
type Job struct {
	ID        int64     `json:"id"`
	Account   string    `json:"account"`
	State     State     `json:"state"`
	MessageID string    `json:"message_id,omitempty"`
	Subject   string    `json:"subject,omitempty"`
	Request   string    `json:"request,omitempty"`
	Attempts  int       `json:"attempts"`
	Reason    string    `json:"reason,omitempty"`
	Next      time.Time `json:"next,omitzero"`
	// Stopped is when a Failed or Unknown job stopped.
	Stopped time.Time `json:"stopped,omitzero"`
}

// Jobs returns the account's unfinished jobs, oldest first.
func (q *Queue) Jobs(ctx context.Context, account string) ([]Job, error) {
	const page = 1000
	params := river.NewJobListParams().Queues(queueOf(account)).First(page).OrderBy(river.JobListOrderByID, river.SortOrderAsc).States(
		rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
		rivertype.JobStateRetryable, rivertype.JobStateDiscarded, rivertype.JobStateCancelled)
	var jobs []Job
	for {
		listed, err := q.client.JobList(ctx, params)
		if err != nil {
			return nil, err
		}
		for _, row := range listed.Jobs {
			job, err := describe(row)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, job)
		}
		if len(listed.Jobs) < page {
			return jobs, nil
		}
		params = params.After(listed.LastCursor)
	}
}

// Job returns one unfinished job.
func (q *Queue) Job(ctx context.Context, id int64) (Job, error) {
	row, err := q.client.JobGet(ctx, id)
	if errors.Is(err, rivertype.ErrNotFound) || err == nil && row.State == rivertype.JobStateCompleted {
		return Job{}, fmt.Errorf("no unfinished job has the number %d; t2l status lists them", id)
	} else if err != nil {
		return Job{}, err
	}
	return describe(row)
}

func describe(row *rivertype.JobRow) (Job, error) {
	var task Task
	var metadata struct {
		Last lastResult `json:"t2l"`
	}
	if err := errors.Join(json.Unmarshal(row.EncodedArgs, &task), json.Unmarshal(row.Metadata, &metadata)); err != nil {
		return Job{}, fmt.Errorf("job %d is damaged: %w", row.ID, err)
	}
	job := Job{ID: row.ID, Account: task.Account, MessageID: task.MessageID, Subject: task.Subject, Request: task.Request, Attempts: row.Attempt}
	switch reason := metadata.Last.Reason; {
	case row.State == rivertype.JobStateRunning:
		job.State = Running
	case row.State == rivertype.JobStateCancelled && !metadata.Last.Final:
		job.State, job.Reason, job.Stopped = Unknown, reason, *row.FinalizedAt
	case row.State == rivertype.JobStateCancelled, row.State == rivertype.JobStateDiscarded:
		job.State, job.Reason, job.Stopped = Failed, cmp.Or(reason, "t2l broke down each time that it tried"), *row.FinalizedAt
	case reason == "" || row.State == rivertype.JobStateAvailable && !row.ScheduledAt.After(time.Now()):
		job.State = Queued
	case metadata.Last.Limit:
		job.State, job.Reason, job.Next = Held, reason, row.ScheduledAt
	default:
		job.State, job.Reason, job.Next = Waiting, reason, row.ScheduledAt
	}
	return job, nil
}

// Busy reports whether one of the account's jobs is running, or due within a few seconds.
func (q *Queue) Busy(ctx context.Context, account string) (busy bool, err error) {
	// River keeps a job available, and not scheduled, through a pause of under five seconds.
	err = q.db.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM river_job WHERE state IN ('available', 'running') AND queue = $1)`, queueOf(account)).Scan(&busy)
	return busy, err
}

// Retry lets a job run now.
func (q *Queue) Retry(ctx context.Context, tx *store.Tx, id int64) error {
	_, err := q.client.JobRetryTx(ctx, tx.SQL(), id)
	return err
}

// Drop removes a job that is not running.
func (q *Queue) Drop(ctx context.Context, tx *store.Tx, id int64) error {
	_, err := q.client.JobDeleteTx(ctx, tx.SQL(), id)
	if errors.Is(err, rivertype.ErrJobRunning) {
		return fmt.Errorf("job %d is running; wait until it has ended", id)
	}
	return err
}
