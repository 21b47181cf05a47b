package dates

import (
	"strconv"
	"strings"
	"time"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

type parser struct {
	words []prose.Word
	today time.Time
	order Order
	// smallHours is set just after midnight, when "tomorrow" can mean today.
	smallHours bool
}

type reading struct {
	day  time.Time
	form Form
	end  int
}

func (p *parser) at(i int) string { return prose.At(p.words, i) }

// skip steps over each of the optional words, in order.
func (p *parser) skip(i int, optional ...string) int {
	for _, word := range optional {
		if p.at(i) == word {
			i++
		}
	}
	return i
}

func (p *parser) parse(i int) (reading, bool) {
	if found, ok := p.relative(i); ok {
		return found, true
	}
	if found, ok := p.weekday(i); ok {
		return found, true
	}
	return p.date(i, nil)
}

// date reads a date at words[i], which follows the weekday on if that is not nil.
func (p *parser) date(i int, on *time.Weekday) (reading, bool) {
	if found, ok := p.numeric(i, on); ok {
		return found, true
	}
	dayOfMonth, month, end := p.dayAndMonth(i)
	if end == i {
		return p.dayOfMonth(i, on)
	}
	year := 0
	if next := p.skip(end, ","); len(p.at(next)) == 4 {
		if n := number(p.at(next)); 1970 <= n && n < 2100 {
			year, end = n, next+1
		}
	}
	if streets[p.at(end)] {
		return reading{}, false
	}
	if next := p.skip(end, "of"); year == 0 && p.at(next+1) == "year" && !p.today.IsZero() {
		if ahead, ok := yearsAhead[p.at(next)]; ok {
			year, end = p.today.Year()+ahead, next+2
		}
	}
	return reading{onWeekday(p.calendarDay(year, month, dayOfMonth), on), Calendar, end}, true
}

var (
	streets    = english.Set("streets")
	yearsAhead = english.Numbers("years ahead")
)

var afterModalMay = english.Set("after the verb may")

func (p *parser) dayAndMonth(i int) (dayOfMonth int, month time.Month, end int) {
	if n := dayNumber(p.at(i)); n > 0 {
		next := p.skip(i+1, ".", "-", "of")
		if month, ok := english.Months[p.at(next)]; ok && (p.at(next) != "may" || !afterModalMay[p.at(next+1)]) {
			return n, month, next + 1
		}
	}
	if month, ok := english.Months[p.at(i)]; ok {
		next := p.skip(i+1, ".", "the")
		if n := dayNumber(p.at(next)); n > 0 && !units[p.at(next+1)] {
			return n, month, next + 1
		}
	}
	return 0, 0, i
}

// recentPast is how far back a date without a year is taken to refer, rather than to next year.
const recentPast = 4 // months

func (p *parser) calendarDay(year int, month time.Month, dayOfMonth int) time.Time {
	if year == 0 {
		if p.today.IsZero() {
			return time.Time{}
		}
		year = p.today.Year() - 1
		for day(year, month, dayOfMonth).Before(p.today.AddDate(0, -recentPast, 0)) {
			year++
		}
	}
	if d := day(year, month, dayOfMonth); d.Month() == month && d.Day() == dayOfMonth {
		return d
	}
	return time.Time{}
}

var (
	ranked    = english.Set("ranked things")
	units     = english.Set("counted things")
	beforeDay = english.Set("before a day")
)

func (p *parser) dayOfMonth(i int, on *time.Weekday) (reading, bool) {
	word, next := p.at(i), p.at(i+1)
	n := dayNumber(word)
	if n == 0 {
		return reading{}, false
	}
	ordinal := number(word) == 0
	ahead, end := p.monthsAhead(i + 1)
	if end == i+1 && (ranked[next] || units[next]) {
		return reading{}, false
	}
	bareAfterWeekday := on != nil && n > 12 && !clockWords[next]
	if !bareAfterWeekday && (!ordinal || on == nil && p.at(i-1) != "the" && p.at(i-1) != ":" && !beforeDay[p.at(i-1)]) {
		return reading{}, false
	}
	if p.today.IsZero() {
		return reading{form: DayOfMonth, end: end}, true
	}
	if end == i+1 && n < p.today.Day() {
		ahead = 1
	}
	first := day(p.today.Year(), p.today.Month()+time.Month(ahead), 1)
	found := reading{onWeekday(p.calendarDay(first.Year(), first.Month(), n), on), DayOfMonth, end}
	if on != nil && found.day.AddDate(0, 1, 0).Weekday() != *on {
		found.form = Calendar // The weekday settles the month.
	}
	return found, true
}

var clockWords = english.Set("after an hour")

// monthsAhead reads "of this month" or "of next month".
func (p *parser) monthsAhead(i int) (ahead, end int) {
	next := p.skip(i, "of")
	switch {
	case p.at(next+1) != "month":
	case p.at(next) == "this":
		return 0, next + 2
	case p.at(next) == "next":
		return 1, next + 2
	}
	return 0, i
}

func (p *parser) numeric(i int, on *time.Weekday) (reading, bool) {
	word := p.at(i)
	if len(word) < 3 || !p.words[i].IsNumber() {
		return reading{}, false
	}
	if len(word) == len(time.DateOnly) {
		if d, err := time.Parse(time.DateOnly, strings.ReplaceAll(word, "/", "-")); err == nil {
			return reading{onWeekday(d, on), Calendar, i + 1}, true
		}
	}
	first, second, year, ok := numericParts(word)
	if !ok || year == 0 && (units[p.at(i+1)] || on == nil && !beforeDay[p.at(i-1)]) {
		return reading{}, false
	}
	dayFirst := onWeekday(p.calendarDay(year, time.Month(second), first), on)
	monthFirst := onWeekday(p.calendarDay(year, time.Month(first), second), on)
	found := reading{form: Numeric, end: i + 1}
	switch {
	case monthFirst.IsZero() || first == second || strings.Contains(word, ".") && !dayFirst.IsZero():
		found.day = dayFirst
	case dayFirst.IsZero():
		found.day = monthFirst
	case p.order == DayFirst:
		found.day = dayFirst
	case p.order == MonthFirst:
		found.day = monthFirst
	}
	return found, true
}

// numericParts reads 3/4, 3/4/26 and 3.4.2026. Without a year, 3.4 is a decimal.
func numericParts(word string) (first, second, year int, ok bool) {
	if word == "24/7" || word == "" || word[0] < '0' || word[0] > '9' {
		return 0, 0, 0, false
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '/' || r == '.' })
	if len(parts) < 2 || len(parts) > 3 || len(parts) == 2 && !strings.Contains(word, "/") {
		return 0, 0, 0, false
	}
	first, second = number(parts[0]), number(parts[1])
	if len(parts) == 3 {
		year = number(parts[2])
		switch {
		case len(parts[2]) == 2 && year < 70:
			year += 2000
		case len(parts[2]) == 2:
			year += 1900
		case year < 1970 || year >= 2100:
			return 0, 0, 0, false
		}
	}
	return first, second, year, min(first, second) >= 1 && min(first, second) <= 12 && max(first, second) <= 31
}

// onWeekday gives up a day that does not fall on the weekday written beside it.
func onWeekday(d time.Time, on *time.Weekday) time.Time {
	if on != nil && d.Weekday() != *on {
		return time.Time{}
	}
	return d
}

// dayNumber reads "21" or "21st", and returns 0 for anything else.
func dayNumber(word string) int {
	if len(word) > 2 {
		switch word[len(word)-2:] {
		case "st", "nd", "rd", "th":
			word = word[:len(word)-2]
		}
	}
	if n := number(word); len(word) <= 2 && n <= 31 {
		return n
	}
	return 0
}

func number(word string) int {
	if word == "" || word[0] < '0' || word[0] > '9' {
		return 0
	}
	n, err := strconv.Atoi(word)
	if err != nil {
		return 0
	}
	return n
}
