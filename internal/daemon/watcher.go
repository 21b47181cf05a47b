package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"t2l/internal/daemon/ledger"
	"t2l/internal/daemon/queue"
	"t2l/internal/pipeline"
	"t2l/internal/store"
	"t2l/mailbox/imap"
)

const (
	// settleWait is how long a server gets to finish an APPEND whose answer was lost.
	settleWait = 2 * time.Second
	// renewIdle is well within the ten minutes after which Microsoft 365 stops notifying.
	renewIdle = 4 * time.Minute
	// mostIdlers leaves the user's mail clients their share of the server's connections. Other folders are polled.
	mostIdlers = 2
	// longestBackOff is the longest pause between attempts to reach a server.
	longestBackOff = 5 * time.Minute
)

// watcher serves one account, in one shift for each time that this daemon holds its lease.
type watcher struct {
	Account
	db       *store.DB
	jobs     *queue.Queue
	log      *slog.Logger
	pipeline *pipeline.Pipeline
	budget   *budget
	lull     *time.Timer
	once     bool
	// since is cleared when the backlog has been queued.
	since time.Time

	// These are made anew for each shift.
	owner   string
	gate    *gate
	link    *link
	ledger  *ledger.Ledger
	scanner *scanner
	// handled holds the mail that jobs have lately dealt with, so that a burst in one thread is gathered once.
	handled map[imap.Ref]bool

	// mu guards what the scanner and the jobs share.
	mu     sync.Mutex
	layout layout
	tally  Tally
	health Health
	detail string
}

func newWatcher(d *daemon, account Account) (w *watcher, err error) {
	w = &watcher{
		Account: account, db: d.DB, jobs: d.jobs, log: d.Log.With("account", account.Name),
		lull: d.lull, once: d.Once, since: d.Since, tally: Tally{Account: account.Name},
	}
	w.budget = &budget{db: d.DB, account: account.Name, limits: account.Watch, log: w.log, now: time.Now}
	w.pipeline, err = pipeline.New(account.Settings, pipeline.Hooks{Allow: w.budget.allow, OnCall: w.budget.spend})
	if err == nil {
		w.pipeline.State = w.db
	}
	return w, err
}

// halt is a failure that trying again cannot mend, and might make worse.
type halt struct{ error }

func (h halt) Unwrap() error { return h.error }

// shift serves the account until duty ends. The job then in progress may go on until work ends.
func (w *watcher) shift(duty, work context.Context) (err error) {
	duty, end := context.WithCancelCause(duty)
	defer end(nil)
	if err := w.signOn(duty); err != nil {
		w.log.Error("cannot take up the account", "error", err)
		return errors.Join(err, sleep(duty, tick))
	}
	w.gate = &gate{dial: w.Dial, end: end, failing: func(err error) { w.fail(duty, err) }}
	// On a first run a failure is more likely a mistake in the settings than an outage.
	w.gate.patient.Store(!w.once && !w.scanner.started.IsZero())
	w.link, w.handled = &link{gate: w.gate}, map[imap.Ref]bool{}
	w.ledger = ledger.New(w.db, w.Name, w.owner, settleWait)
	var helpers sync.WaitGroup
	helpers.Go(func() { w.beat(duty) })
	err = w.serve(duty, work, &helpers)
	if cause := context.Cause(duty); cause != nil {
		err = cause
	}
	end(nil)
	helpers.Wait()
	w.link.close()
	w.signOff(context.WithoutCancel(duty), err)
	return err
}

// signOn deposes any earlier holder of the lease that has yet to notice.
func (w *watcher) signOn(ctx context.Context) (err error) {
	w.owner, w.health, w.layout = rand.Text(), Starting, layout{}
	if _, err := w.db.Exec(ctx, `INSERT INTO watched_accounts (name, owner, health, beat) VALUES ($1, $2, $3, $4)
		ON CONFLICT (name) DO UPDATE SET owner = $2, health = $3, detail = '', beat = $4`, w.Name, w.owner, string(Starting), store.Time(time.Now())); err != nil {
		return err
	}
	w.scanner, err = newScanner(ctx, w)
	return err
}

func (w *watcher) serve(duty, work context.Context, helpers *sync.WaitGroup) (err error) {
	if err := w.scan(duty, work); err != nil {
		return err
	}
	stop, err := w.jobs.Serve(duty, w.Name, func(ctx context.Context, turn queue.Turn) error { return w.take(ctx, duty, work, turn) })
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()
	if w.once {
		return w.drain(duty)
	}
	w.gate.patient.Store(true)
	bell := make(chan struct{}, 1)
	for i := range mostIdlers {
		helpers.Go(func() { w.idle(duty, i, bell) })
	}
	w.log.Info("watching", "folders", w.folders().watched, "drafts", w.folders().drafts)
	for err == nil {
		select {
		case <-bell:
		case <-time.After(w.Watch.Poll.Duration):
		case <-duty.Done():
			return duty.Err()
		}
		err = w.scan(duty, work)
	}
	return err
}

// scan tries until it succeeds, for as long as the gate is patient. Its commands outlast duty,
// because cancelling one would close the connection that the job in progress is using.
func (w *watcher) scan(duty, work context.Context) error {
	for failures := 0; ; failures++ {
		err := w.link.use(duty, func(conn *imap.Conn) error { return w.scanner.scan(work, conn) })
		switch {
		case duty.Err() != nil:
			return duty.Err()
		case err == nil:
			w.report(duty, Watching, "")
			return nil
		case errors.Is(err, ledger.ErrDeposed):
			return err
		case w.gate.givesUpAfter(failures + 1):
			return halt{err}
		}
		w.fail(duty, err)
		_ = sleep(duty, backOff(failures, longestBackOff))
	}
}

// drain waits for the jobs that are due, and then looks once more for an APPEND that came late.
func (w *watcher) drain(ctx context.Context) error {
	for {
		busy, err := w.jobs.Busy(ctx, w.Name)
		if err != nil {
			return err
		} else if !busy {
			return w.link.persist(ctx, func(conn *imap.Conn) error { return w.ledger.Settle(ctx, conn) })
		}
		if err := sleep(ctx, 25*time.Millisecond); err != nil {
			return err
		}
	}
}

// idle rings the bell when the nth watched folder changes. Polling stands behind it, so its failures are only logged.
func (w *watcher) idle(ctx context.Context, n int, bell chan<- struct{}) {
	own := &link{gate: w.gate, optional: true}
	defer own.close()
	var known imap.Status
	for failures := 0; ctx.Err() == nil; {
		watched := w.folders().watched
		if n >= len(watched) {
			_ = sleep(ctx, w.Watch.Poll.Duration)
			continue
		}
		err := own.use(ctx, func(conn *imap.Conn) (err error) {
			known, err = conn.Wait(ctx, watched[n], known, renewIdle)
			return err
		})
		select {
		case bell <- struct{}{}:
		default:
		}
		if err == nil || ctx.Err() != nil {
			failures = 0
			continue
		}
		w.log.Debug("IDLE failed", "folder", watched[n], "error", err)
		_ = sleep(ctx, backOff(failures, longestBackOff))
		failures++
	}
}

func (w *watcher) folders() layout {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.layout
}

func (w *watcher) count(add func(*Tally)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	add(&w.tally)
}
