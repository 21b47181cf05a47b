package dates

import (
	"time"

	"t2l/internal/lang/english"
)

var (
	todayWords    = english.Phrases("today")
	tomorrowWords = english.Phrases("tomorrow")
	closeOfDay    = english.Phrases("close of day")
	nextMorning   = english.Phrases("the coming morning")
	otherTimes    = english.Set("signs of another day")
)

func (p *parser) relative(i int) (reading, bool) {
	if end := todayWords.MatchAt(p.words, i); end > i {
		return p.fromToday(0, end), true
	}
	if end := tomorrowWords.MatchAt(p.words, i); end > i {
		// Just after midnight, "tomorrow" can mean today.
		if hour, minute, _ := p.written.Clock(); hour < 4 && hour+minute > 0 {
			return reading{form: Relative, end: end}, true
		}
		return p.fromToday(1, end), true
	}
	if end := closeOfDay.MatchAt(p.words, i); end > i && p.isDeadline(i) && p.namesNoOtherDay(i, end) {
		return p.fromToday(0, end), true
	}
	if end := nextMorning.MatchAt(p.words, i); end > i && p.morningIsTomorrow() && p.namesNoOtherDay(i, end) {
		return p.fromToday(1, end), true
	}
	return p.endOfPeriod(i)
}

func (p *parser) fromToday(days, end int) reading {
	found := reading{form: Relative, fixes: theYear, end: end}
	if !p.today.IsZero() {
		found.day = p.today.AddDate(0, 0, days)
	}
	return found
}

// isDeadline tells "by the end of the day" from "at the end of the day", and "by COP" from "fair cop".
func (p *parser) isDeadline(i int) bool {
	if p.at(i-1) == "the" {
		return deadlineWords[p.at(i-2)]
	}
	return !p.isContent(i-1) || p.at(i) == "eod"
}

// morningIsTomorrow holds once this morning is over, and unless the next may be Monday's.
func (p *parser) morningIsTomorrow() bool {
	return p.written.Hour() >= 12 && p.today.Weekday() < time.Friday
}

// namesNoOtherDay tells "by EOD" from "by EOD Friday" and "on the day, by EOD".
func (p *parser) namesNoOtherDay(start, end int) bool {
	for i := p.sentenceStart(start); i < end+reach && (i < end || !p.endsSentence(i)); i++ {
		_, _, _, inFigures := numericParts(p.at(i))
		ordinal := dayNumber(p.at(i)) > 0 && number(p.at(i)) == 0
		dated := inFigures || ordinal || p.isNumber(i) && len(p.at(i)) == len(time.DateOnly)
		if (i < start || i >= end) && (dated || otherTimes[p.at(i)] || p.startsAt(tomorrowWords, i)) {
			return false
		}
	}
	return p.at(end) != "on"
}
