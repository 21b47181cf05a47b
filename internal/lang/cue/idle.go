package cue

import (
	"slices"
	"strings"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	courtesies    = english.Phrases("courtesies")
	irregularPast = english.Set("irregular past")
	looksAhead    = english.Set("present and future verbs")
)

// Courtesy finds a politeness that is the whole of what the words say.
func Courtesy(words []prose.Word) []prose.Word {
	found := opening(courtesies, words)
	if found == nil {
		return nil
	}
	for i := slices.Index(words, found[len(found)-1]) + 1; i < len(words)-2; i++ {
		if prose.IsPause(words, i) || clauseStarts[words[i].Text] || words[i].Text == "." || words[i].Text == "will" {
			return nil
		}
	}
	return found
}

var wasDone = english.Phrases("already done")

// IsNews reports words that tell of something carried out, and of nothing to come or changed.
func IsNews(words []prose.Word) bool {
	ahead := slices.ContainsFunc(words, func(w prose.Word) bool { return w.Text == "will" || w.Text == "shall" || w.Text == "going" })
	told := Done(words) != nil || wasDone.In(words) || Performance(words) && !IsUnfinished(words)
	return !ahead && Change(words) == nil && Negation(words) == nil && told
}

// Done finds "we shipped" and the like, in words that do not also look ahead.
func Done(words []prose.Word) []prose.Word {
	subject, verb := prose.At(words, 0), prose.At(words, 1)
	past := irregularPast[verb] || strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "eed")
	if subject != "i" && subject != "we" || !past || Assent(words) != nil {
		return nil
	}
	if slices.ContainsFunc(words, func(w prose.Word) bool { return looksAhead[w.Text] }) {
		return nil
	}
	return words[:2]
}
