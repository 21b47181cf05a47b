package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"t2l/internal/llm/llmtest"
)

func TestJSONKeepsItsContractOnExit3(t *testing.T) {
	u := newUser(t)
	u.stdin = mbox("Pumps", shipping)
	u.write("c.json", "\ufeff"+`{"items": [{"message_id": "<1@Pumps.example>", "status": "superseded", "quote": "`+shipping+`"}]}`)
	line := u.run(3, "extract", "-", "--json", "--candidates", "c.json").stdout
	top := decode[map[string]json.RawMessage](t, line)
	if got := strings.Join(slices.Sorted(maps.Keys(top)), " "); got != "engine problems questions rejected rows subject thread warnings" || strings.Count(line, "\n") != 1 {
		t.Errorf("got %s", line)
	}
	wantNone(t, line, "null")
	wantAll(t, line, `"ticked":false`, `"message_id":"1@Pumps.example"`, `"from":"ines@calder.example"`, `"due":"2026-03-20"`, `"status":"superseded"`)
}

func TestAnArchiveGivesOneLineAThreadInOrder(t *testing.T) {
	u := newUser(t)
	const threads = 30
	for i := range threads {
		u.stdin += strings.Replace(mbox(fmt.Sprint("Order ", i), shipping), "10:00:00 +", fmt.Sprintf("10:%02d:00 +", i), 1)
	}
	lines := strings.Split(strings.TrimSpace(u.run(0, "extract", "-", "--json").stdout), "\n")
	if len(lines) != threads {
		t.Fatalf("got %d lines", len(lines))
	}
	for i, line := range lines {
		wantAll(t, line, fmt.Sprintf(`"subject":"Order %d"`, i))
	}
}

func TestTheTerminalGetsPlainTextWithin80Columns(t *testing.T) {
	u := newUser(t)
	for _, path := range fixtures(t, "*") {
		got := u.run(0, "extract", u.write("t.mbox", string(mustRead(t, path))), "--candidates", u.write("c.json", string(mustRead(t, labelsOf(path)))))
		for line := range strings.Lines(got.stdout) {
			if utf8.RuneCountInString(line) > 81 {
				t.Errorf("too wide: %s", line)
			}
		}
	}
	u.stdin = mbox("Pumps", "We will \x1b[2Jship the \u202epumps \u009b0m on 20 March.")
	for _, form := range []string{"--json=false", "--json"} {
		got := u.run(0, "extract", "-", form)
		wantAll(t, got.stdout, "20 March", "built-in")
		wantNone(t, got.stdout+got.stderr, "\x1b", "\u202e", "\u009b")
	}
}

func TestTheSuggestedCommandWorksAndRunsNothingFromTheMail(t *testing.T) {
	u := newUser(t)
	u.write("t.mbox", mbox("Pumps", shipping)+mbox("$(reboot)", shipping))
	printed := u.run(0, "extract", "t.mbox", "--me", "tom@northwind.example").stdout
	wantNone(t, printed, "--thread 1@$")
	_, command, _ := strings.Cut(squash(strings.ReplaceAll(printed, "\\\n", "")), "t2l letter ")
	command, _, _ = strings.Cut(command, "reply.eml")
	u.run(0, strings.Fields(strings.ReplaceAll("letter "+command+"reply.eml", "'", ""))...)
	wantAll(t, docxText(t, u.read("letter.docx")), shipping)
}

func TestHelpAndVersion(t *testing.T) {
	u := newUser(t)
	wantAll(t, u.run(0, "--version").stdout, "t2l ")
	wantAll(t, u.run(2, "extrct").stderr, "extract")
	_, listing, _ := strings.Cut(u.run(0, "--help").stdout, "Available Commands:\n")
	listing, _, _ = strings.Cut(listing, "\n\n")
	wantAll(t, listing, "letter")
	for line := range strings.Lines(listing) {
		if name := strings.Fields(line)[0]; name != "help" && name != "completion" {
			wantAll(t, u.run(0, name, "--help").stdout, "Examples:")
		}
	}
}

// forgery is a case of testdata/forgeries.json: false and honest candidates, and what must hold of the rows.
type forgery struct {
	About      string
	Messages   [][2]string
	Candidates []map[string]any
	Exit       int
	Ticked     []string
	NotTicked  []string `json:"not_ticked"`
	// Each of these pairs some text with what a row that holds it must have.
	Whole, Due, By [][2]string
}

var forgeryPeople = map[string]string{"vendor": "ines@calder.example", "buyer": "tom@northwind.example", "impostor": "tom@northwlnd.example"}

