package zone

import (
	"iter"

	"t2l/mailbox/internal/htmltext"
	"t2l/mailbox/thread"
)

// page is the lines of one body, and the messages that they belong to.
type page struct {
	lines []line
	// parts[sender] is what nothing marks as quoted. The others are in the order met.
	parts []part
	// rendered is what the lines of an HTML body were made from.
	rendered []htmltext.Line
	// attached is the header of an attached message, and nil for a message of the thread.
	attached *thread.Message
}

const (
	sender = 0
	none   = -1
)

// part is one message, as it appears on a page.
type part struct {
	header
	parent int32
	// Its size lines lie in lines[start:end], among those of other parts.
	start, end, size int32
	depth, wrappers  int16
	// unmarked parts have the depth of their parent, so only their header sets them off.
	unmarked bool
	// original is the known message that this part is or quotes, and quotes is that of its first child.
	original, quotes *source
}

// header is what introduces a quoted message. Its fields are as written.
type header struct {
	from, to, cc, date, subject string
	forwarded                   bool
}

// opening is a header and the lines that it takes up.
type opening struct {
	header
	start, end int
	kind       openingKind
	// kept is the writer's own words at the start of the line.
	kept string
}

type openingKind uint8

const (
	headerBlock openingKind = iota
	divider
	// attribution has a time or an address, and can stand above unmarked text. vagueAttribution cannot.
	attribution
	vagueAttribution
)

// linesOf yields the lines of a part, with their indices.
func (p *page) linesOf(id int32) iter.Seq2[int, *line] {
	return func(yield func(int, *line) bool) {
		for i := int(p.parts[id].start); i < int(p.parts[id].end); i++ {
			if l := &p.lines[i]; l.part == id && l.role != heading && !yield(i, l) {
				return
			}
		}
	}
}

// runsOf yields the unbroken runs of a part's lines.
func (p *page) runsOf(id int32) iter.Seq[[]line] {
	return func(yield func([]line) bool) {
		lines := p.lines[p.parts[id].start:p.parts[id].end]
		for i := 0; i < len(lines); i++ {
			start := i
			for i < len(lines) && lines[i].part == id && lines[i].role != heading {
				i++
			}
			if i > start && !yield(lines[start:i]) {
				return
			}
		}
	}
}

// isQuotedBySender reports whether the sender quoted a part, and not somebody whom the sender quotes.
func (p *page) isQuotedBySender(id int32) bool {
	return p.attached == nil && p.parts[id].parent == sender && p.parts[id].depth <= 1
}
