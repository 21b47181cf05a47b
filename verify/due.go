package verify

import (
	"slices"
	"time"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

const (
	week = 7 * 24 * time.Hour
	// mostForHabit bounds how many of a sender's passages are read to learn how they write 3/4.
	mostForHabit = 50
)

// resolveDates goes in the order written, so that the rows which a row accepts or replaces are done.
func (c *checker) resolveDates() {
	for _, r := range c.rows {
		own, named := c.ownDay(r.excerpt)
		proposal := r.datedProposal()
		switch {
		case !named && proposal != nil:
			r.due = c.acceptedDay(r, proposal.due)
		case own.Day.IsZero():
			if proposal != nil && c.onlyNames(r, proposal.due) {
				r.due = c.acceptedDay(r, proposal.due)
			}
		case c.leavesDayToContext(r, own):
			if proposal != nil && proposal.due.Equal(own.Day) {
				r.due = own.Day
			}
		case proposal != nil && abbreviates(own, proposal.due):
			r.due = proposal.due
		case !c.isAmbiguous(r, own):
			r.due = own.Day
		}
	}
}

// onlyNames reports that every day in the row's words is the given one, whatever it is the day of.
func (c *checker) onlyNames(r *row, day time.Time) bool {
	return !slices.ContainsFunc(c.gistOf(r.excerpt).days, func(m dates.Mention) bool { return m.Aside || !m.Day.Equal(day) })
}

// leavesDayToContext reports a "by EOD" or an "in the morning" amid talk of another coming day.
func (c *checker) leavesDayToContext(r *row, own dates.Mention) bool {
	words := slices.DeleteFunc(slices.Clone(r.words()), func(w prose.Word) bool { return !own.Contains(w.Span) })
	if !timesAlone.In(words) {
		return false
	}
	for _, t := range c.turns[max(0, r.turn.order-1) : r.turn.order+1] {
		for _, p := range t.passages {
			for _, m := range c.gistOf(excerpt{p, prose.Span{End: len(p.text)}}).days {
				if !m.Aside && !m.Day.Equal(own.Day) && (m.Day.IsZero() || m.Day.After(own.Day)) {
					return true
				}
			}
		}
	}
	return false
}

// datedProposal returns the one accepted proposal that has a day, or nil. Several days are no day for their yes.
func (r *row) datedProposal() *row {
	if dated := keep(r.accepts, func(proposal *row) bool { return !proposal.due.IsZero() }); len(dated) == 1 {
		return dated[0]
	}
	return nil
}

// acceptedDay leaves out a day that had passed when the yes was given, or that the yes puts otherwise.
func (c *checker) acceptedDay(r *row, proposed time.Time) time.Time {
	if r.turn.isAfter(proposed) || otherTiming.In(r.words()) || onlyThePrice.In(r.words()) && cue.IsBare(r.words(), c.names) {
		return time.Time{}
	}
	return proposed
}

// isAfter reports that the day had passed, where the writer was, when the message was written.
func (t *turn) isAfter(day time.Time) bool {
	year, month, dayOfMonth := t.Date.Date()
	return day.Before(time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC))
}

var (
	timesAlone   = english.Phrases("days left to context")
	otherTiming  = english.Phrases("other timings")
	onlyThePrice = english.Phrases("answers to the price alone")
)

// abbreviates reports that "the 15th" or "Thursday" is short for the given day.
func abbreviates(own dates.Mention, day time.Time) bool {
	return day.After(own.Day) &&
		(own.Form == dates.DayOfMonth && own.Day.Day() == day.Day() || own.Form == dates.Weekday && own.Day.Weekday() == day.Weekday())
}

func (c *checker) isAmbiguous(r *row, own dates.Mention) bool {
	for _, claim := range r.claims {
		if suggested, err := time.Parse(time.DateOnly, claim.Due); err == nil && isOtherReading(own, suggested) {
			return true
		}
	}
	for _, earlier := range slices.Concat(r.replaces, r.accepts) {
		// "Make it the 21st" hardly brings a date in May forward to March.
		gap := earlier.due.Sub(own.Day)
		if own.Form == dates.DayOfMonth && gap > 2*week || own.Form == dates.Weekday && gap > week {
			return true
		}
	}
	return own.Form == dates.DayOfMonth && c.suggestsOtherMonth(r, own.Day)
}

// isOtherReading reports a day that the same words could mean. Any other is the engine's slip.
func isOtherReading(own dates.Mention, other time.Time) bool {
	switch {
	case other.Equal(own.Day):
		return false
	case own.Form == dates.DayOfMonth:
		return other.Day() == own.Day.Day()
	case own.Form == dates.Weekday:
		return other.Weekday() == own.Day.Weekday()
	case own.Form == dates.Numeric:
		return other.Day() == int(own.Day.Month()) && int(other.Month()) == own.Day.Day()
	}
	return false
}

// turnsForMonth is how far back the thread is read for the month that it is about.
const turnsForMonth = 10

func (c *checker) suggestsOtherMonth(r *row, day time.Time) bool {
	others := func(months []time.Month) bool { return len(months) > 0 && !slices.Contains(months, day.Month()) }
	if others(dates.MonthsIn(c.thread.Subject)) || others(dates.MonthsIn(r.turn.Subject)) {
		return true
	}
	var months []time.Month
	for _, t := range c.turns[max(0, r.turn.order-turnsForMonth) : r.turn.order+1] {
		for _, p := range t.passages {
			months = append(months, p.months.get(func() []time.Month { return dates.MonthsIn(p.text) })...)
			for _, named := range c.gistOf(excerpt{p, prose.Span{End: len(p.text)}}).days {
				if (named.Form == dates.Calendar || named.Form == dates.Numeric) && named.Day.Day() == day.Day() && !named.Day.Before(day) {
					return named.Day.After(day)
				}
			}
		}
	}
	// Talk of only the next few months, and never of this one, suggests one of those.
	return others(slices.DeleteFunc(months, func(m time.Month) bool { return (m-day.Month()+12)%12 > 4 }))
}

func (c *checker) ownDay(e excerpt) (dates.Mention, bool) { return dates.Due(c.gistOf(e).days) }

func (c *checker) findDays(t *turn, words []prose.Word) []dates.Mention {
	setting := dates.Setting{Written: t.Date}
	mentions := dates.FindIn(words, setting)
	if slices.ContainsFunc(mentions, func(m dates.Mention) bool { return m.Form == dates.Numeric }) {
		setting.Order = c.habit(t)
		mentions = dates.FindIn(words, setting)
	}
	return mentions
}

func (c *checker) habit(of *turn) dates.Order {
	sender := of.From.String()
	order, known := c.habits[sender]
	if !known {
		var texts []string
		for _, t := range c.turns {
			if t.From.String() == sender && len(texts) < mostForHabit {
				texts = append(texts, t.OwnText())
			}
		}
		order = dates.Habit(texts, of.Date)
		c.habits[sender] = order
	}
	return order
}
