package verify

import (
	"slices"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
)

// yes is a row read as an answer.
type yes struct {
	*row
	// words and gist leave out any exception.
	words []prose.Word
	gist
	answer
	assents, bare bool
	// takesAll is true of "All fine" and "The rest is agreed".
	takesAll bool
	// excepted holds what "except…" leaves out. exceptsUnknown says that it names nothing that can be found.
	excepted       []*row
	exceptsUnknown bool
	// exceptsAPart says that it takes something out of the one proposal that it accepts.
	exceptsAPart bool
}

func (c *checker) readYes(r *row) yes {
	words, exception := cue.SplitException(r.words())
	y := yes{
		row: r, words: words, gist: c.readGist(r.turn, words), answer: c.answerOf(r.excerpt, words),
		assents: cue.Assent(words) != nil || cue.Chooses(words), bare: cue.IsBare(words, c.names), takesAll: cue.TakesAll(words),
	}
	if exception != nil && y.to != nil {
		y.excepted = c.named(r.turn, exception, y.to, c.rowsIn(y.to))
		y.exceptsUnknown = y.excepted == nil
		if c.exceptsOnlyAPart(r.turn, exception, y.answer) {
			y.excepted, y.exceptsUnknown, y.exceptsAPart = nil, false, true
		}
	}
	// An item that the message speaks of apart is no part of a yes to the whole.
	if y.to != nil && !y.exact {
		for _, sentence := range r.turn.itemsSetApart.get(r.turn.findItemsSetApart) {
			if !sentence.overlaps(r.excerpt) {
				y.excepted = append(y.excepted, c.numbered(y.to, cue.ItemNumbers(sentence.words()))...)
			}
		}
	}
	return y
}

// findItemsSetApart returns the sentences that give an item's number, and no plain yes to it.
func (t *turn) findItemsSetApart() []excerpt {
	return keep(slices.Collect(t.sentences()), func(sentence excerpt) bool {
		said := sentence.words()
		return cue.ItemNumbers(said) != nil && (cue.Assent(said) == nil || declines(said))
	})
}

// exceptsOnlyAPart reports a yes to one proposal whose exception names something other than that proposal's terms.
// The exception then travels in the yes itself.
func (c *checker) exceptsOnlyAPart(by *turn, exception []prose.Word, answered answer) bool {
	offers := keep(answered.rows, c.isOffer)
	if len(offers) != 1 || offers[0].isListed() && !answered.exact {
		return false
	}
	said := c.readGist(by, exception)
	return !said.hasTerms() && !cue.IsBare(exception, c.names) && !said.topic.Matches(c.topic(offers[0].excerpt))
}

// isWilling reports a yes, an undertaking, or plain terms such as "Friday, then". To speak of the same thing is not enough.
func (y yes) isWilling() bool {
	negated := cue.Negation(cue.WithoutAssent(y.words)) != nil
	return y.assents || cue.Confirms(y.words) || willing.In(y.words) && cue.Refusal(y.words) == nil || !negated && (y.hasTerms() || y.bare)
}

// isOnlyAYes reports words that mean nothing apart from the list that they answer.
func (y yes) isOnlyAYes() bool {
	return y.assents && cue.Undertaking(y.words) == nil && (y.bare || cue.ItemNumbers(y.words) != nil || y.takesAll && len(y.topic.Things) <= 2 && !y.hasTerms())
}

// named returns those of some rows that words pick out: by number, by day or sum, or by subject.
func (c *checker) named(by *turn, words []prose.Word, list *turn, rows []*row) []*row {
	if list != nil {
		if numbered := c.numbered(list, cue.ItemNumbers(words)); numbered != nil {
			return numbered
		}
	}
	said := c.readGist(by, words)
	if cited := keep(rows, func(r *row) bool { return said.cites(c.promiseOf(r).gist) }); cited != nil {
		return cited
	}
	fit := func(r *row) int {
		theirs := c.promiseOf(r)
		shared := said.topic.Shared(theirs.topic)
		if cue.Repeat(said.figures, theirs.figures) {
			shared += 2
		}
		return shared
	}
	best := 0
	for _, r := range rows {
		best = max(best, fit(r))
	}
	return keep(rows, func(r *row) bool { return best > 0 && fit(r) == best })
}

