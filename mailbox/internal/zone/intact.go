package zone

import "bytes"

// searcher bounds the bytes that a thread's comparisons scan, so that no thread takes quadratic time.
type searcher struct{ allowance int }

// probeLength is how much of a text's start is looked for, before the rest is compared.
const probeLength = 16

func (s *searcher) index(text, part []byte) int {
	probe := part[:min(len(part), probeLength)]
	for from := 0; !s.exhausted(); from++ {
		at := indexByRarest(text[from:], probe)
		if at < 0 {
			s.allowance -= len(text) - from
			break
		}
		from += at
		matched := commonPrefix(text[from:], part)
		s.allowance -= at + matched
		if matched == len(part) {
			return from
		}
	}
	return -1
}

// commonness ranks letters by how often English uses them. Other bytes are zero.
var commonness = func() (table [256]uint8) {
	for rank, c := range "zqjxkv9876543bywgp210fmucdlhrsnioate" {
		table[c] = uint8(rank)
	}
	return table
}()

// indexByRarest is bytes.Index, but stops at the probe's rarest letter instead of its first, and so far less often.
func indexByRarest(text, probe []byte) int {
	if len(probe) == 0 {
		return 0
	}
	rarest := 0
	for i, c := range probe {
		if commonness[c] < commonness[probe[rarest]] {
			rarest = i
		}
	}
	for at := 0; at+len(probe) <= len(text); at++ {
		skip := bytes.IndexByte(text[at+rarest:], probe[rarest])
		if skip < 0 {
			break
		}
		at += skip
		if text[at] == probe[0] && bytes.HasPrefix(text[at:], probe) {
			return at
		}
	}
	return -1
}

func (s *searcher) exhausted() bool { return s.allowance < 0 }

// intact reports whether the lines of a part occur in the source, in order, however they are wrapped.
// It returns the number of letters. Lines that were wrapped out of the quotation are taken back into it.
func (z *zoner) intact(p *page, id int32, s *source) (size int, ok bool) {
	cursor := 0
	for i, l := range p.linesOf(id) {
		if l.role != words {
			continue
		}
		z.scratch = appendLetters(z.scratch[:0], l.text)
		if !bytes.HasPrefix(s.letters[cursor:], z.scratch) {
			skipped := z.index(s.letters[cursor:], z.scratch)
			if skipped < 0 || len(z.scratch) < distinctive && size > 0 || skipped < distinctive && size > 0 {
				return 0, false
			}
			cursor += skipped
		}
		cursor += len(z.scratch)
		size += len(z.scratch)
		if i+1 < len(p.lines) && p.lines[i+1].depth < l.depth {
			z.takeBackStray(p, i, s.letters[cursor:])
		}
	}
	return size, true
}

// takeBackStray moves line i+1 into the part of line i, if it is how the original goes on.
func (z *zoner) takeBackStray(p *page, i int, rest []byte) {
	above, l := &p.lines[i], &p.lines[i+1]
	if l.blanks > 0 || l.role != words || len(above.text) < narrowestWrap-20 {
		return
	}
	letters := appendLetters(nil, l.text)
	if len(letters) > 0 && bytes.HasPrefix(rest, letters) && (!endsSentence(above.text) || !endsSentence(l.text) || len(letters) >= distinctive) {
		l.part, l.depth = above.part, above.depth
		p.parts[l.part].end = max(p.parts[l.part].end, int32(i+2))
	}
}

// occursIn reports whether letters occur anywhere in a message. It looks first after the last that did.
func (z *zoner) occursIn(m *message, letters []byte) bool {
	all := m.allLetters()
	at := z.index(all[m.cursor:], letters)
	if at >= 0 {
		m.cursor += at
		return true
	}
	at = z.index(all[:min(len(all), m.cursor+len(letters))], letters)
	if at >= 0 {
		m.cursor = at
	}
	return at >= 0
}

// hasSameLines is the quickest test: a part has the very lines of a message, in order, as clients that do not rewrap leave them.
func (z *zoner) hasSameLines(p *page, id int32, m *message) bool {
	const lineCost = 16
	known, next := m.page.lines, 0
	for i, l := range p.linesOf(id) {
		if l.role != words {
			continue
		}
		text, at := trimStart(l.text), next
		for at < len(known) && !known[at].reads(text) {
			at++
		}
		z.allowance -= lineCost * (at - next)
		switch {
		case z.exhausted():
			return false
		case at == len(known):
			// A list adds its footer on the way.
			end := i + 1
			for end < min(len(p.lines), i+longestSignature) && p.lines[end].part == id {
				end++
			}
			markSoftwareBlock(p.lines[i:end])
			if l.role == words {
				return false
			}
			continue
		case at > next && next > 0 && known[next].part == known[at].part && (len(text) < distinctive || at == next+1 && len(known[next].text) < distinctive):
			return false
		}
		next = at + 1
	}
	return true
}
