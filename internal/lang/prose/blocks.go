package prose

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/english"
)

// block is a run of lines that were broken only to fit the page. It starts after any bullet, and is otherwise like its first line.
type block line

type line struct {
	Span
	bullet, indent int // bytes of list marker, and of white space before it
	afterBlank     bool
	// listed marks the start of a list's entry, with or without a bullet.
	listed bool
	// cells is set for a table's row.
	cells []Span
}

// narrowestWrap is the least width at which mail clients wrap.
const narrowestWrap = 60

var (
	continuesSentence = english.Set("sentence continuers")
	needsMore         = english.Set("dangling words")
	completedByList   = english.Set("completed by a list")
	dayWords          = english.Set("words that name a day")
	greetings         = english.Set("greetings")
)

func blocks(text string) []block {
	var found []block
	var previous line
	for _, current := range markTables(text, lines(text)) {
		last := len(found) - 1
		runsOn := last >= 0 && current.cells == nil && previous.cells == nil
		if runsOn && isBareEntry(text, previous, current, found[last]) {
			current.listed, runsOn = true, false
		}
		if runsOn && wraps(text, previous, current, found[last].Start) {
			found[last].End = current.End
		} else {
			found = append(found, block(current))
			found[last+1].Start += current.bullet
		}
		previous = current
	}
	return found
}

// isBareEntry reports a line with a day or figure in a list that has no bullets, under "We will:" or the like.
func isBareEntry(text string, previous, current line, open block) bool {
	above, entry := previous.Of(text), current.Of(text)
	opens := endsInColon(above) && len(above) <= longestLead && binding.In(Words(above))
	if current.bullet > 0 || !opens && (!open.listed || open.bullet > 0) || len(entry) > longestCell {
		return false
	}
	nextWord, _, _ := strings.Cut(entry, " ")
	wrapped := !opens && !current.afterBlank && (needsMore[lastWord(above)] || len(above)+1+len(nextWord) > narrowestWrap && len(above) <= longestWrappedLine && entry[0] >= 'a')
	// After a blank line, a full stop shows that the prose has resumed.
	resumes := current.afterBlank && !opens && strings.HasSuffix(entry, ".") != strings.HasSuffix(above, ".")
	return !wrapped && !resumes && !continuesSentence[firstWord(entry)] && !isStatement(text, current.Span) &&
		(hasTerms(entry) || opens && awaitsList(above) || !current.afterBlank && current.indent > 0)
}

func lines(text string) []line {
	var found []line
	start, afterBlank := 0, false
	for raw := range strings.Lines(text) {
		indented := strings.TrimLeftFunc(raw, isBlank)
		if content := strings.TrimRightFunc(indented, isBlank); content != "" {
			from := start + len(raw) - len(indented)
			l := line{Span: Span{Start: from, End: from + len(content)}, bullet: bulletLength(content), indent: from - start, afterBlank: afterBlank}
			l.listed = l.bullet > 0
			found = append(found, l)
		}
		afterBlank = indented == ""
		start += len(raw)
	}
	return found
}

// bulletLength measures a marker such as "- ", "2. " or "(a) ".
func bulletLength(line string) int {
	first, size := utf8.DecodeRuneInString(line)
	if next, _ := utf8.DecodeRuneInString(line[size:]); unicode.IsLetter(next) && (first == '•' || first == '-' && unicode.IsLower(next)) {
		return size
	}
	end := strings.IndexAny(line, " \t\u00a0")
	if end <= 0 || end > 5 {
		return 0
	}
	marker := line[:end]
	label := strings.TrimPrefix(strings.TrimRight(marker, ".)"), "(")
	symbol := utf8.RuneCountInString(marker) == 1 && (strings.Contains("-*•·–—▪◦‣●○■□➢➤►▶→✓✔☐\uf0b7\uf0a7", marker) || marker == "o")
	numbered := len(label) <= 2 && strings.Trim(label, "0123456789") == ""
	lettered := len(label) == 1 && 'a' <= label[0] && label[0] <= 'z' || strings.Trim(label, "ivx") == "" ||
		len(label) == 1 && 'A' <= label[0] && label[0] <= 'H' && strings.HasSuffix(marker, ")")
	if !symbol && (label == marker || label == "" || !numbered && !lettered) {
		return 0
	}
	return len(line) - len(strings.TrimLeftFunc(line[end:], isBlank))
}

