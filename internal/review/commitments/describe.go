package commitments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"t2l/candidate"
	"t2l/verify"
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
	case c.Proposal != nil && c.Agreed:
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

// stepNames label the words beside a commitment. Any other kind is only "later".
var stepNames = map[verify.StepKind]struct {
	label    string
	harmless bool
}{
	verify.StepScope: {"for", true}, verify.StepAcceptance: {"accepted", true}, verify.StepRequest: {"unaccepted change", false},
	verify.StepObjection: {"objection", false}, verify.StepWithdrawal: {"withdrawn", false},
}

// Notes returns what a reader must know besides the quote.
func (c *Commitment) Notes() []Note {
	var notes []Note
	if c.Marking != "" {
		notes = append(notes, Note{"thread marked", c.Marking, true})
	}
	if c.Answer != "" {
		notes = append(notes, Note{"letter", c.Answer + " in the reply to it", c.Answer == verify.Disputed})
	}
	if c.Held {
		notes = append(notes, Note{Label: "held", Text: "you keep them to this, whatever they wrote later"})
	}
	isProtested := slices.ContainsFunc(c.Beside, func(s Step) bool { return s.Kind == verify.StepObjection && s.MessageID == c.MessageID })
	if c.Proposal != nil && c.Agreed && !isProtested {
		notes = append(notes, Note{Label: "accepts", Text: c.Proposal.cited()})
	} else if c.Proposal != nil {
		notes = append(notes, Note{Label: "answers", Text: c.Proposal.cited()})
	}
	if len(c.WasDue) > 0 {
		days := make([]string, len(c.WasDue))
		for i, due := range c.WasDue {
			days[i] = Day(due)
		}
		notes = append(notes, Note{Label: "was due", Text: strings.Join(days, ", then ")})
	}
	for _, step := range c.Beside {
		name := stepNames[step.Kind]
		if step.Kind == verify.StepAcceptance && !c.Agreed {
			name.label = "answered"
		}
		notes = append(notes, Note{cmp.Or(name.label, "later"), step.cited(), !name.harmless})
	}
	if c.Status != candidate.Firm && c.Status != candidate.Superseded {
		notes = append(notes, Note{"status", string(c.Status) + ", and ticked by a person", true})
	}
	if c.QuotedBy != "" {
		notes = append(notes, Note{"source", "only as quoted by " + c.QuotedBy, true})
	}
	for _, flag := range c.Flags {
		// The later words that cast the doubt are already among the notes.
		if !slices.ContainsFunc(c.Beside, func(s Step) bool { return strings.Contains(flag, s.Quote) }) {
			notes = append(notes, Note{"doubt", flag, true})
		}
	}
	if c.SeemsDone != nil {
		notes = append(notes, Note{Label: "seems done", Text: c.SeemsDone.cited()})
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
