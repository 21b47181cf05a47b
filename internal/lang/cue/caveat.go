package cue

import (
	"slices"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// Caveat is how strongly a sentence may cut across something said before it.
type Caveat int

// The kinds of caveat.
const (
	NoCaveat Caveat = iota
	Doubt           // a negation, a hedge or a wait for approval: it counts only close to what it is about
	Limit           // "excludes", "is extra"
	Reversal        // a cancellation, correction or delay
)

var (
	reversals  = english.Phrases("reversals")
	exclusions = english.Phrases("exclusions")
	references = map[Reference]prose.Phrases{
		ToEverything: english.Phrases("references to everything"), ToPrice: english.Phrases("references to the price"),
		ToDay: english.Phrases("references to the day"), ToReply: english.Phrases("references to a reply"),
	}
)

// CaveatIn finds the strongest caveat in a sentence. A question, a supposition and a reassurance have none.
func CaveatIn(words []prose.Word) Caveat {
	switch {
	case Asks(words) && !Defers(words), opening(supposes, words) != nil, Reaffirms(words), smallPrint.In(words):
		return NoCaveat
	case findOutside(reversals, noChanges, words) != nil, WithdrawsOffer(words), Replacement(words) != nil:
		return Reversal
	case findOutside(exclusions, notDissent, words) != nil:
		return Limit
	case Defers(words), Approval(words) != nil, findOutside(negations, notDissent, assents.Without(words)) != nil && Undertaking(words) == nil:
		return Doubt
	}
	return NoCaveat
}

// Reference is what words point at without naming it.
type Reference int

// The references.
const (
	ToNothing Reference = iota
	ToReply
	ToPrice
	ToDay
	ToEverything
)

// ReferenceIn finds "the price", "that date", "the order" and their kin.
func ReferenceIn(words []prose.Word) Reference {
	for reference := ToReply; reference <= ToEverything; reference++ {
		if references[reference].In(words) {
			return reference
		}
	}
	return ToNothing
}

var backPointers = english.Phrases("pointers back")

// PointsBack reports that the writer says something of their own about "it" or "that", or opens with the word.
func PointsBack(words []prose.Word) bool {
	found := backPointers.Find(words)
	byWriter := prose.At(words, 0) == "i" || prose.At(words, 0) == "we" || prose.At(words, 0) == "for"
	return found != nil && (slices.Index(words, found[0]) <= 1 || byWriter && Done(words) == nil) || Defers(words)
}
