package dates

import (
	"sort"
	"strconv"
	"time"

	"t2l/internal/lang/prose"
)

type parser struct {
	words []prose.Word
	// written is in the writer's zone, and today is its day.
	written, today time.Time
	order          Order
	found          []reading
}

// reading is a phrase that names a day, from words[start] to just before words[end].
type reading struct {
	day        time.Time
	form       Form
	fixes      scale
	start, end int
}

// scale is how much a phrase says for itself. Other words in the sentence can overrule the rest.
type scale int

const (
	theDay   scale = iota // "Friday"
	theWeek               // "the 21st"
	theMonth              // "21 March"
	theYear               // "21 March 2027", "tomorrow"
)

func monthOrYear(year int) scale {
	if year == 0 {
		return theMonth
	}
	return theYear
}

func (p *parser) parse(i int) (reading, bool) {
	if found, ok := p.counted(i); ok {
		return found, true
	}
	if found, ok := p.weekdayBeside(i); ok {
		return found, true
	}
	return p.plain(i)
}

// plain reads a day that is not counted from another.
func (p *parser) plain(i int) (reading, bool) {
	if found, ok := p.weekdayOfMonth(i); ok {
		return found, true
	}
	if found, ok := p.weekday(i); ok {
		return found, true
	}
	found, ok := p.relative(i)
	if !ok {
		found, ok = p.date(i, nil)
	}
	if !ok {
		return reading{}, false
	}
	return p.withWeekdayAfter(found), true
}

// isRead reports that words[i] is part of a phrase that names a day.
func (p *parser) isRead(i int) bool {
	n := sort.Search(len(p.found), func(n int) bool { return p.found[n].end > i })
	return n < len(p.found) && p.found[n].start <= i
}

func (p *parser) at(i int) string { return prose.At(p.words, i) }

func (p *parser) isNumber(i int) bool { return 0 <= i && i < len(p.words) && p.words[i].IsNumber() }

// isBreak reports a mark, or a place beyond either end.
func (p *parser) isBreak(i int) bool {
	return i < 0 || i >= len(p.words) || p.words[i].IsMark() && p.at(i) != "'s"
}

// endsSentence tells a full stop from the one in "a.m." or "No. 4".
func (p *parser) endsSentence(i int) bool {
	switch p.at(i) {
	case "", "!", "?":
		return true
	case ".":
		return len(p.at(i-1)) > 1 && !p.isNumber(i+1) || p.isNumber(i-1)
	}
	return false
}

// reach bounds how many words are read on either side of a day, which keeps the work linear.
const reach = 40

// sentenceStart returns the first word of the sentence that holds words[i].
func (p *parser) sentenceStart(i int) int {
	start := i
	for start > i-reach && !p.endsSentence(start-1) {
		start--
	}
	return start
}

// anyBefore reports one of the words earlier in the sentence.
func (p *parser) anyBefore(i int, words prose.Set) bool {
	for j := p.sentenceStart(i); j < i; j++ {
		if words[p.at(j)] {
			return true
		}
	}
	return false
}

// anyAround reports one of the words in the rest of a reading's sentence.
func (p *parser) anyAround(r reading, words prose.Set) bool {
	for i := r.end; i < r.end+reach && !p.endsSentence(i); i++ {
		if words[p.at(i)] {
			return true
		}
	}
	return p.anyBefore(r.start, words)
}

// skip steps over each of the optional words, in order.
func (p *parser) skip(i int, optional ...string) int {
	for _, word := range optional {
		if p.at(i) == word {
			i++
		}
	}
	return i
}

func (p *parser) startsAt(phrases prose.Phrases, i int) bool { return phrases.MatchAt(p.words, i) > i }

// longestLeadIn is the most words that a phrase before a day can have.
const longestLeadIn = 8

// startOf returns the start of the longest phrase that ends just before words[end], or end if none does.
func (p *parser) startOf(phrases prose.Phrases, end int) int {
	for i := max(0, end-longestLeadIn); i < end; i++ {
		if phrases.MatchAt(p.words[:end], i) == end {
			return i
		}
	}
	return end
}

func (p *parser) endsAt(phrases prose.Phrases, end int) bool { return p.startOf(phrases, end) < end }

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
