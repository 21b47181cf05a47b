package dates

import (
	"time"

	"t2l/internal/lang/english"
)

var (
	counts          = english.Numbers("counts of periods")
	daysIn          = english.Numbers("days in a period")
	monthsIn        = english.Numbers("months in a period")
	countsForward   = english.Phrases("counting forward")
	countsBack      = english.Phrases("counting back")
	countsFromEvent = english.Set("counted from an event")
	blursCount      = english.Set("before an inexact count")
	makesDuration   = english.Set("before a duration")
	makesRate       = english.Set("before a rate")
)

// period is a length of time in one of the two units.
type period struct{ days, months int }

// from returns zero where the month reached has no such day.
func (d period) from(base time.Time, direction int) time.Time {
	reached := base.AddDate(0, direction*d.months, direction*d.days)
	if base.IsZero() || d.months > 0 && reached.Day() != base.Day() {
		return time.Time{}
	}
	return reached
}

// period reads "a month" or "10 calendar days". Working days need a list of holidays, and are not read.
func (p *parser) period(i int) (length period, end int) {
	count, next := max(counts[p.at(i)], number(p.at(i))), p.skip(i+1, "calendar")
	if p.at(i) == "day" && p.at(i-1) == "the" {
		return period{days: 1}, i + 1
	}
	if count == 0 || count > 366 || daysIn[p.at(next)]+monthsIn[p.at(next)] == 0 {
		return period{}, i
	}
	return period{count * daysIn[p.at(next)], count * monthsIn[p.at(next)]}, p.skip(next+1, "'", "'s")
}

func (p *parser) direction(i int) (direction, end int) {
	if end := countsForward.MatchAt(p.words, i); end > i {
		return 1, end
	}
	if end := countsBack.MatchAt(p.words, i); end > i {
		return -1, end
	}
	return 0, i
}

// counted reads "a month from today", "a week on Friday", "the day before 20 March" and "in three days".
// "Within 30 days" is left as words: it usually counts from an invoice or a delivery.
func (p *parser) counted(i int) (reading, bool) {
	if p.at(i) == "day" && p.at(i+1) == "after" && p.startsAt(tomorrowWords, i+2) {
		found, _ := p.relative(i + 2)
		found.day = period{days: 1}.from(found.day, 1)
		return found, true
	}
	length, next := p.period(i)
	if next == i {
		return reading{}, false
	}
	direction := 1
	base, ok := p.countedFromNow(i, length, next)
	if !ok {
		base, direction, ok = p.countedFromDay(i, length, next)
	}
	if !ok {
		return reading{}, false
	}
	// "For a week from Monday" says when it starts as much as when it ends.
	lasts := direction > 0 && makesDuration[p.at(i-1)] && (!base.day.Equal(p.today) || p.at(next) != "from")
	base.day, base.form = length.from(base.day, direction), Relative
	if lasts || p.isNumber(i-1) || blursCount[p.at(i-1)] || p.isRate(i) {
		base.day = time.Time{}
	}
	return base, true
}

func (p *parser) countedFromNow(i int, length period, next int) (reading, bool) {
	if p.at(next) == "time" || p.at(next) == "from" && p.at(next+1) == "now" {
		return p.fromToday(0, p.skip(next, "time", "from", "now")), true
	}
	inDays := p.at(i-1) == "in" && length.days > 1 && daysIn[p.at(next-1)] == 1
	return p.fromToday(0, next), inDays && !countsFromEvent[p.at(next)]
}

func (p *parser) countedFromDay(i int, length period, next int) (base reading, direction int, ok bool) {
	direction, end := p.direction(next)
	if p.at(next) == "of" && p.at(i-1) != "within" {
		return reading{}, 0, false
	}
	if direction != 0 {
		base, ok = p.plain(p.skip(end, "the"))
		return base, direction, ok
	}
	base, ok = p.plain(p.skip(next, "on"))
	inWeeks := daysIn[p.at(next-1)] >= 7 || length.months > 0 && base.form == Relative
	return base, 1, ok && inWeeks && (base.form == Weekday || base.form == Relative)
}

// isRate reports the "a month" of "£500 a month from 1 April".
func (p *parser) isRate(i int) bool {
	if p.at(i) != "a" || beforeDay[p.at(i-1)] {
		return false
	}
	rate := false
	for j := i - 1; j >= i-4 && p.at(j) != "will"; j-- {
		if p.at(j) == "the" {
			return rate && p.at(j+1) != "" && !p.isNumber(j+1) && !p.isBreak(j+1)
		}
		rate = rate || p.isNumber(j) || makesRate[p.at(j)]
	}
	return rate
}
