package ask

import (
	"slices"
	"strings"

	"t2l/internal/lang/prose"
	"t2l/internal/review/commitments"
)

// alike lists words that business mail uses for one another, a group to a line. Those after ">" answer
// a question about those before it, but not the other way round: a rent is a price, but a price is no rent.
const alike = `ship send sent dispatch despatch deliver delivery arrive arrival > courier post goout leave
	pay paid wire transfer remit settle
	price cost fee rate charge total > quote rent salary
	salary wage gross
	discount rebate reduction > knock off
	refund reimburse credit
	start begin commence
	finish complete ready handover
	install installation fit
	fix repair mend > replace
	replace swap exchange
	come arrive visit attend
	call phone ring
	sign signature
	invoice bill
	contract agreement lease
	photo photograph picture pic
	plan > drawing
	quote quotation estimate
	truck lorry vehicle
	launch live
	site website
	include cover
	waive free
	guest people head headcount
	raise increase rise
	submit resubmit file lodge
	provide supply give send share issue bring
	figure fig
	certificate cert
	erect erection
	empty clear`

// commonWords fit too many promises to tell one from another.
var commonWords = stemsOf(`ship send dispatch deliver arrive post pay price cost charge total start begin finish complete ready come call
	provide supply give share bring include cover order work job deal good item people project money free help use handle receive company business fix`)

var sums = stemsOf("price cost fee rate rent salary")

var synonyms = func() map[string][]string {
	byStem := map[string][]string{}
	for line := range strings.Lines(alike) {
		mutual, _, _ := strings.Cut(line, ">")
		for one := range stemsOf(mutual) {
			for other := range stemsOf(line) {
				if other != one {
					byStem[one] = append(byStem[one], other)
				}
			}
		}
	}
	return byStem
}()

// irregular holds, by stem, the forms that do not start with it.
var irregular = map[string][]string{
	"pay": {"paid"}, "send": {"sent"}, "build": {"built"}, "hold": {"held"}, "run": {"ran"}, "buy": {"bought"}, "sell": {"sold"}, "dispatch": {"despatch"},
	"goout": {"go out"}, "handov": {"hand over"},
}

// spellings returns the starts of the other words that count as a stem.
func spellings(stem string) []string {
	all := slices.Concat(synonyms[stem], irregular[stem])
	for _, other := range synonyms[stem] {
		all = append(all, irregular[other]...)
	}
	return all
}

func stemsOf(text string) prose.Set {
	stems := prose.Set{}
	addStems(stems, prose.Words(text))
	return stems
}

func addStems(stems prose.Set, words []prose.Word) {
	for i, word := range words {
		if word.IsMark() {
			continue
		}
		stems[stem(word.Text)] = true
		// "Hand over" and "go-live" answer to "handover" and "golive".
		if next := prose.At(words, i+1); next == "over" || next == "up" || next == "out" {
			stems[stem(word.Text+next)] = true
		} else if next == "-" {
			stems[stem(word.Text+prose.At(words, i+2))] = true
		}
	}
}

// stem also makes "1,200" of "1200", "21st" of "21", and "Inês" of "Ines" alike.
func stem(word string) string {
	if word[0] < '0' || word[0] > '9' {
		return trimEnding(prose.Stem(commitments.Fold(word)))
	}
	for _, ordinal := range [...]string{"st", "nd", "rd", "th"} {
		word = strings.TrimSuffix(word, ordinal)
	}
	return strings.ReplaceAll(word, ",", "")
}

// trimEnding goes further than prose.Stem, since a question seldom has the mail's own form of a word: "drain" for "drainage".
func trimEnding(stem string) string {
	const shortest = 5
	if len(stem) >= shortest && (strings.HasSuffix(stem, "y") || strings.HasSuffix(stem, "i")) {
		return stem[:len(stem)-1] // "empty" and "emptied", "noisy" and "noise"
	}
	for _, ending := range [...]string{"anc", "ag", "er", "al"} {
		if trimmed, ok := strings.CutSuffix(stem, ending); ok && len(trimmed) >= shortest {
			return trimmed
		}
	}
	return stem
}
