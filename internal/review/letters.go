package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"t2l/internal/pipeline/compose"
	"t2l/internal/store"
	"t2l/letter"
	"t2l/mailbox/reply"
)

// Version is a letter that was written, and is kept in every format that could hold it.
type Version struct {
	// Number counts a thread's letters from 1.
	Number int       `json:"number"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Form   Form      `json:"form"`
	// Wording is "template" or "model".
	Wording string `json:"wording"`
	// Items holds the ids of its rows.
	Items []string `json:"items"`
	Notes []string `json:"notes,omitempty"`
	// Missing says, by format, why the letter could not be put in it.
	Missing map[letter.Format]string `json:"missing,omitempty"`
	// Grounds is a hash of the mail and decisions that it rests on.
	Grounds   string `json:"grounds"`
	Discarded bool   `json:"discarded,omitempty"`
	// Current says that it is not discarded, and that neither the mail nor the ticked rows have changed since.
	Current bool `json:"current,omitempty"`

	serial    int64
	envelope  envelope
	decisions []Decision
}

// Kind returns "letter" or "memo".
func (l Version) Kind() string {
	if l.Form.Memo {
		return "memo"
	}
	return "letter"
}

// Write keeps the letter as a version, and so confirms its rows. With reword a model, if one is
// set, is asked for the wording. Without it, today's current version in this form is returned as it is.
func (d *Desk) Write(ctx context.Context, on Basis, form Form, reword bool) (*View, Version, error) {
	number := 0
	v, err := d.change(ctx, on, func(v *View) (change, error) {
		if same := v.written(form); same != nil && !reword {
			number = same.Number
			return change{}, nil
		}
		draft, notes, err := v.draft(ctx, form, reword)
		if err != nil {
			return change{}, err
		}
		number = len(v.Letters) + 1
		return v.keep(draft, Version{By: on.By, At: time.Now(), Form: form, Notes: notes})
	})
	if err != nil {
		return nil, Version{}, err
	}
	version, err := v.Letter(number)
	return v, version, err
}

// written returns the newest current version in a form. A letter bears its date, so only today's counts.
func (v *View) written(form Form) *Version {
	today := time.Now().Format(time.DateOnly)
	i := slices.IndexFunc(v.Letters, func(l Version) bool {
		return l.Current && digest(l.Form) == digest(form) && l.At.Local().Format(time.DateOnly) == today
	})
	if i < 0 {
		return nil
	}
	return &v.Letters[i]
}

func (v *View) keep(draft *compose.Draft, version Version) (change, error) {
	version.Wording, version.Grounds, version.Missing = draft.Wording(), v.grounds(), map[letter.Format]string{}
	files := map[letter.Format][]byte{}
	for _, format := range []letter.Format{letter.DOCX, letter.PDF, letter.Markdown, letter.HTML} {
		switch data, err := draft.File(format); {
		case err == nil:
			files[format] = data
		case format == letter.DOCX:
			return change{}, err
		default:
			version.Missing[format] = err.Error()
		}
	}
	var confirmations []Decision
	for _, item := range draft.Brief.Items() {
		version.Items = append(version.Items, item.ID)
		if row, _ := v.Row(item.ID); row.Decision == nil {
			confirmation := v.ticking(confirmed, row)
			confirmation.By, confirmation.At, confirmation.Through = version.By, version.At, lastMessage(v.Thread)
			confirmations = append(confirmations, confirmation)
		}
	}
	behind := slices.DeleteFunc(slices.Concat(v.standing.stored, confirmations), Decision.outlastsLetters)
	content, err := encode(storedLetter{version, envelopeOf(draft.Reply(reply.Attachment{})), behind})
	return change{decisions: confirmations, also: func(ctx context.Context, tx *store.Tx) error {
		return insertLetter(ctx, tx, v.Thread, content, files)
	}}, err
}

// Letter returns the version with that number.
func (v *View) Letter(number int) (Version, error) {
	if number < 1 || number > len(v.Letters) {
		return Version{}, fmt.Errorf("version %d of the letter was %w", number, ErrNotFound)
	}
	return v.Letters[len(v.Letters)-number], nil
}

// Discard sets a letter aside. The review is kept, and the version can still be seen and restored.
func (d *Desk) Discard(ctx context.Context, on Basis, number int) (*View, error) {
	return d.change(ctx, on, func(v *View) (change, error) {
		version, err := v.Letter(number)
		return change{also: version.markDiscarded(true)}, err
	})
}

// Restore brings back a letter and the decisions that it was written from. They are checked
// against the mail as it is now, so the letter is current again only if that has not changed.
func (d *Desk) Restore(ctx context.Context, on Basis, number int) (*View, error) {
	return d.change(ctx, on, func(v *View) (change, error) {
		version, err := v.Letter(number)
		waiting := slices.DeleteFunc(slices.Clone(v.standing.stored), func(d Decision) bool { return !d.outlastsLetters() })
		decisions := slices.Concat(version.decisions, waiting, []Decision{{Kind: restored, Value: fmt.Sprint(number)}})
		return change{revoke: true, decisions: decisions, also: func(ctx context.Context, tx *store.Tx) error {
			// A later letter on the same grounds would hide this one.
			for _, later := range v.Letters[:len(v.Letters)-number] {
				if later.Grounds == version.Grounds && digest(later.Form) == digest(version.Form) {
					if err := later.markDiscarded(true)(ctx, tx); err != nil {
						return err
					}
				}
			}
			return version.markDiscarded(false)(ctx, tx)
		}}, err
	})
}

// File returns a version as it was written.
func (d *Desk) File(ctx context.Context, version Version, format letter.Format) ([]byte, error) {
	if why, ok := version.Missing[format]; ok {
		return nil, fmt.Errorf("there is no .%s of this %s: %s", format, version.Kind(), why)
	}
	files, err := store.All(ctx, d.db, store.Column[[]byte], `SELECT data FROM review_files WHERE letter = $1 AND format = $2`, version.serial, string(format))
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("a file in the format %q was %w", format, ErrNotFound)
	}
	return files[0], nil
}

// Reply returns the unsent reply that carries a current version as a .docx.
func (d *Desk) Reply(ctx context.Context, version Version) (reply.Reply, error) {
	if !version.Current {
		return reply.Reply{}, refusal("that version no longer matches the mail and the ticked rows; write the letter again")
	}
	document, err := d.File(ctx, version, letter.DOCX)
	e := version.envelope
	return reply.Reply{
		From: addressesOf(e.From)[0], To: addressesOf(e.To...), Cc: addressesOf(e.Cc...),
		Subject: e.Subject, InReplyTo: e.InReplyTo, References: e.References, Date: version.At,
		Body: e.Body, Attachment: reply.Attachment{Name: version.Kind() + ".docx", Data: document},
	}, err
}
