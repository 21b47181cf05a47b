package letter

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/subject"
	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// timelines has one for each term whose date moved, or that somebody sought to move.
func (c *chronicler) timelines() []document.Timeline {
	var timelines []document.Timeline
	var openings []int
	for _, history := range c.Histories {
		stops := c.stops(history)
		isShown := func(other document.Timeline) bool { return reflect.DeepEqual(other.Stops, stops) }
		if c.hasMoved(history) && !slices.ContainsFunc(timelines, isShown) {
			it := newItem(history.Term)
			title := cmp.Or(oneLine(it.Label), it.topic(), quoted(it.opening().Quotation))
			timelines, openings = append(timelines, document.Timeline{Title: title, Stops: stops}), append(openings, history.Events[0])
		}
	}
	tellApart(timelines, func(n int) string {
		topic, _ := subject.Topic(c.Events[openings[n]].Subject)
		return oneLine(topic)
	})
	tellApart(timelines, func(n int) string { return fmt.Sprint("no. ", openings[n]+1) })
	for n := range timelines {
		timelines[n].Title += ": how the date moved"
	}
	return timelines
}

// tellApart adds a detail to the titles that two timelines share, unless they share that too.
func tellApart(timelines []document.Timeline, detail func(n int) string) {
	before := slices.Clone(timelines)
	for n := range timelines {
		for other := range before {
			if before[other].Title == before[n].Title && detail(other) != detail(n) && detail(n) != "" {
				timelines[n].Title = before[n].Title + " (" + detail(n) + ")"
			}
		}
	}
}

// hasMoved needs the history itself to hold the earlier day, since two terms can share the words that move one.
func (c *chronicler) hasMoved(history verify.History) bool {
	first := ""
	for _, i := range history.Events {
		e := c.Events[i]
		if first != "" && (e.WasDue != "" && e.Due != first || e.Sought != "" && e.Sought != first) {
			return true
		}
		first = cmp.Or(first, e.Due)
	}
	return false
}

func (c *chronicler) stops(history verify.History) (stops []document.Stop) {
	first := ""
	for n, i := range history.Events {
		// An objection can run to several sentences.
		if e, before := c.Events[i], c.Events[history.Events[max(0, n-1)]]; n > 0 && e.What == evidence.Objected && before.What == e.What && before.Email == e.Email {
			continue
		}
		first = cmp.Or(first, c.Events[i].Due)
		if stop, ok := c.stop(i, first, history.Term); ok {
			stops = append(stops, stop)
		}
	}
	return stops
}

// stop shows a date that was given, an objection or the end of the matter. First is the first date that was given.
func (c *chronicler) stop(i int, first string, term verify.Term) (document.Stop, bool) {
	e := c.Events[i]
	when := fmt.Sprintf(" (no. %d)", i+1)
	if !e.Written.IsZero() {
		when = " on " + e.Written.Format(c.dayOfYear) + when
	}
	said := "by " + name(e.Author) + when
	stop := document.Stop{Kind: "other", Heading: e.What, Lines: []string{said}}
	switch {
	case e.Sought != "":
		stop.Heading, stop.Lines = dueDate(e.Sought, c.day), []string{name(e.Author) + " " + strings.ToLower(e.What) + when, slip(cmp.Or(first, e.Sought), e.Sought)}
	case e.What == evidence.Accepted && e.WasDue == "" && e.Due != "" && e.About != nil && c.Events[e.About[0]].Due == e.Due:
		// The day has its stop already.
	case e.Due != "":
		stop = document.Stop{Kind: "was", Heading: dueDate(e.Due, c.day), Lines: []string{e.What + " " + said, slip(first, e.Due)}}
		if e.Due == term.Due {
			stop.Kind = "now"
		} else if term.Held && !slices.ContainsFunc(c.Events[i+1:], func(later verify.Event) bool { return slices.Contains(later.About, i) && later.WasDue != "" }) {
			stop.Kind = "other" // It is the latest, and has been refused.
		}
	case e.What == evidence.Objected:
		stop.Kind = "objection"
	case e.What == evidence.ReportedDone:
		stop.Kind = "done"
	case e.What != evidence.Withdrew && e.What != evidence.Changed:
		return stop, false
	}
	stop.Lines = slices.DeleteFunc(append(stop.Lines, strings.Join(c.Marks[e.MessageID], ", ")), func(line string) bool { return line == "" })
	return stop, true
}

func slip(first, due string) string {
	from, _ := time.Parse(time.DateOnly, first) // Package verify wrote both.
	to, _ := time.Parse(time.DateOnly, due)
	switch n := evidence.DaysBetween(from, to); {
	case n > 0:
		return days(n) + " after the first date"
	case n < 0:
		return days(-n) + " before the first date"
	}
	return ""
}
