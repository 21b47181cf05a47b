package lettercheck

import (
	"slices"
	"strings"

	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// reportRelations runs the verifier on the letter's own claims: each yes, each change, and that no objection is left out.
func (c *checker) reportRelations() {
	for n, e := range c.found {
		q := c.record.Quotations[n]
		switch kind := c.kindOf(n); {
		case e != nil && kind != verify.StepAcceptance && c.crossed(n) != nil:
			c.reportCrossing(n, c.crossed(n))
		case e == nil || kind != verify.StepAcceptance && kind != verify.StepChange:
		case q.ByPerson:
			c.note(c.placeOf(n), "The letter’s sender, and not the words, tied “%s” to what stands before it.", e.text())
		case kind == verify.StepAcceptance:
			c.reportAcceptance(n)
		case !c.anyReading(e.thread, func(r *reading) bool { return r.changes[r.rowOf(e).ID] }):
			c.unproven(n, "The mail does not show that “%s” changes the words before it.", e.text())
		}
	}
	for _, t := range c.threads {
		c.reportObjections(t)
	}
	c.reportOtherThreads()
}

// unproven is only a note on a version 1 letter, whose maker proved no relations.
func (c *checker) unproven(n int, format string, args ...any) {
	if c.record.Version == 1 {
		c.note(c.placeOf(n), format, args...)
	} else {
		c.problem(c.placeOf(n), format, args...)
	}
}

func (c *checker) reportAcceptance(n int) {
	p := c.proposalOf(n)
	if p < 0 || c.found[p] == nil {
		return // The item's trace reports a yes to nothing.
	}
	yes, proposal := c.found[n], c.found[p]
	accepts := func(r *reading) bool {
		id := r.rowOf(proposal).ID
		// A yes to a promise that has moved since is linked only in that promise's term.
		isInHistory := func(term verify.Term) bool {
			at := slices.IndexFunc(term.Steps, func(s verify.Step) bool { return s.Kind == verify.StepAcceptance && yes.isStep(s) })
			return at > 0 && term.Steps[at-1].Row == id
		}
		isLinked := func(row verify.Row) bool { return row.Accepts == id || slices.Contains(row.AlsoAccepts, id) }
		return id != "" && (slices.ContainsFunc(r.rowsOf(yes), isLinked) || slices.ContainsFunc(r.report.Terms(), isInHistory))
	}
	switch {
	case yes.thread != proposal.thread:
		c.note(c.placeOf(n), "This mail has “%s” and what it answers in different threads, so the yes is not checked.", yes.text())
	case !c.anyReading(yes.thread, accepts):
		c.unproven(n, "The mail does not show that “%s” says yes to “%s”", yes.text(), proposal.text())
	}
}

// omission is an objection to quotation n's item that the item does not show.
type omission struct {
	n int
	verify.Step
}

type omissionKey struct {
	item            int
	messageID, text string
}

func (c *checker) keyOf(o omission) omissionKey {
	return omissionKey{c.itemOf[o.n], o.MessageID, o.Text}
}

// reportObjections fails an objection that the letter's maker must have seen, and notes any other.
func (c *checker) reportObjections(t *thread.Thread) {
	alone := c.read(t, premise{})
	omitted := c.omissions(t, alone, alone.report.Terms())
	if len(omitted) == 0 {
		return
	}
	// With only the letter's rows to choose from, the verifier can take an objection to other words for one to these.
	confirmed, shareable := map[omissionKey]bool{}, map[omissionKey]bool{}
	full := c.read(t, premise{withEngine: true})
	for _, o := range c.omissions(t, full, full.report.Terms()) {
		confirmed[c.keyOf(o)] = true
	}
	if brief, _, err := alone.report.Brief(verify.Decisions{To: strings.Split(c.record.Recipients, ",")}); err == nil {
		for _, o := range c.omissions(t, alone, brief.Terms()) {
			shareable[c.keyOf(o)] = true
		}
	}
	for _, o := range omitted {
		switch key := c.keyOf(o); {
		case !confirmed[key]:
		case c.record.Version > 1 && o.Written.After(c.record.Through):
			c.note(c.placeOf(o.n), "Objected to since. %s later wrote: “%s”", o.Author.Email, o.Text)
		case slices.Contains(c.record.Unlinked, o.ID):
			c.note(c.placeOf(o.n), "The letter’s sender chose to leave out these words, which may object to the item. %s wrote: “%s”", o.Author.Email, o.Text)
		case shareable[key] && o.QuotedBy == nil && !c.shows(o.Quotation, nil):
			c.unproven(o.n, "An objection to this item is left out. %s wrote: “%s”", o.Author.Email, o.Text)
		default:
			c.note(c.placeOf(o.n), "The item does not show these words, which may bear on it. %s wrote: “%s”", o.Author.Email, o.Text)
		}
	}
}

// omissions returns the objections in terms that the letter's item for the term neither prints nor refers to.
func (c *checker) omissions(t *thread.Thread, r *reading, terms []verify.Term) []omission {
	// A yes can be shared, so a term is known by the words that it accepts.
	byRow := map[string]int{}
	for n, e := range slices.Backward(c.found) {
		if e != nil && e.thread == t && c.states(n) && c.kindOf(n) != verify.StepAcceptance && isNumber(c.record.Quotations[n].Item) {
			byRow[r.rowOf(e).ID] = n
		}
	}
	delete(byRow, "")
	var omitted []omission
	for _, term := range terms {
		at := slices.IndexFunc(term.Steps, func(s verify.Step) bool { _, told := byRow[s.Row]; return told })
		if at < 0 {
			continue
		}
		n := byRow[term.Steps[at].Row]
		for _, step := range term.Steps {
			if step.Kind == verify.StepObjection && !c.shows(step.Quotation, c.withReferred(n)) {
				omitted = append(omitted, omission{n, step})
			}
		}
	}
	return omitted
}

func isNumber(item string) bool { return item != "" && item[0] <= '9' }

// withReferred returns the quotations of n's item, and of each item that it sends the reader to.
func (c *checker) withReferred(n int) []int {
	quotations := slices.Clone(c.sameItem(n))
	for _, i := range c.sameItem(n) {
		if printing := c.record.Printing(i); printing != i {
			quotations = append(quotations, c.sameItem(printing)...)
		}
	}
	return quotations
}

// shows reports whether one of the quotations holds the words, or with none given, any in the letter.
func (c *checker) shows(words verify.Quotation, quotations []int) bool {
	if quotations == nil {
		quotations = c.inMessage[words.MessageID]
	}
	return slices.ContainsFunc(quotations, func(n int) bool {
		e := c.found[n]
		return e != nil && e.message.ID == words.MessageID && strings.Contains(prose.Normalise(e.text()), prose.Normalise(words.Text))
	})
}
