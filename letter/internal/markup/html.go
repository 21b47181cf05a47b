package markup

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"t2l/letter/internal/document"
)

const page = `<!DOCTYPE html>
<html lang="%s">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
@page { size: %gpt %gpt; margin: %dpt; @bottom-center { content: "Page " counter(page) " of " counter(pages); font-size: 9pt } }
body { font-family: "Times New Roman", "Liberation Serif", serif; line-height: 1.3; color: #000; background: #fff; overflow-wrap: break-word }
@media screen { body { max-width: 42em; margin: 3em auto; padding: 0 1em } }
table { width: 100%%; border-collapse: collapse; table-layout: fixed; margin-bottom: 8pt }
th, td { border-bottom: 0.5pt solid #bbb; padding: 1pt 5pt; text-align: left; vertical-align: top }
th { background: #f0f0f0 }
tr { break-inside: avoid }
.label { float: left }
.memo-field .label { font-weight: bold }
%s</style>
</head>
<body>
%s</body>
</html>
`

var tags = map[document.Style]string{
	document.Title: "h1", document.Subject: "h1", document.Heading: "h2",
}

// HTML returns doc as a page that loads nothing else.
func HTML(doc document.Document) string {
	var body strings.Builder
	timelines, sheet := htmlTimelines(doc.Timelines), styleSheet()
	if doc.Paper.IsLandscape() {
		sheet += "@media screen { body { max-width: 64em } }\n"
	}
	if timelines != "" {
		sheet += timelineStyle
	}
	for _, block := range doc.Blocks {
		if block.Table != nil {
			body.WriteString(timelines + htmlTable(block.Table))
			timelines = ""
		} else {
			body.WriteString(htmlParagraph(block.Paragraph) + "\n")
		}
	}
	return fmt.Sprintf(page, doc.Language, html.EscapeString(doc.Title), doc.Paper.Width, doc.Paper.Height, document.Margin, sheet, &body)
}

func class(style document.Style) string {
	return strings.ToLower(strings.ReplaceAll(style.Look().Name, " ", "-"))
}

func styleSheet() string {
	var sheet strings.Builder
	for style := range document.Styles {
		look := style.Look()
		fmt.Fprintf(&sheet, ".%s { font-size: %gpt; margin: %gpt 0 %gpt %gpt", class(style), look.Size, look.Before, look.After, look.Indent)
		if look.Bold {
			sheet.WriteString("; font-weight: bold")
		}
		if look.AlignRight {
			sheet.WriteString("; text-align: right")
		}
		if look.KeepWithNext {
			sheet.WriteString("; break-after: avoid")
		}
		sheet.WriteString(" }\n")
	}
	return sheet.String()
}

func htmlParagraph(p document.Paragraph) string {
	text := strings.ReplaceAll(html.EscapeString(p.Text), "\n", "<br>")
	if p.Heading != "" {
		text = "<strong>" + html.EscapeString(p.Heading) + "</strong> " + text
	}
	if p.Label != "" {
		text = fmt.Sprintf(`<span class="label" style="margin-left: -%gpt">%s</span> %s`, p.Style.Look().Indent, html.EscapeString(p.Label), text)
	}
	return fmt.Sprintf(`<%s class="%s">%s</%[1]s>`, cmp.Or(tags[p.Style], "p"), class(p.Style), text)
}

func htmlTable(table *document.Table) string {
	var out strings.Builder
	out.WriteString("<table>\n")
	rows := table.Rows
	if !table.Headless {
		out.WriteString("<thead><tr>")
		for i, cell := range rows[0] {
			fmt.Fprintf(&out, `<th scope="col" style="width: %d%%">%s</th>`, table.Widths[i], htmlParagraph(cell[0]))
		}
		out.WriteString("</tr></thead>\n")
		rows = rows[1:]
	}
	for _, row := range rows {
		out.WriteString("<tr>")
		for _, cell := range row {
			out.WriteString("<td>")
			for _, p := range cell {
				out.WriteString(htmlParagraph(p))
			}
			out.WriteString("</td>")
		}
		out.WriteString("</tr>\n")
	}
	return out.String() + "</table>\n"
}
