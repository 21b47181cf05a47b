package zone

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"strings"

	"t2l/mailbox/thread"
)

// source is a known message, with which quotations are compared: one in the thread, or one recovered from history.
type source struct {
	from thread.Address
	when when
	// holder is the message whose page has the text, in the given part.
	holder  *message
	page    *page
	part    int32
	hearsay bool

	letters []byte
	// signOff is the line where the sign-off and footer start, and wordsEnd is that place in letters.
	signOff, wordsEnd int
	detail            *detail
}

// unreadable reports whether the message is present but its words are not, so that a quotation is their only trace.
func (s *source) unreadable() bool {
	return !s.hearsay && len(s.letters) == 0 && (s.holder.Unread != "" || len(s.page.lines) > 0 && s.page.lines[0].role == dropped)
}

// anchorLength is how many letters find a place in a source.
const anchorLength = 16

// maxCandidates bounds how many places with the same anchor are tried.
const maxCandidates = 16

// place is where a line or sentence starts in a source.
type place struct {
	source *source
	at     int32
	// earlier is the previous place in the same bucket, counted from one.
	earlier int32
}

// knownMessages holds the known messages of a thread.
type knownMessages struct {
	searcher
	sources []*source
	letters []byte
	places  []place
	// buckets holds the latest place for each hash of an anchor, counted from one. Its length is a power of two.
	buckets []int32
	// byMinute files the first filed sources under their time, both on their own clock and in UTC.
	byMinute map[int64]*source
	filed    int
	starts   []int32
}

// reset empties the library, and sizes it for so many bytes of text.
func (b *knownMessages) reset(size int) {
	const bytesPerBucket = 32
	clear(b.sources)
	clear(b.places)
	count := 1 << bits.Len(uint(size/bytesPerBucket))
	*b = knownMessages{
		searcher: searcher{baseAllowance + allowancePerByte*size},
		sources:  b.sources[:0], letters: b.letters[:0], places: b.places[:0], starts: b.starts,
		buckets: append(b.buckets[:0], make([]int32, count)...),
	}
}

func (b *knownMessages) bucketFor(letters []byte) *int32 {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := (binary.LittleEndian.Uint64(letters)*goldenRatio + binary.LittleEndian.Uint64(letters[8:])) * goldenRatio
	return &b.buckets[hash>>(64-bits.Len(uint(len(b.buckets)-1)))]
}

// sentAt returns a source whose time shows as w, or nil.
func (b *knownMessages) sentAt(w when) *source {
	if !w.timed {
		return nil
	}
	if b.byMinute == nil {
		b.byMinute = map[int64]*source{}
	}
	for ; b.filed < len(b.sources); b.filed++ {
		if s := b.sources[b.filed]; s.when.timed {
			b.byMinute[wallClock(s.when.Time)], b.byMinute[s.when.Unix()/60] = s, s
		}
	}
	return cmp.Or(b.byMinute[wallClock(w.Time)], b.byMinute[w.Unix()/60])
}

// add reads the text of s from its page, and makes it known.
func (b *knownMessages) add(s *source) {
	base, lastWords := len(b.letters), none
	b.starts = b.starts[:0]
	for i, l := range s.page.linesOf(s.part) {
		if l.role == dropped {
			continue
		}
		l.at = int32(len(b.letters) - base)
		if l.role == footer {
			b.letters = appendLetters(b.letters, l.text)
			continue
		}
		for text := l.text; text != ""; {
			end := nextAnchor(text)
			// A wrapped line's start is no anchor, unless the line is the first.
			if len(text) < len(l.text) || lastWords == none || l.blanks > 0 || !isLower(text[0]) {
				b.starts = append(b.starts, int32(len(b.letters)-base))
			}
			b.letters, text = appendLetters(b.letters, text[:end]), text[end:]
		}
		lastWords, s.wordsEnd = i, len(b.letters)-base
	}
	s.signOff = signOffStart(s.page.lines, lastWords)
	if s.signOff <= lastWords {
		s.wordsEnd = int(s.page.lines[s.signOff].at)
	}
	s.letters = b.letters[base:len(b.letters):len(b.letters)]
	for _, at := range b.starts {
		if int(at)+anchorLength <= s.wordsEnd {
			bucket := b.bucketFor(s.letters[at:])
			b.places = append(b.places, place{s, at, *bucket})
			*bucket = int32(len(b.places))
		}
	}
	b.sources = append(b.sources, s)
}

// nextAnchor returns the place after the next full stop, where a quotation is likely to start.
func nextAnchor(text string) int {
	for end := 0; ; {
		at := strings.IndexByte(text[end:], '.')
		if at < 0 {
			return len(text)
		}
		end += at + 1
		if end == len(text) || text[end] == ' ' {
			return end
		}
	}
}

// signOffStart goes back from a part's last line of words over a name and a closing.
func signOffStart(lines []line, last int) int {
	start := last + 1
	for ; start > max(1, last-2) && lines[start-2].part == lines[last].part && lines[start-2].role == words; start-- {
		if text := lines[start-1].text; len(text) > 25 || !isClosing(text) && (endsSentence(text) || !isPersonalName(text)) {
			break
		}
	}
	return start
}

// eachMatch calls visit for the places outside self where letters start, with how many of them match there.
func (b *knownMessages) eachMatch(letters []byte, self *source, visit func(s *source, length int)) {
	if len(letters) < anchorLength {
		return
	}
	next := *b.bucketFor(letters)
	for tried := 0; next != 0 && tried < maxCandidates && !b.exhausted(); tried++ {
		p := b.places[next-1]
		next = p.earlier
		if p.source == self {
			continue
		}
		if length := commonPrefix(letters, p.source.letters[p.at:p.source.wordsEnd]); length >= anchorLength {
			b.allowance -= length
			visit(p.source, length)
		}
	}
}

// writerOf returns a source that has one of the first lines, or nil.
func (b *knownMessages) writerOf(lines []line) (writer *source) {
	const tried = 8
	for i := 0; i < min(len(lines), tried) && writer == nil; i++ {
		b.eachMatch(appendLetters(nil, lines[i].text), nil, func(s *source, _ int) { writer = s })
	}
	return writer
}
