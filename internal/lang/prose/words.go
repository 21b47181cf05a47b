// Package prose splits English mail into words and sentences, and finds phrases in it.
// Where a boundary is in doubt it keeps text together, because a wrong cut can clip a promise.
package prose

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
	// Text is in lower case, with plain quote marks and dashes.
	Text string
	Span
}

// IsMark reports whether the word is punctuation or a symbol.
func (w Word) IsMark() bool {
	r, _ := utf8.DecodeRuneInString(w.Text)
	return !isWordRune(r)
}

// IsNumber reports whether the word starts with a digit.
func (w Word) IsNumber() bool { return isDigit(w.Text[0]) }

// Words splits text, spelling contractions out: "won't" gives "will" and "not".
// Numbers such as 1,200.50, 3/4, 10:30 and 2026-03-21 stay whole.
func Words(text string) []Word {
	words := make([]Word, 0, len(text)/5+1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case isBlank(r):
			i += size
		case isWordRune(r):
			span := Span{i, wordEnd(text, i)}
			words = appendWord(words, span.Of(text), span)
			i = span.End
		default:
			mark := text[i : i+size]
			if plain := plainMark(r); plain != r {
				mark = string(plain)
			}
			words = append(words, Word{mark, Span{i, i + size}})
			i += size
		}
	}
	return words
}

func wordEnd(text string, start int) int {
	i := start
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isWordRune(r) && !joinsWord(text, start, i, r, size) {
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
	words = append(words, Word{first, span})
	if second != "" {
		words = append(words, Word{second, span})
	}
	return words
}

var irregularContractions = map[string][2]string{
	"won't": {"will", "not"}, "wont": {"will", "not"}, "shan't": {"shall", "not"},
	"can't": {"can", "not"}, "cant": {"can", "not"}, "cannot": {"can", "not"},
	"dont": {"do", "not"}, "doesnt": {"does", "not"}, "didnt": {"did", "not"},
	"isnt": {"is", "not"}, "arent": {"are", "not"}, "wasnt": {"was", "not"},
	"couldnt": {"could", "not"}, "wouldnt": {"would", "not"}, "shouldnt": {"should", "not"},
	"havent": {"have", "not"}, "hasnt": {"has", "not"},
	"im": {"i", "am"}, "ive": {"i", "have"}, "weve": {"we", "have"},
	"youll": {"you", "will"}, "youre": {"you", "are"}, "theyll": {"they", "will"}, "itll": {"it", "will"},
	"thats": {"that", "is"}, "let's": {"let", "us"}, "gonna": {"going", "to"},
}

var contractedVerbs = map[string]string{"ll": "will", "re": "are", "ve": "have", "m": "am", "d": "would"}

var takesIs = NewSet("it that he she there here what who everything")

func expand(word string) (first, second string) {
	if pair, ok := irregularContractions[word]; ok {
		return pair[0], pair[1]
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

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || isDigit(byte(r))
	}
	return r != 'ʼ' && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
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
