package zone

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// outliner assigns lines to parts in one pass.
type outliner struct {
	page
	known *knownMessages
	// open holds, for each depth, the part that its lines now belong to.
	open []int32
	// floor is the end of the last header. No header reaches back past it.
	floor       int
	markAdopted bool
	ticket      ticket
}

func (z *zoner) outline(lines []line) page {
	o := &z.outliner
	*o = outliner{page: page{lines: lines, parts: append(o.parts[:0], part{parent: none})}, known: &z.knownMessages, open: append(o.open[:0], sender)}
	o.ticket.message = z.reading
	for i := 0; i < len(lines); {
		o.dropBanner(i)
		if isReplyMarker(lines[i].text) {
			o.cutAtMarker(i)
			i++
			continue
		}
		if mayBeHeader(lines[i].text) {
			if found, ok := o.openingAt(i); ok && o.begin(found, i) {
				i = found.end
				continue
			}
			if o.endForward(i) {
				i++
				continue
			}
		}
		if n := o.cutAtStamp(i); n > 0 {
			i += n
			continue
		}
		o.assign(i)
		i++
	}
	start := len(z.parts)
	z.parts = append(z.parts, o.parts...)
	clear(o.parts)
	o.lines, o.ticket = nil, ticket{}
	return page{lines: lines, parts: slices.Clip(z.parts[start:])}
}

// mayBeHeader is a quick test that most lines fail.
func mayBeHeader(text string) bool {
	if text == "" {
		return false
	}
	switch last := text[len(text)-1]; {
	case last == ':' || last == '-' || text[0] == '-' || text[0] == '=' || strings.HasSuffix(text, ">>>"):
		return true
	case hasLabelOrClock(text):
		return true
	case last >= utf8.RuneSelf || text[0] >= utf8.RuneSelf:
		return strings.Contains(text, "：") || endsLikeAttribution(text)
	}
	return strings.HasSuffix(text, " wrote")
}

// hasLabelOrClock goes by the first colon, which in most lines that have one is a link's or is far along.
func hasLabelOrClock(text string) bool {
	at := strings.IndexByte(text, ':')
	if at <= 0 || strings.HasPrefix(text[at:], "://") {
		return false
	}
	return indentOf(text)+longestLabel > at || isDigit(text[at-1]) || strings.HasSuffix(text[:at], "To") || strings.HasSuffix(text[:at], "From")
}

func (o *outliner) openingAt(i int) (opening, bool) {
	if found, ok := dividerAt(o.lines, i); ok {
		return found, true
	}
	if found, ok := blockAt(o.lines, i, o.floor, o.awaitsHeader(i)); ok {
		return found, true
	}
	if found, ok := notesHeaderAt(o.lines, i, o.floor); ok {
		return found, true
	}
	if found, ok := bareLabelsAt(o.lines, i, o.floor); ok {
		return found, true
	}
	if found, ok := senderlessAt(o.lines, i, o.floor); ok {
		return found, true
	}
	return attributionAt(o.lines, i, o.floor)
}

// awaitsHeader reports whether line i comes straight after a divider.
func (o *outliner) awaitsHeader(i int) bool {
	return i > 0 && i == o.floor && o.parts[len(o.parts)-1].date == ""
}

func (o *outliner) assign(i int) {
	l := &o.lines[i]
	l.part = o.partAt(l)
	p := &o.parts[l.part]
	if p.size == 0 {
		p.start = int32(i)
	}
	p.end = int32(i + 1)
	p.size++
}

func (o *outliner) partAt(l *line) int32 {
	if int(l.depth) >= len(o.open) || o.open[l.depth] == none {
		return o.add(l.depth, part{})
	}
	id := o.open[l.depth]
	for o.parts[id].unmarked && o.parts[id].wrappers > l.wrappers {
		if o.parts[id].size == 0 && int(id) == len(o.parts)-1 {
			o.parts[id].wrappers = l.wrappers
			break
		}
		id = o.parts[id].parent
	}
	o.open[l.depth] = id
	return id
}

// add opens a part at a depth.
func (o *outliner) add(depth int16, p part) int32 {
	for len(o.open) <= int(depth) {
		o.open = append(o.open, none)
	}
	above := depth - 1
	if p.unmarked {
		above = depth
	}
	for o.open[above] == none {
		above--
	}
	p.parent, p.depth = o.open[above], depth
	p.forwarded = p.forwarded || o.parts[p.parent].forwarded || isForwardSubject(o.parts[p.parent].subject)
	o.parts = append(o.parts, p)
	o.open[depth] = int32(len(o.parts) - 1)
	return o.open[depth]
}

// begin opens the part that a header introduces. Lines before the one at index at are already assigned.
func (o *outliner) begin(found opening, at int) bool {
	last := &o.lines[found.end-1]
	next := found.end
	for next < min(found.end+2, len(o.lines)) && o.lines[next].depth == last.depth && isSnip(o.lines[next].text) {
		next++
	}
	if found.kind >= attribution && next < len(o.lines) && !o.markAdopted {
		o.markAdopted = adoptQuoteMark(o.lines[next:])
	}
	aboveQuote := next < len(o.lines) && o.lines[next].depth > last.depth
	id := o.partAt(last)
	taken := int32(0)
	for _, l := range o.lines[found.start:at] {
		if l.part == id {
			taken++
		}
	}
	// Apple Mail puts the attribution inside the quotation, and a divider leaves the names to a header.
	nameless := id != sender && o.parts[id].size == taken && o.parts[id].date == "" &&
		(o.parts[id].from == "" || found.kind == headerBlock)
	interrupted := found.kind >= attribution && !aboveQuote && !nameless && o.typedAboveQuote(found, id)
	if found.kind == vagueAttribution && !aboveQuote && !interrupted && !nameless && found.end < len(o.lines) {
		return false
	}
	o.parts[id].size -= taken
	o.floor = found.end
	if aboveQuote {
		setRole(o.lines[found.end:next], dropped)
	}
	if found.kept != "" {
		last.text, nameless = found.kept, false
		o.assign(at)
	} else {
		setRole(o.lines[found.start:found.end], heading)
	}

	depth := last.depth
	marked := interrupted || aboveQuote && (found.kind != headerBlock || !o.startsWithHeader(next) && o.headsQuote(found.from, id, next))
	switch p := &o.parts[id]; {
	case nameless && p.unmarked && marked && found.kind == headerBlock:
		// The divider and the header stand above a marked quotation, which the writer may go on to answer.
		o.open[depth] = p.parent
		depth++
		found.forwarded = p.forwarded
		o.add(depth, part{header: found.header})
	case nameless && (!marked || p.unmarked || o.startsWithHeader(next)):
		found.forwarded = found.forwarded || p.forwarded
		p.header = found.header
	case marked:
		depth++
		o.add(depth, part{header: found.header})
	default:
		o.add(depth, part{header: found.header, unmarked: true, wrappers: last.wrappers})
	}
	o.open = o.open[:depth+1]
	return true
}

// endForward closes the nearest forward at Mutt's "End forwarded message".
func (o *outliner) endForward(i int) bool {
	l := &o.lines[i]
	if !isForwardEnd(l.text) {
		return false
	}
	id := o.partAt(l)
	for o.parts[id].unmarked && o.parts[id].forwarded {
		id = o.parts[id].parent
	}
	o.open[l.depth] = id
	o.open = o.open[:l.depth+1]
	l.role, o.floor = heading, i+1
	return true
}
