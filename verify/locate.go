package verify

import (
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/prose"
)

// fewestToMove is the least number of words that can identify a message by themselves.
const fewestToMove = 4

// locate returns each place where the words stand in somebody's own text, or why there is none.
func (c *checker) locate(words candidate.Words) (places []excerpt, reason string) {
	forms := quoteForms(words.Quote)
	if len(forms) == 0 {
		return nil, "the quote has no words"
	}
	places = c.sheafOf(strings.Trim(words.MessageID, "<> ")).search(forms)
	if places != nil {
		return places, ""
	}
	elsewhere := c.wholeThread.get(func() *sheaf { return newSheaf(c.turns) }).search(forms)
	byOthers := func(e excerpt) bool { return !sameParty(e.turn, elsewhere[0].turn) }
	switch {
	case elsewhere == nil && (strings.Contains(words.Quote, "…") || strings.Contains(words.Quote, "...")):
		return nil, "the quote leaves words out; it must be one unbroken span"
	case elsewhere == nil:
		return nil, "nobody in the thread wrote these words as their own"
	case len(strings.Fields(words.Quote)) < fewestToMove || slices.ContainsFunc(elsewhere, byOthers):
		return nil, "these words are not the sender's own in the message named"
	}
	// An original counts before anybody's quotation of it.
	if i := slices.IndexFunc(elsewhere, func(e excerpt) bool { return !e.turn.Hearsay() }); i >= 0 {
		return elsewhere[i : i+1], ""
	}
	return elsewhere[:1], ""
}

const wrappingMarks = "\"'`“”‘’„«»‹›*_ \t\r\n"

// quoteForms returns the quote as given, and without the marks wrapped around it.
func quoteForms(quote string) []string {
	if !slices.ContainsFunc(prose.Words(quote), func(w prose.Word) bool { return !w.IsMark() }) {
		return nil
	}
	return slices.Compact([]string{quote, strings.Trim(quote, wrappingMarks)})
}

// wholeSentencesFirst takes "Agreed." to mean that sentence, and not the end of "Nothing is agreed."
func wholeSentencesFirst(places []excerpt) []excerpt {
	var whole []excerpt
	for _, place := range places {
		if first, last := place.sentenceRange(); first <= last && place.sentences[first].Start == place.Start {
			whole = append(whole, place)
		}
	}
	if whole != nil && whole[0].turn == places[0].turn {
		return whole
	}
	return places
}
