package zone

import "strings"

type legalCue uint8

const (
	legalWord legalCue = iota + 1
	// selfReference speaks of the mail itself, as a contract's own clauses do not.
	selfReference
	// stockPhrase needs no other cue.
	stockPhrase
)

var legalCues = new(phraseTable[legalCue]).
	with(selfReference, markers("legal notice self-references")).
	with(legalWord, markers("legal notice words")).
	with(stockPhrase, markers("footer stock phrases"))

const (
	shortestNotice, longestNotice = 25, 4000
	// A notice has noticeCues. Ordinary paragraphs below it raise the bar, and a signature above it lowers it.
	noticeCues = 3
	// longestPreamble is how many lines may stand between a rule and the notice that it sets off.
	longestPreamble = 4
	// longestTrailer is how many other lines may stand below a notice.
	longestTrailer = 12
)

// markLegal works up from the end of a run, until ordinary paragraphs show that the notices are over.
func markLegal(run []line) {
	// The paragraphs below, down to trailer, go with a notice if there turns out to be one.
	ordinary, trailer := 0, len(run)
	for end := len(run); end > 0 && ordinary < 2 && trailer-end < longestTrailer; {
		start := end - 1
		for start > 0 && run[start].blanks == 0 && !isRule(run[start-1].text) {
			start--
		}
		from, cues := noticeIn(run[start:end])
		from += start
		needed := noticeCues + ordinary
		if cues == needed-1 && from > 0 && isRuleOrSignature(&run[from-1]) {
			needed--
		}
		switch {
		case cues >= needed:
			start = min(start, noticeBoxStart(run, from))
			markUntilAfterthought(run[noticeBoxStart(run, from):end])
			markTrailer(run[end:trailer])
			trailer = start
		case cues == 0 && isProse(run[start:end]) && !isAfterthought(run[start].text):
			ordinary++
		}
		end = start
	}
}

// noticeBoxStart returns the rule that opens the box in which a notice starts at from, or else from.
func noticeBoxStart(run []line, from int) int {
	for i := from - 1; i >= max(0, from-longestPreamble) && !saysSomething(run[i].text); i-- {
		if isRule(run[i].text) {
			return i
		}
	}
	return from
}

// markTrailer marks the paragraphs below a notice, up to the first that is the writer's own.
func markTrailer(lines []line) {
	for start := 0; start < len(lines); {
		paragraph := lines[start:paragraphEnd(lines, start)]
		text := flattened(paragraph)
		if saysSomething(joined(paragraph)) || readsAsSentence(text) && countCues(text) == 0 && !isContact(text) {
			return
		}
		markUntilAfterthought(paragraph)
		start += len(paragraph)
	}
}

// saysSomething reports whether text has the marks of words meant for this one reader.
func saysSomething(text string) bool {
	return isAfterthought(text) || speaksInPerson(text) || hasCurrency(text) ||
		isSpecific(text) && containsAny(text, []string{" will ", "'ll ", "’ll ", " shall "})
}

// isRuleOrSignature reports whether a line is a rule or part of a signature.
func isRuleOrSignature(l *line) bool {
	return isRule(l.text) || !endsSentence(l.text) && len(l.text) < narrowestWrap && !strings.HasSuffix(l.text, ",") && !readsAsSentence(l.text)
}

func isProse(paragraph []line) bool {
	for i := range paragraph {
		if l := &paragraph[i]; l.role == words && (len(l.text) > narrowestWrap-10 || endsSentence(l.text)) && !isRule(l.text) {
			return true
		}
	}
	return false
}

// noticeIn counts the cues in a paragraph, from the first line that starts with a sentence that has one.
func noticeIn(paragraph []line) (from, cues int) {
	size := 0
	for i := range paragraph {
		size += len(paragraph[i].text)
	}
	if size < shortestNotice || size > longestNotice || paragraph[0].role != words {
		return 0, 0
	}
	// Most paragraphs have one cue at most, and are spared being copied.
	for i := 0; i < len(paragraph) && cues < 2; i++ {
		cues += countCues(paragraph[i].text)
	}
	if cues < 2 || isAfterthought(paragraph[0].text) {
		return 0, min(cues, 1)
	}
	for from < len(paragraph) {
		end := from + 1
		for end < len(paragraph) && !endsSentence(paragraph[end-1].text) && len(paragraph[end-1].text) > narrowestWrap-20 {
			end++
		}
		if first, _, _ := strings.Cut(flattened(paragraph[from:end]), ". "); countCues(first) > 0 {
			cues = countCues(flattened(paragraph[from:]))
			if cues < 2*noticeCues && saysSomething(joined(paragraph[from:])) {
				return 0, 0
			}
			return from, cues
		}
		from = end
	}
	return 0, 0
}

// countCues scores text as a notice. Legal words count in full only where the text speaks of the mail itself.
func countCues(text string) int {
	var counts [stockPhrase + 1]int
	for cue := range legalCues.in(text) {
		counts[cue]++
	}
	switch {
	case counts[stockPhrase] > 0:
		return noticeCues + 2
	case counts[selfReference] > 0:
		return counts[legalWord] + 1
	}
	return min(counts[legalWord], 1)
}
