package dates

import (
	"strings"
	"time"

	"t2l/internal/lang/english"
)

var (
	notDayBefore = english.Set("before sat and sun")
	partsOfDay   = english.Set("parts of a day")
	thatIs       = english.Phrases("between a weekday and its date")
)

// weekdayAt also reads one that has lost its space, as in "onWed".
func (p *parser) weekdayAt(i int) (time.Weekday, bool) {
	word := p.at(i)
	weekday, ok := english.Weekdays[strings.TrimPrefix(word, "on")]
	isOtherWord := (word == "sat" || word == "sun") && notDayBefore[p.at(i-1)]
	return weekday, ok && !isOtherWord
}

// weekday reads "Friday", "next Friday", "Friday next week", "Friday week" and "Friday the 13th".
func (p *parser) weekday(i int) (reading, bool) {
	said, nextWeek := p.at(i), false
	switch {
	case said == "next" && p.at(i+1) == "week":
		i, nextWeek = p.skip(i+2, ",", "on"), true
	case said == "next" || said == "this":
		i = p.skip(i+1, "coming")
	}
	weekday, ok := p.weekdayAt(i)
	if !ok {
		return reading{}, false
	}
	found, later := reading{form: Weekday, end: i + 1}, i+1
	if partsOfDay[p.at(later)] {
		later++
	}
	thisWeek := false
	if of := p.skip(later, ",", "of"); p.at(of+1) == "week" && p.at(of+2) != "'s" && (p.at(of) == "next" || p.at(of) == "this") {
		nextWeek, thisWeek = p.at(of) == "next", p.at(of) == "this"
		found.end, later = of+2, of+2
	}
	if date, ok := p.dateOfWeekday(later, weekday); ok {
		return date, true
	}
	if p.today.IsZero() {
		return found, true
	}
	ahead := daysUntil(p.today, weekday)
	laterThisWeek := daysSinceMonday(weekday) > daysSinceMonday(p.today.Weekday())
	switch {
	case nextWeek && p.today.Weekday() == time.Sunday, thisWeek && !laterThisWeek:
		// A Sunday belongs to either week.
	case nextWeek:
		found.day = p.today.AddDate(0, 0, 7-daysSinceMonday(p.today.Weekday())+daysSinceMonday(weekday))
	case said == "next" && (laterThisWeek && ahead > 2 || p.today.Weekday() == time.Sunday && ahead > 0):
		// On a Monday, "next Friday" means this week to some and the next to others.
	case said == "next" && (laterThisWeek || ahead == 0):
		found.day = p.today.AddDate(0, 0, ahead+7)
	case ahead == 0:
	case p.at(i+1) == "week" && said != "next" && !p.isNumber(i+2):
		found.day, found.end = p.today.AddDate(0, 0, ahead+7), i+2
	default:
		found.day = p.today.AddDate(0, 0, ahead)
	}
	return found, true
}

// dateOfWeekday reads the date that follows a weekday, as in "Friday, 13 March" or "Wednesday (today)".
func (p *parser) dateOfWeekday(i int, weekday time.Weekday) (reading, bool) {
	next := p.skip(i, ".", ",", "(")
	if first := p.skip(next, "starting", "from"); first > next {
		// "Every Tuesday from 3 March" starts on that day, and "Friday from 14 to 16" gives hours.
		if _, _, end := p.dayAndMonth(first); end > first {
			next = first
		}
	}
	next = p.skip(thatIs.MatchAt(p.words, next), "the")
	if p.at(i) == "(" {
		if found, ok := p.relative(next); ok {
			found.day = onWeekday(found.day, &weekday)
			return found, true
		}
	}
	return p.date(next, &weekday)
}

// withWeekdayAfter takes in the weekday of "20 March (Friday)" or "today, Wednesday".
func (p *parser) withWeekdayAfter(found reading) reading {
	next := p.skip(found.end, ",", "(")
	weekday, ok := p.weekdayAt(next)
	if _, dated := p.dateOfWeekday(next+1, weekday); ok && !dated && p.isBreak(next+1) {
		found.day, found.end = onWeekday(found.day, &weekday), p.skip(next+1, ")")
	}
	return found
}

// weekdayOfMonth reads "first Monday in April" and "last Friday of the month".
func (p *parser) weekdayOfMonth(i int) (reading, bool) {
	weekday, ok := english.Weekdays[p.at(i+1)]
	if !ok || p.at(i+2) != "in" && p.at(i+2) != "of" {
		return reading{}, false
	}
	nth, _ := p.dayAt(i)
	found, ok := p.month(i + 3)
	if !ok || nth > 5 || nth == 0 && p.at(i) != "last" {
		return reading{}, false
	}
	switch first := found.day; {
	case first.IsZero():
	case nth == 0:
		lastWeek := first.AddDate(0, 1, -7)
		found.day = lastWeek.AddDate(0, 0, daysUntil(lastWeek, weekday))
	default:
		found.day = dayIn(first, 1+daysUntil(first, weekday)+7*(nth-1))
	}
	// The words give no figures, so the letter must.
	found.form = Relative
	return found, true
}

// weekdayBeside reads "Friday before 20 April" and "first Monday after the 14th".
func (p *parser) weekdayBeside(i int) (reading, bool) {
	if p.at(i) == "first" {
		i++
	}
	weekday, ok := english.Weekdays[p.at(i)]
	if !ok {
		return reading{}, false
	}
	direction, next := p.direction(i + 1)
	if direction == 0 || p.at(i+1) == "from" || p.at(i+1) == "of" {
		return reading{}, false
	}
	found, ok := p.plain(p.skip(next, "the"))
	if !ok {
		return reading{}, false
	}
	if !found.day.IsZero() {
		found.day = found.day.AddDate(0, 0, direction)
		for found.day.Weekday() != weekday {
			found.day = found.day.AddDate(0, 0, direction)
		}
	}
	found.form = Relative
	return found, true
}

func daysUntil(from time.Time, w time.Weekday) int { return (int(w) - int(from.Weekday()) + 7) % 7 }

func daysSinceMonday(w time.Weekday) int { return (int(w) + 6) % 7 }
