package zone

import (
	"slices"
	"strings"

	"t2l/internal/lang/octet"
)

type cue uint8

const (
	verb   cue = iota + 1
	opener     // starts an attribution, before its date
	filler     // joins a date, a name and a verb
	clockWord
)

var cues = new(lexicon[cue]).
	with(verb, markers("attribution verbs")).
	with(opener, markers("attribution openers")).
	with(filler, markers("attribution fillers")).
	with(clockWord, markers("attribution clock words"))

const (
	longestAttribution = 400
	longestName        = 8
	// longestOpener is the most words before a date's first number, as in "Il giorno lun".
	longestOpener = 4
)

// unspaced parts the words of languages that are written without spaces.
var unspaced = strings.NewReplacer("写道", " 写道", "寫道", " 寫道", "，", " ", "于", " 于 ", "님이 작성", " 작성", "在", "在 ", "、", " ",
	"さんは書きました", " 書きました", "のメール", " 書きました", "のメッセージ", " 書きました")

// hebrewAt is joined to the time that follows it.
const hebrewAt = " ב-"

// attributionAt recognises "On 3 March, Nora Pellam wrote:" from its last line.
func attributionAt(lines []line, i, floor int) (opening, bool) {
	text := lines[i].text
	if !endsLikeAttribution(text) {
		return opening{}, false
	}
	best, ok := parseAttribution(text)
	best.start = i
	// The end of a wrapped attribution is no sentence either.
	whole := i == floor || lines[i].blanks > 0 || ok && best.date != "" && startsDate(text) || !ok && readsAsSentence(text)
	for start := i - 1; start >= max(floor, i-2) && !whole; start-- {
		above := &lines[start]
		if lines[start+1].blanks > 0 || above.depth != lines[i].depth || len(above.text) > longestAttribution {
			break
		}
		text = strings.Replace(above.text+" "+trimStart(text), "< ", "<", 1)
		nameAbove := ok && (best.from == "" || strings.HasPrefix(best.from, "<"))
		// Some languages put the name first, and the line breaks within the date.
		nameFirst := (!ok || best.kind != attribution) && (hasEmail(above.text) || !ok && countDigits(lines[i].text) > 0) && (start == floor || lines[start].blanks > 0 || endsSentence(lines[start-1].text))
		if !nameAbove && !nameFirst && !startsDate(above.text) && !hasClock(above.text) {
			continue
		}
		if wrapped, parsed := parseAttribution(text); parsed && (nameFirst && (hasEmail(wrapped.from) || wrapped.kind == attribution) && !hasEmail(best.from) || mayBeWrapped(above.text, wrapped, best)) {
			best, ok = wrapped, true
			best.start = start
		}
	}
	if !ok {
		return gluedAttribution(lines, i)
	}
	best.end = i + 1
	return best, true
}

func endsLikeAttribution(text string) bool {
	if len(text) >= directionMarkSize && text[len(text)-directionMarkSize] == directionLead {
		text = strings.TrimRightFunc(text, isDirectionMark)
	}
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") || strings.HasSuffix(text, " wrote") ||
		strings.HasSuffix(text, "--") && strings.Contains(text, " wrote")
}

func startsDate(text string) bool { return cues.get(withoutDirectionMarks(firstWord(text))) == opener }

// mayBeWrapped reports whether the line above is the start of an attribution, and not a sign-off that touches one.
func mayBeWrapped(above string, whole, rest opening) bool {
	if endsSentence(above) && !strings.HasSuffix(above, "m.") && rest.from != "" && !startsDate(above) {
		return false
	}
	return whole.date != "" && rest.date == "" && (startsDate(above) || hasClock(above)) ||
		whole.date != "" && startsDate(above) && len(above) > narrowestWrap/2 ||
		rest.from == "" && hasEmail(whole.from) ||
		strings.HasPrefix(rest.from, "<") && len(above) > narrowestWrap/2 && !endsSentence(above)
}

// gluedAttribution recognises an attribution that a phone ran on after the writer's last words, and cuts it off the line.
func gluedAttribution(lines []line, i int) (opening, bool) {
	text := lines[i].text
	at := strings.LastIndex(text, "On ")
	if at <= 0 || !endsSentence(trimEnd(text[:at])) && !isLetter(text[at-1]) {
		return opening{}, false
	}
	found, ok := parseAttribution(text[at:])
	found.start, found.end, found.kept = i, i+1, trimEnd(text[:at])
	return found, ok && found.kind == attribution
}

