package verify

import (
	"fmt"
	"slices"

	"t2l/candidate"
	"t2l/internal/lang/cue"
)

// crossing is a sequel in one thread, and a promise in another that it bears on, or may.
type crossing struct {
	*sequel
	from *checker
	to   *standing
	// tied says that the words or a person showed it. Otherwise it is a question.
	tied bool
}

// key names a crossing in the answers that Join takes.
func (x crossing) key() string { return x.to.id + "=" + x.wordsID() }

// crosser finds the crossings among threads that have each been checked alone.
type crosser struct {
	answers map[string]bool
	// together reports two threads whose words may stand in one term.
	together  func(a, b *checker) bool
	promises  []*standing
	byRow     map[*row]*standing
	crossings []crossing
}

// gather finds the promises, and puts them in order of date.
func (x *crosser) gather(parts []*checker) {
	x.byRow = map[*row]*standing{}
	for _, c := range parts {
		for _, r := range keep(c.rows, c.isOpenToSequels) {
			p := c.standingOf(r)
			for _, old := range r.replaces {
				if earlier := x.byRow[old]; earlier != nil {
					p.inherit(earlier)
				}
			}
			x.promises, x.byRow[r] = append(x.promises, p), p
		}
	}
	slices.SortStableFunc(x.promises, func(a, b *standing) int { return a.turn.Date.Compare(b.turn.Date) })
}

