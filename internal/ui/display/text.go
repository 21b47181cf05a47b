package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Safe replaces the characters with which mail could command a terminal or reorder
// what it shows. It keeps line breaks, and turns tabs into spaces.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case r == '\t', r == '\r', r == '\u2028', r == '\u2029':
			return ' '
		case r == '\u200e', r == '\u200f':
			return -1
		case isCommand(r):
			return utf8.RuneError
		}
		return r
	}, text)
}

func isCommand(r rune) bool {
	return unicode.IsControl(r) || r >= '\u061c' && unicode.Is(unicode.Bidi_Control, r)
}

// Columns returns how wide text is on a terminal.
func Columns(text string) int {
	columns := 0
	for _, r := range text {
		columns += runeColumns(r)
	}
	return columns
}

func runeColumns(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Truncate makes text one safe line of at most the given columns.
func Truncate(text string, columns int) string {
	text = strings.Join(strings.Fields(Safe(text)), " ")
	if Columns(text) <= columns {
		return text
	}
	return text[:fitting(text, columns-1)] + "…"
}

// Wrap breaks text into safe lines of at most the given columns, keeping its own line breaks and indents.
// A longer word stays whole if it is ASCII, since it may be a path or id that the user will copy.
func Wrap(text string, columns int) []string {
	var lines []string
	for rest := range strings.SplitSeq(Safe(text), "\n") {
		for {
			end := breakAt(rest, columns)
			lines = append(lines, strings.TrimRight(rest[:end], " "))
			rest = strings.TrimLeft(rest[end:], " ")
			if rest == "" {
				break
			}
		}
	}
	return lines
}

func breakAt(line string, columns int) int {
	end := fitting(line, max(columns, 2))
	if end == len(line) {
		return end
	}
	if space := strings.LastIndexByte(line[:end+1], ' '); space > 0 && strings.TrimSpace(line[:space]) != "" {
		return space
	}
	for end < len(line) && line[end] != ' ' && line[end] < utf8.RuneSelf {
		end++
	}
	return end
}

// fitting returns the length of the longest start of text that fits.
func fitting(text string, columns int) int {
	for i, r := range text {
		columns -= runeColumns(r)
		if columns < 0 {
			return i
		}
	}
	return len(text)
}

// Count writes a number with its noun, which takes a plain "s".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
