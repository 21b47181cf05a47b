package zone

import (
	"math"
	"slices"
	"strings"

	"t2l/mailbox/internal/htmltext"
)

type role uint8

const (
	words   role = iota
	heading      // an attribution or a quoted header
	footer       // a signature or a notice
	dropped      // nobody's words
)

// line is a line that is not blank, without its quote marks.
type line struct {
	text string
	part int32
	// at is where the line starts in the letters of its source.
	at int32
	// rendered is its place in the page's rendered lines, counted from 1, or 0 for plain text.
	rendered int32
	depth    int16
	// wrappers counts the HTML elements around the line that end any history begun in them.
	wrappers int16
	// blanks counts the blank lines above.
	blanks uint8
	role   role
	// signature marks a line that a client labelled as one, or the delimiter "-- ".
	signature bool
	// strayed marks an unquoted line that was taken for the end of the quoted line above.
	strayed bool
	// tight marks a line with no space after its quote mark.
	tight bool
}

// reads reports whether the line is text, but for its indent. The last bytes tell most lines apart.
func (l *line) reads(text string) bool {
	return len(l.text) >= len(text) && (text == "" || l.text[len(l.text)-1] == text[len(text)-1]) && trimStart(l.text) == text
}

// maxDepth is where deeper quotations stop being told apart.
const maxDepth = 256

func appendPlain(lines []line, text string) []line {
	start, blanks := len(lines), uint8(0)
	for raw := range strings.SplitSeq(text, "\n") {
		depth, content := cutQuoteMarks(raw)
		trimmed := trimEnd(content)
		if trimmed == "" {
			blanks = min(blanks, math.MaxUint8-1) + 1
			continue
		}
		lines = append(lines, line{text: trimmed, depth: depth, blanks: blanks, signature: content == "-- ", tight: len(raw) == len(content)+1})
		blanks = 0
	}
	unescapeFrom(lines[start:])
	mendStrays(lines[start:])
	return lines
}

func cutQuoteMarks(raw string) (depth int16, content string) {
	end := 0
	for i := 0; i < len(raw); i++ {
		if raw[i] == '>' {
			depth, end = min(depth+1, maxDepth), i+1
		} else if raw[i] == directionLead && startsWithDirectionMark(raw[i:]) {
			i += directionMarkSize - 1
		} else if raw[i] != ' ' && raw[i] != '\t' {
			break
		}
	}
	if depth > 0 && end < len(raw) && raw[end] == ' ' {
		end++
	}
	switch {
	case depth == 1 && isComparison(raw):
		return 0, raw
	case depth >= 3 && raw[len(raw)-1] <= '>' && isGroupWiseHeader(raw[end:]):
		return depth - 3, raw[end:]
	}
	return depth, raw[end:]
}

// isComparison reports whether the ">" that starts text is part of ">=".
func isComparison(text string) bool {
	return len(text) > 3 && text[0] == '>' && text[1] == '=' && text[2] != '='
}

func appendHTML(lines []line, rendered []htmltext.Line) []line {
	var indents indentation
	blanks, headless := uint8(0), false
	for i, r := range rendered {
		if !r.Referenced || i == 0 || !rendered[i-1].Referenced {
			headless = r.Referenced && lacksHeader(rendered[i:])
		}
		depth, content := cutQuoteMarks(r.Text)
		delimiter := content == "-- "
		content = trimEnd(content)
		if content == "" {
			blanks = min(blanks, 1) + 1
			continue
		}
		depth += int16(r.Quotes + indents.quoted(r.Indents, lines))
		if headless {
			depth++
		}
		if startsMarkedHeader(rendered, i) {
			lines = append(lines, line{text: originalMessage, depth: min(depth, maxDepth), wrappers: int16(r.Wrappers + r.Indents)})
		}
		lines = append(lines, line{
			text: content, depth: min(depth, maxDepth), blanks: blanks, rendered: int32(i + 1),
			wrappers: int16(r.Wrappers + r.Indents), signature: r.Signature || delimiter, tight: len(r.Text) == len(content)+1,
		})
		blanks = 0
	}
	return lines
}

// originalMessage stands in for markup that means the same, so that a header in any language ends the own words.
const originalMessage = "-----Original Message-----"

// startsMarkedHeader also looks at the text, since people type into the header's element.
func startsMarkedHeader(rendered []htmltext.Line, i int) bool {
	if !rendered[i].Header || i > 0 && rendered[i-1].Header && rendered[i-1].Text != "" && rendered[i-1].Text != htmltext.Rule || i+2 >= len(rendered) {
		return false
	}
	return !slices.ContainsFunc(rendered[i:i+3], func(r htmltext.Line) bool { return !r.Header || !strings.ContainsAny(r.Text, ":：") })
}

