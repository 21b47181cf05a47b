package verify

import (
	"slices"
	"time"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/prose"
)

// standing is a promise as words in another thread can know it.
type standing struct {
	promise
	home *checker
	// matter is what its words are about. around adds its thread's subject line.
	matter, around cue.Matter
	marks          cue.Marks
	// past holds each day and sum that it has had.
	past gist
}

func (c *checker) standingOf(r *row) *standing {
	p := &standing{promise: c.promiseOf(r), home: c, marks: c.marksAt(r.excerpt)}
	said := []excerpt{r.excerpt}
	for _, proposal := range r.accepts {
		said, p.marks = append(said, proposal.excerpt), p.marks.Over(c.marksAt(proposal.excerpt))
	}
	if scope, ok := c.scopeOf(r); ok {
		said = append(said, scope)
	}
	for _, words := range said {
		p.matter, p.past = p.matter.With(c.matterOf(words)), p.past.with(c.termsIn(words))
	}
	p.past.days = append(p.past.days, dates.Mention{Day: p.day})
	p.around = p.matter.With(cue.MatterOf(prose.Words(r.turn.Subject), c.names))
	if p.matter.Heads == nil {
		p.matter = p.around
	}
	return p
}

// inherit gives a promise the subject, numbers and old terms of the one that it replaced.
func (p *standing) inherit(old *standing) {
	p.matter, p.around, p.marks, p.past = p.matter.With(old.matter), p.around.With(old.around), p.marks.Over(old.marks), p.past.with(old.past)
	p.topic = p.topic.With(old.topic)
}

// likeness is how far a sequel shows that it is about a promise.
type likeness struct {
	proof proof
	// fit chooses between promises with the same proof.
	fit int
}

// liveFor is how long after it was made a promise with no day can be meant by words that do not cite it.
const liveFor = 13 * week

// likenessTo is proven where the sequel says what it does, and names the promise's subject and its day, sum or order.
func (s *sequel) likenessTo(p *standing) likeness {
	if s.marks.Conflict(p.marks.Over(p.months())) || !s.suits(p) {
		return likeness{}
	}
	if s.isPartOf(p) {
		return s.likenessOfPart(p)
	}
	timely := s.turn.Date.Before(p.day.Add(farthestMove)) || p.day.IsZero() && s.turn.Date.Before(p.turn.Date.Add(liveFor))
	day, order := s.citesDayOf(p), s.marks.SameReference(p.marks)
	// The same sum comes round each month.
	sum := cue.Echo(cue.Sums(s.recalled.figures), cue.Sums(p.past.figures)) && (timely || order)
	named := s.matter.Is(p.matter) || sum && s.bare && s.effect == fulfils && p.isPayment() && (order || day || cue.NamesRemainder(p.words())) || sum && s.matter.Is(p.around) || order && (s.bare && sum || s.matter.Heads == nil && day)
	near := s.around.Shared(p.around) > 0 || s.matter.Heads == nil
	// "The remaining £2,100" is the whole of a promise to pay what remains.
	outspoken := s.outspoken || s.effect == fulfils && !cue.IsOnlyAPart(s.words(), p.words())
	apart := s.marks.GoBeyond(p.marks) || s.topic.Contrasts(p.topic) || s.effect == changes && cue.Adds(s.words()) && cue.Replacement(s.words()) == nil
	l := likeness{fit: s.matter.Shared(p.matter)}
	for weight, holds := range map[int]bool{32: day || sum, 16: named, 8: order} {
		if holds {
			l.fit += weight
		}
	}
	switch {
	case named && !apart && (outspoken && (day || sum || order) || s.effect == objects && (day || sum)):
		l.proof = proven
	case (day || sum) && (named || near && s.effect != fulfils), sum && order:
		l.proof = unproven
	case !order && slices.ContainsFunc(s.days, func(m dates.Mention) bool { return m.Aside && m.Form == dates.Calendar }) && s.effect == changes:
		// The words name an old day, and it is not this promise's.
	case !apart && (outspoken || order) && (named && (timely || order) || order && s.matter.Heads == nil):
		l.proof = unproven
	}
	return l
}

