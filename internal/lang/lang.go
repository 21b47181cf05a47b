// Package lang tells English from other languages. It knows English words, and only the commonest of other
// languages, so a language that it has never met is still not taken for English.
package lang

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	onlyEnglish = english.Set("words of english alone")
	onlyForeign = english.Set("words of other languages")
	particles   = english.Set("particles of names")
	neutral     = english.Set("words of any language")
	knownStems  = sync.OnceValue(func() prose.Set {
		words := english.Words("vocabulary")
		stems := make(prose.Set, len(words))
		for _, word := range words {
			stems[prose.Stem(word)] = true
		}
		return stems
	})
)

// MayBeEnglish reports whether a sentence may be English. Names, figures, codes and a little jargon may be.
func MayBeEnglish(sentence string) bool { return count(sentence).mayBeEnglish() }

// IsForeign reports whether a text has more of another language than a greeting, a sign-off or a motto.
func IsForeign(text string) bool {
	const longestSignOff, longestMotto = 6, 7 // words
	inEnglish, inOther := 0, 0
	for i, span := range prose.Sentences(text) {
		t := count(span.Of(text))
		switch {
		case t.mayBeEnglish():
			inEnglish += t.english + t.known
		case i > 0 && !t.finished && t.words <= longestSignOff:
		case t.finished && t.hasFigure && t.foreign > 1:
			return true // No motto has a figure.
		default:
			inOther += t.words
		}
	}
	return inOther > inEnglish || inOther > longestMotto
}

// tally sorts the words of a sentence by what they show.
type tally struct {
	words            int
	english, foreign int // words that are surely one or the other
	known, unknown   int // the rest, less names and codes
	// finished is set for a sentence with its full stop, and technical for one with symbols that prose lacks.
	finished, technical, hasFigure bool
}

func (t tally) mayBeEnglish() bool {
	forEnglish := 3*t.english + t.known
	switch {
	case t.technical:
		return !t.finished || t.foreign < 2 || 2*t.foreign <= forEnglish
	case t.foreign > 0:
		stray := t.foreign == 1 && (t.known > 2*t.unknown || t.unknown == 0 && t.words > 2)
		return stray || 2*t.foreign+t.unknown <= forEnglish
	}
	// Unknown words alone may be jargon, unless they make up most of a plain sentence.
	return t.english > 0 || t.unknown <= 2*t.known || t.unknown < 2 || !t.finished && t.unknown < 4
}

var unspacedScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai}

func count(sentence string) tally {
	last, _ := utf8.DecodeLastRuneInString(sentence)
	t := tally{finished: unicode.Is(unicode.Sentence_Terminal, last), technical: strings.ContainsAny(sentence, "={}[]_\\|~^") || strings.Contains(sentence, "<-")}
	words := prose.Words(sentence)
	t.hasFigure = slices.ContainsFunc(words, prose.Word.IsNumber)
	shouted := !strings.ContainsFunc(sentence, unicode.IsLower)
	for i, word := range words {
		if word.IsMark() || word.IsNumber() {
			continue
		}
		t.words++
		first, _ := utf8.DecodeRuneInString(word.Of(sentence))
		// A capital makes a name, unless it opens a sentence that goes on.
		opens := t.words == 1 && (t.finished || len(words) == 1 || startsLower(sentence, words, i+1))
		name := unicode.IsUpper(first) && (!opens || word.Of(sentence) == strings.ToUpper(word.Text))
		switch {
		case first >= utf8.RuneSelf && unicode.In(first, unspacedScripts...):
			more := utf8.RuneCountInString(word.Text) / 3
			t.words += more
			t.foreign += 1 + more
		case isCode(sentence, word) || neutral[word.Text]:
		case particles[word.Text]:
			if startsLower(sentence, words, i+1) && !particles[prose.At(words, i+1)] {
				t.foreign++
			}
		case onlyEnglish[word.Text]:
			t.english++
		case onlyForeign[word.Text] && (!name || len(word.Text) > 4 || shouted && t.finished):
			t.foreign++
		case isKnown(word.Text):
			t.known++
		case name && (!shouted || !t.finished):
		case utf8.RuneCountInString(word.Text) < len(word.Text) && !unicode.IsUpper(first), !unicode.Is(unicode.Latin, first):
			t.foreign++
		case len(word.Text) > 2 && strings.ContainsAny(word.Text, "aeiouy"):
			t.unknown++
		}
	}
	return t
}

func startsLower(sentence string, words []prose.Word, i int) bool {
	if i >= len(words) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(words[i].Of(sentence))
	return unicode.IsLower(first)
}

// isCode reports a part number, or a piece of an address, path or function call.
func isCode(sentence string, word prose.Word) bool {
	before, after := sentence[:word.Start], sentence[word.End:]
	dotted := strings.HasSuffix(before, ".") || len(after) > 1 && after[0] == '.' && unicode.IsLetter(rune(after[1]))
	touching := before[max(0, len(before)-1):] + after[:min(1, len(after))]
	return dotted || strings.HasPrefix(after, "(") || strings.ContainsAny(touching, "@/\\_=$") || strings.ContainsAny(word.Text, "0123456789./")
}

func isKnown(word string) bool {
	stems := knownStems()
	return len(word) > 2 && (stems[prose.Stem(word)] || stems[prose.Stem(strings.TrimSuffix(word, "ly"))])
}
