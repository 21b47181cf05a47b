package dates

import (
	"strings"

	"t2l/internal/lang/prose"
)

var (
	// ruledOutBy phrases end just before a day that is not the deadline.
	ruledOutBy = prose.NewPhrases(`
		not on|by|for? the?; instead of on|by? the?; rather than on|by? the?; forget|scrap|scratch the?; last|past; since the?
		dated the?; after the?; day|days|week|weeks|night|evening before the?; not before the?; no earlier|sooner than the?; was|were on|for? the?; said|discussed|agreed|spoke on the?
		email|letter|call|quote|message|note|order|invoice of|from the?
		not be? able? to? make|do|manage|meet|hit the?`)
	ruledOutAfter = prose.NewPhrases(`
		is|was off|out|cancelled|canceled|gone|impossible; is|was|does|will not|no; 's call|email|note|message|discussion`)
	rangeBefore   = prose.NewPhrases(`week of|commencing|beginning|starting|ending the?; w / c the?; between the?; or|and the?; around the?; on|by|or|until|in about the?`)
	rangeAfter    = prose.NewPhrases(`or the? #|so|later|monday|tuesday|wednesday|thursday|friday|saturday|tomorrow`)
	irregularPast = prose.NewSet("sent paid done made held")
	ofThe         = prose.NewPhrases(`of|from|for|about|before|re the|our|your`)
	events        = prose.NewSet("meeting call invoice order letter email visit hearing session shipment delivery")
	moveWords     = prose.NewSet("move moves moved moving slip slips slipped change changes changed changing pushed pushing shift shifts shifted revised postponed brought rescheduled")
)

// longestLeadIn is the most words that ruledOutBy and rangeBefore can match.
const longestLeadIn = 6

func (p *parser) endsAt(phrases prose.Phrases, end int) bool {
	for i := max(0, end-longestLeadIn); i < end; i++ {
		if phrases.MatchAt(p.words[:end], i) == end {
			return true
		}
	}
	return false
}

func (p *parser) setAside(start, end int) bool {
	namesAnEvent := p.endsAt(ofThe, start) && events[p.at(end)]
	return namesAnEvent || p.happened(start) || p.endsAt(ruledOutBy, start) || ruledOutAfter.MatchAt(p.words, end) > end || p.movedFrom(start)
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

// movedFrom reports the old day in "moved from the 14th to the 21st".
func (p *parser) movedFrom(start int) bool {
	if p.at(start-1) == "the" {
		start--
	}
	if p.at(start-1) != "from" {
		return false
	}
	for _, word := range p.words[max(0, start-12):start] {
		if moveWords[word.Text] {
			return true
		}
	}
	return false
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
