package cue

import (
	"slices"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// Dissent is how words go against something that was said. The later kinds are the firmer.
type Dissent int

// The kinds of dissent.
const (
	NoDissent Dissent = iota
	Demurring         // "No, sorry", "too high": an objection only beside what it answers
	Refusing          // "We cannot accept", "not acceptable"
	Denying           // "We never agreed", "item 1 is wrong"
	Protest           // "under protest", "we reserve our rights"
)

var (
	demurrals       = english.Phrases("demurrals")
	openingNoes     = english.Phrases("opening noes")
	rejections      = english.Phrases("rejections")
	denials         = english.Phrases("denials")
	protests        = english.Phrases("protests")
	notDissent      = english.Phrases("not dissent")
	questionOpeners = english.Set("auxiliaries")
	smallPrint      = english.Phrases("small print")
)

// DissentIn finds the firmest dissent in a sentence. A question or a supposition has none.
func DissentIn(words []prose.Word) Dissent {
	says := func(phrases prose.Phrases) bool {
		found := findOutside(phrases, notDissent, words)
		return found != nil && !isSupposed(words[:slices.Index(words, found[0])])
	}
	kind := NoDissent
	switch {
	case says(protests):
		kind = Protest
	case says(denials):
		kind = Denying
	case says(rejections):
		kind = Refusing
	case says(demurrals), OpensWithNo(words):
		kind = Demurring
	case exceptions.In(words):
		if opensWithException(words) {
			kind = Refusing
		}
	}
	// "That is too high, can you do less?" objects before it asks.
	onlyAsks := prose.At(words, len(words)-1) == "?" && (questionOpeners[words[0].Text] || !slices.ContainsFunc(words, func(w prose.Word) bool { return w.Text == "," }))
	if kind == NoDissent || smallPrint.In(words) || onlyAsks {
		return NoDissent
	}
	return kind
}

// OpensWithNo reports an answer that starts by saying no.
func OpensWithNo(words []prose.Word) bool {
	return opening(openingNoes, words) != nil && opening(notDissent, words) == nil && prose.At(words, 0) != "oh"
}

const longestYes = 12 // words

// opensWithException reports "All fine except…", or an exception that stands as a sentence of its own.
func opensWithException(words []prose.Word) bool {
	rest, exception := SplitException(words)
	return exception != nil && len(rest) <= longestYes && (TakesAll(rest) || IsBare(rest, nil) || ItemNumbers(rest) != nil) || prose.At(words, 0) == "except"
}

// isSupposed reports that the last clause of words is a condition.
func isSupposed(words []prose.Word) bool {
	for i := range slices.Backward(words) {
		if supposes.MatchAt(words, i) > i {
			return true
		}
		if words[i].Text == "but" || prose.IsPause(words, i) {
			break
		}
	}
	return false
}
