package dates

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

var phrasesFile = flag.String("phrases", "", "write the generated phrases to this file, to compare with another parser")

// phrase is words made up for a day that was chosen first. A zero day means that no one day is right.
type phrase struct {
	text string
	day  time.Time
}

// writer makes up phrases. It finds days by walking the calendar, and shares no code with the parser.
type writer struct {
	*rand.Rand
	today time.Time
}

func (w writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w writer) ahead(least, most int) time.Time {
	return w.today.AddDate(0, 0, least+w.IntN(most-least+1))
}

func walk(from time.Time, step int, until func(time.Time) bool) time.Time {
	for d := from.AddDate(0, 0, step); ; d = d.AddDate(0, 0, step) {
		if until(d) {
			return d
		}
	}
}

func isA(weekday time.Weekday) func(time.Time) bool {
	return func(d time.Time) bool { return d.Weekday() == weekday }
}

func ordinal(n int) string {
	suffix := map[int]string{1: "st", 21: "st", 31: "st", 2: "nd", 22: "nd", 3: "rd", 23: "rd"}[n]
	if suffix == "" {
		suffix = "th"
	}
	return fmt.Sprint(n, suffix)
}

func (w writer) spell(d time.Time, layouts ...string) string {
	return strings.ReplaceAll(d.Format(w.pick(layouts...)), "#", ordinal(d.Day()))
}

func (w writer) count(n int, unit string) string {
	if n == 1 {
		return w.pick("a ", "one ") + unit
	}
	return w.pick(fmt.Sprint(n), strings.Fields("- - two three four five six")[n]) + " " + unit + "s"
}

func (w writer) date() phrase {
	d := w.ahead(1, 200)
	return phrase{w.spell(d, "2 January", "January 2", "the # of January", "Jan. #", "Monday 2 January", "Mon, Jan 2", "2 Jan (Monday)"), d}
}

func (w writer) weekday() phrase {
	d := w.ahead(1, 6)
	return phrase{w.spell(d, "Monday", "Mon"), d}
}

// simple names a day outright.
func (w writer) simple() phrase {
	switch w.IntN(4) {
	case 0:
		return w.weekday()
	case 1:
		d := w.ahead(1, 27)
		return phrase{w.spell(d, "the #", "Monday the #"), d}
	case 2:
		d := w.ahead(1, 1000)
		return phrase{w.spell(d, "2 January 2006", "January 2, 2006", "2 Jan '06", "2-Jan-06", "02-Jan-2006", "2006-01-02", "2/1/2006", "02.01.06"), d}
	}
	return w.date()
}

// compound names a day by way of another, or of a month or a year.
func (w writer) compound() phrase {
	n, base, weekday := 1+w.IntN(6), w.date(), w.ahead(1, 6).Weekday()
	d := w.ahead(35, 300)
	switch w.IntN(12) {
	case 0:
		return phrase{w.count(n, "week") + w.pick(" from today", " today", " from now"), w.today.AddDate(0, 0, 7*n)}
	case 1:
		later := w.today.AddDate(0, n, 0)
		if later.Day() != w.today.Day() {
			later = time.Time{}
		}
		return phrase{w.count(n, "month") + " from today", later}
	case 2:
		return phrase{w.count(n, "day") + w.pick(" before ", " prior to ") + base.text, base.day.AddDate(0, 0, -n)}
	case 3:
		return phrase{w.count(n, "week") + " after " + base.text, base.day.AddDate(0, 0, 7*n)}
	case 4:
		return phrase{fmt.Sprint("the ", weekday, " before ", base.text), walk(base.day, -1, isA(weekday))}
	case 5:
		return phrase{fmt.Sprint("the ", weekday, " after ", base.text), walk(base.day, 1, isA(weekday))}
	case 6:
		nth := strings.Fields("first second third fourth fifth")[(d.Day()-1)/7]
		if d.AddDate(0, 0, 7).Month() != d.Month() {
			nth = w.pick(nth, "last")
		}
		return phrase{"the " + nth + w.spell(d, " Monday in January", " Monday of January 2006"), d}
	case 7:
		last := walk(d, 1, func(d time.Time) bool { return d.Day() == 1 }).AddDate(0, 0, -1)
		if last.Year() > w.today.Year() {
			return phrase{w.spell(last, "the end of January next year"), last}
		}
		return phrase{w.spell(last, "the end of January", "the last day of January 2006"), last}
	case 8:
		d = walk(w.today, 1, func(d time.Time) bool { return d.Day() == 1 }).AddDate(0, 0, w.IntN(28))
		return phrase{w.spell(d, "the # of next month"), d}
	case 9:
		d = time.Date(w.today.Year()+1, time.January, 1+w.IntN(365), 0, 0, 0, 0, time.UTC)
		return phrase{w.spell(d, "2 January next year", "January # of next year"), d}
	case 10:
		d = walk(w.today, 1, isA(time.Monday)).AddDate(0, 0, w.IntN(7))
		return phrase{w.spell(d, "Monday next week", "Monday of next week"), d}
	}
	coming := w.weekday()
	return phrase{w.count(n, "week") + " on " + coming.text, coming.day.AddDate(0, 0, 7*n)}
}

