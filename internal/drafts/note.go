package drafts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"t2l/mailbox/imap"
	"t2l/mailbox/reply"
	"t2l/mailbox/thread"
)

// Notice is what a note tells the user about a thread.
type Notice struct {
	// Me is the user's address, and Verdict and Subject make the note's subject.
	Me, Verdict, Subject string
	Paragraphs           []string
	// Event tells what this job did. It is no part of the key, so that running the job again makes no second note.
	Event string
	// Request and Job are as in a Label.
	Request string
	Job     int64
}

const askAgain = "To ask for a draft, copy a message of the thread into the folder t2l/Letter or t2l/Memo. To tick or untick rows, run t2l serve."

// Confirmation is the paragraph which says that a draft was made.
func Confirmation(kind Kind) string {
	return "A reply with the " + string(kind) + " attached is in Drafts. Nothing has been sent."
}

// Tell makes n the thread's one note, and reports whether it added one. It adds none that the user has had, but each
// request has an answer of its own. With nil it clears away every note but one that only confirms a draft.
func (l *Ledger) Tell(ctx context.Context, folder string, t Thread, n *Notice) (added bool, err error) {
	l.mu.Lock()
	notes, err := l.record(ctx, folder, t, true)
	l.mu.Unlock()
	switch {
	case errors.Is(err, imap.ErrNoFolder) && n == nil:
		return false, nil
	case errors.Is(err, imap.ErrNoFolder):
		return false, errors.Join(err, l.Mailbox.Create(ctx, folder))
	case err != nil:
		return false, err
	case n == nil:
		return false, l.Remove(ctx, notes.In(Placed).Where(func(e *Entry) bool {
			return e.Key != Digest(Confirmation(Letter)) && e.Key != Digest(Confirmation(Memo))
		}))
	}
	label := Label{Kind: Note, Key: Digest(n.Paragraphs...), Request: n.Request, Job: n.Job}
	had := slices.Concat(notes.In(Placed), notes.In(Taken)).Where(func(e *Entry) bool {
		return e.Key == label.Key && (n.Request == "" || e.Request == n.Request)
	})
	if len(had) > 0 {
		return false, l.Remove(ctx, notes.In(Placed).Where(func(e *Entry) bool { return e != had[0] }))
	}
	stays, err := l.Place(ctx, folder, t, notes, label, n.message())
	if err != nil {
		return false, err
	}
	return stays.Job == n.Job, l.Remove(ctx, notes.In(Placed))
}

// message has no references, so that no mail client shows it in the thread, where a reply could quote it to the other side.
func (n *Notice) message() reply.Reply {
	paragraphs := slices.Concat(n.Paragraphs[:1], []string{n.Event}, n.Paragraphs[1:], []string{askAgain, "This note is for you alone."})
	return reply.Reply{
		From: thread.Address{Name: "t2l", Email: n.Me}, To: []thread.Address{{Email: n.Me}}, Date: time.Now(),
		Subject: n.Verdict + ": " + cmp.Or(n.Subject, "(no subject)"), Fresh: true,
		Body: strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n") + "\n",
	}
}
