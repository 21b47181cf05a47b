// Package review is the human gate's memory: what people decided about a thread, what agents
// proposed, what a model found, and each letter that was written.
//
// It holds no rule about what may be ticked or written. Every decision is put to package verify,
// when it is made and each time that it is applied again. A decision that no longer holds becomes
// a [Notice], and is never dropped in silence. Only [Desk.AskModel] and [Desk.Write] call a model.
package review

import (
	"cmp"
	"context"
	"errors"
	"os/user"
	"slices"
	"time"

	"t2l/extract"
	"t2l/internal/pipeline"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
	"t2l/mailbox/thread"
	"t2l/verify"
)

type refusal string

func (r refusal) Error() string        { return string(r) }
func (r refusal) Is(target error) bool { return target == verify.ErrRefused }

var (
	// ErrStale is the refusal of a decision that was made on a view that is no longer current.
	ErrStale error = refusal("this review has changed since it was shown, so nothing was done; look at it again")
	// ErrNotFound matches the error for a thread or letter that does not exist.
	ErrNotFound = errors.New("not found")
)

// Desk holds the reviews of some mail. It is safe for concurrent use, and several processes may share its store.
type Desk struct {
	db       *store.DB
	pipeline *pipeline.Pipeline
	shelf    *shelf
	examined recent[*pipeline.Findings]
}

// New returns a desk for the threads of the sources. It reads no message.
func New(db *store.DB, p *pipeline.Pipeline, sources Sources) *Desk {
	return &Desk{db: db, pipeline: p, shelf: newShelf(db, sources)}
}

// Basis says who acts, and on which view.
type Basis struct {
	Thread, Revision, By string
}

// Reviewer names the person at the keyboard: by the name on their letters, their address, or their login.
func (d *Desk) Reviewer() string {
	s := d.pipeline.Settings
	if s.Letter.Name != "" {
		return s.Letter.Name
	}
	if len(s.Me) == 1 {
		return s.Me[0]
	}
	if account, err := user.Current(); err == nil && account.Username != "" {
		return account.Username
	}
	return "the user"
}

// Model returns the name of the model that may be asked, or "".
func (d *Desk) Model() string {
	if d.pipeline.Model == nil {
		return ""
	}
	return d.pipeline.Settings.Model.Name
}

// Open returns a thread's review. Its rows come from a stored result if there is one for exactly
// this mail, and otherwise from an engine that costs nothing.
func (d *Desk) Open(ctx context.Context, threadID string) (*View, error) {
	m, err := d.shelf.mail(ctx, threadID)
	if err != nil {
		return nil, err
	}
	p := d.pipeline
	if len(m.me) > 0 && !hasCorrespondent(m.thread, p.Settings.Me) {
		p = withMe(p, m.me)
	}
	asked, err := readResult(ctx, d.db, fingerprint(m.thread))
	if err != nil {
		return nil, err
	}
	found, err := d.findings(ctx, p, m.thread, cmp.Or(asked, m.result))
	if err != nil {
		return nil, err
	}
	log, err := readLog(ctx, d.db, m.thread)
	if err != nil {
		return nil, err
	}
	letters, err := readLetters(ctx, d.db, m.thread)
	if err != nil {
		return nil, err
	}
	v, err := newView(p, found, log, letters)
	if err == nil {
		v.Asked = asked != nil
		d.shelf.note(v)
	}
	return v, err
}

func withMe(p *pipeline.Pipeline, me []string) *pipeline.Pipeline {
	other := *p
	other.Settings.Me = me
	return &other
}

func (d *Desk) findings(ctx context.Context, p *pipeline.Pipeline, t *thread.Thread, stored *extract.Result) (*pipeline.Findings, error) {
	if stored != nil {
		return p.Verify(t, *stored), nil
	}
	if found, ok := d.examined.get(t.ID); ok && found.Thread == t {
		return found, nil
	}
	free := *p
	if p.Model != nil {
		free.Engine = extract.NewBuiltin()
	}
	found, err := free.Examine(ctx, t)
	if err == nil {
		d.examined.put(t.ID, found)
	}
	return found, err
}

