package ask

import (
	"strings"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/review/commitments"
)

// commonWords fit too many promises to tell one from another.
var commonWords = stemsOf(english.Text("common business words"))

var sums = stemsOf(english.Text("names of sums"))

var synonyms = func() map[string][]string {
	byStem := map[string][]string{}
	for _, line := range english.Lines("synonyms") {
		mutual, _, _ := strings.Cut(line, ">")
		for one := range stemsOf(mutual) {
			for other := range stemsOf(line) {
				if other != one {
					byStem[one] = append(byStem[one], other)
				}
			}
		}
	}
	return byStem
}()

func stemsOf(text string) prose.Set {
	stems := prose.Set{}
	addStems(stems, prose.Words(text))
	return stems
}

func addStems(stems prose.Set, words []prose.Word) {
	for i, word := range words {
		if word.IsMark() {
			continue
		}
		stems[stem(word.Text)] = true
		// "Hand over" and "go-live" answer to "handover" and "golive".
		if next := prose.At(words, i+1); next == "over" || next == "up" || next == "out" {
			stems[stem(word.Text+next)] = true
		} else if next == "-" {
			stems[stem(word.Text+prose.At(words, i+2))] = true
		}
	}
}

// stem also makes "1,200" of "1200", "21st" of "21", and "Inês" of "Ines" alike.
func stem(word string) string {
	if word[0] < '0' || word[0] > '9' {
		return trimEnding(prose.Stem(commitments.Fold(word)))
	}
	for _, ordinal := range [...]string{"st", "nd", "rd", "th"} {
		word = strings.TrimSuffix(word, ordinal)
	}
	return strings.ReplaceAll(word, ",", "")
}

// trimEnding goes further than prose.Stem, since a question seldom has the mail's own form of a word: "drain" for "drainage".
func trimEnding(stem string) string {
	const shortest = 5
	if len(stem) >= shortest && (strings.HasSuffix(stem, "y") || strings.HasSuffix(stem, "i")) {
		return stem[:len(stem)-1] // "empty" and "emptied", "noisy" and "noise"
	}
	for _, ending := range [...]string{"anc", "ag", "er", "al"} {
		if trimmed, ok := strings.CutSuffix(stem, ending); ok && len(trimmed) >= shortest {
			return trimmed
		}
	}
	return stem
}
