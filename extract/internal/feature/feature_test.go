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

func TestListNumbersAndThoseThatAYesCites(t *testing.T) {
	var got []int
	for _, s := range turnOf("Terms:\n1. Price is 900.\n2) Delivery on Friday.\n(c) Net 30.\n- No returns.").Sentences {
		got = append(got, s.Number)
	}
	if want := []int{0, 1, 2, 3, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	named, excepted := turnOf("Points 1 and 3 are fine at £4 except point 2.").Sentences[0].Whole().selections()
	if !slices.Equal(named.numbers, []int{1, 3}) || !slices.Equal(excepted.numbers, []int{2}) {
		t.Errorf("named %v, excepted %v", named, excepted)
	}
}

func TestAReplyLinkBeatsTheOrderOfMessages(t *testing.T) {
	turns := Read(&thread.Thread{Messages: []thread.Message{{ID: "a"}, {ID: "b"}, {ID: "c", References: []string{"a"}}}})
	if turns[0].Parent != nil || turns[1].Parent != turns[0] || turns[2].Parent != turns[0] {
		t.Errorf("the parents are %v, %v and %v", turns[0].Parent, turns[1].Parent, turns[2].Parent)
	}
}

func TestASloganStandsAfterTheSignOff(t *testing.T) {
	sentences := turnOf("Thanks Bruno,\n\nWe will pay today.\n\nInes\n\nWe will never let you down.").Sentences
	if sentences[1].AfterSignOff || !sentences[3].AfterSignOff {
		t.Errorf("the promise: %v, the slogan: %v", sentences[1].AfterSignOff, sentences[3].AfterSignOff)
	}
}
