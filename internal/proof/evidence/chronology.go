package evidence

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/prose"
)

// Kind is the kind of document that a Record belongs to. It is empty for a letter or memo.
type Kind string

// The kinds.
const (
	Chaser     Kind = "chaser"
	Chronology Kind = "chronology"
)

// Source is a message that a chronology cites by number.
type Source struct {
	MessageID string `xml:"message,attr"`
	From      string `xml:"from,attr"`
}

// What a row of a chronology says happened.
const (
	Promised = "Promised"
	Stated   = "Stated"
	Proposed = "Proposed"
	Asked    = "Asked"
	Accepted = "Accepted"
	Replied  = "Replied"
	Changed  = "Changed"
	Moved    = "Moved"
	Attached = "Attached"

	Wrote         = "Wrote"
	AskedToChange = "Asked for a change"
	Announced     = "Announced a change"
	Objected      = "Objected"
	Withdrew      = "Withdrew"
	ReportedDone  = "Reported done"
)

// StandsBeside reports a verb for words that only bear on a term.
func StandsBeside(verb string) bool {
	return slices.Contains([]string{Wrote, AskedToChange, Announced, Objected, Withdrew, ReportedDone}, verb)
}

// The marks on a row of a chronology, besides its message's legal markings.
const (
	Private       = "Private"
	SenderInDoubt = "Sender in doubt"
)

// IsWithoutPrejudice reports whether a marking keeps its mail out of an open letter.
func IsWithoutPrejudice(marking string) bool { return strings.HasPrefix(marking, "Without prejudice") }

// DaysBetween counts calendar days, each in its own zone.
func DaysBetween(from, to time.Time) int {
	noon := func(t time.Time) int64 { return time.Date(t.Year(), t.Month(), t.Day(), 12, 0, 0, 0, time.UTC).Unix() }
	return int((noon(to) - noon(from)) / (24 * 60 * 60))
}

// What a chronology says where the mail gives no date or sender.
const (
	Undated  = "Undated"
	Unsigned = "Unknown sender"
)

// FileName returns an attachment's name as a chronology shows it.
func FileName(name string) string {
	return "File: " + cmp.Or(prose.Collapse(Printable(name)), "(no name)")
}

// SubjectLine returns a message's subject as a chronology shows it.
func SubjectLine(subject string) string {
	return "Subject: " + cmp.Or(prose.Collapse(Printable(subject)), "(none)")
}
