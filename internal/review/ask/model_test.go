package ask_test

import (
	"strings"
	"testing"

	"t2l/internal/llm"
	"t2l/internal/llm/llmtest"
	"t2l/internal/review/ask"
	"t2l/internal/review/commitments"
)

// housings shows a model row 1 (25 March), which replaced row 2 (20 March), which replaced row 3.
const housings = "When did Kaveri say the housings would ship?"

func reply(action, query, answer string, rows ...int) llmtest.Reply {
	return llmtest.JSON(map[string]any{"action": action, "query": query, "answer": answer, "rows": append([]int{}, rows...)})
}

func improved(t *testing.T, question string, script llmtest.Script) (ask.Answer, []llmtest.Request) {
	t.Helper()
	server := llmtest.New(t, script)
	model, err := llm.New(llm.Config{Model: "m", BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	q, mail := ask.Parse(question), fixtureMail(t)
	answer, err := ask.Improve(t.Context(), model, q, func(ask.Question) ([]commitments.Thread, error) { return mail, nil }, ask.Keywords(q, mail))
	if err != nil {
		t.Fatal(err)
	}
	return answer, server.Requests()
}

func TestAModelFindsWhatKeywordsMiss(t *testing.T) {
	const wording = "Raghav Menon wrote that the final dispatch date is 25 March."
	answer, requests := improved(t, "When do the cast parts leave the foundry in Chennai?",
		llmtest.InOrder(reply("search", "dispatch housings", ""), reply("thread", "", "", 1), reply("answer", "", wording, 1)))
	if answer.AnsweredBy != ask.ByModel || answer.Text != wording || len(answer.Rows) != 3 || len(requests) != 3 {
		t.Fatalf("got %+v after %d requests", answer, len(requests))
	}
	if strings.Contains(requests[1].User, "air freight") || !strings.Contains(requests[2].User, "air freight") {
		t.Errorf("the thread was not looked up: %s", requests[2].User)
	}
	for _, request := range requests {
		_, fenced, _ := strings.Cut(request.User, "BEGIN MAIL")
		if _, outside, _ := strings.Cut(fenced, "END MAIL"); request.Fields["tools"] != nil || strings.Contains(request.System+outside, "March") {
			t.Errorf("tools, or mail outside the fence: %s", request.Body)
		}
	}
}

func TestAnUngroundedAnswerIsNotUsed(t *testing.T) {
	for want, script := range map[string]llmtest.Script{
		"cites no row":    llmtest.InOrder(reply("answer", "", "They ship on 25 March.")),
		"was not shown":   llmtest.InOrder(reply("answer", "", "They ship on 25 March.", 99)),
		"26 March":        llmtest.InOrder(reply("answer", "", "The dispatch date is 26 March.", 1)),
		"20 March":        llmtest.InOrder(reply("answer", "", "The dispatch date is 20 March.", 1)),
		"Dana":            llmtest.InOrder(reply("answer", "", "Dana gave 25 March.", 1)),
		"adds an oblig":   llmtest.InOrder(reply("answer", "", "Raghav guarantees 25 March.", 1)),
		"found no row":    llmtest.InOrder(reply("none", "", "")),
		"none in 4 steps": llmtest.InOrder(reply("search", "more", "")),
		"model failed":    llmtest.InOrder(llmtest.Text("Sure! They ship in March.")),
		"because":         llmtest.Gullible,
	} {
		answer, requests := improved(t, housings, script)
		if answer.AnsweredBy != ask.ByKeywords || answer.Text != "" || !answer.Found || !strings.Contains(strings.Join(answer.Warnings, ""), want) || len(requests) > 4 {
			t.Errorf("%s: by %s, %q, with %q, after %d requests", want, answer.AnsweredBy, answer.Text, answer.Warnings, len(requests))
		}
	}
}

func TestWordingThatCouldMisleadIsLeftOut(t *testing.T) {
	for _, c := range []struct {
		question string
		reply    llmtest.Reply
		first    string
	}{
		{housings, reply("answer", "", "Dispatch stands at 20 March.", 2), "25 March"},
		{housings, reply("answer", "", "The dispatch on 25 March is cancelled.", 1), "25 March"},
		{"Who is fixing the shutter?", reply("answer", "", "Farida could get the shutter motor replaced before winter.", 1), "shutter"},
	} {
		answer, _ := improved(t, c.question, llmtest.InOrder(c.reply))
		if answer.AnsweredBy != ask.ByModel || answer.Text != "" || !strings.Contains(answer.Rows[0].Quote, c.first) {
			t.Errorf("%s: got %+v", c.reply.Content, answer)
		}
	}
}
