//go:build unix

package tui_test

import (
	"slices"
	"strings"
	"testing"

	"t2l/internal/review"
	rt "t2l/internal/review/reviewtest"
)

func TestRefusals(t *testing.T) {
	rt.Refusals(t, func(t *testing.T, attempt rt.Attempt) string {
		t.Parallel()
		var steps []string
		for _, action := range attempt.Actions {
			steps = append(steps, keysFor(t, action))
		}
		if len(attempt.Form.To) > 0 {
			steps = append(steps, "t"+strings.Join(attempt.Form.To, ",")+enter)
		}
		term := newUser(t, attempt.Source, "--candidates", attempt.Candidates, "--me", rt.Me).start()
		for _, keys := range append(steps, "w") {
			if refusal := term.refusalOf(keys); refusal != "" {
				if term.read("letter.docx") != "" {
					t.Error("a letter was written in spite of the refusal")
				}
				return refusal
			}
		}
		if term.read("letter.docx") == "" {
			t.Error("nothing was refused, and no letter was written")
		}
		return ""
	})
}

func (term *terminal) refusalOf(keys string) string {
	hasStatus := func(screen string) bool { return strings.ContainsAny(screen, "✓✗") }
	term.press("g").await("the status to go", func(screen string) bool { return !hasStatus(screen) })
	term.press(keys).await("a status", hasStatus)
	// Waiting for a later frame makes sure that the whole of this one has come.
	var refusal string
	term.await("the screen to settle", func(screen string) bool {
		last := refusal
		_, refusal, _ = strings.Cut(screen, "✗")
		return refusal == last
	})
	return refusal
}

// keysFor returns what a person types for an action, from the first row.
func keysFor(t *testing.T, action review.Action) string {
	place := func(id string) int {
		i := slices.IndexFunc([]string{rt.Request, rt.First, rt.Hedge, rt.Payment, rt.Moved}, func(quote string) bool { return rt.RowID(t, quote) == id })
		if i < 0 {
			t.Skip("only a row on the screen can be chosen")
		}
		return i
	}
	downBy := func(lines int) string { return strings.Repeat("j", lines) }
	switch action.Kind {
	case review.Tick:
		return downBy(place(action.Row)) + " "
	case review.Untick:
		return downBy(place(action.Row)) + "x"
	case review.SettleDate:
		return downBy(place(action.Row)) + "d" + clearLine + action.Value + enter
	case review.Replace:
		sentence := place(action.Value)
		if action.Value == rt.RowID(t, rt.Moved) {
			sentence++ // Missed is no row.
		}
		return downBy(place(action.Row)) + "sg" + downBy(sentence) + enter
	case review.Unlink:
		return downBy(place(action.Row)) + "L"
	case review.Hold:
		return downBy(place(action.Row)) + "H"
	case review.NothingAgreed:
		return "N"
	case review.Add:
		if action.Quote != rt.Missed {
			t.Skip("only a sentence of the mail can be chosen")
		}
		return "a" + downBy(4) + " "
	default:
		t.Fatalf("no keys for %s", action.Kind)
		return ""
	}
}
