package verify

import (
	"slices"
	"sort"
	"strings"

	"t2l/internal/lang/prose"
)

// mostUnsure is how many stretches are looked for in a message. With more, all of it is in doubt.
const mostUnsure = 200

// placeUnsure finds the words that a reader may not have seen, wherever they occur. If some are not found, any may be those.
func (t *turn) placeUnsure() {
	placed := len(t.Unsure) <= mostUnsure
	for i := 0; placed && i < len(t.Unsure); i++ {
		placed = false
		for _, p := range t.passages {
			for at, words := 0, t.Unsure[i]; words != ""; {
				found := strings.Index(p.text[at:], words)
				if found < 0 {
					break
				}
				at += found + len(words)
				placed, p.unsure = true, append(p.unsure, prose.Span{Start: at - len(words), End: at})
			}
		}
	}
	for _, p := range t.passages {
		if !placed {
			p.unsure = []prose.Span{{End: len(p.text)}}
		}
		slices.SortFunc(p.unsure, func(a, b prose.Span) int { return a.Start - b.Start })
		for i := 1; i < len(p.unsure); i++ {
			p.unsure[i].End = max(p.unsure[i].End, p.unsure[i-1].End)
		}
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
		i := sort.Search(len(e.unsure), func(i int) bool { return e.unsure[i].End > span.Start })
		if i < len(e.unsure) && e.unsure[i].Start < span.End {
			return excerpt{e.passage, prose.Span{Start: max(span.Start, e.unsure[i].Start), End: min(span.End, e.unsure[i].End)}}, true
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
