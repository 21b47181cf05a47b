package letter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// timelines has one for each term whose date is proved to have moved.
func (c *chronicler) timelines() []document.Timeline {
	var timelines []document.Timeline
	for _, history := range c.Histories {
		if !slices.ContainsFunc(history.Events, func(i int) bool { return c.Events[i].WasDue != "" }) {
			continue
		}
		it := newItem(history.Term)
		timeline := document.Timeline{Title: cmp.Or(oneLine(it.Label), it.topic(), quoted(it.opening().Quotation)) + ": how the date moved"}
		first := ""
		for n, i := range history.Events {
			// An objection can run to several sentences.
			if e, before := c.Events[i], c.Events[history.Events[max(0, n-1)]]; n > 0 && e.What == evidence.Objected && before.What == e.What && before.Email == e.Email {
				continue
			}
			first = cmp.Or(first, c.Events[i].Due)
			if stop, ok := c.stop(i, first, history.Term); ok {
				timeline.Stops = append(timeline.Stops, stop)
			}
		}
		timelines = append(timelines, timeline)
	}
	return timelines
}

// stop shows a date that was given, an objection or the end of the matter. First is the first date that was given.
func (c *chronicler) stop(i int, first string, term verify.Term) (document.Stop, bool) {
	e := c.Events[i]
	said := "by " + name(e.Author)
	if !e.Written.IsZero() {
		said += " on " + e.Written.Format(c.dayOfYear)
	}
	said += fmt.Sprintf(" (no. %d)", i+1)
	stop := document.Stop{Kind: "other", Heading: e.What, Lines: []string{said}}
	switch {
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
