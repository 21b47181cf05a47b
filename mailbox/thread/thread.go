// Package thread holds the types that describe who wrote which words to whom.
// It imports nothing else of t2l's.
package thread

import (
	"strings"
	"time"
)

// Address is a mailbox and its display name.
type Address struct {
	Name string
	// Email is bare and in lower case. It is empty when quoted history gives only a name.
	Email string
}

// String returns the address, or the name where no address is known.
func (a Address) String() string {
	if a.Email == "" {
		return a.Name
	}
	return a.Email
}

// Passage is an unbroken run of the words that a sender newly wrote.
// A reply that is interleaved with a quotation has several.
type Passage struct {
	// Text keeps the sender's line breaks, as "\n".
	Text string
	// Answers is the quoted text directly above an interleaved answer.
	Answers string
}

// Message is one mail, or one earlier mail as another quotes it.
type Message struct {
	// ID is the Message-ID without angle brackets, or a hash of the content if there is none.
	ID          string
	From        Address
	To, Cc, Bcc []Address
	// ReplyTo is where the sender asks to be answered.
	ReplyTo []Address
	// Via is the list or mailing service whose address stood in the From field. From is then the writer that it names.
	Via Address
	// DeliveredTo holds the addresses that the receiving servers say it came for. A sender can add to them.
	DeliveredTo []string
	// Date is in the sender's zone, and zero if unknown.
	// Quoted history has no zone, and borrows its quoter's.
	Date    time.Time
	Subject string
	// References lists the ancestors' ids, oldest first, ending with the parent.
	References []string

	// Own is what the sender newly wrote and a reader sees.
	Own []Passage
	// Unsure holds the stretches of Own whose styling is not known to leave them visible.
	Unsure []string
	// Footer is the signature block and legal footer that were left out of Own.
	Footer string
	// Attachments leaves out signatures and the pictures in the body, and includes the files of attached messages.
	Attachments []Attachment

	// History holds, oldest first, the messages that this one quotes or forwards and
	// whose originals the thread lacks. Each appears once in a thread, under its earliest quoter.
	History []Message
	// QuotedBy is set on a message in History, whose ID is then the quoter's
	// and whose From is only alleged.
	QuotedBy Address
	// Forwarded marks a message in History that was passed on, not replied to.
	Forwarded bool

	// Bulk marks list and mass mail. Automatic marks auto-replies, bounces and notifications.
	Bulk, Automatic bool
	// Gesture marks a reaction, a receipt or calendar mail, whose recipients nobody chose.
	Gesture bool
	// Unread says why the words could not be read, or only some of them.
	Unread string
	// FromOutside marks mail that another server delivered, and that has no copy in Sent.
	FromOutside bool
	// FailedDMARC is the receiving server's word that the message did not come from the domain in its From field.
	FailedDMARC bool
	// OtherCopies holds the words of messages that have this one's Message-ID and sender, and read differently.
	OtherCopies []Message
	// Letter lists the quotations in the letter of t2l's that the message carries, if any.
	Letter []LetterItem
}

// LetterItem is a quotation in a numbered item of a letter.
type LetterItem struct {
	Number           int
	MessageID, Quote string
	// Row is set in place of Quote on an item from the sender's own note: the id of its row.
	Row string
}

// OwnText returns the sender's own words, with a blank line between passages.
func (m *Message) OwnText() string {
	if len(m.Own) == 1 {
		return m.Own[0].Text
	}
	texts := make([]string, len(m.Own))
	for i, passage := range m.Own {
		texts[i] = passage.Text
	}
	return strings.Join(texts, "\n\n")
}

// Hearsay reports whether the message is known only from somebody's quotation of it.
func (m *Message) Hearsay() bool {
	return m.QuotedBy != Address{}
}

// Thread is one conversation.
type Thread struct {
	// ID is the id of the first message.
	ID string
	// Subject is the first message's, without "Re:" and its kin.
	Subject string
	// Messages are in the order written. A reply follows its parent, whatever the clocks say.
	Messages []Message
	// Warnings are whole sentences for the user, about how the mail was read.
	Warnings []string
}

// Turns returns every message in the order written, those in History included.
func (t *Thread) Turns() []*Message {
	turns := make([]*Message, 0, len(t.Messages))
	for i := range t.Messages {
		message := &t.Messages[i]
		for j := range message.History {
			turns = append(turns, &message.History[j])
		}
		turns = append(turns, message)
	}
	return turns
}
