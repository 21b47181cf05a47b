package grounding

import (
	"strings"
	"testing"
	"time"

	"t2l/internal/lang/pattern"
)

// wednesday is 4 March 2026.
var wednesday = time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)

func march(day int) []time.Time { return []time.Time{time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC)} }

// expect fails unless err holds want, or is nil where want is empty.
func expect(t *testing.T, text string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%q: got %v, want %q", text, err, want)
	}
}

func TestCheck(t *testing.T) {
	source := Source{
		Text:    "If the survey is clear we will ship 12 pumps on Friday for £1,200, but not the valves.",
		Written: wednesday, Names: []string{"Ian Calder", "ian@calder.example"},
	}
	const honest = "Ian Calder said that if the survey is clear they will ship 12 pumps on Friday for £1,200, but not the valves."
	for _, c := range []struct{ old, replacement, want string }{
		{"", "", ""},
		{"Friday", "Friday 6 March 2026", ""},
		{"Friday", "March 6, 2026", ""},
		{"£1,200", "£1200", ""},
		{"Ian Calder", "Calder (ian@calder.example)", ""},
		{"12", "21", "figure"},
		{"12", "twenty", "figure"},
		{"£1,200", "$1,200", "figure"},
		{"£1,200", "£1,20", "figure"},
		{"£1,200", "£1,200 million", "figure"},
		{"12 pumps", "pumps in 12 days", "12 days"},
		{"Friday", "monday", "date"},
		{"Friday", "7 March", "date"},
		{"Friday", "6 March 2027", "figure"},
		{"Ian", "Priya", "name"},
		{"Ian Calder", "ian@kalder.example", "name"},
		{"Ian Calder", "王伟", "name"},
		{"but not", "and", `loses the word "not"`},
		{"if the survey is clear", "", `loses the word "if"`},
		{"will", "won't", `adds the word "not"`},
		{"said", "guaranteed", "obligation"},
		{"will", "must", "obligation"},
		{"the valves", "the valves, and pay for carriage", "obligation"},
	} {
		text := strings.Replace(honest, c.old, c.replacement, 1)
		expect(t, text, Check(text, source), c.want)
	}
}

func TestOnly(t *testing.T) {
	stock := pattern.NewPhrases("on; stated")
	source := Source{Days: march(4), Names: []string{"Calder, April"}}
	for text, want := range map[string]string{
		"On 4 March 2026, April Calder stated:":     "",
		"On 5 March 2026, April Calder stated:":     `"5"`,
		"On 4 March 2026, April Hart stated:":       `"Hart"`,
		"On 4 March 2026, April Calder not stated:": `"not"`,
	} {
		expect(t, text, Only(text, stock, source), want)
	}
}

func statement(text string) Statement {
	return Statement{
		Source: Source{Text: text, Written: wednesday, Days: march(6)}, Firm: true,
		Writer: []string{"Ian Calder"}, Party: []string{"Calder Pumps"}, Reader: []string{"Hart Dairy"},
	}
}

func TestRestatesAccepts(t *testing.T) {
	for quote, clause := range map[string]string{
		"We'll ship your pumps on Friday.":               "Calder Pumps will ship our pumps on Friday 6 March 2026",
		"Good news - we ship on 6 March, as promised.":   "Calder Pumps will ship on March 6, 2026",
		"We cover the freight.":                          "Calder Pumps covers the freight",
		"I won't raise my fee before June.":              "he will not raise his fee before June",
		"Will send pics Friday.":                         "he will send the pics on Friday 6 March",
		"If it rains, we shall refund you £1,200.":       "if it rains, Calder Pumps will refund Hart Dairy £1,200",
		"Yes, I can confirm that striping is included.":  "striping is included",
		"Priya is away; she will sign it when she's in.": "Priya is away and she will sign it when she is in",
	} {
		expect(t, clause, Restates(clause, statement(quote).In(Addressee)), "")
	}
}

func TestRestatesRefuses(t *testing.T) {
	for _, c := range []struct{ quote, clause, want string }{
		{"We will pay you £500.", "Hart Dairy will pay Calder Pumps £500", "where the quoted words have"},
		{"We will pay you £500.", "we will pay you £500", "where the quoted words have"},
		{"We will pay you £500.", "Ian Calder will pay us £500", "where the quoted words have"},
		{"We will pay £5 now and £9 later.", "Calder Pumps will pay £9 now and £5 later", `"9"`},
		{"We will ship pumps but not valves.", "Calder Pumps will ship valves but not pumps", `"valves"`},
		{"We will not ship the pumps.", "Calder Pumps will ship the pumps", `"not"`},
		{"We will ship, board willing.", "Calder Pumps will ship", "loses"},
		{"We will replace the damaged pumps.", "Calder Pumps will replace the pumps", `"damaged"`},
		{"We will replace the pump.", "Calder Pumps will replace the pumps", `"pump"`},
		{"We will ship.", "Calder Pumps will ship free of charge", "adds"},
		{"We will ship by Friday.", "Calder Pumps will ship on Friday", `"by"`},
		{"We will ship on Friday.", "Calder Pumps will ship on Monday 6 March", "date"},
		{"We will ship tomorrow.", "Calder Pumps will ship tomorrow", "letter’s date"},
		{"We ship when you pay.", "Calder Pumps will ship when we will pay", `"will"`},
		{"We charged £5.", "Calder Pumps is charged £5", `"is"`},
		{"We will send you stock.", "Calder Pumps will send us stocks", `"stock"`},
		{"We ship. If it rains, we refund.", "Calder Pumps ships, if it rains. Calder Pumps refunds", `","`},
		{"We can ship.", "Calder Pumps will ship", `"can"`},
		{"We had it fixed.", "Calder Pumps will have it fixed", `"had"`},
		{"We ship Friday?", "Calder Pumps will ship on Friday", "no statement"},
		{"No, delivery is included.", "no delivery is included", "where the quoted words have"},
		{"Fine wine is included.", "wine is included", `"fine"`},
		{"I will call her.", "she will call her", "where the quoted words have"},
		{"We will ship.", "Calder Pumps will “ship”", "where the quoted words have"},
	} {
		expect(t, c.clause, Restates(c.clause, statement(c.quote).In(Addressee)), c.want)
	}
}

func TestOnlyAnUndertakingGainsWill(t *testing.T) {
	s := statement("We ship on Friday.")
	s.Firm = false
	expect(t, s.Text, Restates("Calder Pumps will ship on Friday", s), `"will"`)
}

func TestRestatesAnAcceptedRequest(t *testing.T) {
	const clause = "Calder Pumps will send us the plans by 6 March"
	for _, c := range []struct{ request, answer, want string }{
		{"Could you send me the plans by Friday please?", "Yes, that works.", ""},
		{"Could you send me the plans by Friday?", "Yes, if they are ready.", "quoted words"},
		{"Could you send me the plans by Friday or later?", "Yes.", "no statement"},
		{"We could send you the plans by Friday.", "Agreed.", "no statement"},
	} {
		s := statement(c.answer)
		s.Request = &Source{Text: c.request, Written: wednesday}
		expect(t, c.request+" "+c.answer, Restates(clause, s.In(Addressee)), c.want)
	}
}
