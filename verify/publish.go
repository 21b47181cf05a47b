package verify

import (
	"cmp"
	"slices"

	"t2l/internal/party"
	"t2l/mailbox/thread"
)

func (c *checker) publicTerm(t *term) Term {
	public := Term{ID: t.id, Agreed: t.agreed, Held: t.held != nil, InDoubt: t.inDoubt}
	for _, s := range t.steps {
		told := Step{Quotation: c.quotation(s.excerpt, s.row), Kind: s.kind, ByPerson: s.byPerson}
		if s.row != nil {
			told.Row = s.row.id
		}
		if s.kind == StepObjection || s.isCaveat {
			told.ID = s.wordsID()
		}
		public.Steps = append(public.Steps, told)
	}
	if t.head == nil {
		public.Author = public.Steps[0].Author
		return public
	}
	public.Author, public.SetAside, public.Label = c.person(t.head.turn.From), t.head.setAside, c.labelOf(t)
	public.Disputed, public.Answer = t.qualified || t.isDisputed(), c.answerTo(t)
	// A yes that is not outright does not make the proposal's day its own.
	borrowed := t.proposal != nil && !t.head.outright && !t.head.takesUp && t.held == nil && !t.head.dueSettled && len(c.gistOf(t.head.excerpt).days) == 0
	if dated := t.dated(); !borrowed && (dated.binds() || dated.acceptedBy != nil || dated.kept) {
		public.Due, public.DueSettled = isoDay(dated.due), dated.dueSettled
	}
	return public
}

// dated returns the row that gives the term its day.
func (t *term) dated() *row {
	switch {
	case t.held != nil:
		return t.held
	case len(t.head.accepts) > 1 && (t.id != t.head.id || !t.head.dueSettled):
		return t.proposal
	}
	return t.head
}

// isDisputed passes over an objection that a later yes put to rest.
func (t *term) isDisputed() bool {
	if slices.ContainsFunc(t.head.bearing(), func(o *objection) bool { return o.overlaps(t.head.excerpt) }) {
		return true // "We accept, while reserving our rights."
	}
	for _, s := range slices.Backward(t.steps) {
		if s.kind == StepObjection || s.kind == StepAcceptance {
			return s.kind == StepObjection && !t.refusesOnlyRequest(s)
		}
	}
	return false
}

// refusesOnlyRequest reports a no to a wished-for change, which leaves the promise as it was.
func (t *term) refusesOnlyRequest(no step) bool {
	return slices.ContainsFunc(t.head.requests, func(request *row) bool {
		return slices.ContainsFunc(request.objections, func(o *objection) bool { return o.excerpt == no.excerpt })
	})
}

func (c *checker) labelOf(t *term) string {
	label := c.decisions.Label[t.id]
	for _, s := range t.steps {
		if s.row != nil && len(s.row.accepts) <= 1 {
			label = cmp.Or(label, c.decisions.Label[s.row.id])
		}
	}
	return label
}

// answerTo says what the readers of our letter made of the term's item. A dispute outweighs "the rest is fine".
func (c *checker) answerTo(t *term) string {
	for _, s := range t.steps {
		if s.kind != StepObjection {
			continue
		}
		if letter := c.repliedTo(s.turn); letter != nil && len(letter.Letter) > 0 {
			return Disputed
		}
	}
	if cmp.Or(t.proposal, t.head).confirmed {
		return Confirmed
	}
	return ""
}

// quotation takes its day from r, which may be nil.
func (c *checker) quotation(e excerpt, r *row) Quotation {
	q := Quotation{Text: e.shown(), Table: e.tableRow(), MessageID: e.turn.ID, Author: c.person(e.turn.From), Written: e.turn.Date}
	if r != nil {
		q.Due, q.DueSettled = isoDay(r.due), r.dueSettled
	}
	if e.page != nil {
		q.Attachment, q.Page, q.Table = c.document(attachedFile{e.page.File, e.turn}), e.page.Label, nil
	}
	if e.turn.Hearsay() {
		q.QuotedBy = new(c.person(e.turn.QuotedBy))
	}
	return q
}

func (c *checker) person(address thread.Address) Person {
	person, known := c.persons[address]
	if known {
		return person
	}
	person = Person{Name: address.Name, Email: address.Email}
	if address.Name == "" && address.Email != "" || c.borrowed[address] != "" {
		person.Name = c.nameOf[address.Email]
	}
	named := thread.Address{Name: person.Name, Email: person.Email}
	if person.Email == "" || party.IsPersonal(named) {
		person.Party = party.Name(named, c.thread)
	} else {
		person.Party = c.firms.get(party.Key(named), func() string { return party.Name(named, c.mailFrom(party.Key(named))) })
	}
	c.persons[address] = person
	return person
}

// mailFrom returns the originals that one party wrote.
func (c *checker) mailFrom(key string) *thread.Thread {
	var theirs thread.Thread
	for _, t := range c.byParty[key] {
		if t.Message == t.carrier {
			theirs.Messages = append(theirs.Messages, *t.Message)
		}
	}
	return &theirs
}
