package prose

import (
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/english"
)

var (
	alsoNames     = english.Set("words that are also names")
	besideNoNames = english.Set("words beside no name")
	leadsToDay    = english.Set("words that lead to a weekday")
	titles        = english.Set("titles")
)

// keepNames gives back its capital to the May of "Helen May" and the Today of "USA Today", so that no table matches it.
func keepNames(text string, words []Word) {
	for i := 1; i < len(words); i++ {
		first := text[words[i].Start]
		if 'A' <= first && first <= 'Z' && alsoNames[words[i].Text] && isName(text, words, i) {
			words[i].Text = words[i].Of(text)
		}
	}
}

func isName(text string, words []Word, i int) bool {
	word, before := words[i], words[i-1]
	// follows reports a word that comes after another on its line, with no mark between.
	follows := func(j int) bool {
		return j > 0 && j < len(words) && !words[j-1].IsMark() && words[j].Start == words[j-1].End+1 && text[words[j-1].End] == ' '
	}
	isCapital := func(j int) bool {
		first, _ := utf8.DecodeRuneInString(text[words[j].Start:])
		return unicode.IsUpper(first) && !besideNoNames[words[j].Text]
	}
	switch {
	case word.End-word.Start != len(word.Text), text[word.Start+1] < 'a':
		return false // A contraction, or shouting.
	case titles[before.Text], before.Text == "." && titles[At(words, i-2)]:
		return true
	case !follows(i), before.IsNumber(), i+1 < len(words) && words[i+1].IsNumber():
		return false
	}
	// In A Title, Capitals Tell Nothing.
	start := i
	for follows(start) && i-start < 6 && text[words[start-1].Start] < 'a' {
		start--
	}
	if !follows(start) || i-start == 6 {
		return false
	}
	startsName := follows(i+1) && isCapital(i+1) && start == i
	if weekdayNames[word.Text] || shortDates[word.Text] {
		// "To Leeds Monday" and "on Friday Ann will" are days.
		return startsName && !leadsToDay[before.Text]
	}
	return isCapital(i-1) || startsName || before.Text == "the" && !monthNames[word.Text]
}
