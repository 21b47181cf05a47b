package zone

import (
	"bytes"
	"strings"
)

// Lengths, in letters.
const (
	// distinctive text is unlikely to recur by chance within a message, and unmistakable text within a thread.
	distinctive  = 12
	unmistakable = 30
	// nearby is how far ahead a short piece is looked for.
	nearby = 400
)

// span is a stretch of a page, from a byte of one line to a byte of another.
type span struct {
	firstLine, from int
	lastLine, to    int
}

// change is a stretch of a quotation that its original lacks.
type change struct {
	span
	// replaces marks words that stand where others were. splits marks words put inside a sentence.
	replaces, splits bool
	// leading and trailing changes have none of the original before them, or after.
	leading, trailing bool
}

// alignment is the result of comparing a quotation with a source.
type alignment struct {
	// shared counts the letters of the source's words that the quotation has, and size all of its own.
	shared, size int
	changes      []change
	// clipped marks a few letters missing from the middle of a sentence.
	clipped bool
}

// aligner walks a quotation piece by piece, with a cursor in the original.
type aligner struct {
	*zoner
	progress
	original *detail
	// carrier is the message that the quoter replied to. What it has is not new, wherever it stands.
	carrier *message
	// context is the letters before the current piece.
	context []byte
	seen    int
	// unfinished marks a piece that did not end its sentence, and doubtful one that matched only
	// the start of a sentence. If the rest is new, the aligner goes back to before, and to start.
	unfinished, doubtful bool
	before               progress
	start                span
}

type progress struct {
	alignment
	cursor int
	// pending is the change being gathered, if isPending.
	pending            change
	isPending, started bool
}

func (z *zoner) align(p *page, id int32, s *source, carrier *message) alignment {
	a := aligner{zoner: z, original: s.details(), carrier: carrier}
	for i, l := range p.linesOf(id) {
		if l.role != words {
			continue
		}
		if i > 0 && p.lines[i-1].part != id {
			a.context = appendLetters(a.context[:0], withoutLinks(p.lines[i-1].text))
			a.context = a.context[max(0, len(a.context)-distinctive):]
		}
		text := withoutLinks(l.text)
		for from := 0; from < len(text); {
			to := from + pieceEnd(text[from:], from == 0)
			marker := from == 0 && markerLength(text) > 0
			wrapped := a.unfinished && from == 0 && l.blanks == 0 && p.lines[i-1].part == id &&
				(startsLower(text) || len(p.lines[i-1].text) > narrowestWrap/2)
			from += a.step(text[from:to], span{i, from, i, to}, marker, wrapped)
		}
		if !a.isPending && i+1 < len(p.lines) && p.lines[i+1].depth < l.depth {
			z.takeBackStray(p, i, a.original.letters[a.cursor:])
		}
	}
	if a.isPending {
		a.pending.trailing = true
		a.endChange(max(a.cursor, a.original.wordsEnd))
	}
	a.size = a.seen
	return a.alignment
}

// step places one piece, or its start, and returns how many bytes it has dealt with.
// A marker may be that of a list item, and a wrapped piece goes on with the sentence of the line above.
func (a *aligner) step(piece string, at span, marker, wrapped bool) int {
	a.scratch = appendLetters(a.scratch[:0], piece)
	letters := a.scratch
	if len(letters) == 0 {
		return len(piece)
	}
	// The rest of a new sentence is new, whatever it happens to share with the original.
	near := marker || wrapped && (a.isPending || a.doubtful && len(letters) < unmistakable)
	found := a.find(letters, endsSentence(piece), near)
	if found == none && !marker {
		if length, size := a.answeredItem(piece, letters); length > 0 {
			piece, letters, found = piece[:length], letters[:size], a.original.pastMarker(a.cursor)
		}
	}
	if marker && (found == none || a.isPending) {
		a.unfinished = false
		return len(piece)
	}
	if !a.doubtful || !wrapped {
		a.before, a.start = a.progress, at
	}
	a.doubtful, a.unfinished = false, !endsSentence(piece)
	switch {
	case found != none:
		a.advance(found, len(letters))
		a.unfinished = a.unfinished && a.original.bounds[a.cursor] < itemStart
		a.doubtful = a.unfinished
	case (!wrapped || !a.isPending) && a.wasInParent(letters, wrapped):
		a.progress = a.before
		a.endChange(a.cursor)
		a.doubtful = a.unfinished
	default:
		a.progress = a.before
		if !a.isPending {
			a.pending, a.isPending = change{span: a.start, leading: !a.started}, true
		}
		a.pending.lastLine, a.pending.to = at.lastLine, at.to
	}
	a.seen += len(letters)
	a.context = append(a.context, letters[max(0, len(letters)-distinctive):]...)
	a.context = append(a.context[:0], a.context[max(0, len(a.context)-distinctive):]...)
	return len(piece)
}

