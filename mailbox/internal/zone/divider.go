package zone

import "strings"

type dividerKind uint8

const (
	replyDivider dividerKind = iota + 1
	forwardDivider
)

var dividers = new(lexicon[dividerKind]).
	with(replyDivider, markers("reply dividers")).
	with(forwardDivider, markers("forward dividers"))

var (
	notesForwards   = phrases(markers("lotus notes forwards"))
	forwardSubjects = phrases(markers("forward prefixes"))
)

const (
	muttForward    = "forwarded message from "
	longestDivider = 200
)

// dividerAt recognises a line such as "-----Original Message-----".
func dividerAt(lines []line, i int) (opening, bool) {
	text := trimStart(lines[i].text)
	if isGroupWiseHeader(text) {
		from, date, _ := cutNotesTime(trimEnd(strings.TrimSuffix(text, ">>>")))
		return opening{start: i, end: i + 1, header: header{from: from, date: date}}, true
	}
	if at := indexRunOn(text); at >= 0 {
		return opening{start: i, end: i + 1, kind: divider, kept: trimEnd(strings.TrimRight(text[:at], "- "))}, true
	}
	dashed := strings.HasPrefix(text, "--") || strings.HasPrefix(text, "==") || strings.HasPrefix(text, "__")
	if !dashed && !strings.HasSuffix(text, ":") || len(text) > longestDivider {
		return opening{}, false
	}
	title := trim(strings.Trim(text, "-=_: "))
	found := opening{start: i, end: i + 1, kind: divider}
	kind := dividers.get(title)
	switch {
	case !dashed:
		// "Original message:" may be the writer's own heading.
		found.forwarded = true
		return found, kind == forwardDivider
	case kind != 0:
		found.forwarded = kind == forwardDivider
		return found, !strings.EqualFold(title, "original") || startsBlock(lines, i+1)
	case startsWithAny(title, []string{muttForward}):
		found.from = title[len(muttForward):]
	case startsWithAny(title, notesForwards):
		for end := i; end < min(i+3, len(lines)) && !strings.HasSuffix(text, "--"); end++ {
			if strings.HasSuffix(lines[end].text, "--") {
				found.end = end + 1
				break
			}
		}
	default:
		return opening{}, false
	}
	found.forwarded = true
	return found, true
}

func isForwardEnd(text string) bool {
	if !strings.HasPrefix(text, "--") {
		return false
	}
	title := strings.Trim(text, "- ")
	return strings.EqualFold(title, "end forwarded message") || strings.EqualFold(title, "end of forwarded message")
}

func isForwardSubject(subject string) bool { return startsWithAny(subject, forwardSubjects) }

// isGroupWiseHeader recognises "Nora Pellam 03/03/2025 09:14 >>>", which also has ">>>" before it.
func isGroupWiseHeader(text string) bool {
	return len(text) < longestDivider && strings.HasSuffix(trimEnd(text), " >>>") && hasClock(fromNumericDate(text))
}

// indexRunOn finds a divider that a phone ran together with the text before or after it.
func indexRunOn(text string) int {
	if len(text) < widestWrap && !strings.HasPrefix(text, "-") && !strings.HasSuffix(text, "-") {
		return -1
	}
	at := strings.Index(text, "-----")
	if at < 0 {
		return -1
	}
	title, rest, _ := strings.Cut(strings.TrimLeft(text[at:], "- "), "-----")
	rest = strings.TrimLeft(rest, "- ")
	if kind, _ := cutLabel(rest); !strings.EqualFold(trimEnd(title), "original message") || rest != "" && kind == noField || at == 0 && rest == "" {
		return -1
	}
	return at
}
