package daemon

import (
	"slices"
	"strings"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/pattern"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
	"t2l/verify"
)

var (
	salesPitches  = english.Phrases("sales pitches")
	notices       = english.Phrases("notices")
	noticeSenders = english.Set("notice senders")
	socialPlans   = english.Phrases("social plans")
)

// noDeal returns what a thread is if it is no dealing between parties, or "". A sum that both sides have agreed
// outweighs every sign. The engine's opinion is enough only of a conversation, since it often takes a lone promise for a notice.
func (p policy) noDeal(t *thread.Thread, terms []verify.Term, engineSaysSo bool) string {
	// Any one sign also turns up in real deals.
	const enough = 2
	hasSum := func(term verify.Term) bool {
		return slices.ContainsFunc(term.Steps, func(s verify.Step) bool { return cue.HasMoney(cue.Figures(prose.Words(s.Text), nil)) })
	}
	if slices.ContainsFunc(terms, func(term verify.Term) bool { return term.Agreed && hasSum(term) }) {
		return ""
	}
	first := t.Turns()[0]
	unprompted := p.isOutsider(first.From.Email) && len(first.References) == 0 && !slices.ContainsFunc(terms, func(term verify.Term) bool {
		return term.Agreed || !p.isOutsider(term.Author.Email) && hasSum(term)
	})
	opinion, noticeSigns := 0, countPhrases(t, notices)
	if engineSaysSo {
		opinion = 1
	}
	if sender, _, _ := strings.Cut(first.From.Email, "@"); noticeSenders[sender] {
		noticeSigns++
	}
	aboutMoney := slices.ContainsFunc(terms, hasSum)
	switch {
	case unprompted && countPhrases(t, salesPitches)+opinion >= enough:
		return "a sales pitch"
	case unprompted && noticeSigns+opinion >= enough:
		return "a notice or a reminder"
	case !aboutMoney && countPhrases(t, socialPlans)+opinion >= enough:
		return "a plan among family or friends"
	case engineSaysSo && !aboutMoney && slices.ContainsFunc(t.Turns(), func(m *thread.Message) bool { return m.From.Email != first.From.Email }):
		return "no dealing between parties"
	}
	return ""
}

// countPhrases counts the different phrases in a thread's subject, senders' names and words.
func countPhrases(t *thread.Thread, phrases pattern.Phrases) int {
	texts := []string{t.Subject}
	for _, m := range t.Turns() {
		texts = append(texts, m.From.Name, m.OwnText())
	}
	words, found := prose.Words(strings.Join(texts, ".\n")), map[string]bool{}
	for i := 0; i < len(words); i++ {
		if end := phrases.MatchAt(words, i); end > i {
			found[words[i].Text+" "+words[end-1].Text] = true
			i = end - 1
		}
	}
	return len(found)
}
