package lettercheck

import (
	"slices"
	"time"

	"t2l/internal/lang/dates"
	"t2l/internal/party"
	"t2l/internal/proof/evidence"
	"t2l/mailbox/thread"
)

// sameItem returns the indexes of the quotations in quotation n's item.
func (c *checker) sameItem(n int) []int {
	var indexes []int
	for i, q := range c.record.Quotations {
		if q.Item == c.record.Quotations[n].Item {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// proposalOf returns the index of the proposal that quotation n answers, or -1.
func (c *checker) proposalOf(n int) int {
	for _, i := range c.sameItem(n) {
		if c.record.Quotations[i].Part == evidence.Proposal && c.record.Quotations[n].Part == evidence.Undertaking {
			return i
		}
	}
	return -1
}

// dueDays returns quotation n's stored day, if the mail gives that day or a person settled it.
func (c *checker) dueDays(n int) []time.Time {
	q, e := c.record.Quotations[n], c.found[n]
	due, err := time.Parse(time.DateOnly, q.Due)
	if err != nil {
		return nil
	}
	// Words that are not in the mail have been reported already.
	fixes := func(e *excerpt) bool { return e == nil || names(e.text(), e.message.Date, due) }
	p := c.proposalOf(n)
	if q.Settled || fixes(e) || p >= 0 && fixes(c.found[p]) {
		return []time.Time{due}
	}
	// Earlier words may have been a yes to a proposal that the letter does not show.
	if q.Part == evidence.Replaced && slices.ContainsFunc(e.thread.Turns()[:e.turn], func(m *thread.Message) bool { return names(m.OwnText(), m.Date, due) }) {
		return []time.Time{due}
	}
	return nil
}

// names reports whether text gives a day, and does not rule it out. It takes 3/4 either way.
func names(text string, written, day time.Time) bool {
	for _, order := range [...]dates.Order{dates.DayFirst, dates.MonthFirst} {
		for _, mention := range dates.Find(text, dates.Setting{Written: written, Order: order}) {
			if mention.Day.Equal(day) && !mention.Aside {
				return true
			}
		}
	}
	return false
}

// writtenDays allows a day either way where one side had only quoted history, whose zone is unknown.
func writtenDays(q evidence.Quotation, e *excerpt) []time.Time {
	day := e.message.Date
	if q.QuotedBy != "" && !e.message.Hearsay() && !day.IsZero() {
		return []time.Time{day, day.AddDate(0, 0, -1), day.AddDate(0, 0, 1)}
	}
	return []time.Time{day}
}

func everyone(threads []*thread.Thread) []thread.Address {
	var people []thread.Address
	seen := map[thread.Address]bool{}
	for _, t := range threads {
		for _, m := range t.Turns() {
			for _, person := range party.Everyone(m) {
				if !seen[person] {
					seen[person], people = true, append(people, person)
				}
			}
		}
	}
	return people
}

// namesOf returns each way that a letter could name who, an address or a bare name.
func (c *checker) namesOf(who string) []string {
	var names []string
	for _, person := range c.people {
		if is(person, who) {
			names = append(names, shownNames(person)...)
		}
	}
	return names
}

func shownNames(person thread.Address) []string {
	names := []string{evidence.PersonalName(person.Name), evidence.Printable(person.String())}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// firmOf returns the name of a person's organisation, if they write for one.
func firmOf(person thread.Address, t *thread.Thread) []string {
	if person.Email == "" || party.IsPersonal(person) {
		return nil
	}
	return []string{party.Name(person, t)}
}
