package verify

import (
	"slices"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// widen returns the whole sentences that a quote touches, or the quote's clause where that
// stands by itself and loses nothing. Claimed holds the other quotes in the passage.
func widen(quote excerpt, claimed []prose.Span) excerpt {
	first, last := quote.sentenceRange()
	if last < first {
		return quote
	}
	whole := excerpt{quote.passage, prose.Span{Start: quote.sentences[first].Start, End: quote.sentences[last].End}}
	all, core := whole.words(), trimJoints(quote.words())
	if _, isEntry := whole.entry(); isEntry || first != last || len(core) < 2 {
		return whole
	}
	start := slices.Index(all, core[0])
	end := start + len(core)
	if start < 0 || end > len(all) {
		return whole
	}
	left, right := trimJoints(all[:start]), trimJoints(all[end:])
	clause := whole
	if len(left) > 0 {
		joint := all[slices.Index(all, left[len(left)-1])+1 : start]
		if !standsAlone(core, joint) || !mayLoseLeft(left, joint, isClaimed(left, quote, claimed)) {
			return whole
		}
		clause.Start = core[0].Start
	}
	if len(right) > 0 {
		joint := all[end:slices.Index(all, right[0])]
		if !mayLoseRight(right, joint, isClaimed(right, quote, claimed)) || cue.Question(all[end:]) != nil && cue.Request(right) == nil {
			return whole
		}
		clause.End = core[len(core)-1].End
	}
	return clause
}

var jointWords = english.Set("clause joints")

func trimJoints(words []prose.Word) []prose.Word {
	for len(words) > 0 && jointWords[words[0].Text] {
		words = words[1:]
	}
	for len(words) > 0 && jointWords[words[len(words)-1].Text] {
		words = words[:len(words)-1]
	}
	return words
}

func isClaimed(rest []prose.Word, quote excerpt, claimed []prose.Span) bool {
	span := prose.Covering(rest)
	return len(rest) >= 3 && slices.ContainsFunc(claimed, func(other prose.Span) bool {
		return other.Overlaps(span) && !other.Overlaps(prose.Covering(trimJoints(quote.words())))
	})
}

var (
	subjects    = english.Set("clause subjects")
	determiners = english.Set("determiners")
	auxiliaries = english.Set("auxiliaries")
)

// isClause reports words with a subject and a verb of their own.
func isClause(words []prose.Word) bool {
	if len(words) < 3 || auxiliaries[words[0].Text] && !subjects[words[1].Text] {
		return false
	}
	return subjects[words[0].Text] || slices.ContainsFunc(words[:min(len(words), 7)], func(w prose.Word) bool { return auxiliaries[w.Text] })
}

func standsAlone(core, joint []prose.Word) bool {
	if auxiliaries[core[0].Text] && !subjects[core[1].Text] {
		return false
	}
	return isClause(core) || len(core) >= 3 && (insulates(joint) || determiners[core[0].Text] && has(joint, ","))
}

// insulates reports a joint that a negation, hedge or reporting verb before it does not reach across.
func insulates(joint []prose.Word) bool {
	return has(joint, "but") || has(joint, "so") || has(joint, ";")
}

func has(words []prose.Word, text string) bool {
	return slices.ContainsFunc(words, func(w prose.Word) bool { return w.Text == text })
}

// separates reports a joint between clauses. A hyphen is none.
func separates(joint []prose.Word, before int) bool {
	hyphen := len(joint) == 1 && joint[0].Text == "-" && joint[0].Start == before && joint[0].End == before+1
	return len(joint) > 0 && !hyphen
}

func mayLoseLeft(left, joint []prose.Word, claimed bool) bool {
	switch {
	case !separates(joint, left[len(left)-1].End), cue.Restriction(left) != nil, cue.Disclaimer(left) != nil, cue.Frame(left) != nil, cue.Hearsay(left) != nil && !claimed:
		return false
	case insulates(joint):
		return len(left) >= 3
	case cue.Negation(left) != nil, cue.Hedge(left) != nil && !claimed, cue.Hearsay(left) != nil:
		return false
	case has(joint, ":"):
		return cue.Change(left) != nil
	case claimed && cue.AsksForAHandOver(left):
		return true
	case cue.Request(left) != nil:
		return false // "Sign today and we will waive the fee" is a condition.
	}
	return isClause(left) && !subjects[left[len(left)-1].Text] && left[0].Text != "you" || claimed && cue.Assent(left) != nil
}

func mayLoseRight(right, joint []prose.Word, claimed bool) bool {
	switch {
	case len(joint) == 0, !separates(joint, joint[0].Start) && joint[0].End == right[0].Start, has(joint, ":"):
		return false
	case cue.Disclaimer(right) != nil, cue.Retraction(right) != cue.Nothing, right[0].Text == "or", right[0].Text == "which":
		return false
	case claimed && (isClause(right) || has(joint, "but") || right[0].Text == "please") && opensPlainly(right):
		return cue.Hearsay(right) == nil || len(right) > 5
	}
	qualified := cue.Restriction(right) != nil || cue.Negation(right) != nil || cue.Hedge(right) != nil || cue.Hearsay(right) != nil
	return isClause(right) && !qualified && !has(joint, "but")
}

// opensPlainly reports a clause about something of its own, whose conditions are therefore its own.
func opensPlainly(words []prose.Word) bool {
	head := words[:min(len(words), 3)]
	pointsBack := words[0].Text == "that" || words[0].Text == "this" || words[0].Text == "it"
	return cue.Restriction(head) == nil && cue.Negation(words[:1]) == nil && (!pointsBack || cue.Restriction(words) == nil) &&
		(cue.Restriction(words) == nil || !has(words, "only"))
}
