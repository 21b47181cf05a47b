package letter

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

const longestNounPhrase = 3 // words

var (
	namedSums      = english.Set("named sums")
	sumQualifiers  = english.Set("words that qualify a sum")
	numberedThings = english.Set("numbered things in a heading")
	beforeVerb     = english.Phrases("words before a promised act")
	noObject       = english.Set("verbs with no heading")
	afterThing     = english.Phrases("what is said of a thing")
	beforeNoun     = english.Set("words before a heading")
	notInNoun      = english.Set("words not in a heading")
	tooVague       = english.Set("vague nouns")
	lookAlikeNouns = english.Set("nouns that end like other words")
	unfinishedBy   = english.Set("nouns that a heading would cut off")
	people         = english.Set("nouns for people")
	measures       = english.Set("measures")
	determiners    = english.Set("articles")
	counts         = english.Set("number words")
	currencySigns  = english.Set("currency signs")
)

// nounPhrase returns the words of text that name what it is about, or "" where that is not plain.
// There is no parser: a phrase counts only in one of a few places where it must be a noun.
func nounPhrase(text string, words []prose.Word, withSum bool) string {
	words = mainClause(words)
	if sum := namedSum(text, words, withSum); sum != "" {
		return sum
	}
	if subject, end := nounAt(text, words, 0); subject != "" && end < len(words) && afterThing.MatchAt(words, end) > end {
		return subject
	}
	for i := range words {
		verb := beforeVerb.MatchAt(words, i)
		if verb == i || verb == len(words) {
			continue
		}
		if words[verb].IsMark() || noObject[words[verb].Text] {
			return ""
		}
		// In "we'll pressure test" or "we'll keep supplying" the verb goes on, so an object needs its article, count or plural.
		start := verb + 1
		object, end := nounAt(text, words, start)
		if object == "" || isNounWord(words, start) && !isCapital(text, words[start]) && !strings.HasSuffix(words[end-1].Text, "s") && !numberedThings[words[start].Text] {
			return ""
		}
		// "Send Dave the plans" and "the Leeds to Bristol rate" start with a name.
		if end > 0 && isCapital(text, words[end-1]) && !strings.Contains(object, " ") && object != strings.ToUpper(object) {
			return ""
		}
		return object
	}
	return ""
}

// mainClause leaves out a condition at either end.
func mainClause(words []prose.Word) []prose.Word {
	for i := range words {
		switch {
		case provisos.MatchAt(words, i) == i:
		case i > 0:
			return words[:i]
		default:
			if comma := slices.IndexFunc(words, func(w prose.Word) bool { return w.Text == "," }); comma >= 0 {
				return words[comma+1:]
			}
			return nil
		}
	}
	return words
}

func isCapital(text string, word prose.Word) bool {
	first, _ := utf8.DecodeRuneInString(word.Of(text))
	return unicode.IsUpper(first)
}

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

// nounAt returns the noun phrase that starts at words[i], without its article or count, and the index after it.
func nounAt(text string, words []prose.Word, i int) (phrase string, end int) {
	counted := false
	for i < len(words) && (beforeNoun[words[i].Text] || isCount(words, i)) {
		counted = counted || isCount(words, i) && words[i].Text != "one"
		i++
	}
	if numberedThings[prose.At(words, i)] && isLabel(text, words, i+1) {
		return prose.Covering(words[i : i+2]).Of(text), i + 2
	}
	end = nounEnd(words, i)
	if end == i || len(strings.Fields(prose.Covering(words[i:end]).Of(text))) > longestNounPhrase {
		return "", end
	}
	switch joint := prose.At(words, end); {
	case numberedThings[words[end-1].Text] && isLabel(text, words, end):
		end++
	case joint == "of" && isNounWord(words, end+1) && measures[words[end-1].Text]:
		return nounAt(text, words, end+1)
	case joint == "of" && isNounWord(words, end+1) && nounEnd(words, end+1)-i <= longestNounPhrase+1:
		end = nounEnd(words, end+1)
	case joint == "and" && isNounWord(words, end+1) && nounEnd(words, end+1) == end+2 && !beforeNoun[prose.At(words, end+2)]:
		end += 2
	case joint == "and" && determiners[prose.At(words, end+1)], joint == "," && isNounWord(words, end+1), joint == "or", joint == "'s":
		// The first of several things does not name them all.
		return "", end
	case measures[words[i].Text], strings.HasSuffix(joint, "ing") && !notInNoun[joint]:
		// "A 2 litre pot" and "a safety briefing" would each lose a word that they need.
		return "", end
	case end < len(words) && (words[end].IsNumber() || currencySigns[joint] || unfinishedBy[joint]):
		return "", end
	case end < len(words) && words[end].Start == words[end-1].End && !strings.Contains(".,;:?!)", joint):
		return "", end
	}
	// The number in "a three course menu" counts nothing, and cannot be left out.
	last := words[end-1].Text
	if tooVague[last] || people[strings.TrimSuffix(last, "s")] || measures[last] || counted && !strings.HasSuffix(last, "s") ||
		end == i+1 && tooVague[strings.TrimSuffix(last, "s")] {
		return "", end
	}
	return prose.Covering(words[i:end]).Of(text), end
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
	return !word.IsMark() && !word.IsNumber() && !notInNoun[word.Text] && !isAdverb(word.Text)
}

func isHyphen(words []prose.Word, i int) bool {
	return prose.At(words, i) == "-" && i+1 < len(words) && words[i-1].End == words[i].Start && words[i].End == words[i+1].Start
}

func isParticiple(word string) bool {
	return (strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")) && !lookAlikeNouns[word]
}

func isAdverb(word string) bool { return strings.HasSuffix(word, "ly") && !lookAlikeNouns[word] }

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
