package mcp

import (
	"context"
	"errors"
	"strings"

	"t2l/candidate"
	"t2l/internal/review"
)

type proposeInput struct {
	InThread
	Row       string `json:"row,omitempty" jsonschema:"the id of an unticked row; or give message_id and quote instead"`
	MessageID string `json:"message_id,omitempty"`
	Quote     string `json:"quote,omitempty" jsonschema:"the sender's exact words"`
	Reason    string `json:"reason,omitempty" jsonschema:"why, for the person who decides; at most 500 characters"`
}

type proposeOutput struct {
	Proposal review.Proposal `json:"proposal"`
	Status   string          `json:"status"`
}

func (t tools) proposeTick(ctx context.Context, in proposeInput) (proposeOutput, error) {
	if (in.Row == "") == (in.Quote == "") {
		return proposeOutput{}, errors.New("give either row, or message_id and quote")
	}
	agent, _ := ctx.Value(agentKey{}).(string)
	proposal, err := t.reviews.Propose(ctx, in.Thread, agent, review.Suggestion{
		Action: review.Action{Kind: review.Tick, Row: in.Row, MessageID: in.MessageID, Quote: in.Quote}, Reason: in.Reason,
	})
	return proposeOutput{proposal, "waiting for a person; nothing is ticked yet"}, err
}

type correctionInput struct {
	InThread
	Row             string           `json:"row" jsonschema:"the id of the row to correct; with unlink, that of an objection takes it away"`
	Unlink          bool             `json:"unlink,omitempty" jsonschema:"undo the replacement, withdrawal or acceptance that the row was given"`
	Accepts         []string         `json:"accepts,omitempty" jsonschema:"the ids of the other side's earlier rows that this yes answers"`
	ReplacedBy      string           `json:"replaced_by,omitempty" jsonschema:"the id of the later row that changed this one"`
	ReplacedByWords *candidate.Words `json:"replaced_by_words,omitempty" jsonschema:"the exact later words that changed it, where they are no row"`
	Hold            bool             `json:"hold,omitempty" jsonschema:"hold the party to this promise, whatever they wrote later"`
	Label           string           `json:"label,omitempty" jsonschema:"a short heading for the row's item in the letter"`
	Reason          string           `json:"reason,omitempty" jsonschema:"why, for the person who decides; at most 500 characters"`
}

func (in correctionInput) actions() []review.Action {
	var actions []review.Action
	add := func(given bool, kind review.Kind, value string) {
		if given {
			actions = append(actions, review.Action{Kind: kind, Row: in.Row, Value: value})
		}
	}
	add(in.Unlink, review.Unlink, "")
	add(len(in.Accepts) > 0, review.Answers, strings.Join(in.Accepts, ","))
	add(in.ReplacedBy != "", review.Replace, in.ReplacedBy)
	add(in.Hold, review.Hold, "")
	add(strings.TrimSpace(in.Label) != "", review.Label, in.Label)
	if words := in.ReplacedByWords; words != nil {
		actions = append(actions, review.Action{Kind: review.Replace, Row: in.Row, MessageID: words.MessageID, Quote: words.Quote})
	}
	return actions
}

func (t tools) proposeCorrection(ctx context.Context, in correctionInput) (proposeOutput, error) {
	actions := in.actions()
	if len(actions) != 1 {
		return proposeOutput{}, errors.New("give exactly one of unlink, accepts, replaced_by, replaced_by_words, hold and label")
	}
	agent, _ := ctx.Value(agentKey{}).(string)
	proposal, err := t.reviews.Propose(ctx, in.Thread, agent, review.Suggestion{Action: actions[0], Reason: in.Reason})
	return proposeOutput{proposal, "waiting for a person; nothing is changed yet"}, err
}
