package dates

import (
	"strings"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	timeBefore    = english.Phrases("times of day before a day")
	timeAfter     = english.Phrases("times of day after a day")
	prepositions  = english.Set("prepositions of a day")
	calendarWords = english.Set("calendar words")
	linksBefore   = english.Set("links from a period to a day")
	linksAfter    = english.Set("links from a day to a period")
	plainBefore   = english.Set("plain words before a day")
	plainAfter    = english.Set("plain words after a day")
	plainTails    = english.Phrases("plain phrases after a day")
	shiftsWeekday = english.Set("after a weekday of another week")
	otherWeek     = english.Set("before a weekday of another week")
	comparisons   = english.Phrases("compares a day with the plan")
	onlyTopic     = english.Set("before a period that sets no day")
	meansAndPlace = english.Set("means and places")
	atTheEarliest = english.Phrases("after a lower bound")
	nextWeek      = english.Phrases("next week")
	creditTerms   = english.Phrases("terms of credit")
	endsFrame     = english.Set("ends the reach of a day")
	// frames[s] holds words that can move a phrase which fixes no more than s.
	frames = [...]prose.Phrases{
		theDay:   english.Phrases("other weeks"),
		theWeek:  english.Phrases("other months"),
		theMonth: english.Phrases("other years"),
	}
)

// leadIn is the words that bring a day in, such as "by noon on the".
type leadIn struct {
	start       int
	preposition string
	// timed says that it gives a time of day.
	timed bool
}

func (p *parser) leadIn(start int) leadIn {
	if p.at(start-1) == "the" {
		start--
	}
	lead := leadIn{start: p.startOf(timeBefore, start)}
	lead.timed = lead.start < start
	switch {
	case lead.timed && prepositions[p.at(lead.start)]:
		lead.preposition = p.at(lead.start)
	case prepositions[p.at(lead.start-1)]:
		lead.start--
		lead.preposition = p.at(lead.start)
	}
	return lead
}

// afterTime steps over "morning at 9".
func (p *parser) afterTime(i int) int {
	for range 3 {
		i = timeAfter.MatchAt(p.words, i)
	}
	return i
}

// isClockTime reports "10:30", "07.00" and "2pm".
func (p *parser) isClockTime(i int) bool {
	word := p.at(i)
	return p.isNumber(i) && (strings.ContainsAny(word, ":.") || strings.HasSuffix(word, "am") || strings.HasSuffix(word, "pm"))
}

// standsAlone reports that the words around the nth reading are known to leave its day where it is.
func (p *parser) standsAlone(n int, before leadIn) bool {
	r := p.found[n]
	return p.isPlainBefore(r, before) && p.isPlainAfter(r) && !p.isFramed(n)
}

func (p *parser) isPlainBefore(r reading, lead leadIn) bool {
	// "Ten working days from Friday" counts in a way that was not understood.
	i := lead.start - 1
	for i > lead.start-4 && linksBefore[p.at(i)] {
		i--
	}
	mayCount := lead.preposition == "" || linksBefore[lead.preposition] && (lead.preposition != "to" || p.at(lead.start-1) == "prior")
	if mayCount && (calendarWords[p.at(i)] && !p.isRead(i) || p.endsAt(creditTerms, lead.start)) {
		return false
	}
	previous := p.at(r.start - 1)
	switch {
	case previous == "or" || p.at(lead.start-1) == "or" && p.at(lead.start-2) != "on":
		return false
	case r.form == Weekday && otherWeek[previous]:
		return p.at(r.start-2) == "make"
	case p.picksDay(r):
		return previous == "the" || previous == "on" || deadlineWords[previous] || p.isBreak(r.start-1) && previous != "-"
	case r.form == Calendar && (previous == "next" || previous == "following" || p.mayBeMonthAndYear(r)):
		return false
	case lead.timed, lead.preposition != "", p.isBreak(r.start - 1), plainBefore[previous]:
		return true
	case r.form == Weekday:
		return p.at(r.start) == "next" || p.at(r.start) == "this" || p.endsObject(r.start-1)
	}
	return r.form != Numeric
}

// mayBeMonthAndYear reports "the end of September 27".
func (p *parser) mayBeMonthAndYear(r reading) bool {
	return p.endsAt(endOf, r.start) && r.end == r.start+2 && number(p.at(r.start+1)) > 0
}

