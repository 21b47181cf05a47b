package dates

import (
	"strings"
	"time"

	"t2l/internal/lang/english"
)

var (
	beforeFigures  = english.Set("before a date in figures")
	beforeOnlyDays = english.Set("before a date and no other figure")
	fractions      = english.Set("common fractions")
	scalingVerbs   = english.Set("verbs that take a fraction")
)

// numeric reads 2026-03-13, 13/3 and 13.03.2026.
func (p *parser) numeric(i int, on *time.Weekday) (reading, bool) {
	word := p.at(i)
	if len(word) < 3 || !p.words[i].IsNumber() {
		return reading{}, false
	}
	if len(word) == len(time.DateOnly) {
		if d, err := time.Parse(time.DateOnly, strings.ReplaceAll(word, "/", "-")); err == nil {
			return reading{day: onWeekday(d, on), form: Calendar, fixes: theYear, end: i + 1}, true
		}
	}
	first, second, year, ok := numericParts(word)
	if !ok || on == nil && p.isOtherFigure(i, year) {
		return reading{}, false
	}
	dayFirst := onWeekday(p.calendarDay(year, time.Month(second), first), on)
	monthFirst := onWeekday(p.calendarDay(year, time.Month(first), second), on)
	found := reading{form: Numeric, fixes: monthOrYear(year), end: i + 1}
	switch {
	case monthFirst.IsZero() || first == second:
		found.day = dayFirst
	case dayFirst.IsZero():
		found.day = monthFirst
	case p.order == DayFirst, p.order == UnknownOrder && strings.Contains(word, "."):
		found.day = dayFirst
	case p.order == MonthFirst && !strings.Contains(word, "."):
		found.day = monthFirst
	}
	return found, true
}

// isOtherFigure reports what may be a version, a clause or a fraction.
func (p *parser) isOtherFigure(i, year int) bool {
	word, before := p.at(i), p.leadIn(i)
	surely := beforeOnlyDays[p.at(i-1)] || before.timed
	switch {
	case fractions[word]:
		return !surely || units[p.at(i+1)] || p.anyBefore(i, scalingVerbs)
	case year == 0:
		return units[p.at(i+1)] || !surely && !beforeFigures[p.at(i-1)]
	case strings.Contains(word, ".") && len(word)-strings.LastIndex(word, ".") < len(".2026"):
		return !surely
	}
	return false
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
		case len(parts[2]) == 2:
			year = century(year)
		case year < 1970 || year >= 2100:
			return 0, 0, 0, false
		}
	}
	return first, second, year, min(first, second) >= 1 && min(first, second) <= 12 && max(first, second) <= 31
}
