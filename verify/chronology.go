package verify

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/subject"
	"t2l/internal/party"
	"t2l/internal/proof/evidence"
)

// Chronology is the dealings with one party, in the order written. It is for the user
// alone: unlike a Brief it holds mail that the other side never got.
type Chronology struct {
	Sender Person
	Party  Party
	Events []Event
	// Histories holds, for each term, refusal or offer, the events that bear on it.
	Histories []History
	// Marks holds, by a message's id, any of "Private", "Sender in doubt" and markings such as "Without prejudice".
	Marks map[string][]string
	// Through is the time of the last message, and Unlinked is as in a Brief.
	Through  time.Time
	Unlinked []string
}

// History is a term, with the index in Events of each of its steps.
type History struct {
	Term
	Events []int
}

// Event is some words that bear on a term, or else a file that a message carries.
type Event struct {
	Quotation
	// What is a verb such as "Promised", "Accepted" or "Moved". It says no more than the checks have proved.
	What string
	// About holds the indexes of the earlier events that the words answer, change or bear on.
	About []int
	// WasDue is the day that the words moved to Due.
	WasDue string
	// Sought is the day of a change that nobody has accepted.
	Sought string
	// File and Hash are an attachment's name and SHA-256.
	File, Hash string

	// Email counts the messages that are cited, from 1. The rest describe that message.
	Email   int
	Subject string
	To      []Person
}

// Chronicle tells the terms of some reports event by event, with the decisions that each has had.
// The party is named as in Decisions, and by default is the first.
func Chronicle(partyName string, reports ...*Report) (Chronology, error) {
	k := &chronicler{Chronology: Chronology{Marks: map[string][]string{}}, eventOf: map[excerpt]int{}, emails: map[string]int{}}
	var parts []*checker
	for _, r := range reports {
		c, err := r.decide(Decisions{Party: partyName}.Over(r.applied))
		if err != nil {
			return Chronology{}, err
		}
		parts, k.Unlinked = append(parts, c), append(k.Unlinked, c.decisions.Unlink...)
	}
	if err := k.meet(parts); err != nil {
		return Chronology{}, err
	}
	for _, c := range parts {
		maps.Copy(k.Marks, c.marks(k.Party.Key))
		c.terms = c.chronicledTerms(k.Marks)
	}
	k.addEvents(parts)
	for _, c := range parts {
		for _, t := range c.terms {
			k.addHistory(c, t)
		}
	}
	return k.Chronology, nil
}

// chronicledTerms adds to a letter's terms what is done, withdrawn, refused or only offered. Errands stay out.
func (c *checker) chronicledTerms(marks map[string][]string) []*term {
	terms := keep(c.terms, func(t *term) bool { return t.head.setAside != Minor && (t.head.setAside == "" || !c.isErrand(t.head)) })
	for _, r := range c.rows {
		if r.withdrawal != nil && r.changeProven && !r.dropped && c.isTrusted(r.turn) && r.hasOnlyFlags(flagChanged, flagUnreadLater) && !c.isErrand(r) && !c.headsTerm(r) {
			t := &term{id: r.id, head: r, proposal: r.proposal()}
			c.tell(t, r, t.proposal)
			c.addSequel(t)
			terms = append(terms, t)
		}
	}
	for _, t := range terms {
		// An objection keeps a term in a letter, though it has been carried out since.
		if done := t.head.doneWords(); done != nil {
			t.add(step{excerpt: *done, kind: StepDone})
		}
		t.sort()
	}
	terms = append(terms, c.notAgreed(terms)...)
	terms = append(terms, c.openOffers(terms)...)
	return withoutUnsure(append(terms, c.asides(terms, marks)...))
}

// asides returns what no term holds and the user would look for: what a note records, and each sum that is named
// without prejudice. An offer to settle has a condition, and so seldom passes for a promise. Nothing is claimed of either.
func (c *checker) asides(terms []*term, marks map[string][]string) (asides []*term) {
	told := map[*turn][]excerpt{}
	for _, t := range terms {
		for _, s := range t.steps {
			told[s.turn] = append(told[s.turn], s.excerpt)
		}
	}
	for _, t := range keep(c.turns, c.isTrusted) {
		isNote, isReserved := c.isNote(t), slices.ContainsFunc(marks[t.ID], evidence.IsWithoutPrejudice)
		if !isNote && !isReserved {
			continue
		}
		for words := range t.sentences() {
			r := c.rowAt(words)
			switch {
			case slices.ContainsFunc(told[t], words.overlaps), r != nil && (r.dropped || r.planted || r.setAside == Minor):
			case isNote && r != nil && r.status != candidate.Proposed, isReserved && cue.HasMoney(c.figures(words)):
				asides = append(asides, &term{id: words.wordsID(), steps: []step{{excerpt: words, kind: StepLater}}})
			}
		}
	}
	return asides
}

