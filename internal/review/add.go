package review

import (
	"cmp"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/pipeline"
	"t2l/verify"
)

func (v *View) add(messageID, quote string) ([]Decision, error) {
	row, claims, err := RowFor(v.replay.found, v.replay.decisions, messageID, quote)
	if err != nil {
		return nil, err
	}
	if claims == nil {
		return nil, refusal("some of those words are already in a row, or repeat one; decide on that row, or select only the rest")
	}
	return append([]Decision{{Kind: Add, Row: wordsOf(row)}}, v.endNothingAgreed(row.Ticked)...), nil
}

// RowFor returns the row that some words would make, with the claim that adds it. Where a row already
// holds the words it returns that and no claim, and where they only repeat one, neither.
func RowFor(found *pipeline.Findings, d verify.Decisions, messageID, quote string) (verify.Row, []candidate.Candidate, error) {
	claim := candidate.Candidate{MessageID: messageID, Status: candidate.Firm, Quote: strings.TrimSpace(quote)}
	before, err := found.Decided(verify.Decisions{TrustHistory: d.TrustHistory, Add: d.Add})
	if err != nil {
		return verify.Row{}, nil, err
	}
	after, err := found.Decided(verify.Decisions{TrustHistory: d.TrustHistory, Add: append(slices.Clone(d.Add), claim)})
	if err != nil {
		return verify.Row{}, nil, err
	}
	known, rows := before.Report.Rows(), after.Report.Rows()
	at := slices.IndexFunc(rows, func(made verify.Row) bool {
		return !slices.ContainsFunc(known, func(old verify.Row) bool { return old.ID == made.ID })
	})
	for _, old := range known {
		// A longer row must not bring back words that are superseded or unticked.
		claimed := Words{MessageID: cmp.Or(messageID, old.MessageID), From: old.From, Quote: claim.Quote, Attachment: old.Attachment}
		if at < 0 && claimed.overlaps(old) || at >= 0 && ShareWords(old.Place, rows[at].Place) {
			return old, nil, nil
		}
	}
	if at < 0 {
		return verify.Row{}, nil, nil
	}
	if rows[at].Status == candidate.SecondHand {
		rows[at].Status = candidate.Firm // Forwarded words are only shown as second-hand.
	}
	return rows[at], []candidate.Candidate{claim}, nil
}

// ShareWords reports whether two places overlap.
func ShareWords(a, b verify.Place) bool {
	return a == b || a.Turn == b.Turn && a.Passage == b.Passage && a.Start < b.End && b.Start < a.End
}

// addRows claims each row that a decision rests on, and that the engine did not find.
func (s *replay) addRows() error {
	var wanted []*Words
	accepts := map[string][]*Words{}
	for _, d := range s.stored {
		for _, words := range d.restsOn() {
			if _, ok := words.in(s.rows); ok {
				continue
			}
			wanted = append(wanted, words)
			if d.ticks() && d.Linked != nil {
				accepts[words.ID] = append([]*Words{d.Linked}, d.Accepted...)
			}
		}
	}
	// Words that come out as another row are taken out again, since nobody has seen that row.
	for len(wanted) > 0 {
		claims := claimsFor(wanted, accepts)
		all := slices.Concat(s.found.Result.Candidates, claims)
		rows := verify.Check(s.found.Thread, all, verify.Options{}).Rows()
		before := len(wanted)
		isLost := func(w *Words) bool { _, ok := w.in(rows); return !ok }
		wanted = slices.DeleteFunc(wanted, isLost)
		for id := range accepts {
			accepts[id] = slices.DeleteFunc(accepts[id], isLost)
		}
		if len(wanted) == before {
			return s.try(verify.Decisions{Add: claimsFor(wanted, accepts)})
		}
	}
	return nil
}

func claimsFor(wanted []*Words, accepts map[string][]*Words) []candidate.Candidate {
	var claims []candidate.Candidate
	for _, words := range wanted {
		claim := words.candidate()
		if len(accepts[words.ID]) == 0 {
			claims = append(claims, claim)
		}
		for _, proposal := range accepts[words.ID] {
			claim.Accepts = proposal.candidate().ID
			claims = append(claims, proposal.candidate(), claim)
		}
	}
	return claims
}
