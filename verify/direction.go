package verify

import (
	"slices"
	"strings"
	"unicode"
)

// The direction controls of UAX #9.
const (
	arabicMark, rightToLeftMark             = '\u061c', '\u200f'
	leftEmbedding, rightEmbedding           = '\u202a', '\u202b'
	leftOverride, rightOverride             = '\u202d', '\u202e'
	leftIsolate, rightIsolate, firstIsolate = '\u2066', '\u2067', '\u2068'
	endEmbedding, endIsolate                = '\u202c', '\u2069'
)

// isReordered reports words that direction controls may show out of order. Those that clients put around
// dates and telephone numbers run left to right, and change nothing in English.
func isReordered(e excerpt) bool {
	if !e.turnsRight() {
		return false
	}
	var open []rune
	// marked says that numbers now run right to left, as they do from a mark until the next Latin letter.
	marked, numbers, leftward := false, 0, 0
	start := strings.LastIndexByte(e.text[:e.Start], '\n') + 1
	for i, r := range e.text[start:e.End] {
		at := start + i
		switch {
		case r == '\n':
			open, marked, numbers, leftward = nil, false, 0, 0
		case r == rightToLeftMark, r == arabicMark:
			marked = true
		case r == endEmbedding, r == endIsolate:
			// Each closes only its own kind, and what follows a stretch that ran right to left is drawn into it.
			if last := len(open) - 1; last >= 0 && (r == endIsolate) == (open[last] >= leftIsolate) {
				if runsLeftward(open[last]) {
					leftward, marked = leftward-1, marked || r == endEmbedding
				}
				open = open[:last]
			}
		case r >= leftEmbedding && r <= rightOverride, r >= leftIsolate && r <= firstIsolate:
			open = append(open, r)
			if runsLeftward(r) {
				leftward++
			}
		case unicode.Is(unicode.Latin, r), r >= '0' && r <= '9':
			if !unicode.IsDigit(r) {
				marked, numbers = false, 0
			} else if marked && !endsInNumber(e.text[:at]) {
				numbers++
			} else if !marked {
				numbers = 0
			}
			if at >= e.Start && (leftward > 0 || numbers > 1) {
				return true
			}
		}
	}
	return false
}

func runsLeftward(control rune) bool {
	return slices.Contains([]rune{rightEmbedding, rightOverride, rightIsolate}, control)
}

// turnsRight reports whether the passage has any control that runs right to left.
func (p *passage) turnsRight() bool {
	return p.rightToLeft.get(func() bool {
		return strings.ContainsAny(p.text, string([]rune{arabicMark, rightToLeftMark, rightEmbedding, rightOverride, rightIsolate}))
	})
}

// endsInNumber reports that a digit after text would go on with a number, such as "1,000" or "10:30".
func endsInNumber(text string) bool {
	if text != "" && strings.IndexByte(",.:/", text[len(text)-1]) >= 0 {
		text = text[:len(text)-1]
	}
	return text != "" && unicode.IsDigit(rune(text[len(text)-1]))
}
