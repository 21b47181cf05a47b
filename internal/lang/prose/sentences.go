package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/english"
)

// Sentences splits text into sentences, greetings and list items, without their bullets.
// A list that completes its heading ("We will not:") is one sentence with it.
func Sentences(text string) []Span {
	var sentences []Span
	for _, block := range blocks(text) {
		if block.whole {
			sentences = append(sentences, block.Span)
			continue
		}
		sentences = appendSentences(sentences, text, block.Span)
	}
	return sentences
}

func appendSentences(sentences []Span, text string, block Span) []Span {
	start := block.Start
	for i := start; i < block.End; i++ {
		if text[i] != '.' && text[i] != '!' && text[i] != '?' {
			continue
		}
		end := block.End - len(strings.TrimLeft(text[i:block.End], ".!?\"')]*”’»"))
		next := block.End - len(strings.TrimLeftFunc(text[end:block.End], isBlank))
		if next > end && next < block.End && endsSentence(text[start:i], text[i:end], text[next:block.End]) {
			sentences = append(sentences, Span{Start: start, End: end})
			start = next
		}
		i = end - 1
	}
	return append(sentences, Span{Start: start, End: block.End})
}

var (
	alwaysAbbreviated    = english.Set("abbreviations")
	sometimesAbbreviated = english.Set("abbreviations that can end a sentence")
	shortDates           = english.Set("short dates")
	sentenceOpeners      = english.Set("sentence openers")
	monthNames           = english.Set("months")
)

func endsSentence(before, stop, after string) bool {
	first, _ := utf8.DecodeRuneInString(after)
	opener := firstWord(after)
	if strings.HasPrefix(stop, "..") {
		return unicode.IsUpper(first) && !continuesSentence[opener]
	}
	if stop[0] != '.' {
		return !unicode.IsLower(first) || !continuesSentence[opener] && len(strings.Trim(stop, "!?")) == 0
	}
	written := strings.TrimLeft(before[strings.LastIndexAny(before, " \t\n")+1:], "(\"'“‘")
	word := strings.ToLower(written)
	switch {
	case alwaysAbbreviated[word]:
		return false
	case shortDates[word]:
		return sentenceOpeners[opener] && opener != "the" || unicode.IsUpper(first) && !monthNames[opener] && !shortDates[opener]
	case sometimesAbbreviated[word] || len(word) == 1 && written != word:
		return sentenceOpeners[opener] && unicode.IsUpper(first)
	case word != "" && len(word) <= 2 && isDigit(word[0]) && (monthNames[opener] || len(word) == len(before)):
		return false
	case unicode.IsLower(first):
		return sentenceOpeners[opener] || !continuesSentence[opener]
	}
	return true
}

func firstWord(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	if end < 0 {
		end = len(text)
	}
	return strings.ToLower(text[:end])
}

func lastWord(text string) string {
	text = strings.TrimRight(text, ": ")
	return strings.ToLower(strings.Map(plainMark, text[strings.LastIndexAny(text, " \t\n")+1:]))
}
