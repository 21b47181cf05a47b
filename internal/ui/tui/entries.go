package tui

import (
	"slices"

	"t2l/internal/review"
	"t2l/internal/ui/display"
	"t2l/verify"
)

// entry is a line in a thread's list: a row, or something else that the reviewer should see.
type entry struct {
	// id follows the entry from one view to the next.
	id string
	// row is the entry itself, or the row that a remark is about. It may be nil.
	row    *review.Row
	remark *remark
	// question is the one about a row's own entry, or nil.
	question *review.Question
}

// remark is a notice, a proposal, a warning, a refusal that goes with no row, or a reject.
type remark struct {
	kind, mark string
	style      display.Style
	// summary is its line in the list, and text is all of it.
	summary, text string
	// accept and dismiss are the answers that it takes, if any.
	accept, dismiss *review.Action
	// leaveOut takes a refusal out of the letter. It waits for no decision.
	leaveOut *review.Action
	// messageID names the message that holds its words, where they are not a row yet.
	messageID string
}

func (e entry) isRow() bool { return e.remark == nil && e.row != nil }

// asks reports whether the entry waits for a decision.
func (e entry) asks() bool {
	if e.remark != nil {
		return e.remark.dismiss != nil
	}
	return e.question != nil
}

func (s *session) listEntries() []entry {
	v := s.view
	var entries []entry
	add := func(rowID string, r remark) {
		e := entry{id: r.kind + r.text, remark: &r}
		if row, ok := v.Row(rowID); ok {
			e.row = &row
		}
		entries = append(entries, e)
	}
	for _, warning := range slices.Concat(s.Warnings, v.Warnings) {
		text := v.Explain(warning)
		add("", remark{kind: "warning", mark: "!", style: display.Yellow, summary: text, text: text})
	}
	for _, notice := range v.Notices {
		text := v.Explain(notice.Text)
		add(notice.Row, remark{kind: "notice", mark: "!", style: display.Yellow, summary: text, text: text, dismiss: &notice.Dismiss})
	}
	for _, proposal := range v.Proposals {
		add(proposal.Row.ID, proposalRemark(v, proposal))
	}
	for i := range v.Rows {
		entries = append(entries, entry{id: v.Rows[i].ID, row: &v.Rows[i], question: v.QuestionAbout(v.Rows[i].ID)})
	}
	for _, words := range v.NotAgreed {
		add("", refusalRemark(words))
	}
	for _, reject := range v.Rejected {
		add("", rejectRemark(reject))
	}
	return entries
}

func proposalRemark(v *review.View, p review.Proposal) remark {
	text, summary := p.By+" proposes a tick for "+quoted(p.Row.Quote)+", from "+p.Row.From+".", p.By+" proposes "+quoted(p.Row.Quote)
	if p.Correction != nil {
		text, summary = "For "+quoted(p.Row.Quote)+", from "+p.Row.From+", "+p.By+" proposes "+p.Effect+".", p.By+" proposes "+p.Effect
	}
	if p.Reason != "" {
		text += "\nIts own reason, which is not checked: " + quoted(p.Reason)
	}
	if _, isRow := v.Row(p.Row.ID); !isRow {
		for _, flag := range p.Row.Flags {
			text += "\nDoubt: " + v.Explain(flag)
		}
	}
	return remark{
		kind: "proposal", mark: "+", style: display.Yellow, summary: summary, text: text, messageID: p.Row.MessageID,
		accept: new(p.Answer(review.Accept)), dismiss: new(p.Answer(review.Decline)),
	}
}

func refusalRemark(w review.Words) remark {
	return remark{
		kind: "not agreed", mark: "!", style: display.Yellow, summary: w.Quote, messageID: w.MessageID,
		text:     quoted(w.Quote) + " (" + w.From + ")\nThis goes with no row, so the letter has it under “Not agreed”.",
		leaveOut: &review.Action{Kind: review.Unlink, Row: w.ID},
	}
}

func rejectRemark(r verify.Reject) remark {
	return remark{
		kind: "rejected", mark: "x", style: display.Dim, summary: r.Quote,
		text: quoted(r.Quote) + "\nThe engine claimed this. It is no row, because " + r.Reason + ".",
	}
}

func (r *remark) line(width int) line {
	mark := span{" " + r.mark + "  ", r.style}
	if width < narrow {
		return line{mark, {pad(r.summary, width-4), r.style}}
	}
	return line{mark, {pad(r.summary, width-16) + " " + pad(r.kind, 11), r.style}}
}
