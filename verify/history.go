package verify

import (
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
)

// addHistory says of each of a term's events what it did.
func (k *chronicler) addHistory(c *checker, t *term) {
	history := History{Term: c.publicTerm(t)}
	// standing is the last step that gave the term its terms, and dated the last that gave it a day.
	var standing, dated *step
	for i := range t.steps {
		s := &t.steps[i]
		history.Events = append(history.Events, k.eventOf[s.excerpt])
		what, about := c.deed(t, s, standing)
		e := &k.Events[k.eventOf[s.excerpt]]
		// Words that two terms share are called what the one that they state calls them.
		if e.What == "" || s.states() && evidence.StandsBeside(e.What) {
			e.What, e.About = what, nil
		}
		if about != nil && what == e.What && !slices.Contains(e.About, k.eventOf[about.excerpt]) {
			e.About = append(e.About, k.eventOf[about.excerpt])
		}
		if s.states() || s.kind == StepRequest {
			standing = s
		}
		if s.kind == StepRequest {
			e.Sought = isoDay(c.termsIn(s.excerpt).day)
		}
		if !s.states() || s.kind == StepProposal || s.row == nil || s.row.lapsed || s.row.due.IsZero() || what != e.What || what == evidence.Replied || len(s.row.accepts) > 1 {
			continue
		}
		e.Due, e.DueSettled = isoDay(s.row.due), s.row.dueSettled
		if dated != nil && !dated.row.due.Equal(s.row.due) && dated.row.changeProven && (what == evidence.Changed || what == evidence.Accepted) {
			e.WasDue = isoDay(dated.row.due)
			e.What = strings.Replace(what, evidence.Changed, evidence.Moved, 1)
		}
		dated = s
	}
	k.Histories = append(k.Histories, history)
}

func (s *step) states() bool {
	return s.kind == StepProposal || s.kind == StepStatement || s.kind == StepAcceptance || s.kind == StepChange
}

// deed returns what a step did, and the step that it did it to, if any.
func (c *checker) deed(t *term, s, standing *step) (string, *step) {
	stepOf := func(isWanted func(*row) bool) *step {
		for i := range slices.Backward(t.steps) {
			if other := &t.steps[i]; other.row != nil && s.follows(other.excerpt) && isWanted(other.row) {
				return other
			}
		}
		return nil
	}
	if s.kind == StepRequest {
		return verbOfRequest(s.words()), standing
	} else if !s.states() {
		return besideVerbs[s.kind], standing
	}
	answered := stepOf(func(r *row) bool {
		return slices.Contains(r.acceptedBy, s.row) && s.row.lapsed || slices.Contains(s.row.accepts, r) || slices.Contains(s.row.repliesTo, r)
	})
	changed := stepOf(func(r *row) bool { return r.replacedBy == s.row && r.changeProven })
	words := s.words()
	switch {
	case s.kind == StepAcceptance && answered != nil && c.isBetweenUs(s.turn, answered.turn) && !t.protests(s):
		return evidence.Accepted, answered
	case s.kind == StepChange && changed != nil:
		return evidence.Changed, changed
	case answered != nil:
		return evidence.Replied, answered
	case c.isNote(s.turn):
		return evidence.Wrote, nil // Nobody was promised or asked anything.
	case s.row.status == candidate.Proposed && prose.At(words, len(words)-1) == "?":
		return evidence.Asked, nil
	case s.row.status == candidate.Proposed:
		return evidence.Proposed, nil
	case s.row.binds() && s.row.hasOnlyFlags(flagChanged, flagUnreadLater) && cue.Undertaking(words) != nil:
		return evidence.Promised, nil
	}
	return evidence.Stated, nil
}

// verbOfRequest tells the asking for a change from the telling of one. Words that are plainly neither are only quoted.
func verbOfRequest(words []prose.Word) string {
	switch {
	case cue.Asks(words) || cue.Offer(words) != nil:
		return evidence.AskedToChange
	case cue.Hedge(words) == nil && cue.Request(words) == nil && (cue.MovesFrom(words) || cue.Change(words) != nil || cue.Undertaking(words) != nil):
		return evidence.Announced
	}
	return evidence.Wrote
}

var besideVerbs = map[StepKind]string{
	StepScope: evidence.Wrote, StepLater: evidence.Wrote,
	StepObjection: evidence.Objected, StepWithdrawal: evidence.Withdrew, StepDone: evidence.ReportedDone,
}

// protests reports a yes that comes with a protest, or with an objection to the term in the same message.
func (t *term) protests(yes *step) bool {
	return cue.DissentIn(yes.words()) == cue.Protest || slices.ContainsFunc(t.steps, func(s step) bool { return s.kind == StepObjection && s.turn == yes.turn })
}
