package cue

import (
	"slices"
	"strconv"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	itemNouns     = english.Set("item nouns")
	beforeNumbers = english.Set("words before item numbers")
	afterNumbers  = english.Set("words after item numbers")
)

const highestItem = 30

// ItemNumbers returns the entries of a list that words refer to, as in "item 2" or "1 and 3 are correct".
func ItemNumbers(words []prose.Word) []int {
	var numbers []int
	for i := 0; i < len(words); i++ {
		run, end := numberRun(words, i)
		if run == nil {
			continue
		}
		before, after := prose.At(words, i-1), prose.At(words, end)
		standsAlone := before == "(" && after == ")" || (i == 0 || beforeNumbers[before]) && (end == len(words) || afterNumbers[after])
		if itemNouns[before] || before == "." && prose.At(words, i-2) == "no" || standsAlone {
			numbers = append(numbers, run...)
		}
		i = end - 1
	}
	return numbers
}

// numberRun reads "1, 2 and 4" or "1 to 3", and returns the index after it.
func numberRun(words []prose.Word, i int) (run []int, end int) {
	spans := false
	for ; i < len(words); i++ {
		text := words[i].Text
		number, _ := strconv.Atoi(text)
		if prose.At(words, i+1) == ")" {
			number = prose.LabelNumber(text)
		}
		switch {
		case number > 0 && number <= highestItem:
			for spans && run[len(run)-1] < number-1 {
				run = append(run, run[len(run)-1]+1)
			}
			run, end, spans = append(run, number), i+1, false
		case run != nil && (text == "to" || text == "-"):
			spans = true
		case run == nil || text != "," && text != "and" && text != "&" && text != "or":
			return run, end
		}
	}
	return run, end
}

var exceptions = english.Phrases("exceptions")

// SplitException cuts "All fine except the terms" in two. The exception is nil if there is none.
func SplitException(words []prose.Word) (rest, exception []prose.Word) {
	for i := range words {
		end := exceptions.MatchAt(words, i)
		if end == i {
			continue
		}
		rest, exception = words[:i], words[end:]
		if TakesAll(words[i : i+1]) {
			rest = words[:i+1] // "everything but"
		}
		if comma := slices.IndexFunc(exception, func(w prose.Word) bool { return w.Text == "," }); Assent(rest) == nil && !Confirms(rest) && comma > 0 {
			rest, exception = exception[comma+1:], exception[:comma] // "Apart from the date, all fine"
		}
		if (Assent(rest) != nil || Confirms(rest)) && len(exception) > 0 {
			return rest, exception
		}
	}
	return words, nil
}

var (
	wholeLists    = english.Phrases("whole lists")
	confirmations = english.Phrases("confirmations")
	letters       = english.Phrases("our letter")
	choices       = english.Phrases("choices")
	positions     = english.Phrases("answers by position")
	tags          = english.Phrases("tag questions")
	askings       = english.Phrases("asking leave")
	priceAsks     = english.Phrases("asking a price")
	confidings    = english.Phrases("talk of a third party")
	priceTalk     = english.Set("price talk stems")
)

// TakesAll reports an answer to a whole list, such as "all fine" or "the rest is agreed".
func TakesAll(words []prose.Word) bool { return wholeLists.In(words) }

// Confirms reports words that call a record right.
func Confirms(words []prose.Word) bool {
	return confirmations.In(words) && Negation(words) == nil && Question(words) == nil && Hedge(words) == nil && DissentIn(words) == NoDissent
}

// CitesLetter reports "your letter" and its kin.
func CitesLetter(words []prose.Word) bool { return letters.In(words) }

// OffersChoice reports words that set offers against each other.
func OffersChoice(words []prose.Word) bool {
	return prose.At(words, 0) == "or" || choices.In(words)
}

// PicksByPosition reports "yes to the second".
func PicksByPosition(words []prose.Word) bool { return positions.In(words) }

// Position returns 0 for "to the first", and 1 for "to the second".
func Position(words []prose.Word) int {
	return map[string]int{"second": 1, "latter": 1, "third": 2}[prose.At(positions.Find(words), 2)]
}

// IsTag reports words that only ask for a yes to the terms beside them, such as "Does that work for you?".
func IsTag(words []prose.Word, names prose.Set) bool {
	things := len(TopicOf(words, names).Things)
	switch {
	case slices.ContainsFunc(words, prose.Word.IsNumber):
		return false
	case prose.At(words, len(words)-1) == ":":
		return things <= 2 // "We propose the following:"
	case prose.At(opening(offers, words), 0) == "if":
		return things <= 3 // "If that works, I can book the team."
	case opening(leaveToAct, words) != nil && !slices.ContainsFunc(words, func(w prose.Word) bool { return dayWords[w.Text] }):
		return Additions(words, nil, names) == 0 // "Want us to order one?"
	}
	rest := slices.DeleteFunc(tags.Without(words), func(w prose.Word) bool { return priceTalk[prose.Stem(w.Text)] })
	return (Question(words) != nil || tags.MatchAt(words, 0) > 0) && IsBare(rest, names)
}

var leaveToAct = english.Phrases("asking whether to act")

// Asks reports a question or a request for leave, as against an announcement.
func Asks(words []prose.Word) bool { return Question(words) != nil || askings.In(words) }

var abilities = english.Phrases("offers of a deed")

// OffersToAct reports "we can do it for…", which with a price is an offer.
func OffersToAct(words []prose.Word) bool {
	return abilities.In(words) && Negation(words) == nil && Assent(words) == nil
}

var moreTime = english.Phrases("asking for time")

// AsksForTime reports "Could we have until Friday?", which can only be about a day already fixed.
func AsksForTime(words []prose.Word) bool { return moreTime.In(words) && Asks(words) }

// IsOwnOffer reports a proposal in which only the proposer is to act.
func IsOwnOffer(words []prose.Word) bool {
	return OffersToAct(words) && Request(words) == nil && conditions.Find(words) == nil
}

var wishes = english.Phrases("wishes for a thing")

// Chooses reports "The flat fee, please" or "We would like both", which in answer to an offer is a yes.
func Chooses(words []prose.Word) bool {
	end := len(words)
	for end > 0 && words[end-1].IsMark() {
		end--
	}
	polite := prose.At(words, end-1) == "please" && opening(commands, words) == nil
	return (polite || wishes.In(words)) && Question(words) == nil && Negation(words) == nil
}

// AsksPrice reports a request for a quotation.
func AsksPrice(words []prose.Word) bool { return priceAsks.In(words) }

// IsOnlyAPrice reports words such as "1300 and it's a deal", which do not say what the price is for.
func IsOnlyAPrice(words []prose.Word, names prose.Set) bool {
	things := TopicOf(assents.Without(words), names).Things
	return len(slices.DeleteFunc(things, func(thing string) bool { return priceTalk[thing] || currencies[thing] })) <= 1 &&
		!slices.ContainsFunc(TopicOf(words, names).Deeds, func(deed string) bool { return deed == "invoice" || deed == "send" && Undertaking(words) != nil })
}

// Confides reports talk about somebody who is not there, such as "see below" or "their offer".
func Confides(words []prose.Word) bool { return confidings.In(words) }
