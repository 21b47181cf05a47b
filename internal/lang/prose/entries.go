package prose

import (
	"slices"
	"sort"
	"strings"

	"t2l/internal/lang/english"
)

// Entry is a list entry or table row that is no statement without the words above it.
type Entry struct {
	Span
	// Lead is the sentence that introduces it. A table with headings may have none.
	Lead Span
	// Bound says that the lead tells who is to do what the entry names, and Completes that the entry finishes its sentence, as under "We will:".
	Bound, Completes bool
	// Cells is set for a table's row, and Headings where the table has them.
	Cells, Headings []Span
}

// Layout is a text's sentences, and those of them that are entries. Both are in order.
type Layout struct {
	Sentences []Span
	Entries   []Entry
}

// LayOut splits text as Sentences does.
func LayOut(text string) Layout {
	var l Layout
	for rest := blocks(text); len(rest) > 0; {
		n := 1
		switch {
		case rest[0].cells != nil:
			n = l.addTable(text, rest)
		case rest[0].listed:
			n = l.addList(text, rest)
		default:
			l.Sentences = appendSentences(l.Sentences, text, rest[0].Span)
		}
		rest = rest[n:]
	}
	return l
}

var (
	binding      = english.Phrases("leads that bind their entries")
	negations    = english.Phrases("negations")
	choices      = english.Set("words of a choice")
	provisos     = english.Phrases("conditions")
	subjects     = english.Set("clause subjects")
	auxiliaries  = english.Set("auxiliaries")
	pointsBelow  = english.Set("words that point below")
	listJoiners  = english.Set("words that join entries")
	relativeWord = english.Set("relative words")
)

// lastLead returns the latest sentence, if it introduces what follows.
func (l *Layout) lastLead(text string) (Span, bool) {
	if len(l.Sentences) == 0 {
		return Span{}, false
	}
	last := l.Sentences[len(l.Sentences)-1]
	_, isEntry := l.EntryAt(last.Start)
	if isEntry || !introduces(last.Of(text)) {
		return Span{}, false
	}
	return last, true
}

// longestLead is in bytes. Each entry is read and shown with its lead.
const longestLead = 400

func introduces(sentence string) bool {
	return len(sentence) <= longestLead && (endsInColon(sentence) || awaitsList(sentence) ||
		slices.ContainsFunc(Words(sentence), func(w Word) bool { return pointsBelow[w.Text] }))
}

func endsInColon(text string) bool { return strings.HasSuffix(strings.TrimRight(text, "*_- "), ":") }

// awaitsList reports a sentence that breaks off at "will" or "to".
func awaitsList(line string) bool {
	return completedByList[lastWord(strings.TrimRight(line, "*_-… "))]
}

// addList adds the list that starts blocks, and returns how many blocks it has.
func (l *Layout) addList(text string, blocks []block) int {
	n := 1
	for n < len(blocks) && blocks[n].listed {
		n++
	}
	lead, led := l.lastLead(text)
	words := Words(lead.Of(text))
	completes := led && awaitsList(lead.Of(text))
	led = led && (completes || binding.In(words)) && !slices.ContainsFunc(words, isChoice) && areSeparate(text, blocks, n)
	// Read without its "not", an entry would say the opposite.
	if completes && (!led || negations.In(lastClause(words))) {
		l.Sentences[len(l.Sentences)-1].End = blocks[n-1].End
		return n
	}
	for i := 0; i < n; i++ {
		span := blocks[i].Span
		// What is set in under an entry, or runs on from it, is part of it.
		for led && i+1 < n && belongsAbove(text, blocks[i+1], blocks[0].indent) {
			i++
			span.End = blocks[i].End
		}
		first := len(l.Sentences)
		l.Sentences = appendSentences(l.Sentences, text, span)
		if entry := l.Sentences[first]; led && (completes || !isStatement(text, entry)) {
			entry.End = entry.Start + len(withoutJoiner(entry.Of(text)))
			l.Sentences[first], l.Entries = entry, append(l.Entries, Entry{Span: entry, Lead: lead, Bound: true, Completes: completes})
		}
	}
	return n
}

func isChoice(word Word) bool { return choices[word.Text] }

func lastClause(words []Word) []Word {
	start := len(words)
	for start > 0 && words[start-1].Text != "," {
		start--
	}
	return words[start:]
}

