package zone

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"t2l/mailbox/thread"
)

// coveringNote holds the first and last sentences of the reply that carries a letter, however a client has wrapped them.
var coveringNote = sync.OnceValues(func() (opening, closing *regexp.Regexp) {
	wrapped := func(pattern string) *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(pattern, " ", `\s+`))
	}
	return wrapped(`I attach a (letter|memo) (that records the following from our emails|for you to confirm\.|about our emails\.|about what is outstanding by my records)`),
		wrapped(`recording a statement neither accepts it nor waives any right\.`)
})

// mayHoldCoveringNote looks for the ends of "t2l", "waives any" and "I attach", because every message pays for the
// search and it is quickest from a rare byte.
func mayHoldCoveringNote(text string) bool {
	return strings.Contains(text, "2l") || holdsPair(text, "ves", "any") || holdsPair(text, "I", "attach")
}

// holdsPair reports whether text has first, and then second after any white space.
func holdsPair(text, first, second string) bool {
	for _, rest, found := strings.Cut(text, first); found; _, rest, found = strings.Cut(rest, first) {
		if strings.HasPrefix(trimStart(rest), second) {
			return true
		}
	}
	return false
}

// withoutCoveringNote removes what t2l wrote from a draft that the user has sent. Mail clients give
// it a new id and drop t2l's headers, and its quotations would otherwise pass for the sender's promises.
// Words added above or below it stay. If one end was edited away, the cut runs to that end of the message.
func withoutCoveringNote(own []thread.Passage, footer string) []thread.Passage {
	for i := range own {
		text := own[i].Text
		if !mayHoldCoveringNote(text) && !strings.Contains(footer, "2l") {
			continue
		}
		opening, closing := coveringNote()
		first, last := opening.FindStringIndex(text), closing.FindStringIndex(text)
		if first == nil && last == nil && !holdsOwnNote(appendLetters(nil, text+footer)) {
			continue
		}
		var kept []thread.Passage
		if first != nil {
			kept = append(kept, thread.Passage{Text: strings.TrimSpace(text[:first[0]]), Answers: own[i].Answers})
		}
		if last != nil && (first == nil || first[0] < last[0]) {
			kept = append(kept, thread.Passage{Text: strings.TrimSpace(text[last[1]:])})
		}
		return slices.Replace(own, i, i+1, slices.DeleteFunc(kept, func(p thread.Passage) bool { return p.Text == "" })...)
	}
	return own
}
