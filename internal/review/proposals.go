package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Suggestion is an agent's wish for an action, which must be a tick or a correction.
// A Tick may name words, by MessageID and Quote, in place of a row.
type Suggestion struct {
	Action
	// Reason is shown to the reviewer as the agent's own words.
	Reason string
}

// Proposal is a Suggestion that waits for a person. It changes no row and no letter.
type Proposal struct {
	// Row holds the mail's own words, as they were verified.
	Row    Words     `json:"row"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
	// Correction is nil where a tick is proposed. Effect says what it would do to the row.
	Correction *Action `json:"correction,omitempty"`
	Effect     string  `json:"effect,omitempty"`
}

// Answer returns the action that accepts or declines the proposal.
func (p Proposal) Answer(kind Kind) Action {
	answer := Action{Kind: kind, Row: p.Row.ID}
	if p.Correction != nil {
		answer.Value = string(p.Correction.Kind)
	}
	return answer
}

const longestReason = 500

// Propose records an agent's suggestion, if a person could accept it. It is all that an agent may change.
func (r *Reviews) Propose(ctx context.Context, threadID, agent string, s Suggestion) (Proposal, error) {
	if len([]rune(s.Reason)) > longestReason {
		return Proposal{}, errors.New("the reason is too long; keep it to 500 characters")
	}
	var made Decision
	v, err := r.commit(ctx, threadID, agent, func(v *View) (c change, err error) {
		made, err = v.suggested(s.Action)
		made.Kind, made.Value = proposed, s.Reason
		return change{decisions: []Decision{made}}, err
	})
	if err != nil {
		return Proposal{}, err
	}
	proposal, _ := v.proposal(Proposal{Row: *made.Row, Correction: made.Correction}.Answer(Accept))
	return proposal, nil
}

// suggested returns the decision that a person would make by taking the action.
func (v *View) suggested(a Action) (Decision, error) {
	if a.Kind == "" || a.Kind == Tick {
		return v.suggestedTick(a)
	}
	if !slices.Contains([]Kind{Unlink, Answers, Replace, Hold, Label}, a.Kind) || a.Off {
		return Decision{}, fmt.Errorf("an agent cannot propose %q", a.Kind)
	}
	decisions, err := v.decideRow(a)
	if err != nil {
		return Decision{}, err
	}
	decisions[0].Correction = &a
	return decisions[0], nil
}

func (v *View) suggestedTick(a Action) (Decision, error) {
	if a.Row == "" {
		row, claims, err := RowFor(v.replay.found, v.replay.decisions, a.MessageID, a.Quote)
		if err != nil || claims != nil {
			return Decision{Row: wordsOf(row)}, err
		}
		if row.ID == "" {
			return Decision{}, refusal("those words only repeat a row; propose that row")
		}
		a.Row = row.ID
	}
	row, _ := v.Row(a.Row)
	if row.Ticked {
		return Decision{}, refusal("row " + row.ID + " is already ticked")
	}
	_, err := v.decideRow(Action{Kind: Tick, Row: a.Row})
	return Decision{Row: wordsOf(row.Row)}, err
}

// effect puts a proposed correction into words, with the mail's own and never the agent's, but for a heading.
func (d Decision) effect() string {
	switch {
	case d.Correction == nil:
		return ""
	case d.Correction.Kind == Replace:
		return "that “" + d.Linked.Quote + "” replaces it"
	case d.Correction.Kind == Answers:
		var quotes []string
		for _, words := range d.Accepted {
			quotes = append(quotes, "“"+words.Quote+"”")
		}
		return "that it accepts " + strings.Join(quotes, " and ")
	case d.Correction.Kind == Label:
		return "the heading “" + d.Correction.Value + "”"
	case d.Correction.Kind == Hold:
		return "holding them to it, whatever they wrote later"
	}
	return "undoing its link to other words"
}

// proposals leaves out a tick for a row that has been ticked meanwhile.
func (s *replay) proposals() []Proposal {
	var waiting []Proposal
	for _, d := range s.stored {
		if d.Kind != proposed {
			continue
		}
		words := d.Row
		row, known := d.Row.in(s.rows)
		if known {
			words = wordsOf(row)
			words.ID = d.Row.ID
		}
		if !row.Ticked || d.Correction != nil {
			waiting = append(waiting, Proposal{Row: *words, By: d.By, At: d.At, Reason: d.Value, Correction: d.Correction, Effect: d.effect()})
		}
	}
	return waiting
}

func (v *View) proposal(answer Action) (Proposal, bool) {
	i := slices.IndexFunc(v.Proposals, func(p Proposal) bool { return p.Row.ID == answer.Row && p.Answer(answer.Kind).Value == answer.Value })
	if i < 0 {
		return Proposal{}, false
	}
	return v.Proposals[i], true
}

// answer makes an accepted proposal the person's own decision.
func (v *View) answer(a Action) ([]Decision, error) {
	proposal, ok := v.proposal(a)
	if !ok {
		return nil, refusal("no proposal waits for that row")
	}
	answer := Decision{Kind: a.Kind, Row: &proposal.Row, Value: proposal.By, Correction: proposal.Correction}
	if a.Kind == Decline {
		return []Decision{answer}, nil
	}
	action := Action{Kind: Add, MessageID: proposal.Row.MessageID, Quote: proposal.Row.Quote}
	if row, ok := proposal.Row.in(v.replay.rows); ok {
		action = Action{Kind: Tick, Row: row.ID}
	}
	if proposal.Correction != nil {
		action = *proposal.Correction
	}
	decisions, err := v.interpret(action)
	return append([]Decision{answer}, decisions...), err
}
