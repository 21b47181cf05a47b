package verify

import (
	"math"
	"slices"

	"t2l/candidate"
	"t2l/internal/lang/cue"
)

// News of a part paid or delivered ends no promise, but stands beside it, so that nobody is chased for the whole.

// fallsShortOf reports news of a smaller sum, or of fewer things, than were owed. "£1,500 of the £3,600" gives both.
func (g gist) fallsShortOf(owed gist) bool {
	return slices.ContainsFunc(g.figures, func(said cue.Figure) bool {
		isMore := func(whole cue.Figure) bool {
			counts := said.Unit != cue.Money && slices.Contains(owed.topic.Things, whole.Unit) &&
				(said.Unit == "" && slices.Contains(g.figures, whole) || slices.Contains(owed.topic.Things, said.Unit))
			return whole.Value > said.Value && (counts || said.Unit == cue.Money && whole.Unit == cue.Money)
		}
		return !cue.Repeat([]cue.Figure{said}, owed.figures) && slices.ContainsFunc(slices.Concat(owed.figures, g.figures), isMore)
	})
}

// isPartOf reports what may be news of less than the whole of a promise, if it is about that promise at all.
func (s *sequel) isPartOf(p *standing) bool {
	goesOnToRest := s.share != nil && len(s.share) < len(s.words()) && !cue.Echo(cue.Sums(s.news.figures), p.figures)
	return s.effect == fulfils && (goesOnToRest || s.isSurelyPartOf(p))
}

// isSurelyPartOf is false of "I have paid the deposit, and will pay the rest", which may be all that was promised.
func (s *sequel) isSurelyPartOf(p *standing) bool {
	return s.news.fallsShortOf(p.gist) || cue.IsShareOf(s.share, p.words())
}

// findParts does for one thread alone what crossings do between two.
func (c *checker) findParts() {
	var news []crossing
	for _, t := range keep(c.turns, c.mayCross) {
		if len(c.rows) == 0 || t.order <= c.rows[0].turn.order {
			continue
		}
		for sentence := range t.sentences() {
			if words := sentence.words(); !cue.Performance(words) && !cue.Receipt(words) {
				continue
			}
			if s := c.readSequel(sentence); s != nil && s.effect == fulfils && (s.share != nil || s.figures != nil) {
				news = append(news, crossing{sequel: s, from: c})
			}
		}
	}
	if news == nil {
		return
	}
	x := crosser{together: func(_, _ *checker) bool { return true }}
	x.gather([]*checker{c})
	for _, s := range news {
		best, like := x.likeliest(s)
		if best == nil || s.isExplainedAtHome() && like.proof != proven || x.isAnothersSum(s, best) {
			continue
		}
		s.tied = like.proof == proven && len(best) == 1
		for _, p := range keep(best[:min(len(best), mostAsked)], s.isPartOf) {
			s.to = p
			x.placePart(s, false)
		}
	}
	c.dropDeadAcceptances()
}

func (p *standing) isPayment() bool { return slices.Contains(p.topic.Deeds, "pay") }

// pays reports news of money paid or received, where the promise is to pay.
func (s *sequel) pays(p *standing) bool {
	return p.isPayment() && (slices.Contains(s.topic.Deeds, "pay") || cue.HasMoney(s.figures) && cue.Receipt(s.words()) && !slices.Contains(s.topic.Deeds, "invoice") && s.bare)
}

// likenessOfPart is proven by the promise's subject with its day, sum or order. Any smaller payment that is for nothing else is a question.
func (s *sequel) likenessOfPart(p *standing) likeness {
	latest := p.turn.Date
	if p.day.After(latest) {
		latest = p.day
	}
	order, timely := s.marks.SameReference(p.marks), s.turn.Date.Before(latest.Add(liveFor))
	cites := order || s.citesDayOf(p) || timely && cue.Echo(cue.Sums(s.recalled.figures), cue.Sums(p.past.figures))
	named, mayBe := s.matter.Is(p.matter) && p.home.newsTopic(s.words()).Reports(p.topic), false
	if s.pays(p) {
		named = s.bare || s.matter.Shared(p.around) > 0
		mayBe = !has(s.words(), "for")
	}
	l := likeness{fit: s.matter.Shared(p.matter)}
	switch {
	case s.marks.GoBeyond(p.marks) && !cites, s.topic.Contrasts(p.topic) && !cites:
	case named && cites && !s.marks.GoBeyond(p.marks) && !s.topic.Contrasts(p.topic):
		l.proof = proven
	case (named || mayBe) && (timely || cites):
		l.proof = unproven
	}
	return l
}

