package mailbox

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync"
	"time"

	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/mime"
	"t2l/mailbox/internal/source"
	"t2l/mailbox/internal/zone"
	"t2l/mailbox/thread"
)

// batchSize is about how many bytes of mail a goroutine decodes at a time.
const batchSize = 256 << 10

type batch struct {
	threads []*thread.Thread
	err     error
}

// Threads decodes the threads on every core, and yields them in the order of Summaries.
// It works only a little ahead of its caller. An error ends the sequence.
func (a *Archive) Threads(ctx context.Context) iter.Seq2[*thread.Thread, error] {
	return func(yield func(*thread.Thread, error) bool) {
		var workers sync.WaitGroup
		defer workers.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var pending []chan batch
		for rest := a.threads; len(rest) > 0 || len(pending) > 0; pending = pending[1:] {
			for len(rest) > 0 && len(pending) < 4*runtime.GOMAXPROCS(0) {
				next, done := rest[:batchLength(rest)], make(chan batch, 1)
				rest, pending = rest[len(next):], append(pending, done)
				workers.Go(func() { done <- a.decodeBatch(ctx, next) })
			}
			decoded := <-pending[0]
			if err := cmp.Or(decoded.err, ctx.Err()); err != nil {
				yield(nil, err)
				return
			}
			for _, t := range decoded.threads {
				if !yield(t, nil) {
					return
				}
			}
		}
	}
}

func batchLength(threads []conversation) (length int) {
	for size := int64(0); length < len(threads) && size < batchSize; length++ {
		for _, entry := range threads[length].messages {
			size += entry.Size
		}
	}
	return length
}

func (a *Archive) decodeBatch(ctx context.Context, conversations []conversation) batch {
	b := batch{threads: make([]*thread.Thread, len(conversations))}
	for i := 0; i < len(conversations) && b.err == nil; i++ {
		b.threads[i], b.err = a.decode(ctx, &conversations[i])
	}
	return b
}

func (a *Archive) decode(ctx context.Context, c *conversation) (*thread.Thread, error) {
	t := &thread.Thread{ID: c.messages[0].ID, Subject: c.subject(), Messages: make([]thread.Message, len(c.messages))}
	bodies := make([]zone.Body, len(c.messages))
	for i, entry := range c.messages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m := a.decodeMessage(entry)
		a.checkCopies(entry, &m)
		if i > 0 && isDatedBefore(&m.Message, &t.Messages[i-1]) {
			m.Doubts = append(m.Doubts, "it is dated before the message that it answers, so one of their clocks is wrong")
		}
		m.ID, m.FromOutside = entry.ID, entry.Marks&header.Impostor != 0 || m.Header.FromOutside(entry.Marks&header.Sent != 0)
		t.Messages[i], bodies[i] = m.Message, m.Body
		if m.Unread != "" {
			t.Warnings = append(t.Warnings, fmt.Sprintf("Could not fully read the message %s: %s.", describe(&m.Message), m.Unread))
		}
		for _, doubt := range m.Doubts {
			t.Warnings = append(t.Warnings, fmt.Sprintf("About the message %s: %s.", describe(&m.Message), doubt))
		}
	}
	t.Warnings = append(t.Warnings, c.omitted.warning()...)
	zone.Apply(t, bodies)
	return t, nil
}

// isDatedBefore allows a day, which a wrong time zone explains.
func isDatedBefore(reply, previous *thread.Message) bool {
	return !reply.Date.IsZero() && previous.Date.Sub(reply.Date) > 24*time.Hour
}

func (a *Archive) decodeMessage(entry *source.Entry) mime.Message {
	size := entry.Size
	if size > limit.Message {
		size = limit.Header
	}
	if size > batchSize {
		_ = a.memory.Acquire(context.Background(), size) // fails only with its context
		defer a.memory.Release(size)
	}
	raw, err := entry.Read(size)
	if err != nil {
		return unreadMessage(entry, fmt.Sprintf("%v; run the command again", err))
	}
	if size < entry.Size {
		h, _ := header.Parse(raw)
		m := mime.Message{Message: mime.Envelope(&h)}
		m.Unread = fmt.Sprintf("it is larger than the limit of %d MB; save it again without its attachments", limit.Message>>20)
		return m
	}
	m := mime.Decode(raw)
	switch {
	case !m.Date.Equal(entry.Date) || m.Subject != entry.Subject:
		return unreadMessage(entry, cmp.Or(m.Unread, "the file has changed; run the command again"))
	case entry.CutShort:
		m.Unread = cmp.Or(m.Unread, "its file is damaged or cut short")
	case entry.Marks&header.Own != 0:
		m.Body, m.Doubts = zone.Body{}, nil
	case !isEvidence(entry):
		m.Unread = cmp.Or(m.Unread, "it is a draft that was never sent, so its words commit nobody")
	}
	return m
}

// unreadMessage is all that the index knows of a message.
func unreadMessage(entry *source.Entry, reason string) mime.Message {
	return mime.Message{Message: thread.Message{From: entry.From(), Date: entry.Date, Subject: entry.Subject, Unread: reason}}
}

func describe(m *thread.Message) string {
	if m.Date.IsZero() {
		return "from " + senderOf(m.From)
	}
	return "from " + senderOf(m.From) + m.Date.Format(" of 2 January 2006, 15:04")
}

func senderOf(from thread.Address) string { return cmp.Or(from.String(), "an unknown sender") }
