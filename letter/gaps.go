package letter

import (
	"t2l/internal/lang/dates"
	"t2l/internal/lang/prose"
	"t2l/verify"
)

var (
	// action is something to be done, as against a term such as a price, which needs no date.
	action = prose.NewPhrases(`will|shall; going to; undertake|undertakes|promise|agree to; to follow
		leave * with me|us; can|could|would you; please`)
	standing = prose.NewPhrases(`will|shall not|never; undertake|promise|agree not
		will|shall also? remain|stay|keep|hold|apply|continue|cover|bear|waive|honour|honor|include|cost|accept|absorb
		will|shall be included|free|fine|unchanged|fixed|#|£|$|€
		can|could|would you do|accept|hold|keep|waive|agree`)
	timing = prose.NewPhrases(`within|before|after|once|when|whenever|until|till|upon|during|immediately|now|overnight|tonight
		daily|weekly|monthly|quarterly|annually|hour|hours|day|days|week|weeks|month|months|quarter|year|morning|afternoon|evening|eod|cob
		as soon as; straight|right away; on completion|receipt|delivery|signature|signing|arrival|acceptance; along|together with; with the first|next`)
	doer   = prose.NewPhrases(`i|we|you|me|us|our|my`)
	nobody = prose.NewPhrases(`someone|somebody; one of us|our|my|the`)
	// passive is an act with no actor: "will be sent".
	passive = prose.NewPhrases(`will|shall also? be|get; to follow`)
)

// Lacks reports whether an item promises an act without saying who is to do it, or when.
// A term such as a price, or a promise not to act, lacks neither.
func Lacks(item verify.Item) (who, when bool) {
	text := item.Text
	if item.Accepts != nil {
		text = item.Accepts.Text + "\n" + text
	}
	words := prose.Words(text)
	if !action.In(standing.Without(words)) {
		return false, false
	}
	who = nobody.In(words) || passive.In(words) && !doer.In(words)
	when = item.Due == "" && !timing.In(words) && len(dates.MonthsIn(text)) == 0 &&
		len(dates.FindIn(words, dates.Setting{Written: item.Written})) == 0
	return who, when
}
