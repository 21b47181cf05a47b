// Package markup renders a document as Markdown or HTML. Mail stays text in both.
package markup

import (
	"regexp"
	"strings"

	"t2l/letter/internal/document"
)

var (
	inlineMarks = regexp.MustCompile("[\\\\`*_\\[\\]<>|~$]|&[#\\w]+;")
	blockMarks  = regexp.MustCompile(`(?m)^(\d*)([#+=-]|\b[.)](?: |$))`)
)

// Markdown returns doc as CommonMark, with GitHub's tables.
func Markdown(doc document.Document) string {
	var blocks []string
	for _, block := range doc.Blocks {
		if block.Table != nil {
			blocks = append(blocks, markdownTable(block.Table))
		} else {
			blocks = append(blocks, markdownParagraph(block.Paragraph))
		}
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func markdownParagraph(p document.Paragraph) string {
	text := strings.ReplaceAll(escapeMarkdown(p.Text), "\n", "  \n")
	if p.Heading != "" {
		text = "**" + escapeMarkdown(p.Heading) + "** " + text
	}
	switch {
	case p.Style == document.Title:
		return "# " + text
	case p.Style == document.Heading:
		return "## " + text
	case p.Style == document.Item:
		return p.Label + " " + text
	case p.Label != "":
		return "**" + p.Label + "** " + text
	case p.Style.Look().Bold:
		return "**" + text + "**"
	}
	return text
}

func markdownTable(table *document.Table) string {
	var rows []string
	cells := table.Rows
	if table.Headless {
		// Markdown has no table without headings.
		cells = append([][]document.Cell{make([]document.Cell, len(table.Widths))}, cells...)
	}
	for i, row := range cells {
		line := "|"
		for _, cell := range row {
			for _, p := range cell {
				line += " " + strings.NewReplacer("\n(", " (", "\n", ", ").Replace(escapeMarkdown(p.Text))
			}
			line += " |"
		}
		rows = append(rows, line)
		if i == 0 {
			rows = append(rows, "|"+strings.Repeat(" --- |", len(row)))
		}
	}
	return strings.Join(rows, "\n")
}

func escapeMarkdown(text string) string {
	return blockMarks.ReplaceAllString(inlineMarks.ReplaceAllString(text, `\$0`), `$1\$2`)
}
