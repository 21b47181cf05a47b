package cue

import (
	"slices"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	shares     = english.Phrases("shares")
	wholes     = english.Phrases("wholes")
	remainders = english.Phrases("remainders")
	newsEnds   = english.Set("ends of news")
)

// ShareDone returns the words that tell of a part carried out, or nil. They say so themselves ("half", "some of"),
// or the sentence goes on to the rest.
func ShareDone(words []prose.Word) []prose.Word {
	isDone := func(news []prose.Word) bool {
		return (Performance(news) || Receipt(news)) && !IsUnfinished(shares.Without(news)) && Undertaking(news) == nil
	}
	for i, word := range words {
		ends := newsEnds[word.Text] || prose.IsPause(words, i)
		if ends && NamesRemainder(words[i:]) && !NamesRemainder(words[:i]) && isDone(words[:i]) && !isDone(words[i:]) {
			return words[:i]
		}
	}
	if findShare(words) != nil && isDone(words) {
		return words
	}
	return nil
}

func findShare(words []prose.Word) []prose.Word { return shares.Find(wholes.Without(words)) }

// IsShareOf reports "half", "some of" and their kin, unless that share is all that was promised.
func IsShareOf(news, promise []prose.Word) bool {
	found := findShare(news)
	if found == nil || findShare(promise) != nil {
		return false
	}
	// "£900 towards the fee" is the whole of a promise of £900.
	at := slices.IndexFunc(news, func(word prose.Word) bool { return word.Span == found[0].Span })
	sum := Figures(news[max(0, at-2):at+1], nil)
	return !HasMoney(sum) || !Echo(sum, Figures(promise, nil))
}

// NamesRemainder reports "the rest", "the balance" and their kin.
func NamesRemainder(words []prose.Word) bool { return remainders.In(words) }

// WithoutRemainder leaves those words out.
func WithoutRemainder(words []prose.Word) []prose.Word { return remainders.Without(words) }