// find returns where letters are in the original, or none. It looks only at the cursor if near.
func (a *aligner) find(letters []byte, closed, near bool) int {
	d := a.original
	fits := func(at int) bool {
		if len(letters) >= unmistakable {
			return true
		}
		end := d.bounds[at+len(letters)]
		if closed && (a.isPending || len(letters) < distinctive) {
			return end >= itemStart || !a.isPending && end == wordStart && d.bounds[at] < itemStart
		}
		return end >= wordStart || len(letters) >= distinctive || d.bounds[at] < itemStart
	}
	for _, at := range [2]int{a.cursor, d.pastMarker(a.cursor)} {
		if bytes.HasPrefix(d.letters[at:], letters) && fits(at) {
			return at
		}
	}
	if near {
		return none
	}
	ahead := d.letters[a.cursor:]
	if len(letters) < distinctive {
		ahead = ahead[:min(len(ahead), nearby)]
	}
	at := a.index(ahead, letters)
	if at >= 0 {
		at += a.cursor
	} else if len(letters) >= unmistakable {
		at = a.index(d.letters, letters)
	}
	// An answer often repeats a few words of its question.
	if at >= 0 && fits(at) && (len(letters) >= unmistakable || d.bounds[at] >= itemStart || !a.isPending && len(letters) >= distinctive) {
		return at
	}
	return none
}

// answeredItem finds the end of an item such as "Delivery date" at the start of a piece that goes on to answer it.
// It returns the item's length in bytes and in letters.
func (a *aligner) answeredItem(piece string, letters []byte) (length, size int) {
	d := a.original
	start := d.pastMarker(a.cursor)
	size = commonPrefix(letters, d.letters[start:])
	for size > 0 && d.bounds[start+size] != itemStart {
		size--
	}
	if size == 0 || size == len(letters) {
		return 0, 0
	}
	var seen []byte
	for word := range strings.SplitAfterSeq(piece, " ") {
		length += len(word)
		seen = appendLetters(seen, word)
		if len(seen) >= size {
			break
		}
	}
	if len(seen) != size {
		return 0, 0
	}
	return length, size
}

func (a *aligner) advance(to, length int) {
	d := a.original
	if skipped := to - d.pastMarker(a.cursor); a.started && !a.isPending && skipped > 0 && skipped < distinctive &&
		d.bounds[a.cursor] < itemStart && d.bounds[to] < itemStart {
		// The letters are not missing if they were wrapped onto a line of their own, which lost its quote marks.
		a.clipped = a.clipped || !bytes.Equal(a.context, d.letters[a.cursor:to])
	}
	a.endChange(to)
	a.cursor, a.started = to+length, true
	a.shared += max(0, min(a.cursor, d.wordsEnd)-to)
}

// endChange ends the pending change, given where the original resumes.
func (a *aligner) endChange(resumes int) {
	if !a.isPending {
		return
	}
	d := a.original
	a.pending.replaces = resumes > d.pastMarker(a.cursor) && a.cursor < d.wordsEnd
	a.pending.splits = d.bounds[a.cursor] < itemStart
	a.changes, a.isPending = append(a.changes, a.pending), false
}

// wasInParent reports whether a piece was already in the message that the quoter replied to.
func (a *aligner) wasInParent(letters []byte, wrapped bool) bool {
	if a.carrier == nil {
		return false
	}
	if len(letters) < unmistakable || wrapped {
		if len(a.context)+len(letters) < distinctive {
			return false
		}
		letters = append(a.context[:len(a.context):len(a.context)], letters...)
	}
	return a.occursIn(a.carrier, letters)
}
