package verify

import (
	"fmt"
	"slices"

	"t2l/candidate"
	"t2l/internal/lang/cue"
)

// Question is a doubt that only a person can settle, and that bears on the letter.
type Question struct {
	// Code says how it is answered:
	//
	//	replaces  by naming the row's replacement, undoing its link, or ticking or dropping it
	//	accepts   by saying what the row accepts, or dropping it
	//	firm      by ticking or dropping the row
	//	bears     by a yes or no among the answers that Join takes; Other names words in another thread
	//	reserved  by dropping the row, or by a no among those answers; the words are without prejudice
	Code string `json:"code"`
	Row  string `json:"row"`
	// Other is the row that may replace it, or that it may accept, if there is one.
	Other string `json:"other,omitempty"`
	Text  string `json:"text"`
}

// questions puts first what stops a letter, and then what has a sum or a day.
func (c *checker) questions() []Question {
	var questions []Question
	weights := map[string]int{}
	for _, r := range c.rows {
		q, ok := c.questionAbout(r)
		if !ok || r.dropped || r.kept || slices.Contains(c.decisions.Unlink, r.id) || c.isHeldByPerson(r) {
			continue
		}
		questions, weights[r.id] = append(questions, q), c.weigh(r, q)
	}
	slices.SortStableFunc(questions, func(a, b Question) int { return weights[b.Row] - weights[a.Row] })
	return questions
}

func (c *checker) questionAbout(r *row) (Question, bool) {
	later := r.mayGiveWayTo
	if r.hasFlag(flagChanged) && r.hasOnlyFlags(flagChanged) && r.status == candidate.Firm || r.change() != nil && !r.changeProven {
		later = r.laterWords()
	}
	switch {
	case r.isUnsettled():
		return Question{"replaces", r.id, "", fmt.Sprintf("What took the place of %s?", r.cited())}, true
	case !c.isTrusted(r.turn) || c.isErrand(r):
	case later != nil:
		return Question{"replaces", r.id, c.idAt(*later), fmt.Sprintf("Does %s change %s?", later.cited(), r.cited())}, true
	case r.status != candidate.Firm, c.isLapsedYes(r):
	case r.mayAccept != nil && !isPlainlyFalse(r, r.mayAccept) && r.hasOnlyFlags(flagAcceptsNone, flagEngineDoubt) && (r.repliesTo != nil || cue.Assent(r.words()) != nil):
		return Question{"accepts", r.id, r.mayAccept.id, fmt.Sprintf("Does %s accept %s?", r.cited(), r.mayAccept.cited())}, true
	case r.ticked && r.accepts != nil && !r.outright && !r.takesUp:
		return Question{"accepts", r.id, r.proposal().id, fmt.Sprintf("Does %s accept %s as it stands?", r.cited(), r.proposal().cited())}, true
	case r.hasFlag(flagAcceptsNone) && r.hasOnlyFlags(flagAcceptsNone):
		return Question{"accepts", r.id, "", fmt.Sprintf("What does %s accept?", r.cited())}, true
	case len(r.flags) > 0 && r.hasOnlyFlags(flagEngineDoubt, flagQualified, flagUnreadLater, flagLanguage):
		return Question{"firm", r.id, "", fmt.Sprintf("Is %s a firm commitment?", r.cited())}, true
	}
	return Question{}, false
}

func (c *checker) weigh(r *row, q Question) int {
	terms := c.promiseOf(r).gist
	if other := c.byID[q.Other]; other != nil {
		terms = terms.with(c.gistOf(other.excerpt))
	}
	weight := 0
	for points, holds := range map[int]bool{8: r.isUnsettled(), 4: cue.HasSum(terms.figures), 2: len(terms.days) > 0, 1: q.Code != "firm"} {
		if holds {
			weight += points
		}
	}
	return weight
}

// idAt returns the id of the row that holds some words, or "".
func (c *checker) idAt(words excerpt) string {
	for _, r := range c.rowsIn(words.turn) {
		if r.overlaps(words) {
			return r.id
		}
	}
	return ""
}
