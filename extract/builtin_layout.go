package extract

import (
	"fmt"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// withInlineYeses adds each answer that opens with "Yes" right under a quoted proposal, where the model passed it over.
// It underrates a yes with a condition, and the mail's own layout is better evidence.
func withInlineYeses(t *thread.Thread, found []candidate.Candidate) []candidate.Candidate {
	for _, m := range t.Messages {
		for _, passage := range m.Own {
			if passage.Answers == "" || prose.At(prose.Words(passage.Text), 0) != "yes" {
				continue
			}
			yes, above := prose.Collapse(prose.Sentences(passage.Text)[0].Of(passage.Text)), prose.Collapse(passage.Answers)
			proposal := slices.IndexFunc(found, func(c candidate.Candidate) bool {
				return c.Status == candidate.Proposed && strings.HasSuffix(above, prose.Collapse(c.Quote))
			})
			isClaimed := func(c candidate.Candidate) bool {
				return c.MessageID == m.ID && (c.Accepts == found[proposal].ID || prose.Collapse(c.Quote) == yes)
			}
			if proposal >= 0 && !slices.ContainsFunc(found, isClaimed) {
				found = append(found, candidate.Candidate{
					ID: fmt.Sprint("inline", len(found)), MessageID: m.ID, Status: candidate.Firm, Quote: yes, Accepts: found[proposal].ID,
				})
			}
		}
	}
	return found
}

// withWholeLists adds the other entries of a numbered list that is mostly proposals, since a yes may cite any of them.
func withWholeLists(t *thread.Thread, found []candidate.Candidate) []candidate.Candidate {
	for _, m := range t.Messages {
		for _, passage := range m.Own {
			var missed []string
			proposed := 0
			for _, sentence := range prose.Sentences(passage.Text) {
				if !prose.IsListItem(passage.Text, sentence.Start) || prose.ListNumber(passage.Text, sentence.Start) == 0 {
					continue
				}
				entry := prose.Collapse(sentence.Of(passage.Text))
				i := slices.IndexFunc(found, func(c candidate.Candidate) bool {
					return c.MessageID == m.ID && strings.Contains(entry, prose.Collapse(c.Quote))
				})
				if i < 0 {
					missed = append(missed, entry)
				} else if found[i].Status == candidate.Proposed {
					proposed++
				}
			}
			if proposed < 2*len(missed) {
				continue
			}
			for _, entry := range missed {
				found = append(found, candidate.Candidate{ID: fmt.Sprint("entry", len(found)), MessageID: m.ID, Status: candidate.Proposed, Quote: entry})
			}
		}
	}
	return found
}
