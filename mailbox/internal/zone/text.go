package zone

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/octet"
)

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }

func isLetters(text string) bool {
	return text != "" && strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) < 0
}

func countDigits(text string) int {
	count := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			count++
		}
	}
	return count
}

// firstDigit returns the place of the first digit, or else the end of text.
func firstDigit(text string) int {
	i := 0
	for ; i+octet.Size <= len(text); i += octet.Size {
		o := octet.At(text, i)
		if digits := o.Below('9'+1) &^ o.Below('0'); digits != 0 {
			return i + digits.First()
		}
	}
	for i < len(text) && !isDigit(text[i]) {
		i++
	}
	return i
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// trimStart is small enough to be inlined, since most text has nothing to trim.
func trimStart(text string) string {
	if text != "" && int8(text[0]) > ' ' {
		return text
	}
	return trimBlankStart(text)
}

func trimBlankStart(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	if text != "" && text[0] >= utf8.RuneSelf {
		return strings.TrimLeftFunc(text, isBlank)
	}
	return text
}

func trimEnd(text string) string {
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	if text != "" && text[len(text)-1] >= utf8.RuneSelf {
		return strings.TrimRightFunc(text, isBlank)
	}
	return text
}

func trim(text string) string { return trimStart(trimEnd(text)) }

// fields yields the words between white space, the no-break kinds included.
func fields(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, i := 0, 0; i <= len(text); i++ {
			space := 1
			if i < len(text) && text[i] > ' ' {
				if text[i] != 0xc2 && text[i] != 0xe2 {
					continue
				}
				r, size := utf8.DecodeRuneInString(text[i:])
				space = size
				if !unicode.IsSpace(r) {
					continue
				}
			}
			if i > start && !yield(text[start:i]) {
				return
			}
			start = i + space
			i = start - 1
		}
	}
}

// bare strips the punctuation around a word.
func bare(word string) string {
	for word != "" && folded[word[0]] == 0 {
		word = word[1:]
	}
	for word != "" && folded[word[len(word)-1]] == 0 {
		word = word[:len(word)-1]
	}
	if word == "" || word[0]|word[len(word)-1] < utf8.RuneSelf {
		return word
	}
	return strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(trimStart(text), " ")
	return word
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(trimStart(text))
	return unicode.IsLower(first)
}

func endsSentence(text string) bool {
	return text != "" && !isLower(text[len(text)-1]) && endsInStop(text)
}

func endsInStop(text string) bool {
	for {
		last, size := utf8.DecodeLastRuneInString(text)
		switch last {
		case '.', '?', '!', '。', '？', '！':
			return true
		case '"', '\'', ')', '*', '”', '’', '»':
			text = text[:len(text)-size]
		default:
			return false
		}
	}
}

// isRule reports whether text is only a row of dashes or the like.
func isRule(text string) bool {
	text = trimStart(text)
	if len(text) < 3 || text[0] < utf8.RuneSelf && folded[text[0]] != 0 {
		return false
	}
	for _, r := range text {
		switch r {
		case '-', '_', '=', '*', '~', '+', '#', '—', '─', ' ':
		default:
			return false
		}
	}
	return true
}

// sentenceWords occur in sentences, and not in names, titles or dates.
var sentenceWords = wordSet(markers("words only in sentences"))

// readsAsSentence reports whether text has a word that only a sentence would.
func readsAsSentence(text string) bool {
	first := true
	for field := range fields(text) {
		word := bare(field)
		// Capitals mark a name or an abbreviation: Will, He, IT, US.
		if sentenceWords.get(word) && (startsLower(word) || field == "I" || first && opensSentence(word)) {
			return true
		}
		first = false
	}
	return false
}

func opensSentence(word string) bool {
	return word != "Will" && word != "He" && word != "Can" && word != strings.ToUpper(word)
}

func hasCurrency(text string) bool {
	return strings.IndexByte(text, '$') >= 0 || strings.Contains(text, "€") || strings.Contains(text, "£") || strings.Contains(text, "¥")
}
