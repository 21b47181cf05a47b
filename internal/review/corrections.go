package review

import (
	"iter"
	"slices"

	"t2l/verify"
)

// correctLinks replays what people said of the links between rows.
func (s *replay) correctLinks() error {
	// A replacement can be an accepted request, so acceptances come before it.
	for _, kind := range []Kind{Unlink, Answers, Replace} {
		for d, row := range s.about(kind) {
			s.correctLink(d, row)
		}
	}
	return nil
}

func (s *replay) correctLink(d Decision, row verify.Row) {
	dismiss := Action{Kind: d.Kind, Row: d.Row.ID, Off: true}
	switch d.Kind {
	case Unlink:
		// The person undid the link that they saw, and not one that newer mail has made.
		if s.cameSince(d, s.laterMessage(row)) || s.try(verify.Decisions{Unlink: []string{row.ID}}) != nil {
			s.notice(row.ID, dismiss, "The link of “%s” was undone %s, but newer mail seems to change it. Check it again.", row.Quote, d.stamp())
		}
	case Answers:
		var ids []string
		for _, words := range d.Accepted {
			proposal, _ := words.in(s.rows)
			ids = append(ids, proposal.ID)
		}
		if s.try(verify.Decisions{Accepts: map[string][]string{row.ID: ids}}) != nil {
			s.notice(row.ID, dismiss, "“%s” was marked %s as accepting “%s”, and the mail no longer bears that out.", row.Quote, d.stamp(), d.Accepted[0].Quote)
		}
	default:
		next, _ := d.Linked.in(s.rows)
		if s.try(verify.Decisions{ReplacedBy: map[string]string{row.ID: next.ID}}) != nil {
			s.notice(row.ID, dismiss, "“%s” was marked %s as replaced by “%s”, and the mail no longer bears that out.", row.Quote, d.stamp(), d.Linked.Quote)
		}
	}
}

func (s *replay) holdAndLabel() error {
	for d, row := range s.about(Hold) {
		agreedSince := slices.ContainsFunc(s.termOf(row.ID).Steps, func(step verify.Step) bool {
			return step.Kind == verify.StepAcceptance && s.cameSince(d, step.MessageID)
		})
		if agreedSince || s.try(verify.Decisions{Hold: []string{row.ID}}) != nil {
			s.notice(row.ID, Action{Kind: Hold, Row: d.Row.ID, Off: true},
				"“%s” was held to %s. That has ended, because of a newer yes or a new doubt. Check it again.", row.Quote, d.stamp())
		}
	}
	labels := map[string]string{}
	for d, row := range s.about(Label) {
		labels[row.ID] = d.Value
	}
	if len(labels) == 0 {
		return nil
	}
	return s.try(verify.Decisions{Label: labels})
}

// about yields the decisions of a kind with their rows as they now stand. Without its row, a correction has nothing to correct.
func (s *replay) about(kind Kind) iter.Seq2[Decision, verify.Row] {
	return func(yield func(Decision, verify.Row) bool) {
		for _, d := range s.stored {
			if d.Kind != kind || d.isOnRemark() {
				continue
			}
			if row, ok := d.Row.in(s.rows); ok && !yield(d, row) {
				return
			}
		}
	}
}

// termOf returns the first term that holds a row, or the zero term.
func (s *replay) termOf(rowID string) verify.Term {
	for _, term := range s.decided.Report.Terms() {
		if slices.ContainsFunc(term.Steps, func(step verify.Step) bool { return step.Row == rowID && step.Kind != verify.StepLater }) {
			return term
		}
	}
	return verify.Term{}
}

// laterMessage returns the id of the message that changes a row, or seems to, or else "".
func (s *replay) laterMessage(row verify.Row) string {
	if row.Withdrawn != nil {
		return row.Withdrawn.MessageID
	}
	if i := slices.IndexFunc(s.rows, func(next verify.Row) bool { return next.ID == row.ReplacedBy }); i >= 0 {
		return s.rows[i].MessageID
	}
	term := s.termOf(row.ID)
	if i := slices.IndexFunc(term.Steps, func(step verify.Step) bool { return step.Kind == verify.StepLater }); i >= 0 && term.ID == row.ID {
		return term.Steps[i].MessageID
	}
	return ""
}
