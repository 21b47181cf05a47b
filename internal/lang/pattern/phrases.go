package pattern

import (
	"strings"
	"sync"
)

// Phrases finds any of several short patterns among words.
type Phrases struct {
	// byFirstWord is compiled when first needed, since most commands need few of the tables.
	byFirstWord func() map[string][][]step
}

type step struct {
	any           Set
	optional, gap bool
}

const longestGap = 3

// NewPhrases compiles patterns, which are separated by ";" or line breaks. A pattern is words
// as prose.Words gives them. "a|b" is either word, "a?" is optional, "*" skips up to three words within
// a clause, "#" is a number, and "$" is a mark or the end. The first word may not be optional, "*" or "$".
func NewPhrases(patterns string) Phrases {
	return Phrases{sync.OnceValue(func() map[string][][]step { return compile(patterns) })}
}

func compile(patterns string) map[string][][]step {
	byFirstWord := map[string][][]step{}
	for pattern := range strings.FieldsFuncSeq(patterns, func(r rune) bool { return r == ';' || r == '\n' }) {
		var steps []step
		for field := range strings.FieldsSeq(pattern) {
			choices := strings.TrimSuffix(field, "?")
			steps = append(steps, step{NewSet(strings.ReplaceAll(choices, "|", " ")), choices != field, field == "*"})
		}
		if len(steps) == 0 {
			continue
		}
		for first := range steps[0].any {
			byFirstWord[first] = append(byFirstWord[first], steps[1:])
		}
	}
	return byFirstWord
}

// MatchAt returns the index after the longest phrase that starts at words[i], or i if none does.
func (p Phrases) MatchAt(words []Word, i int) int {
	if p.byFirstWord == nil {
		return i
	}
	longest, byFirstWord := i, p.byFirstWord()
	first := At(words, i)
	if first != "" && words[i].IsNumber() && byFirstWord[first] == nil {
		first = "#"
	}
	for _, steps := range byFirstWord[first] {
		longest = max(longest, match(steps, words, i+1))
	}
	return longest
}

// Find returns the words of the first phrase, or nil.
func (p Phrases) Find(words []Word) []Word {
	for i := range words {
		if end := p.MatchAt(words, i); end > i {
			return words[i:end]
		}
	}
	return nil
}

// In reports whether words hold one of the phrases.
func (p Phrases) In(words []Word) bool { return p.Find(words) != nil }

// Without returns words less every phrase.
func (p Phrases) Without(words []Word) []Word {
	kept := make([]Word, 0, len(words))
	for i := 0; i < len(words); {
		if end := p.MatchAt(words, i); end > i {
			i = end
			continue
		}
		kept = append(kept, words[i])
		i++
	}
	return kept
}

// match returns the index after the steps, or -1.
func match(steps []step, words []Word, i int) int {
	if len(steps) == 0 {
		return i
	}
	s, rest := steps[0], steps[1:]
	if s.gap {
		for j := i; j <= i+longestGap && j <= len(words); j++ {
			if end := match(rest, words, j); end >= 0 {
				return end
			}
			if word := At(words, j); len(word) == 1 && strings.Contains(",;:.!?", word) {
				break
			}
		}
		return -1
	}
	if s.any["$"] && (i >= len(words) || words[i].IsMark()) {
		return match(rest, words, i)
	}
	if i < len(words) && (s.any[words[i].Text] || s.any["#"] && words[i].IsNumber()) {
		if end := match(rest, words, i+1); end >= 0 {
			return end
		}
	}
	if s.optional {
		return match(rest, words, i)
	}
	return -1
}
