// Package dates finds the days that people write in English mail. It gives a day only
// where the words fix one, and leaves the rest as words.
package dates

import (
	"time"

	"t2l/internal/lang/english"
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
}

// Find returns the days that text names, in order.
func Find(text string, s Setting) []Mention {
	return FindIn(prose.Words(text), s)
}

// FindIn is Find for text that is already split.
func FindIn(words []prose.Word, s Setting) []Mention {
	p := parser{words: words, order: s.Order}
	if !s.Written.IsZero() {
		p.today = day(s.Written.Date())
		p.smallHours = s.Written.Hour() < 4 && s.Written.Hour()+s.Written.Minute() > 0
	}
	var mentions []Mention
	for i := 0; i < len(words); {
		found, ok := p.parse(i)
		if !ok {
			i++
			continue
		}
		mention := Mention{Span: prose.Covering(words[i:found.end]), Day: found.day, Form: found.form}
		mention.Aside = p.setAside(i, found.end) || !found.day.IsZero() && found.day.Before(p.today)
		if p.inRange(i, found.end) {
			mention.Day = time.Time{}
		}
		mentions = append(mentions, mention)
		i = found.end
	}
	return mentions
}

// Due returns the one day that mentions leave standing. Named is false if they name none,
// and the Day is zero if they name several or an unclear one.
func Due(mentions []Mention) (due Mention, named bool) {
	for _, m := range mentions {
		switch {
		case m.Aside:
		case !named:
			due, named = m, true
		case due.Form == Weekday && m.Form != Weekday && m.Start-due.End <= len(" morning, the "):
			due = m
		case !m.Day.Equal(due.Day):
			return Mention{}, true
		}
	}
	return due, named
}

// Habit infers a writer's order from their unambiguous dates, or failing that from their zone.
func Habit(texts []string, written time.Time) Order {
	var numeric, worded [3]int
	for _, text := range texts {
		words := prose.Words(text)
		for i, word := range words {
			if first, second, _, ok := numericParts(word.Text); ok && (first > 12) != (second > 12) {
				numeric[orderIf(first > 12)]++
			}
			if _, ok := english.Months[word.Text]; ok {
				before, after := dayNumber(prose.At(words, i-1)) > 0, dayNumber(prose.At(words, i+1)) > 0
				if before != after {
					worded[orderIf(before)]++
				}
			}
		}
	}
	if numeric[DayFirst]+numeric[MonthFirst] > 0 {
		return unanimous(numeric)
	}
	if byZone := zoneOrder(written); byZone != UnknownOrder {
		worded[byZone]++
	}
	return unanimous(worded)
}

func orderIf(dayFirst bool) Order {
	if dayFirst {
		return DayFirst
	}
	return MonthFirst
}

func unanimous(votes [3]int) Order {
	if (votes[DayFirst] > 0) == (votes[MonthFirst] > 0) {
		return UnknownOrder
	}
	return orderIf(votes[DayFirst] > 0)
}

// zoneOrder leaves out UTC, which servers write for anybody, and East Asia, where habits are mixed.
func zoneOrder(written time.Time) Order {
	_, seconds := written.Zone()
	switch hours := seconds / 3600; {
	case -10 <= hours && hours <= -4:
		return MonthFirst
	case 1 <= hours && hours <= 7, hours >= 10:
		return DayFirst
	}
	return UnknownOrder
}

// MonthsIn returns the months that text names, in words or in a date such as 8/15.
func MonthsIn(text string) []time.Month {
	var found []time.Month
	for _, word := range prose.Words(text) {
		if month, ok := english.Months[word.Text]; ok && (word.Text != "may" || text[word.Start] == 'M') {
			found = append(found, month)
		} else if first, second, _, ok := numericParts(word.Text); ok && max(first, second) > 12 {
			found = append(found, time.Month(min(first, second)))
		}
	}
	return found
}

func day(year int, month time.Month, dayOfMonth int) time.Time {
	return time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC)
}
