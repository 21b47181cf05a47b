package daemon

import (
	"cmp"
	"context"
	"errors"
	"time"

	"t2l/internal/daemon/ledger"
	"t2l/internal/daemon/queue"
	"t2l/internal/review"
	"t2l/internal/store"
	"t2l/mailbox/imap"
	"t2l/mailbox/thread"
)

// quotaRest is how long a full mailbox is left alone.
const quotaRest = 5 * time.Minute

// job is one turn at one thread.
type job struct {
	*watcher
	facts
	turn     queue.Turn
	anchors  ledger.Thread
	gathered []imap.Ref
}

// take runs a turn, and tells the queue whether a failure was the job's own.
func (w *watcher) take(ctx, duty, work context.Context, turn queue.Turn) error {
	if duty.Err() != nil {
		return &queue.Pause{For: tick, Cause: errInterrupted}
	}
	if turn.Request == "" && w.handled[imap.Ref{Folder: turn.Folder, UIDValidity: turn.UIDValidity, UID: turn.UID}] {
		return nil
	}
	defer w.lull.Reset(lull)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(work, cancel)()
	j := &job{watcher: w, turn: turn, facts: facts{policy: policy{w.Watch, w.Me}, task: turn.Task}}
	err := w.budget.excuse(j.run(ctx))
	switch {
	case err == nil:
		return nil
	case errors.As(err, new(*queue.Pause)), errors.Is(err, queue.ErrUnknown):
	case duty.Err() != nil, errors.Is(err, ledger.ErrDeposed), errors.As(err, new(unreachable)):
		return &queue.Pause{For: tick, Cause: errInterrupted}
	case errors.Is(err, imap.ErrQuota):
		err = &queue.Pause{For: quotaRest, Cause: err}
	case turn.Last && turn.Request != "":
		err = errors.Join(err, j.answer(ctx, "t2l tried several times, and failed: "+err.Error()+"."))
	}
	j.logFailure(err)
	return err
}

var errInterrupted = errors.New("the daemon stopped, or lost the server, before the job was done")

// private is an error whose text may quote the mail. t2l status shows it, and the log does not.
type private struct{ error }

func (p private) Unwrap() error { return p.error }

func (j *job) logFailure(err error) {
	log, cause := j.log.With("job", j.turn.Job), err.Error()
	if errors.As(err, new(private)) {
		cause = "the thread could not be read or its letter written; t2l status says why"
	}
	if pause, paused := errors.AsType[*queue.Pause](err); paused {
		log.Warn("job put off", "for", pause.For.Round(time.Second), "error", pause.Cause)
	} else if j.turn.Last || errors.Is(err, queue.ErrUnknown) {
		log.Error("job stopped; see t2l status", "error", cause)
	} else {
		log.Warn("job failed, and will be tried again", "error", cause)
	}
}

func (j *job) run(ctx context.Context) error {
	if err := j.gather(ctx); err != nil {
		return err
	}
	if j.thread == nil {
		j.log.Debug("the mail is gone", "job", j.turn.Job)
		return j.answer(ctx, "No mail was found for the request. Drafts, junk, deleted mail and t2l's own messages never count.")
	}
	if err := j.link.use(ctx, func(conn *imap.Conn) (err error) {
		j.drafts, err = j.ledger.Review(ctx, conn, j.folders().drafts, j.anchors, ledger.Letter, ledger.Memo)
		return err
	}); err != nil {
		return err
	}
	// A draft that stands is kept true, whatever the settings now say.
	if why := j.ignores(j.thread); why != "" && j.task.Request == "" && len(j.drafts.In(ledger.Placed)) == 0 {
		j.log.Debug("ignored", "job", j.turn.Job, "reason", why)
		return nil
	}
	if err := j.examine(ctx); err != nil {
		return err
	}
	p := j.plan()
	err := j.carryOut(ctx, &p)
	if err != nil && p.write {
		p.outcome, p.reason = store.Pending, err.Error()
	}
	if err = errors.Join(err, j.save(ctx, p)); err != nil {
		return err
	}
	j.count(func(t *Tally) { t.Threads++ })
	j.log.Debug("examined", "job", j.turn.Job, "thread", j.thread.ID, "outcome", p.outcome)
	if p.unknown == nil {
		j.markHandled()
	} else if p.unknown.Job == j.turn.Job {
		return queue.ErrUnknown
	}
	return nil
}

func (j *job) markHandled() {
	const most = 20_000
	if len(j.handled) > most {
		clear(j.handled)
	}
	for _, ref := range j.gathered {
		j.handled[ref] = true
	}
}

// examine finds the rows, and lays over them what people have decided.
func (j *job) examine(ctx context.Context) error {
	found, err := j.pipeline.Examine(ctx, j.thread)
	if err != nil {
		return err
	}
	if j.recalled, err = review.Recall(ctx, j.db, j.pipeline, found); err != nil {
		return private{err}
	}
	decided, err := j.recalled.Findings.Decided(j.recalled.Decisions)
	if err != nil {
		return private{err}
	}
	j.rows = decided.Report.Rows()
	return nil
}

// save keeps the thread for the review and the list of commitments.
func (j *job) save(ctx context.Context, p plan) error {
	err := j.db.Tx(ctx, func(tx *store.Tx) error {
		if len(j.rows) == 0 || isBulk(j.thread) && p.keep == nil && j.task.Request == "" {
			return tx.ForgetThread(ctx, j.Name, j.thread)
		}
		return tx.SaveThread(ctx, &store.Examined{
			Listing: store.Listing{Account: j.Name, Examined: time.Now(), Outcome: p.outcome, Reason: p.reason},
			Me:      j.Me, Thread: j.thread, Result: j.recalled.Findings.Result,
		})
	})
	// t2l list does this too, so a failure loses nothing, and may be about another thread.
	if err == nil && review.Relist(ctx, j.db) != nil {
		j.log.Warn("cannot bring the list of commitments up to date; t2l list says why")
	}
	return err
}

// answer tells the user why a request came to nothing. It does nothing for a job that is no request.
func (j *job) answer(ctx context.Context, text string) error {
	if j.task.Request == "" {
		return nil
	}
	if j.thread == nil {
		id := cmp.Or(j.task.MessageID, requestName(j.task))
		j.thread = &thread.Thread{ID: id, Subject: j.task.Subject, Messages: []thread.Message{{ID: id}}}
		j.anchors = ledger.ThreadOf(j.thread)
	}
	return j.tell(ctx, &note{verdict: "No draft", paragraphs: []string{text}})
}
