package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/internal/ui/display"
	"t2l/verify"
)

// rowGroups are in the order printed. A row is in the first that holds it.
var rowGroups = []struct {
	heading string
	holds   func(verify.Row) bool
}{
	{"Firm: ticked for the letter", func(row verify.Row) bool { return row.Status == candidate.Firm && row.Ticked }},
	{"Firm, but in doubt: not ticked", func(row verify.Row) bool { return row.Status == candidate.Firm && row.SetAside == "" }},
	{"Set aside: errands, and what is done", hasStatus(candidate.Firm)},
	{"Superseded: changed or withdrawn later", hasStatus(candidate.Superseded)},
	{"Hedged: said with a reservation", hasStatus(candidate.Hedged)},
	{"Second-hand: said of somebody else", hasStatus(candidate.SecondHand)},
	{"Proposed: asked for or offered", hasStatus(candidate.Proposed)},
}

func hasStatus(status candidate.Status) func(verify.Row) bool {
	return func(row verify.Row) bool { return row.Status == status }
}

const rowIndent = 6

func printFindings(out *display.Printer, f *pipeline.Findings) {
	out.Paragraph(display.Bold, 0, subjectLine(f.Thread.Subject))
	out.Paragraph(display.Dim, 0, display.Count(len(f.Thread.Messages), "message")+", engine: "+f.Result.Engine)
	rows, terms := f.Report.Rows(), f.Report.Terms()
	byID, agreed := map[string]verify.Row{}, commitments.AgreedTo(terms)
	for _, row := range rows {
		byID[row.ID] = row
	}
	for _, group := range rowGroups {
		members := slices.DeleteFunc(slices.Clone(rows), func(row verify.Row) bool { return !group.holds(row) })
		rows = slices.DeleteFunc(rows, group.holds)
		printHeading(out, display.Bold, group.heading, len(members))
		for _, row := range members {
			printRow(out, row, byID, terms, agreed[row.ID])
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
	printQuestions(out, f.Report.Questions(), f.Report.Rows())
	if parties := f.Report.Parties(); len(parties) > 1 {
		printHeading(out, display.Bold, "Parties: the letter goes to the first, unless --party names another", len(parties))
		for _, party := range parties {
			out.Paragraph(display.Plain, rowIndent, party.Name+": --party "+shellQuoted(party.Key))
		}
	}
	out.Blank()
}

func printQuestions(out *display.Printer, questions []verify.Question, rows []verify.Row) {
	byID := map[string]verify.Row{}
	for _, row := range rows {
		byID[row.ID] = row
	}
	printHeading(out, display.Yellow, "Questions, the weightiest first", len(questions))
	for _, q := range questions {
		out.Hanging(display.Yellow, "   ?  ", q.Text)
		for _, answer := range review.AnswersTo(q, byID[q.Row]) {
			out.Paragraph(display.Dim, rowIndent, answer.Text+": "+flagFor(answer.Action))
		}
	}
}

// flagFor returns the flag of t2l letter that makes the same decision.
func flagFor(a review.Action) string {
	flag := map[review.Kind]string{review.Tick: "--keep", review.Untick: "--drop", review.Unlink: "--unlink", review.Replace: "--replaced", review.Answers: "--accepts",
		review.Bears: "--bears", review.Apart: "--apart"}[a.Kind]
	if a.Kind == review.Replace || a.Kind == review.Answers || a.Value != "" {
		return flag + " " + a.Row + "=" + cmp.Or(a.Value, "ID")
	}
	return flag + " " + a.Row
}

func printHeading(out *display.Printer, style display.Style, heading string, count int) {
	if count > 0 {
		out.Blank()
		out.Line(style, fmt.Sprintf("%s (%d)", heading, count))
	}
}

func printRow(out *display.Printer, row verify.Row, byID map[string]verify.Row, terms []verify.Term, agreedTo []string) {
	switch {
	case row.Ticked:
		out.Hanging(display.Green, "  [x] ", quoted(row.Shown()))
	case row.Status == candidate.Superseded:
		out.Hanging(display.Dim, "   -  ", quoted(row.Shown()))
	default:
		out.Hanging(display.Plain, "  [ ] ", quoted(row.Shown()))
	}
	facts := []string{byline(row)}
	if due := commitments.Day(row.Due); due != "" {
		facts = append(facts, "due "+due)
	}
	out.Paragraph(display.Dim, rowIndent, strings.Join(append(facts, "id "+row.ID), " · "))

	note := func(style display.Style, label, text string) {
		out.Hanging(style, strings.Repeat(" ", rowIndent)+label+": ", text)
	}
	yes := review.Row{Row: row, AgreedTo: agreedTo}
	for _, id := range yes.AcceptedIDs() {
		note(display.Dim, yes.Relation(id), quoted(byID[id].Shown()))
	}
	if row.SetAside == verify.Minor {
		note(display.Dim, "set aside", "an errand, which no letter needs")
	}
	if row.Done != nil {
		note(display.Dim, "done", quoted(row.Done.Quote))
	}
	for _, remark := range review.RemarksOn(row, terms) {
		note(display.Yellow, string(remark.Kind), quoted(remark.Quote)+" ("+remark.From+", id "+remark.ID+")")
	}
	if next, ok := byID[row.ReplacedBy]; ok {
		note(display.Dim, "now", quoted(next.Shown()))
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
