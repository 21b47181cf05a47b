package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/subject"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// Brief applies the decisions and returns what a letter may be written from. The warnings,
// which are for the user alone, say what was held back from it, and come with an error too.
func (r *Report) Brief(d Decisions) (brief Brief, warnings []string, err error) {
	c, err := r.decide(d)
	if err != nil {
		return Brief{}, nil, err
	}
	if problems := c.problems(); len(problems) > 0 {
		return Brief{}, nil, refuse("no letter is written while a superseded row lacks its replacement.\n%s", strings.Join(problems, "\n"))
	}
	if len(c.ticked()) == 0 && !d.NothingAgreed {
		return Brief{}, nil, c.whyNothing()
	}
	e, err := c.address()
	if err != nil {
		return Brief{}, nil, err
	}
	b := compiler{checker: c, envelope: e, persons: map[thread.Address]Person{}}
	brief = b.compile()
	if len(brief.items) == 0 && !d.NothingAgreed {
		return Brief{}, b.warnings, fmt.Errorf("%w that every recipient has seen; use --keep, or change the recipients with --to", ErrNothingTicked)
	}
	if !slices.ContainsFunc(c.correspondents(), c.isMe) {
		b.warnings = append(b.warnings, fmt.Sprintf("The letter is from %s, which is in no header of this thread. Check --me.", e.from))
	}
	if unread := c.unread(); len(unread) > 0 {
		b.warnings = append(b.warnings, fmt.Sprintf("The letter takes no account of what could not be read: %s. Read that yourself before you send it.", listSome(unread)))
	}
	return brief, b.warnings, nil
}

// whyNothing keeps "could not read" apart from "nothing ticked".
func (c *checker) whyNothing() error {
	if unread := c.unread(); len(unread) > 0 {
		return fmt.Errorf("could not read or judge %s, so no letter is written; see the warnings for the cure", listSome(unread))
	}
	if len(c.turns) == 0 {
		return errors.New("the thread has no messages")
	}
	cure := "If nothing was agreed, say so with --nothing-agreed"
	if slices.ContainsFunc(c.rows, func(r *row) bool { return r.turn.Hearsay() && r.status == candidate.Firm && len(r.flags) == 0 }) {
		cure = "--trust-history ticks the clean rows from quoted history, and --keep ID ticks any row"
	} else if len(c.rows) > 0 {
		cure = "t2l extract shows the rows, and --keep ID ticks one. " + cure
	}
	return fmt.Errorf("%w, so no letter is written. That does not show that nothing was agreed. %s", ErrNothingTicked, cure)
}

// compiler copies into a Brief what its recipients may see.
type compiler struct {
	*checker
	envelope
	persons  map[thread.Address]Person
	warnings []string
}

func (b *compiler) compile() Brief {
	brief := Brief{
		valid: true, subject: b.subject(), reservation: b.reservation(), nothingAgreed: b.decisions.NothingAgreed,
		sender: b.person(b.from), parentID: b.parent.ID, references: slices.Clone(b.parent.References),
	}
	for _, person := range b.to {
		brief.to = append(brief.to, b.person(person))
	}
	for _, person := range b.cc {
		brief.cc = append(brief.cc, b.person(person))
	}
	for _, t := range b.turns {
		if b.mayShow(t) && !t.Date.IsZero() && !t.Automatic {
			if brief.first.IsZero() || t.Date.Before(brief.first) {
				brief.first = t.Date
			}
			if t.Date.After(brief.last) {
				brief.last = t.Date
			}
		}
	}
	for _, r := range b.ticked() {
		if !b.holdBack(r) {
			brief.items = append(brief.items, b.item(r))
		}
	}
	if b.decisions.OpenPoints {
		brief.open = b.openPoints()
	}
	return brief
}

// subject is the thread's, unless that comes from a message that some recipient never got.
func (b *compiler) subject() string {
	first := &b.thread.Messages[0]
	if _, unseen := b.stranger(b.envelope, b.byMessageID[first.ID][0]); !unseen || strings.Contains(b.parent.Subject, b.thread.Subject) {
		return b.thread.Subject
	}
	topic, _ := subject.Topic(b.parent.Subject)
	return topic
}

