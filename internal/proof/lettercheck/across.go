package lettercheck

import (
	"slices"
	"strings"

	"t2l/internal/party"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// MayBear reports a thread with the letter's reader that may change or object to something in the cited ones.
func (l *Letter) MayBear(t *thread.Thread, cited []verify.Clues) bool {
	isReader := func(person thread.Address) bool {
		return slices.ContainsFunc(strings.Split(l.text.Record.Recipients, ","), func(email string) bool {
			return party.Same(person, thread.Address{Email: email}) && !party.Same(person, thread.Address{Email: l.text.Record.Sender})
		})
	}
	if !slices.ContainsFunc(party.Correspondents(t), isReader) {
		return false
	}
	clues := verify.CluesOf(t)
	return clues.Cites() && slices.ContainsFunc(cited, func(other verify.Clues) bool { return clues.BearsOn(other) > 1 })
}

// readAll is read for all the threads together.
func (c *checker) readAll(p premise) *reading {
	if r := c.readings[readingKey{nil, p}]; r != nil {
		return r
	}
	var cited, others []*verify.Report
	var keep []string
	for _, t := range c.threads {
		r := c.read(t, p)
		if !c.isCited(t) {
			others = append(others, r.report)
			continue
		}
		cited = append(cited, r.report)
		for n, e := range c.found {
			if e != nil && e.thread == t && c.states(n) {
				keep = append(keep, r.rowOf(e).ID)
			}
		}
	}
	r := newReading(verify.Join(cited, others, c.answersOfSender(p)))
	r = r.ticking(keep)
	c.readings[readingKey{nil, p}] = r
	return r
}

// answersOfSender takes a change that the letter puts down to its sender as made, so that what follows it can be checked.
func (c *checker) answersOfSender(p premise) map[string]bool {
	answers := map[string]bool{}
	for n, e := range c.found {
		if e == nil || !c.record.Quotations[n].ByPerson {
			continue
		}
		for _, i := range c.earlier(n) {
			if old := c.found[i]; old != nil {
				answers[c.read(old.thread, p).rowOf(old).ID+"="+c.read(e.thread, p).rowOf(e).ID] = true
			}
		}
	}
	return answers
}

func (c *checker) isCited(t *thread.Thread) bool {
	return slices.ContainsFunc(c.found, func(e *excerpt) bool { return e != nil && e.thread == t })
}

// crossed returns the last words before quotation n that give its item its terms, if they are in another thread.
func (c *checker) crossed(n int) *excerpt {
	for _, i := range slices.Backward(c.earlier(n)) {
		if e := c.found[i]; e != nil && c.states(i) {
			if e.thread == c.found[n].thread {
				return nil
			}
			return e
		}
	}
	return nil
}

// reportCrossing tests that quotation n belongs in one term with words from another thread.
func (c *checker) reportCrossing(n int, earlier *excerpt) {
	e, kind := c.found[n], c.kindOf(n)
	together := func(p premise) bool {
		return slices.ContainsFunc(c.readAll(p).report.Terms(), func(term verify.Term) bool {
			return slices.ContainsFunc(term.Steps, earlier.isStep) &&
				slices.ContainsFunc(term.Steps, func(s verify.Step) bool { return e.isStep(s) && (s.Kind == kind || kind == verify.StepProposal) })
		})
	}
	switch {
	case c.record.Quotations[n].ByPerson:
		c.note(c.placeOf(n), "The letter’s sender, and not the words, tied “%s” to what stands before it.", e.text())
	case slices.ContainsFunc(premises, together):
	case kind == verify.StepChange:
		c.unproven(n, "The mail does not show that “%s” changes the words before it.", e.text())
	case (kind == verify.StepObjection || kind == verify.StepDone) && e.thread.Subject != earlier.thread.Subject:
		c.unproven(n, "The mail does not show that “%s”, in another thread, is about this item.", e.text())
	}
}

func (e *excerpt) isStep(s verify.Step) bool {
	return s.MessageID == e.message.ID && (strings.Contains(s.Text, e.text()) || strings.Contains(e.text(), s.Text))
}

// reportOtherThreads tells of each change or objection to an item that stands in another thread, and not in the letter.
func (c *checker) reportOtherThreads() {
	if len(c.threads) == 1 || !slices.ContainsFunc(c.threads, c.isCited) {
		return
	}
	several := len(slices.DeleteFunc(slices.Clone(c.threads), func(t *thread.Thread) bool { return !c.isCited(t) })) > 1
	for _, term := range c.readAll(premise{withEngine: true}).report.Terms() {
		last := -1
		for _, step := range term.Steps {
			if n := slices.IndexFunc(c.inMessage[step.MessageID], func(n int) bool { return c.found[n].isStep(step) }); n >= 0 {
				last = c.inMessage[step.MessageID][n]
				continue
			}
			isAtHome := func(m thread.Message) bool { return m.ID == step.MessageID }
			if last < 0 || slices.ContainsFunc(c.found[last].thread.Messages, isAtHome) {
				continue
			}
			// A letter on one thread may have been written without the rest of the mail.
			known := several && !step.Written.After(c.record.Through) && !slices.Contains(c.record.Unlinked, step.ID) && c.allGot(step.MessageID)
			switch {
			case step.Kind == verify.StepObjection && known:
				c.problem(c.placeOf(last), "An objection to this item is left out. In another thread, %s wrote: “%s”", step.Author.Email, step.Text)
			case step.Kind == verify.StepObjection:
				c.note(c.placeOf(last), "Objected to in another thread. %s wrote: “%s”", step.Author.Email, step.Text)
			case step.Kind == verify.StepChange:
				c.note(c.placeOf(last), "Superseded in another thread. %s wrote: “%s”", step.Author.Email, step.Text)
			}
		}
	}
}

// allGot reports that each party that the letter goes to is in a message's headers.
func (c *checker) allGot(messageID string) bool {
	passages := c.byID[messageID]
	return len(passages) > 0 && !slices.ContainsFunc(strings.Split(c.record.Recipients, ","), func(email string) bool {
		return !slices.ContainsFunc(party.Everyone(passages[0].message), func(person thread.Address) bool { return party.Same(person, thread.Address{Email: email}) })
	})
}
