package commitments

import (
	"fmt"
	"strings"
	"time"

	"t2l/candidate"
)

// Names joins people as a sentence would.
func Names(people []Person) string {
	names := make([]string, len(people))
	for i, p := range people {
		names[i] = p.String()
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// fewNames keeps a line short where mail went to a crowd.
func fewNames(people []Person) string {
	const most = 3
	if len(people) <= most {
		return Names(people)
	}
	return fmt.Sprintf("%s, %s and %d others", people[0], people[1], len(people)-2)
}

// Who says who owes the commitment to whom, or as much as the words show.
func (c *Commitment) Who() string {
	switch {
	case c.OwedBy != nil && len(c.OwedTo) > 0:
		return c.OwedBy.String() + " owes " + fewNames(c.OwedTo)
	case c.OwedBy != nil:
		return c.OwedBy.String() + " owes"
	case c.Proposal != nil && c.Status == candidate.Firm:
		return "Agreed between " + Names(c.Between)
	case len(c.Between) > 1:
		return "Stated by " + c.Between[0].String() + " to " + fewNames(c.Between[1:])
	}
	return "Stated by " + Names(c.Between)
}

// Note is a labelled remark that goes with a commitment wherever a person reads it.
type Note struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	// Caution marks one that bears on how far the row can be relied on.
	Caution bool `json:"caution,omitempty"`
}

// Notes returns what a reader must know besides the quote.
func (c *Commitment) Notes() []Note {
	var notes []Note
	if c.Proposal != nil {
		notes = append(notes, Note{Label: "accepts", Text: c.Proposal.cited()})
	}
	if len(c.WasDue) > 0 {
		days := make([]string, len(c.WasDue))
		for i, due := range c.WasDue {
			days[i] = Day(due)
		}
		notes = append(notes, Note{Label: "was due", Text: strings.Join(days, ", then ")})
	}
	if c.Status != candidate.Firm {
		notes = append(notes, Note{"status", string(c.Status) + ", and ticked by a person", true})
	}
	if c.QuotedBy != "" {
		notes = append(notes, Note{"source", "only as quoted by " + c.QuotedBy, true})
	}
	for _, flag := range c.Flags {
		notes = append(notes, Note{"doubt", flag, true})
	}
	if c.SeemsDone != nil {
		notes = append(notes, Note{"may be done", c.SeemsDone.cited(), true})
	}
	if c.Done != nil {
		notes = append(notes, Note{Label: "done", Text: "marked by " + c.Done.By + c.Done.At.Local().Format(" on 2 Jan 2006")})
	}
	return notes
}

// Origin says who wrote the quote, and when.
func (c *Commitment) Origin() string { return origin(c.From, c.Written) }

func (w *Words) cited() string { return "“" + w.Quote + "” (" + origin(w.From, w.Written) + ")" }

func origin(from string, written time.Time) string {
	if written.IsZero() {
		return from
	}
	return from + written.Format(", 2 Jan 2006")
}

// Day returns "Sat 14 Mar 2026" for "2026-03-14", and "" for no date.
func Day(due string) string {
	day, err := time.Parse(time.DateOnly, due)
	if err != nil {
		return ""
	}
	return day.Format("Mon 2 Jan 2006")
}
