package zone

import (
	"bytes"
	"cmp"
	"slices"

	"t2l/mailbox/thread"
)

// ownNotes are the letters of the last lines that a covering note of t2l's can have.
var ownNotes = [][]byte{
	appendLetters(nil, "Prepared with t2l from the messages of this thread."),
	appendLetters(nil, "Prepared with t2l from the sender’s own records."),
}

func holdsOwnNote(letters []byte) bool {
	return slices.ContainsFunc(ownNotes, func(line []byte) bool { return bytes.Contains(letters, line) })
}

// resolve matches each quoted part of a page with its original, and recovers those that have none.
func (z *zoner) resolve(m *message, p *page, first int32) {
	recovered := map[int32]thread.Message{}
	// carriers holds, for each part, the message of the thread within whose quotation it stands.
	carriers := make([]*message, len(p.parts))
	for id := first; int(id) < len(p.parts); id++ {
		part := &p.parts[id]
		q := quotation{page: p, id: id, orphaned: m.parent == nil && len(m.References) > 0 && p.isQuotedBySender(id) && id == first}
		if part.parent != none {
			q.expected, q.answered = z.expected(m, p, id)
			q.carrier = carriers[part.parent]
		}
		original, changes := q.expected, alignment{}
		settled := part.size == 0 || z.needsNoComparison(m, &q)
		if !settled {
			original, changes = z.identify(m, &q)
		}
		if original != nil && q.carrier == nil && !original.hearsay && p.isQuotedBySender(id) {
			q.carrier = original.holder
		}
		carriers[id] = q.carrier
		if original != nil {
			z.attributeChanges(m, &q, original, changes)
		} else if !settled && !z.isInEnclosingMessage(&q) {
			var earlier thread.Message
			original, earlier = z.recoverPart(m, &q)
			if len(earlier.Own) > 0 {
				recovered[id] = earlier
			}
		}
		part.original = original
		if part.parent != none && p.parts[part.parent].quotes == nil {
			p.parts[part.parent].quotes = original
		}
	}
	for _, id := range oldestFirst(p, recovered) {
		m.History = append(m.History, recovered[id])
	}
}

// needsNoComparison reports whether a part can be left as it is: it has neither changes nor history to find.
func (z *zoner) needsNoComparison(m *message, q *quotation) bool {
	p := q.page
	if q.answered {
		return z.hasSameLines(p, q.id, m.parent)
	}
	if q.carrier != nil {
		return z.hasSameLines(p, q.id, q.carrier)
	}
	return p.parts[q.id].from == "" && p.parts[q.id].parent != none && !p.isQuotedBySender(q.id)
}

// expected returns the message that a part should quote, and whether the references say so.
func (z *zoner) expected(m *message, p *page, id int32) (*source, bool) {
	part := &p.parts[id]
	if part.parent == sender && p.attached == nil {
		if m.parent == nil {
			return nil, false
		}
		return m.parent.source, p.isQuotedBySender(id) && !part.forwarded && p.parts[sender].quotes == nil
	}
	if outer := p.parts[part.parent].original; outer != nil && outer.page != p {
		return outer.page.parts[outer.part].quotes, false
	}
	return nil, false
}

// isInEnclosingMessage reports whether all of a part is in the message within whose quotation it stands, which has then been read already.
func (z *zoner) isInEnclosingMessage(q *quotation) bool {
	if q.carrier == nil {
		return false
	}
	for _, l := range q.page.linesOf(q.id) {
		z.scratch = appendLetters(z.scratch[:0], withoutLinks(l.text))
		if l.role == words && !z.occursIn(q.carrier, z.scratch) {
			return false
		}
	}
	return true
}

// recoverPart makes a message of a quoted part. It has no words if nobody is named as its author.
func (z *zoner) recoverPart(m *message, q *quotation) (*source, thread.Message) {
	p, part := q.page, &q.page.parts[q.id]
	if q.from == (thread.Address{}) {
		if p.isQuotedBySender(q.id) {
			restoreComparisons(m, q.id)
		}
		return nil, thread.Message{}
	}
	var answers []move
	if p.isQuotedBySender(q.id) {
		answers = z.answersWithoutOriginal(m, q)
	}
	for run := range p.runsOf(q.id) {
		markFooters(run, q.from)
	}
	s := &source{from: q.from, when: q.when, holder: m, page: p, part: q.id, hearsay: true}
	z.add(s)
	if holdsOwnNote(s.letters) {
		return s, thread.Message{}
	}
	earlier := thread.Message{
		ID: m.ID, QuotedBy: m.From, From: q.from, Date: q.when.Time, Subject: part.subject, Forwarded: part.forwarded,
		To: parseAddresses(part.to), Cc: parseAddresses(part.cc),
	}
	if part.parent == none {
		earlier.To, earlier.Cc = slices.Clone(p.attached.To), slices.Clone(p.attached.Cc)
	}
	lines := p.lines[part.start:part.end]
	if len(answers) > 0 {
		lines = moved(lines, int(part.start), answers)
	}
	earlier.Own, earlier.Footer = passages(lines, q.id)
	earlier.Unsure = z.unsureWords(m, p, lines, q.id)
	if earlier.QuotedBy == (thread.Address{}) {
		earlier.QuotedBy.Name = "an unknown sender"
	}
	return s, earlier
}

// oldestFirst orders parts by position alone: a message comes after those that it quotes, and before those below it.
func oldestFirst(p *page, recovered map[int32]thread.Message) []int32 {
	if len(recovered) == 0 {
		return nil
	}
	lastWithin := make([]int32, len(p.parts))
	ids := make([]int32, 0, len(recovered))
	for id := int32(len(p.parts) - 1); id >= 0; id-- {
		lastWithin[id] = max(lastWithin[id], id)
		if parent := p.parts[id].parent; parent != none {
			lastWithin[parent] = max(lastWithin[parent], lastWithin[id])
		}
		if _, ok := recovered[id]; ok {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b int32) int { return cmp.Compare(lastWithin[a], lastWithin[b]) })
	return ids
}

// maxAttachedDepth bounds messages attached to attached messages.
const maxAttachedDepth = 32

// resolveAttached treats attached messages as forwarded history.
func (z *zoner) resolveAttached(m *message, list []Attached, depth int) {
	for i := range list {
		attached := &list[i]
		if depth < maxAttachedDepth {
			z.resolveAttached(m, attached.Body.Attached, depth+1)
		}
		p, _ := z.read(attached.Body)
		for id := range p.parts {
			p.parts[id].forwarded = true
		}
		p.parts[sender].subject = attached.Header.Subject
		p.attached = &attached.Header
		z.resolve(m, &p, sender)
	}
}
