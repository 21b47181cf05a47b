package tui

import (
	"cmp"
	"strconv"
	"time"

	"t2l/candidate"
	"t2l/internal/review"
	"t2l/internal/ui/display"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// A list narrower than this shows only the words.
const narrow = 56

func subjectOf(subject string) string { return cmp.Or(subject, "(no subject)") }

func day(t time.Time) string { return textIf(!t.IsZero(), t.Format("2 Jan 2006")) }

func moment(t time.Time) string { return textIf(!t.IsZero(), t.Format("2 Jan 2006, 15:04")) }

func dueDay(row review.Row, layout string) string {
	due, err := time.Parse(time.DateOnly, row.Due)
	return textIf(err == nil, due.Format(layout))
}

// person gives the address too, since anybody can choose a display name.
func person(a thread.Address) string {
	if a.Name == "" || a.Email == "" || a.Name == a.Email {
		return cmp.Or(a.String(), "unknown sender")
	}
	return a.Name + " <" + a.Email + ">"
}

func author(row review.Row) string { return cmp.Or(row.FromName, row.From) }

func rowName(row review.Row) string { return "Row " + strconv.Itoa(row.Number) }

func checkbox(row review.Row) span {
	switch {
	case row.Ticked:
		return span{"[x] ", display.Green}
	case row.Unsettled:
		return span{" !  ", display.Red}
	case row.Status == candidate.Superseded:
		return dim(" -  ")
	case row.InDoubt:
		return span{"[?] ", display.Yellow}
	}
	return plain("[ ] ")
}

// verdict is the one thing to know about a row at a glance.
func (s openThread) verdict(row review.Row) span {
	switch {
	case row.Unsettled:
		return span{"unsettled", display.Red}
	case s.isHeldBack(row):
		return span{"held back", display.Yellow}
	case row.Done != nil:
		return dim("done")
	case row.Held:
		return span{"held to", display.Yellow}
	case row.InDoubt:
		return span{"in doubt", display.Yellow}
	case s.view.QuestionAbout(row.ID) != nil:
		return span{"question", display.Yellow}
	case row.SetAside == verify.Minor:
		return dim("errand")
	case row.SetAside == verify.Done:
		return dim("seems done")
	case row.Ticked && len(row.Objections) > 0:
		return span{"objected to", display.Yellow}
	case row.Status == candidate.Firm && row.Ticked && row.Due != "":
		return dim(dueDay(row, "due 2 Jan"))
	}
	return dim(string(row.Status))
}

func (s openThread) rowLine(row review.Row, width int) line {
	digits := len(strconv.Itoa(len(s.view.Rows)))
	l := line{checkbox(row), dim(pad(strconv.Itoa(row.Number), digits+1))}
	words := plain(row.Shown())
	if !row.Ticked && !row.InDoubt && !row.Unsettled {
		words.style = display.Dim
	}
	if width < narrow {
		return append(l, span{pad(words.text, width-l.width()), words.style})
	}
	const verdictWidth = 11
	verdict := s.verdict(row)
	l = append(l, dim(pad(author(row), width/7)+" "))
	return append(l, span{pad(words.text, width-l.width()-verdictWidth-1) + " ", words.style}, span{pad(verdict.text, verdictWidth), verdict.style})
}
