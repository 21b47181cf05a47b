package store

import (
	"encoding/json"
	"fmt"
	"time"

	"t2l/candidate"
	"t2l/extract"
	"t2l/mailbox/thread"
)

// contentVersion rises when a reader of the present form would misread the new one.
const contentVersion = 1

// content is the stored form of an examined thread. Its JSON names are the format.
type content struct {
	Version  int       `json:"version"`
	Me       []string  `json:"me,omitempty"`
	ID       string    `json:"id"`
	Subject  string    `json:"subject,omitempty"`
	Messages []message `json:"messages"`
	Warnings []string  `json:"warnings,omitempty"`

	// These are only read, from threads that were stored before findings had a table.
	Engine         string                `json:"engine,omitempty"`
	Candidates     []candidate.Candidate `json:"candidates,omitempty"`
	EngineWarnings []string              `json:"engine_warnings,omitempty"`
	Unjudged       []string              `json:"unjudged,omitempty"`
}

type message struct {
	ID         string    `json:"id"`
	From       address   `json:"from,omitzero"`
	To         []address `json:"to,omitempty"`
	Cc         []address `json:"cc,omitempty"`
	Bcc        []address `json:"bcc,omitempty"`
	Date       *date     `json:"date,omitempty"`
	Subject    string    `json:"subject,omitempty"`
	References []string  `json:"references,omitempty"`
	Own        []passage `json:"own,omitempty"`
	Unsure     []string  `json:"unsure,omitempty"`
	Footer     string    `json:"footer,omitempty"`
	History    []message `json:"history,omitempty"`
	QuotedBy   address   `json:"quoted_by,omitzero"`
	Forwarded  bool      `json:"forwarded,omitempty"`
	Bulk       bool      `json:"bulk,omitempty"`
	Automatic  bool      `json:"automatic,omitempty"`
	Unread     string    `json:"unread,omitempty"`

	FromOutside bool         `json:"from_outside,omitempty"`
	Letter      []letterItem `json:"letter,omitempty"`

	ReplyTo     []address    `json:"reply_to,omitempty"`
	Via         address      `json:"via,omitzero"`
	DeliveredTo []string     `json:"delivered_to,omitempty"`
	Gesture     bool         `json:"gesture,omitempty"`
	FailedDMARC bool         `json:"failed_dmarc,omitempty"`
	OtherCopies []message    `json:"other_copies,omitempty"`
	Attachments []attachment `json:"attachments,omitempty"`
}

type letterItem struct {
	Number    int    `json:"number"`
	MessageID string `json:"message_id"`
	Quote     string `json:"quote"`
	Row       string `json:"row,omitempty"`
}

type address struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
}

type passage struct {
	Text    string `json:"text"`
	Answers string `json:"answers,omitempty"`
}

// date keeps the sender's zone, which decides what "tomorrow" means. RFC 3339 cannot hold every date that mail gives.
type date struct {
	Unix   int64 `json:"unix"`
	Offset int   `json:"offset"`
}

func encodeThread(e *Examined) ([]byte, error) {
	return json.Marshal(content{
		Version: contentVersion, Me: e.Me,
		ID: e.Thread.ID, Subject: e.Thread.Subject, Messages: convert(e.Thread.Messages, storedMessage), Warnings: e.Thread.Warnings,
	})
}

func decodeThread(data []byte, e *Examined) error {
	var c content
	// A newer form may not fit, so its version is looked at before the error.
	err := json.Unmarshal(data, &c)
	if c.Version > contentVersion {
		return fmt.Errorf("it has version %d, and this t2l knows only version %d; upgrade t2l", c.Version, contentVersion)
	}
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	e.Me = c.Me
	e.Thread = &thread.Thread{ID: c.ID, Subject: c.Subject, Messages: convert(c.Messages, loadedMessage), Warnings: c.Warnings}
	e.Result = extract.Result{Engine: c.Engine, Candidates: c.Candidates, Warnings: c.EngineWarnings, Unjudged: c.Unjudged}
	return nil
}

func storedMessage(m thread.Message) message {
	person := func(a thread.Address) address { return address(a) }
	stored := message{
		ID: m.ID, From: person(m.From), To: convert(m.To, person), Cc: convert(m.Cc, person), Bcc: convert(m.Bcc, person),
		Subject: m.Subject, References: m.References,
		Own: convert(m.Own, func(p thread.Passage) passage { return passage{p.Text, p.Answers} }), Unsure: m.Unsure, Footer: m.Footer,
		History: convert(m.History, storedMessage), QuotedBy: person(m.QuotedBy), Forwarded: m.Forwarded,
		Bulk: m.Bulk, Automatic: m.Automatic, Unread: m.Unread, FromOutside: m.FromOutside,
		ReplyTo: convert(m.ReplyTo, person), Via: person(m.Via), DeliveredTo: m.DeliveredTo,
		Gesture: m.Gesture, FailedDMARC: m.FailedDMARC, OtherCopies: convert(m.OtherCopies, storedMessage),
		Letter:      convert(m.Letter, func(item thread.LetterItem) letterItem { return letterItem(item) }),
		Attachments: convert(m.Attachments, storedAttachment),
	}
	if !m.Date.IsZero() {
		_, offset := m.Date.Zone()
		stored.Date = &date{m.Date.Unix(), offset}
	}
	return stored
}

func loadedMessage(m message) thread.Message {
	person := func(a address) thread.Address { return thread.Address(a) }
	loaded := thread.Message{
		ID: m.ID, From: person(m.From), To: convert(m.To, person), Cc: convert(m.Cc, person), Bcc: convert(m.Bcc, person),
		Subject: m.Subject, References: m.References,
		Own: convert(m.Own, func(p passage) thread.Passage { return thread.Passage{Text: p.Text, Answers: p.Answers} }), Unsure: m.Unsure, Footer: m.Footer,
		History: convert(m.History, loadedMessage), QuotedBy: person(m.QuotedBy), Forwarded: m.Forwarded,
		Bulk: m.Bulk, Automatic: m.Automatic, Unread: m.Unread, FromOutside: m.FromOutside,
		ReplyTo: convert(m.ReplyTo, person), Via: person(m.Via), DeliveredTo: m.DeliveredTo,
		Gesture: m.Gesture, FailedDMARC: m.FailedDMARC, OtherCopies: convert(m.OtherCopies, loadedMessage),
		Letter:      convert(m.Letter, func(item letterItem) thread.LetterItem { return thread.LetterItem(item) }),
		Attachments: convert(m.Attachments, loadedAttachment),
	}
	if m.Date != nil {
		loaded.Date = time.Unix(m.Date.Unix, 0).In(time.FixedZone("", m.Date.Offset))
	}
	return loaded
}

func convert[From, To any](list []From, one func(From) To) []To {
	var converted []To
	for _, item := range list {
		converted = append(converted, one(item))
	}
	return converted
}
