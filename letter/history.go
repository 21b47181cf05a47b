package letter

import (
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

func (c *composer) changes() {
	changed := slices.DeleteFunc(slices.Clone(c.items), func(e entry) bool { return len(e.Replaces) == 0 })
	if len(changed) == 0 {
		return
	}
	c.place = "what changed"
	c.prose(document.Heading, "What changed")
	for _, e := range changed {
		c.place = "what changed in item " + e.label
		summary := "Item " + e.label + " takes the place of earlier words."
		if days := e.movedDates(); days != nil {
			summary = "The date in item " + e.label + " moved: " + c.succession(days) + "."
		}
		c.add(c.paragraph(document.Introduction, evidence.Detail, c.cite(e, evidence.Undertaking, e.Quotation).number, summary))
		for i, earlier := range e.Replaces {
			words, verb := c.cite(e, evidence.Replaced, earlier), "wrote"
			if i == 0 {
				verb = "had written"
			}
			c.lead(document.Lead, "", evidence.Attribution, words, c.attribution(earlier, verb, false)+":")
			c.quote(words)
			c.add(c.paragraph(document.Remark, evidence.Due, words.number, c.settled(earlier)))
		}
	}
}

// succession returns "14 March 2026, then 21 March 2026".
func (m *matter) succession(days []string) string {
	written := make([]string, len(days))
	for i, day := range days {
		written[i] = dueDate(day, m.day)
	}
	return strings.Join(written, ", then ")
}

func (c *composer) openPoints() {
	if len(c.open) == 0 {
		return
	}
	c.place = "the open points"
	c.prose(document.Heading, "Points still open")
	c.prose(document.Introduction, "The lettered points below remain open. None of them is recorded as agreed.")
	for _, e := range c.open {
		c.place = "open point " + e.label
		style, prefix := document.OpenPoint, "Open: "
		for _, turn := range e.history() {
			words := c.cite(e, turn.part, turn.Quotation)
			c.lead(style, e.label, evidence.Attribution, words, prefix+c.attribution(turn.Quotation, turn.verb, true)+":")
			c.quote(words)
			style, prefix = document.Lead, ""
		}
	}
}

// turn is one step in the history of an open point.
type turn struct {
	verify.Quotation
	part evidence.Part
	verb string
}

func (e entry) history() []turn {
	var turns []turn
	for _, earlier := range e.Replaces {
		turns = append(turns, turn{earlier, evidence.Replaced, "stated"})
	}
	if e.Accepts != nil {
		turns = append(turns, turn{*e.Accepts, evidence.Proposal, "wrote"})
	}
	verb := e.verb()
	if len(turns) > 0 {
		verb = "then wrote"
	}
	turns = append(turns, turn{e.Quotation, evidence.OpenPoint, verb})
	if e.Withdrawal != nil {
		turns = append(turns, turn{*e.Withdrawal, evidence.Withdrawal, "then wrote"})
	}
	return turns
}
