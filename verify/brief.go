package verify

import (
	"slices"
	"time"
)

// Brief is all that a letter may be written from: the ticked rows, their terms, what was
// refused, any open points asked for, the subject and the parties. Only this package can
// fill one, and the zero Brief is not valid.
type Brief struct {
	valid            bool
	subject          string
	reservation      string
	sender           Person
	to, cc           []Person
	party            string
	items, open      []Item
	terms, notAgreed []Term
	nothingAgreed    bool
	first, last      time.Time
	parentID         string
	references       []string
	greetings        map[string]string
	signsAs          string
	noted            []Noted
	unlinked         []string
}

// Person is somebody in a thread.
type Person struct {
	// Name or Email may be empty, never both.
	Name, Email string
	// Party is the person's organisation: its name where the mail gives one, else its domain.
	// At a public mail provider it is the person's own name or address.
	Party string
}

// Quotation is words that were found in a sender's own text.
type Quotation struct {
	// Text gives a list entry or table row after its lead-in and "…".
	Text string
	// Table is set where the words are a row of a table under a lead-in.
	Table     *TableRow
	MessageID string
	Author    Person
	// Written is in the author's zone, and zero if unknown.
	Written time.Time
	// Due is the day that the words fix, as YYYY-MM-DD, or empty.
	Due string
	// DueSettled says that a person chose Due, and the words alone do not give it.
	DueSettled bool
	// QuotedBy is set where the original is absent and the words rest on this person's quotation.
	QuotedBy *Person
	// Attachment is set where the words stand in a file, which Author only sent. Page is then such as "page 2", or empty.
	Attachment Document
	Page       string
}

// TableRow is a row of a table in the mail. Headings is empty, or has one for each cell.
type TableRow struct {
	LeadIn          string
	Headings, Cells []string
}

// Item is one row of a letter.
type Item struct {
	Quotation
	// ID is the row's id.
	ID string
	// Status is "firm" unless a person ticked another kind of row, or the item is an open point.
	Status string
	// Accepts is the other party's proposal that these words accept.
	Accepts *Quotation
	// Replaces holds the same party's earlier words that these changed, oldest first.
	Replaces []Quotation
	// Withdrawal is set on an open point: the later words that dropped it.
	Withdrawal *Quotation
}

// Valid reports whether the Brief came from a Report.
func (b Brief) Valid() bool { return b.valid }

// Subject returns the thread's subject.
func (b Brief) Subject() string { return b.subject }

// Reservation returns the marking that the letter must repeat at its top, such as
// "Without prejudice", or "".
func (b Brief) Reservation() string { return b.reservation }

// Sender returns the user.
func (b Brief) Sender() Person { return b.sender }

// Recipients returns those whom the letter and its reply go to.
func (b Brief) Recipients() (to, cc []Person) { return slices.Clone(b.to), slices.Clone(b.cc) }

// Items returns the ticked rows, in the order written.
func (b Brief) Items() []Item { return cloneItems(b.items) }

// Terms returns what the letter records, in the order first written: the terms of the ticked rows,
// and any promise that later words put in doubt.
func (b Brief) Terms() []Term { return cloneTerms(b.terms) }

// NotAgreed returns each refusal or denial that stands beside no term, after what it refuses if that is known.
func (b Brief) NotAgreed() []Term { return cloneTerms(b.notAgreed) }

// Party returns a stable key of the other side: its domain, or its address at a public mail provider.
// It is empty in a thread within one organisation.
func (b Brief) Party() string { return b.party }

// Unlinked returns the ids of the rows and objections whose links a person undid.
func (b Brief) Unlinked() []string { return slices.Clone(b.unlinked) }

// OpenPoints returns the points still open, if they were asked for.
func (b Brief) OpenPoints() []Item { return cloneItems(b.open) }

// NothingAgreed reports whether a person declared that nothing was agreed. Items is then empty.
func (b Brief) NothingAgreed() bool { return b.nothingAgreed }

// Period returns the dates of the first and last messages, zero where unknown.
func (b Brief) Period() (first, last time.Time) { return b.first, b.last }

// InReplyTo returns the id of the message that a reply answers, and that message's ancestors.
// The id is empty where the letter rests on a note, and so starts a thread.
func (b Brief) InReplyTo() (id string, references []string) {
	return b.parentID, slices.Clone(b.references)
}

// cloneItems copies deeply, so that no caller can change what was verified.
func cloneItems(items []Item) []Item {
	items = slices.Clone(items)
	for i := range items {
		item := &items[i]
		item.Quotation = *item.clone()
		item.Accepts, item.Withdrawal = item.Accepts.clone(), item.Withdrawal.clone()
		item.Replaces = slices.Clone(item.Replaces)
		for j := range item.Replaces {
			item.Replaces[j] = *item.Replaces[j].clone()
		}
	}
	return items
}

func (q *Quotation) clone() *Quotation {
	if q == nil {
		return nil
	}
	copied := *q
	if q.Table != nil {
		copied.Table = &TableRow{q.Table.LeadIn, slices.Clone(q.Table.Headings), slices.Clone(q.Table.Cells)}
	}
	if q.QuotedBy != nil {
		quoter := *q.QuotedBy
		copied.QuotedBy = &quoter
	}
	return &copied
}