// areSeparate reports that each of the first n blocks holds by itself: they are no alternatives, and no condition follows them all.
func areSeparate(text string, blocks []block, n int) bool {
	for _, b := range blocks[:n] {
		if entry := b.Of(text); lastWord(entry) == "or" || firstWord(entry) == "or" || endsInColon(entry) {
			return false
		}
	}
	_, below, _ := strings.Cut(blocks[n-1].Of(text), "\n")
	if below == "" && n < len(blocks) {
		below = blocks[n].Of(text)
	}
	for line := range strings.Lines(below) {
		words := Words(line[:min(len(line), narrowestWrap)])
		for len(words) > 0 && (words[0].IsMark() || listJoiners[words[0].Text]) {
			words = words[1:]
		}
		// "If you have questions" starts a sentence of its own.
		if provisos.MatchAt(words, 0) > 0 && (line[words[0].Start] >= 'a' || !slices.ContainsFunc(words, func(w Word) bool { return subjects[w.Text] }) || words[0].Text == "provided") {
			return false
		}
	}
	return true
}

func belongsAbove(text string, b block, listIndent int) bool {
	words := Words(b.Of(text))
	return b.indent > listIndent+1 || provisos.MatchAt(words, 0) > 0 && !slices.ContainsFunc(words, func(w Word) bool { return w.Text == "," })
}

// isStatement reports words that say who is to act: "You pay half", "Tom will sign" or "TR to sign".
func isStatement(text string, entry Span) bool {
	written := entry.Of(text)
	words := Words(written)
	for i, word := range words[:min(len(words), 6)] {
		switch {
		case relativeWord[word.Text]:
			return false
		case i == 0 && subjects[word.Text], auxiliaries[word.Text] && word.Text != "may" && i > 0:
			return true
		case i == 1 && word.Text == "to" && len(words) > 2 && written[0] <= 'Z' && written[words[2].Start] >= 'a' && !sentenceOpeners[words[2].Text]:
			return true
		}
	}
	return false
}

// withoutJoiner cuts the "; and" that leads on to the next entry.
func withoutJoiner(entry string) string {
	cut := strings.TrimRight(strings.TrimSuffix(entry, " and"), ",; ")
	if cut == "" {
		return entry
	}
	return cut
}

// EntryAt returns the entry that holds text[at].
func (l *Layout) EntryAt(at int) (Entry, bool) {
	i := sort.Search(len(l.Entries), func(i int) bool { return l.Entries[i].End > at })
	if i == len(l.Entries) || l.Entries[i].Start > at {
		return Entry{}, false
	}
	return l.Entries[i], true
}

// EntriesUnder returns the entries of the lead that holds text[at].
func (l *Layout) EntriesUnder(at int) []Entry {
	first := sort.Search(len(l.Entries), func(i int) bool { return l.Entries[i].Start > at })
	rest := l.Entries[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return at < rest[i].Lead.Start || at >= rest[i].Lead.End })]
}

// Omission stands in a quotation between an entry and the words that introduce it.
const Omission = " … "

// Introduction returns the entry's lead, and its table's headings.
func (e Entry) Introduction(text string) string {
	return Collapse(e.Lead.Of(text) + " " + JoinCells(Texts(text, e.Headings)))
}

// Shown returns the entry as it must be quoted: "We will: … send the invoice".
func (e Entry) Shown(text string) string {
	if e.Cells != nil {
		return e.Introduction(text) + Omission + JoinCells(Texts(text, e.Cells))
	}
	return e.Introduction(text) + Omission + Collapse(e.Of(text))
}

// ByShown returns each entry's span by its Shown, normalised.
func (l *Layout) ByShown(text string) map[string]Span {
	spans := map[string]Span{}
	for _, entry := range slices.Backward(l.Entries) {
		spans[Normalise(entry.Shown(text))] = entry.Span
	}
	return spans
}

// JoinCells puts a table's row on one line.
func JoinCells(cells []string) string { return strings.Join(cells, " | ") }

// Texts returns the text of each span, collapsed.
func Texts(text string, spans []Span) []string {
	var texts []string
	for _, span := range spans {
		texts = append(texts, Collapse(span.Of(text)))
	}
	return texts
}
