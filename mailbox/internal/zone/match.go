package zone

import (
	"iter"
	"slices"

	"t2l/mailbox/thread"
)

// quotation is a quoted part that is being matched with the known messages.
type quotation struct {
	page *page
	id   int32
	// expected is the message that this part should be, by the thread's references or by the quotation around it.
	expected *source
	// answered marks a part that the references say is the expected one.
	answered bool
	// orphaned marks a part that the references say is a missing message.
	orphaned bool
	carrier  *message

	from thread.Address
	when when
}

// identify returns the known message that q quotes and how q differs from it, or nil.
func (z *zoner) identify(m *message, q *quotation) (*source, alignment) {
	if z.quotesExpectedMessage(q) {
		return q.expected, alignment{}
	}
	for run := range q.page.runsOf(q.id) {
		markNotices(run)
	}
	if z.quotesExpectedMessage(q) {
		return q.expected, alignment{}
	}
	if p := &q.page.parts[q.id]; p.parent == none {
		q.from, q.when = q.page.attached.From, when{q.page.attached.Date, !q.page.attached.Date.IsZero()}
	} else {
		q.from, q.when = parseAddress(p.from), parseWhen(p.date, m.Date)
	}
	var best *source
	var closest alignment
	for s := range z.candidates(m, q) {
		carrier := q.carrier
		if carrier == nil && !s.hearsay {
			carrier = s.holder
		}
		var found alignment
		if size, ok := z.intact(q.page, q.id, s); ok {
			found = alignment{shared: min(size, s.wordsEnd), size: size}
		} else {
			found = z.align(q.page, q.id, s, carrier)
		}
		if q.quotes(s, found) && (best == nil || found.shared > closest.shared) {
			best, closest = s, found
			if len(found.changes) == 0 || 4*found.shared >= 3*found.size {
				break
			}
		}
	}
	return best, closest
}

// quotesExpectedMessage is the usual case, which needs no look at the header: q is what the expected message says.
func (z *zoner) quotesExpectedMessage(q *quotation) bool {
	if q.expected == nil || q.expected.unreadable() {
		return false
	}
	size, ok := z.intact(q.page, q.id, q.expected)
	return ok && (size >= unmistakable || q.answered || q.page.parts[q.id].from == "")
}

// candidates yields the expected message, that with the most words in common, and that with the same time.
func (z *zoner) candidates(m *message, q *quotation) iter.Seq[*source] {
	return func(yield func(*source) bool) {
		tried := append(make([]*source, 0, 5), nil, m.source)
		try := func(s *source) bool {
			if slices.Contains(tried, s) || s.unreadable() {
				return true
			}
			tried = append(tried, s)
			return yield(s)
		}
		if try(q.expected) && try(z.likeliest(m, q)) {
			try(z.sentAt(q.when))
		}
	}
}

func (z *zoner) likeliest(m *message, q *quotation) *source {
	if len(z.places) == 0 {
		return nil
	}
	z.scratch, z.starts = z.scratch[:0], z.starts[:0]
	for _, l := range q.page.linesOf(q.id) {
		for text := l.text; text != "" && l.role == words; {
			end := nextAnchor(text)
			z.starts = append(z.starts, int32(len(z.scratch)))
			z.scratch, text = appendLetters(z.scratch, text[:end]), text[end:]
		}
	}
	var best *source
	votes, covered := map[*source]int{}, 0
	for _, start := range z.starts {
		if int(start) < covered {
			continue
		}
		z.eachMatch(z.scratch[start:], m.source, func(s *source, length int) {
			covered = max(covered, int(start)+length)
			// Of equals the earliest wins, since the others may have pasted it.
			votes[s] += length
			if best == nil || votes[s] >= votes[best] {
				best = s
			}
		})
	}
	return best
}

// quotes decides whether q is a copy of s, faithful or not, and not another message that resembles it.
func (q *quotation) quotes(s *source, a alignment) bool {
	if len(a.changes) == 0 && a.shared >= unmistakable {
		return true
	}
	author, clock := sameAuthor(q.from, s.from), q.when.fits(s.when.Time)
	if !s.when.timed && clock != unknown {
		clock = s.when.fits(q.when.Time)
	}
	similar := a.size == 0 || a.shared > 0 && 2*a.shared >= min(a.size, s.wordsEnd)
	switch {
	case author == differs:
		return a.shared >= 4*unmistakable && 4*a.shared >= 3*a.size && clock != differs
	case s.page == q.page:
		return len(a.changes) == 0 && author == agrees && clock == agrees
	case q.answered && s == q.expected:
		return similar || author == agrees && clock != differs
	case author == agrees && clock == agrees:
		return similar || !s.hearsay || s == q.expected
	case q.orphaned && !s.hearsay && len(a.changes) > 0:
		return false
	}
	return similar && clock != differs && (a.shared >= distinctive || author == agrees)
}