// months are those that "the March order" can be, for a promise that names none.
func (p *standing) months() cue.Marks {
	months := []string{p.turn.Date.Month().String()}
	if !p.day.IsZero() {
		months = append(months, p.day.Month().String())
	}
	slices.Sort(months)
	return cue.Marks{cue.MonthMark: months}
}

// suits reports that the sequel could have its effect on such a promise, from such a writer.
func (s *sequel) suits(p *standing) bool {
	words, own := s.words(), p.isOwedBy(s.turn.party)
	switch {
	case s.effect == objects:
		otherKind := cue.HasMoney(s.figures) && !cue.HasSum(p.past.figures) || !s.day.IsZero() && p.day.IsZero() && len(p.days) == 0
		return !otherKind && (p.turn.party != s.turn.party || p.accepts != nil)
	case p.done != nil && p.done.turn.Date.Before(s.turn.Date):
		return false
	case s.effect == fulfils:
		isNews := own && cue.Performance(cue.WithoutReaffirming(words)) || !own && cue.Receipt(words)
		return isNews && (s.isPartOf(p) || !cue.IsUnfinished(words) && s.reports(p) && p.home.isWhollyDone(p.row, s.excerpt))
	case s.topic.OtherDeeds(p.topic) && (slices.Contains(s.topic.Deeds, "pay") || slices.Contains(p.topic.Deeds, "pay") || slices.Contains(s.topic.Deeds, "invoice")):
		return false
	}
	newSum := cue.Conflict(notIn(cue.Sums(s.figures), p.past.figures), cue.Sums(p.figures))
	newDay := !s.day.IsZero() && !s.day.Equal(p.day) && (len(p.days) > 0 || !p.day.IsZero())
	// With no new terms, the words can only put off or cancel it.
	noTerms := (s.day.IsZero() || s.day.Equal(p.day) && cue.Negation(words) != nil) && cue.Sums(notIn(s.figures, p.past.figures)) == nil
	return newSum || newDay || noTerms && (cue.Change(words) != nil && !cue.IsWeakChange(words) || cue.Negation(words) != nil)
}

// reports is true of news of the promised thing, or of the promised sum paid.
func (s *sequel) reports(p *standing) bool {
	return p.home.newsTopic(s.words()).Reports(p.topic) || s.pays(p) && cue.Echo(cue.Sums(s.figures), p.figures)
}

// isOwedBy reports that a party made the promise, or the offer that it accepts.
func (p *standing) isOwedBy(party string) bool {
	return p.turn.party == party || slices.ContainsFunc(p.accepts, func(offer *row) bool { return offer.turn.party == party && !cue.Asks(offer.words()) })
}

// citesDayOf reports a day that the promise has had. A new day that happens to be one is no citation.
func (s *sequel) citesDayOf(p *standing) bool {
	return slices.ContainsFunc(s.recalled.days, func(said dates.Mention) bool {
		isNew := s.effect == changes && said.Day.Equal(s.day) && !said.Aside && cue.Negation(s.words()) == nil
		return !isNew && slices.ContainsFunc(p.past.days, func(had dates.Mention) bool { return s.means(said, had.Day) })
	})
}

// means allows that "13 March" or "the 13th", once it has passed, is read as the next one.
func (s *sequel) means(said dates.Mention, day time.Time) bool {
	if said.Day.IsZero() || day.IsZero() {
		return false
	}
	gap := s.turn.Date.Sub(day).Abs()
	return said.Day.Equal(day) || said.Day.Day() == day.Day() &&
		(said.Form == dates.DayOfMonth && gap < 3*week || said.Day.Month() == day.Month() && gap < liveFor)
}

// isTwinOf reports the same promise, made twice.
func (p *standing) isTwinOf(other *standing) bool {
	return p.matter.Is(other.matter) && !p.topic.Contrasts(other.topic) && !p.topic.OtherDeeds(other.topic) && !p.marks.Conflict(other.marks) &&
		!p.day.IsZero() && p.day.Equal(other.day) && !cue.Conflict(p.figures, other.figures)
}
