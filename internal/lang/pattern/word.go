// Package pattern finds sets of words and short phrases among words, in any language.
package pattern

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// Of returns the span's text.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Contains reports whether other lies wholly within s.
func (s Span) Contains(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Overlaps reports whether the spans share a byte.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// Word is a word, number or mark. Both halves of a contraction have the whole of its Span.
type Word struct {
	// Text is in lower case, with plain quote marks and dashes. Only a name that looks like another word keeps its capital.
	Text string
	Span
}

// IsMark reports whether the word is punctuation or a symbol.
func (w Word) IsMark() bool {
	r, _ := utf8.DecodeRuneInString(w.Text)
	return !IsWordRune(r)
}

// IsNumber reports whether the word starts with a digit.
func (w Word) IsNumber() bool { return '0' <= w.Text[0] && w.Text[0] <= '9' }

// Set is a set of words.
type Set map[string]bool

// NewSet makes a Set of the words in a list that is separated by white space.
func NewSet(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// At returns the text of words[i], or "" beyond either end.
func At(words []Word, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i].Text
}

// IsWordRune reports a letter, a digit or an accent.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return r != 'ʼ' && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}
