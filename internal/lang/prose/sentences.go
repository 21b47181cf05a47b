package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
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
			sentences = append(sentences, Span{start, end})
			start = next
		}
		i = end - 1
	}
	return append(sentences, Span{start, block.End})
}

var (
	// alwaysAbbreviated words are followed by more of the same sentence.
	alwaysAbbreviated = NewSet(`mr mrs ms dr prof messrs mme mlle hon rev sr sra st mt ft e.g i.e eg ie cf vs v viz
		approx appr ca incl excl inc'l attn ref acc resp esp p.o w.e.f w.r.t`)
	// sometimesAbbreviated words end a sentence only before a word that usually starts one.
	sometimesAbbreviated = NewSet(`no nos nr inc ltd co corp llc plc pvt bros dept etc jr esq a.m p.m u.s u.k rs art sec para
		cl fig vol pp p tel ext min max est qty pcs hrs yrs sq rd ave inv`)
	// shortDates end a sentence before a capital, unless more of the date follows.
	shortDates      = NewSet(`jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed weds thu thur thurs fri sat sun`)
	sentenceOpeners = NewSet(`i we you he she they it this that these those there the our your my please pls
		thanks thank let can could would will also however so ok okay yes sorry what how do does is are`)
	monthNames = NewSet(`january february march april may june july august september october november december`)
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
