package dates

import (
	"time"

	"t2l/internal/lang/english"
)

var (
	streets       = english.Set("streets")
	periodsAhead  = english.Numbers("periods ahead")
	afterModalMay = english.Set("after the verb may")
	ordinals      = english.Numbers("ordinals")
	tens          = english.Numbers("tens of days")
	ranked        = english.Set("ranked things")
	units         = english.Set("counted things")
	beforeDay     = english.Set("before a day")
	clockWords    = english.Set("after an hour")
	endOf         = english.Phrases("end of")
)

// date reads a date at words[i], which follows the weekday on if that is not nil.
func (p *parser) date(i int, on *time.Weekday) (reading, bool) {
	if found, ok := p.numeric(i, on); ok {
		return found, true
	}
	dayOfMonth, month, end := p.dayAndMonth(i)
	if end == i {
		return p.dayOfMonth(i, on)
	}
	if streets[p.at(end)] {
		return reading{}, false
	}
	year, end := p.year(end)
	if _, monthFirst := english.Months[p.at(i)]; year == 0 && !monthFirst {
		year, end = p.shortYear(end)
	}
	found := reading{day: onWeekday(p.calendarDay(year, month, dayOfMonth), on), form: Calendar, end: end}
	found.fixes = monthOrYear(year)
	return found, true
}

func (p *parser) dayAndMonth(i int) (dayOfMonth int, month time.Month, end int) {
	if n, next := p.dayAt(i); n > 0 {
		next = p.skip(next, ".", "-", "/", "day", "of")
		inWords := !p.isNumber(i) && p.at(next-1) != "of"
		if month, ok := english.Months[p.at(next)]; ok && !inWords && (p.at(next) != "may" || !afterModalMay[p.at(next+1)]) {
			return n, month, next + 1
		}
	}
	if month, ok := english.Months[p.at(i)]; ok {
		start := p.skip(i+1, ".", "the")
		n, next := p.dayAt(start)
		year, _ := p.year(next)
		if n > 0 && (!units[p.at(next)] || year > 0) && (p.isNumber(start) || p.isBreak(next) || p.at(i) != "may") {
			return n, month, next
		}
	}
	return 0, 0, i
}

// dayAt reads "21", "21st" or "twenty-first".
func (p *parser) dayAt(i int) (n, end int) {
	if p.isNumber(i) {
		return dayNumber(p.at(i)), i + 1
	}
	if ten := tens[p.at(i)]; ten > 0 {
		next := p.skip(i+1, "-")
		if unit := ordinals[p.at(next)]; 0 < unit && unit < 10 && ten+unit <= 31 {
			return ten + unit, next + 1
		}
	}
	return ordinals[p.at(i)], i + 1
}

// year reads "2027", "'27" or "next year" after a month. Without one it returns 0 and i.
func (p *parser) year(i int) (year, end int) {
	next := p.skip(i, ",", "(", "-", "/", "of", "in")
	if p.at(i) == "." && len(p.at(i-1)) <= len("sept") {
		next++
	}
	if n := number(p.at(next)); 1970 <= n && n < 2100 {
		if p.at(i) == "(" {
			return n, p.skip(next+1, ")")
		}
		return n, next + 1
	}
	if n := number(p.at(next + 1)); p.at(next) == "'" && len(p.at(next+1)) == 2 && n > 0 {
		return century(n), next + 2
	}
	if ahead, ok := periodsAhead[p.at(next)]; ok && p.at(next+1) == "year" && p.at(next+2) != "'s" && !p.today.IsZero() {
		return p.today.Year() + ahead, next + 2
	}
	return 0, i
}

// shortYear reads the end of "21-Mar-27".
func (p *parser) shortYear(i int) (year, end int) {
	n := number(p.at(i + 1))
	if (p.at(i) == "-" || p.at(i) == "/") && p.at(i-2) == p.at(i) && len(p.at(i+1)) == 2 && n > 0 {
		return century(n), i + 2
	}
	return 0, i
}

