// Package dates finds the days that people write in English mail. It gives a day only
// where the words fix one, and leaves the rest as words.
package dates

import (
	"time"

	"t2l/internal/lang/prose"
)

// Form is how a day was written, which decides how it could be misread.
type Form int

// The forms.
const (
	Calendar   Form = iota // "21 March", "end of March"
	Numeric                // "3/4"
	DayOfMonth             // "the 21st"
	Weekday                // "Friday", "next Tuesday"
	Relative               // "tomorrow", "a week from today"
)

// Order is a writer's habit in dates such as 3/4.
type Order int

// The orders.
const (
	UnknownOrder Order = iota
	DayFirst
	MonthFirst
)

// Setting is when and how the words were written.
type Setting struct {
	// Written is in the writer's zone. If it is zero, only dates with a year resolve.
	Written time.Time
	Order   Order
}

// Mention is words that name a day.
type Mention struct {
	prose.Span
	// Day is midnight UTC on that day, or zero where the words leave it open.
	Day  time.Time
	Form Form
	// Aside marks a day that is past, or that the writer rules out or only counts from.
	Aside bool
	role  role
}

// role is what a day has to do with the act that its sentence is about.
type role int

const (
	ofTheAct role = iota
	// incidental is the day of something else, as in "for the 20 March launch".
	incidental
	// unclear may be the day of a second act, or a second choice.
	unclear
)

// Find returns the days that text names, in order.
func Find(text string, s Setting) []Mention {
	return FindIn(prose.Words(text), s)
}

// FindIn is Find for text that is already split.
func FindIn(words []prose.Word, s Setting) []Mention {
	p := parser{words: words, order: s.Order, written: s.Written}
	if !s.Written.IsZero() {
		p.today = day(s.Written.Date())
	}
	for i := 0; i < len(words); {
		found, ok := p.parse(i)
		if !ok {
			i++
			continue
		}
		found.start = i
		p.found = append(p.found, found)
		i = found.end
	}
	var mentions []Mention
	for n := range p.found {
		mentions = append(mentions, p.mention(n))
	}
	return mentions
}

// mention judges the nth reading by the words around it.
func (p *parser) mention(n int) Mention {
	r := p.found[n]
	before := p.leadIn(r.start)
	m := Mention{Span: prose.Covering(p.words[r.start:r.end]), Day: r.day, Form: r.form}
	m.Aside = p.setAside(r.start, r.end) || !r.day.IsZero() && r.day.Before(p.today)
	// A day that is ruled out keeps its date, so that a promise for that date can be found.
	if p.inRange(r.start, r.end) || !m.Aside && !p.standsAlone(n, before) {
		m.Day = time.Time{}
	}
	if p.datesSomethingElse(r, before) {
		m.role = incidental
		if p.mayBearOnAnother(n) {
			m.role = unclear
		}
	}
	return m
}

// Due returns the one day that mentions give to the act. Named is false if they leave none standing,
// and the Day is zero if they name several, an unclear one, or only that of something else.
func Due(mentions []Mention) (due Mention, named bool) {
	settled := false
	for _, m := range mentions {
		named = named || !m.Aside
		if !m.Aside && m.role == ofTheAct && !settled {
			due, settled = m, true
		}
	}
	for _, m := range mentions {
		if !m.Aside && m.role != incidental && !m.Day.Equal(due.Day) {
			return Mention{}, true
		}
	}
	return due, named
}

func day(year int, month time.Month, dayOfMonth int) time.Time {
	return time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC)
}
