package verify

import (
	"slices"
	"strings"

	"t2l/internal/lang/prose"
)

// sheaf is the own words of some turns as one text, so that to look for a quote is not to visit every passage.
type sheaf struct {
	passages []*passage
	starts   []int
	index    prose.Index
	// byShown holds the entries by the way that a letter quotes them.
	byShown map[string]excerpt
}

// passageBreak is no white space, so that a quote does not run on from one passage into the next.
const passageBreak = "\n§\n"

// mostOccurrences bounds the places that are found, for each passage.
const mostOccurrences = 50

func newSheaf(turns []*turn) *sheaf {
	var s sheaf
	var text strings.Builder
	for _, t := range turns {
		for _, p := range t.passages {
			s.passages, s.starts = append(s.passages, p), append(s.starts, text.Len())
			text.WriteString(p.text + passageBreak)
		}
	}
	s.index = prose.NewIndex(text.String())
	return &s
}

// sheafOf returns a message with the history that it quotes.
func (c *checker) sheafOf(messageID string) *sheaf {
	return c.sheaves.get(messageID, func() *sheaf { return newSheaf(c.byMessageID[messageID]) })
}

// search returns the places of the first form that has any.
func (s *sheaf) search(forms []string) []excerpt {
	for _, form := range forms {
		if entry, found := s.entryShownAs(form); found {
			return []excerpt{entry}
		}
		var places []excerpt
		for _, span := range s.index.Find(form, mostOccurrences*len(s.passages)) {
			next, _ := slices.BinarySearch(s.starts, span.Start+1)
			p, start := s.passages[next-1], s.starts[next-1]
			if span.End-start <= len(p.text) {
				places = append(places, excerpt{p, prose.Span{Start: span.Start - start, End: span.End - start}})
			}
		}
		if places != nil {
			return wholeSentencesFirst(places)
		}
	}
	return nil
}
