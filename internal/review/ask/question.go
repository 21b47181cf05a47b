package ask

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/review/commitments"
)

// Question is a question, read for what it is about and what kind of answer it wants.
type Question struct {
	text  string
	terms []term
	wants want
	// byMe says that it asks what the user's side said or will do.
	byMe bool
	// agreed says that it asks what was agreed or accepted.
	agreed bool
}

// want is what an answer must hold.
type want int

const (
	wantsAnything want = iota
	wantsPerson
	wantsTime
	wantsHour
	wantsSum
	wantsNumber
	wantsChange
)

// term is a word of the question that an answer should hold.
type term struct {
	written, word, stem string
	// proper marks a word in capitals, which a thread must hold to be the one that is meant.
	proper bool
	// acts marks the subject of "did" or "will". If it is a name, it is the speaker's.
	acts bool
	// follows marks a word that forms a compound with the term before it, such as "board meeting".
	follows bool
	// thing marks a plural, or a word after an article.
	thing bool
	// isSum marks a word such as "rent" in "What rent was agreed?", which any sum of money may be.
	isSum bool
}

var (
	kinds = []struct {
		want
		prose.Phrases
	}{
		{wantsPerson, english.Phrases("asks who")},
		{wantsChange, english.Phrases("asks what changed")},
		{wantsNumber, english.Phrases("asks how many")},
		{wantsHour, english.Phrases("asks what time")},
		{wantsTime, english.Phrases("asks when")},
		{wantsSum, english.Phrases("asks how much")},
	}
	framing     = english.Set("question framing")
	auxiliaries = english.Set("question auxiliaries")
	agreement   = english.Phrases("asks what was agreed")
	articles    = english.Set("articles")
	pronounsMe  = english.Set("first person")
	calendar    = english.Set("calendar names")
)

// isCommon reports a word that does not tell one matter from another.
func (t term) isCommon() bool { return commonWords[t.stem] || t.isSum }

// Parse reads a question, or a few keywords.
func Parse(text string) Question {
	q := Question{text: prose.Collapse(text)}
	words := prose.Words(q.text)
	for _, kind := range kinds {
		if q.wants == wantsAnything && kind.In(words) {
			q.wants = kind.want
		}
	}
	q.agreed = agreement.In(words)
	// Capitals mean nothing in a question that has no word in lower case.
	cased := slices.ContainsFunc(words, func(word prose.Word) bool { return startsLower(word.Of(q.text)) })
	for i, word := range words {
		before := prose.At(words, i-1)
		q.byMe = q.byMe || pronounsMe[word.Text] && auxiliaries[before] && !receives(words[i:])
		if !isTerm(words, i) {
			continue
		}
		t := term{written: word.Of(q.text), word: commitments.Fold(word.Text), stem: stem(word.Text)}
		t.proper = cased && i > 0 && !startsLower(t.written) && !word.IsNumber() && !calendar[t.word]
		t.acts = auxiliaries[before] || i > 0 && prose.At(words, i+1) == "'s"
		t.thing = articles[before] || strings.HasSuffix(t.word, "s") && before != "who"
		t.isSum = q.wants == wantsSum && sums[t.stem]
		t.follows = i > 0 && isTerm(words, i-1) && !subjectEnds.In(words[max(i-3, 0):i])
		if !slices.ContainsFunc(q.terms, func(other term) bool { return other.stem == t.stem }) {
			q.terms = append(q.terms, t)
		}
	}
	return q
}

var subjectEnds = english.Phrases("question subject openers")

var receiving = english.Phrases("asks what we get")

// receives reports that "we" are to gain something, so that it is the other side that promised it.
func receives(words []prose.Word) bool { return receiving.MatchAt(words, 0) > 0 }

func isTerm(words []prose.Word, i int) bool {
	word := words[i]
	switch word.Text {
	case "charge":
		return prose.At(words, i-1) != "in"
	case "off":
		return prose.At(words, 1) == "much"
	case "may":
		return prose.At(words, i-1) == "in" || i > 0 && words[i-1].IsNumber()
	}
	return word.IsNumber() || calendar[word.Text] || !framing[word.Text] && !cue.TopicOf(words[i:i+1], nil).IsEmpty()
}

func startsLower(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLower(first)
}

// isGeneral reports a question that names nothing in particular, such as "When will they send it?".
func (q Question) isGeneral() bool {
	return !q.byMe && q.wants != wantsChange && !slices.ContainsFunc(q.terms, func(t term) bool { return !commonWords[t.stem] })
}
