// Package papers writes what is made of a whole matter, for every surface: the chaser and the chronology.
package papers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"t2l/internal/party"
	"t2l/internal/pipeline/compose"
	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// Matter is the mail with one party.
type Matter struct {
	// Party is its key.
	Party string
	// Open joins the open threads, and is nil if there are none. Reserved holds each that is without prejudice.
	Open     *review.View
	Reserved []*review.View

	reviews *review.Reviews
	threads []*thread.Thread
}

// Find opens the threads with a party.
func Find(ctx context.Context, reviews *review.Reviews, party string) (Matter, error) {
	threads, key, err := reviews.With(ctx, party)
	if err != nil {
		return Matter{}, err
	}
	open, reserved, err := reviews.Matter(ctx, threads)
	return Matter{key, open, reserved, reviews, threads}, err
}

type nothingOwed struct{}

func (nothingOwed) Error() string {
	return "nothing in this mail is ticked, owed by that party and still to be done, so no chaser is written. That does not show that nothing is owed: 't2l list' shows every term"
}

func (nothingOwed) Is(target error) bool { return target == verify.ErrRefused }

// ErrNothingOwed is the refusal to chase a party for nothing.
var ErrNothingOwed error = nothingOwed{}

// Chaser writes to the party about what it still owes. The request's decisions lie over the review's.
// The warnings, which are for the user alone, come with an error too.
func (m Matter) Chaser(request compose.Request) (draft *compose.Draft, warnings []string, err error) {
	for _, v := range m.Reserved {
		warnings = append(warnings, fmt.Sprintf("The chaser takes no account of “%s”, which is without prejudice. Read that before you send it.", v.Subject))
	}
	if m.Open == nil {
		return nil, warnings, ErrNothingOwed
	}
	p, recalled := m.Open.Recalled()
	request.Party = m.Party
	decisions := request.Over(recalled.Decisions)
	decided, err := recalled.Findings.Decided(decisions)
	if err != nil {
		return nil, warnings, err
	}
	brief, heldBack, err := recalled.Findings.Report.Brief(decisions)
	if errors.Is(err, verify.ErrNothingTicked) {
		return nil, append(warnings, heldBack...), ErrNothingOwed
	} else if err != nil {
		return nil, append(warnings, heldBack...), err
	}
	tracked := m.Open.Tracked()
	tracked.Rows, tracked.Terms = decided.Report.Rows(), decided.Report.Terms()
	ids, doubts := owedBy(m.Party, tracked, request.Keep)
	warnings = slices.Concat(warnings, concerning(ids, heldBack), doubts)
	for _, noted := range brief.Noted() {
		if slices.Contains(request.Keep, noted.ID) {
			warnings = append(warnings, "Row "+noted.ID+" is left out, because it is from your own note, and a chaser quotes only mail that the party has.")
		}
	}
	for _, q := range decided.Report.Questions() {
		if slices.Contains(ids, q.Row) && q.Code != "reserved" {
			warnings = append(warnings, "The review has a question about row "+q.Row+". "+q.Text)
		}
	}
	draft, err = compose.Chaser(p, recalled.Findings, brief, ids, request)
	switch {
	case err != nil:
		return nil, warnings, err
	case draft == nil:
		return nil, warnings, ErrNothingOwed
	}
	return draft, append(warnings, draft.Notes()...), nil
}

// concerning leaves out a brief's warnings about the rows that a chaser would not have held anyway.
func concerning(ids, warnings []string) []string {
	return slices.DeleteFunc(warnings, func(warning string) bool {
		rest, aboutRow := strings.CutPrefix(warning, "Row ")
		return aboutRow && !slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(rest, id) })
	})
}

// owedBy returns the ids of the open terms that the list shows the party to owe, or that the user says it does.
func owedBy(key string, tracked commitments.Thread, kept []string) (ids, warnings []string) {
	for i, c := range tracked.Commitments()[:len(tracked.Terms)] {
		theirs := c.Side == commitments.Theirs && c.OwedBy != nil && party.Key(thread.Address{Email: c.OwedBy.Address}) == key
		done := doneWords(c, tracked.Terms[i])
		switch isKept := slices.ContainsFunc(c.RowIDs, func(id string) bool { return slices.Contains(kept, id) }); {
		case c.Done != nil || c.SetAside != "" || !theirs && c.Side != commitments.Shared:
		case isKept || theirs && done == "":
			ids = append(ids, tracked.Terms[i].ID)
		case theirs:
			warnings = append(warnings, fmt.Sprintf("Row %s (“%s”) is left out, because it seems done: “%s” Tick it yourself to put it in.", c.ID, c.Quote, done))
		case c.Due != "" && done == "":
			warnings = append(warnings, fmt.Sprintf("Row %s (“%s”) is left out, because its words do not show who has to act. Tick it yourself to put it in.", c.ID, c.Quote))
		}
	}
	return ids, warnings
}

// doneWords returns what shows a term carried out, or "". An objection keeps such a term from being set aside.
func doneWords(c commitments.Commitment, term verify.Term) string {
	if at := slices.IndexFunc(term.Steps, func(s verify.Step) bool { return s.Kind == verify.StepDone }); at >= 0 {
		return term.Steps[at].Text
	}
	if c.SeemsDone != nil {
		return c.SeemsDone.Quote
	}
	return ""
}