// AskModel has the model find the rows, and keeps its answer. Decisions stand.
func (d *Desk) AskModel(ctx context.Context, threadID string) (*View, error) {
	if d.pipeline.Model == nil {
		return nil, errors.New("no model is set; name one in T2L_MODEL, and its endpoint in OPENAI_BASE_URL")
	}
	m, err := d.shelf.mail(ctx, threadID)
	if err != nil {
		return nil, err
	}
	result, err := d.pipeline.Engine.Extract(ctx, m.thread)
	if err != nil {
		return nil, err
	}
	// An answer has been paid for, and is kept even if the caller has gone.
	if err := writeResult(context.WithoutCancel(ctx), d.db, fingerprint(m.thread), result); err != nil {
		return nil, err
	}
	if err := commitments.Outdate(context.WithoutCancel(ctx), d.db, m.thread); err != nil {
		return nil, err
	}
	return d.Open(ctx, threadID)
}

// ForgetModel drops the answer that AskModel kept for this mail. Decisions stand.
func (d *Desk) ForgetModel(ctx context.Context, on Basis) (*View, error) {
	return d.change(ctx, on, func(v *View) (change, error) {
		return change{also: func(ctx context.Context, tx *store.Tx) error {
			_, err := tx.Exec(ctx, `DELETE FROM review_results WHERE fingerprint = $1`, fingerprint(v.Thread))
			return err
		}}, nil
	})
}

// change is what one step of a review stores.
type change struct {
	// revoke ends every earlier decision.
	revoke    bool
	decisions []Decision
	// also runs in the same transaction.
	also func(context.Context, *store.Tx) error
}

// change stores what a person's step makes of the current view, unless they were looking at another.
func (d *Desk) change(ctx context.Context, on Basis, step func(*View) (change, error)) (*View, error) {
	return d.commit(ctx, on.Thread, on.By, func(v *View) (change, error) {
		if v.Revision != on.Revision {
			return change{}, ErrStale
		}
		return step(v)
	})
}

func (d *Desk) commit(ctx context.Context, threadID, by string, step func(*View) (change, error)) (*View, error) {
	if by == "" {
		return nil, errors.New("a decision needs the name of whoever makes it")
	}
	v, err := d.Open(ctx, threadID)
	if err != nil {
		return nil, err
	}
	c, err := step(v)
	if err != nil {
		return nil, err
	}
	for i := range c.decisions {
		if decision := &c.decisions[i]; decision.By == "" {
			decision.By, decision.At, decision.Through = by, time.Now(), lastMessage(v.Thread)
		}
	}
	if err := d.db.Tx(ctx, func(tx *store.Tx) error { return c.store(ctx, tx, v) }); err != nil {
		return nil, err
	}
	if v, err = d.Open(ctx, threadID); err != nil {
		return nil, err
	}
	_ = Relist(ctx, d.db) // The decision stands. A list tries again, and reports the failure.
	return v, writeProgress(ctx, d.db, v)
}

func (c change) store(ctx context.Context, tx *store.Tx, v *View) error {
	if err := tx.Lock(ctx, "reviews"); err != nil {
		return err
	}
	log, err := readLog(ctx, tx, v.Thread)
	if err != nil {
		return err
	}
	if !slices.Equal(serials(log), serials(v.Log)) {
		return ErrStale
	}
	if err := commitments.Outdate(ctx, tx, v.Thread); err != nil {
		return err
	}
	if c.revoke {
		if err := revoke(ctx, tx, log); err != nil {
			return err
		}
	}
	if err := appendLog(ctx, tx, v.Thread, c.decisions); err != nil || c.also == nil {
		return err
	}
	return c.also(ctx, tx)
}

// serials identifies the decisions of people in a log.
func serials(log []Decision) []int64 {
	var list []int64
	for _, d := range log {
		if d.Kind != proposed {
			list = append(list, d.serial)
		}
	}
	return list
}
