package verify

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"
	"time"

	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// turn is a message, original or quoted, and its place in the thread.
type turn struct {
	*thread.Message
	order int
	// carrier is the message that really holds the words: this one, or its quoter.
	carrier *thread.Message
	// home is the thread that it comes from, where several are joined.
	home *thread.Thread
	// party is the sender's organisation. side is the same, except in a thread within
	// one organisation, where colleagues can agree things with each other.
	party, side string
	passages    []*passage
	// foreign marks words in a language that the checks do not know, whatever the engine knows.
	foreign bool
	// mine marks a message from the user's side.
	mine bool
	// overLimit marks a message with too many claims to check.
	overLimit bool

	addressees, outsiders    lazy[[]string]
	readers                  lazy[map[string]bool]
	pages                    lazy[[]*passage]
	parent                   lazy[*turn]
	offersChoice             lazy[bool]
	itemNumbers              lazy[map[int]bool]
	questions, itemsSetApart lazy[[]excerpt]
	copies                   lazy[[]otherCopy]
}

func (t *turn) sentences() iter.Seq[excerpt] {
	return func(yield func(excerpt) bool) {
		for _, p := range t.passages {
			for i := range p.analysed().sentences {
				if !yield(p.sentence(i)) {
					return
				}
			}
		}
	}
}

// addressed returns the parties that a message was addressed to.
func (t *turn) addressed() []string {
	return t.addressees.get(func() []string { return partiesOf(t.carrier.To) })
}

// audience returns the parties, other than its own, that a message was addressed or copied to.
func (t *turn) audience() []string {
	return t.outsiders.get(func() []string {
		return keep(partiesOf(party.Everyone(t.carrier)[1:]), func(key string) bool { return key != t.party })
	})
}

// isHeadedWith reports a party in the header of the message, or of the one that quotes it.
func (t *turn) isHeadedWith(key string) bool {
	return t.readers.get(func() map[string]bool {
		readers := map[string]bool{}
		for _, person := range slices.Concat(party.Everyone(t.Message), party.Everyone(t.carrier), t.carrier.Bcc) {
			readers[party.Key(person)] = true
		}
		return readers
	})[key]
}

