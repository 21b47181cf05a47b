package cli

import (
	"cmp"
	"fmt"
	"strings"

	"t2l/internal/review/commitments"
	"t2l/internal/ui/display"
	"t2l/verify"
)

const listIndent = 4

func (c *listCommand) print(listing commitments.Listing, sources []string) {
	if listing.Total == 0 {
		c.out.Paragraph(display.Plain, 0, c.whyEmpty())
		return
	}
	heading, example := "", ""
	for i := range listing.Commitments {
		row := &listing.Commitments[i]
		if style, due := dueHeading(row); due != heading {
			if heading != "" {
				c.out.Blank()
			}
			c.out.Line(style, due)
			heading = due
		} else {
			c.out.Blank()
		}
		printCommitment(c.out, row)
		if row.Done == nil && example == "" {
			example = row.ID
		}
	}
	c.out.Blank()
	count := display.Count(listing.Total, "commitment") + "."
	if shown := len(listing.Commitments); shown < listing.Total {
		count = fmt.Sprintf("The first %d of %d commitments. --limit 0 gives them all.", shown, listing.Total)
	}
	c.out.Paragraph(display.Dim, 0, count)
	if example != "" && c.out.Terminal {
		c.out.Line(display.Dim, "To take one off the list:")
		parts := []string{"t2l done " + example}
		for _, source := range sources {
			parts = append(parts, shellQuoted(source))
		}
		printCommand(c.out, parts)
	}
}

func (c *listCommand) whyEmpty() string {
	switch q := c.query; {
	case q.Side != "" || q.Overdue || q.Party != "" || q.Words != "":
		return "No commitment matches."
	case c.done:
		return "No row is marked done."
	}
	return "Nothing is open. That does not show that nothing is owed: 't2l extract' also shows the rows that are in doubt."
}

func dueHeading(c *commitments.Commitment) (display.Style, string) {
	switch {
	case c.SetAside == verify.Minor:
		return display.Dim, "Set aside: errands"
	case c.SetAside == verify.Done:
		return display.Dim, "Set aside: the mail shows them done"
	case c.Due == "":
		return display.Bold, "No fixed date"
	case c.Overdue:
		return display.Red, "Overdue: " + commitments.Day(c.Due)
	}
	return display.Bold, "Due " + commitments.Day(c.Due)
}

func printCommitment(out *display.Printer, c *commitments.Commitment) {
	out.Paragraph(display.Plain, 2, strings.TrimPrefix(c.Label+": "+c.Who(), ": "))
	out.Paragraph(display.Green, listIndent, quoted(c.Shown()))
	if c.SetAside != "" && c.Due != "" {
		out.Paragraph(display.Dim, listIndent, "due "+commitments.Day(c.Due))
	}
	for _, note := range c.Notes() {
		style := display.Dim
		if note.Caution {
			style = display.Yellow
		}
		out.Hanging(style, strings.Repeat(" ", listIndent)+note.Label+": ", note.Text)
	}
	out.Paragraph(display.Dim, listIndent, "id "+c.ID+" · "+cmp.Or(c.Origin(), "unknown sender")+" · "+subjectLine(c.Subject))
}
