// Package commitments turns ticked rows into a list of who owes what to whom, and by when.
//
// It names a debtor only where the words show one. Later mail can suggest that a row is done,
// but only a person's mark, which package review keeps, takes it off the list.
package commitments

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"t2l/candidate"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// Thread is a thread's rows after a person's decisions.
type Thread struct {
	Mail *thread.Thread
	Rows []verify.Row
	// Me holds the user's addresses, and may be empty.
	Me []string
	// Done holds the marks, by row id.
	Done map[string]Mark
}

// Commitment is a row that is ticked, or was until a person marked it done.
type Commitment struct {
	verify.Row
	Thread  string `json:"thread"`
	Subject string `json:"subject"`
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
	// SeemsDone is later words that suggest that the row has been carried out.
	SeemsDone *Words `json:"seems_done,omitempty"`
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

// Mark says who marked a row done, and when.
type Mark struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Commitments returns the rows that are ticked or done, in the order written.
func (t Thread) Commitments() []Commitment {
	var r *reader
	var list []Commitment
	for _, row := range t.Rows {
		mark, done := t.Done[row.ID]
		if !row.Ticked && !done || row.Status == candidate.Superseded {
			continue
		}
		if r == nil {
			r = newReader(t)
		}
		c := Commitment{Row: row, Thread: t.Mail.ID, Subject: t.Mail.Subject}
		if proposal, ok := r.byID[row.Accepts]; ok {
			c.Proposal = &Words{Quote: proposal.Quote, MessageID: proposal.MessageID, From: proposal.From, Written: proposal.Written}
		}
		r.traceHistory(&c)
		debt := r.debt(row)
		r.describe(&c, debt)
		if done {
			c.Done = &mark
		} else {
			c.SeemsDone = r.fulfilment(row, debt)
		}
		list = append(list, c)
	}
	return list
}

// traceHistory names a commitment after the first words that made it, so that a calendar moves
// its entry when the date moves. A row's own id is too short to be unique across an archive.
func (r *reader) traceHistory(c *Commitment) {
	first := c.Row
	for _, old := range r.Rows {
		if !r.leadsTo(old, c.ID) {
			continue
		}
		c.Changes++
		if c.Changes == 1 {
			first = old
		}
		if old.Due != "" && old.Due != c.Due && !slices.Contains(c.WasDue, old.Due) {
			c.WasDue = append(c.WasDue, old.Due)
		}
	}
	sum := sha256.Sum256([]byte(first.MessageID + "\x00" + first.ID))
	c.UID = hex.EncodeToString(sum[:16])
}

// leadsTo ends because a replacement is always strictly later than what it replaces.
func (r *reader) leadsTo(row verify.Row, id string) bool {
	for row.ReplacedBy != "" && row.ReplacedBy != id {
		row = r.byID[row.ReplacedBy]
	}
	return row.ReplacedBy == id
}
