package reviewtest

import (
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/internal/review"
	"t2l/internal/testkit"
	"t2l/mailbox"
	"t2l/verify"
)

// Attempt is what a surface is asked to do, as Me, on a fresh state: take the actions in order, and then write the letter.
type Attempt struct {
	// Source is an mbox of one thread, whose id is Thread. Candidates is the label file that stands in for an engine.
	Source, Thread, Candidates string
	// Actions name rows by their real ids.
	Actions []review.Action
	Form    review.Form
}

// Surface makes an attempt. It returns what the user is told at the first step that is refused, or ""
// if a letter was written. It calls t.Skip if it has no way to express an action.
type Surface func(t *testing.T, attempt Attempt) (refusal string)

type refusalCase struct {
	name   string
	claims []candidate.Candidate
	// actions name rows by their quotes.
	actions []review.Action
	form    review.Form
	// want is part of the refusal, or "" if a letter must be written.
	want string
}

func refusalCases() []refusalCase {
	do := func(actions ...review.Action) []review.Action { return actions }
	on := func(kind review.Kind, quote string) review.Action { return review.Action{Kind: kind, Row: quote} }
	replace := func(old, next string) review.Action {
		return review.Action{Kind: review.Replace, Row: old, Value: next}
	}
	add := func(place int, quote string) review.Action {
		return review.Action{Kind: review.Add, MessageID: MessageID(place), Quote: quote}
	}
	untickAll, nothingAgreed := do(on(review.Untick, Payment), on(review.Untick, Moved)), review.Action{Kind: review.NothingAgreed}
	unlinked := Claims()
	unlinked[1].ReplacedBy = ""
	return []refusalCase{
		{name: "the rows as they arrive"},
		{name: "a hedged row, ticked by a person", actions: do(on(review.Tick, Hedge))},
		{name: "a superseded row", actions: do(on(review.Tick, First)), want: "cannot be ticked"},
		{name: "a row that does not exist", actions: do(on(review.Tick, "00000000")), want: "no row has the id"},
		{name: "nothing ticked", actions: untickAll, want: "does not show that nothing was agreed"},
		{name: "nothing agreed, while rows are ticked", actions: do(nothingAgreed), want: "while rows are ticked"},
		{name: "nothing agreed, declared by a person", actions: append(untickAll, nothingAgreed)},
		{name: "a superseded row without its replacement", claims: unlinked, want: "lacks its replacement"},
		{name: "that row settled", claims: unlinked, actions: do(on(review.Untick, First))},
		{name: "that row pointed at its replacement", claims: unlinked, actions: do(replace(First, Moved))},
		{name: "a row wrongly called superseded", actions: do(on(review.Unlink, First), on(review.Untick, Payment), on(review.Untick, Moved))},
		{name: "a party held to a superseded row", actions: do(on(review.Hold, First))},
		{name: "a party held to a hedge", actions: do(on(review.Hold, Hedge)), want: "nobody can be held"},
		{name: "a replacement written earlier", actions: do(replace(Moved, Hedge)), want: "cannot replace"},
		{name: "a date that is none", actions: do(review.Action{Kind: review.SettleDate, Row: Payment, Value: "2026-02-30"}), want: "is not a date"},
		{name: "added words that are in the mail", actions: do(add(2, Missed))},
		{name: "added words that nobody wrote", actions: do(add(3, "We will refund the whole price.")), want: "nobody in the thread wrote"},
		{name: "added words with a gap", actions: do(add(1, "We … include the spare seals.")), want: "one unbroken span"},
		{name: "a recipient who saw none of it", form: review.Form{To: []string{"eve@elsewhere.example"}}, want: "every recipient has seen"},
	}
}

// Refusals runs the table against a surface. Each refusal has a neighbour that must be allowed.
func Refusals(t *testing.T, surface Surface) {
	t.Helper()
	for _, c := range refusalCases() {
		t.Run(c.name, func(t *testing.T) {
			got := strings.Join(strings.Fields(surface(t, c.attempt(t))), " ")
			switch {
			case c.want == "" && got != "":
				t.Errorf("refused: %s", got)
			case !strings.Contains(strings.ToLower(got), c.want):
				t.Errorf("got %q, want a refusal that says %q", got, c.want)
			}
		})
	}
}

func (c refusalCase) attempt(t *testing.T) Attempt {
	if c.claims == nil {
		c.claims = Claims()
	}
	attempt := Attempt{Thread: MessageID(0), Form: c.form}
	attempt.Source, attempt.Candidates = Files(t, Pumps(), c.claims)
	for _, action := range c.actions {
		action.Row, action.Value = RowID(t, action.Row), RowID(t, action.Value)
		attempt.Actions = append(attempt.Actions, action)
	}
	return attempt
}

// RowID returns the id of the row that a sentence of Pumps makes. Any other text is returned as it is.
func RowID(t testing.TB, sentence string) string {
	t.Helper()
	threads, err := mailbox.Parse(Mbox("Pump order", Pumps()))
	testkit.Must(t, err)
	rows := verify.Check(threads[0], []candidate.Candidate{{Status: candidate.Firm, Quote: sentence}}, verify.Options{}).Rows()
	if len(rows) == 0 {
		return sentence
	}
	return rows[0].ID
}
