package letter

import (
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/verify"
)

var (
	action       = english.Phrases("actions")
	standingTerm = english.Phrases("standing terms")
	timing       = english.Phrases("timings")
	doer         = english.Phrases("named doers")
	nobody       = english.Phrases("unnamed doers")
	passive      = english.Phrases("passives")
)

// Lacks reports whether an item promises an act without saying who is to do it, or when.
// A term such as a price, or a promise not to act, lacks neither.
func Lacks(item verify.Item) (who, when bool) {
	text := item.Text
	if item.Accepts != nil {
		text = item.Accepts.Text + "\n" + text
	}
	words := prose.Words(text)
	if !action.In(standingTerm.Without(words)) {
		return false, false
	}
	who = nobody.In(words) || passive.In(words) && !doer.In(words)
	when = item.Due == "" && !timing.In(words) && len(dates.MonthsIn(text)) == 0 &&
		len(dates.FindIn(words, dates.Setting{Written: item.Written})) == 0
	return who, when
}
