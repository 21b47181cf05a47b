package cue

import (
	"slices"
	"strings"

	"t2l/internal/lang/prose"
)

var (
	courtesies = prose.NewPhrases(`
		i|we will be in touch; i|we will keep you posted|informed|updated; let me|us know; feel free; do not hesitate; i|we look forward; look|looking forward
		have a nice|good|great|lovely; hope you|this|all; i|we hope you|this|all; speak|talk|chat to? you? soon|later; kind|best|warm regards|wishes
		i will|must say|admit|bet|confess; i will be honest|frank; i will take your word
		many thanks; thanks|thank you? for|again; i am|will be? out of the? office; i am|will be? on holiday|vacation|leave`)
	irregularPast = prose.NewSet("sent paid went made gave took spoke wrote met bought sold was were had did")
	looksAhead    = prose.NewSet("will shall going can am are is stays remains")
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

var wasDone = prose.NewPhrases(`was|were|been * sent|paid|shipped|delivered|dispatched|posted|signed|collected|completed|finished|made|done; went|left|arrived|shipped out? today|yesterday|this|on`)

// IsNews reports words that tell of something carried out, and of nothing to come or changed.
func IsNews(words []prose.Word) bool {
	ahead := slices.ContainsFunc(words, func(w prose.Word) bool { return w.Text == "will" || w.Text == "shall" || w.Text == "going" })
	return !ahead && Change(words) == nil && Negation(words) == nil && (Done(words) != nil || wasDone.In(words))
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
