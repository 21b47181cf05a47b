package prose

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/english"
)

// block is a run of lines that were broken only to fit the page.
type block struct {
	Span
	// whole marks a heading and the list that completes it.
	whole bool
}

type line struct {
	Span
	bullet     int // bytes of list marker at the start
	afterBlank bool
}

// narrowestWrap is the least width at which mail clients wrap.
const narrowestWrap = 60

var (
	continuesSentence = english.Set("sentence continuers")
	needsMore         = english.Set("dangling words")
	completedByList   = english.Set("completed by a list")
	greetings         = english.Set("greetings")
)

func blocks(text string) []block {
	var found []block
	var previous line
	for _, current := range lines(text) {
		last := len(found) - 1
		switch {
		case last >= 0 && current.bullet > 0 && (found[last].whole || awaitsList(previous.Of(text))):
			found[last].End, found[last].whole = current.End, true
		case last >= 0 && wraps(text, previous, current, found[last].Start):
			found[last].End = current.End
		default:
			found = append(found, block{Span: Span{Start: current.Start + current.bullet, End: current.End}})
		}
		previous = current
	}
	return found
}

func lines(text string) []line {
	var found []line
	start, afterBlank := 0, false
	for raw := range strings.Lines(text) {
		indented := strings.TrimLeftFunc(raw, isBlank)
		if content := strings.TrimRightFunc(indented, isBlank); content != "" {
			from := start + len(raw) - len(indented)
			found = append(found, line{Span{Start: from, End: from + len(content)}, bulletLength(content), afterBlank})
		}
		afterBlank = indented == ""
		start += len(raw)
	}
	return found
}

// bulletLength measures a marker such as "- ", "2. " or "(a) ".
func bulletLength(line string) int {
	end := strings.IndexAny(line, " \t\u00a0")
	if end <= 0 || end > 5 {
		return 0
	}
	marker := line[:end]
	label := strings.TrimPrefix(strings.TrimRight(marker, ".)"), "(")
	symbol := utf8.RuneCountInString(marker) == 1 && strings.Contains("-*•·–—▪◦‣", marker)
	numbered := len(label) <= 2 && strings.Trim(label, "0123456789") == ""
	lettered := len(label) == 1 && 'a' <= label[0] && label[0] <= 'z' || strings.Trim(label, "ivx") == ""
	if !symbol && (label == marker || label == "" || !numbered && !lettered) {
		return 0
	}
	return len(line) - len(strings.TrimLeftFunc(line[end:], isBlank))
}

// IsListItem reports whether a bullet or number stands before text[at] on its line.
func IsListItem(text string, at int) bool {
	start := strings.LastIndexByte(text[:at], '\n') + 1
	return bulletLength(strings.TrimLeftFunc(text[start:min(at+1, len(text))], isBlank)) > 0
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
	start := strings.LastIndexByte(text[:at], '\n') + 1
	for range mostLines {
		line, _, _ := strings.Cut(text[start:], "\n")
		line = strings.TrimLeftFunc(line, isBlank)
		if length := bulletLength(line); length > 0 {
			return line[:length]
		}
		if start == 0 {
			break
		}
		end := start - 1
		start = strings.LastIndexByte(text[:end], '\n') + 1
		firstWord, _, _ := strings.Cut(line, " ")
		if end == start || end-start+1+len(firstWord) <= narrowestWrap {
			break
		}
	}
	return ""
}

func awaitsList(line string) bool {
	return strings.HasSuffix(line, ":") && completedByList[lastWord(line)]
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
