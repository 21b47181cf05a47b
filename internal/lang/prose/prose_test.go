package prose

import (
	"strings"
	"testing"

	"t2l/internal/lang/pattern"
)

func joined(text string, spans []Span) string {
	parts := make([]string, len(spans))
	for i, span := range spans {
		parts[i] = Collapse(span.Of(text))
	}
	return strings.Join(parts, "|")
}

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"Hi Tom,\nWe will ship. Will you pay?":                                                    "Hi Tom,|We will ship.|Will you pay?",
		"Dr. Ames will pay approx. 1,200.50 by Jan. 5. Thanks!":                                   "Dr. Ames will pay approx. 1,200.50 by Jan. 5.|Thanks!",
		"Sold by Calder Ltd. We will ship on Weds. Hire stops today.":                             "Sold by Calder Ltd.|We will ship on Weds.|Hire stops today.",
		"We will ship... if you pay.":                                                             "We will ship... if you pay.",
		"Next steps:\n- Ship Friday\n2. Pay Monday":                                               "Next steps:|Ship Friday|Pay Monday",
		"We will not:\n- charge\n- sue":                                                           "We will not: - charge - sue",
		"We will ship on Friday\n\nunless the port is shut.":                                      "We will ship on Friday unless the port is shut.",
		"Pumps on Friday\nValves on Monday":                                                       "Pumps on Friday|Valves on Monday",
		"We will send the whole of the revised schedule for approval by June\n21. Then we start.": "We will send the whole of the revised schedule for approval by June 21.|Then we start.",
	} {
		if got := joined(text, Sentences(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWordsSpellOutContractionsAndKeepNumbersWhole(t *testing.T) {
	var got []string
	for _, word := range Words("We won’t, I'll pay £1,200.50 by 3/4 — Tom's") {
		got = append(got, word.Text)
	}
	if want := "we will not , i will pay £ 1,200.50 by 3/4 - tom 's"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

func TestPhrases(t *testing.T) {
	phrases := pattern.NewPhrases("we * ship|send it?; # may; fine $")
	for text, want := range map[string]bool{
		"we will now ship": true, "22 May": true, "fine.": true, "fine": true,
		"we know, ship": false, "we will not ever again ship": false, "fine print": false,
	} {
		if phrases.In(Words(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestStemJoinsAWordsForms(t *testing.T) {
	for _, forms := range []string{"ship ships shipped shipping shipment", "deliver delivery delivered", "pay paid payment", "invoice invoices invoiced"} {
		words := strings.Fields(forms)
		for _, word := range words {
			if Stem(word) != Stem(words[0]) {
				t.Errorf("%s gives %s, and %s gives %s", word, Stem(word), words[0], Stem(words[0]))
			}
		}
	}
}

func FuzzSplitting(f *testing.F) {
	f.Add("Hi,\n- a.\n\nb -- c… \"d.\" E?\n1. f", "b - c")
	f.Fuzz(func(t *testing.T, text, quote string) {
		text, quote = strings.ToValidUTF8(text, "?"), strings.ToValidUTF8(quote, "?")
		end := 0
		for _, sentence := range Sentences(text) {
			if sentence.Start < end || sentence.End < sentence.Start {
				t.Fatalf("bad span %v in %q", sentence, text)
			}
			end = sentence.End
		}
		for _, place := range NewIndex(text).Find(quote, 5) {
			if Normalise(place.Of(text)) != Normalise(quote) {
				t.Errorf("%q was found as %q", quote, place.Of(text))
			}
		}
	})
}
