package verify

import (
	"slices"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
)

// The ways of not quite saying yes have no end. So a letter says "agreed" only where every clause of
// the answer is known to leave the proposal whole, and otherwise quotes the answer as a reply.

// isOutright reports a yes that adds nothing to its proposals, and takes nothing from them.
func (c *checker) isOutright(y yes) bool {
	if y.bare && !y.exact && cue.IsNod(y.words, c.names) && c.asksSomethingElse(y.proposal()) {
		return false
	}
	asked := c.vocabularyOf(y.accepts)
	if y.exact && cue.ItemNumbers(y.words) != nil {
		return (y.assents || cue.Confirms(y.words)) && !cue.Qualifies(y.words, nil)
	}
	saidYes := false
	for _, clause := range cue.Clauses(y.words) {
		said := c.readGist(y.turn, clause)
		switch {
		case !saidYes && cue.IsRemark(clause):
			// What comes before a yes does not take it back.
		case cue.Qualifies(clause, asked.words):
			return false
		case c.keepsTo(clause, said, asked):
			saidYes = saidYes || cue.Assent(clause) != nil || cue.Confirms(clause) || cue.Chooses(clause) || said.cites(asked.gist)
		case cue.Haggles(said.figures, asked.figures) && !has(clause, "will"):
			return false
		case saidYes && !has(clause, "will") && !cue.IsPleasantry(clause):
			return false
		}
	}
	return saidYes
}

// keepsTo reports a clause with nothing in it but a yes and the proposal's own words. A yes that names the proposal may add one.
func (c *checker) keepsTo(clause []prose.Word, said gist, asked vocabulary) bool {
	spare := 0
	if cue.Assent(clause) != nil && (said.topic.Shared(asked.topic) > 1 || cue.Repeat(said.figures, asked.figures) || cue.TakesAll(clause)) {
		spare = 1
	}
	return cue.Additions(clause, asked.words, c.names) <= spare && !said.givesOtherTerms(asked.gist) &&
		(!said.topic.OtherDeeds(asked.topic) || cue.Echo(said.figures, asked.figures) || slices.Contains(said.topic.Deeds, "price"))
}

// vocabulary is what some proposals say, and the words that an answer may take from them.
type vocabulary struct {
	gist
	words []prose.Word
}

func (c *checker) vocabularyOf(proposals []*row) vocabulary {
	var v vocabulary
	// Where several things were offered, the subject may name another.
	if len(keep(c.rowsIn(proposals[0].turn), func(r *row) bool { return cue.HasSum(c.figures(r.excerpt)) })) <= len(proposals) {
		v.words = prose.Words(c.thread.Subject)
	}
	for _, proposal := range proposals {
		v.gist, v.words = v.with(c.gistOf(proposal.excerpt)), append(v.words, proposal.words()...)
		if scope, ok := c.scopeOf(proposal); ok {
			v.words = append(v.words, scope.words()...)
		}
	}
	return v
}
