package lettercheck

import (
	"strings"
	"testing"

	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

func TestForgedTablesAndEntriesFail(t *testing.T) {
	c := lettertest.Promise("We will deliver on these dates:\nItem | Qty | Date\nValves | 40 | 10 March\nSeals | 60 | 24 March", "We will:\n- refund the deposit")
	l := open(t, c, verify.Decisions{}, letter.Options{})
	if problems := problemsOf(t, forge(l, replacing("nothing", "nothing")), c.Thread); problems != "[]" {
		t.Fatal(problems)
	}
	for _, swap := range [][]string{{"40", "400"}, {"10 March", "24 March", "24 March", "10 March"}, {"Qty", "Price"}, {"will deliver", "have delivered"}, {"We will: … ", ""}} {
		forged := forge(l, func(_ int, text string) string { return strings.NewReplacer(swap...).Replace(text) })
		if problemsOf(t, forged, c.Thread) == "[]" {
			t.Errorf("%q passes", swap)
		}
	}
	moved := forge(l, replacing("nothing", "nothing"))
	for _, p := range moved.Body {
		if p.Text == "60" {
			p.Column++
		}
	}
	if problemsOf(t, moved, c.Thread) == "[]" {
		t.Error("a cell passes under another heading")
	}
}
