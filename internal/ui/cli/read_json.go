package cli

import (
	"context"
	"errors"
	"time"

	"t2l/internal/ui/display"
	"t2l/mailbox"
	"t2l/mailbox/thread"
)

func printThreadsAsJSON(ctx context.Context, app *app, archive *mailbox.Archive) error {
	const worthWriting = 64 << 10
	meter := newMeter(app, "Decoding threads")
	defer meter.clear()
	var out readJSON
	var done int64
	for t, err := range archive.Threads(ctx) {
		if err != nil {
			return errors.Join(err, out.flush(app.out))
		}
		out.thread(t)
		if len(out.pending) >= worthWriting {
			if err := out.flush(app.out); err != nil {
				return err
			}
		}
		done++
		if !app.out.Terminal {
			meter.show(done, int64(archive.Len()))
		}
	}
	return out.flush(app.out)
}

// readJSON writes threads as lines of JSON. It does so by hand because only one core can, while the others wait.
type readJSON struct{ pending []byte }

func (j *readJSON) flush(out *display.Printer) error {
	_, err := out.Write(j.pending)
	j.pending = j.pending[:0]
	return err
}

func (j *readJSON) thread(t *thread.Thread) {
	j.text(`{"thread":`, t.ID)
	j.text(`,"subject":`, t.Subject)
	j.list(`,"warnings":`, len(t.Warnings), func(i int) { j.text("", t.Warnings[i]) })
	j.list(`,"messages":`, len(t.Messages), func(i int) { j.message(&t.Messages[i]) })
	j.literal("}\n")
}

func (j *readJSON) message(m *thread.Message) {
	j.text(`{"message_id":`, m.ID)
	j.text(`,"from":`, m.From.String())
	j.date(m.Date)
	j.text(`,"own_text":`, m.OwnText())
	if m.Unread != "" {
		j.text(`,"unread":`, m.Unread)
	}
	if len(m.Attachments) > 0 {
		j.list(`,"attachments":`, len(m.Attachments), func(i int) { j.text("", m.Attachments[i].Name) })
	}
	if len(m.History) > 0 {
		j.list(`,"history":`, len(m.History), func(i int) { j.quoted(&m.History[i]) })
	}
	j.literal("}")
}

// quoted writes an earlier message that is known only from a quotation.
func (j *readJSON) quoted(m *thread.Message) {
	j.text(`{"from":`, m.From.String())
	if !m.Date.IsZero() {
		j.date(m.Date)
	}
	j.text(`,"text":`, m.OwnText())
	j.literal("}")
}

// date writes an unknown date as empty.
func (j *readJSON) date(date time.Time) {
	j.literal(`,"date":"`)
	if !date.IsZero() {
		j.pending = date.AppendFormat(j.pending, time.RFC3339)
	}
	j.literal(`"`)
}

func (j *readJSON) list(key string, length int, item func(i int)) {
	j.literal(key)
	j.literal("[")
	for i := range length {
		if i > 0 {
			j.literal(",")
		}
		item(i)
	}
	j.literal("]")
}

func (j *readJSON) text(key, value string) {
	j.pending = display.AppendJSONString(append(j.pending, key...), value)
}

func (j *readJSON) literal(json string) { j.pending = append(j.pending, json...) }
