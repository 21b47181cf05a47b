package model

import (
	"fmt"
	"strings"
	"testing"

	"t2l/extract/internal/feature"
	"t2l/mailbox/thread"
)

// said returns a unit for each text, each in a message of its own.
func said(texts ...string) []*Unit {
	var t thread.Thread
	for i, text := range texts {
		t.Messages = append(t.Messages, thread.Message{ID: fmt.Sprint("m", i), From: thread.Address{Email: "ann@one.example"}, Own: []thread.Passage{{Text: text}}})
	}
	var units []*Unit
	for _, turn := range feature.Read(&t) {
		units = append(units, &Unit{Clause: turn.Sentences[0].Whole()})
	}
	return units
}

func likely(class Output, probability float32) (p Probabilities) {
	p[None], p[class] = 1-probability, probability
	return p
}

func TestDecisions(t *testing.T) {
	sure := likely(Firm, 0.99)
	errand := sure
	errand[Minor] = 0.9
	const suspected = (suspectedChange + likelyChange) / 2
	for name, c := range map[string]struct {
		first, second Probabilities
		relation      Relation
		link          float32
		want          string
	}{
		"unlinked":                {sure, likely(Hedged, 0.9), Replaces, 0, "firm; hedged"},
		"barely firm":             {likely(Firm, sureFirm-0.01), likely(Firm, 0.1), Replaces, 0, "firm " + doubtFirm},
		"replaced":                {sure, sure, Replaces, 0.9, "superseded by 2; firm"},
		"replaced by a hedge":     {sure, likely(Hedged, 0.9), Replaces, 0.9, "superseded by 2; hedged"},
		"withdrawn":               {sure, likely(Withdrawal, 0.9), Replaces, 0.9, "superseded by Later."},
		"perhaps changed":         {sure, sure, Replaces, suspected, "firm " + doubtChanged + " by 2; firm"},
		"a request cannot change": {sure, likely(Proposed, 0.9), Replaces, 0.9, "firm; proposed"},
		"chatter is not changed":  {likely(Firm, 0.15), sure, Replaces, 0.9, "firm"},
		"accepted":                {likely(Proposed, 0.9), sure, Accepts, 0.9, "proposed; firm accepts 1"},
		"a yes reveals its offer": {likely(Proposed, 0.2), sure, Accepts, 0.9, "proposed; firm accepts 1"},
		"a withdrawal is kept":    {likely(Withdrawal, 0.9), sure, Accepts, 0.9, "firm"},
		"repeated":                {sure, sure, Repeats, 0.95, "firm; firm repeats 1"},
		"perhaps repeated":        {sure, sure, Repeats, 0.5, "firm; firm"},
		"an errand":               {errand, sure, Replaces, 0, "firm minor; firm"},
		"done":                    {sure, likely(None, 1), Fulfils, 0.9, "firm done Later."},
		"perhaps done":            {sure, likely(None, 1), Fulfils, 0.3, "firm"},
		"a proposal is not done":  {likely(Proposed, 0.9), likely(None, 1), Fulfils, 0.9, "proposed"},
		"refused":                 {likely(Proposed, 0.9), likely(None, 1), Objects, 0.9, "proposed objected Later."},
	} {
		units := said("Earlier.", "Later.")
		units[0].Probabilities, units[1].Probabilities = c.first, c.second
		units[1].links[c.relation] = []Link{{To: units[0], Probability: c.link}}
		if got := decided(units); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOneYesTakesInSeveralProposalsOfOneMessage(t *testing.T) {
	units := said("Older.", "One.", "Two.", "Three.", "Yes.")
	units[2].Turn, units[3].Turn = units[1].Turn, units[1].Turn
	yes := units[4]
	yes.Probabilities = likely(Firm, 0.99)
	for i, together := range []float32{0.9, 0.9, 0.1, 0.9} {
		units[i].Probabilities = likely(Proposed, 0.9)
		yes.links[Accepts] = append(yes.links[Accepts], Link{units[i], 0.1 * float32(i), together})
	}
	if got, want := decided(units), "proposed; proposed; proposed; proposed; firm accepts 2; firm accepts 4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoChangeIsClaimedOfWordsThatHistoryRepeats(t *testing.T) {
	units := said("Friday then.", "Monday now.", "Friday then.")
	for _, u := range units {
		u.Turn.Message.ID, u.Probabilities = "quoter", likely(Firm, 0.99)
	}
	units[2].links[Replaces] = []Link{{To: units[1], Probability: 0.9}}
	if got, want := decided(units), "firm; firm "+doubtChanged+" by 3; firm"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func decided(units []*Unit) string {
	var lines []string
	for _, c := range Candidates(units) {
		line := strings.TrimSpace(string(c.Status) + " " + c.Doubt)
		switch {
		case c.Withdrawn != nil:
			line += " by " + c.Withdrawn.Quote
		case c.ReplacedBy != "":
			line += " by " + c.ReplacedBy
		case c.Accepts != "":
			line += " accepts " + c.Accepts
		case c.Minor:
			line += " minor"
		case c.Done != nil:
			line += " done " + c.Done.Quote
		case c.Objected != nil:
			line += " objected " + c.Objected.Quote
		case c.Repeats != "":
			line += " repeats " + c.Repeats
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}
