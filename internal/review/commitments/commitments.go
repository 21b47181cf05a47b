// Package commitments turns the terms of threads into a list of who owes what to whom, and by when.
//
// It names a debtor only where the words show one. Later mail can set a term aside as done,
// but only a person's mark, which package review keeps, takes it off the list.
package commitments

import (
	"cmp"
	"slices"
	"time"

	"t2l/mailbox/thread"
	"t2l/verify"
)

// Thread is a thread's rows and terms after a person's decisions.
type Thread struct {
	Mail *thread.Thread
	Rows []verify.Row
	// Terms include those that a person has marked done.
	Terms []verify.Term
	// Me holds the user's addresses, and may be empty.
	Me []string
	// Done holds the marks, by row id.
	Done map[string]Mark
	// Marking is the thread's legal marking, such as "Without prejudice".
	Marking string
	// Only, unless it is nil, is one of several threads in Mail. Terms that are now stated in the others are left to those.
	Only *thread.Thread
}

// Owns reports whether a message is the thread's own, and not one of another that is joined to it.
func (t Thread) Owns(messageID string) bool {
	return t.Only == nil || slices.ContainsFunc(t.Only.Messages, func(m thread.Message) bool { return m.ID == messageID })
}

// Commitment is a term, as the row that states it. Where the user holds to an earlier promise, that is the row.
type Commitment struct {
	verify.Row
	Thread  string `json:"thread"`
	Subject string `json:"subject"`
	Marking string `json:"marking,omitempty"`
	// UID stays the same when later words replace the row. Changes counts the rows that they have replaced.
	UID     string `json:"uid"`
	Changes int    `json:"changes,omitempty"`
	// OwedBy is set only where the words show who has to act. Otherwise Between holds those concerned, the writer first.
	OwedBy  *Person  `json:"owed_by,omitempty"`
	OwedTo  []Person `json:"owed_to,omitempty"`
	Between []Person `json:"between,omitempty"`
	Side    Side     `json:"side,omitempty"`
	// Proposal is what the row accepts.
	Proposal *Words `json:"proposal,omitempty"`
	// WasDue holds the days that the replaced rows gave, oldest first.
	WasDue []string `json:"was_due,omitempty"`
	// Overdue is set by a list, which knows what day it is.
	Overdue bool  `json:"overdue,omitempty"`
	Done    *Mark `json:"done,omitempty"`
	// SeemsDone is later words that show the row carried out.
	SeemsDone *Words `json:"seems_done,omitempty"`

	// These are the term's. Answer is what a reply to a letter made of its item.
	Label   string `json:"label,omitempty"`
	Agreed  bool   `json:"agreed,omitempty"`
	Held    bool   `json:"held,omitempty"`
	InDoubt bool   `json:"in_doubt,omitempty"`
	Answer  string `json:"answer,omitempty"`
	// Beside holds the other words that a letter would print with it, in the order written.
	Beside []Step `json:"beside,omitempty"`
	// RowIDs are those of every row in the term. They are not stored.
	RowIDs []string `json:"-"`
}

// Side says where the user stands. It is empty if the user's address is not known.
type Side string

// The sides. The values are stored.
const (
	Mine   Side = "mine"
	Theirs Side = "theirs"
	// Shared is a row that concerns the user's party, and whose words do not show who has to act.
	Shared Side = "shared"
)

// Person is somebody in a thread, and the organisation that they write for.
type Person struct {
	Address string `json:"address,omitempty"`
	Name    string `json:"name,omitempty"`
	Party   string `json:"party,omitempty"`
}

// String gives a name and a party, or as much as is known.
func (p Person) String() string {
	who := cmp.Or(p.Name, p.Address, "an unknown sender")
	if p.Name == "" || p.Party == "" || p.Party == who {
		return who
	}
	return who + " (" + p.Party + ")"
}

// Words is a quotation beside a row's own.
type Words struct {
	Quote     string    `json:"quote"`
	MessageID string    `json:"message_id"`
	From      string    `json:"from"`
	Written   time.Time `json:"date,omitzero"`
}

// Step is words that bear on a commitment.
type Step struct {
	Kind verify.StepKind `json:"kind"`
	Words
}

// Mark says who marked a row done, and when.
type Mark struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}
