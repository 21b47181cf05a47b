package zone

import (
	"slices"
	"strings"
)

// Lotus Notes heads a quoted message with a name and a time that have no labels. They stand above the
// recipients, or before them on one line, or in a column to their left:
//
//	Nora Pellam/Sales/Quillfern       To:      Tomas Reddick
//	03/03/2025 09:14 AM               cc:
//	                                  Subject: Timber

const (
	notesLookBack = 5
	// columnIndent is the least indentation that keeps a line within the columns.
	columnIndent = 8
)

var notesAsides = phrases(`please respond, sent by, respond to`)

// notesHeaderAt recognises such a header from its "To:" line.
func notesHeaderAt(lines []line, i, floor int) (opening, bool) {
	column := labelIndex(lines[i].text, "To:")
	if column < 0 {
		return opening{}, false
	}
	subject := subjectLine(lines, i)
	if subject == none {
		return opening{}, false
	}
	found := opening{start: i, end: subject + 1}
	indented := indentOf(lines[i].text) >= columnIndent
	margin := indentOf(lines[i].text)
	for found.end < min(subject+2*notesLookBack, len(lines)) && indented && continuesColumns(lines, found.end, margin, column) {
		found.end++
	}
	var left, right []string
	for _, l := range lines[i:found.end] {
		before, after := cutColumn(l.text, column)
		left, right = append(left, before), append(right, after)
	}
	for {
		name, date, ok := cutNotesTime(joinColumn(left))
		// A name in columns may start above the "To:" line.
		more := found.start > max(floor, i-2) && indented && lines[found.start].blanks <= 1 &&
			indentOf(lines[found.start-1].text) == margin && len(lines[found.start-1].text) < column
		if ok && name != "" && !more {
			found.from, found.date = name, date
			break
		}
		if found.start == floor || found.start == i-notesLookBack || len(lines[found.start-1].text) > longestAttribution {
			return opening{}, false
		}
		found.start--
		left = append([]string{trim(lines[found.start].text)}, left...)
	}
	rest, title, _ := strings.Cut(strings.Join(right, " "), "Subject:")
	to, cc, _ := strings.Cut(strings.Replace(rest, "Cc:", "cc:", 1), "cc:")
	found.to, found.cc, found.subject = trim(strings.TrimPrefix(trim(to), "To:")), trim(cc), trim(title)
	return found, !readsAsSentence(found.from) && len(strings.Fields(found.from)) <= longestName
}

// labelIndex finds a label that starts a line or follows white space.
func labelIndex(text, label string) int {
	at := strings.Index(text[:min(len(text), longestAttribution)], label)
	if at > 0 && text[at-1] > ' ' {
		return -1
	}
	return at
}

func subjectLine(lines []line, i int) int {
	for end := i; end < min(i+longestField, len(lines)); end++ {
		text := lines[end].text
		if labelIndex(text, "Subject:") >= 0 {
			return end
		}
		if end > i && (labelIndex(text, "To:") >= 0 || lines[end].blanks > 0 && labelIndex(text, "cc:") < 0 && !strings.Contains(text, "@")) {
			break
		}
	}
	return none
}

func indentOf(text string) int { return len(text) - len(trimStart(text)) }

// continuesColumns reports whether line i, below the subject, is more of either column.
func continuesColumns(lines []line, i, margin, column int) bool {
	l := &lines[i]
	switch indent := indentOf(l.text); {
	case l.blanks > 1:
		return false
	case indent > column:
		return true
	case indent == margin && margin < column:
		return l.blanks == 0 || len(l.text) < column && countDigits(l.text) > 0 || trimStart(l.text) == "AM" || trimStart(l.text) == "PM"
	}
	// The subject may have been wrapped back to the edge of the page.
	above := lines[i-1].text
	return l.blanks == 0 && strings.Contains(above, "Subject:") && len(above)+len(firstWord(l.text)) >= narrowestWrap && len(above) < widestWrap
}

// cutColumn splits a line at the column where the labels stand. A line that
// was wrapped back to the margin belongs to the right-hand column.
func cutColumn(text string, column int) (left, right string) {
	for _, label := range []string{"To:", "cc:", "Subject:"} {
		if at := labelIndex(text, label); at >= 0 && (at <= column+2 && (label == "To:" || indentOf(text) >= min(at, columnIndent))) {
			return trim(text[:at]), text[at:]
		}
	}
	switch indent := indentOf(text); {
	case indent < columnIndent || indent >= column:
		return "", trim(text)
	case len(text) <= column:
		return trim(text), ""
	}
	cut := strings.LastIndexByte(text[:column], ' ') + 1
	return trim(text[:cut]), text[cut:]
}

