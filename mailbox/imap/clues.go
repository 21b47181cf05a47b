package imap

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	goimap "github.com/emersion/go-imap/v2"

	"t2l/internal/lang/subject"
	"t2l/mailbox/internal/header"
)

// subjectReach is how far in time a reply without references may lie from its thread.
const subjectReach = 31 * day

// clues turns the messages found so far into searches for their relatives, asking for nothing twice.
type clues struct {
	asked map[clue]bool
	// topics holds the time for which each subject has been searched.
	topics map[string]span
	// swept is the time since when every header has been read, or zero.
	swept time.Time
}

type clue struct{ field, value string }

type span struct{ from, to time.Time }

// sweep returns the search for all mail that may answer, or closely precede, what arrived since a time.
func (c *clues) sweep(since time.Time) goimap.SearchCriteria {
	c.swept = since
	return goimap.SearchCriteria{Since: since.Add(-subjectReach)}
}

// next returns the searches that the entries suggest, and none when the threads are complete.
func (c *clues) next(entries []*entry) (searches []goimap.SearchCriteria) {
	if c.asked == nil {
		c.asked, c.topics = map[clue]bool{}, map[string]span{}
	}
	var terms []goimap.SearchCriteria
	ask := func(field, value string) {
		// An id too short to be unique would match half the mailbox.
		const shortest, longest = 4, 300
		if key := (clue{field, value}); !c.asked[key] && shortest <= len(value) && len(value) <= longest && isASCII(value) {
			c.asked[key], terms = true, append(terms, hasField(field, value))
		}
	}
	for _, e := range entries {
		if id := e.header.ID(); c.wasSwept(e) {
			c.asked[clue{"Message-ID", id}], c.asked[clue{"References", id}], c.asked[clue{"In-Reply-To", id}] = true, true, true
		}
	}
	for _, e := range entries {
		for _, id := range e.header.Ancestors([]string{e.header.ID()}) {
			ask("Message-ID", id)
			ask("References", id)
			ask("In-Reply-To", id)
		}
		if c.wasSwept(e) {
			continue
		}
		// These characters of Outlook's index are the same throughout a conversation.
		if index, shared := e.header.ThreadIndex, 28; len(index) > shared && !strings.HasPrefix(index, "=?") {
			ask("Thread-Index", index[:shared])
		}
		if term, ok := c.bySubject(e); ok && !slices.ContainsFunc(term.Header, needsCharset) {
			terms = append(terms, term)
		} else if ok {
			searches = append(searches, term) // alone, since a server may refuse its charset
		}
	}
	const perCommand = 48
	for some := range slices.Chunk(terms, perCommand) {
		searches = append(searches, anyOf(some))
	}
	return searches
}

func (c *clues) wasSwept(e *entry) bool { return !c.swept.IsZero() && !e.arrived().Before(c.swept) }

// bySubject finds replies that lost their references, and whole threads where the server cannot search for ids.
func (c *clues) bySubject(e *entry) (goimap.SearchCriteria, bool) {
	topic, _ := subject.Topic(header.Text(e.header.Subject, e.header.Charset()))
	topic, when := strings.ToLower(topic), cmp.Or(e.header.Time(), e.arrived())
	known, ok := c.topics[topic]
	term := hasWords("Subject", topic)
	if len(term.Header) == 0 || ok && !when.Add(-subjectReach).Before(known.from) && !when.Add(subjectReach).After(known.to) {
		return term, false
	}
	wanted := span{when.Add(-2 * subjectReach), when.Add(2 * subjectReach)}
	if ok && known.from.Before(wanted.from) {
		wanted.from = known.from
	}
	if ok && known.to.After(wanted.to) {
		wanted.to = known.to
	}
	c.topics[topic], term.SentSince, term.SentBefore = wanted, wanted.from, wanted.to
	return term, true
}

// hasWords asks for the longest few words of a text, each by itself, since servers differ over
// folding and punctuation. Words in ASCII are preferred, because every server can search for those.
func hasWords(field, text string) (criteria goimap.SearchCriteria) {
	const most, longest = 4, 100
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) > longest })
	if slices.ContainsFunc(words, func(word string) bool { return isASCII(word) && len(word) > 2 }) || isASCII(text) {
		words = slices.DeleteFunc(words, func(word string) bool { return !isASCII(word) })
	}
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, word := range words[:min(len(words), most)] {
		criteria.Header = append(criteria.Header, goimap.SearchCriteriaHeaderField{Key: field, Value: word})
	}
	return criteria
}

func needsCharset(field goimap.SearchCriteriaHeaderField) bool { return !isASCII(field.Value) }
