package prose

import (
	"slices"
	"sort"
	"strings"
)

// Marked holds stretches of one text, in the order of both their starts and their ends.
type Marked []Span

// mostMarked is how many stretches are looked for.
const mostMarked = 200

// Mark finds the stretches wherever they occur in the passages. If some are not found, or there are
// too many, any words may be those, and all are marked.
func Mark[Passage any](stretches []string, passages []Passage, textOf func(Passage) string) []Marked {
	all := make([]Marked, len(passages))
	placed := len(stretches) <= mostMarked
	for i := 0; placed && i < len(stretches); i++ {
		placed = false
		for j, p := range passages {
			for at, words := 0, stretches[i]; words != ""; {
				found := strings.Index(textOf(p)[at:], words)
				if found < 0 {
					break
				}
				at += found + len(words)
				placed, all[j] = true, append(all[j], Span{Start: at - len(words), End: at})
			}
		}
	}
	for j, marked := range all {
		if !placed {
			all[j] = Marked{{End: len(textOf(passages[j]))}}
			continue
		}
		slices.SortFunc(marked, func(a, b Span) int { return a.Start - b.Start })
		for i := 1; i < len(marked); i++ {
			marked[i].End = max(marked[i].End, marked[i-1].End)
		}
	}
	return all
}

// Within returns the first marked part of a span.
func (m Marked) Within(span Span) (Span, bool) {
	i := sort.Search(len(m), func(i int) bool { return m[i].End > span.Start })
	if i == len(m) || m[i].Start >= span.End {
		return Span{}, false
	}
	return Span{Start: max(span.Start, m[i].Start), End: min(span.End, m[i].End)}, true
}