func (b *compiler) holdBack(r *row) bool {
	for _, shown := range []*row{r, r.accepts} {
		if shown == nil {
			continue
		}
		if person, ok := b.stranger(b.envelope, shown.turn); ok {
			warning := "Row %s (%s) is held back: %s never got %s. --keep %[1]s puts it in."
			if r.kept {
				warning = "Row %s (%s) is in the letter because you ticked it, though %s never got %s."
			}
			b.warnings = append(b.warnings, fmt.Sprintf(warning, r.id, r.cited(), person, shown.turn.describe()))
			return !r.kept
		}
	}
	return false
}

// mayShow reports whether words that nobody ticked may appear beside those that somebody did.
func (b *compiler) mayShow(t *turn) bool {
	_, unseen := b.stranger(b.envelope, t)
	return !unseen && !b.isLookAlike(t.From) && (!t.Hearsay() || b.decisions.TrustHistory)
}

func (b *compiler) item(r *row) Item {
	item := Item{Quotation: b.quotation(r), ID: r.id, Status: string(r.status)}
	if r.accepts != nil {
		item.Accepts = new(b.quotation(r.accepts))
	}
	var earlier []*row
	for pending := slices.Clone(r.replaces); len(pending) > 0; pending = pending[1:] {
		old := pending[0]
		if old.looselyReplaced() {
			continue
		}
		pending = append(pending, old.replaces...)
		if b.mayShow(old.turn) && !old.planted && !old.dropped {
			earlier = append(earlier, old)
		}
	}
	slices.SortFunc(earlier, func(x, y *row) int { return x.compare(y.excerpt) })
	for _, old := range earlier {
		item.Replaces = append(item.Replaces, b.quotation(old))
	}
	return item
}

func (b *compiler) quotation(r *row) Quotation {
	q := Quotation{
		Text: r.quote(), MessageID: r.turn.ID, Author: b.person(r.turn.From), Written: r.turn.Date,
		Due: isoDay(r.due), DueSettled: r.dueSettled,
	}
	if r.turn.Hearsay() {
		q.QuotedBy = new(b.person(r.turn.QuotedBy))
	}
	return q
}

func (b *compiler) person(address thread.Address) Person {
	person, ok := b.persons[address]
	if !ok {
		person = Person{Name: address.Name, Email: address.Email}
		if i := slices.IndexFunc(b.people, func(other thread.Address) bool { return other.Email == address.Email && other.Name != "" }); i >= 0 && address.Name == "" && address.Email != "" {
			person.Name = b.people[i].Name
		}
		person.Party = party.Name(thread.Address{Name: person.Name, Email: person.Email}, b.thread)
		b.persons[address] = person
	}
	return person
}

// openPoints returns what was hedged, proposed or withdrawn, and never settled by a later row.
func (b *compiler) openPoints() []Item {
	var open []Item
	for _, r := range b.rows {
		withdrawn := r.withdrawal != nil && b.mayShow(r.withdrawal.turn)
		pending := r.status == candidate.Hedged || r.status == candidate.Proposed
		if !pending && !withdrawn || r.ticked || r.dropped || r.planted || !b.mayShow(r.turn) || b.isSettled(r) {
			continue
		}
		item := b.item(r)
		if item.Accepts != nil && !b.mayShow(r.accepts.turn) {
			item.Accepts = nil
		}
		if withdrawn {
			item.Withdrawal = new(b.quotation(&row{excerpt: *r.withdrawal}))
		}
		open = append(open, item)
	}
	return open
}

func (b *compiler) isSettled(r *row) bool {
	topic := b.topic(r.excerpt)
	return slices.ContainsFunc(b.rows, func(later *row) bool {
		return later.accepts == r || later.ticked && later.turn.order > r.turn.order && b.topic(later.excerpt).Matches(topic)
	})
}
