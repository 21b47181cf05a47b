// Package saveddraft puts a reply that a person asked for into Drafts, once for a set of ticked rows.
// It keeps no state: the draft's Message-ID is made from the rows, and is looked for first.
package saveddraft

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-message/mail"

	"t2l/internal/pipeline/compose"
	"t2l/mailbox/imap"
	"t2l/mailbox/reply"
)

// Saved says where a draft is.
type Saved struct {
	Folder string
	// Already says that it was there before, and nothing was added.
	Already bool
	// Others counts t2l's other drafts for the thread, which are left alone.
	Others int
}

// ErrNoDrafts means that the account has no Drafts folder that t2l can recognise.
var ErrNoDrafts = errors.New(`cannot find the Drafts folder; create it in your mail client, or give its name as drafts = "…" in the account's settings`)

// Save leaves the draft's reply in Drafts, unless it is there already.
func Save(ctx context.Context, conn *imap.Conn, draft *compose.Draft, attachment reply.Attachment) (Saved, error) {
	message := draft.Reply(attachment)
	message.MessageID = messageID(draft, message)
	var raw bytes.Buffer
	if err := reply.Write(&raw, message); err != nil {
		return Saved{}, err
	}
	folders, err := conn.Folders(ctx)
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{Folder: folders.Named(imap.Drafts)}
	if saved.Folder == "" {
		return saved, ErrNoDrafts
	}
	earlier, err := others(ctx, conn, saved.Folder, message)
	if err != nil {
		return saved, err
	}
	same, err := copies(ctx, conn, saved.Folder, message.MessageID)
	if saved.Already, saved.Others = len(same) > 0, len(earlier); err != nil || saved.Already {
		return saved, err
	}
	// The daemon names its drafts in its own way, but the covering note lists the rows.
	if saved.Already, err = anySays(ctx, conn, earlier, message.Body); err != nil {
		return saved, err
	} else if saved.Already {
		saved.Others--
		return saved, nil
	}
	ref, err := conn.Append(ctx, saved.Folder, raw.Bytes(), imap.Draft, imap.Seen)
	if errors.Is(err, imap.ErrRefused) {
		return saved, err
	} else if err != nil {
		return saved, fmt.Errorf("%w. The draft may have arrived all the same; a second run looks for it first", err)
	}
	// Another run may have looked at the same time. The later draft gives way.
	if same, err = copies(ctx, conn, saved.Folder, message.MessageID); err == nil && len(same) > 0 && same[0].UID < ref.UID {
		saved.Already = true
		return saved, conn.Remove(ctx, ref)
	}
	return saved, nil
}

// copies returns a draft's, in the order of their arrival.
func copies(ctx context.Context, conn *imap.Conn, folder, id string) ([]imap.Message, error) {
	found, err := conn.Find(ctx, folder, "Message-ID", id)
	return slices.DeleteFunc(found, func(m imap.Message) bool { return m.Has(imap.Deleted) }), err
}

// others returns t2l's other answers to a draft's thread.
func others(ctx context.Context, conn *imap.Conn, folder string, message reply.Reply) ([]imap.Message, error) {
	found, err := conn.Find(ctx, folder, "X-T2L", "")
	return slices.DeleteFunc(found, func(m imap.Message) bool {
		parent := strings.Trim(m.Field("In-Reply-To"), "<> ")
		return m.Has(imap.Deleted) || m.ID == message.MessageID || parent != message.InReplyTo && !slices.Contains(message.References, parent)
	}), err
}

// anySays reports whether any of the drafts has that covering note.
func anySays(ctx context.Context, conn *imap.Conn, drafts []imap.Message, note string) (bool, error) {
	refs := make([]imap.Ref, len(drafts))
	for i, m := range drafts {
		refs[i] = m.Ref
	}
	whole, err := conn.Fetch(ctx, refs...)
	return slices.ContainsFunc(whole, func(m imap.Message) bool { return slices.Equal(firstWords(m.Raw), strings.Fields(note)) }), err
}

// firstWords returns those of a message's first part, or none if it cannot be read.
func firstWords(raw []byte) []string {
	parts, err := mail.CreateReader(bytes.NewReader(raw))
	if err != nil {
		return nil
	}
	first, err := parts.NextPart()
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(first.Body)
	return strings.Fields(string(text))
}

var plainDomain = regexp.MustCompile(`^[a-z0-9.-]+$`)

// messageID needs no thread id, which a merge can change: a row's id names its message.
func messageID(draft *compose.Draft, message reply.Reply) string {
	var rows []string
	for _, item := range draft.Brief.Items() {
		rows = append(rows, item.ID)
	}
	if slices.Sort(rows); len(rows) == 0 {
		rows = []string{message.InReplyTo}
	}
	_, domain, _ := strings.Cut(message.From.Email, "@")
	if !plainDomain.MatchString(domain) {
		domain = "t2l.invalid"
	}
	return fmt.Sprintf("t2l.saved1.%s.%.12x@%s", draft.Kind(), sha256.Sum256([]byte(strings.Join(rows, " "))), domain)
}
