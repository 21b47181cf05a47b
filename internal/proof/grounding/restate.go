package grounding

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// Statement is quoted words that are to be put into reported speech.
type Statement struct {
	// Source's Days may take the place of the words that fix them. Its Names are not used.
	Source
	// Request is the proposal that the words accept, if any.
	Request *Source
	// Firm says that the words are an undertaking, so that "we ship" may become "will ship".
	Firm bool
	// Writer, Party and Reader are the ways to say the words' "I", "we" and "you".
	Writer, Party, Reader []string
}

var (
	courtesies = english.Phrases("opening courtesies")
	assents    = english.Phrases("opening assents")
	requests   = english.Phrases("request openers")
	modals     = english.Phrases("modals and tenses")
)

// Restates fails unless clause is the statement in reported speech: the same words in the same
// order, with names for pronouns and dates for "Friday", less any courtesy at either end.
// A bare yes to "could you…?" may be restated as what was asked.
func Restates(clause string, s Statement) error {
	source, words, speech := s.Source, trim(plainWords(s.Text)), ownSpeech
	if len(words) == 0 && s.Request != nil {
		source, words, speech = *s.Request, asked(s.Request.Text), readerSpeech
		source.Days = s.Days
	}
	if len(words) == 0 || count(words, "?") > 0 {
		return errors.New("the quoted words make no statement that could be reported")
	}
	source.Names = slices.Concat(s.Writer, s.Party, s.Reader)
	if err := Trace(clause, source); err != nil {
		return err
	}
	said := plainWords(clause)
	for _, mention := range dates.FindIn(said, dates.Setting{Written: source.Written}) {
		if mention.Form == dates.Relative {
			return fmt.Errorf("%q would be read from the letter’s date", mention.Of(clause))
		}
	}
	mayAddWill := s.Firm && !modals.In(words) || source.Text != s.Text
	return align(s.terms(said, source, nil), s.terms(words, source, speech), mayAddWill)
}

// trim drops the courtesies and assents at each end, where a pause or the end of the text sets them off.
func trim(words []prose.Word) []prose.Word {
	for len(words) > 0 {
		if end := assents.MatchAt(words, 0); end > 0 && (end == len(words) || isPause(words[end].Text)) {
			words = words[end:]
		} else if end := courtesies.MatchAt(words, 0); end > 0 {
			words = words[end:]
		} else if isPause(words[0].Text) {
			words = words[1:]
		} else {
			break
		}
	}
	for i := range words {
		if isPause(words[i].Text) && len(trim(words[i:])) == 0 {
			return words[:i]
		}
	}
	return words
}

// asked returns "you send the plans" for "Could you send the plans?", or nil if text is no plain request.
func asked(text string) []prose.Word {
	words := trim(plainWords(text))
	start := requests.MatchAt(words, 0)
	for len(words) > start && slices.Contains([]string{"?", ",", "please"}, words[len(words)-1].Text) {
		words = words[:len(words)-1]
	}
	// A yes to a choice does not say which.
	if start == 0 || start == len(words) || count(words, "or") > 0 {
		return nil
	}
	return append([]prose.Word{{Text: "you"}}, words[start:]...)
}

func isPause(word string) bool { return len(word) == 1 && strings.Contains(",.;:!-", word) }

// align walks both lists of terms, and fails at the first difference that is not allowed.
func align(said, quoted []term, mayAddWill bool) error {
	next := 0
	for i, t := range said {
		var want term
		if next < len(quoted) {
			want = quoted[next]
		}
		switch {
		case t.renders(want, quoted[:next]):
			next++
		case t.completes(want, said[:i], mayAddWill):
		case want == term{}:
			return fmt.Errorf("it adds %q", t.written)
		default:
			return fmt.Errorf("it has %q where the quoted words have %q", t.written, want.written)
		}
	}
	if next < len(quoted) {
		return fmt.Errorf("it loses the words from %q onward", quoted[next].written)
	}
	return nil
}

// renders reports whether t says what want does, given the quoted terms before want.
func (t term) renders(want term, before []term) bool {
	if want.text == "" {
		return t.party&want.party != 0
	}
	// "We cover" becomes "Calder covers", but "send you the pump" gains no plural.
	isVerb := len(before) > 0 && slices.Contains([]string{"i", "we"}, before[len(before)-1].written)
	return t.text == want.text || want.text == stop && t.text == "and" || isVerb && (t.text == want.text+"s" || t.text == want.text+"es")
}

// completes reports whether t only supplies what a terse writer left out before want: "Deposit going Friday".
func (t term) completes(want term, before []term, mayAddWill bool) bool {
	switch t.text {
	case "the":
		return true
	case "be":
		// Before any other word it could turn "we charged" into "is charged".
		return want.text == "to" || strings.HasSuffix(want.text, "ing")
	case "will":
		return mayAddWill && len(before) == 1 && before[0].party&(writer|firm) != 0
	}
	return len(before) == 0 && t.party&writer != 0 && want.text == "will"
}