// parseAttribution accepts only a date, a name and the words that join them, so that no sentence passes.
func parseAttribution(text string) (opening, bool) {
	if len(text) > longestAttribution || !endsLikeAttribution(text) {
		return opening{}, false
	}
	text = strings.ReplaceAll(withoutDirectionMarks(text), hebrewAt, " ")
	if hasEastAsian(text) {
		text = unspaced.Replace(text)
	}
	var buffer [32]string
	pieces := buffer[:0]
	for field := range fields(strings.TrimSuffix(strings.Trim(trimStart(text), "-:"), "：")) {
		pieces = append(pieces, field)
	}
	verbAt, first, last := none, none, none
	for i, field := range pieces {
		if isDatePiece(field) {
			last = i
			if first == none {
				first = i
			}
		} else if cues.get(bare(field)) == verb {
			verbAt = i
		}
	}
	if verbAt == none && (first == none || !strings.Contains(text, "@") && !hasClock(text) && !hasEmail(text)) {
		return opening{}, false
	}
	name, date, ok := splitAttribution(pieces, verbAt, first, last)
	if !ok {
		return opening{}, false
	}
	found := opening{kind: vagueAttribution}
	found.from, found.date = nameIn(name), strings.Join(date, " ")
	if strings.EqualFold(found.from, "you") {
		found.from = ""
	}
	if readsAsSentence(found.from) || strings.Count(found.from, " ") > longestName+2 || speaksOfSelf(date) {
		return opening{}, false
	}
	addressed, timed := hasEmail(found.from), hasClock(found.date)
	if verbAt != none && (addressed || timed && countDigits(found.date) >= 6 && !startsLower(found.from)) {
		found.kind = attribution
	}
	if verbAt == none {
		// The verb is in an unknown language, or left out as Gmail and Yandex may do.
		from := strings.Replace(found.from, " at ", "@", 1)
		tail := from[strings.LastIndexByte(from, '@')+1:]
		return found, addressed && countDigits(found.date) >= 6 && strings.ContainsAny(found.from, "<(") && strings.Count(tail, " ") <= 2
	}
	// "Nora said:" and "Nora sent:" are more often the writer's own report.
	reports := strings.HasPrefix(pieces[verbAt], "sa") || strings.HasPrefix(pieces[verbAt], "sent")
	if reports && !timed {
		found.kind = vagueAttribution
	}
	return found, !reports || timed || addressed || len(name) <= 4 && !strings.HasPrefix(pieces[verbAt], "sent")
}

// splitAttribution finds the name before or after the date, which runs from pieces[first] to pieces[last].
func splitAttribution(pieces []string, verbAt, first, last int) (name, date []string, ok bool) {
	if first == none {
		return pieces, nil, verbAt == 0 || !slices.ContainsFunc(pieces[verbAt+1:], isNamePiece)
	}
	for last+1 < len(pieces) && cues.get(bare(pieces[last+1])) == clockWord {
		last++
	}
	before, after := pieces[:first], pieces[last+1:]
	nameEnd := slices.IndexFunc(before, func(field string) bool { return strings.HasSuffix(strings.TrimSuffix(field, ","), ">") }) + 1
	if verbAt != none && verbAt < first && !slices.ContainsFunc(after, isNamePiece) {
		nameEnd = max(verbAt, nameEnd)
	}
	if nameEnd > 0 {
		return before[:nameEnd], pieces[nameEnd : last+1], !slices.ContainsFunc(after, isNamePiece)
	}
	if verbAt > last+1 && verbAt < len(pieces)-1 && findEmail(strings.Join(pieces[verbAt:], " ")) == "" &&
		slices.ContainsFunc(pieces[verbAt+1:], isNamePiece) && slices.ContainsFunc(pieces[last+1:verbAt], isNamePiece) {
		return nil, nil, false
	}
	return after, pieces[:last+1], len(before) <= longestOpener && last-first < 12
}

func isDatePiece(field string) bool {
	if isLetter(field[0]) && field[0] != 'G' && field[0] != 'U' {
		return false
	}
	field = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(field, "("), "GMT"), "UTC")
	if len(field) > 1 && (field[0] == '+' || field[0] == '-') {
		field = field[1:]
	}
	if len(field) > len("上午") && (strings.HasPrefix(field, "上午") || strings.HasPrefix(field, "下午")) {
		field = field[len("上午"):]
	}
	return field != "" && isDigit(field[0]) && !strings.Contains(field, "@")
}

func isNamePiece(field string) bool {
	word := bare(field)
	return word != "" && cues.get(word) == 0
}

// nameIn drops the verb and its helpers from around a name.
func nameIn(pieces []string) string {
	helper := func(field string) bool {
		kind := cues.get(bare(field))
		return kind == verb || bare(field) == "" || kind != 0 && !isUpper(field[0])
	}
	for len(pieces) > 0 && helper(pieces[0]) {
		pieces = pieces[1:]
	}
	for len(pieces) > 0 && helper(pieces[len(pieces)-1]) {
		pieces = pieces[:len(pieces)-1]
	}
	return strings.Trim(strings.Join(pieces, " "), ", ")
}

// speaksOfSelf reports whether the words around a date make a sentence, as in "On Friday we will pay 400".
func speaksOfSelf(date []string) bool {
	return slices.ContainsFunc(date, func(field string) bool {
		return sentenceWords.get(field) && !strings.EqualFold(field, "est") && !strings.EqualFold(field, "ist") && field != "as"
	})
}

func hasEastAsian(text string) bool {
	i := 0
	for i+octet.Size <= len(text) && octet.At(text, i).Wide() == 0 {
		i += octet.Size
	}
	for ; i < len(text); i++ {
		if text[i] >= 0xe3 {
			return true
		}
	}
	return false
}