// IsListItem reports whether a bullet or number stands before text[at] on its line.
func IsListItem(text string, at int) bool {
	start := lineStart(text, at)
	return start >= 0 && bulletLength(strings.TrimLeftFunc(text[start:min(at+1, len(text))], isBlank)) > 0
}

// longestEntry bounds the search for a line's ends, in bytes. Words further than this from a bullet are no part of its entry.
const longestEntry = 4000

// lineStart returns where the line of text[at] starts, or -1 if that is too far back.
func lineStart(text string, at int) int {
	from := max(0, at-longestEntry)
	i := strings.LastIndexByte(text[from:at], '\n')
	if i < 0 && from > 0 {
		return -1
	}
	return from + i + 1
}

// InList reports whether text[at] is anywhere within an entry of a list.
func InList(text string, at int) bool { return listMarker(text, at) != "" }

// ListNumber returns the number of the list entry that holds text[at], or 0.
func ListNumber(text string, at int) int {
	return LabelNumber(strings.Trim(listMarker(text, at), "(.) \t\u00a0"))
}

// LabelNumber returns 2 for "2", "b" or "ii", and 0 for what numbers nothing.
func LabelNumber(label string) int {
	if len(label) == 1 && 'a' <= label[0] && label[0] <= 'h' {
		return int(label[0]-'a') + 1
	}
	if number, err := strconv.Atoi(label); err == nil {
		return number
	}
	return map[string]int{"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "vii": 7}[label]
}

// listMarker looks back over the lines that an entry was wrapped onto.
func listMarker(text string, at int) string {
	const mostLines = 6
	start := lineStart(text, at)
	for lines := 0; lines < mostLines && start >= 0; lines++ {
		line, _, _ := strings.Cut(text[start:min(start+longestEntry, len(text))], "\n")
		line = strings.TrimLeftFunc(line, isBlank)
		if length := bulletLength(line); length > 0 {
			return line[:length]
		}
		if start == 0 {
			break
		}
		end := start - 1
		start = lineStart(text, end)
		firstWord, _, _ := strings.Cut(line, " ")
		if end == start || end-start+1+len(firstWord) <= narrowestWrap {
			break
		}
	}
	return ""
}

func wraps(text string, previous, current line, blockStart int) bool {
	above, below := previous.Of(text), current.Of(text)
	first, _ := utf8.DecodeRuneInString(below)
	opener := firstWord(below)
	last, _ := utf8.DecodeLastRuneInString(above)
	dangling := needsMore[lastWord(above)] && last != ':'
	if current.afterBlank {
		// Some clients double every line break.
		return current.bullet == 0 && unicode.IsLower(first) && !strings.ContainsRune(".!?:", last) &&
			!isGreeting(above) && (dangling || continuesSentence[opener])
	}
	nextWord, _, _ := strings.Cut(below, " ")
	full := len(above)+1+len(nextWord) > narrowestWrap
	if current.bullet > 0 {
		// A wrapped line can start with a number and a full stop, as in "by June\n21. We".
		return full && previous.bullet == 0 && isDigit(below[0]) && (dangling || monthNames[lastWord(above)])
	}
	switch {
	case isGreeting(above) && blockStart == previous.Start:
		return false
	case dangling || last == ',' || continuesSentence[opener] && unicode.IsLower(first):
		return true
	case full:
		return len(above) <= longestWrappedLine || !unicode.IsUpper(first)
	case unicode.IsLower(first):
		// A writer who uses no capitals ends a thought with a line break.
		opening, _ := utf8.DecodeRuneInString(text[blockStart:])
		return !unicode.IsLower(opening) || !sentenceOpeners[opener] && len(above) < 20
	}
	return false
}

// longestWrappedLine is beyond the width at which any client wraps.
const longestWrappedLine = 100

func isGreeting(line string) bool {
	words := strings.Count(line, " ") + 1
	if greetings[firstWord(line)] {
		return words <= 5 && strings.Count(strings.TrimSuffix(line, ","), ",") == 0
	}
	first, _ := utf8.DecodeRuneInString(line)
	name := words == 1 && unicode.IsUpper(first) && !strings.HasSuffix(line, "ly,") && !notNames[firstWord(line)]
	return name && strings.HasSuffix(line, ",")
}

var notNames = english.Set("not names")
