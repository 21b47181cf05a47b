package feature

import (
	wording "t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// Clause is a run of a sentence's words, from From up to To. Often it is all of them.
type Clause struct {
	*Sentence
	From, To int
}

// Whole returns the sentence as one clause.
func (s *Sentence) Whole() Clause { return Clause{s, 0, len(s.Words)} }

// Joint is the marks and conjunction, from From up to To, at which a sentence might be cut.
type Joint struct{ From, To int }

var conjunctions = english.Set("clause conjunctions")

// Joints lists the places where a sentence might be cut.
func (s *Sentence) Joints() []Joint {
	var joints []Joint
	for i := 1; i < len(s.Words); i++ {
		next := i
		for prose.IsPause(s.Words, next) {
			next++
		}
		if conjunctions[prose.At(s.Words, next)] {
			next++
		}
		if next > i && next+1 < len(s.Words) {
			joints = append(joints, Joint{i, next})
			i = next
		}
	}
	return joints
}

// Cut splits a sentence at some of its joints.
func (s *Sentence) Cut(joints []Joint) []Clause {
	clauses := make([]Clause, 0, len(joints)+1)
	from := 0
	for _, joint := range joints {
		clauses = append(clauses, Clause{s, from, joint.From})
		from = joint.To
	}
	return append(clauses, Clause{s, from, len(s.Words)})
}

// Place returns where the clause stands in its passage.
func (c Clause) Place() prose.Span {
	return prose.Span{Start: c.Start + c.Words[c.From].Start, End: c.Start + c.Words[c.To-1].End}
}

// Quote returns the clause as a reader sees it.
func (c Clause) Quote() string { return prose.Collapse(c.Place().Of(c.Passage.Text)) }

// IsQuestion reports whether the clause's sentence ends in a question mark.
func (c Clause) IsQuestion() bool { return c.Words[len(c.Words)-1].Text == "?" }

var firstPersonFuture = english.Phrases("first person future")

// IsExplicit reports whether the sender says in so many words that they will act.
func (c Clause) IsExplicit() bool { return firstPersonFuture.In(c.Words[c.From:c.To]) }

// FollowsAHandOver reports the joint in "Send me the forms and I will sign them", which the checks let each half stand without.
func (s *Sentence) FollowsAHandOver(joint Joint) bool {
	return firstPersonFuture.MatchAt(s.Words, joint.To) > joint.To && wording.AsksForAHandOver(s.Words[:joint.From])
}

// Grams appends the keys of the clause's words and word patterns, for the linear model.
func (c Clause) Grams(keys []uint32) []uint32 {
	const reach = 6
	tokens := c.Tokens[c.From:c.To]
	length := uint32(min(len(tokens)/3, 8))
	keys = append(keys, mix('l', length), mix('L', mix(length, c.setting())), mix('S', mix(tokens[0].Kind, c.setting())),
		mix('z', mix(tokens[0].Kind, c.Tokens[len(c.Tokens)-1].Kind)))
	previous, beforeThat := Token{Form: '^', Kind: '^'}, Token{}
	for i, token := range tokens {
		keys = append(keys,
			mix('w', token.Form),
			mix('k', token.Kind),
			mix(mix('b', previous.Form), token.Form),
			mix(mix('B', previous.Kind), token.Kind),
			mix(mix(mix('T', beforeThat.Kind), previous.Kind), token.Kind))
		if previous.Cue != 0 || beforeThat.Cue != 0 {
			keys = append(keys, mix(mix(mix('t', beforeThat.Form), previous.Form), token.Form))
		}
		if token.Cue != 0 || token.role != plain {
			for _, earlier := range tokens[max(0, i-reach):max(0, i-1)] {
				if earlier.Cue != 0 || earlier.role != plain {
					keys = append(keys, mix(mix('s', earlier.Kind), token.Kind))
				}
			}
		}
		previous, beforeThat = token, previous
	}
	// The rest of the sentence can hedge or report a clause.
	for i, token := range c.Tokens {
		if token.Cue != 0 && (i < c.From || i >= c.To) {
			keys = append(keys, mix(uint32('o'+truth(i < c.From)), token.Cue))
		}
	}
	return keys
}
