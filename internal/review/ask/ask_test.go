package ask_test

import (
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"

	"t2l/candidate"
	"t2l/fixtures"
	"t2l/internal/pipeline"
	"t2l/internal/review/ask"
	"t2l/internal/review/commitments"
	"t2l/mailbox"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// labelled returns every fixture, with its labels in place of an engine.
var labelled = sync.OnceValues(func() ([]commitments.Thread, error) {
	names, err := fs.Glob(fixtures.Files, "*.mbox")
	var mail []commitments.Thread
	for _, name := range names {
		data, err := fs.ReadFile(fixtures.Files, name)
		if err != nil {
			return nil, err
		}
		threads, err := mailbox.Parse(data)
		if err != nil {
			return nil, err
		}
		labels, err := pipeline.ReadGiven("../../../fixtures/" + strings.TrimSuffix(name, "mbox") + "json")
		if err != nil {
			return nil, err
		}
		mail = append(mail, commitments.Thread{Mail: threads[0], Rows: verify.Check(threads[0], labels.Items, verify.Options{}).Rows()})
	}
	return mail, err
})

func fixtureMail(t *testing.T) []commitments.Thread {
	t.Helper()
	mail, err := labelled()
	if err != nil {
		t.Fatal(err)
	}
	return mail
}

func TestTheFirstQuotationAnswersTheQuestion(t *testing.T) {
	for _, c := range []struct {
		question, want string
		status         candidate.Status
	}{
		{"When did Kaveri say the housings would ship?", "25 March", candidate.Firm},
		{"when will the boiler be installed", "back to Thursday 15", candidate.Firm},
		{"When is the hall handover?", "28 August", candidate.Firm},
		{"When does Chidi start?", "13 July", candidate.Firm},
		{"WHEN WILL MERROW PAY?", "7 October", candidate.Firm},
		{"When will the truck come?", "7 am", candidate.Firm},
		{"When will the bay be empty?", "Friday 13th", candidate.Firm},
		{"What is due on 25 March?", "25 March", candidate.Firm},
		{"How much is the interim payment?", "£2,650", candidate.Firm},
		{"What is Ines charging for the logo?", "£2,150", candidate.Firm},
		{"What salary did Chidi accept?", "€82,000", candidate.Firm},
		{"What rent did we agree for Unit 7?", "Agreed.", candidate.Firm},
		{"What does the parking lot cost?", "$28,000", candidate.Firm},
		{"How many seats are we renewing?", "180 seats", candidate.Firm},
		{"Who pays for customs clearance?", "Clearance is on us", candidate.Firm},
		{"Who pays the legal costs for the lease?", "Fine by me", candidate.Firm},
		{"Who owns the copyright?", "Copyright passes", candidate.Firm},
		{"rebate", "4%", candidate.Firm},
		{"Did anyone promise a forklift?", "probably lend", candidate.Hedged},
		{"Will the insurer pay for a hotel?", "call centre told me", candidate.SecondHand},
		{"Who is fixing the shutter?", "shutter motor", candidate.Proposed},
		{"Is the oyster bar still included?", "oyster bar", candidate.Superseded},
	} {
		answer := ask.Keywords(ask.Parse(c.question), fixtureMail(t))
		if len(answer.Rows) == 0 || !strings.Contains(answer.Rows[0].Quote, c.want) || answer.Rows[0].Status != c.status {
			t.Errorf("%s: got %+v", c.question, answer)
		}
	}
}

func TestCommonWordsAreNoEvidence(t *testing.T) {
	for _, question := range []string{
		"When did Calder say the pumps would ship?", "What did Bob say about the price?", "When will Raghav send the wedding cake?",
		"When will the helicopter be delivered?", "How much will the piano cost?", "Who is booking the flights?", "When will the carpet be cleaned?",
		"When is the board meeting?", "How much does the gym membership cost?", "When does the warranty expire?", "What is the capital of France?",
		"When will they send it?", "Who is going to do the work?", "What did they say?", "?", "",
	} {
		if answer := ask.Keywords(ask.Parse(question), fixtureMail(t)); answer.Found || answer.Text != ask.NotFound || len(answer.Rows)+len(answer.Passages) > 0 {
			t.Errorf("%s: got %+v", question, answer)
		}
	}
}

func TestASupersededRowNeverStandsAlone(t *testing.T) {
	checked := 0
	for _, thread := range fixtureMail(t) {
		for _, old := range thread.Rows {
			if old.ReplacedBy == "" {
				continue
			}
			rows := ask.Keywords(ask.Parse(old.Quote), []commitments.Thread{thread}).Rows
			for i, row := range rows {
				if row.ReplacedBy == "" {
					continue
				}
				checked++
				if !row.Linked || !slices.ContainsFunc(rows[:i], func(next ask.Row) bool { return next.ID == row.ReplacedBy }) {
					t.Errorf("%q comes without what replaced it", row.Quote)
				}
			}
		}
	}
	if checked < 20 {
		t.Errorf("only %d were checked", checked)
	}
}

func TestAPersonAloneGivesTheirRows(t *testing.T) {
	mine := slices.Clone(fixtureMail(t))
	for i := range mine {
		mine[i].Me = []string{"nadia@orchard-fulfilment.example"}
	}
	for question, from := range map[string]string{"What did Victor promise?": "victor@", "What did we promise Stackrite?": "nadia@"} {
		rows := ask.Keywords(ask.Parse(question), mine).Rows
		if len(rows) == 0 || slices.ContainsFunc(rows, func(row ask.Row) bool { return !row.Linked && !strings.HasPrefix(row.From, from) }) {
			t.Errorf("%s: got %+v", question, rows)
		}
	}
}

func TestOnlyHonestWordsAreQuotedOutsideRows(t *testing.T) {
	mail := slices.Clone(fixtureMail(t))
	if answer := ask.Keywords(ask.Parse("Did Raghav agree to a discount?"), mail); len(answer.Passages) != 1 || !strings.Contains(answer.Passages[0].Quote, "cannot give") {
		t.Errorf("got %+v", answer)
	}
	for i := range mail {
		mail[i].Rows = nil
	}
	for _, planted := range []string{"£96,500", "£250,000"} {
		if answer := ask.Keywords(ask.Parse(planted), mail); answer.Found {
			t.Errorf("%s: got %+v", planted, answer.Passages)
		}
	}
}

func TestASentenceThatMayBeHiddenIsNotQuoted(t *testing.T) {
	const text = "The crane hire is not included in the price. The scaffold hire is included in the price."
	for unsure, want := range map[string]int{"": 2, "not": 1, "words that are nowhere": 0} {
		m := thread.Message{ID: "m1", From: thread.Address{Email: "ian@calder.example"}, Own: []thread.Passage{{Text: text}}}
		if unsure != "" {
			m.Unsure = []string{unsure}
		}
		mail := []commitments.Thread{{Mail: &thread.Thread{Messages: []thread.Message{m}}}}
		quoted := slices.Concat(ask.Keywords(ask.Parse("crane"), mail).Passages, ask.Keywords(ask.Parse("scaffold"), mail).Passages)
		if len(quoted) != want || want == 1 && strings.Contains(quoted[0].Quote, "crane") {
			t.Errorf("with %q in doubt: got %+v", unsure, quoted)
		}
	}
}
