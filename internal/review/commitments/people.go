package commitments

import (
	"slices"
	"strings"

	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/proof/evidence"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// reader holds what is worked out once for a thread.
type reader struct {
	Thread
	turns []*thread.Message
	byID  map[string]verify.Row
	// names holds each word of each person's name.
	names      prose.Set
	lookAlikes map[string]string
	// oneParty says that everybody is a colleague, so that each person is a side.
	oneParty bool
	// mySides holds the side of each of the user's addresses.
	mySides prose.Set
	parties map[string]string
}

func newReader(t Thread) *reader {
	r := &reader{
		Thread: t, turns: t.Mail.Turns(), byID: map[string]verify.Row{}, names: prose.Set{},
		lookAlikes: party.LookAlikes(t.Mail, t.Me), mySides: prose.Set{}, parties: map[string]string{},
	}
	for _, row := range t.Rows {
		r.byID[row.ID] = row
	}
	keys := prose.Set{}
	for _, m := range r.turns {
		for _, person := range party.Everyone(m) {
			if person.Email != "" {
				keys[party.Key(person)] = true
			}
			for _, word := range prose.Words(person.Name) {
				r.names[word.Text] = true
			}
		}
	}
	r.oneParty = len(keys) <= 1
	for _, email := range t.Me {
		r.mySides[r.sideOf(thread.Address{Email: email})] = true
	}
	return r
}

func (r *reader) sideOf(person thread.Address) string {
	if r.oneParty {
		return strings.ToLower(person.String())
	}
	return party.Key(person)
}

func (r *reader) isLookAlike(person thread.Address) bool {
	return r.lookAlikes[party.Key(person)] != ""
}

// addressees returns one person of each other side that a message is written to: in To, or failing
// that in Cc. A message that stays within a party is written to the colleagues in To.
func (r *reader) addressees(m *thread.Message) []thread.Address {
	for _, header := range [][]thread.Address{m.To, m.Cc} {
		var people []thread.Address
		seen := prose.Set{r.sideOf(m.From): true, "": true}
		for _, person := range header {
			if side := r.sideOf(person); !seen[side] && !r.isLookAlike(person) {
				seen[side], people = true, append(people, person)
			}
		}
		if len(people) > 0 {
			return people
		}
	}
	return slices.DeleteFunc(slices.Clone(m.To), func(person thread.Address) bool { return person.Email == m.From.Email || r.isLookAlike(person) })
}

func (r *reader) describe(c *Commitment, d debt) {
	people := make([]Person, len(d.people))
	for i, person := range d.people {
		people[i] = r.person(person)
	}
	isMine := func(person thread.Address) bool { return r.mySides[r.sideOf(person)] }
	if d.known {
		c.OwedBy, c.OwedTo = &people[0], people[1:]
	} else {
		c.Between = people
	}
	switch {
	case len(r.Me) == 0:
	case d.known && isMine(d.people[0]):
		c.Side = Mine
	case !d.known && slices.ContainsFunc(d.people, isMine):
		c.Side = Shared
	default:
		c.Side = Theirs
	}
}

func (r *reader) person(a thread.Address) Person {
	for _, m := range r.turns {
		if a.Email != "" && m.From.Email == a.Email && m.From.Name != "" {
			a.Name = m.From.Name // People spell their own names best.
			break
		}
	}
	p := Person{Address: a.Email, Name: evidence.PersonalName(a.Name)}
	if a.Email == "" || party.IsPersonal(a) {
		return p
	}
	key := party.Key(a)
	if _, known := r.parties[key]; !known {
		// A look-alike spells the name that it imitates, and only its domain gives it away.
		r.parties[key] = key
		if !r.isLookAlike(a) {
			r.parties[key] = party.Name(a, r.Mail)
		}
	}
	p.Party = r.parties[key]
	return p
}