// open has a day's name in it, and is not that day.
func (w writer) open() phrase {
	weekday, date := w.weekday().text, w.date().text
	return phrase{text: w.pick(
		w.pick("Easter ", "Whit ", "Cyber ", "Bank Holiday ", "Shrove ", "the following ", "every other ", "the last ")+weekday,
		weekday+w.pick(" in two weeks", " of week 15", " the week after next", ", the week after next", " fortnight", " after Easter",
			" (week 32)", " after the audit", " following delivery", " in Holy Week", " or the day after", " of the show week"),
		w.pick("ten working days from ", "a few weeks after ", "about two weeks from ", "the week of ", "two or three days before ",
			"the second Friday after ", "the last working day before ", "the weekend after ", "48 hours before ")+date,
		date+w.pick(" in two years", " each year", " of the following year", " plus 30 days", " at the earliest", " or thereabouts"),
	)}
}

// sentence puts a day in a promise, at times with the day of something else.
func (w writer) sentence() phrase {
	act := w.pick("We will deliver the valves", "I'll pay the balance", "The signed copies will be sent", "We'll have the pump fitted")
	other := w.pick(w.weekday().text, w.date().text)
	distraction := w.pick(" for the %s launch", " that you ordered on %s", " for the meeting on %s", " if you sign by %s",
		" so that you can start on %s", " from %s's meeting", " mentioned on %s", " before the auditors arrive on %s")
	distraction = fmt.Sprintf(distraction, strings.TrimPrefix(other, "the "))
	var when phrase
	switch kind := w.IntN(10); {
	case kind == 0:
		return phrase{text: act + distraction + "."}
	case kind < 3:
		when = w.open()
	case kind < 6:
		when = w.compound()
	default:
		when = w.simple()
	}
	lead := w.pick(" on ", " by ", " no later than ", " by noon on ", " on or before ")
	if first, _, _ := strings.Cut(when.text, " "); strings.Contains(when.text, first+" week") || strings.Contains(when.text, first+" month") {
		lead = w.pick(" ", " no later than ")
	}
	tail := w.pick("", "", "", " at the latest", ", as agreed", " without fail", " at 10am", distraction)
	return phrase{act + lead + when.text + tail + ".", when.day}
}

func TestNoGeneratedPhraseGetsAWrongDay(t *testing.T) {
	const phrases = 10_000
	var fixed, resolved int
	var listing strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for range phrases {
		w := writer{random, time.Date(2026, 1, 1+random.IntN(3*365), 0, 0, 0, 0, time.UTC)}
		want := w.sentence()
		got, _ := Due(Find(want.text, Setting{Written: w.today.Add(10 * time.Hour), Order: DayFirst}))
		if !got.Day.IsZero() && !got.Day.Equal(want.day) {
			t.Errorf("%q, written on %s: got %s", want.text, w.today.Format("Mon 2 Jan 2006"), got.Day.Format(time.DateOnly))
		}
		if !want.day.IsZero() {
			fixed++
			if got.Day.Equal(want.day) {
				resolved++
			}
		}
		fmt.Fprintf(&listing, "%s\t%s\t%s\t%s\n", w.today.Format(time.DateOnly), want.day.Format(time.DateOnly), got.Day.Format(time.DateOnly), want.text)
	}
	t.Logf("%d of %d phrases fix a day, and %d of those are resolved", fixed, phrases, resolved)
	if resolved < fixed*90/100 {
		t.Errorf("only %d of %d days are resolved", resolved, fixed)
	}
	if *phrasesFile != "" {
		if err := os.WriteFile(*phrasesFile, []byte(listing.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
