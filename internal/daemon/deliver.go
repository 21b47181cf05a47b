package daemon

import (
	"context"
	"errors"
	"slices"

	"t2l/internal/daemon/ledger"
	"t2l/internal/pipeline/compose"
	"t2l/letter"
	"t2l/mailbox/imap"
	"t2l/mailbox/reply"
)

// carryOut adds the new draft, then the note, and only then removes the old draft. So at whatever
// point it is cut short, the next turn finds the same reasons to do the rest.
func (j *job) carryOut(ctx context.Context, p *plan) error {
	n, surplus := j.note(*p), j.surplus(*p)
	for _, e := range j.drafts.Entries {
		if e.Key == p.label.Key && len(e.Covers) == 0 && len(p.label.Covers) > 0 {
			if err := j.ledger.Cover(ctx, e, p.label.Covers); err != nil {
				return err
			}
		}
	}
	if p.write {
		if err := j.draft(ctx, p); err != nil {
			return err
		}
	}
	var untold error
	if n != nil || p.keep != nil {
		// A note that the server refuses must not keep a false draft in Drafts.
		if untold = j.tell(ctx, n); untold != nil && !errors.Is(untold, imap.ErrRefused) {
			return untold
		}
	}
	for _, e := range surplus {
		if err := j.link.use(ctx, func(conn *imap.Conn) error { return j.ledger.Remove(ctx, conn, e) }); err != nil {
			return err
		}
		j.count(func(t *Tally) { t.Removed++ })
		j.log.Info("removed an outdated draft", "job", j.turn.Job, "thread", j.thread.ID)
	}
	return untold
}

func (j *job) draft(ctx context.Context, p *plan) error {
	if p.label.Counted {
		if err := j.budget.allowDraft(ctx); err != nil {
			return err
		}
	}
	message, err := j.compose(ctx, p.label.Kind)
	if err != nil {
		return private{err}
	}
	p.label.Job = j.turn.Job
	if err := j.link.use(ctx, func(conn *imap.Conn) (err error) {
		p.keep, err = j.ledger.Place(ctx, conn, j.folders().drafts, j.anchors, p.label, message, imap.Draft, imap.Seen)
		return err
	}); err != nil {
		return err
	}
	p.write = false
	j.count(func(t *Tally) { t.Drafts++ })
	j.log.Info("drafted", "job", j.turn.Job, "thread", j.thread.ID, "kind", p.label.Kind, "rows", len(p.label.Covers))
	return nil
}

func (j *job) compose(ctx context.Context, kind ledger.Kind) (reply.Reply, error) {
	name := string(kind) + "." + j.Format
	format, err := letter.FormatOf(name)
	if err != nil {
		return reply.Reply{}, err
	}
	draft, _, err := compose.Letter(ctx, j.pipeline, j.recalled.Findings, compose.Request{Decisions: j.recalled.Decisions, Memo: kind == ledger.Memo})
	if err != nil {
		return reply.Reply{}, err
	}
	file, err := draft.File(format)
	if err != nil && format == letter.PDF {
		// The PDF fonts lack some scripts, and a .docx holds any.
		name = string(kind) + ".docx"
		file, err = draft.File(letter.DOCX)
	}
	return draft.Reply(reply.Attachment{Name: name, Data: file}), err
}

// tell makes n the thread's one note. With nil it clears away the notes that no longer hold.
func (j *job) tell(ctx context.Context, n *note) error {
	folder := j.folders().notes
	return j.link.use(ctx, func(conn *imap.Conn) error {
		notes, err := j.ledger.Review(ctx, conn, folder, j.anchors, ledger.Note)
		if errors.Is(err, imap.ErrNoFolder) && n == nil {
			return nil
		} else if errors.Is(err, imap.ErrNoFolder) {
			err = errors.Join(err, conn.Create(ctx, folder))
		}
		if err != nil {
			return err
		}
		keep, err := j.ensureNote(ctx, conn, folder, notes, n)
		for _, e := range notes.In(ledger.Placed) {
			if err == nil && e != keep && (n != nil || !isConfirmation(e)) {
				err = j.ledger.Remove(ctx, conn, e)
			}
		}
		return err
	})
}

// ensureNote returns the entry for n, and appends it unless the user has had it. Each request has an answer of its own.
func (j *job) ensureNote(ctx context.Context, conn *imap.Conn, folder string, notes ledger.Record, n *note) (*ledger.Entry, error) {
	if n == nil {
		return nil, nil
	}
	label := ledger.Label{Kind: ledger.Note, Key: n.key(), Request: requestName(j.task), Job: j.turn.Job}
	for _, e := range slices.Concat(notes.In(ledger.Placed), notes.In(ledger.Taken)) {
		if e.Key == label.Key && (label.Request == "" || e.Request == label.Request) {
			return e, nil
		}
	}
	e, err := j.ledger.Place(ctx, conn, folder, j.anchors, label, n.message(j.Me[0], j.thread.Subject))
	if err == nil {
		j.count(func(t *Tally) { t.Notes++ })
		j.log.Info("left a note", "job", j.turn.Job, "thread", j.thread.ID, "verdict", n.verdict)
	}
	return e, err
}
