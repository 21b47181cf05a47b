package cue

import (
	"slices"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// What may go with a yes, and leave it whole.
var (
	furtherYeses = english.Phrases("further ways to say yes")
	sameDay      = english.Phrases("references to the day asked for")
	padding      = english.Phrases("padding of a yes")
	reasons      = english.Phrases("reasons for a yes")
	reasonEnds   = english.Phrases("ends of a reason")
	tellings     = english.Phrases("tellings of the past")
	newTerms     = english.Phrases("words that bring in a term")
	demands      = english.Phrases("demands in a yes")
)

// PromisesMore reports a clause about what will be done, unless it is the reader who is to do it.
func PromisesMore(clause []prose.Word) bool {
	return slices.ContainsFunc(clause, func(w prose.Word) bool { return w.Text == "will" }) && !demands.In(clause)
}

// WithoutPadding leaves out who accepts, and in what spirit.
func WithoutPadding(clause []prose.Word) []prose.Word { return padding.Without(clause) }

// CutYes leaves out wording, such as "is doable", that says yes only in answer to this proposal.
func CutYes(clause, proposal []prose.Word) (rest []prose.Word, found bool) {
	rest = furtherYeses.Without(clause)
	if PromisesMore(rest) && Acknowledgement(rest) == nil && TopicOf(rest, nil).Shared(TopicOf(proposal, nil)) > 0 {
		rest = sameDay.Without(rest)
	}
	return rest, len(rest) < len(clause)
}

// BringsTerm reports a word, such as "includes", that the proposal lacks and that may ask for more than it offered.
func BringsTerm(clause, proposal []prose.Word) bool {
	return newTerms.In(slices.DeleteFunc(pleasantries.Without(clause), func(said prose.Word) bool {
		return slices.ContainsFunc(proposal, func(w prose.Word) bool { return w.Text == said.Text })
	}))
}

// NamesOneOfTwo reports "the pumps", where the proposal was of "the pumps and valves".
func NamesOneOfTwo(clause, proposal []prose.Word) bool {
	said := TopicOf(clause, nil).Things
	isNamed := func(i, step int) bool {
		for ; i >= 0 && i < len(proposal) && isContent(proposal[i]); i += step {
			if slices.Contains(said, prose.Stem(proposal[i].Text)) {
				return true
			}
		}
		return false
	}
	for i, word := range proposal {
		next := i + 1
		if prose.At(proposal, next) == "the" {
			next++
		}
		if word.Text == "and" && i > 0 && next < len(proposal) && isContent(proposal[i-1]) && isContent(proposal[next]) && isNamed(i-1, -1) != isNamed(next, 1) {
			return true
		}
	}
	return false
}

// CutReason leaves out words that only explain a yes. A reason has no figure, and says nothing of the reader.
func CutReason(clause []prose.Word) []prose.Word {
	start := len(clause)
	if found := reasons.Find(clause); found != nil {
		start = slices.Index(clause, found[0])
	} else if reasonEnds.In(clause) && tellings.In(clause) && Assent(clause) == nil {
		start = 0
	}
	reason := clause[start:]
	isTerm := func(w prose.Word) bool { return w.IsNumber() || w.Text == "you" || w.Text == "your" }
	if slices.ContainsFunc(reason, isTerm) || newTerms.In(reason) || qualifiers.In(reason) || Hedge(reason) != nil || Defers(reason) || DissentIn(reason) != NoDissent ||
		prose.At(clause, start-1) == "long" || prose.At(clause, start-1) == "far" {
		return clause
	}
	return clause[:start]
}
