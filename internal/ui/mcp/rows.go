package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/verify"
)

type rowsOutput struct {
	pipeline.Summary
	Proposals []review.Proposal `json:"proposals,omitempty"`
}

func (t tools) getRows(ctx context.Context, in InThread) (rowsOutput, error) {
	view, err := t.open(ctx, in)
	if err != nil {
		return rowsOutput{}, err
	}
	summary := view.Findings.Summary()
	summary.Questions = questionsOf(view)
	return rowsOutput{summary, view.Proposals}, nil
}

func questionsOf(view *review.View) []verify.Question {
	var questions []verify.Question
	for _, q := range view.Asks {
		questions = append(questions, q.Question)
	}
	return questions
}

type listInput struct {
	Query   string `json:"query,omitempty" jsonschema:"only threads with these words in the subject, or in a sender's name or address"`
	Text    string `json:"text,omitempty" jsonschema:"words that the commitment must hold"`
	Party   string `json:"party,omitempty" jsonschema:"part of the name, address or organisation of somebody concerned"`
	Side    string `json:"side,omitempty" jsonschema:"mine for what the user owes, or theirs for what is owed to the user"`
	Overdue bool   `json:"overdue,omitempty" jsonschema:"only those past their date"`
	Paging
}

type listOutput struct {
	Commitments []commitments.Commitment `json:"commitments"`
	Total       int                      `json:"total"`
	Coverage
}

func (t tools) listCommitments(ctx context.Context, in listInput) (listOutput, error) {
	side := commitments.Side(in.Side)
	if side != "" && side != commitments.Mine && side != commitments.Theirs {
		return listOutput{}, errors.New("side must be mine or theirs, or be left out")
	}
	q := commitments.Query{Side: side, Today: time.Now(), Overdue: in.Overdue, Party: in.Party, Words: in.Text}
	listing, gaps, err := t.reviews.Commitments(ctx, q, scope(in.Query))
	if err == nil && side != "" && listing.Total == 0 {
		sample, _, _ := t.reviews.Commitments(ctx, commitments.Query{Limit: 1}, scope(in.Query))
		if sample.Total > 0 && sample.Commitments[0].Side == "" {
			err = errors.New("the user's address is not known; leave side out, or have t2l mcp started with --me")
		}
	}
	return listOutput{page(listing.Commitments, in.Paging), listing.Total, coverageOf(gaps)}, cmp.Or(err, gaps.Outdated)
}

type pendingOutput struct {
	Threads []pendingThread `json:"threads"`
	Total   int             `json:"total"`
	Coverage
}

type pendingThread struct {
	review.Entry
	Rows      []review.Row      `json:"rows"`
	Asks      []verify.Question `json:"asks,omitempty"`
	Proposals []review.Proposal `json:"proposals,omitempty"`
}

func (t tools) listPending(ctx context.Context, in Paging) (pendingOutput, error) {
	if err := t.reviews.Survey(ctx, mostOpened); err != nil {
		return pendingOutput{}, err
	}
	listing, err := t.reviews.List(ctx, review.Query{State: review.NeedsDecision})
	if err != nil {
		return pendingOutput{}, err
	}
	out := pendingOutput{[]pendingThread{}, listing.Total, Coverage{listing.Counts[review.Unopened]}}
	for _, entry := range page(listing.Entries, in) {
		view, err := t.reviews.Open(ctx, entry.ID)
		if err != nil {
			return pendingOutput{}, err
		}
		rows := slices.DeleteFunc(append([]review.Row{}, view.Rows...), func(row review.Row) bool { return !row.InDoubt && view.QuestionAbout(row.ID) == nil })
		out.Threads = append(out.Threads, pendingThread{entry, rows, questionsOf(view), view.Proposals})
	}
	return out, nil
}

type verifyInput struct {
	InThread
	Candidates []claim `json:"candidates"`
}

type claim struct {
	ID         string           `json:"id,omitempty" jsonschema:"your own name for it, for accepts and replaced_by"`
	MessageID  string           `json:"message_id"`
	Status     candidate.Status `json:"status" jsonschema:"firm, superseded, hedged, second-hand or proposed"`
	Quote      string           `json:"quote" jsonschema:"the sender's exact words, as one unbroken span"`
	Accepts    string           `json:"accepts,omitempty" jsonschema:"the id of the other side's proposal that these words accept"`
	ReplacedBy string           `json:"replaced_by,omitempty" jsonschema:"the id of the same party's later words that changed these"`
	Withdrawn  *candidate.Words `json:"withdrawn,omitempty" jsonschema:"the later words that dropped it with nothing in its place"`
	Minor      bool             `json:"minor,omitempty" jsonschema:"an errand that nobody would put in a confirming letter"`
	Done       *candidate.Words `json:"done,omitempty" jsonschema:"the later words that show it carried out"`
	Objected   *candidate.Words `json:"objected,omitempty" jsonschema:"the later words that refuse it, dispute it or reserve a right against it"`
}

func (t tools) verifyCandidates(ctx context.Context, in verifyInput) (pipeline.Summary, error) {
	view, err := t.open(ctx, in.InThread)
	if err != nil {
		return pipeline.Summary{}, err
	}
	result := extract.Result{Engine: "your candidates"}
	for _, c := range in.Candidates {
		result.Candidates = append(result.Candidates, candidate.Candidate{
			ID: c.ID, MessageID: c.MessageID, Status: c.Status, Quote: c.Quote, Accepts: c.Accepts, ReplacedBy: c.ReplacedBy, Withdrawn: c.Withdrawn,
			Minor: c.Minor, Done: c.Done, Objected: c.Objected,
		})
	}
	p, _ := view.Recalled()
	return p.Verify(view.Findings.Own().Thread, result).Summary(), nil
}
