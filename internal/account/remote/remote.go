// Package remote is a mailbox on a server, as the daemon and the ledger use one. Only its adapter knows how the server numbers mail.
package remote

import (
	"context"
	"errors"
	"time"

	"t2l/mailbox"
	"t2l/mailbox/imap"
)

// Ref names a message within its folder. It changes when the message is edited, and may be stored.
type Ref string

// Mark is a point in a folder's history, and may be stored. The zero Mark is its beginning.
type Mark string

// Message is a message in a folder. ID and InReplyTo have no angle brackets.
type Message struct {
	Folder                 string
	Ref                    Ref
	ID, InReplyTo, Subject string
	References             []string
	// Own marks mail whose header says that t2l wrote it.
	Own bool
	// Header is the raw header, except from List.
	Header []byte
}

// ErrUnreachable matches a failure to connect, which says nothing about the work in hand.
var ErrUnreachable = errors.New("cannot reach the server")

// Mailbox connects when it is used, and again after a connection breaks. It is safe for concurrent use.
// After an error that matches imap.ErrRefused the work was certainly not done. After any other it may have been.
type Mailbox interface {
	Folders(ctx context.Context) (imap.Folders, error)
	Create(ctx context.Context, folder string) error
	// Mark returns where a folder stands now, and how many messages it holds.
	Mark(ctx context.Context, folder string) (Mark, int, error)
	// Follows reports whether a mark continues an earlier one. If not, the earlier Refs mean nothing.
	Follows(now, earlier Mark) bool
	// Added visits the messages that were added between two marks, and did not arrive before a time.
	Added(ctx context.Context, folder string, from, to Mark, earliest time.Time, visit func(Message) error) error
	// Wait returns when the folder may have changed since the last call, or after longest.
	Wait(ctx context.Context, folder string, longest time.Duration) error
	// Thread downloads the threads of a message. If that is no longer in its place, they are found by its id and references.
	Thread(ctx context.Context, seed Message) ([]Message, []mailbox.Remote, error)

	// List returns all that a folder holds, in the order of arrival, and whether that includes everything added since a mark.
	List(ctx context.Context, folder string, since Mark) (messages []Message, whole bool, err error)
	// Fetch returns nil for a message that is gone, or marked for deletion.
	Fetch(ctx context.Context, folder string, ref Ref) ([]byte, error)
	// SentOrDeleted reports whether the message with an id is where sent or deleted mail goes.
	SentOrDeleted(ctx context.Context, id string) (bool, error)
	// Append adds an unread message, or a draft. The Ref is empty if the server does not tell it.
	Append(ctx context.Context, folder string, raw []byte, draft bool) (Ref, error)
	// Remove refuses a message that t2l did not write. One that is already gone is no error.
	Remove(ctx context.Context, folder string, ref Ref) error
	// Close ends the connection.
	Close()
}
