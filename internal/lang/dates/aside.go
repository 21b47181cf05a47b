package dates

import (
	"strings"

	"t2l/internal/lang/english"
)

var (
	ruledOutBy    = english.Phrases("before a day ruled out")
	ruledOutAfter = english.Phrases("after a day ruled out")
	rangeBefore   = english.Phrases("before a range of days")
	rangeAfter    = english.Phrases("after a choice of days")
	irregularPast = english.Set("irregular participles")
	ofThe         = english.Phrases("before a day that names an event")
	events        = english.Set("events named by a day")
	moveWords     = english.Set("verbs that move a day")
)

func (p *parser) setAside(start, end int) bool {
	namesAnEvent := p.endsAt(ofThe, start) && events[p.at(end)]
	return namesAnEvent || p.happened(start) || p.endsAt(ruledOutBy, start) || ruledOutAfter.MatchAt(p.words, end) > end || p.movedFrom(start, end)
}

// happened reports the day of "was signed on Friday" or "went on Friday", which is past.
func (p *parser) happened(start int) bool {
	if p.at(start-1) == "on" {
		start--
	}
	verb, before := p.at(start-1), p.at(start-2)
	passive := (before == "was" || before == "were") && (strings.HasSuffix(verb, "ed") || irregularPast[verb])
	return passive || verb == "went" || verb == "arrived"
}

// movedFrom reports the old day in "moved from the 14th to the 21st" and "move Monday to Friday".
func (p *parser) movedFrom(start, end int) bool {
	if p.at(start-1) == "the" {
		start--
	}
	givesNewDay := p.at(start-1) != "to" && p.at(end) == "to" && p.isRead(p.skip(end+1, "the"))
	return (p.at(start-1) == "from" || givesNewDay) && p.anyBefore(start, moveWords)
}

// inRange reports a day that only bounds a period, or is one of a choice.
func (p *parser) inRange(start, end int) bool {
	spansDays := dayNumber(p.at(start)) > 0 && dayNumber(p.at(start-2)) > 0 && (p.at(start-1) == "-" || p.at(start-1) == "/")
	opensSpan := p.at(end) == "-" && dayNumber(p.at(end+1)) > 0 && dayNumber(p.at(end-1)) > 0 && !clockWords[p.at(end+2)]
	joined := p.at(start-1) == "and" || p.at(start-1) == "or"
	if joined && dayNumber(p.at(start-2)) == 0 {
		return false
	}
	return spansDays || opensSpan || p.endsAt(rangeBefore, start) || rangeAfter.MatchAt(p.words, end) > end
}
