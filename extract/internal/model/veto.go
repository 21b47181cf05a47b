package model

import (
	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// cannotChange overrules the link scorer where the words leave no room for a change. Most later
// dated promises in the training threads do replace something, so it leans that way in short, plain mail.
func cannotChange(later, earlier *Unit) bool {
	is, was := prose.Words(later.Quote()), prose.Words(earlier.Quote())
	if cue.IsNews(is) {
		return true
	}
	// Words that give only a day cannot change a promise that has terms of its own and no day.
	onlyADay := cue.TopicOf(is, nil).IsEmpty() && namesADay(is)
	if onlyADay && !namesADay(was) && cue.Assent(was) == nil && !cue.TopicOf(was, nil).IsEmpty() && !timing.In(was) {
		return true
	}
	secondPromise := cue.Undertaking(is) != nil && cue.Undertaking(was) != nil
	return secondPromise && cue.Unrelated(was, is, prose.Words(later.Turn.Message.OwnText()))
}

var timing = english.Phrases("time words")

func namesADay(words []prose.Word) bool { return len(dates.FindIn(words, dates.Setting{})) > 0 }