func partiesOf(people []thread.Address) []string {
	var keys []string
	for _, person := range people {
		keys = append(keys, party.Key(person))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// passage is a run of own words, split only when it is needed.
type passage struct {
	turn  *turn
	order int
	text  string
	// unsure is where its words may not have been visible, in order.
	unsure prose.Marked
	// answers is the quoted text above it. page is set where it is a page of an attachment.
	answers string
	page    *thread.AttachedPage

	months          lazy[[]time.Month]
	speaksForClient lazy[bool]

	index       *prose.Index
	split       bool
	allWords    []prose.Word
	sentences   []prose.Span
	rightToLeft lazy[bool]
	layout      prose.Layout
}

func (p *passage) analysed() *passage {
	if !p.split {
		p.split, p.allWords, p.layout = true, prose.Words(p.text), prose.LayOut(p.text)
		p.sentences = p.layout.Sentences
	}
	return p
}

func (p *passage) sentence(i int) excerpt { return excerpt{p, p.sentences[i]} }

// excerpt is a span of a passage.
type excerpt struct {
	*passage
	prose.Span
}

func (e excerpt) quote() string { return prose.Collapse(e.Of(e.text)) }

// withItsNumber takes in the list number that is the subject of "2. is not agreed".
func (e excerpt) withItsNumber() excerpt {
	if opener := prose.At(e.words(), 0); (opener == "is" || opener == "are") && e.listNumber() > 0 && prose.IsListItem(e.text, e.Start) {
		e.Start = strings.LastIndexByte(e.text[:e.Start], '\n') + 1
	}
	return e
}

// words returns every word that the excerpt touches. An entry is read with its lead.
func (e excerpt) words() []prose.Word {
	if entry, ok := e.entry(); ok && entry.Bound {
		return e.entryWords(entry)
	}
	return e.ownWords()
}

func (e excerpt) ownWords() []prose.Word {
	all := e.analysed().allWords
	first := sort.Search(len(all), func(i int) bool { return all[i].End > e.Start })
	end := sort.Search(len(all), func(i int) bool { return all[i].Start >= e.End })
	return all[first:max(first, end)]
}

// sentenceRange returns the indexes of the first and last sentences that the excerpt touches.
// Last is less than first if it touches none.
func (e excerpt) sentenceRange() (first, last int) {
	all := e.analysed().sentences
	first = sort.Search(len(all), func(i int) bool { return all[i].End > e.Start })
	return first, sort.Search(len(all), func(i int) bool { return all[i].Start >= e.End }) - 1
}

func (e excerpt) nextSentence() (excerpt, bool) {
	_, last := e.sentenceRange()
	if last+1 >= len(e.sentences) {
		return excerpt{}, false
	}
	return e.sentence(last + 1), true
}

// isLeadIn reports words such as "Taking them in order:".
func (e excerpt) isLeadIn() bool { return strings.HasSuffix(e.Of(e.text), ":") }

// touched returns the sentences that the excerpt has words of.
func (e excerpt) touched() []excerpt {
	var sentences []excerpt
	for i, last := e.sentenceRange(); i <= last; i++ {
		sentences = append(sentences, e.sentence(i))
	}
	return sentences
}

// isDirectlyBefore reports that other is the next sentence, or the one after.
func (e excerpt) isDirectlyBefore(other excerpt) bool {
	_, last := e.sentenceRange()
	first, _ := other.sentenceRange()
	return e.passage == other.passage && (first == last+1 || first == last+2) && other.listNumber() == e.listNumber()
}

// previousSentence stays within the paragraph.
func (e excerpt) previousSentence() (excerpt, bool) {
	first, _ := e.sentenceRange()
	if first == 0 || !e.sentence(first-1).overlaps(e.paragraph()) {
		return excerpt{}, false
	}
	return e.sentence(first - 1), true
}

// paragraphReach bounds the search for a paragraph's ends, in bytes.
const paragraphReach = 1500

func (e excerpt) paragraph() excerpt {
	start, end := max(0, e.Start-paragraphReach), min(len(e.text), e.End+paragraphReach)
	if i := strings.LastIndex(e.text[start:e.Start], "\n\n"); i >= 0 {
		start += i + 2
	}
	if i := strings.Index(e.text[e.End:end], "\n\n"); i >= 0 {
		end = e.End + i
	}
	return excerpt{e.passage, prose.Span{Start: start, End: end}}
}

// cite returns some of the excerpt's words as they were written, in quote marks.
func (e excerpt) cite(words []prose.Word) string {
	return excerpt{e.passage, prose.Covering(words)}.cited()
}

const longestCitation = 120 // characters

func (e excerpt) cited() string {
	text := []rune(e.quote())
	if len(text) > longestCitation {
		text = append(text[:longestCitation-1], '…')
	}
	return "“" + string(text) + "”"
}

func (e excerpt) compare(other excerpt) int {
	return cmp.Or(e.turn.order-other.turn.order, e.order-other.order, e.Start-other.Start)
}

// follows reports that e was written strictly after other.
func (e excerpt) follows(other excerpt) bool { return e.compare(other) > 0 && !e.overlaps(other) }

func (e excerpt) overlaps(other excerpt) bool {
	return e.passage == other.passage && e.Overlaps(other.Span)
}

// describe names a message for the user: "Ines Okafor's message of 3 March 2026".
func (t *turn) describe() string {
	name := "a message"
	if author := cmp.Or(t.From.Name, t.From.Email); author != "" {
		name = author + "'s message"
	}
	if t.Date.IsZero() {
		return name
	}
	return name + t.Date.Format(" of 2 January 2006")
}
