package zone

import "strings"

// findPasted finds the sender's lines that are whole sentences of an earlier message by somebody else.
func (z *zoner) findPasted(m *message) {
	lines, own := m.page.lines, m.source.letters
	covered := 0
	for i, l := range m.page.linesOf(sender) {
		start := int(l.at)
		startsSentence := i == 0 || l.blanks > 0 || start == covered || endsSentence(lines[i-1].text) || markerLength(l.text) > 0 ||
			strings.HasSuffix(lines[i-1].text, ":") || len(lines[i-1].text) < narrowestWrap/3 && !startsLower(l.text)
		if start < covered || l.role != words || !startsSentence || l.depth > 0 {
			continue
		}
		if length := z.lettersByOthers(m, own[start:]); length > 0 {
			if found, size := wholeSentences(lines, i, length); size >= unmistakable || size >= anchorLength && endsQuestion(lines, found) {
				m.pasted, covered = append(m.pasted, found), start+size
			}
		}
	}
}

// lettersByOthers returns how many of letters somebody else wrote first.
func (z *zoner) lettersByOthers(m *message, letters []byte) int {
	others, own := 0, 0
	z.eachMatch(letters, m.source, func(s *source, length int) {
		if s.holder.index > m.index {
			return
		}
		if s.from.Email == m.From.Email || (s.hearsay || s.from.Name == m.From.Name) && sameAuthor(s.from, m.From) == agrees {
			own = max(own, length)
		} else {
			others = max(others, length)
		}
	})
	if own >= others {
		return 0
	}
	return others
}

// wholeSentences returns the most sentences from the start of lines[first] that have no more than limit letters.
func wholeSentences(lines []line, first, limit int) (found span, size int) {
	var letters []byte
	for i := first; i < len(lines) && lines[i].part == sender && lines[i].role == words; i++ {
		text := lines[i].text
		for from := 0; from < len(text); {
			to := from + pieceEnd(text[from:], false)
			letters = appendLetters(letters, text[from:to])
			if len(letters) > limit {
				return found, size
			}
			paragraphEnds := to == len(text) && (i+1 == len(lines) || lines[i+1].blanks > 0 || len(text) < narrowestWrap/3 && !startsLower(lines[i+1].text))
			if paragraphEnds || endsSentence(text[from:to]) && to-from > 3 {
				found, size = span{first, 0, i, to}, len(letters)
			}
			from = to
		}
	}
	return found, size
}

func endsQuestion(lines []line, s span) bool {
	return strings.HasSuffix(lines[s.lastLine].text[:s.to], "?")
}