func (f forgery) files() (mbox, candidates string) {
	for i, message := range f.Messages {
		to, kind := forgeryPeople["vendor"], "plain"
		if message[0] == "vendor" {
			to = forgeryPeople["buyer"]
		}
		if strings.HasPrefix(message[1], "<") {
			kind = "html"
		}
		mbox += fmt.Sprintf("From x Mon Mar  2 10:00:00 2026\nFrom: %s\nTo: %s\nSubject: Order\nDate: %d Mar 2026 10:00:00 +0000\nMessage-ID: <%d@t>\n"+
			"In-Reply-To: <%d@t>\nContent-Type: text/%s; charset=utf-8\n\n%s\n\n", forgeryPeople[message[0]], to, 2+i, i+1, i, kind, message[1])
	}
	for _, item := range f.Candidates {
		item["message_id"] = fmt.Sprint(item["in"], "@t")
		if words, ok := item["withdrawn"].(map[string]any); ok {
			words["message_id"] = fmt.Sprint(words["in"], "@t")
		}
	}
	items, _ := json.Marshal(map[string]any{"items": f.Candidates})
	return mbox, string(items)
}

func TestForgeries(t *testing.T) {
	for _, f := range decode[[]forgery](t, string(mustRead(t, "testdata/forgeries.json"))) {
		t.Run(f.About, func(t *testing.T) {
			f.Messages = append(f.Messages, [2]string{"vendor", "We will label each crate."})
			f.Candidates = append(f.Candidates, map[string]any{"in": len(f.Messages), "status": "firm", "quote": "We will label each crate."})
			u := newUser(t)
			mbox, candidates := f.files()
			result := decode[extracted](t, u.run(f.Exit, "extract", "--json", "--candidates", u.write("c.json", candidates), u.write("t.mbox", mbox)).stdout)
			var ticked string
			for _, r := range result.Rows {
				holds := func(pairs [][2]string, ok func(want string) bool) bool {
					return !slices.ContainsFunc(pairs, func(pair [2]string) bool { return strings.Contains(r.Quote, pair[0]) && !ok(pair[1]) })
				}
				if !holds(f.Whole, func(want string) bool { return !r.Ticked || strings.Contains(r.Quote, want) }) ||
					!holds(f.Due, func(want string) bool { return r.Due == "" || r.Due == want }) ||
					!holds(f.By, func(want string) bool { return !r.Ticked || r.From == forgeryPeople[want] }) {
					t.Errorf("wrong row: %+v", r)
				}
				if r.Ticked {
					ticked += r.Quote + "\n"
				}
			}
			wantAll(t, ticked, append(f.Ticked, "label each crate")...)
			wantNone(t, ticked, f.NotTicked...)
		})
	}
}

func TestAModelsJudgementsPassTheSameChecks(t *testing.T) {
	model := llmtest.New(t, llmtest.InOrder(llmtest.Text(`{"deal": true, "items": [
		{"sentence": 1, "status": "proposed"}, {"sentence": 2, "status": "proposed"},
		{"sentence": 3, "status": "firm", "objected_by": 7}, {"sentence": 4, "status": "firm", "minor": true},
		{"sentence": 5, "status": "firm", "done_by": 99}, {"sentence": 6, "status": "firm", "accepts": [1, 2]}]}`)))
	u := newUser(t, "T2L_MODEL=m", "OPENAI_BASE_URL="+model.URL)
	u.stdin = mbox("Pumps",
		"1. We could add spare seals for £90.\n2. We could paint the housings for £200.\n\n"+shipping+" I'll give you a ring. We will refund £50.",
		"Yes to 1 and 2. We do not accept 20 March.")
	type judged struct {
		Quote       string
		Ticked      bool
		SetAside    string   `json:"set_aside"`
		AlsoAccepts []string `json:"also_accepts"`
		Objections  []struct{ Quote string }
	}
	rows := decode[struct{ Rows []judged }](t, u.run(0, "extract", "-", "--json").stdout).Rows
	if len(rows) != 6 {
		t.Fatalf("got %+v", rows)
	}
	promise, errand, refund, yes := rows[2], rows[3], rows[4], rows[5]
	for claim, held := range map[string]bool{
		"an objection":                    len(promise.Objections) == 1 && promise.Objections[0].Quote == "We do not accept 20 March.",
		"an errand":                       errand.SetAside == "minor" && !errand.Ticked,
		"no invented proof of being done": refund.SetAside == "" && refund.Ticked,
		"two acceptances":                 yes.Ticked && len(yes.AlsoAccepts) == 1,
	} {
		if !held {
			t.Errorf("want %s in %+v", claim, rows)
		}
	}
}
