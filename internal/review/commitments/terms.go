package commitments

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"t2l/candidate"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// Commitments returns the terms in the order first written, and then any other row that a person marked done.
func (t Thread) Commitments() []Commitment {
	if len(t.Terms)+len(t.Done) == 0 {
		return nil
	}
	r := newReader(t)
	var list []Commitment
	told := map[string]bool{}
	for _, term := range t.Terms {
		c := r.commitment(term)
		list = append(list, c)
		for _, id := range c.RowIDs {
			told[id] = true
		}
	}
	for _, row := range t.Rows {
		if _, done := t.Done[row.ID]; done && !told[row.ID] && row.Status != candidate.Superseded {
			list = append(list, r.commitment(verify.Term{ID: row.ID, Due: row.Due}))
		}
	}
	return slices.DeleteFunc(list, func(c Commitment) bool { return !t.Owns(c.MessageID) })
}

func (r *reader) commitment(term verify.Term) Commitment {
	c := Commitment{
		Row: r.statingRow(term), Thread: r.Mail.ID, Subject: r.Mail.Subject, Marking: r.Marking,
		Label: term.Label, Agreed: term.Agreed, Held: term.Held, InDoubt: term.InDoubt, Answer: term.Answer,
	}
	c.Due, c.SetAside, c.AlsoAccepts = term.Due, term.SetAside, nil
	if proposal, ok := r.byID[c.Accepts]; ok {
		c.Proposal = &Words{Quote: proposal.Shown(), MessageID: proposal.MessageID, From: proposal.From, Written: proposal.Written}
	}
	if later := c.Row.Done; later != nil {
		// Only a message's own words show a thing done, and never those that it quotes.
		m := r.Mail.Messages[slices.IndexFunc(r.Mail.Messages, func(m thread.Message) bool { return m.ID == later.MessageID })]
		c.SeemsDone = &Words{Quote: later.Quote, MessageID: m.ID, From: m.From.String(), Written: m.Date}
	}
	// A term that was objected to stays in a letter when it is done, but is no longer owed.
	if i := slices.IndexFunc(term.Steps, func(s verify.Step) bool { return s.Kind == verify.StepDone }); i >= 0 && c.SetAside == "" {
		done := term.Steps[i]
		c.SetAside, c.SeemsDone = verify.Done, &Words{Quote: done.Text, MessageID: done.MessageID, From: done.Author.Email, Written: done.Written}
	}
	r.describe(&c, r.debtOf(term, c.Row))
	r.tellSteps(&c, term)
	for _, id := range []string{term.ID, c.ID} {
		if mark, ok := r.Done[id]; ok {
			c.Done, c.SeemsDone = &mark, nil
		}
	}
	return c
}

// statingRow returns the promise that the user holds to, or the yes to a proposal, or else the term's own row.
func (r *reader) statingRow(term verify.Term) verify.Row {
	for _, step := range term.Steps {
		row, isRow := r.byID[step.Row]
		switch {
		case !isRow:
		case term.Held && row.Status == candidate.Superseded && row.Due == term.Due:
			return row
		case slices.Contains(row.AlsoAccepts, term.ID) && step.Author == term.Author:
			row.ID, row.Accepts = term.ID, term.ID
			return row
		}
	}
	return r.byID[term.ID]
}

// tellSteps names a commitment after the first words that made it, so that a calendar moves its
// entry when the date moves. A row's own id is too short to be unique across an archive.
func (r *reader) tellSteps(c *Commitment, term verify.Term) {
	var first *verify.Row
	passed := false
	for _, step := range term.Steps {
		words := Words{Quote: step.Text, MessageID: step.MessageID, From: cmp.Or(step.Author.Email, step.Author.Name), Written: step.Written}
		row, isRow := r.byID[step.Row]
		if isRow && step.Kind != verify.StepLater {
			c.RowIDs = append(c.RowIDs, row.ID)
		}
		switch {
		case isRow && row.Place == c.Place:
			passed = true
		case isRow && row.ID == c.Accepts, step.Kind == verify.StepDone:
		case !passed && row.Status == candidate.Superseded && step.Kind != verify.StepProposal:
			c.Changes, first = c.Changes+1, cmp.Or(first, &row)
			if row.Due != "" && row.Due != c.Due && !slices.Contains(c.WasDue, row.Due) {
				c.WasDue = append(c.WasDue, row.Due)
			}
		case passed || step.Kind != verify.StepProposal:
			c.Beside = append(c.Beside, Step{step.Kind, words})
		}
	}
	first = cmp.Or(first, &c.Row)
	sum := sha256.Sum256([]byte(first.MessageID + "\x00" + first.ID))
	c.UID = hex.EncodeToString(sum[:16])
}

// AgreedTo returns, by the id of a yes, the rows that a letter would say it accepted. Any other link is only an answer.
func AgreedTo(terms []verify.Term) map[string][]string {
	agreed := map[string][]string{}
	for _, term := range terms {
		for i, yes := range term.Steps {
			isProtest := func(s verify.Step) bool { return s.Kind == verify.StepObjection && s.MessageID == yes.MessageID }
			if !term.Agreed || yes.Kind != verify.StepAcceptance || slices.ContainsFunc(term.Steps, isProtest) {
				continue
			}
			for _, earlier := range term.Steps[:i] {
				if earlier.Row != "" {
					agreed[yes.Row] = append(agreed[yes.Row], earlier.Row)
				}
			}
		}
	}
	return agreed
}