// joinColumn joins the cells of the left-hand column, which breaks addresses anywhere.
func joinColumn(cells []string) string {
	var text strings.Builder
	broken := false
	for _, cell := range cells {
		if cell == "" {
			continue
		}
		if startsWithAny(cell, notesAsides) {
			if hasClock(text.String()) {
				break
			}
			cell = cell[len(cell)-len(fromNumericDate(cell)):]
		}
		if !broken || cell == "" || isDigit(cell[0]) || strings.Contains(cell, " ") {
			text.WriteByte(' ')
			broken = false
		}
		text.WriteString(cell)
		last := cell[strings.LastIndexByte(cell, ' ')+1:]
		broken = (broken || strings.ContainsAny(last, "<@")) && !strings.HasSuffix(last, ">")
	}
	return trim(text.String())
}

// fromNumericDate returns text from its first word such as 03/03/2025.
func fromNumericDate(text string) string {
	for i := 0; i < len(text); i++ {
		if isDigit(text[i]) && (i == 0 || text[i-1] <= ' ') {
			word := firstWord(text[i:min(i+12, len(text))])
			if digits := countDigits(word); digits >= 4 && len(word) == digits+2 {
				return text[i:]
			}
		}
	}
	return ""
}

// cutNotesTime splits "Nora Pellam on 03/03/2025 09:14 AM".
func cutNotesTime(text string) (name, date string, ok bool) {
	date = fromNumericDate(text)
	if !hasClock(date) {
		return "", "", false
	}
	name = trim(text[:len(text)-len(date)])
	if kind, value := cutLabel(name); kind == fromField {
		name = value
	}
	return strings.TrimSuffix(name, " on"), date, true
}

// bareLabelsAt recognises, from its time, the header of Notes 6: a table whose labels have no colons.
func bareLabelsAt(lines []line, i, floor int) (opening, bool) {
	to := i + 1
	for to < min(i+4, len(lines)) && !hasBareLabel(lines[to].text, "To") {
		to++
	}
	if to == min(i+4, len(lines)) || i == floor || len(lines[i].text) > longestDivider {
		return opening{}, false
	}
	found := opening{start: i - 1}
	for found.start > floor && startsWithAny(trimStart(lines[found.start].text), notesAsides) {
		found.start--
	}
	name, date, ok := cutNotesTime(lines[found.start].text + " " + lines[i].text)
	if !ok || name == "" || readsAsSentence(name) {
		return opening{}, false
	}
	found.from, found.date = name, date
	value := &found.to
	for at := to; at < min(to+longestField, len(lines)); at++ {
		text := trimStart(lines[at].text)
		switch {
		case hasBareLabel(text, "Subject"):
			found.subject = trimStart(text[len("Subject"):])
			if found.subject == "" && at+1 < len(lines) && lines[at+1].blanks == 0 {
				at++
				found.subject = trimStart(lines[at].text)
			}
			found.end = at + 1
			return found, true
		case hasBareLabel(text, "cc"):
			value, text = &found.cc, text[len("cc"):]
		case at == to:
			text = text[len("To"):]
		}
		*value += text + " "
	}
	return opening{}, false
}

func hasBareLabel(text, label string) bool {
	rest, found := strings.CutPrefix(trimStart(text), label)
	return found && (rest == "" || rest[0] == '\t' || strings.HasPrefix(rest, "  "))
}

// senderlessAt recognises what is left of such a header once the name and time are lost: "To:" or "cc:", and "Subject:".
func senderlessAt(lines []line, i, floor int) (opening, bool) {
	kind, _ := cutLabel(lines[i].text)
	if i == floor || kind != toField && kind != ccField {
		return opening{}, false
	}
	subject := subjectLine(lines, i)
	if subject == none {
		// The subject may stand apart from the recipients.
		subject = paragraphEnd(lines[:min(len(lines), i+longestField)], i)
		for subject < min(len(lines)-1, i+longestField) && labelIndex(lines[subject].text, "cc:") >= 0 {
			subject = paragraphEnd(lines[:min(len(lines), i+longestField)], subject)
		}
		if subject == len(lines) || !strings.HasPrefix(trimStart(lines[subject].text), "Subject:") {
			return opening{}, false
		}
	}
	found := opening{start: i, end: subject + 1, kind: divider}
	if name, date, ok := cutNotesTime(lines[i-1].text); ok && !readsAsSentence(name) {
		found.start, found.from, found.date = i-1, name, date
	}
	copied := slices.ContainsFunc(lines[i:subject], func(l line) bool { return labelIndex(l.text, "cc:") >= 0 })
	return found, copied && (found.from != "" || lines[i].blanks > 0)
}
