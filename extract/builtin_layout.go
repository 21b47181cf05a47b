package extract

import (
	"cmp"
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
	var quotes []string
	for _, c := range found {
		quotes = append(quotes, prose.Collapse(c.Quote))
	}
	for _, m := range t.Messages {
		for _, passage := range m.Own {
			if passage.Answers == "" || prose.At(prose.Words(passage.Text), 0) != "yes" {
				continue
			}
			yes, above := prose.Collapse(prose.Sentences(passage.Text)[0].Of(passage.Text)), prose.Collapse(passage.Answers)
			proposal := firstBelow(len(found), func(i int) bool { return found[i].Status == candidate.Proposed && strings.HasSuffix(above, quotes[i]) })
			isClaimed := func(i int) bool {
				return found[i].MessageID == m.ID && (found[i].Accepts == found[proposal].ID || quotes[i] == yes)
			}
			if proposal >= 0 && firstBelow(len(found), isClaimed) < 0 {
				quotes = append(quotes, yes)
				found = append(found, candidate.Candidate{
					ID: fmt.Sprint("inline", len(found)), MessageID: m.ID, Status: candidate.Firm, Quote: yes, Accepts: found[proposal].ID,
				})
			}
		}
	}
	return found
}

// firstBelow returns the least i under n that passes a test, or -1.
func firstBelow(n int, passes func(i int) bool) int {
	for i := range n {
		if passes(i) {
			return i
		}
	}
	return -1
}

// withWholeLists adds the other entries of a numbered list that is mostly proposals, since a yes may cite any of them.
func withWholeLists(t *thread.Thread, found []candidate.Candidate) []candidate.Candidate {
	claimed, whole := map[string][]candidate.Candidate{}, map[candidate.Words]candidate.Status{}
	for _, c := range found {
		c.Quote = prose.Collapse(c.Quote)
		words := candidate.Words{MessageID: c.MessageID, Quote: c.Quote}
		claimed[c.MessageID], whole[words] = append(claimed[c.MessageID], c), cmp.Or(whole[words], c.Status)
	}
	// statusOf returns that of the claim which is an entry, or failing that a part of it.
	statusOf := func(messageID, entry string) candidate.Status {
		if status := whole[candidate.Words{MessageID: messageID, Quote: entry}]; status != "" {
			return status
		}
		if i := slices.IndexFunc(claimed[messageID], func(c candidate.Candidate) bool { return strings.Contains(entry, c.Quote) }); i >= 0 {
			return claimed[messageID][i].Status
		}
		return ""
	}
	for _, m := range t.Messages {
		for _, passage := range m.Own {
			var missed []string
			proposed := 0
			for _, sentence := range prose.Sentences(passage.Text) {
				if !prose.IsListItem(passage.Text, sentence.Start) || prose.ListNumber(passage.Text, sentence.Start) == 0 {
					continue
				}
				entry := prose.Collapse(sentence.Of(passage.Text))
				if status := statusOf(m.ID, entry); status == "" {
					missed = append(missed, entry)
				} else if status == candidate.Proposed {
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
