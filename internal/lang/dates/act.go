package dates

import (
	"strings"

	"t2l/internal/lang/english"
)

var (
	determiners   = english.Set("determiners of a dated thing")
	carriers      = english.Phrases("things that carry an act")
	verdicts      = english.Phrases("verdicts on a day")
	carriedBy     = english.Set("before a thing that carries an act")
	deadlineWords = english.Set("prepositions of a deadline")
	occasions     = english.Set("occasions")
	aboutOccasion = english.Set("before an occasion that is only a topic")
	booking       = english.Set("words of booking")
	bookedBefore  = english.Set("before for and the day of an act")
	recordWords   = english.Set("records and their handling")
	accounts      = english.Set("records of a period")
	mishaps       = english.Set("mishaps")
	laterAct      = english.Phrases("opens an undertaking")
	startWords    = english.Set("words that start a period")
	suggestions   = english.Phrases("suggests a day")
	dayOf         = english.Set("before of and the day of an act")
	coordinators  = english.Set("joins two acts")
	spanWords     = english.Set("joins the ends of a period")
)

// datesSomethingElse reports a day that is not known to be that of the sentence's act.
func (p *parser) datesSomethingElse(r reading, lead leadIn) bool {
	if p.describesNoun(r) && !p.carriesAct(r) {
		return true
	}
	previous := p.at(lead.start - 1)
	if p.endsAt(suggestions, lead.start+1) {
		return false
	}
	switch lead.preposition {
	case "of":
		if !dayOf[previous] {
			return true
		}
	case "for":
		if !p.isBookedFor(lead.start) {
			return true
		}
	case "from":
		if p.anyBefore(lead.start, recordWords) && r.form != Calendar || occasions[previous] {
			return true
		}
	case "to":
		if p.anyBefore(lead.start, accounts) {
			return true
		}
	case "at":
		if previous == "as" {
			return true
		}
	case "about", "after":
		if !lead.timed {
			return true
		}
	}
	deadline := deadlineWords[lead.preposition]
	if !deadline && lead.preposition != "to" && p.followsOccasion(lead.start) {
		return true
	}
	switch p.clauseAt(lead.start) {
	case mainClause:
		return p.onlySetsScene(r, lead)
	case adverbial:
		return true
	case request:
		return p.undertakesAfter(r.end)
	case simultaneous:
		// "I will call when I am back on Monday" is for Monday, unless more is said of time.
		return deadline || len(p.found) > 1 || p.anyAround(r, calendarWords)
	case relative:
		// "The plans that you asked for by Friday" are to be sent by Friday.
		return !deadline || expectedWords[previous]
	case event:
		return !deadline && (r.form != Relative || !r.day.Equal(p.today))
	case past:
		looksAhead := deadline || lead.preposition == "for" || lead.preposition == "to" || lead.preposition == "from" || startWords[previous]
		wasExpected := expectedWords[previous] && (deadline || p.anyBefore(lead.start, modals))
		return !looksAhead && !p.startsAt(tomorrowWords, r.start) || wasExpected
	}
	return false
}

// onlySetsScene reports the day of "I am away on Friday, so Bob will send it", where the act comes later.
func (p *parser) onlySetsScene(r reading, lead leadIn) bool {
	hasOwnClause := false
	for i := p.sentenceStart(lead.start); i < lead.start; i++ {
		hasOwnClause = !p.isBreak(i) && (hasOwnClause || p.isContent(i) && !startWords[p.at(i)] || subjects[p.at(i)] && auxiliaries[p.at(i+1)])
		if modals[p.at(i)] {
			return false
		}
	}
	return hasOwnClause && p.undertakesAfter(r.end)
}

func (p *parser) undertakesAfter(start int) bool {
	for i := start; i < start+reach && !p.endsSentence(i); i++ {
		if p.startsAt(laterAct, i) {
			return true
		}
	}
	return false
}

// isBookedFor tells "booked for Friday" from "the agenda for Friday".
func (p *parser) isBookedFor(i int) bool {
	previous := p.at(i - 1)
	return p.isBreak(i-1) || bookedBefore[previous] || isPastForm(previous) || modals[p.at(i-2)] || subjects[p.at(i-2)] || p.anyBefore(i, booking)
}

// describesNoun reports "Monday's meeting" and "the 20 March launch".
func (p *parser) describesNoun(r reading) bool {
	next := r.end
	if partsOfDay[p.at(next)] {
		next++
	}
	if p.at(next) == "'s" || p.at(next) == "'" && p.at(next+1) == "s" {
		// "Friday's fine" is short for "Friday is fine".
		return !p.startsAt(verdicts, next+1)
	}
	next = p.afterTime(next)
	word := p.at(next)
	isOfTime := p.isNumber(next) || calendarWords[word] || shiftsWeekday[word]
	isNoun := !p.isBreak(next) && !isOfTime && !plainAfter[word] && !strings.HasSuffix(word, "ly")
	// In "the 21st suits us" the article belongs to the day.
	ownsArticle := p.at(r.start-1) == "the" && (r.form == DayOfMonth || r.form == Relative)
	return isNoun && determiners[p.at(r.start-1)] && (!ownsArticle || occasions[p.at(next)] || p.startsAt(carriers, next))
}

// carriesAct reports "on Friday's van" and "in tomorrow's payment run", where the act goes with the thing.
func (p *parser) carriesAct(r reading) bool {
	start := r.start
	if determiners[p.at(start-1)] {
		start--
	}
	next := p.skip(p.afterTime(r.end), "'s")
	return carriedBy[p.at(start-1)] && p.startsAt(carriers, next) || p.at(start-1) == "at" && occasions[p.at(next)]
}

// followsOccasion reports the day of "the slides for the board meeting on Friday".
func (p *parser) followsOccasion(start int) bool {
	if mishaps[p.at(start-1)] || !occasions[p.at(start-1)] {
		return mishaps[p.at(start-1)]
	}
	for i := start - 2; i >= start-5 && !p.isBreak(i); i-- {
		if aboutOccasion[p.at(i)] && !p.endsAt(suggestions, i+1) {
			// "For delivery on Friday" and "for a visit on Friday" say what is to be done.
			return determiners[p.at(i+1)] || p.at(i+2) == "'s" || p.at(i) != "for"
		}
		if prepositions[p.at(i)] || modals[p.at(i)] {
			break
		}
	}
	return false
}

// mayBearOnAnother reports that the nth reading is joined to one beside it, as by "and" or "until",
// or sets the scene for the next, as in "For the 20 April launch we will set up on Sunday".
func (p *parser) mayBearOnAnother(n int) bool {
	if n+1 < len(p.found) && p.found[n+1].fixes < theMonth && p.found[n].day.After(p.found[n+1].day) {
		return true
	}
	for _, first := range [...]int{n - 1, n} {
		if first < 0 || first+1 == len(p.found) {
			continue
		}
		between := p.words[p.found[first].end:p.found[first+1].start]
		for _, word := range between {
			if coordinators[word.Text] || len(between) <= 2 && spanWords[word.Text] {
				return true
			}
		}
	}
	return false
}
