package verify

import (
	"slices"

	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// placeUnsure finds the words that a reader may not have seen.
func (t *turn) placeUnsure() {
	for i, marked := range prose.Mark(t.Unsure, t.Own, func(p thread.Passage) string { return p.Text }) {
		t.passages[i].unsure = marked
	}
}

// unsureWords returns the first words of the excerpt that a reader may not have seen. An entry is shown with its lead-in and headings.
func (e excerpt) unsureWords() (excerpt, bool) {
	if e.unsure == nil {
		return excerpt{}, false
	}
	shown := []prose.Span{e.Span}
	if entry, ok := e.entry(); ok {
		shown = append(append(shown, entry.Lead), entry.Headings...)
	}
	for _, span := range shown {
		if words, ok := e.unsure.Within(span); ok {
			return excerpt{e.passage, words}, true
		}
	}
	return excerpt{}, false
}

// isUnsure also reports words that direction marks reorder, or that another copy of the message tells against.
func (e excerpt) isUnsure() bool {
	_, unsure := e.unsureWords()
	return unsure || doubtWords(e).code != ""
}

// flagUnsure doubts a row that holds or accepts words which the mail's styling may have hidden.
func (r *row) flagUnsure() {
	const advice = "; look at the message in your mail program"
	if words, ok := r.unsureWords(); ok {
		r.planted = true
		r.flag(flagUnseen, "a reader may not have seen %s"+advice, words.cited())
	}
	for _, proposal := range r.accepts {
		if words, ok := proposal.unsureWords(); ok {
			r.flag(flagUnseen, "the speaker may not have seen %s in what it accepts"+advice, words.cited())
		}
	}
}

// withoutUnsure takes from terms the steps that a reader may not have seen, unless a person ticked them or the yes to them.
func withoutUnsure(terms []*term) []*term {
	for _, t := range terms {
		isUnsure := func(s step) bool {
			return s.isUnsure() && (s.row == nil || !s.row.kept && (s.row != t.proposal || !t.head.kept))
		}
		t.unsure = append(t.unsure, keep(t.steps, isUnsure)...)
		t.steps = slices.DeleteFunc(t.steps, isUnsure)
	}
	return keep(terms, func(t *term) bool { return len(t.steps) > 0 })
}

func (b *compiler) warnOfUnsure(t *term) {
	for _, s := range t.unsure {
		b.warn("The letter leaves out %s, because a reader may not have seen it. Look at %s before you send the letter.", s.cited(), s.turn.describe())
	}
}