// openOffers returns each proposal of a sum or a day, or what may be no more than one, that none of the terms holds.
func (c *checker) openOffers(terms []*term) (offers []*term) {
	told := map[*row]bool{}
	for _, t := range terms {
		for _, s := range t.steps {
			told[s.row] = true
		}
	}
	for _, r := range c.rows {
		isOffer := r.status == candidate.Proposed || r.status == candidate.Firm && r.flags != nil && r.hasOnlyFlags(flagEngineDoubt, flagOffer)
		isOpen := !told[r] && r.acceptedBy == nil && !r.dropped && !r.planted && c.isTrusted(r.turn) && !c.isNote(r.turn)
		if isOffer && isOpen && (cue.HasMoney(c.figures(r.excerpt)) || !r.due.IsZero()) && !c.isErrand(r) {
			t := &term{id: r.id, head: r}
			t.addRow(r, StepProposal)
			t.addObjections(r.objections)
			offers = append(offers, t)
		}
	}
	return offers
}

type chronicler struct {
	Chronology
	eventOf map[excerpt]int
	// emails holds the numbers of the cited messages, by id.
	emails map[string]int
}

// meet finds the user and the other side in the first part that has both.
func (k *chronicler) meet(parts []*checker) error {
	failure := errors.New("a chronology needs a report")
	for _, c := range parts {
		me, err := c.sender()
		other, unknown := c.chooseSide(c.otherSides(me))
		failure = cmp.Or(err, unknown)
		if failure == nil {
			k.Sender, k.Party = c.person(me), Party{other.key, c.person(other.person).Party}
			break
		}
	}
	// Notes alone do not show the party that they are about.
	if len(parts) == 1 && parts[0].decisions.Party != "" && !slices.ContainsFunc(parts[0].turns, func(t *turn) bool { return !t.Hearsay() && !parts[0].isNote(t) }) {
		me, err := parts[0].sender()
		k.Sender, k.Party, failure = parts[0].person(me), Party{Key: parts[0].decisions.Party}, err
	}
	return failure
}

// addEvents interleaves the parts by date, and keeps each in its own order whatever the clocks say.
func (k *chronicler) addEvents(parts []*checker) {
	type entry struct {
		*checker
		*turn
		at time.Time
	}
	var entries []entry
	said := map[*turn][]excerpt{}
	for _, c := range parts {
		var latest time.Time
		for _, t := range c.turns {
			if t.Date.After(latest) {
				latest = t.Date
			}
			entries = append(entries, entry{c, t, latest})
		}
		for _, t := range c.terms {
			for _, s := range t.steps {
				said[s.turn] = append(said[s.turn], s.excerpt)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.at.Compare(b.at) })
	for _, e := range entries {
		slices.SortFunc(said[e.turn], excerpt.compare)
		k.addMessage(e.checker, e.turn, said[e.turn])
		k.Through = e.at
	}
}

// addMessage adds a message's words, once each, and then its files.
func (k *chronicler) addMessage(c *checker, t *turn, said []excerpt) {
	if len(said)+len(t.Attachments) == 0 {
		return
	}
	k.emails[t.ID] = cmp.Or(k.emails[t.ID], len(k.emails)+1)
	event, author := Event{Email: k.emails[t.ID], Subject: t.carrier.Subject}, c.person(t.From)
	for _, person := range t.carrier.To {
		event.To = append(event.To, c.person(person))
	}
	if k.Party.Key != "" && party.Key(t.From) == k.Party.Key {
		author.Party = k.Party.Name // A short thread may not give it.
	}
	if !c.isGenuine(t) {
		author = Person{Email: t.From.String()} // Its name is borrowed.
	}
	for _, words := range said {
		if _, told := k.eventOf[words]; !told {
			event.Quotation = c.quotation(words, nil)
			event.Author = author
			k.eventOf[words], k.Events = len(k.Events), append(k.Events, event)
		}
	}
	for _, file := range t.Attachments {
		event.Quotation, event.What, event.File = Quotation{MessageID: t.ID, Author: author, Written: t.Date}, evidence.Attached, file.Name
		event.Hash, _ = file.Digest()
		k.Events = append(k.Events, event)
	}
}

// marks returns those of each message. A legal marking passes on to the replies, which seldom repeat it.
func (c *checker) marks(other string) map[string][]string {
	marks, byID, byTopic := map[string][]string{}, map[string]string{}, map[string]string{}
	for _, t := range c.turns {
		topic, _ := subject.Topic(t.Subject)
		found := []string{reservationIn(t.Subject, t), byID[t.ID]}
		for _, id := range t.References {
			found = append(found, byID[id])
		}
		if c.parentOf(t) == nil {
			found = append(found, byTopic[topic])
		}
		byID[t.ID] = joinMarkings(found)
		if t.Hearsay() {
			continue
		}
		byTopic[topic] = byID[t.ID]
		if other != "" && !c.received(other, t) {
			marks[t.ID] = append(marks[t.ID], evidence.Private)
		}
		if !c.isGenuine(t) {
			marks[t.ID] = append(marks[t.ID], evidence.SenderInDoubt)
		}
		if byID[t.ID] != "" {
			marks[t.ID] = append(marks[t.ID], byID[t.ID])
		}
	}
	return marks
}