// isAnothersSum reports that what seems a part of these promises is the whole of another.
func (x *crosser) isAnothersSum(s crossing, likeliest []*standing) bool {
	return s.share == nil && s.isPartOf(likeliest[0]) && slices.ContainsFunc(x.promises, func(p *standing) bool {
		return !slices.Contains(likeliest, p) && p.turn.Date.Before(s.turn.Date) && s.pays(p) && !s.fallsShortOf(p.gist) && cue.Echo(cue.Sums(s.figures), p.figures)
	})
}

// placePart quotes the news beside the promise even while that is a question, since nothing is claimed of it.
// A promise of the rest takes the place of the whole where both links are shown, and otherwise stands beside it too.
func (x *crosser) placePart(s crossing, byPerson bool) {
	if !x.together(s.from, s.to.home) || s.from.isDismissed(s.excerpt) {
		return
	}
	s.to.parts = slices.Concat(s.to.parts, []excerpt{s.excerpt}, s.receipts())
	rest := s.from.remainderAfter(s)
	if rest == nil {
		return
	}
	restated := crossing{sequel: &sequel{excerpt: rest.excerpt, gist: s.from.termsIn(rest.excerpt), effect: changes}, from: s.from, to: s.to}
	yes, answered := x.answers[restated.key()]
	_, settled := s.from.decisions.ReplacedBy[s.to.id]
	if answered && !yes || settled || slices.Contains(s.from.decisions.Unlink, s.to.id) || s.to.change() != nil {
		return
	}
	restated.tied = yes || s.tied && s.isSurelyPartOf(s.to) && s.addsUpWith(rest) && len(s.to.accepts) <= 1 && !rest.hasFlag(flagHedged)
	// One sentence that gives both needs only one question.
	if s.tied || restated.key() != s.key() {
		x.crossings = append(x.crossings, restated)
	}
	if !restated.tied {
		s.to.parts = append(s.to.parts, rest.excerpt)
		if s.from == s.to.home {
			s.to.mayGiveWayTo = &rest.excerpt
		}
		return
	}
	s.to.giveWayTo(rest, byPerson || yes)
	if heir := x.byRow[rest]; heir != nil {
		heir.inherit(s.to)
	}
}

// receipts returns the words with which a reply says that the same sum came.
func (x crossing) receipts() (found []excerpt) {
	paid := notIn(cue.Sums(x.figures), x.to.figures)
	for _, t := range x.from.turns[x.turn.order+1:] {
		if x.from.repliedTo(t) != x.turn || !x.from.mayCross(t) {
			continue
		}
		for sentence := range t.sentences() {
			if cue.Receipt(sentence.words()) && cue.Echo(x.from.figures(sentence), paid) && !x.from.isDismissed(sentence) {
				found = append(found, sentence)
			}
		}
	}
	return found
}

// remainderAfter returns the debtor's promise of "the rest", in the same message or in the reply to it.
func (c *checker) remainderAfter(s crossing) *row {
	at := slices.IndexFunc(c.rows, func(r *row) bool {
		isNext := r.turn == s.turn && (r.overlaps(s.paragraph()) || r.follows(s.excerpt)) || c.repliedTo(r.turn) == s.turn
		owed := c.gistOf(r.excerpt)
		isAlike := !owed.topic.OtherDeeds(s.to.topic) || s.to.isPayment() && cue.HasMoney(owed.figures)
		return isNext && isAlike && (r.status == candidate.Firm || r.change() != nil) && !r.planted && s.to.isOwedBy(r.turn.party) && cue.NamesRemainder(r.words())
	})
	if at < 0 {
		return nil
	}
	return c.rows[at]
}

// addsUpWith reports a remainder that is of no other thing, and whose figure, if it has one, makes up the whole.
func (x crossing) addsUpWith(rest *row) bool {
	words := rest.words()
	if rest.overlaps(x.excerpt) && x.share != nil {
		words = x.words()[len(x.share):]
	}
	left, heads := x.from.readGist(x.turn, words), cue.MatterOf(cue.WithoutRemainder(words), x.from.names)
	if left.figures == nil {
		return heads.Heads == nil || heads.Is(x.to.matter)
	}
	return slices.ContainsFunc(x.news.figures, func(part cue.Figure) bool {
		whole := cue.Figure{Value: math.Round((part.Value+left.figures[0].Value)*100) / 100}
		return cue.Repeat([]cue.Figure{whole}, x.to.figures)
	})
}