// cross goes through the mail by date, so that a second slip finds the first in the promise's place.
func (x *crosser) cross(parts []*checker) {
	x.gather(parts)
	var sequels []crossing
	for _, c := range parts {
		for _, s := range c.sequels() {
			sequels = append(sequels, crossing{sequel: s, from: c})
		}
	}
	// Within a message, the sentence with the new terms speaks for those that lead up to it.
	rank := func(s crossing) int {
		if r := s.from.rowAt(s.excerpt); r != nil && s.hasTerms() && cue.Negation(s.words()) == nil {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(sequels, func(a, b crossing) int {
		if a.turn == b.turn {
			return rank(a) - rank(b)
		}
		return a.turn.Date.Compare(b.turn.Date)
	})
	for _, s := range sequels {
		x.place(s)
	}
}

// isOpenToSequels passes over a yes to a promise, for which that promise stands.
func (c *checker) isOpenToSequels(r *row) bool {
	_, settled := c.decisions.ReplacedBy[r.id]
	// "The tanks will not be ready for 27 March" can pass for a promise.
	if !r.ticked && r.status == candidate.Firm && cue.Negation(r.words()) != nil && !r.hasOnlyFlags(flagChanged, flagUnreadLater) {
		return false
	}
	return r.isPromise() && !r.lapsed && !r.planted && !settled && c.mayCross(r.turn) && !slices.ContainsFunc(r.accepts, (*row).isPromise)
}

// isPromise is false of words that an engine only half took for one, and that stand by the yes that they got.
func (r *row) isPromise() bool {
	return r.binds() && (r.acceptedBy == nil || r.flags == nil || !r.hasOnlyFlags(flagEngineDoubt, flagOffer))
}

// mostAsked is how many promises one sentence raises a question about.
const mostAsked = 3

// place ties a sequel to the one promise that it proves itself about, or else asks about those that it fits best.
func (x *crosser) place(s crossing) {
	best, bestLike := x.likeliest(s)
	if best == nil {
		return
	}
	clear := bestLike.proof == proven && !slices.ContainsFunc(best[1:], func(p *standing) bool { return !p.isTwinOf(best[0]) })
	if !clear && (s.isExplainedAtHome() || x.isAnothersSum(s, best)) {
		return
	}
	for _, p := range best[:min(len(best), mostAsked)] {
		s.to = p
		yes, answered := x.answers[s.key()]
		if p.home == s.from || answered && !yes || x.hasCrossed(s) {
			continue
		}
		s.tied = (clear || yes) && x.together(s.from, p.home)
		if s.isPartOf(p) {
			x.placePart(s, !clear)
		} else if s.tied {
			x.tie(s, !clear)
		}
		if s.tied || p.ticked {
			x.crossings = append(x.crossings, s)
		}
	}
}

// likeliest returns the promises that fit a sequel best, the latest first. Those of its own thread compete too.
func (x *crosser) likeliest(s crossing) (best []*standing, bestLike likeness) {
	end, _ := slices.BinarySearchFunc(x.promises, s, func(p *standing, s crossing) int { return p.turn.Date.Compare(s.turn.Date) })
	for _, p := range slices.Backward(x.promises[max(0, end-mostCompared):end]) {
		change := p.change()
		isGone := change != nil && change.turn.Date.Before(s.turn.Date)
		if isGone || p.home != s.from && p.home.isWithoutPrejudice() && !x.together(p.home, s.from) || !s.from.isBetweenTheSame(s.turn, p.turn) {
			continue
		}
		switch l := s.likenessTo(p); {
		case l.proof == disproven:
		case l.proof > bestLike.proof, l.proof == bestLike.proof && l.fit > bestLike.fit && !p.isTwinOf(best[0]):
			best, bestLike = []*standing{p}, l
		case l == bestLike, l.proof == bestLike.proof && p.isTwinOf(best[0]):
			best = append(best, p)
		}
	}
	return best, bestLike
}

// isBetweenTheSame reports that two parties each wrote or got both messages, and that no third wrote either.
func (c *checker) isBetweenTheSame(later, promise *turn) bool {
	if later.party == promise.party {
		return slices.ContainsFunc(promise.audience(), func(key string) bool { return key != promise.party && slices.Contains(later.audience(), key) })
	}
	return slices.Contains(promise.audience(), later.party) && slices.Contains(later.audience(), promise.party)
}

// isExplainedAtHome reports a sequel whose own thread has what it changes, refuses or fulfils.
func (x crossing) isExplainedAtHome() bool {
	return slices.ContainsFunc(x.from.rows, func(r *row) bool {
		isIt := func(e *excerpt) bool { return e != nil && e.turn == x.turn && e.overlaps(x.paragraph()) }
		return isIt(r.laterWords()) || isIt(r.done) || slices.ContainsFunc(r.objections, func(o *objection) bool { return isIt(&o.excerpt) })
	})
}

// hasCrossed reports that the message has had this effect on the promise already. Each objection counts.
func (x *crosser) hasCrossed(s crossing) bool {
	return slices.ContainsFunc(x.crossings[max(0, len(x.crossings)-mostRecalled):], func(other crossing) bool {
		return other.turn == s.turn && other.to == s.to && other.effect == s.effect && (s.effect != objects || !s.from.isPlainObjection(s.sequel))
	})
}

func (c *checker) isPlainObjection(s *sequel) bool { return s.outspoken && s.hasTerms() }

func (x *crosser) tie(s crossing, byPerson bool) {
	r := s.to.row
	switch {
	case s.from.isDismissed(s.excerpt) && s.from.rowAt(s.excerpt) == nil:
	case s.effect == fulfils:
		r.done = &s.excerpt
	case s.effect == objects:
		s.from.objectTo(r, s.excerpt, byPerson)
	default:
		x.change(s, byPerson)
	}
}

func (c *checker) objectTo(r *row, words excerpt, byPerson bool) {
	at := slices.IndexFunc(c.objections, func(o *objection) bool { return o.excerpt == words })
	if at < 0 {
		return // A person took the words away.
	}
	o := c.objections[at]
	o.against, o.named, o.byPerson, r.objections = append(o.against, r), true, byPerson, append(r.objections, o)
	c.objectionsTo[r.turn] = append(c.objectionsTo[r.turn], o)
}

// change does what the same words would do in the promise's own thread.
func (x *crosser) change(s crossing, byPerson bool) {
	r, next := s.to.row, s.from.rowAt(s.excerpt)
	accepted := next != nil && !next.isPromise() && next.acceptedBy != nil
	if accepted {
		next = next.acceptedBy[0]
	}
	unlinked := slices.Contains(s.from.decisions.Unlink, r.id)
	switch {
	case unlinked && (r.unchangedBy == nil || r.unchangedBy.turn == s.turn):
		r.unchangedBy = &s.excerpt
	case !accepted && !s.to.isOwedBy(s.turn.party):
		r.beside = append(r.beside, s.excerpt)
	case next != nil && next.isRequest():
		r.requests = append(r.requests, next)
	case next == nil || !next.binds() || !s.hasTerms() || cue.Negation(s.words()) != nil && s.day.IsZero() || len(r.accepts) > 1 || unlinked || next.hasFlag(flagHedged):
		if r.status == candidate.Firm && (r.doubtedBy == nil || s.hasTerms() && !s.cites(s.to.gist)) {
			r.doubt(s.excerpt)
			s.to.past = s.to.past.with(s.gist)
		}
	default:
		r.giveWayTo(next, byPerson)
		for heir := next; x.byRow[heir] != nil; heir = heir.replacedBy {
			x.byRow[heir].inherit(s.to)
		}
	}
}

// giveWayTo puts next after the row, and before any change that the row's own thread made later still.
func (r *row) giveWayTo(next *row, byPerson bool) {
	if later := r.replacedBy; later != nil && later != next {
		later.replaces = keep(later.replaces, func(old *row) bool { return old != r })
		if next.change() == nil && later.turn.Date.After(next.turn.Date) {
			next.status, next.replacedBy, next.changeProven = candidate.Superseded, later, r.changeProven
			later.replaces = append(later.replaces, next)
		}
	}
	if r.withdrawal != nil && next.change() == nil {
		next.status, next.withdrawal, next.changeProven = candidate.Superseded, r.withdrawal, r.changeProven
	}
	// What its own thread has since said of the promise goes for the new terms too.
	if r.doubtedBy != nil && r.doubtedBy.turn.Date.After(next.turn.Date) && next.status == candidate.Firm {
		next.doubt(*r.doubtedBy)
	}
	if next.done == nil {
		next.done = r.done
	}
	r.supersede(next)
	r.withdrawal, r.unsettled, r.linkedByPerson, next.replaces = nil, "", byPerson, append(next.replaces, r)
}

// rowAt returns the row that holds some words, or nil.
func (c *checker) rowAt(words excerpt) *row {
	at := slices.IndexFunc(c.rows, func(r *row) bool { return r.overlaps(words) })
	if at < 0 {
		return nil
	}
	return c.rows[at]
}

func (x crossing) question() Question {
	verb := map[effect]string{changes: "change %s", objects: "object to %s", fulfils: "show that %s was done"}[x.effect]
	if x.isPartOf(x.to) {
		verb = "show that a part of %s was done"
	}
	q := Question{"bears", x.to.id, x.wordsID(), fmt.Sprintf("Does %s, in the thread “%s”, "+verb+"?", x.cited(), x.from.thread.Subject, x.to.cited())}
	if x.from.isWithoutPrejudice() && !x.to.home.isWithoutPrejudice() {
		q.Code, q.Text = "reserved", q.Text+" That thread is without prejudice, so no open letter quotes it."
	}
	return q
}