// evidentProposals returns what the mail's structure shows that a yes answers, whatever the engine said.
func (c *checker) evidentProposals(y yes) []*row {
	if cue.Assent(y.words) == nil || y.to == nil {
		return nil
	}
	offers := keep(y.rows, c.isOffer)
	if offers == nil && y.mayAccept != nil {
		// The last word in haggling is often put as a promise.
		offers = keep(y.rows, func(r *row) bool {
			return r.binds() && cue.Haggles(c.figures(r.excerpt), c.figures(y.mayAccept.excerpt))
		})
	}
	listed := keep(offers, (*row).isListed)
	switch {
	case y.exact && (cue.ItemNumbers(y.words) != nil || !y.isUnderQuotation() && y.listNumber() == 0):
		return y.rows
	case y.takesAll && len(listed) > 1:
		return listed
	case y.accepts != nil:
		return nil
	case y.hasTerms():
		// "5 June is fine" picks the one row that gives that day.
		cited := keep(y.rows, func(r *row) bool { return y.cites(c.gistOf(r.excerpt)) && (r.binds() || c.isOffer(r)) })
		if len(cited) == 1 && !has(y.words, "will") && len(cue.TopicOf(cue.WithoutAssent(y.words), c.names).Things) <= 1 {
			return cited
		}
		return nil
	case len(offers) != 1 || !y.exact && c.asksSomethingElse(offers[0]):
		return nil
	case y.bare:
		return offers
	}
	return nil
}

// asksSomethingElse reports another question in the offer's message, which a bare yes might answer.
func (c *checker) asksSomethingElse(offer *row) bool {
	questions := offer.turn.questions.get(func() []excerpt {
		return keep(slices.Collect(offer.turn.sentences()), func(sentence excerpt) bool {
			words := sentence.words()
			return cue.Question(words) != nil && !cue.IsTag(words, c.names) && cue.Enquiry(words) == nil
		})
	})
	return slices.ContainsFunc(questions, func(question excerpt) bool { return !question.overlaps(offer.excerpt) })
}

// isOneOfAChoice reports an offer that its message sets against another.
func (c *checker) isOneOfAChoice(offer *row) bool {
	offersChoice := offer.turn.offersChoice.get(func() bool {
		return slices.ContainsFunc(slices.Collect(offer.turn.sentences()), func(sentence excerpt) bool { return cue.OffersChoice(sentence.words()) })
	})
	return offersChoice && len(keep(c.rowsIn(offer.turn), c.isOffer)) > 1
}

// answersLetter reports a yes to the letter that the user sent, and to no new proposal.
func (c *checker) answersLetter(r *row) bool {
	if cue.Assent(r.words()) == nil && !cue.Confirms(r.words()) {
		return false
	}
	y := c.readYes(r)
	if y.to != nil && len(y.to.Letter) > 0 && !slices.ContainsFunc(c.rowsIn(y.to), c.isOffer) {
		return cue.Undertaking(y.words) == nil || y.bare
	}
	// The letter itself need not be in the thread.
	return y.takesAll && y.bare && slices.ContainsFunc(r.turn.passages, func(p *passage) bool { return cue.CitesLetter(p.analysed().allWords) })
}

// noteConfirmations marks the items of our letters that their readers called right.
func (c *checker) noteConfirmations() {
	if !slices.ContainsFunc(c.turns, func(t *turn) bool { return len(t.Letter) > 0 }) {
		return
	}
	for _, t := range c.turns {
		letter := c.repliedTo(t)
		if letter == nil || len(letter.Letter) == 0 || !c.isGenuine(t) {
			continue
		}
		for sentence := range t.sentences() {
			for _, r := range c.confirmedBy(sentence, letter) {
				r.confirmed = true
			}
		}
	}
}

func (c *checker) confirmedBy(sentence excerpt, letter *turn) []*row {
	words, exception := cue.SplitException(sentence.words())
	if !cue.Confirms(words) {
		return nil
	}
	all := c.letterRows(letter, func(int) bool { return true })
	if answered := c.answerOf(sentence, words); answered.exact {
		return answered.rows
	}
	if !cue.TakesAll(words) && !cue.IsBare(words, c.names) {
		return nil
	}
	// With a dispute that cannot be placed, nobody knows what "the rest" is.
	unplaced := slices.ContainsFunc(c.objectionsIn(sentence.turn), func(o *objection) bool { return o.against == nil })
	if unplaced || exception != nil && c.named(sentence.turn, exception, letter, all) == nil {
		return nil
	}
	return all
}
