package verify

import (
	"slices"
	"time"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/prose"
)

// effect is what a sequel would do to a promise.
type effect int

const (
	changes effect = iota + 1
	objects
	fulfils
)

// sequel is a sentence that says that something is changed, refused or done, and so may bear on another thread.
type sequel struct {
	excerpt
	gist
	effect effect
	// matter is what the sentence is about, or its pronoun stands for. around adds the sentences before and the subject line.
	matter, around cue.Matter
	marks          cue.Marks
	// recalled holds the days and sums that the sentence, or its lead-up, may give as the old terms.
	recalled gist
	// outspoken says that the words themselves tell of their effect, and do not only apologise or demur.
	outspoken bool
	// bare says that the sentence itself names no thing.
	bare bool
	// share holds the words that tell of a part done, such as "half" or "some of", up to what is still to come.
	share []prose.Word
	// news is the gist of those words, or else of the sentence.
	news gist
}

// leadUp is how many sentences before a sequel can give its subject and the old terms.
const leadUp = 2

// mayCross reports a message whose words can bear on another thread's, or be borne on.
func (c *checker) mayCross(t *turn) bool {
	return !t.Hearsay() && !t.Automatic && !t.Bulk && !t.Date.IsZero() && c.isGenuine(t) &&
		slices.ContainsFunc(t.audience(), func(key string) bool { return key != t.party })
}

// sequels returns those of the thread, in the order written.
func (c *checker) sequels() []*sequel {
	var found []*sequel
	for _, t := range keep(c.turns, c.mayCross) {
		for sentence := range t.sentences() {
			if s := c.readSequel(sentence); s != nil {
				found = append(found, s)
			}
		}
	}
	return found
}

func (c *checker) readSequel(sentence excerpt) *sequel {
	s, before := &sequel{excerpt: sentence}, sentence.leadUp()
	s.effect, s.outspoken = c.effectOf(sentence, before)
	if s.effect != objects {
		s.share = cue.ShareDone(sentence.words())
	}
	if s.share != nil {
		s.effect = fulfils
	}
	if s.effect == 0 || sentence.isUnsure() || slices.ContainsFunc(before, excerpt.isUnsure) || cue.Injection(sentence.paragraph().words()) != nil {
		return nil
	}
	s.gist, s.matter, s.marks = c.termsIn(sentence), c.matterOf(sentence), c.marksAt(sentence)
	s.news = s.gist
	if s.share != nil {
		s.news = c.readGist(sentence.turn, s.share)
	}
	s.recalled, s.around, s.bare = s.gist, s.matter, s.matter.Heads == nil
	refers := s.bare || cue.HasPronoun(sentence.words()) && len(s.matter.Heads) == 1
	for _, earlier := range before {
		matter, words := c.matterOf(earlier), earlier.words()
		s.around = s.around.With(matter)
		if refers && matter.Heads != nil {
			s.matter, refers = s.matter.With(matter), false
		}
		// "The tanks went on 13 March" recalls no day that is about to move.
		if s.effect == fulfils || !cue.IsNews(words) && !cue.Reaffirms(words) && (!cue.Receipt(words) || cue.IsUnfinished(words)) {
			s.recalled = s.recalled.with(c.termsIn(earlier))
		}
	}
	heading := cue.MatterOf(prose.Words(sentence.turn.Subject), c.names)
	s.around = s.around.With(heading)
	if refers {
		s.matter = s.matter.With(heading)
	}
	return s
}

// leadUp returns the sentences just before, the nearest first. Only the nearest may be in another paragraph.
func (e excerpt) leadUp() []excerpt {
	var before []excerpt
	first, _ := e.sentenceRange()
	for i := first - 1; i >= max(0, first-leadUp) && (i == first-1 || e.sentence(i).overlaps(e.sentence(i+1).paragraph())); i-- {
		before = append(before, e.sentence(i))
	}
	return before
}

func (c *checker) effectOf(sentence excerpt, before []excerpt) (_ effect, outspoken bool) {
	words := sentence.words()
	dissent := cue.DissentIn(words)
	tellsOfChange := func(e excerpt) bool {
		said := e.words()
		return cue.Change(said) != nil || cue.Replacement(said) != nil ||
			cue.MovesFrom(said) && c.gistOf(e).hasTerms() || cue.Negation(said) != nil && len(c.gistOf(e).days) > 0
	}
	leadsToChange := func(e excerpt) bool { return tellsOfChange(e) || cue.Recalls(e.words()) && c.gistOf(e).hasTerms() }
	// "As promised" alone tells of nothing done.
	news := cue.WithoutReaffirming(words)
	isDone := (cue.Performance(news) || cue.Receipt(news)) && !cue.IsUnfinished(words) && cue.Undertaking(words) == nil
	switch {
	case cue.Reaffirms(words) && !isDone:
		return 0, false
	case dissent >= cue.Refusing, dissent == cue.Demurring && cue.Change(words) == nil && cue.Undertaking(words) == nil:
		return objects, dissent >= cue.Refusing
	case isDone:
		return fulfils, !cue.IsOnlyAPart(words, nil)
	case tellsOfChange(sentence):
		return changes, true
	case !announcesChange(sentence) && !slices.ContainsFunc(before, leadsToChange) || !c.gistOf(sentence).hasTerms():
		return 0, false
	}
	return changes, slices.ContainsFunc(before, leadsToChange)
}

// termsIn is gistOf with a day for each date that could be one. "From 13 March to 27 March" fixes no day of an act, but cites the first.
func (c *checker) termsIn(e excerpt) gist {
	g, words := c.gistOf(e), e.words()
	g.days = slices.Clone(g.days)
	for i, mention := range g.days {
		first := slices.IndexFunc(words, func(word prose.Word) bool { return word.Overlaps(mention.Span) })
		alone := c.findDays(e.turn, excerpt{e.passage, mention.Span}.words())
		if mention.Day.IsZero() && len(alone) == 1 {
			g.days[i].Day = alone[0].Day
		}
		g.days[i].Aside = mention.Aside || len(g.days) > 1 && prose.At(words, first-1) == "from"
	}
	if standing := keep(g.days, func(m dates.Mention) bool { return !m.Aside }); g.day.IsZero() && len(standing) == 1 {
		g.day = standing[0].Day
	}
	return g
}

func (c *checker) matterOf(e excerpt) cue.Matter { return cue.MatterOf(e.words(), c.names) }

// marksReach is how many sentences back the order or stage that they speak of is sought.
const marksReach = 12

// marksAt takes each kind of mark from the nearest words that have it: these, those before, the subject line, and the thread.
func (c *checker) marksAt(e excerpt) cue.Marks {
	marks := cue.MarksIn(e.words(), e.turn.Date)
	first, _ := e.sentenceRange()
	for i := first - 1; i >= max(0, first-marksReach); i-- {
		marks = marks.Over(cue.MarksIn(e.sentence(i).words(), e.turn.Date))
	}
	return marks.Over(cue.MarksIn(prose.Words(e.turn.Subject), e.turn.Date)).Over(c.references())
}

// references returns the numbers of the documents that the thread names anywhere.
func (c *checker) references() cue.Marks {
	if c.documents != nil {
		return c.documents
	}
	c.documents = cue.Marks{}
	for _, t := range keep(c.turns, c.mayCross) {
		for _, p := range t.passages {
			for kind, numbers := range cue.MarksIn(p.analysed().allWords, time.Time{}) {
				if cue.IsReference(kind) {
					c.documents[kind] = slices.Compact(slices.Sorted(slices.Values(append(numbers, c.documents[kind]...))))
				}
			}
		}
	}
	return c.documents
}
