package verify

import (
	"slices"
	"time"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/prose"
)

// gist is what some words are about, and on which terms.
type gist struct {
	topic cue.Topic
	// figures are the numbers that are no part of a date.
	figures []cue.Figure
	days    []dates.Mention
	// day is the one day that the words leave standing, or zero.
	day time.Time
}

func (c *checker) gistOf(e excerpt) gist {
	g, known := c.gists[e]
	if !known {
		g = c.readGist(e.turn, e.words())
		if entry, ok := e.entry(); ok && entry.Cells != nil {
			g = c.withDayOfRow(g, e.passage, entry)
		}
		c.gists[e] = g
	}
	return g
}

func (c *checker) readGist(t *turn, words []prose.Word) gist {
	days := c.findDays(t, words)
	var spans []prose.Span
	for _, mention := range days {
		spans = append(spans, mention.Span)
	}
	due, _ := dates.Due(days)
	return gist{cue.TopicOf(words, c.names), cue.Figures(words, spans), days, due.Day}
}

func (c *checker) topic(e excerpt) cue.Topic      { return c.gistOf(e).topic }
func (c *checker) figures(e excerpt) []cue.Figure { return c.gistOf(e).figures }

// with adds what g leaves to be understood from other words, such as the proposal behind a yes.
func (g gist) with(other gist) gist {
	g.topic = g.topic.With(other.topic)
	g.figures, g.days = slices.Concat(g.figures, other.figures), slices.Concat(g.days, other.days)
	if g.day.IsZero() {
		g.day = other.day
	}
	return g
}

func (g gist) namesNoThing() bool { return len(g.topic.Things) == 0 }

func (g gist) hasTerms() bool { return len(g.days)+len(g.figures) > 0 }

// mentions returns the words that name the day. "The 16th" and "Thursday" can be short for it.
func (g gist) mentions(day time.Time) []dates.Mention {
	if day.IsZero() {
		return nil
	}
	return keep(g.days, func(m dates.Mention) bool {
		short := m.Form == dates.DayOfMonth && !m.Day.IsZero() && m.Day.Day() == day.Day()
		return m.Day.Equal(day) || short || abbreviates(m, day)
	})
}

// cites reports that g gives the other's day, or one of its sums.
func (g gist) cites(other gist) bool {
	return len(g.mentions(other.day)) > 0 || cue.Echo(g.figures, other.figures)
}

func (g gist) givesOtherDay(other gist) bool {
	return !g.day.IsZero() && !other.day.IsZero() && !g.day.Equal(other.day)
}

func (g gist) givesOtherTerms(other gist) bool {
	return g.givesOtherDay(other) && len(g.mentions(other.day)) == 0 || cue.Conflict(g.figures, other.figures)
}

// promise is a row's terms, with those of the proposals that it accepts.
type promise struct {
	*row
	gist
}

func (c *checker) promiseOf(r *row) promise {
	p := promise{r, r.memo.gist.get(func() gist { return c.gistOf(r.excerpt) })}
	if r.accepts != nil && (p.namesNoThing() || r.memo.assents.get(func() bool { return cue.Assent(r.words()) != nil })) {
		for _, proposal := range r.accepts {
			p.gist = p.with(c.gistOf(proposal.excerpt))
		}
	}
	if !r.due.IsZero() {
		p.day = r.due
	}
	return p
}
