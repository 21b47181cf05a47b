package verify

import (
	"slices"
	"strings"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// answer says which earlier words some words respond to, going by the mail's structure alone.
type answer struct {
	// to is the message answered, or nil.
	to *turn
	// rows are those that the words can be about.
	rows []*row
	// exact says that a quoted line or a number picks the rows, and not only the reply link.
	exact bool
}

// answerOf prefers an item's number, then the quoted line above, then the reply link.
func (c *checker) answerOf(e excerpt, words []prose.Word) answer {
	parent := c.repliedTo(e.turn)
	if parent == nil {
		return answer{}
	}
	if rows := c.numbered(parent, cue.ItemNumbers(words)); rows != nil {
		return answer{parent, rows, true}
	}
	if listed := keep(c.rowsIn(parent), (*row).isListed); listed != nil {
		if first, end := cue.Span(words, len(listed)); end > first {
			return answer{parent, listed[first:end], true}
		}
	}
	if e.isUnderQuotation() {
		rows := c.rowsAbove(e)
		// One answer under a whole quoted message may be an ordinary reply.
		if len(e.turn.passages) > 1 || rows != nil && !cue.TakesAll(words) {
			return answer{parent, rows, true}
		}
	}
	if number := e.listNumber(); number > 0 && c.hasItem(parent, number) {
		return answer{parent, c.numbered(parent, []int{number}), true}
	}
	return answer{to: parent, rows: c.rowsIn(parent)}
}

// farthestParent bounds the search for the message that another answers, in turns.
const farthestParent = 50

// repliedTo returns the other side's message that t answers: by its reply link, or failing that the nearest.
func (c *checker) repliedTo(t *turn) *turn {
	return t.parent.get(func() *turn { return c.findRepliedTo(t) })
}

func (c *checker) findRepliedTo(t *turn) *turn {
	isAnswered := func(earlier *turn) bool {
		return earlier.order < t.order && earlier.home == t.home && canAnswer(t, earlier) && !earlier.Automatic && c.isAddressedTo(t, earlier)
	}
	// History holds the parent where its original is absent.
	if len(t.History) == 0 {
		ancestor := c.parentOf(t)
		for n := 0; ancestor != nil && n < farthestParent; n++ {
			if isAnswered(ancestor) {
				return ancestor
			}
			ancestor = c.parentOf(ancestor)
		}
	}
	for _, earlier := range slices.Backward(c.turns[max(0, t.order-farthestParent):t.order]) {
		if isAnswered(earlier) {
			return earlier
		}
	}
	return nil
}

// canAnswer reports messages from two sides, or from colleagues who write to each other.
func canAnswer(t, earlier *turn) bool {
	writesTo := func(from, to *turn) bool {
		return slices.ContainsFunc(from.To, func(person thread.Address) bool { return person.Email == to.From.Email })
	}
	return t.side != earlier.side || t.From.Email != earlier.From.Email && writesTo(t, earlier) && writesTo(earlier, t)
}

func (c *checker) parentOf(t *turn) *turn {
	for _, id := range slices.Backward(t.References) {
		if found := c.byMessageID[id]; found != nil && found[0].order < t.order {
			return found[0]
		}
	}
	return nil
}

// isAddressedTo is false where the earlier writer is only copied in on words meant for a third party.
func (c *checker) isAddressedTo(t, earlier *turn) bool {
	isThirdParty := func(person thread.Address) bool { return person.Email != "" && party.Key(person) != t.party }
	if t.Hearsay() || earlier.From.Email == "" || t.Bulk || slices.ContainsFunc(t.To, earlier.isFromPartyOf) {
		return true
	}
	return len(t.To) == 0 || !slices.ContainsFunc(t.To, isThirdParty) && slices.ContainsFunc(t.Cc, earlier.isFromPartyOf)
}

func (t *turn) isFromPartyOf(person thread.Address) bool { return party.Key(person) == t.party }

// isUnderQuotation reports words in the first paragraph of an inline answer.
func (e excerpt) isUnderQuotation() bool {
	return e.answers != "" && !strings.Contains(e.text[:e.Start], "\n\n")
}

// rowsAbove returns the rows in the quoted text directly above an inline answer.
func (c *checker) rowsAbove(e excerpt) []*row {
	above := prose.Normalise(e.answers)
	isDistinct := len(strings.Fields(above)) >= fewestToMove
	for _, t := range slices.Backward(c.turns[max(0, e.turn.order-farthestParent):e.turn.order]) {
		rows := keep(c.rowsIn(t), func(r *row) bool {
			quote := r.memo.normal.get(func() string { return prose.Normalise(r.quote()) })
			return strings.Contains(above, quote) || isDistinct && strings.Contains(quote, above)
		})
		if rows != nil {
			return slices.Compact(append(rows, c.behindTag(rows[len(rows)-1])...))
		}
	}
	return nil
}

func (e excerpt) listNumber() int { return prose.ListNumber(e.text, e.Start) }

func (e excerpt) isListed() bool {
	_, isEntry := e.entry()
	return isEntry || prose.InList(e.text, e.Start)
}

func (r *row) isListed() bool  { return r.memo.listed.get(r.excerpt.isListed) }
func (r *row) listNumber() int { return r.memo.number.get(r.excerpt.listNumber) }

// numbered returns the rows that a message, or the letter that it carries, has under the numbers.
func (c *checker) numbered(t *turn, numbers []int) []*row {
	if len(t.Letter) > 0 {
		return c.letterRows(t, func(number int) bool { return slices.Contains(numbers, number) })
	}
	if len(numbers) == 0 {
		return nil
	}
	return keep(c.rowsIn(t), func(r *row) bool { return slices.Contains(numbers, r.listNumber()) })
}

func (c *checker) hasItem(t *turn, number int) bool {
	return len(t.Letter) > 0 || t.itemNumbers.get(func() map[int]bool {
		numbers := map[int]bool{}
		for sentence := range t.sentences() {
			numbers[sentence.listNumber()] = true
		}
		return numbers
	})[number]
}

// letterRows returns the rows that our letter quotes in some of its numbered items.
func (c *checker) letterRows(letter *turn, wanted func(number int) bool) []*row {
	var rows []*row
	for _, item := range letter.Letter {
		if !wanted(item.Number) {
			continue
		}
		if noted := c.byID[item.Row]; noted != nil {
			rows = append(rows, noted)
		}
		for _, place := range c.sheafOf(item.MessageID).search(quoteForms(item.Quote)) {
			rows = append(rows, keep(c.rowsIn(place.turn), func(r *row) bool { return r.overlaps(place) })...)
		}
	}
	return rows
}

func (c *checker) rowsIn(t *turn) []*row {
	return c.rows[c.firstRowFrom(t.order):c.firstRowFrom(t.order+1)]
}

// mostRecalled is how many of the latest rows later words are tried against. It keeps a very long thread linear.
const mostRecalled = 100

func (c *checker) latestRowsBefore(t *turn) []*row {
	end := c.firstRowFrom(t.order)
	return c.rows[max(0, end-mostRecalled):end]
}

func (c *checker) firstRowFrom(order int) int {
	i, _ := slices.BinarySearchFunc(c.rows, order, func(r *row, order int) int { return r.turn.order - order })
	return i
}

// keep returns the elements that pass a test, or nil.
func keep[T any](all []T, passes func(T) bool) []T {
	var kept []T
	for _, element := range all {
		if passes(element) {
			kept = append(kept, element)
		}
	}
	return kept
}
