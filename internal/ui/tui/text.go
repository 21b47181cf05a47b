package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"t2l/internal/ui/display"
)

// These two need no colour, so a quote can be told from its message with NO_COLOR too.
const (
	selected    display.Style = "7"
	highlighted display.Style = "4"
)

// span is text in one style. The text may be anything that mail holds.
type span struct {
	text  string
	style display.Style
}

func plain(text string) span { return span{text, display.Plain} }
func dim(text string) span   { return span{text, display.Dim} }

type line []span

func (l line) width() int {
	width := 0
	for _, s := range l {
		width += display.Columns(display.Safe(s.text))
	}
	return width
}

// render is the only way from text to the terminal.
func (l line) render(width int) string {
	var out strings.Builder
	for _, s := range l {
		text := strings.ReplaceAll(display.Safe(s.text), "\n", " ")
		if s.style != display.Plain {
			text = "\x1b[" + string(s.style) + "m" + text + ansi.ResetStyle
		}
		out.WriteString(text)
	}
	return ansi.Truncate(out.String(), width, "")
}

func (l line) has(style display.Style) bool {
	return slices.ContainsFunc(l, func(s span) bool { return s.style == style })
}

// wrap breaks spans into lines, and keeps each word's style.
func wrap(width int, spans ...span) []line {
	var joined strings.Builder
	ends := make([]int, len(spans))
	for i, s := range spans {
		joined.WriteString(display.Safe(s.text))
		ends[i] = joined.Len()
	}
	var lines []line
	text, at, current := joined.String(), 0, 0
	for _, piece := range breakLines(text, max(width, 2)) {
		var l line
		at += max(strings.Index(text[at:], piece), 0)
		for end := min(at+len(piece), len(text)); at < end; {
			for ends[current] <= at {
				current++
			}
			next := min(end, ends[current])
			l, at = append(l, span{text[at:next], spans[current].style}), next
		}
		lines = append(lines, l)
	}
	return lines
}

// breakLines also cuts the long words that display.Wrap keeps whole, since a screen would hide their ends.
func breakLines(text string, width int) []string {
	var lines []string
	for _, piece := range display.Wrap(text, width) {
		if display.Columns(piece) > width {
			piece = ansi.Hardwrap(piece, width, true)
		}
		lines = append(lines, strings.Split(piece, "\n")...)
	}
	return lines
}

// hanging wraps spans to the right of a label.
func hanging(label span, width int, spans ...span) []line {
	indent := display.Columns(label.text)
	lines := wrap(width-indent, spans...)
	for i := range lines {
		lines[i] = append(line{label}, lines[i]...)
		label = plain(strings.Repeat(" ", indent))
	}
	return lines
}

// pad cuts or fills text to exactly so many columns.
func pad(text string, columns int) string {
	if columns < 1 {
		return ""
	}
	text = display.Truncate(text, columns)
	return text + strings.Repeat(" ", max(columns-display.Columns(text), 0))
}

// rule is a line across the screen, with a caption if there is one.
func rule(width int, caption string) line {
	if caption == "" {
		return line{dim(strings.Repeat("─", max(width, 0)))}
	}
	l := line{dim("── "), {display.Truncate(caption, width-4), display.Bold}, plain(" ")}
	return append(l, rule(width-l.width(), "")...)
}

func quoted(text string) string { return "“" + text + "”" }

// textIf returns the text, or nothing.
func textIf(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// counted is display.Count, or nothing where there are none.
func counted(n int, noun string) string { return textIf(n > 0, display.Count(n, noun)) }

func clamp(n, low, high int) int { return max(min(n, high), low) }

// window returns at most height lines, from top on.
func window(lines []line, top, height int) []line {
	top = clamp(top, 0, len(lines))
	return lines[top:clamp(top+height, top, len(lines))]
}

// shortened returns at most height lines, the last of which says so if some are left out.
func shortened(lines []line, height int, more string) []line {
	if len(lines) <= height || height < 2 {
		return window(lines, 0, height)
	}
	return append(slices.Clone(lines[:height-1]), line{dim(more)})
}
