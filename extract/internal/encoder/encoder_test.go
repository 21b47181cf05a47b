package encoder

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"t2l/extract/internal/feature"
	"t2l/mailbox/thread"
)

// exchange reads a thread in which two firms write by turns.
func exchange(texts ...string) []*feature.Turn {
	people := [2]thread.Address{{Name: "Mia Roth", Email: "mia@roth.example"}, {Name: "Dev Anand", Email: "dev@tents.example"}}
	var t thread.Thread
	for i, text := range texts {
		t.Messages = append(t.Messages, thread.Message{
			ID: fmt.Sprint(i), From: people[i%2], To: []thread.Address{people[1-i%2]}, Own: []thread.Passage{{Text: text}},
		})
	}
	return feature.Read(&t)
}

func lastSentence(turns []*feature.Turn) *feature.Sentence {
	sentences := turns[len(turns)-1].Sentences
	return sentences[len(sentences)-1]
}

func spell(pieces []int) string {
	var words []string
	for _, piece := range pieces {
		words = append(words, vocabulary()[piece])
	}
	return strings.Join(words, " ")
}

func TestWordsAreSplitAsBERTSplitsThem(t *testing.T) {
	if !slices.IsSorted(vocabulary()) {
		t.Fatal("the vocabulary is not sorted")
	}
	for word, want := range map[string]string{
		"ship":       "ship",
		"invoice":    "in ##vo ##ice",
		"café":       "cafe",
		"1,200.50":   "1 , 200 . 50",
		"'s":         "' s",
		"£":          "£",
		"契約":         "[UNK]",
		"\u0301":     "[UNK]",
		"\xff":       "[UNK]",
		"1.2.3.4.56": "1 . 2 . 3",
	} {
		if got := spell(split(word)); got != want {
			t.Errorf("%q gives %q, want %q", word, got, want)
		}
	}
}

func TestShortSentencesAreGivenContext(t *testing.T) {
	const long = "we will send the signed copy of the lease to your office by the end of the week , with the keys and the plans ."
	for _, c := range []struct {
		texts []string
		want  string
	}{
		{[]string{"We will ship."}, "we will ship ."},
		{[]string{"The parts came in today. We will ship."}, "the parts came in today . [SEP] we will ship ."},
		{[]string{"The lawn is dry now. Shall I book it for you? It is a good site.", "Hi Mia,\n\nYes please."}, "shall i book it for you ? [SEP] yes please ."},
		{[]string{"Our part:\n\n- Paint the whole of the hall.\n- Fix the door."}, "our part : [SEP] fix the door ."},
		{[]string{"The parts came in today. W" + long[1:]}, long},
	} {
		turns := exchange(c.texts...)
		s := lastSentence(turns)
		in, _ := NewInput(s)
		if got := spell(in.Pieces); got != "[CLS] "+c.want+" [SEP]" {
			t.Errorf("%q gives %q, want %q", c.texts, got, c.want)
		}
		from, to := in.Span(s.Whole())
		if got := spell(in.Pieces[from:to]); got != c.want && !strings.HasSuffix(c.want, "[SEP] "+got) {
			t.Errorf("%q: the sentence spans %q", c.texts, got)
		}
	}
}

func TestEachClauseIsJudgedByItself(t *testing.T) {
	const none, firm, hedged, proposed = 0, 1, 2, 4
	turns := exchange("The weather was awful last week. Could you send the plans by Monday?",
		"We will deliver the tent on Friday, and we might be able to add the heaters.")
	last := lastSentence(turns)
	clauses := append([]feature.Clause{turns[0].Sentences[0].Whole(), turns[0].Sentences[1].Whole()}, last.Cut(last.Joints())...)
	var got []int
	for _, s := range shipped(t).Read(clauses) {
		got = append(got, slices.Index(s.Class[:], slices.Max(s.Class[:])))
	}
	if want := []int{none, proposed, firm, hedged}; !slices.Equal(got, want) {
		t.Errorf("got classes %v, want %v", got, want)
	}
}

func TestOverlongSentencesAreNotJudged(t *testing.T) {
	for _, c := range []struct {
		word   string
		times  int
		judged bool
	}{{"the ", mostPieces - 2, true}, {"the ", mostPieces - 1, false}, {"the invoice ", mostPieces / 3, false}, {"the ", 2 * mostPieces, false}} {
		turns := exchange(strings.Repeat(c.word, c.times))
		scores := shipped(t).Read([]feature.Clause{lastSentence(turns).Whole()})
		if judged := scores[0] != nil; judged != c.judged {
			t.Errorf("%q %d times: judged is %v", c.word, c.times, judged)
		}
	}
}
