package extract_test

import (
	"strings"
	"testing"

	"t2l/internal/llm/llmtest"
	"t2l/mailbox/thread"
)

func numberedOffers() *thread.Thread {
	return exchangeOf(
		"1. Can you do 900?\n2. Can you add spares?\n3. Can you waive the fee? It is small.", // 1 to 4
		"Yes to 1 and 2. The fee stands. I'll send a photo.",                                 // 5 to 7
		"Got the photo.", // 8
	)
}

func TestModelJudgesErrandsObjectionsAndSeveralAcceptances(t *testing.T) {
	for name, answer := range map[string]string{
		"as asked": `{"items":[{"sentence":3,"status":"proposed","accepts":[],"minor":false,"done_by":0,"objected_by":6},
			{"sentence":5,"status":"firm","accepts":[1,2,2,0]},{"sentence":7,"status":"firm","minor":true,"done_by":8}],"deal":true}`,
		"loosely": `[{"sentence":3,"quote":"3. Can you waive the fee?","status":"proposed","done":false,"objections":[{"quote":"The fee stands."}]},
			{"sentence":5,"status":"firm","accepts":1,"done":"false"},{"sentence":5,"status":"firm","accepts":"2"},
			{"sentence":7,"status":"firm","minor":"True","done":{"message_id":"m3","quote":"Got the photo."}}]`,
	} {
		t.Run(name, func(t *testing.T) {
			wantAnswersToGive(t, numberedOffers(), []string{answer},
				"m1 proposed: Can you waive the fee? | objected to in m2 The fee stands.",
				"m2 firm: Yes to 1 and 2. | accepts Can you do 900?",
				"m2 firm: Yes to 1 and 2. | accepts Can you add spares?",
				"m2 firm: I'll send a photo. | minor | done in m3 Got the photo.",
				"m1 proposed: Can you do 900?",
				"m1 proposed: Can you add spares?")
			result, _, _ := askModel(t, numberedOffers(), 0, answering(answer))
			if yes := result.Candidates[1:3]; yes[0].ID != yes[1].ID || result.NoDeal {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestModelMayReplaceAPromiseByAnAcceptedRequest(t *testing.T) {
	mail := exchangeOf("We will pay on the 9th. Could we pay on the 16th instead?", "That's fine.")
	for replacement, words := range map[string]string{"2": "Could we pay on the 16th instead?", "3": "That's fine."} {
		answer := `[{"sentence":1,"status":"superseded","replaced_by":` + replacement + `},{"sentence":2,"status":"proposed"},{"sentence":3,"status":"firm","accepts":[2]}]`
		wantAnswersToGive(t, mail, []string{answer},
			"m1 superseded: We will pay on the 9th. | replaced by "+words,
			"m1 proposed: Could we pay on the 16th instead?",
			"m2 firm: That's fine. | accepts Could we pay on the 16th instead?")
	}
}

func TestAThreadIsNoDealOnlyIfTheModelSaysSoOfEveryPart(t *testing.T) {
	const no, yes, silent = `{"items":[],"deal":false}`, `{"items":[],"deal":true}`, `{"items":[]}`
	for _, c := range []struct {
		mail    *thread.Thread
		answers []string
		noDeal  bool
	}{
		{movedDate(), []string{no}, true}, {movedDate(), []string{silent}, false}, {exchangeOf(""), []string{no}, false},
		{manyLots(), []string{no}, true}, {manyLots(), []string{no, yes, no}, false},
	} {
		if result, _, err := askModel(t, c.mail, 4096, answering(c.answers...)); err != nil || result.NoDeal != c.noDeal {
			t.Errorf("%s gave %v, %v", c.answers, result.NoDeal, err)
		}
	}
}

func TestALaterPartShowsWhatBecameOfAnEarlierPromise(t *testing.T) {
	mail := exchangeOf("We will pay 900.", strings.Repeat("The yard was busy again. ", 300)+"Received. It was late, and we protest.")
	result, requests, err := askModel(t, mail, 4096, func(request llmtest.Request) llmtest.Reply {
		if strings.Contains(request.User, "protest") {
			return llmtest.Text(`[{"sentence":1,"status":"hedged","minor":true,"done_by":302,"objected_by":303}]`)
		}
		return llmtest.Text(`[{"sentence":1,"status":"firm"}]`)
	})
	const want = "m1 firm: We will pay 900. | done in m2 Received. | objected to in m2 It was late, and we protest."
	if got := spelledOut(result.Candidates); err != nil || len(requests) < 2 || got != want {
		t.Errorf("got %v after %d requests, and\n%s", err, len(requests), got)
	}
}

func TestModelSeesListNumbersRepliesAndSides(t *testing.T) {
	mail := numberedOffers()
	mail.Messages[1].References = []string{"m1"}
	mail.Messages[2].From, mail.Messages[2].References = thread.Address{Email: "cy@buyer.example"}, []string{"m1", "missing"}
	const want = `Message 1 from side A: Ann Ode (ann@buyer.example), to side B: bo@seller.example, Monday 2026-03-02
[1] 1. Can you do 900?
[2] 2. Can you add spares?
[3] 3. Can you waive the fee?
[4] It is small.

Message 2, replying to 1, from side B: bo@seller.example, to side A: ann@buyer.example, Tuesday 2026-03-03
[5] Yes to 1 and 2.
[6] The fee stands.
[7] I'll send a photo.

Message 3 from side A: cy@buyer.example, to side B`
	if sent := wantAnswersToGive(t, mail, []string{`[]`})[0].User; !strings.Contains(sent, want) {
		t.Errorf("sent\n%s", sent)
	}
}
