package grounding

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// struck stands in for a word that has been traced.
const struck = ","

var (
	thousands   = regexp.MustCompile(`^\d{1,3}(,\d{3})+(\.\d+)?$`)
	numberWords = english.Set("number words")
	currencies  = english.Set("currency signs")
	units       = english.Set("units")
	openers     = english.Set("capitalised openers")
	dayLayouts  = []string{
		"Monday 2 January 2006", "Monday, 2 January 2006", "Monday, January 2, 2006", "2 January 2006", "January 2, 2006",
		"Monday 2 January", "Monday, January 2", "2 January", "January 2", time.DateOnly,
	}
)

// Trace fails unless every figure, date and name in text comes from a source.
func Trace(text string, sources ...Source) error {
	words := untraced(text, sources)
	var quoted []prose.Word
	for _, source := range sources {
		quoted = append(append(quoted, plainWords(source.Text)...), prose.Word{Text: struck})
	}
	for _, mention := range dates.FindIn(words, dates.Setting{}) {
		if !hasPhrase(quoted, plainWords(mention.Of(text))) {
			return fmt.Errorf("the date %q is not in the quoted words", mention.Of(text))
		}
	}
	for i, word := range words {
		switch {
		case isFigure(word) && !hasFigure(quoted, figure(words, i)):
			return fmt.Errorf("the figure %q is not in the quoted words", figure(words, i))
		case isName(text, words, i) && count(quoted, word.Text) == 0:
			return fmt.Errorf("the name %q is not in the quoted words", word.Of(text))
		}
	}
	return nil
}

// Only fails unless text is made of stock phrases and the source's names and days, and nothing else.
func Only(text string, stock prose.Phrases, source Source) error {
	words := untraced(text, []Source{source})
	whole := plainWords(text)
	for i := 0; i < len(words); i++ {
		if end := stock.MatchAt(whole, i); end > i {
			i = end - 1
		} else if !words[i].IsMark() || currencies[words[i].Text] {
			return fmt.Errorf("%q does not trace to the mail", words[i].Of(text))
		}
	}
	return nil
}

// untraced returns text's words, with the sources' days and names struck out.
func untraced(text string, sources []Source) []prose.Word {
	var known [][]prose.Word
	for _, source := range sources {
		for _, day := range source.days() {
			for _, layout := range dayLayouts {
				known = append(known, plainWords(day.Format(layout)))
			}
		}
		for _, name := range source.Names {
			known = append(known, plainWords(name))
			if !strings.ContainsAny(name, "@0123456789") {
				known = slices.AppendSeq(known, slices.Chunk(plainWords(name), 1))
			}
		}
	}
	// Longest first, so that the name "April" takes nothing from a date.
	slices.SortStableFunc(known, func(a, b []prose.Word) int { return len(b) - len(a) })
	words := plainWords(text)
	for _, phrase := range known {
		for i := range words {
			if startsWith(words[i:], phrase) {
				for j := range phrase {
					words[i+j].Text = struck
				}
			}
		}
	}
	return words
}

// days returns the days that were given, and those that the words fix.
func (s Source) days() []time.Time {
	days := slices.Clone(s.Days)
	for _, mention := range dates.Find(s.Text, dates.Setting{Written: s.Written}) {
		days = append(days, mention.Day)
	}
	return slices.DeleteFunc(days, time.Time.IsZero)
}

// plainWords is prose.Words, with "1,200" as "1200".
func plainWords(text string) []prose.Word {
	words := prose.Words(text)
	for i, word := range words {
		if word.IsNumber() && thousands.MatchString(word.Text) {
			words[i].Text = strings.ReplaceAll(word.Text, ",", "")
		}
	}
	return words
}

func startsWith(words, phrase []prose.Word) bool {
	return len(phrase) <= len(words) && slices.EqualFunc(words[:len(phrase)], phrase, func(a, b prose.Word) bool { return a.Text == b.Text })
}

func hasPhrase(words, phrase []prose.Word) bool {
	for i := range words {
		if startsWith(words[i:], phrase) {
			return true
		}
	}
	return false
}

func isFigure(word prose.Word) bool {
	return numberWords[word.Text] || strings.ContainsFunc(word.Text, unicode.IsNumber)
}

// figure returns the number at words[i] with its currency and unit, so that £45 is not 45 days.
func figure(words []prose.Word, i int) string {
	text := words[i].Text
	if before := prose.At(words, i-1); currencies[before] {
		text = before + text
	}
	if after := prose.At(words, i+1); units[after] {
		text += " " + after
	}
	return text
}

func hasFigure(words []prose.Word, wanted string) bool {
	for i, word := range words {
		if isFigure(word) && figure(words, i) == wanted {
			return true
		}
	}
	return false
}

func isName(text string, words []prose.Word, i int) bool {
	word := words[i]
	if word.IsMark() || word.Text == "i" || i > 0 && words[i-1].Span == word.Span {
		return false
	}
	first, _ := utf8.DecodeRuneInString(word.Of(text))
	// Scripts without capitals give no sign of a name, so every word in them must trace.
	return !unicode.IsLower(first) && unicode.IsLetter(first) && !openers[word.Text] ||
		prose.At(words, i-1) == "@" || prose.At(words, i+1) == "@" || strings.ContainsAny(word.Text, "@./") && !word.IsNumber()
}
