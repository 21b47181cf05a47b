package dates

import (
	"strings"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	modals          = english.Set("verbs of the future")
	subjects        = english.Set("subjects of a clause")
	auxiliaries     = english.Set("auxiliaries")
	functionWords   = english.Set("function words")
	opensAdverbial  = english.Phrases("opens a clause with its own day")
	notAdverbial    = english.Phrases("opens no clause")
	opensRelative   = english.Phrases("opens words about a thing")
	opensEvent      = english.Phrases("opens words about an event")
	opensRequest    = english.Phrases("opens a polite request")
	opensSameTime   = english.Phrases("opens a clause of the same time")
	opensMain       = english.Phrases("opens a main clause")
	reportingVerbs  = english.Set("verbs that report the act")
	pastForms       = english.Set("past forms of verbs")
	pastAuxiliaries = english.Set("past auxiliaries")
	notPast         = english.Set("not past though in ed")
	formsOfBe       = english.Set("verbs of a passive")
	causatives      = english.Set("verbs of having a thing done")
	verbAdverbs     = english.Set("adverbs before a verb")
	expectedWords   = english.Set("words for an expected day")
	objects         = english.Set("pronouns as objects")
	datedThings     = english.Set("participles that date a thing")
)

// clause is the kind of clause that a word stands in.
type clause int

const (
	mainClause   clause = iota
	adverbial           // "if you sign on Friday"
	request             // "if you could sign on Friday", which may be all that is asked
	simultaneous        // "when I am back on Friday"
	relative            // "the pump that arrives on Friday"
	event               // "before the visit on Friday"
	past                // "the pump damaged on Friday"
)

// clauseAt reads a sentence as far as words[end], and returns the clause that is open there.
func (p *parser) clauseAt(end int) clause {
	p = &parser{words: p.words[:end], found: p.found}
	var (
		open     = mainClause
		openedAt int
		// undertaken says that the main verb has gone by, so that a later one belongs to something else.
		undertaken bool
	)
	for i := p.sentenceStart(end); i < end; i++ {
		word := p.at(i)
		switch {
		case p.isRead(i):
		case prose.IsPause(p.words, i) || word == ")":
			open, undertaken = mainClause, undertaken && word == "," && !subjects[p.at(i+1)]
		case p.startsAt(opensMain, i), open == request && p.startsAt(laterAct, i):
			open, undertaken = mainClause, false
		case undertaken && open != adverbial && p.startsSecondAct(i):
			open = mainClause
		case p.startsAt(notAdverbial, i):
			i = notAdverbial.MatchAt(p.words, i) - 1
		case open == mainClause && !undertaken && p.startsAt(opensRequest, i):
			open, openedAt, undertaken = request, i, true
			i = opensRequest.MatchAt(p.words, i) - 1
		case open == mainClause && p.startsAt(opensSameTime, i):
			open, openedAt = simultaneous, opensSameTime.MatchAt(p.words, i)
			i = openedAt - 1
		case p.startsAt(opensAdverbial, i) && (undertaken || word != "so"):
			open, openedAt = adverbial, opensAdverbial.MatchAt(p.words, i)
			i = openedAt - 1
		case open != adverbial && p.startsRelative(i, undertaken):
			open, openedAt = relative, i+1
		case open == mainClause && p.startsAt(opensEvent, i):
			open = event
		case modals[word] && !undertaken:
			if isOwnVerb := i == openedAt || i == openedAt+1 && subjects[p.at(i-1)]; open != adverbial || !isOwnVerb {
				open, undertaken = mainClause, true
			}
		case modals[word] && open == relative:
			// "The parts that should have come by Monday" are not due by Monday.
			open = adverbial
		case !undertaken && i > openedAt && (word == "i" || word == "we"):
			open = mainClause
		case (word == "to" || word == "is" || word == "are") && open == past && !undertaken:
			open = mainClause
		case open == simultaneous && p.isPastVerb(i):
			open = adverbial
		case open == mainClause && p.isPastVerb(i):
			open = past
		}
	}
	return open
}

// startsRelative reports "which", and the "that", "you" or "arriving" that starts words about a thing.
func (p *parser) startsRelative(i int, undertaken bool) bool {
	word, next := p.at(i), p.at(i+1)
	if p.startsAt(opensRelative, i) {
		return true
	}
	if !p.isContent(i-1) || reportingVerbs[p.at(i-1)] || modals[p.at(i-2)] {
		return false
	}
	switch word {
	case "that":
		return auxiliaries[next] || subjects[next] || determiners[next] || isPastForm(next) || p.isContent(i+1) && strings.HasSuffix(next, "s")
	case "you":
		return undertaken && (auxiliaries[next] || causatives[next] || isPastForm(next) && !p.isContent(i+2))
	}
	return undertaken && (subjects[word] && word != "it" || datedThings[word])
}

// startsSecondAct reports the "and" of "make the changes that you want and send it".
func (p *parser) startsSecondAct(i int) bool {
	verb := p.at(i + 1)
	return p.at(i) == "and" && p.isContent(i+1) && !isPastForm(verb) && !strings.HasSuffix(verb, "s") && objects[p.at(i+2)]
}

func (p *parser) isContent(i int) bool {
	return !p.isBreak(i) && !functionWords[p.at(i)] && !strings.HasSuffix(p.at(i), "ly")
}

func isPastForm(word string) bool {
	return pastForms[word] || len(word) > 3 && strings.HasSuffix(word, "ed") && !notPast[word]
}

// isPastVerb tells "the pump fitted on Friday" from "the fitted pump" and "will be fitted on Friday".
func (p *parser) isPastVerb(i int) bool {
	previous := p.at(i - 1)
	switch {
	case pastAuxiliaries[p.at(i)]:
		return true
	case !isPastForm(p.at(i)), p.at(i-2) == "let", coordinators[previous], previous == ",", previous == "-":
		return false
	case determiners[previous], previous == "a", prepositions[previous], p.isContent(i+1) && (!subjects[previous] || previous == "you"):
		return false
	}
	if isPastForm(previous) && !causatives[previous] && !pastAuxiliaries[previous] {
		return true
	}
	j := i - 1
	for verbAdverbs[p.at(j)] || p.at(j) == "all" || p.at(j) == "both" || strings.HasSuffix(p.at(j), "ly") {
		j--
	}
	return !formsOfBe[p.at(j)] && !modals[p.at(j)] && !p.isCaused(j)
}

// isCaused reports the object of "have the pump fitted", which ends at words[i].
func (p *parser) isCaused(i int) bool {
	for j := i; j > i-longestLeadIn && !p.endsSentence(j); j-- {
		word := p.at(j)
		if causatives[word] {
			return true
		}
		if prepositions[word] && word != "of" || modals[word] || subjects[word] && word != "it" {
			break
		}
	}
	return false
}
