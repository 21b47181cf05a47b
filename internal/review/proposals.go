package review

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Suggestion asks for a tick: on the row with the id Row, or else on the words Quote of the message MessageID.
type Suggestion struct {
	Row, MessageID, Quote string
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
}

const longestReason = 500

// Propose records an agent's suggestion, if a person could accept it. It is all that an agent may change.
func (r *Reviews) Propose(ctx context.Context, threadID, agent string, s Suggestion) (Proposal, error) {
	if len([]rune(s.Reason)) > longestReason {
		return Proposal{}, errors.New("the reason is too long; keep it to 500 characters")
	}
	var words *Words
	v, err := r.commit(ctx, threadID, agent, func(v *View) (change, error) {
		var err error
		words, err = v.suggested(s)
		return change{decisions: []Decision{{Kind: proposed, Row: words, Value: s.Reason}}}, err
	})
	if err != nil {
		return Proposal{}, err
	}
	proposal, _ := v.proposal(words.ID)
	return proposal, nil
}

func (v *View) suggested(s Suggestion) (*Words, error) {
	if s.Row == "" {
		row, isNew, err := v.rowFor(s.MessageID, s.Quote)
		if err != nil || isNew {
			return wordsOf(row), err
		}
		s.Row = row.ID
		if s.Row == "" {
			return nil, refusal("those words only repeat a row; propose that row")
		}
	}
	if row, _ := v.Row(s.Row); row.Ticked {
		return nil, refusal("row " + row.ID + " is already ticked")
	}
	decisions, err := v.decideRow(Action{Kind: Tick, Row: s.Row})
	if err != nil {
		return nil, err
	}
	return decisions[0].Row, nil
}

// proposals leaves out those whose row has been ticked meanwhile.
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
		if !row.Ticked {
			waiting = append(waiting, Proposal{Row: *words, By: d.By, At: d.At, Reason: d.Value})
		}
	}
	return waiting
}

func (v *View) proposal(rowID string) (Proposal, bool) {
	i := slices.IndexFunc(v.Proposals, func(p Proposal) bool { return p.Row.ID == rowID })
	if i < 0 {
		return Proposal{}, false
	}
	return v.Proposals[i], true
}

// answer makes an accepted proposal the person's own tick, or their own added row.
func (v *View) answer(a Action) ([]Decision, error) {
	proposal, ok := v.proposal(a.Row)
	if !ok {
		return nil, refusal("no proposal waits for that row")
	}
	answer := Decision{Kind: a.Kind, Row: &proposal.Row, Value: proposal.By}
	if a.Kind == Decline {
		return []Decision{answer}, nil
	}
	action := Action{Kind: Add, MessageID: proposal.Row.MessageID, Quote: proposal.Row.Quote}
	if row, ok := proposal.Row.in(v.replay.rows); ok {
		action = Action{Kind: Tick, Row: row.ID}
	}
	decisions, err := v.interpret(action)
	return append([]Decision{answer}, decisions...), err
}
