package lettercheck

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
)

// traceLateness tests each count of days in the remarks on the item that starts at quotation first.
func (c *checker) traceLateness(first int, remarks map[string]string) error {
	if remarks["late"] == "" {
		return nil
	}
	dated, err := time.Parse(time.DateOnly, c.record.Dated)
	if err != nil {
		return errors.New("it counts days, and the evidence does not say from when")
	}
	counts := func(count, named string, among []time.Time) bool {
		n, _ := strconv.Atoi(count)
		day := dated.AddDate(0, 0, -n)
		return n > 0 && slices.ContainsFunc(among, day.Equal) && (named == "" || isAnyOf(named, []time.Time{day}))
	}
	steps, held := c.sameItem(first), remarks["holder"] != ""
	days := c.standingDays(steps, held || remarks["first"] != "")
	switch {
	case !counts(remarks["late"], remarks["lateday"]+remarks["earlier"], days):
		return fmt.Errorf("the item gives no such date %s days before the letter’s", remarks["late"])
	case remarks["latest"] != "" && !counts(remarks["latest"], remarks["latestday"], c.standingDays(steps, false)):
		return errors.New("it does not count truly from the latest date")
	}
	return nil
}

// saysOverdue is false where only a date that has since moved is said to have passed.
func saysOverdue(remarks map[string]string) bool {
	return remarks["late"] != "" && (remarks["first"] == "" || remarks["latest"] != "")
}

// reportChaser tests what holds of a chaser as a whole.
func (c *checker) reportChaser() {
	if c.record.Kind != evidence.Chaser && c.record.Dated == "" {
		return
	}
	dated, _ := time.Parse(time.DateOnly, c.record.Dated) // No line shows the zero time.
	if !slices.ContainsFunc(c.lines, func(l lettertext.Line) bool {
		day, _, _ := strings.Cut(l.Text, "\n")
		return l.Role == evidence.Prose && isAnyOf(day, []time.Time{dated})
	}) {
		c.problem("the head of the letter", "The letter does not bear the date from which it counts, %s.", c.record.Dated)
	}
	overdue := false
	for _, l := range c.lines {
		if l.Role == evidence.Section {
			overdue = prose.Normalise(l.Text) == evidence.OverdueTitle
		}
		if l.Role != evidence.Item || !overdue {
			continue
		}
		if item, err := c.letter.Split(l); err == nil && !saysOverdue(parse(remarksPattern, item.Remarks)) {
			c.problem(l.Place, "The item is given as overdue, and names no date that has passed.")
		}
	}
	for n, e := range c.found {
		if e != nil && slices.ContainsFunc(c.marksOn(e.thread, e.message.ID), evidence.IsWithoutPrejudice) {
			c.problem(c.placeOf(n), "A chaser is an open letter, and these words are from mail that is without prejudice: “%s”", e.text())
		}
	}
}
