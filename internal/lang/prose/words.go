// Package prose splits English mail into words and sentences, and finds phrases in it.
// Where a boundary is in doubt it keeps text together, because a wrong cut can clip a promise.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/english"
	"t2l/internal/lang/pattern"
)

// These are defined below the word tables, which this package reads.
type (
	// Span is a range of bytes in a text.
	Span = pattern.Span
	// Word is a word, number or mark.
	Word = pattern.Word
	// Set is a set of words.
	Set = pattern.Set
	// Phrases finds any of several short patterns among words.
	Phrases = pattern.Phrases
)

// Words splits text, spelling contractions out: "won't" gives "will" and "not".
// Numbers such as 1,200.50, 3/4, 10:30 and 2026-03-21 stay whole, and so do links and mail addresses.
func Words(text string) []Word {
	words := make([]Word, 0, len(text)/5+1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case isBlank(r), r == '\u200e': // Windows puts that mark into the dates that it pastes.
			i += size
		case pattern.IsWordRune(r):
			span := Span{Start: i, End: wordEnd(text, i)}
			if mayStartLink(text, span.End) {
				span.End = max(span.End, linkEnd(text, i))
			}
			words = appendWord(words, span.Of(text), span)
			i = span.End
		default:
			mark := text[i : i+size]
			if plain := plainMark(r); plain != r {
				mark = string(plain)
			}
			words = append(words, Word{Text: mark, Span: Span{Start: i, End: i + size}})
			i += size
		}
	}
	keepNames(text, words)
	return words
}

func mayStartLink(text string, wordEnd int) bool {
	return wordEnd+1 < len(text) && text[wordEnd+1] > ' ' && (text[wordEnd] == ':' || isHostByte(text[wordEnd]))
}

func wordEnd(text string, start int) int {
	i := start
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !pattern.IsWordRune(r) && !joinsWord(text, start, i, r, size) {
			break
		}
		i += size
	}
	return i
}

func joinsWord(text string, start, at int, mark rune, size int) bool {
	next, _ := utf8.DecodeRuneInString(text[at+size:])
	switch plainMark(mark) {
	case '\'':
		return unicode.IsLetter(next)
	case ',', '.', '/', ':':
		return isDigit(text[at-1]) && unicode.IsDigit(next)
	case '-':
		isoDate := (at-start == 4 || at-start == 7) && strings.HasPrefix(text[start:], "20")
		return mark == '-' && isoDate && isDigit(text[at-1]) && unicode.IsDigit(next)
	}
	return false
}

func appendWord(words []Word, written string, span Span) []Word {
	text := strings.ToLower(written)
	if !isASCII(text) || strings.Contains(text, "`") {
		text = strings.Map(plainMark, text)
	}
	if written == "Ill" || written == "Id" {
		text = "i'" + text[1:]
	}
	first, second := expand(text)
	words = append(words, Word{Text: first, Span: span})
	if second != "" {
		words = append(words, Word{Text: second, Span: span})
	}
	return words
}

var irregularContractions = english.Meanings("irregular contractions")

var contractedVerbs = english.Meanings("contracted verbs")

var takesIs = english.Set("contracts with is")

func expand(word string) (first, second string) {
	if pair, ok := irregularContractions[word]; ok {
		first, second, _ = strings.Cut(pair, " ")
		return first, second
	}
	stem, ending, found := strings.Cut(word, "'")
	switch {
	case !found:
		return word, ""
	case ending == "t" && len(stem) > 1 && strings.HasSuffix(stem, "n"):
		return stem[:len(stem)-1], "not"
	case ending == "s" && takesIs[stem]:
		return stem, "is"
	case ending == "s":
		return stem, "'s"
	case contractedVerbs[ending] != "":
		return stem, contractedVerbs[ending]
	}
	return word, ""
}

// At returns the text of words[i], or "" beyond either end.
func At(words []Word, i int) string { return pattern.At(words, i) }

// Covering returns the span from the first of words to the last.
func Covering(words []Word) Span {
	return Span{Start: words[0].Start, End: words[len(words)-1].End}
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// IsPause reports whether words[i] is a comma, colon, semicolon, or a dash that is no hyphen.
func IsPause(words []Word, i int) bool {
	switch At(words, i) {
	case ",", ";", ":":
		return true
	case "-":
		word := words[i]
		touches := i > 0 && i+1 < len(words) && words[i-1].End == word.Start && words[i+1].Start == word.End
		return !touches || word.End-word.Start > 1 && !words[i+1].IsNumber()
	}
	return false
}
