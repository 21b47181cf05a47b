// Package mime decodes one message into its envelope and text. It never fails: it keeps
// what can be read, and says what could not.
//
// go-message does the decoding. Where it refuses what mail programs really send, the
// forgiving decoders take over; and a plain message needs neither.
package mime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/zone"
	"t2l/mailbox/thread"
)

// Message is a decoded message, before its own words are told from the rest.
type Message struct {
	thread.Message
	Body zone.Body
	// Doubts are clauses, like Unread, about damage that cost no words.
	Doubts []string
	Header header.Header
	// Files hold on to the raw message.
	Files []File
}

// decoder holds what the parts of one message share, those of attached messages included.
type decoder struct {
	parts, textSize, unwrapped int
	unread                     string
	doubts                     []string
	letter                     []thread.LetterItem
	gesture                    bool
	files                      []File
}

// Decode reads a message.
func Decode(raw string) Message {
	var d decoder
	h, body := parseHeader(raw)
	m := Message{Message: Envelope(&h), Header: h}
	if h.TooLong {
		d.lose(fmt.Sprintf("its header is longer than the limit of %d MB", limit.Header>>20))
	}
	m.Body = d.body(&h, body, 0)
	m.Gesture = m.Gesture || d.gesture
	d.checkSender(&h, cmp.Or(m.Via, m.From))
	m.Unread, m.Doubts, m.Letter = d.unread, d.doubts, d.letter
	m.Files = withoutSpareInvitation(d.files)
	return m
}

// parseHeader copies the header of a large message, so that its fields do not keep the attachments in memory.
func parseHeader(raw string) (header.Header, string) {
	const large = 32 << 10
	h, body := header.Parse(raw)
	if len(body) > large {
		h, _ = header.Parse(strings.Clone(raw[:len(raw)-len(body)]))
	}
	return h, body
}

// Envelope returns all of a message that its header gives.
func Envelope(h *header.Header) thread.Message {
	charset := h.Charset()
	marks := h.Kind()
	m := thread.Message{
		ID:         h.ID(),
		From:       header.Author(h.From, h.Sender, charset),
		To:         header.Addresses(h.To, charset),
		Cc:         header.Addresses(h.Cc, charset),
		Bcc:        header.Addresses(h.Bcc, charset),
		Date:       h.Time(),
		Subject:    header.Text(h.Subject, charset),
		References: h.Ancestors(nil),
		Bulk:       marks&header.Bulk != 0,
		Automatic:  marks&header.Automatic != 0,

		ReplyTo:     header.Addresses(h.ReplyTo, charset),
		DeliveredTo: h.Envelopes(),
		FailedDMARC: h.FailedDMARC(),
	}
	if author, list := h.Poster(); list.Email != "" {
		m.From, m.Via = author, list
	}
	automatic, gesture := header.SubjectKind(m.Subject)
	m.Automatic, m.Gesture = m.Automatic || automatic, gesture
	return m
}

// checkSender stops words being credited in silence where mail programs would disagree on who wrote them.
func (d *decoder) checkSender(h *header.Header, author thread.Address) {
	if author == (thread.Address{}) {
		d.doubt("it names no sender")
	}
	if h.OtherFrom == "" && strings.Count(h.From, "@") < 2 {
		return
	}
	for _, other := range slices.Concat(header.Addresses(h.From, ""), header.Addresses(h.OtherFrom, "")) {
		if other.Email != "" && other.Email != author.Email {
			d.lose(fmt.Sprintf("it is from both %s and %s, so who wrote it is uncertain", author, other))
			return
		}
	}
}

// lose records why words are missing. The first reason stands.
func (d *decoder) lose(reason string) {
	d.unread = cmp.Or(d.unread, reason)
}

func (d *decoder) doubt(clause string) {
	const most = 5
	if len(d.doubts) < most && !slices.Contains(d.doubts, clause) {
		d.doubts = append(d.doubts, clause)
	}
}
