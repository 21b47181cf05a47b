package extract_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"t2l/extract"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

func builtinResult(t *testing.T, mail *thread.Thread) extract.Result {
	t.Helper()
	result, err := extract.NewBuiltin().Extract(t.Context(), mail)
	if err != nil || result.Engine != "built-in" {
		t.Fatalf("engine %q: %v", result.Engine, err)
	}
	return result
}

func wantBuiltinToFind(t *testing.T, mail *thread.Thread, want ...string) {
	t.Helper()
	if got := spelledOut(builtinResult(t, mail).Candidates); got != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestBuiltinFindsEachStatusAndLink(t *testing.T) {
	wantBuiltinToFind(t, exchangeOf(
		"Hi Bo,\n\nThe old pump failed last week. Could you do 900 for a new one?",
		"Yes, 900 is fine. We will ship the pump on\n14 March. We will include a spare seal free of charge.",
		"Thanks. Our electrician says he will wire it in. Let me know if you have any questions.",
		"We will now ship the pump on 21 March instead, but we might be able to send the hoses sooner. "+
			"Sorry, I have to withdraw the offer of the spare seal.",
	),
		"m1 proposed: Could you do 900 for a new one?",
		"m2 firm: Yes, 900 is fine. | accepts Could you do 900 for a new one?",
		"m2 superseded: We will ship the pump on 14 March. | replaced by We will now ship the pump on 21 March instead",
		"m2 superseded: We will include a spare seal free of charge. | withdrawn in m4 Sorry, I have to withdraw the offer of the spare seal.",
		"m3 second-hand: Our electrician says he will wire it in.",
		"m4 firm: We will now ship the pump on 21 March instead",
		"m4 hedged: we might be able to send the hoses sooner.",
	)
}

func TestBuiltinLetsOnlyItsMakerChangeAPromise(t *testing.T) {
	wantBuiltinToFind(t, exchangeOf("We will ship the pump on 14 March.", "We will now ship the pump on 21 March instead."),
		"m1 firm: We will ship the pump on 14 March.",
		"m2 firm: We will now ship the pump on 21 March instead.")
}

func TestBuiltinReadsHistoryAsItsAllegedAuthors(t *testing.T) {
	mail := exchangeOf("We will ship the pump on 14 March.", "Thanks.", "We will now ship the pump on 21 March instead.")
	last, history := mail.Messages[2], mail.Messages[:2]
	for i := range history {
		history[i].ID, history[i].QuotedBy = last.ID, last.From
	}
	last.History = history
	wantBuiltinToFind(t, &thread.Thread{Messages: []thread.Message{last}},
		"m3 superseded: We will ship the pump on 14 March. | replaced by We will now ship the pump on 21 March instead.",
		"m3 firm: We will now ship the pump on 21 March instead.")
}

func TestBuiltinTiesAnInterleavedYesToTheQuotationAboveIt(t *testing.T) {
	proposals := []string{"Could you deliver on Friday?", "Could you do net 45?"}
	for _, proposal := range proposals {
		mail := exchangeOf(strings.Join(proposals, " "), "Yes, that works.")
		mail.Messages[1].Own[0].Answers = proposal
		wantBuiltinToFind(t, mail, "m1 proposed: "+proposals[0], "m1 proposed: "+proposals[1], "m2 firm: Yes, that works. | accepts "+proposal)
	}
}

func TestBuiltinSaysWhatItCannotJudge(t *testing.T) {
	result := builtinResult(t, exchangeOf("We will pay on Monday.", "Wir liefern die Pumpen bis Freitag."))
	if !slices.Equal(result.Unjudged, []string{"m2"}) || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "cannot judge") {
		t.Errorf("unjudged %v, warnings %q", result.Unjudged, result.Warnings)
	}
	if got := spelledOut(result.Candidates); got != "m1 firm: We will pay on Monday." {
		t.Errorf("got %s", got)
	}
}

func TestBuiltinStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := extract.NewBuiltin().Extract(ctx, exchangeOf("We will pay.")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBuiltinQuotesOnlyWhatWasWritten(t *testing.T) {
	pieces := []string{"we'll", "I will", "ship", "pay", "Friday", "won't", "Agreed", "instead", "could you", "£", "1,200", "3/4", "and", "but",
		",", ";", ".", "?", "-", "—", ":", "\n", "\n\n", "\n- ", "“", "é", "\u200b", "\xff", "\x00", "好"}
	random, found := rand.New(rand.NewPCG(1, 0)), 0
	rounds := 300
	if testing.Short() {
		rounds = 30
	}
	for range rounds {
		texts := make([]string, random.IntN(5))
		for i := range texts {
			for range random.IntN(30) {
				texts[i] += pieces[random.IntN(len(pieces))] + " "[:min(random.IntN(5), 1)]
			}
		}
		mail := exchangeOf(texts...)
		for _, c := range builtinResult(t, mail).Candidates {
			found++
			source := texts[slices.IndexFunc(mail.Messages, func(m thread.Message) bool { return m.ID == c.MessageID })]
			if c.Quote == "" || !c.Status.Valid() || !strings.Contains(prose.Collapse(source), c.Quote) {
				t.Fatalf("%+v is not in %q", c, source)
			}
		}
	}
	if found == 0 {
		t.Error("no candidate was checked")
	}
}