// picksDay reports "last day of May" and "Friday before the 20th", which a "second" before them changes.
func (p *parser) picksDay(r reading) bool {
	_, first := english.Weekdays[p.at(r.start)]
	_, second := english.Weekdays[p.at(r.start+1)]
	return p.at(r.start) == "last" || r.form == Relative && (first || second && r.end > r.start+2)
}

// endsObject tells "send the draft Monday" from "on Whit Monday" and "send the drafts Whit Monday".
func (p *parser) endsObject(i int) bool {
	word, previous := p.at(i), p.at(i-1)
	if previous == "on" || previous == "by" {
		return meansAndPlace[word] || p.isNumber(i)
	}
	inflected := strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ing") || isPastForm(word)
	if inflected || functionWords[word] || plainAfter[word] || meansAndPlace[word] || p.isNumber(i) || modals[previous] || previous == "to" || previous == "we" || previous == "i" {
		return true
	}
	if p.isContent(i-1) && !strings.HasSuffix(previous, "s") {
		i--
	}
	if article := p.at(i - 1); article == "the" || article == "a" {
		return p.at(i-2) != "on" && p.at(i-2) != "by"
	}
	return determiners[p.at(i-1)]
}

// isQualified reports a day that goes on to say which, as "Thursday in two weeks" and "20 March each year" do.
func (p *parser) isQualified(r reading, end int) bool {
	i := end
	for i < end+6 && (linksAfter[p.at(i)] || counts[p.at(i)] > 0 || p.isNumber(i) && !p.isRead(i)) {
		i++
	}
	if _, isMonth := english.Months[p.at(i)]; !calendarWords[strings.TrimRight(p.at(i), "0123456789")] || isMonth && p.isRead(i) {
		return false
	}
	// "Monday, two days" says how long the work takes, and "the 9th, a week late" why the day matters.
	counted := p.at(end) == "," && (p.isNumber(end+1) || counts[p.at(end+1)] > 0)
	lasts := p.isBreak(i+1) && p.at(i+1) != "'"
	compares := r.form != Weekday && p.startsAt(comparisons, i+1)
	return !counted || !lasts && !compares
}

func (p *parser) isPlainAfter(r reading) bool {
	next := p.afterTime(r.end)
	if p.isQualified(r, next) || p.startsAt(atTheEarliest, p.skip(next, ",")) {
		return false
	}
	word := p.at(next)
	switch {
	case p.startsAt(plainTails, next), p.describesNoun(r), p.isRead(next), word == "'s":
		return true
	case word == "or", word == "of", word == "/", word == "'" && p.isNumber(next+1):
		return false
	case word == "," && r.fixes == theMonth && number(p.at(next+1)) >= p.today.Year()%100 && len(p.at(next+1)) == 2 && p.endsSentence(next+2):
		// "June 30, 27" may give a year.
		return false
	case r.form == Weekday && shiftsWeekday[p.at(p.skip(next, ",", "("))]:
		return p.startsAt(plainTails, p.skip(next, ",", "("))
	case r.form == Relative && r.fixes == theYear, next > r.end && p.isNumber(next-1), p.isClockTime(next):
		return true
	}
	return p.isBreak(next) || plainAfter[word] || strings.HasSuffix(word, "ly")
}

// isFramed reports words elsewhere in the sentence that set the week, month or year,
// as in "After Easter we can come on Tuesday".
func (p *parser) isFramed(n int) bool {
	r := p.found[n]
	if r.fixes == theYear {
		return false
	}
	for i := p.sentenceStart(r.start); i < r.end+reach; i++ {
		if i >= r.end && (p.endsSentence(i) || endsFrame[p.at(i)]) {
			break
		}
		for _, frame := range frames[r.fixes:] {
			end := frame.MatchAt(p.words, i)
			isTopic := onlyTopic[p.at(i-1)] || p.at(end) == "'s"
			if end > i && !isTopic && !p.isRead(end-1) && !p.agreesWithNextWeek(r, i) {
				return true
			}
		}
	}
	return false
}

func (p *parser) agreesWithNextWeek(r reading, i int) bool {
	monday := p.today.AddDate(0, 0, 7-daysSinceMonday(p.today.Weekday()))
	return p.startsAt(nextWeek, i) && daysSinceMonday(p.today.Weekday()) < 6 && !r.day.Before(monday) && r.day.Before(monday.AddDate(0, 0, 7))
}
