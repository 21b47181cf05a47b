package zone

import (
	"strings"
	"unicode/utf8"
)

type field uint8

const (
	noField field = iota
	fromField
	dateField
	toField
	ccField
	subjectField
	otherField
)

var labels = new(lexicon[field]).
	with(fromField, markers("from labels")).
	with(dateField, markers("date labels")).
	with(toField, markers("to labels")).
	with(ccField, markers("cc labels")).
	with(subjectField, markers("subject labels")).
	with(otherField, markers("other header labels"))

const (
	longestLabel = 32
	// longestField is how many lines a list of recipients may be wrapped over.
	longestField = 60
)

// cutLabel splits a line such as "From: Nora" or Gmail's "*From:* Nora".
func cutLabel(text string) (field, string) {
	text = trimStart(text)
	head := text[:min(len(text), longestLabel)]
	end, size := strings.IndexByte(head, ':'), 1
	if head != "" && (head[0] >= utf8.RuneSelf || end < 0) {
		if wide := strings.Index(head, "："); wide >= 0 && (end < 0 || wide < end) {
			end, size = wide, len("：")
		}
	}
	if end <= 0 {
		return noField, ""
	}
	label, value := trimEnd(text[:end]), text[end+size:]
	if strings.HasPrefix(label, "*") {
		label, value = trimEnd(strings.Trim(label, "*")), strings.TrimLeft(value, "* ")
	}
	kind := labels.get(label)
	if kind == noField {
		return noField, ""
	}
	return kind, trimStart(value)
}

func startsBlock(lines []line, i int) bool {
	if i >= len(lines) {
		return false
	}
	kind, _ := cutLabel(lines[i].text)
	return kind != noField
}

// blockAt recognises the From, Sent, To and Subject lines that Outlook and others put above a quoted message.
// A block that a divider announces needs less proof.
func blockAt(lines []line, i, floor int, announced bool) (opening, bool) {
	if !startsBlock(lines, i) {
		return opening{}, false
	}
	values, end := readFields(lines, i)
	found := opening{start: i, end: end, header: header{
		from: values[fromField], to: values[toField], cc: values[ccField], date: values[dateField], subject: values[subjectField],
	}}
	if found.date == "" {
		// Lotus Notes puts the time after the name.
		if name, date, ok := cutNotesTime(found.from); ok {
			found.from, found.date = name, date
		}
	}
	ruled := i > floor && (isRule(lines[i-1].text) || dividers.get(trim(lines[i-1].text)) != 0)
	if ruled {
		found.start--
	}
	return found, found.from != "" && (announced || found.isQuotedHeader(ruled))
}

// isQuotedHeader tells a quoted header from a timetable, an itinerary or the head of a memo.
func (h *header) isQuotedHeader(ruled bool) bool {
	addressed := hasEmail(h.from)
	dated := countDigits(h.date) >= 3
	timed := dated && hasClock(h.date)
	switch {
	case addressed:
		return timed || dated && (h.to != "" || h.subject != "") || h.subject != "" && (h.to != "" || ruled)
	case readsAsSentence(h.from) || isDigit(h.from[0]):
		return false
	}
	return h.subject != "" && (timed || ruled && dated) || timed && ruled && h.to != "" && hasSecondsOrWeekday(h.date)
}

// readFields reads labelled lines until a label repeats or other text starts.
func readFields(lines []line, i int) (values [otherField + 1]string, end int) {
	var seen [otherField + 1]bool
	start, depth := i, lines[i].depth
	spaced := i+1 < len(lines) && lines[i+1].blanks > 0
	for i < len(lines) && lines[i].depth == depth && i-start < 4*longestField {
		kind, value := cutLabel(lines[i].text)
		complete := seen[fromField] && seen[subjectField] && seen[dateField]
		if kind == noField || seen[kind] && kind != otherField || lines[i].blanks > 0 && i > start && (complete || !spaced && seen[fromField] && seen[dateField]) {
			break
		}
		next := fieldEnd(lines, i, kind, value)
		for _, wrapped := range lines[i+1 : next] {
			value += " " + trimStart(wrapped.text)
		}
		seen[kind], values[kind], i = true, trimStart(value), next
	}
	return values, i
}

// fieldEnd returns the end of the lines that the field at i is wrapped over.
func fieldEnd(lines []line, i int, kind field, value string) int {
	list := kind == toField || kind == ccField
	for end := i + 1; end < len(lines) && end <= i+longestField && lines[end].blanks == 0 && len(lines[end].text) < longestAttribution; end++ {
		if startsBlock(lines, end) {
			if kind != subjectField || end == i+2 && len(lines[i].text) > narrowestWrap-10 {
				return end
			}
			break
		}
		if !list && end > i+2 {
			break
		}
	}
	// The last field has only its own shape to show that it goes on.
	end := i + 1
	for end < len(lines) && end <= i+longestField && lines[end].blanks == 0 && !startsBlock(lines, end) {
		above := lines[end-1].text
		full := len(above)+len(firstWord(lines[end].text)) >= narrowestWrap && len(above) < widestWrap
		paragraphEnds := end+1 < len(lines) && lines[end+1].blanks > 0
		if goesOn := list && strings.ContainsAny(above[max(len(above)-1, 0):], ",;<") ||
			end == i+1 && paragraphEnds && (value == "" && kind != subjectField || full && !endsSentence(lines[end].text)); !goesOn {
			break
		}
		end++
	}
	return end
}
