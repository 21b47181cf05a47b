package markup

import (
	"fmt"
	"html"
	"strings"

	"t2l/letter/internal/document"
)

const timelineStyle = `.timeline { margin: 12pt 0 16pt; break-inside: avoid }
.timeline h2 { margin: 0 0 10pt; font-size: 11pt }
.timeline ol { display: flex; flex-wrap: wrap; row-gap: 14pt; margin: 0; padding: 0; list-style: none; font-size: 9.5pt }
.timeline li { position: relative; flex: 0 1 11em; padding: 9pt 10pt 0 0; border-top: 1.5pt solid #999 }
.timeline li:last-child { border-top-color: transparent }
.timeline li::before { content: ""; position: absolute; top: -5.5pt; left: 0; width: 7pt; height: 7pt; border: 1.5pt solid #555; border-radius: 50%; background: #fff }
.timeline li > * { display: block }
.timeline .was strong { text-decoration: line-through }
.timeline .now::before { background: #000; border-color: #000 }
.timeline .objection::before { border-color: #a31515; border-radius: 0 }
.timeline .done::before { background: #1c6b35; border-color: #1c6b35 }
`

func htmlTimelines(timelines []document.Timeline) string {
	var out strings.Builder
	for _, timeline := range timelines {
		fmt.Fprintf(&out, `<section class="timeline"><h2>%s</h2><ol>`, html.EscapeString(timeline.Title))
		for _, stop := range timeline.Stops {
			fmt.Fprintf(&out, `<li class="%s"><strong>%s</strong>`, stop.Kind, html.EscapeString(stop.Heading))
			for _, line := range stop.Lines {
				fmt.Fprintf(&out, " <span>%s</span>", html.EscapeString(line))
			}
			out.WriteString("</li>")
		}
		out.WriteString("</ol></section>\n")
	}
	return out.String()
}
