// Package daemon watches mailboxes, and keeps in Drafts one current reply for each thread that earns a letter.
//
// Each account is served by the one daemon that holds its lease. New mail becomes a job, and a job
// brings one thread's draft and note in line with the mail as it stands, so running it again is harmless.
// Nothing is sent, and no mail text reaches the log.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"t2l/internal/daemon/lease"
	"t2l/internal/daemon/queue"
	"t2l/internal/store"
)

// Config is what a run needs.
type Config struct {
	// State is the folder or URL of the store.
	State    string
	Accounts []Account
	Log      *slog.Logger
	// Once catches up and returns.
	Once bool
	// Since, unless zero, also takes in the backlog from that time.
	Since time.Time
	// Listen, unless empty, is the address of the health and metrics endpoints.
	Listen string
}

const (
	// tick is how often leases are looked at.
	tick = time.Second
	// grace is how long the job in progress may take to end at a shutdown.
	grace = 10 * time.Second
	// freeMemoryAfter is how long after the last job its memory goes back to the system. Go would keep it for minutes.
	freeMemoryAfter = 5 * time.Second
	// handover is how long a single run waits for a lease. That of a killed daemon is free well within it.
	handover = 3 * time.Second
)

// Run watches until ctx ends, or with Once until it has caught up, and says what it did for each account.
// It fails when no account can go on without a person.
func Run(ctx context.Context, config Config) ([]Tally, error) {
	db, err := openState(ctx, config)
	if err != nil {
		return nil, err
	}
	defer db.Close() //nolint:errcheck // every write has been committed
	jobs, err := queue.Open(ctx, db, quietened(config.Log))
	if err != nil {
		return nil, err
	}
	d := &daemon{Config: config, db: db, jobs: jobs, began: time.Now(), ended: make(chan *assignment, len(config.Accounts))}
	d.freeMemory = time.AfterFunc(freeMemoryAfter, debug.FreeOSMemory)
	defer d.freeMemory.Stop()
	for _, account := range config.Accounts {
		w, err := newWatcher(d, account)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", account.Name, err)
		}
		d.assignments = append(d.assignments, &assignment{watcher: w})
	}
	if config.Listen != "" {
		stop, err := d.serveEndpoints(ctx)
		if err != nil {
			return nil, err
		}
		defer stop()
	}
	if err := jobs.Start(ctx); err != nil {
		return nil, err
	}
	err = d.supervise(ctx)
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := jobs.Stop(stopping); err != nil {
		config.Log.Warn("the last job was not recorded as done, and will run again", "error", err)
	}
	return d.tallies(context.WithoutCancel(ctx), err)
}

type daemon struct {
	Config
	db          *store.DB
	jobs        *queue.Queue
	began       time.Time
	assignments []*assignment
	// ended receives each assignment whose run is over.
	ended      chan *assignment
	freeMemory *time.Timer
}

// assignment is an account, and how this daemon stands to it.
type assignment struct {
	*watcher
	// held says that this daemon has the lease, and announced that it has said that it has not.
	held, announced bool
	// leave ends the run gracefully, and abort at once. Both are nil between runs.
	leave, abort context.CancelFunc
	// err is why the last run ended by itself.
	err error
	// done is an assignment that starts no further run: it has caught up, or needs a person.
	done bool
}

// supervise outlasts a database that goes away.
func (d *daemon) supervise(ctx context.Context) error {
	var offered []string
	for _, account := range d.Accounts {
		if !d.Once {
			offered = append(offered, account.Name)
		}
	}
	for failures := 0; ; failures++ {
		leases, err := lease.Open(ctx, d.db, offered)
		if err == nil {
			failures, err = 0, d.runAccounts(ctx, leases)
			d.abortAll()
			err = errors.Join(err, leases.Close())
		}
		if err == nil || d.Once || ctx.Err() != nil {
			return err
		}
		d.Log.Error("lost touch with the state, and stopped every account until it is back", "error", err)
		if err := sleep(ctx, backOff(failures, 30*time.Second)); err != nil {
			return err
		}
	}
}

// runAccounts starts and ends the accounts' runs until none is left.
func (d *daemon) runAccounts(ctx context.Context, leases lease.Manager) error {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for stop := ctx.Done(); ; {
		share, err := leases.Share(ctx)
		if err != nil {
			return err
		}
		finished := true
		for _, a := range d.assignments {
			if err := d.adjust(ctx, leases, a, ctx.Err() == nil && (d.Once || share[a.Name])); err != nil {
				return err
			}
			finished = finished && a.abort == nil && (a.done || ctx.Err() != nil)
		}
		if finished {
			return nil
		}
		select {
		case a := <-d.ended:
			d.finish(a)
		case <-stop:
			stop = nil
		case <-ticker.C:
		}
	}
}

func (d *daemon) adjust(ctx context.Context, leases lease.Manager, a *assignment, wanted bool) (err error) {
	switch {
	case a.abort != nil:
		if !wanted {
			a.leave()
		}
	case a.held && (!wanted || d.Once):
		a.held = false
		return leases.Release(ctx, a.Name)
	case !wanted:
	case a.done:
		// The lease is kept, so that no other daemon tries the same wrong password.
		a.done = d.Once || !a.wasResumed(ctx)
	case a.held:
		d.start(ctx, a)
	default:
		a.held, err = leases.Take(ctx, a.Name)
		if a.held {
			d.start(ctx, a)
		} else if d.Once {
			a.done = time.Since(d.began) > handover
			a.tally.Elsewhere = a.done
		} else if !a.announced && time.Since(d.began) > handover {
			a.announced = true
			a.log.Info("another t2l watch serves this account; standing by")
		}
	}
	return err
}

func (d *daemon) start(ctx context.Context, a *assignment) {
	finishing, abort := context.WithCancel(context.WithoutCancel(ctx))
	watching, leave := context.WithCancel(finishing)
	context.AfterFunc(watching, func() { time.AfterFunc(grace, abort) })
	a.leave, a.abort = leave, abort
	go func() {
		a.err = a.run(watching, finishing)
		if watching.Err() != nil {
			a.err = context.Canceled
		}
		d.ended <- a
	}()
}

func (d *daemon) finish(a *assignment) {
	a.abort()
	a.leave, a.abort = nil, nil
	a.done = d.Once || errors.As(a.err, new(halt))
}

func (d *daemon) abortAll() {
	running := 0
	for _, a := range d.assignments {
		a.held = false
		if a.abort != nil {
			a.abort()
			running++
		}
	}
	for range running {
		d.finish(<-d.ended)
	}
}

// backOff doubles from a quarter of a second.
func backOff(failures int, longest time.Duration) time.Duration {
	return min(time.Second/4<<min(failures, 20), longest)
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

// quietened passes on only River's warnings. The daemon logs each job itself.
func quietened(log *slog.Logger) *slog.Logger { return slog.New(warningsOnly{log.Handler()}) }

type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
