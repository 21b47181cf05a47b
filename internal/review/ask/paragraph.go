package ask

import (
	"sort"
	"strings"
	"sync"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// paragraphs reads each paragraph of a passage once, however many sentences it has.
type paragraphs struct {
	thread.Passage
	// edges holds the start of the text, of each blank line, and the text's end.
	edges []int
	read  map[prose.Span]paragraph
}

type paragraph struct {
	// withAnswered adds to the stems those of the quoted text that the passage answers.
	stems, withAnswered func() prose.Set
	isPlanted           func() bool
}

func newParagraphs(own thread.Passage) paragraphs {
	edges := []int{0}
	for i := range len(own.Text) {
		if strings.HasPrefix(own.Text[i:], "\n\n") {
			edges = append(edges, i)
		}
	}
	return paragraphs{own, append(edges, len(own.Text)), map[prose.Span]paragraph{}}
}

func (p paragraphs) around(span prose.Span) paragraph {
	whole := prose.Span{Start: p.edges[sort.SearchInts(p.edges, span.Start+1)-1], End: p.edges[sort.SearchInts(p.edges, span.End)]}
	if _, ok := p.read[whole]; !ok {
		text := whole.Of(p.Text)
		p.read[whole] = paragraph{
			stems:        sync.OnceValue(func() prose.Set { return stemsOf(text) }),
			withAnswered: sync.OnceValue(func() prose.Set { return stemsOf(text + " " + p.Answers) }),
			isPlanted:    sync.OnceValue(func() bool { return cue.Injection(prose.Words(text)) != nil }),
		}
	}
	return p.read[whole]
}
