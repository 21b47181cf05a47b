package lettercheck

import (
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/dates"
	"t2l/internal/proof/evidence"
	"t2l/mailbox/thread"
)

// dueDays returns quotation n's stored day, if the mail gives that day or a person settled it.
func (c *checker) dueDays(n int) []time.Time {
	q, e := c.record.Quotations[n], c.found[n]
	due, err := time.Parse(time.DateOnly, q.Due)
	if err != nil {
		return nil
	}
	// Words that are not in the mail have been reported already.
	fixes := func(e *excerpt) bool { return e == nil || names(e.text(), e.message.Date, due) }
	p := c.proposalOf(n)
	switch {
	case q.Settled || fixes(e) || p >= 0 && fixes(c.found[p]):
	case c.record.Version == 1 && (namesAlone(e, due) || p >= 0 && namesAlone(c.found[p], due)):
	case c.record.Version > 1 && c.anyReading(e.thread, func(r *reading) bool { return r.rowOf(e).Due == q.Due }):
	// Earlier words may have been a yes to a proposal that a version 1 letter does not show.
	case q.Part == evidence.Replaced && slices.ContainsFunc(e.thread.Turns()[:e.turn], func(m *thread.Message) bool { return names(m.OwnText(), m.Date, due) }):
	default:
		return nil
	}
	return []time.Time{due}
}

// names reports whether text gives a day, and does not rule it out. It takes 3/4 either way.
func names(text string, written, day time.Time) bool {
	for _, order := range [...]dates.Order{dates.DayFirst, dates.MonthFirst} {
		for _, mention := range dates.Find(text, dates.Setting{Written: written, Order: order}) {
			if mention.Day.Equal(day) && !mention.Aside {
				return true
			}
		}
	}
	return false
}

// namesAlone reads each day without the words around it, as the maker of a version 1 letter did.
func namesAlone(e *excerpt, day time.Time) bool {
	text := e.text()
	return slices.ContainsFunc(dates.Find(text, dates.Setting{Written: e.message.Date}), func(m dates.Mention) bool {
		return !m.Aside && m.Day.IsZero() && names("by "+m.Of(text), e.message.Date, day)
	})
}

// writtenDays allows a day either way where one side had only quoted history, whose zone is unknown.
func writtenDays(q evidence.Quotation, e *excerpt) []time.Time {
	day := e.message.Date
	if q.QuotedBy != "" && !e.message.Hearsay() && !day.IsZero() {
		return []time.Time{day, day.AddDate(0, 0, -1), day.AddDate(0, 0, 1)}
	}
	return []time.Time{day}
}

var dayLayouts = []string{"2 January", "January 2", "2 January 2006", "January 2, 2006", "Monday 2 January 2006", "Monday, January 2, 2006"}

// isAnyOf reports whether text is one of days, as a letter writes it.
func isAnyOf(text string, days []time.Time) bool {
	return slices.ContainsFunc(days, func(day time.Time) bool {
		return !day.IsZero() && slices.ContainsFunc(dayLayouts, func(layout string) bool { return day.Format(layout) == text })
	})
}

// mentions reports whether text holds the day, as a letter writes it.
func mentions(text string, day time.Time) bool {
	words := " " + strings.Join(strings.Fields(unpunctuated(text)), " ") + " "
	return slices.ContainsFunc(dayLayouts, func(layout string) bool { return strings.Contains(words, " "+day.Format(layout)+" ") })
}

var unpunctuated = strings.NewReplacer(",", " ", ":", " ").Replace
