package letter

import (
	"slices"
	"strings"
	"unicode"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

const longestNounPhrase = 3 // words

var (
	namedSums      = english.Set("named sums")
	numberedThings = english.Set("numbered things in a heading")
	takesAnObject  = english.Phrases("verbs before a heading")
	followsSubject = english.Set("verbs after a heading")
	beforeNoun     = english.Set("words before a heading")
	notInNoun      = english.Set("words not in a heading")
	tooVague       = english.Set("vague nouns")
	currencySigns  = english.Set("currency signs")
)

// nounPhrase returns the words of text that name what it is about, or "" where that is not plain.
// There is no parser: a phrase counts only in one of a few places where it must be a noun.
func nounPhrase(text string, words []prose.Word, withSum bool) string {
	if at := slices.IndexFunc(words, func(w prose.Word) bool { return provisos.MatchAt([]prose.Word{w}, 0) > 0 }); at > 0 {
		words = words[:at]
	} else if at == 0 {
		words = words[min(len(words), slices.IndexFunc(words, func(w prose.Word) bool { return w.Text == "," })+1):]
	}
	if sum := namedSum(text, words, withSum); sum != "" {
		return sum
	}
	if subject, end := nounAt(text, words, 0); subject != "" && followsSubject[prose.At(words, end)] {
		return subject
	}
	for i := range words {
		if end := takesAnObject.MatchAt(words, i); end > i && !isAfterDeterminer(words, i) {
			object, _ := nounAt(text, words, end)
			return object
		}
	}
	return ""
}

var determiners = english.Set("articles")

func isAfterDeterminer(words []prose.Word, i int) bool { return determiners[prose.At(words, i-1)] }

// namedSum returns "£1,500 deposit" for that or "deposit of £1,500", if the words hold no other sum.
func namedSum(text string, words []prose.Word, withSum bool) string {
	sums := slices.DeleteFunc(cue.Figures(words, nil), func(f cue.Figure) bool { return f.Unit != cue.Money })
	if !withSum || len(sums) != 1 {
		return ""
	}
	at := slices.IndexFunc(words, func(w prose.Word) bool { return currencySigns[w.Text] })
	if at < 0 || at+1 == len(words) || !words[at+1].IsNumber() || slices.ContainsFunc(words, func(w prose.Word) bool { return sumQualifiers[w.Text] }) {
		return ""
	}
	sum := prose.Covering(words[at : at+2]).Of(text)
	switch after := prose.At(words, at+2); {
	case namedSums[after] && !isNounWord(words, at+3):
		return sum + " " + after
	case prose.At(words, at-1) == "of" && namedSums[prose.At(words, at-2)] && !isNounWord(words, at+2):
		return sum + " " + words[at-2].Text
	}
	return ""
}

var sumQualifiers = english.Set("words that qualify a sum")

// nounAt returns the noun phrase that starts at words[i], without its article or count, and the index after it.
func nounAt(text string, words []prose.Word, i int) (phrase string, end int) {
	for i < len(words) && (beforeNoun[words[i].Text] || isCount(words, i)) {
		i++
	}
	if numberedThings[prose.At(words, i)] && isLabel(text, words, i+1) {
		return prose.Covering(words[i : i+2]).Of(text), i + 2
	}
	end = nounEnd(words, i)
	if end > i && (prose.At(words, end) == "and" || prose.At(words, end) == "of") {
		// "Half of it" and "the pumps and the valves" are not named by their first noun.
		next := end + 1
		for determiners[prose.At(words, next)] {
			next++
		}
		switch further := nounEnd(words, next); {
		case takesAnObject.MatchAt(words, end+1) > end+1 && words[end].Text == "and":
		case further > next && further-i <= longestNounPhrase+2:
			end = further
		case further > next || words[end].Text == "of":
			return "", end
		}
	}
	if end == i || tooVague[words[end-1].Text] || end < len(words) && words[end].Start == words[end-1].End && !strings.Contains(".,;:?!)", words[end].Text) {
		return "", end
	}
	phrase = prose.Covering(words[i:end]).Of(text)
	if len(strings.Fields(phrase)) > longestNounPhrase+2 || len(strings.Fields(phrase)) > longestNounPhrase && end == nounEnd(words, i) {
		return "", end
	}
	if numberedThings[words[end-1].Text] && isLabel(text, words, end) {
		return prose.Covering(words[i : end+1]).Of(text), end + 1
	}
	return phrase, end
}

// nounEnd returns the index after the run of words at i that can belong to a noun phrase.
func nounEnd(words []prose.Word, i int) int {
	end := i
	for isNounWord(words, end) || end > i && isHyphen(words, end) || end > i && isHyphen(words, end-1) {
		end++
	}
	// In "have the scaffold erected" the noun ends before the participle.
	for end > i && isParticiple(words[end-1].Text) {
		end--
	}
	return end
}

func isNounWord(words []prose.Word, i int) bool {
	if i >= len(words) {
		return false
	}
	word := words[i]
	return !word.IsMark() && !word.IsNumber() && !notInNoun[word.Text] && !followsSubject[word.Text] && !isAdverb(word.Text)
}

func isHyphen(words []prose.Word, i int) bool {
	return prose.At(words, i) == "-" && i+1 < len(words) && words[i-1].End == words[i].Start && words[i].End == words[i+1].Start
}

var lookAlikeNouns = english.Set("nouns that end like other words")

func isParticiple(word string) bool { return strings.HasSuffix(word, "ed") && !lookAlikeNouns[word] }

func isAdverb(word string) bool { return strings.HasSuffix(word, "ly") && !lookAlikeNouns[word] }

var counts = english.Set("number words")

func isCount(words []prose.Word, i int) bool {
	plain := !strings.ContainsFunc(words[i].Text, unicode.IsLetter) && words[i].IsNumber()
	return (plain || counts[words[i].Text]) && isNounWord(words, i+1)
}

// isLabel reports the "2" of "phase 2" or the "C" of "Block C".
func isLabel(text string, words []prose.Word, i int) bool {
	if i >= len(words) || i+1 < len(words) && (isHyphen(words, i+1) || words[i+1].Text == "and" || english.Months[words[i+1].Text] != 0) {
		return false
	}
	written := words[i].Of(text)
	return words[i].IsNumber() || len(written) == 1 && written != "I" && unicode.IsUpper(rune(written[0]))
}
