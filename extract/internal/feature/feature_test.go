package feature

import (
	"slices"
	"testing"

	"t2l/mailbox/thread"
)

func turnOf(text string) *Turn {
	return Read(&thread.Thread{Messages: []thread.Message{{
		From: thread.Address{Name: "Ines Okafor", Email: "ines@calder.example"},
		To:   []thread.Address{{Name: "Bruno Hale", Email: "bruno@harbour.example"}, {Name: "Priya Rao", Email: "priya@calder.example"}},
		Own:  []thread.Passage{{Text: text}},
	}}})[0]
}

func TestNamesTakeTheRoleOfTheirSide(t *testing.T) {
	for name, want := range map[string]role{
		"Calder": senderName, "Priya": ownSideName, "Bruno": otherSideName, "Harbour": otherSideName, "Zandor": properName, "harbour": plain,
	} {
		if got := turnOf("And " + name + " will pay.").Sentences[0].Tokens[1].role; got != want {
			t.Errorf("%s has role %d, want %d", name, got, want)
		}
	}
}

func TestCutsLeaveOutTheirJoints(t *testing.T) {
	s := turnOf("Hello.\n\nWe'll ship 1,200 half-size bolts, but\nnuts may follow; sorry about that.").Sentences[1]
	var got []string
	for _, clause := range s.Cut(s.Joints()) {
		got = append(got, clause.Quote())
	}
	if want := []string{"We'll ship 1,200 half-size bolts", "nuts may follow", "sorry about that."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSentencesInAnotherLanguageAreLeftOut(t *testing.T) {
	turn := turnOf("Agreed. Wir liefern die Pumpen bis Freitag.")
	if !turn.Foreign || len(turn.Sentences) != 1 {
		t.Errorf("foreign is %v, with %d sentences", turn.Foreign, len(turn.Sentences))
	}
}
