package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/verify"
)

// Decide records a person's decision, if the checks allow it and the view that it was made on is still current.
func (r *Reviews) Decide(ctx context.Context, on Request, action Action) (*View, error) {
	return r.change(ctx, on, func(v *View) (change, error) {
		decisions, err := v.interpret(action)
		return change{decisions: decisions}, err
	})
}

// Reset takes back every decision and proposal. Letters and the engine's result are kept. A surface asks first.
func (r *Reviews) Reset(ctx context.Context, on Request) (*View, error) {
	return r.change(ctx, on, func(*View) (change, error) {
		return change{revoke: true, decisions: []Decision{{Kind: wasReset}}}, nil
	})
}

// interpret puts an action to the checks, and returns what to store.
func (v *View) interpret(a Action) ([]Decision, error) {
	switch a.Kind {
	case TrustHistory:
		return []Decision{{Kind: a.Kind, Off: a.Off}}, v.check(verify.Decisions{TrustHistory: !a.Off})
	case NothingAgreed:
		return []Decision{{Kind: a.Kind, Off: a.Off}}, v.check(verify.Decisions{NothingAgreed: !a.Off})
	case SetAside:
		return []Decision{{Kind: a.Kind, Off: a.Off}}, nil
	case WriteAs:
		return v.writeAs(a)
	case Add:
		return v.add(a.MessageID, a.Quote)
	case Accept, Decline:
		return v.answer(a)
	case Done:
		return v.markDone(a)
	case Tick, Untick, Release, SettleDate, Replace, Clear:
		if a.Off || a.Kind == Clear || a.Kind == SettleDate && a.Value == "" {
			return v.takeBack(a)
		}
		return v.decideRow(a)
	}
	return nil, fmt.Errorf("there is no decision %q", a.Kind)
}

// check asks package verify about a decision on top of those that stand.
func (v *View) check(more verify.Decisions) error {
	_, err := v.replay.found.Decided(Overlay(v.replay.decisions, more))
	return err
}

func (v *View) decideRow(a Action) ([]Decision, error) {
	var more verify.Decisions
	row, _ := v.Row(a.Row)
	decision := Decision{Kind: a.Kind, Row: wordsOf(row.Row)}
	switch a.Kind {
	case Untick:
		more.Drop = []string{a.Row}
	case SettleDate:
		more.Due, decision.Value = map[string]string{a.Row: a.Value}, a.Value
	case Replace:
		next, _ := v.Row(a.Value)
		more.ReplacedBy, decision.Linked = map[string]string{a.Row: a.Value}, wordsOf(next.Row)
	default:
		more.Keep, decision = []string{a.Row}, v.ticking(a.Kind, row)
	}
	if err := v.check(more); err != nil {
		return nil, err
	}
	if decision.Row.ID == "" || decision.Linked != nil && decision.Linked.ID == "" {
		return nil, refusal("those words repeat an earlier row; decide on that row")
	}
	decisions := []Decision{decision}
	if len(more.Keep) > 0 {
		decisions = append(decisions, v.reopen(a.Row)...)
	}
	if a.Kind == Replace && row.Decision != nil {
		decisions = append(decisions, Decision{Kind: Tick, Row: row.Decision.Row, Off: true})
	}
	return append(decisions, v.endNothingAgreed(len(more.Keep) > 0)...), nil
}

// ticking keeps an acceptance together with what it accepts, without which it says nothing.
func (v *View) ticking(kind Kind, row Row) Decision {
	decision := Decision{Kind: kind, Row: wordsOf(row.Row)}
	if proposal, ok := v.Row(row.Accepts); ok {
		decision.Linked = wordsOf(proposal.Row)
	}
	return decision
}

func (v *View) endNothingAgreed(ticked bool) []Decision {
	if ticked && v.NothingAgreed {
		return []Decision{{Kind: NothingAgreed, Off: true}}
	}
	return nil
}

// takeBack works from the stored decisions, because their row may be gone or have another id.
func (v *View) takeBack(a Action) ([]Decision, error) {
	var decisions []Decision
	for _, stored := range v.replay.stored {
		if stored.Row == nil || stored.Kind == proposed {
			continue
		}
		row, _ := stored.Row.in(v.replay.rows)
		named := stored.Row.ID == a.Row || row.ID != "" && row.ID == a.Row || v.replay.ticks[a.Row].Row == stored.Row
		taken := Decision{Kind: a.Kind, Row: stored.Row, Off: a.Kind != Clear}
		same := func(d Decision) bool { return d.question() == taken.question() }
		if named && (a.Kind == Clear || same(stored)) && !slices.ContainsFunc(decisions, same) {
			decisions = append(decisions, taken)
		}
	}
	if _, ok := v.Row(a.Row); !ok && len(decisions) == 0 {
		return nil, fmt.Errorf("no row has the id %q", a.Row)
	}
	return decisions, nil
}

func (v *View) add(messageID, quote string) ([]Decision, error) {
	row, isNew, err := v.rowFor(messageID, quote)
	if err != nil {
		return nil, err
	}
	if !isNew {
		return nil, refusal("some of those words are already in a row, or repeat one; decide on that row, or select only the rest")
	}
	return append([]Decision{{Kind: Add, Row: wordsOf(row)}}, v.endNothingAgreed(row.Ticked)...), nil
}

// rowFor returns the row that some words would make, or else the one that already holds them, if any does.
func (v *View) rowFor(messageID, quote string) (row verify.Row, isNew bool, err error) {
	claim := candidate.Candidate{MessageID: messageID, Status: candidate.Firm, Quote: strings.TrimSpace(quote)}
	decisions := v.replay.decisions
	decisions.Add = append(slices.Clone(decisions.Add), claim)
	decisions.Keep, decisions.Drop, decisions.Due, decisions.NothingAgreed = nil, nil, nil, false
	after, err := v.replay.found.Decided(decisions)
	if err != nil {
		return verify.Row{}, false, err
	}
	rows := after.Report.Rows()
	at := slices.IndexFunc(rows, func(made verify.Row) bool { _, known := v.Row(made.ID); return !known })
	for _, old := range v.replay.rows {
		// A longer row must not bring back words that are superseded or unticked.
		claimed := Words{MessageID: messageID, From: old.From, Quote: claim.Quote}
		if at < 0 && claimed.overlaps(old) || at >= 0 && shareWords(old.Place, rows[at].Place) {
			return old, false, nil
		}
	}
	if at < 0 {
		return verify.Row{}, false, nil
	}
	if rows[at].Status == candidate.SecondHand {
		rows[at].Status = candidate.Firm // Forwarded words are only shown as second-hand.
	}
	return rows[at], true, nil
}

func shareWords(a, b verify.Place) bool {
	return a.Turn == b.Turn && a.Passage == b.Passage && a.Start < b.End && b.Start < a.End
}

func (v *View) writeAs(a Action) ([]Decision, error) {
	if a.Off {
		return []Decision{{Kind: WriteAs, Off: true}}, nil
	}
	// Real mail has addresses that no parser accepts, such as "j..doe@", so it is only looked for.
	email := strings.ToLower(strings.TrimSpace(a.Value))
	if !hasCorrespondent(v.Thread, []string{email}) {
		return nil, fmt.Errorf("%q is not one of the addresses in this thread", a.Value)
	}
	return []Decision{{Kind: WriteAs, Value: email}}, nil
}
