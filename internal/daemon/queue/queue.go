// Package queue runs the daemon's jobs on River, one at a time for each account.
// A job may run more than once: it is the ledger that keeps a draft from being made twice.
package queue

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"t2l/internal/store"
)

const (
	// Attempts is how often a job is tried before it stops as failed. The pauses add up to about six hours.
	Attempts = 9
	// longestJob is a last resort. The daemon holds a job to the time that the user allows.
	longestJob = 6 * time.Hour
	forever    = -1
)

// Queue is the jobs of every account.
type Queue struct {
	db       *store.DB
	client   *river.Client[*sql.Tx]
	handlers sync.Map
}

// Open brings River's tables up to date. No job runs before Start.
func Open(ctx context.Context, db *store.DB, log *slog.Logger) (*Queue, error) {
	var driver riverdriver.Driver[*sql.Tx] = unlistening{riversqlite.New(db.SQL())}
	if db.Postgres() {
		driver = riverdatabasesql.New(db.SQL())
	}
	if err := migrate(ctx, db, driver, log); err != nil {
		return nil, fmt.Errorf("cannot set up the queue of jobs: %w", err)
	}
	q := &Queue{db: db}
	workers := river.NewWorkers()
	river.AddWorker(workers, &worker{queue: q})
	var err error
	q.client, err = river.NewClient(driver, &river.Config{
		Workers: workers, Logger: log, PollOnly: true, FetchCooldown: time.Millisecond,
		MaxAttempts: Attempts, JobTimeout: longestJob,
		CompletedJobRetentionPeriod: time.Hour, CancelledJobRetentionPeriod: forever, DiscardedJobRetentionPeriod: forever,
		// River will not start without a queue. The accounts' own come and go with their leases.
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 1, FetchPollInterval: time.Hour}},
	})
	return q, err
}

// unlistening makes an insert wake its worker directly. SQLite's listener would poll twenty times a second instead.
type unlistening struct{ *riversqlite.Driver }

func (unlistening) SupportsListener() bool     { return false }
func (unlistening) SupportsListenNotify() bool { return false }

// migrate takes one step in each transaction, as PostgreSQL needs, and each under a lock, as two daemons may start together.
func migrate(ctx context.Context, db *store.DB, driver riverdriver.Driver[*sql.Tx], log *slog.Logger) error {
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: log})
	for done := false; err == nil && !done; {
		err = db.Tx(ctx, func(tx *store.Tx) error {
			if err := tx.Lock(ctx, "schema"); err != nil {
				return err
			}
			//nolint:staticcheck // Migrate opens transactions of its own, and so cannot run under the lock.
			result, err := migrator.MigrateTx(ctx, tx.SQL(), rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{MaxSteps: 1})
			done = err == nil && len(result.Versions) == 0
			return err
		})
	}
	return err
}

// Start lets the jobs of served accounts run, until Stop.
func (q *Queue) Start(ctx context.Context) error { return q.client.Start(context.WithoutCancel(ctx)) }

// Stop returns when the outcome of every job that ran has been recorded.
func (q *Queue) Stop(ctx context.Context) error { return q.client.Stop(ctx) }

// Add stores a job for each task.
func (q *Queue) Add(ctx context.Context, tasks ...Task) error {
	const batch = 500
	for some := range slices.Chunk(tasks, batch) {
		jobs := make([]river.InsertManyParams, len(some))
		for i, task := range some {
			task.Version = taskVersion
			jobs[i] = river.InsertManyParams{Args: task, InsertOpts: &river.InsertOpts{Queue: queueOf(task.Account), Priority: task.priority()}}
		}
		if _, err := q.client.InsertMany(ctx, jobs); err != nil {
			return err
		}
	}
	return nil
}

// queueOf is a hash because River allows few characters in a name.
func queueOf(account string) string {
	return fmt.Sprintf("account_%.8x", sha256.Sum256([]byte(account)))
}

// Serve runs the account's jobs through handle until stop is called, which waits for the one in progress.
// The caller must hold the account's lease: a job that seems to be running is taken to be a dead
// daemon's, and runs again at once, as does every job that was waiting.
func (q *Queue) Serve(ctx context.Context, account string, handle Handler) (stop func() error, err error) {
	name := queueOf(account)
	_, spent := q.db.Exec(ctx, `UPDATE river_job SET state = 'discarded', finalized_at = attempted_at
		WHERE queue = $1 AND state = 'running' AND attempt >= max_attempts`, name)
	_, rescued := q.db.Exec(ctx, `UPDATE river_job SET state = 'available', scheduled_at = created_at
		WHERE queue = $1 AND state IN ('running', 'available', 'scheduled', 'retryable')`, name)
	if err := errors.Join(spent, rescued); err != nil {
		return nil, err
	}
	q.handlers.Store(account, handle)
	if err := q.client.Queues().Add(name, river.QueueConfig{MaxWorkers: 1}); err != nil {
		return nil, err
	}
	return func() error { return q.client.Queues().Remove(context.WithoutCancel(ctx), name) }, nil
}
