package cli

import (
	"strings"

	"t2l/candidate"
	"t2l/internal/proof/evidence"
	"t2l/internal/review/ask"
	"t2l/internal/review/commitments"
	"t2l/internal/ui/display"
	"t2l/verify"
)

func printAnswer(out *display.Printer, answer ask.Answer, model string) {
	switch {
	case !answer.Found:
		out.Line(display.Bold, "Answer: "+ask.NotFound+".")
	case answer.Text != "":
		out.Paragraph(display.Bold, 0, answer.Text)
		out.Blank()
	}
	for i, row := range answer.Rows {
		if i > 0 && !row.Linked {
			out.Blank()
		}
		printAnswerRow(out, row)
	}
	for i, passage := range answer.Passages {
		if i > 0 || len(answer.Rows) > 0 {
			out.Blank()
		}
		out.Paragraph(display.Plain, 0, quoted(passage.Quote))
		if passage.Heading != "" {
			out.Hanging(display.Dim, "  under: ", quoted(passage.Heading))
		}
		if passage.Attachment != "" {
			out.Paragraph(display.Yellow, 2, "in the attached file "+strings.TrimSuffix(passage.Attachment+", "+passage.Page, ", ")+", and not checked for later changes")
		} else {
			out.Paragraph(display.Yellow, 2, "not a commitment: only a remark, and not checked for later changes")
		}
		if passage.Marking != "" {
			out.Hanging(display.Yellow, "  thread marked: ", passage.Marking)
		}
		out.Paragraph(display.Dim, 2, byline(verify.Row{From: passage.From, FromName: passage.FromName, Written: passage.Written}))
		out.Paragraph(display.Dim, 2, "in: "+subjectLine(passage.Subject))
	}
	if answer.Found {
		out.Blank()
	}
	if len(answer.Unmatched) > 0 {
		out.Paragraph(display.Yellow, 0, "That thread never mentions: "+strings.Join(answer.Unmatched, ", ")+".")
	}
	if answer.AnsweredBy == ask.ByModel {
		out.Paragraph(display.Dim, 0, "Answered by the model "+model+", and checked against these quotations.")
	} else {
		out.Line(display.Dim, "Answered by keywords.")
	}
}

func printAnswerRow(out *display.Printer, row ask.Row) {
	indent := 2
	status, style := reliability(row)
	switch {
	case !row.Linked:
		out.Paragraph(display.Bold, 0, quoted(row.Shown()))
	case row.ReplacedBy != "":
		out.Hanging(display.Dim, "  earlier: ", quoted(row.Shown()))
		status, indent = "superseded by the later words above", len("  earlier: ")
	default:
		relation := "  answers: "
		if row.Agreed {
			relation = "  accepts: "
		}
		out.Hanging(display.Dim, relation, quoted(row.Shown()))
		status, style, indent = string(row.Status), display.Dim, len(relation)
	}
	if row.Due != "" && row.Status == candidate.Superseded {
		status += " · was due " + commitments.Day(row.Due)
	} else if row.Due != "" {
		status += " · due " + commitments.Day(row.Due)
	}
	out.Paragraph(style, indent, status)
	note := func(label, text string) { out.Hanging(display.Yellow, strings.Repeat(" ", indent)+label+": ", text) }
	if row.Withdrawn != nil {
		note("withdrawn", quoted(row.Withdrawn.Quote))
	}
	for _, objection := range row.Objections {
		note("objection", quoted(objection.Quote)+" ("+objection.From+")")
	}
	if row.QuotedBy != "" {
		note("source", "only as quoted by "+row.QuotedBy)
	}
	if row.Linked && row.Attachment != "" {
		note("source", "the attached file "+row.Attachment)
	}
	if row.Linked {
		out.Paragraph(display.Dim, indent, byline(row.Row))
		return
	}
	if row.Marking != "" {
		note("thread marked", row.Marking)
	}
	for _, flag := range row.Flags {
		note("doubt", flag)
	}
	out.Paragraph(display.Dim, indent, byline(row.Row)+" · id "+row.ID)
	out.Paragraph(display.Dim, indent, "in: "+subjectLine(row.Subject))
}

// reliability says how far a row can be relied on.
func reliability(row ask.Row) (string, display.Style) {
	switch {
	case row.Status == candidate.Superseded && row.Withdrawn != nil:
		return "superseded: withdrawn later", display.Red
	case row.Status == candidate.Superseded:
		return "superseded: changed later, by words that were not found", display.Red
	case row.Done != nil:
		return string(row.Status) + ", and marked done by " + row.Done.By, display.Green
	case row.SetAside == verify.Done:
		return "firm, and done: " + quoted(row.Row.Done.Quote), display.Green
	case row.Status == candidate.Firm && evidence.IsWithoutPrejudice(row.Marking):
		return "no open commitment", display.Yellow
	case row.Status == candidate.Firm && (row.Ticked || row.SetAside != ""):
		return "firm", display.Green
	}
	return map[candidate.Status]string{
		candidate.Firm:       "firm, but not ticked",
		candidate.Hedged:     "hedged: said with a reservation, so no commitment",
		candidate.SecondHand: "second-hand: said of somebody else, who is not bound by it",
		candidate.Proposed:   "proposed: asked for or offered, and no acceptance was found",
	}[row.Status], display.Yellow
}

func byline(row verify.Row) string {
	if row.Written.IsZero() {
		return author(row)
	}
	return author(row) + row.Written.Format(", 2 Jan 2006")
}