// lacksHeader reports whether only the markup sets off the referenced message that starts rendered.
// Where there is a header, that decides, since people type above it.
func lacksHeader(rendered []htmltext.Line) bool {
	const deepestHeader = 4
	seen := 0
	for _, r := range rendered {
		if !r.Referenced || seen == deepestHeader {
			break
		}
		if r.Text == "" || r.Text == htmltext.Rule {
			continue
		}
		kind, _ := cutLabel(r.Text)
		if _, attributed := parseAttribution(r.Text); attributed || kind != noField || r.Header || r.Quotes > 0 {
			return false
		}
		seen++
	}
	return true
}

// indentation tells the plain blockquotes that quote from those that only indent.
type indentation struct {
	// level is that of the line before, and quoting is the deepest level that an attribution has introduced.
	level, quoting int
}

// quoted returns how many of a line's plain blockquotes are quotations.
func (in *indentation) quoted(level int, above []line) int {
	if level > in.level && level > in.quoting && len(above) > 0 {
		if _, ok := parseAttribution(above[len(above)-1].text); ok {
			in.quoting++
		}
	}
	in.level = level
	return min(level, in.quoting)
}

// Clients wrap plain text between these widths.
const narrowestWrap, widestWrap = 68, 100

// unescapeFrom finds the ">From " that an mbox file once made of "From ", where no quotation is near.
func unescapeFrom(lines []line) {
	for i := range lines {
		l := &lines[i]
		if !l.tight || !strings.HasPrefix(l.text, "From ") {
			continue
		}
		runsOn := i+1 < len(lines) && lines[i+1].blanks == 0
		if runsOn && lines[i+1].depth > 0 || i > 0 && l.blanks == 0 && lines[i-1].depth > 0 {
			continue
		}
		if runsOn || i == 0 || !endsLikeAttribution(lines[i-1].text) && (lines[i-1].depth == 0 || !lines[i-1].tight) {
			l.depth, l.tight = 0, false
		}
	}
}

// mendStrays gives back their depth to words that a client wrapped off the end of a quoted line.
func mendStrays(lines []line) {
	for i := 1; i < len(lines); i++ {
		above, l := &lines[i-1], &lines[i]
		if l.depth >= above.depth || l.blanks > 0 || above.strayed || endsSentence(above.text) {
			continue
		}
		width := len(above.text) + 2*int(above.depth)
		if width > widestWrap || width+1+len(firstWord(l.text)) < narrowestWrap {
			continue
		}
		resumes := i+1 < len(lines) && lines[i+1].depth >= above.depth
		continued := resumes && lines[i+1].blanks == 0 && startsLower(lines[i+1].text) && !endsSentence(l.text)
		if continued || startsLower(l.text) && (resumes || i+1 == len(lines) && !readsAsSentence(l.text)) && len(l.text) < narrowestWrap/2 {
			l.depth, l.strayed = above.depth, true
		}
	}
}

// adoptQuoteMark treats "|" or Supercite's "NP>" as a quote mark, if lines start with it.
// They count only below an attribution, since tables and initialled answers look the same.
func adoptQuoteMark(lines []line) bool {
	mark := firstWord(lines[0].text)
	initials, cited := strings.CutSuffix(mark, ">")
	cited = cited && len(initials) <= 5 && isLetters(initials)
	if !cited && mark != "|" && mark != "|>" {
		return false
	}
	for i, depth := 0, lines[0].depth; i < len(lines); i++ {
		if rest, ok := strings.CutPrefix(trimStart(lines[i].text), mark); ok && lines[i].depth == depth {
			deeper, content := cutQuoteMarks(strings.TrimPrefix(rest, " "))
			lines[i].text, lines[i].depth = content, min(depth+1+deeper, maxDepth)
		}
	}
	return true
}

// joined returns lines as text, with the blank lines between them.
func joined(lines []line) string {
	if len(lines) == 1 {
		return trimStart(lines[0].text)
	}
	size := 0
	for i := range lines {
		size += len(lines[i].text) + 1 + int(lines[i].blanks)
	}
	var text strings.Builder
	text.Grow(size)
	for i := range lines {
		if i > 0 {
			for range 1 + int(lines[i].blanks) {
				text.WriteByte('\n')
			}
		}
		text.WriteString(lines[i].text)
	}
	return trimStart(text.String())
}

func setRole(lines []line, r role) {
	for i := range lines {
		lines[i].role = r
	}
}
