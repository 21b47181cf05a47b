package extract

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/internal/llm/fence"
	"t2l/internal/party"
)

// claimedWords are words that a model pointed at. The zero value is no words.
type claimedWords struct {
	candidate.Words
	// line is where they start, or nil if the mail does not have them.
	line *transcriptLine
}

func (w claimedWords) given() bool { return w.Quote != "" }

func (w claimedWords) orNil() *candidate.Words {
	if !w.given() {
		return nil
	}
	return &w.Words
}

// claimsOf looks an answer's items up in the mail.
func (t *transcript) claimsOf(items []answerItem) []*claim {
	claims := make([]*claim, len(items))
	named := map[string]claimedWords{}
	for i, item := range items {
		claims[i] = &claim{words: t.locate(item.words), status: item.status, due: item.due, minor: item.minor}
		if t.guessedAuthor(item.words, claims[i].words) {
			claims[i].doubt = doubtWhose
		}
		// A model that numbers its sentences means those numbers in its links, whatever its ids.
		if _, err := strconv.Atoi(item.id); item.id != "" && (err != nil || item.words.number == 0) {
			named[item.id] = claims[i].words
		}
	}
	follow := func(link answerWords) claimedWords {
		if link.empty() {
			return claimedWords{}
		}
		if words, ok := named[cmp.Or(link.quote, strconv.Itoa(link.number))]; ok {
			return words
		}
		return t.locate(link)
	}
	for i, item := range items {
		c := claims[i]
		for _, proposal := range item.accepts {
			c.accept(follow(proposal))
		}
		c.repeats, c.doneBy, c.objectedBy = follow(item.repeats), follow(item.doneBy), follow(item.objectedBy)
		c.replacedBy, c.withdrawnBy = follow(item.replacedBy), follow(item.withdrawnBy)
	}
	return claims
}

var copiedNumber = regexp.MustCompile(`^\[\d+\]\s*`)

// locate believes a quote before a number, which models miscount. It never mends a quote or
// a number that the mail does not have: the verifier shows those to the user as rejects.
func (t *transcript) locate(w answerWords) claimedWords {
	var numbered *transcriptLine
	if 0 < w.number && w.number <= len(t.lines) {
		numbered = t.lines[w.number-1]
		w.messageID = numbered.turn.ID
	}
	quote := copiedNumber.ReplaceAllString(w.quote, "")
	if numbered != nil {
		quote = strings.TrimPrefix(quote, numbered.marker)
	}
	switch {
	case quote == "" && numbered == nil:
		return claimedWords{Words: candidate.Words{Quote: fmt.Sprintf("(sentence %d, which the thread does not have)", w.number)}}
	case quote == "":
		return numbered.claimed(numbered.text())
	case numbered != nil:
		if written, ok := numbered.holds(quote); ok {
			return numbered.claimed(written)
		}
	}
	if places := t.find(quote); places != nil {
		named := slices.IndexFunc(places, func(l *transcriptLine) bool { return l.turn.ID == w.messageID })
		return places[max(named, 0)].claimed(quote)
	}
	return claimedWords{Words: candidate.Words{MessageID: w.messageID, Quote: quote}}
}

func (l *transcriptLine) claimed(quote string) claimedWords {
	return claimedWords{Words: candidate.Words{MessageID: l.turn.ID, Quote: quote}, line: l}
}

// holds returns a quote from this sentence as the sender wrote it, before the fence defused it.
func (l *transcriptLine) holds(quote string) (string, bool) {
	written := fence.Flatten(l.span.Of(l.turn.text))
	shown := fence.Defuse(written)
	found := prose.NewIndex(shown).Find(quote, 1)
	if len(found) == 0 {
		return "", false
	}
	start := utf8.RuneCountInString(shown[:found[0].Start])
	return string([]rune(written)[start : start+utf8.RuneCountInString(found[0].Of(shown))]), true
}

// find returns the sentence in which quote starts, for each turn that holds it.
func (t *transcript) find(quote string) []*transcriptLine {
	var places []*transcriptLine
	for _, turn := range t.turns {
		for _, span := range prose.NewIndex(turn.text).Find(strings.Trim(quote, `"“”`), 1) {
			if i := slices.IndexFunc(turn.lines, func(l *transcriptLine) bool { return l.span.Overlaps(span) }); i >= 0 {
				places = append(places, turn.lines[i])
			}
		}
	}
	return places
}

// guessedAuthor reports whether nothing in the answer settled which party's words were found.
func (t *transcript) guessedAuthor(given answerWords, found claimedWords) bool {
	if found.line == nil || given.number == found.line.number || given.messageID == found.MessageID {
		return false
	}
	return slices.ContainsFunc(t.find(found.Quote), func(other *transcriptLine) bool {
		return other.turn != found.line.turn && !party.Same(other.turn.From, found.line.turn.From)
	})
}
