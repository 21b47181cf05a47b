package zone

import (
	"cmp"
	"slices"
	"strings"

	"t2l/mailbox/thread"
)

// pastedPart stands for the author of an unmarked quotation.
const pastedPart = -2

// move gives a stretch of a page to another part.
type move struct {
	span
	part int32
}

func movesTo(part int32, spans []span) []move {
	moves := make([]move, len(spans))
	for i, s := range spans {
		moves[i] = move{s, part}
	}
	return moves
}

// moved returns a copy of lines, split where the moves start and end. The moves count lines from offset.
func moved(lines []line, offset int, moves []move) []line {
	slices.SortFunc(moves, func(a, b move) int { return cmp.Or(cmp.Compare(a.firstLine, b.firstLine), cmp.Compare(a.from, b.from)) })
	result := make([]line, 0, len(lines)+2*len(moves))
	for i, l := range lines {
		done := 0
		emit := func(to int, part int32) {
			piece := l
			piece.text, piece.part = trimEnd(l.text[done:to]), part
			if done > 0 {
				piece.text, piece.blanks = strings.TrimLeft(trimStart(piece.text), "-–—=> "), 0
			}
			done = to
			if piece.text != "" {
				result = append(result, piece)
			}
		}
		for len(moves) > 0 && moves[0].firstLine <= i+offset {
			next := moves[0]
			if next.firstLine == i+offset {
				emit(max(done, next.from), l.part)
			}
			if next.lastLine > i+offset {
				if l.part == lines[next.firstLine-offset].part {
					emit(len(l.text), next.part)
				}
				break
			}
			if next.lastLine == i+offset {
				emit(max(done, next.to), next.part)
			}
			moves = moves[1:]
		}
		emit(len(l.text), l.part)
	}
	return result
}

// passages gathers the words and the footer of one part.
func passages(lines []line, id int32) (own []thread.Passage, foot string) {
	var footers []string
	for i := 0; i < len(lines); {
		start, kind := i, lines[i].role
		if lines[i].part != id {
			i++
			continue
		}
		for i < len(lines) && lines[i].part == id && lines[i].role == kind {
			i++
		}
		switch kind {
		case words:
			if text := joined(lines[start:i]); text != "" {
				own = append(own, thread.Passage{Text: text, Answers: quotedAbove(lines[:start], id)})
			}
		case footer:
			footers = append(footers, joined(lines[start:i]))
		case heading, dropped:
		}
	}
	return own, strings.Join(footers, "\n\n")
}

// longestQuestion is in lines.
const longestQuestion = 20

// quotedAbove returns the last quoted paragraph of lines. It reaches past a sign-off to the words above.
func quotedAbove(lines []line, id int32) string {
	end := len(lines)
	for end > 0 && lines[end-1].part != id && lines[end-1].role == footer {
		end--
	}
	start, worded := end, false
	for start > 0 && end-start < longestQuestion {
		l := &lines[start-1]
		if l.part == id || l.role != words || l.part != lines[end-1].part {
			break
		}
		start--
		worded = worded || len(l.text) > 25 || endsSentence(l.text) && !isClosing(l.text)
		if worded && (l.blanks > 0 || markerLength(l.text) > 0) {
			break
		}
	}
	return joined(lines[start:end])
}
