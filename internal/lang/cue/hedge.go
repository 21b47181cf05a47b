// Package cue finds the English wording that casts doubt on a commitment. Each finder returns
// the words that it found, so that a flag can quote them, or nil.
//
// The lists err towards doubt: a false alarm costs a tick, and a miss puts words in somebody's mouth.
package cue

import (
	"slices"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	hedges = english.Phrases("hedges")

	notHedges = english.Phrases("not hedges")

	offers = english.Phrases("offers")
)

// Hedge finds a reservation that leaves the writer free not to act.
func Hedge(words []prose.Word) []prose.Word {
	return findOutside(hedges, notHedges, withoutAsides(words))
}

// Offer finds wording that waits for the reader's yes.
func Offer(words []prose.Word) []prose.Word { return offers.Find(words) }

var (
	asideOpeners = english.Phrases("aside openers")
	asideClosers = english.Set("aside closers")
)

// withoutAsides blanks the reasons and reported questions that follow a plain undertaking, as in
// "I will find out what it would cost". Their wording does not touch the undertaking.
func withoutAsides(words []prose.Word) []prose.Word {
	undertaking := Undertaking(words)
	if undertaking == nil {
		return words
	}
	words = slices.Clone(words)
	aside := false
	for i := slices.Index(words, undertaking[len(undertaking)-1]) + 3; i < len(words); i++ {
		aside = aside && !asideClosers[words[i].Text]
		if aside {
			words[i].Text = "_"
		}
		aside = aside || asideOpeners.MatchAt(words, i) > i
	}
	return words
}

// findOutside returns the first of the phrases that touches none of the exceptions.
func findOutside(phrases, exceptions prose.Phrases, words []prose.Word) []prose.Word {
	exceptedUntil := 0
	for i := range words {
		exceptedUntil = max(exceptedUntil, exceptions.MatchAt(words, i))
		if end := phrases.MatchAt(words, i); end > i && i >= exceptedUntil {
			return words[i:end]
		}
	}
	return nil
}

// opening returns the phrase that words start with, after any fillers.
func opening(phrases prose.Phrases, words []prose.Word) []prose.Word {
	for i, word := range words {
		if end := phrases.MatchAt(words, i); end > i {
			return words[i:end]
		}
		if !word.IsMark() && !fillers[word.Text] {
			break
		}
	}
	return nil
}

var fillers = english.Set("fillers")
