package letter

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"t2l/internal/lang/dates"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// matter is a brief set in order for one letter: who signs, and which item has which number.
type matter struct {
	Options
	custom
	paper document.Paper
	brief verify.Brief
	// items are grouped by party, with the sender's own last.
	items, open []entry
	// firstPerson says that the user signs, so that the letter may call them "I".
	firstPerson bool
}

// entry is an item in its place in the letter.
type entry struct {
	verify.Item
	label string
	// restated is the model's reported speech, once it has passed every check.
	restated string
}

func newMatter(brief verify.Brief, options Options) (*matter, error) {
	paper, style, err := options.conventions()
	if err != nil {
		return nil, err
	}
	m := &matter{Options: options, custom: style, paper: paper, brief: brief}
	user := brief.Sender()
	m.firstPerson = sameName(options.Sender.Name, personalName(user))
	if m.firstPerson {
		m.Sender.Name = cmp.Or(m.Sender.Name, personalName(user))
		m.Sender.Firm = cmp.Or(m.Sender.Firm, organisation(user))
	}
	for i, item := range byParty(brief.Items(), user.Party) {
		m.items = append(m.items, entry{Item: item, label: strconv.Itoa(i + 1)})
	}
	for i, item := range brief.OpenPoints() {
		// Word's lettering runs Y, Z, AA, BB.
		m.open = append(m.open, entry{Item: item, label: strings.Repeat(string(rune('A'+i%26)), i/26+1)})
	}
	return m, nil
}

func byParty(items []verify.Item, own string) []verify.Item {
	rank := map[string]int{own: len(items)}
	for i, item := range items {
		if _, ranked := rank[item.Author.Party]; !ranked {
			rank[item.Author.Party] = i
		}
	}
	slices.SortStableFunc(items, func(a, b verify.Item) int { return rank[a.Author.Party] - rank[b.Author.Party] })
	return items
}

// agreed reports whether the words accept a proposal outright. Nothing else is called agreed.
func (e entry) agreed() bool { return e.Accepts != nil && e.Status == "firm" }

// verb says what the writer did, and no more than that.
func (e entry) verb() string {
	switch {
	case e.agreed():
		return "agreed"
	case e.Status == "proposed":
		return "proposed"
	case e.Status == "second-hand":
		return "reported"
	}
	return "stated"
}

// movedDates returns the days that the item has had, oldest first, or nil if its day never moved.
func (e entry) movedDates() []string {
	var days []string
	for _, earlier := range e.Replaces {
		if earlier.Due != "" {
			days = append(days, earlier.Due)
		}
	}
	if days = slices.Compact(append(days, e.Due)); e.Due == "" || len(days) < 2 {
		return nil
	}
	return days
}

// dated returns the words that give the item its day: its own, or if they name none, the proposal's.
func (e entry) dated() verify.Quotation {
	if e.Accepts != nil && len(dates.Find(e.Text, dates.Setting{Written: e.Written})) == 0 {
		return *e.Accepts
	}
	return e.Quotation
}

// spellsDate reports whether the words give their day and month, and so need no gloss.
func (e entry) spellsDate() bool {
	q := e.dated()
	due, _ := dates.Due(dates.Find(q.Text, dates.Setting{Written: q.Written}))
	return !due.Day.IsZero() && due.Form == dates.Calendar && strings.ContainsAny(due.Of(q.Text), "0123456789")
}

func (m *matter) isUser(p verify.Person) bool {
	return p.Email != "" && p.Email == m.brief.Sender().Email
}

// subjectName returns a person as the subject of a sentence.
func (m *matter) subjectName(p verify.Person) string {
	if m.firstPerson && !m.Memo && m.isUser(p) {
		return "I"
	}
	return name(p)
}

func (m *matter) possessive(p verify.Person) string {
	if who := m.subjectName(p); who != "I" {
		return who + "’s"
	}
	return "my"
}

// dueDate writes out a YYYY-MM-DD day.
func dueDate(due, layout string) string {
	day, err := time.Parse(time.DateOnly, due)
	if err != nil {
		return due
	}
	return day.Format(layout)
}

// period returns " between 2 and 9 March 2026" or the like, or "" if the dates are unknown.
func (m *matter) period() string {
	first, last := m.brief.Period()
	if first.IsZero() || last.IsZero() {
		return ""
	}
	from, to := first.Format(m.day), last.Format(m.day)
	if from == to {
		return " on " + to
	}
	if first.Year() == last.Year() {
		from = strings.TrimRight(strings.TrimSuffix(from, first.Format("2006")), ", ")
	}
	return " between " + from + " and " + to
}
