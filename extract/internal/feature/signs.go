package feature

import (
	"slices"

	wording "t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
)

// signs tells which of linkCues and then of wordings some words have, with a bit for each.
type signs uint64

var linkCues = []uint32{cue("change"), cue("drop"), cue("sorry"), cue("same"), cue("not"), cue("agree"), cue("yes"), cue("it")}

func finds(find func([]prose.Word) []prose.Word) func([]prose.Word) bool {
	return func(words []prose.Word) bool { return find(words) != nil }
}

// wordings are what the checks look for. Here none decides anything: the model learns what each is worth.
var wordings = []func([]prose.Word) bool{
	wording.SignalsChange, wording.Adds, finds(wording.Replacement), wording.Reaffirms, wording.OffersChoice,
	func(words []prose.Word) bool { return wording.DissentIn(words) != wording.NoDissent },
	// The rest count only in the clause itself.
	wording.TakesAll, wording.Confirms, wording.IsNews, wording.Performance, wording.Receipt, wording.IsErrand, wording.IsLasting,
	wording.SendsByMail, wording.AsksPrice, finds(wording.Change), finds(wording.Assent), finds(wording.Undertaking), finds(wording.Hedge),
	finds(wording.Hearsay), finds(wording.Courtesy), finds(wording.Request), finds(wording.Enquiry), finds(wording.Offer),
}

const (
	nearWordings = 6
	// mostSigned bounds the work on a clause that is a whole pasted table.
	mostSigned = 100
)

func (c Clause) opening() []prose.Word { return c.Words[c.From:min(c.To, c.From+mostSigned)] }

func (c Clause) findSigns(wordings []func([]prose.Word) bool) signs {
	var found signs
	for _, token := range c.Tokens[c.From:c.To] {
		if i := slices.Index(linkCues, token.Cue); i >= 0 {
			found |= 1 << i
		}
	}
	for i, has := range wordings {
		if has(c.opening()) {
			found |= 1 << (len(linkCues) + i)
		}
	}
	return found
}

func (s signs) appendTo(x []float32, wordings int) []float32 {
	for i := range len(linkCues) + wordings {
		x = append(x, float32(s>>i&1))
	}
	return x
}

// AppendSigns appends which telling words and phrases the clause has.
func (g *Gist) AppendSigns(x []float32) []float32 { return g.signs.appendTo(x, len(wordings)) }
