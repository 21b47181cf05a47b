package tui

import (
	"slices"
	"strings"

	"t2l/internal/lang/prose"
	"t2l/internal/ui/display"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// mark gives a style to some words of a message.
type mark struct {
	verify.Place
	style display.Style
}

func turnHeading(m *thread.Message, width int) []line {
	heading := []span{plain(person(m.From)), dim(textIf(!m.Date.IsZero(), " · "+moment(m.Date)))}
	if m.Hearsay() {
		heading = append(heading, span{" · as quoted by " + m.QuotedBy.String(), display.Yellow})
	}
	// A name is one line, whatever it holds.
	heading[0].text = prose.Collapse(heading[0].text)
	return wrap(width, heading...)
}

// turnText sets a message's own words behind a bar, so that they cannot pass for a heading. The marks are in order.
func turnText(m *thread.Message, marks []mark, width int) []line {
	base := display.Plain
	if m.Hearsay() {
		base = display.Dim
	}
	var lines []line
	for i, passage := range m.Own {
		if passage.Answers != "" {
			lines = append(lines, line{dim("> " + display.Truncate(passage.Answers, width-4))})
		}
		own := slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return m.Passage != i })
		lines = append(lines, wrap(width-2, marked(reflowed(passage.Text), own, base)...)...)
	}
	lines = append(lines, attachedText(m, marks, width-2)...)
	if m.Unread != "" {
		lines = append(lines, wrap(width-2, span{"Not read: " + m.Unread, display.Yellow})...)
	}
	if len(lines) == 0 {
		lines = []line{{dim("(no new words)")}}
	}
	for i := range lines {
		lines[i] = append(line{dim("│ ")}, lines[i]...)
	}
	return lines
}

// attachedText names each file, and shows of their pages only the paragraphs that are marked.
func attachedText(m *thread.Message, marks []mark, width int) (lines []line) {
	for _, file := range m.Attachments {
		lines = append(lines, wrap(width, dim("Attached: "+file.Name))...)
	}
	for _, at := range marks {
		if at.Passage >= len(m.Own) && at.End > 0 {
			page := m.AttachedPages()[at.Passage-len(m.Own)]
			start := strings.LastIndex(page.Text[:at.Start], "\n") + 1
			after, _, _ := strings.Cut(page.Text[at.End:], "\n")
			lines = append(lines, wrap(width, dim(page.Place()+": "+page.Text[start:at.Start]), span{page.Text[at.Start:at.End], at.style}, dim(after))...)
		}
	}
	return lines
}

func marked(text string, marks []mark, base display.Style) []span {
	var spans []span
	at := 0
	for _, m := range marks {
		start, end := clamp(m.Start, at, len(text)), clamp(m.End, at, len(text))
		spans, at = append(spans, span{text[at:start], base}, span{text[start:end], m.style}), end
	}
	return append(spans, span{text[at:], base})
}

// reflowed joins the lines that a mail client broke, so that they fit any window. Every byte keeps its place.
func reflowed(text string) string {
	const shortestBroken = 55
	joined := []byte(text)
	end := 0
	for l := range strings.Lines(text) {
		end += len(l)
		if len(l) > shortestBroken && end < len(text) && !strings.ContainsRune("\n \t", rune(text[end])) && !prose.IsListItem(text, end) {
			joined[end-1] = ' '
		}
	}
	return string(joined)
}

// extent returns the first and last of the lines that have a style, or else the first line.
func extent(lines []line, style display.Style) (first, last int) {
	first = max(slices.IndexFunc(lines, func(l line) bool { return l.has(style) }), 0)
	for last = len(lines) - 1; last > first && !lines[last].has(style); {
		last--
	}
	return first, last
}
