package dates

import (
	"time"

	"t2l/internal/lang/english"
)

var (
	otherWeekBefore = english.Set("before a weekday of another week")
	otherWeekAfter  = english.Phrases("after a weekday of another week")
	notDayBefore    = english.Set("before sat and sun")
)

func (p *parser) weekday(i int) (reading, bool) {
	start, next := i, false
	switch {
	case p.at(i) == "next" && p.at(i+1) == "week":
		i, next = p.skip(i+2, ",", "on"), true
	case p.at(i) == "next" || p.at(i) == "this":
		i = p.skip(i+1, "coming")
	}
	weekday, ok := english.Weekdays[p.at(i)]
	if !ok || (p.at(i) == "sat" || p.at(i) == "sun") && notDayBefore[p.at(i-1)] {
		return reading{}, false
	}
	if found, ok := p.date(p.skip(i+1, ".", ",", "(", "the"), &weekday); ok {
		return found, true
	}
	found := reading{form: Weekday, end: i + 1}
	later := p.skip(i+1, "morning", "afternoon", "evening", "night", "of")
	if p.at(later) == "next" && p.at(later+1) == "week" {
		found.end, next = later+2, true
	}
	otherWeek := otherWeekBefore[p.at(start-1)] && p.at(start-2) != "make"
	if p.today.IsZero() || otherWeek || otherWeekAfter.MatchAt(p.words, i+1) > i+1 {
		return found, true
	}
	ahead := (int(weekday) - int(p.today.Weekday()) + 7) % 7
	thisWeek := ahead > 0 && daysSinceMonday(weekday) > daysSinceMonday(p.today.Weekday())
	switch {
	case next && p.today.Weekday() == time.Sunday:
		// A Sunday belongs to either week.
	case next:
		found.day = p.today.AddDate(0, 0, 7-daysSinceMonday(p.today.Weekday())+daysSinceMonday(weekday))
	case p.at(start) == "next" && thisWeek && ahead > 2:
		// On a Monday, "next Friday" means this week to some and the next to others.
	case p.at(start) == "next" && (thisWeek || ahead == 0):
		found.day = p.today.AddDate(0, 0, ahead+7)
	case ahead == 0:
	case p.at(i+1) == "week":
		found.day, found.end = p.today.AddDate(0, 0, ahead+7), i+2
	default:
		found.day = p.today.AddDate(0, 0, ahead)
	}
	return found, true
}

func daysSinceMonday(w time.Weekday) int { return (int(w) + 6) % 7 }

var (
	todayWords    = english.Phrases("today")
	tomorrowWords = english.Phrases("tomorrow")
	closeOfDay    = english.Phrases("close of day")
	endOf         = english.Phrases("end of")
	counts        = english.Numbers("counts of days and weeks")
	daysIn        = english.Numbers("days in a period")
)

func (p *parser) relative(i int) (reading, bool) {
	if end := todayWords.MatchAt(p.words, i); end > i {
		return p.fromToday(0, end), true
	}
	if end := tomorrowWords.MatchAt(p.words, i); end > i {
		if p.smallHours {
			return reading{form: Relative, end: end}, true
		}
		return p.fromToday(1, end), true
	}
	if p.at(i) == "day" && p.at(i+1) == "after" && tomorrowWords.MatchAt(p.words, i+2) > i+2 {
		return p.fromToday(2, i+3), true
	}
	if end := closeOfDay.MatchAt(p.words, i); end > i && p.at(i-1) != "the" && p.namesNoOtherDay(i, end) {
		return p.fromToday(0, end), true
	}
	if found, ok := p.endOfPeriod(i); ok {
		return found, true
	}
	return p.counted(i)
}

func (p *parser) fromToday(days, end int) reading {
	found := reading{form: Relative, end: end}
	if !p.today.IsZero() {
		found.day = p.today.AddDate(0, 0, days)
	}
	return found
}

// namesNoOtherDay tells "by EOD" from "by EOD Friday" and "Friday EOD".
func (p *parser) namesNoOtherDay(start, end int) bool {
	for i := max(0, start-3); i < min(len(p.words), end+3); i++ {
		_, weekday := english.Weekdays[p.at(i)]
		_, month := english.Months[p.at(i)]
		outside := i < start || i >= end
		if outside && (weekday || month || p.words[i].IsNumber() || p.at(i) == "on" || p.at(i) == "day" || tomorrowWords.MatchAt(p.words, i) > i) {
			return false
		}
	}
	return true
}

func (p *parser) endOfPeriod(i int) (reading, bool) {
	next := endOf.MatchAt(p.words, i)
	byMonthEnd := p.at(i) == "month" && p.at(p.skip(i+1, "-")) == "end" && beforeDay[p.at(i-1)]
	if next == i && !byMonthEnd {
		return reading{}, false
	}
	year, month := p.today.Year(), p.today.Month()
	found := reading{form: Relative, end: next + 1}
	named, isMonth := english.Months[p.at(next)]
	switch {
	case byMonthEnd:
		found.end = p.skip(i+1, "-") + 1
	case isMonth && dayNumber(p.at(next+1)) == 0:
		if n := number(p.at(next + 1)); 1970 <= n && n < 2100 {
			return reading{day(n, named+1, 0), Calendar, next + 2}, true
		}
		found.form = Calendar
		if named < month {
			year++
		}
		month = named
	case p.at(next) == "next" && p.at(next+1) == "month":
		month, found.end = month+1, next+2
	case p.at(next) == "year":
		month = time.December
	case p.at(next) != "month" || p.at(next+1) == "following" || p.at(next+1) == "after":
		return reading{}, false
	}
	if !p.today.IsZero() {
		found.day = day(year, month+1, 0)
	}
	return found, true
}

var countsFromEvent = english.Set("counted from an event")

// counted reads "a week from today", "a week on Friday" and "in three days". "Within 30 days"
// is left as words: it usually counts from an invoice or a delivery.
func (p *parser) counted(i int) (reading, bool) {
	count, unit := max(counts[p.at(i)], number(p.at(i))), daysIn[p.at(i+1)]
	if count == 0 || count > 366 || unit == 0 {
		return reading{}, false
	}
	next := p.skip(i+2, "'", "'s")
	switch {
	case p.at(next) == "time" || p.at(next) == "from" && p.at(next+1) == "now":
		return p.fromToday(count*unit, p.skip(next, "time", "from", "now")), true
	case p.at(next) == "from" || p.at(next) == "of" || p.at(next) == "after" || unit >= 7 && count == 1:
		if base, ok := p.parse(p.skip(next, "from", "of", "after", "on")); ok {
			if !base.day.IsZero() {
				base.day = base.day.AddDate(0, 0, count*unit)
			}
			return base, true
		}
	}
	if p.at(i-1) == "in" && unit == 1 && count > 1 && !countsFromEvent[p.at(next)] {
		return p.fromToday(count, next), true
	}
	return reading{}, false
}