func century(shortYear int) int {
	if shortYear < 70 {
		return 2000 + shortYear
	}
	return 1900 + shortYear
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

// dayOfMonth reads "the 21st", "Friday 13" and "the first of next month".
func (p *parser) dayOfMonth(i int, on *time.Weekday) (reading, bool) {
	n, end := p.dayAt(i)
	if n == 0 {
		return reading{}, false
	}
	ordinal, next := number(p.at(i)) == 0, p.at(end)
	if of := p.skip(end, "day", "of"); ordinal && periodsAhead[p.at(of)] >= 0 && p.at(of) != "the" && p.at(of+1) == "month" {
		if first, ok := p.month(of); ok {
			first.day, first.form = onWeekday(dayIn(first.day, n), on), DayOfMonth
			return first, true
		}
	}
	introduced := on != nil || p.at(i-1) == "the" || p.at(i-1) == ":" || beforeDay[p.at(i-1)]
	switch {
	case ranked[next] || units[next]:
		return reading{}, false
	case !p.isNumber(i):
		// "The first" and "the second" mostly count other things.
		if on == nil && (n < 10 || p.at(i-1) != "the" || !beforeOnlyDays[p.at(i-2)]) || !p.isBreak(end) {
			return reading{}, false
		}
	case (!ordinal || !introduced) && (on == nil || n <= 12 || clockWords[next]):
		return reading{}, false
	}
	found := reading{form: DayOfMonth, fixes: theWeek, end: end}
	if p.today.IsZero() {
		return found, true
	}
	first := day(p.today.Year(), p.today.Month(), 1)
	if n < p.today.Day() {
		first = first.AddDate(0, 1, 0)
	}
	found.day = onWeekday(dayIn(first, n), on)
	if on != nil && found.day.AddDate(0, 1, 0).Weekday() != *on {
		found.form = Calendar // The weekday settles the month.
	}
	return found, true
}

// dayIn returns the nth day of the month that starts on first, or zero if it has none.
func dayIn(first time.Time, n int) time.Time {
	if d := first.AddDate(0, 0, n-1); !first.IsZero() && d.Month() == first.Month() {
		return d
	}
	return time.Time{}
}

// month reads "April", "April next year", "next month" or "the month", as its first day.
func (p *parser) month(i int) (reading, bool) {
	if month, ok := english.Months[p.at(i)]; ok && dayNumber(p.at(i+1)) == 0 {
		year, end := p.year(i + 1)
		found := reading{form: Calendar, fixes: monthOrYear(year), end: end}
		switch {
		case year > 0:
			found.day = day(year, month, 1)
		case p.today.IsZero():
		case month < p.today.Month():
			found.day = day(p.today.Year()+1, month, 1)
		default:
			found.day = day(p.today.Year(), month, 1)
		}
		return found, true
	}
	ahead, said := periodsAhead[p.at(i)]
	next := p.skip(i, "the")
	if said {
		next++
	}
	if p.at(next) != "month" {
		return reading{}, false
	}
	found := reading{form: Relative, fixes: theWeek, end: next + 1}
	if said {
		found.fixes = theYear
	}
	if !p.today.IsZero() {
		found.day = day(p.today.Year(), p.today.Month()+time.Month(ahead), 1)
	}
	return found, true
}

// endOfPeriod reads "end of March", "by month-end" and "end of the year".
func (p *parser) endOfPeriod(i int) (reading, bool) {
	next := endOf.MatchAt(p.words, i)
	byMonthEnd := p.at(i) == "month" && p.at(p.skip(i+1, "-")) == "end" && beforeDay[p.at(i-1)]
	if next == i && !byMonthEnd {
		return reading{}, false
	}
	if found, ok := p.month(next); ok {
		if byMonthEnd {
			found.end = p.skip(i+1, "-") + 1
		}
		if !found.day.IsZero() {
			found.day = found.day.AddDate(0, 1, -1)
		}
		return found, true
	}
	ahead, said := periodsAhead[p.at(next)]
	if said || p.at(next) == "the" {
		next++
	}
	if p.at(next) != "year" {
		return reading{}, false
	}
	found := reading{form: Relative, fixes: theMonth, end: next + 1}
	if !p.today.IsZero() {
		found.day = day(p.today.Year()+ahead, time.December, 31)
	}
	return found, true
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
