package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"t2l/candidate"
	"t2l/internal/pipeline"
	"t2l/internal/ui/display"
	"t2l/verify"
)

var rowGroups = []struct {
	status  candidate.Status
	ticked  bool
	heading string
}{
	{candidate.Firm, true, "Firm: ticked for the letter"},
	{candidate.Firm, false, "Firm, but in doubt: not ticked"},
	{candidate.Superseded, false, "Superseded: changed or withdrawn later"},
	{candidate.Hedged, false, "Hedged: said with a reservation"},
	{candidate.SecondHand, false, "Second-hand: said of somebody else"},
	{candidate.Proposed, false, "Proposed: asked for or offered"},
}

const rowIndent = 6

func printFindings(out *display.Printer, f *pipeline.Findings) {
	out.Paragraph(display.Bold, 0, subjectLine(f.Thread.Subject))
	out.Paragraph(display.Dim, 0, display.Count(len(f.Thread.Messages), "message")+", engine: "+f.Result.Engine)
	rows := f.Report.Rows()
	byID := map[string]verify.Row{}
	for _, row := range rows {
		byID[row.ID] = row
	}
	for _, group := range rowGroups {
		members := slices.DeleteFunc(slices.Clone(rows), func(row verify.Row) bool {
			return row.Status != group.status || row.Status == candidate.Firm && row.Ticked != group.ticked
		})
		printHeading(out, display.Bold, group.heading, len(members))
		for _, row := range members {
			printRow(out, row, byID)
		}
	}
	printHeading(out, display.Bold, "Rejected: not borne out by the mail", len(f.Report.Rejected()))
	for _, reject := range f.Report.Rejected() {
		out.Hanging(display.Red, "   x  ", quoted(reject.Quote))
		out.Paragraph(display.Dim, rowIndent, "because "+reject.Reason)
	}
	printHeading(out, display.Red, "To settle before any letter", len(f.Report.Problems()))
	for _, problem := range f.Report.Problems() {
		out.Hanging(display.Red, "   !  ", problem)
	}
	out.Blank()
}

func printHeading(out *display.Printer, style display.Style, heading string, count int) {
	if count > 0 {
		out.Blank()
		out.Line(style, fmt.Sprintf("%s (%d)", heading, count))
	}
}

func printRow(out *display.Printer, row verify.Row, byID map[string]verify.Row) {
	switch {
	case row.Ticked:
		out.Hanging(display.Green, "  [x] ", quoted(row.Quote))
	case row.Status == candidate.Superseded:
		out.Hanging(display.Dim, "   -  ", quoted(row.Quote))
	default:
		out.Hanging(display.Plain, "  [ ] ", quoted(row.Quote))
	}
	facts := []string{author(row)}
	if !row.Written.IsZero() {
		facts[0] += row.Written.Format(", 2 Jan 2006")
	}
	if due, err := time.Parse(time.DateOnly, row.Due); err == nil {
		facts = append(facts, due.Format("due Mon 2 Jan 2006"))
	}
	out.Paragraph(display.Dim, rowIndent, strings.Join(append(facts, "id "+row.ID), " · "))

	note := func(style display.Style, label, text string) {
		out.Hanging(style, strings.Repeat(" ", rowIndent)+label+": ", text)
	}
	if proposal, ok := byID[row.Accepts]; ok {
		note(display.Dim, "accepts", quoted(proposal.Quote))
	}
	if next, ok := byID[row.ReplacedBy]; ok {
		note(display.Dim, "now", quoted(next.Quote))
	}
	if row.Withdrawn != nil {
		note(display.Dim, "withdrawn", quoted(row.Withdrawn.Quote))
	}
	if row.QuotedBy != "" {
		note(display.Yellow, "source", "only as quoted by "+row.QuotedBy)
	}
	for _, flag := range row.Flags {
		note(display.Yellow, "doubt", flag)
	}
}

// author gives the address too, since anybody can choose a display name.
func author(row verify.Row) string {
	if row.FromName == "" || row.FromName == row.From {
		return cmp.Or(row.From, "unknown sender")
	}
	return row.FromName + " <" + row.From + ">"
}

func quoted(text string) string { return "“" + text + "”" }
