package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"t2l/candidate"
	"t2l/mailbox/thread"
)

// matter is several threads between the same parties. Each is checked alone, so that nearness in time
// or a bare yes never reaches from one into another. Only a crossing does.
type matter struct {
	// parts are the threads that bear on each other, or may. told are those whose rows the report has.
	parts, told []*Report
	answers     map[string]bool
	// place gives each message of a told thread its place in the joined one.
	place map[*thread.Message]int
	// notes say which named threads were left out.
	notes []string
}

// Join returns one report on the named threads, and on each of the others whose words change, object to
// or fulfil a term of theirs, or the other way round. A weaker likeness becomes a question of the code "bears".
// So do words in a without-prejudice thread, which is never joined to an open one.
//
// The reports come from Check, and named is not empty. answers holds a person's yes or no to
// such questions, under Row + "=" + Other. If nothing bears on one named thread, its own report is returned.
func Join(named, others []*Report, answers map[string]bool) *Report {
	m := &matter{answers: answers}
	open := keep(named, func(r *Report) bool { return !r.WithoutPrejudice() })
	if open == nil {
		open, others = named, nil
	}
	for _, r := range named {
		if !slices.Contains(open, r) {
			m.notes = append(m.notes, fmt.Sprintf("The thread “%s” is without prejudice, so it is left out.", r.thread.Subject))
		}
	}
	m.parts = slices.Concat(named, others)
	slices.SortStableFunc(m.parts, func(a, b *Report) int {
		return cmp.Or(began(a.thread).Compare(began(b.thread)), strings.Compare(a.thread.ID, b.thread.ID))
	})
	m.narrow(open)
	if len(m.parts) == 1 && m.notes == nil {
		return open[0]
	}
	r := &Report{thread: m.joinThreads(open[0].thread), options: Options{Me: open[0].options.Me}, matter: m}
	for _, part := range m.told {
		r.options.Unjudged = append(r.options.Unjudged, part.options.Unjudged...)
		r.options.Warnings = append(r.options.Warnings, part.options.Warnings...)
	}
	c := r.run(Decisions{})
	c.terms = c.buildTerms()
	return r.with(c)
}

// Thread returns the mail that the report is on. For joined threads it has all their messages, by date.
func (r *Report) Thread() *thread.Thread { return r.thread }

// Threads returns those that were joined, the oldest first, or else the report's one thread.
// Beside are those that only raise a question.
func (r *Report) Threads() (joined, beside []*thread.Thread) {
	if r.matter == nil {
		return []*thread.Thread{r.thread}, nil
	}
	for _, part := range r.matter.parts {
		if slices.Contains(r.matter.told, part) {
			joined = append(joined, part.thread)
		} else {
			beside = append(beside, part.thread)
		}
	}
	return joined, beside
}

// WithoutPrejudice reports that the Reservation is of that kind.
func (r *Report) WithoutPrejudice() bool { return isWithoutPrejudice(r.reservation) }

// Contested reports an open question of whether one thread changes a ticked promise in another. Until it is
// answered, a letter on either may contradict one on the other.
func (r *Report) Contested() bool { return r.contested }

func isWithoutPrejudice(reservation string) bool {
	return strings.HasPrefix(reservation, markings[0].name)
}

func (c *checker) isWithoutPrejudice() bool { return isWithoutPrejudice(c.marking) }

func began(t *thread.Thread) time.Time {
	if len(t.Messages) == 0 {
		return time.Time{}
	}
	return t.Messages[0].Date
}

// narrow finds the told threads, and keeps of the rest those that any crossing touches.
func (m *matter) narrow(named []*Report) {
	m.told = named
	if len(m.parts) == 1 {
		return
	}
	parts, crossings := m.cross(Decisions{}, func(a, b *checker) bool { return a.isWithoutPrejudice() == b.isWithoutPrejudice() })
	told, touched := map[*checker]bool{}, map[*checker]bool{}
	for i, r := range m.parts {
		told[parts[i]] = slices.Contains(named, r)
	}
	for grown := true; grown; {
		grown = false
		for _, x := range crossings {
			touched[x.from], touched[x.to.home] = true, true
			if x.tied && told[x.from] != told[x.to.home] {
				told[x.from], told[x.to.home], grown = true, true, true
			}
		}
	}
	concerned := slices.ContainsFunc(crossings, func(x crossing) bool { return told[x.from] || told[x.to.home] })
	all := m.parts
	m.parts, m.told = nil, nil
	for i, c := range parts {
		if told[c] {
			m.told = append(m.told, all[i])
		}
		if told[c] || concerned && touched[c] {
			m.parts = append(m.parts, all[i])
		}
	}
}

// cross checks each thread alone, and then lets each bear on the others.
func (m *matter) cross(d Decisions, together func(a, b *checker) bool) ([]*checker, []crossing) {
	var parts []*checker
	for _, r := range m.parts {
		own := d
		own.Add = keep(d.Add, func(added candidate.Candidate) bool {
			return added.MessageID == "" || slices.ContainsFunc(r.thread.Messages, func(m thread.Message) bool { return m.ID == added.MessageID })
		})
		c := r.run(own)
		c.marking = r.reservation
		parts = append(parts, c)
	}
	x := crosser{answers: m.answers, together: together}
	x.cross(parts)
	return parts, x.crossings
}

// joinThreads orders the messages by date, but keeps each thread's own order whatever the clocks say.
func (m *matter) joinThreads(first *thread.Thread) *thread.Thread {
	joined := &thread.Thread{ID: first.ID, Subject: first.Subject}
	var messages []*thread.Message
	written := map[*thread.Message]time.Time{}
	for _, part := range m.told {
		var latest time.Time
		for i := range part.thread.Messages {
			message := &part.thread.Messages[i]
			if message.Date.After(latest) {
				latest = message.Date
			}
			messages, written[message] = append(messages, message), latest
		}
		joined.Warnings = append(joined.Warnings, keep(part.thread.Warnings, func(w string) bool { return !slices.Contains(joined.Warnings, w) })...)
	}
	slices.SortStableFunc(messages, func(a, b *thread.Message) int { return written[a].Compare(written[b]) })
	m.place = map[*thread.Message]int{}
	for i, message := range messages {
		joined.Messages, m.place[message] = append(joined.Messages, *message), i
	}
	joined.Warnings = append(joined.Warnings, m.notes...)
	return joined
}

// run is Report.run for joined threads.
func (m *matter) run(r *Report, d Decisions) *checker {
	isTold := func(c *checker) bool {
		return slices.ContainsFunc(m.told, func(r *Report) bool { return r.thread == c.thread })
	}
	parts, crossings := m.cross(d, func(a, b *checker) bool {
		return isTold(a) == isTold(b) && a.isWithoutPrejudice() == b.isWithoutPrejudice()
	})
	c := newChecker(r.thread, r.options, d)
	c.adopt(keep(parts, isTold), m.place)
	c.crossings = keep(crossings, func(x crossing) bool { return !x.tied && (isTold(x.from) || isTold(x.to.home)) })
	for _, row := range c.rows {
		if next := c.byID[d.ReplacedBy[row.id]]; next != nil && !row.linkedByPerson {
			c.replaceAsTold(row, next)
			if row.linkedByPerson {
				row.replacedBy.replaces = append(row.replacedBy.replaces, row)
			}
		}
	}
	c.dropDeadAcceptances()
	c.judgeAttachedRows()
	c.tickClean()
	// "It will be Friday now" looks like an errand only while what it replaces is out of sight.
	for _, next := range c.rows {
		if next.setAside == Minor && slices.ContainsFunc(next.replaces, func(old *row) bool { return old.turn.home != next.turn.home && !c.isErrand(old) }) {
			next.ticked, next.setAside = true, ""
		}
	}
	return c
}

// adopt takes over what was found in each thread, and numbers the turns as one thread's.
func (c *checker) adopt(parts []*checker, place map[*thread.Message]int) {
	c.turns, c.byMessageID, c.byParty = nil, map[string][]*turn{}, map[string][]*turn{}
	refusals := map[Reject]int{}
	for _, part := range parts {
		for _, t := range part.turns {
			t.home = part.thread
			c.takeSides(t)
		}
		c.turns, c.rows, c.objections = append(c.turns, part.turns...), append(c.rows, part.rows...), append(c.objections, part.objections...)
		c.rejected, c.unplaced = append(c.rejected, part.rejected...), append(c.unplaced, part.unplaced...)
		maps.Copy(c.byMessageID, part.byMessageID)
		maps.Copy(c.byID, part.byID)
		maps.Copy(c.senderDoubts, part.senderDoubts)
		c.overLimit = append(c.overLimit, part.overLimit...)
		for t, objections := range part.objectionsTo {
			c.objectionsTo[t] = append(c.objectionsTo[t], objections...)
		}
		for _, reject := range part.rejected {
			refusals[Reject{Quote: reject.Quote}]++
		}
	}
	// Words that a person added without naming their message need stand in only one thread.
	c.rejected = keep(c.rejected, func(reject Reject) bool {
		isLoose := func(added candidate.Candidate) bool { return added.MessageID == "" && added.Quote == reject.Quote }
		return !slices.ContainsFunc(c.decisions.Add, isLoose) || refusals[Reject{Quote: reject.Quote}] >= len(parts)
	})
	slices.SortStableFunc(c.turns, func(a, b *turn) int { return place[a.carrier] - place[b.carrier] })
	for i, t := range c.turns {
		t.order, c.byParty[t.party] = i, append(c.byParty[t.party], t)
		// Only the threads together may show that a sender borrows another's name.
		if doubt, ok := c.senderDoubts[&c.thread.Messages[place[t.carrier]]]; ok {
			c.senderDoubts[t.carrier] = doubt
		}
	}
	slices.SortStableFunc(c.rows, inOrder)
	slices.SortStableFunc(c.objections, func(a, b *objection) int { return a.compare(b.excerpt) })
}

// openCrossings returns those that still matter: to a promise that is ticked, and that no person has vouched for.
func (c *checker) openCrossings() []crossing {
	return keep(c.crossings, func(x crossing) bool { return x.to.ticked && !x.to.kept })
}

func (c *checker) isContested() bool {
	return slices.ContainsFunc(c.openCrossings(), func(x crossing) bool { return x.effect == changes && x.question().Code == "bears" })
}

// crossQuestions asks about the report's own rows. Of a promise in a thread that it lacks, it can only warn.
func (c *checker) crossQuestions() (questions []Question, warnings []string) {
	for _, x := range c.openCrossings() {
		if c.byID[x.to.id] != nil {
			questions = append(questions, x.question())
		} else {
			warnings = append(warnings, fmt.Sprintf("%s may bear on %s, in the thread “%s”. The review of that thread asks.", x.cited(), x.to.cited(), x.to.home.thread.Subject))
		}
	}
	return questions, warnings
}

// mainThread returns the joined thread in which most terms began, among those that the recipients have seen begin, or nil.
func (b *compiler) mainThread() (main *thread.Thread) {
	counts, most := map[*thread.Thread]int{}, 0
	for _, t := range b.terms {
		home := t.opening().turn.home
		if home == nil || !b.mayShow(b.byMessageID[home.Messages[0].ID][0]) {
			continue
		}
		counts[home]++
		if counts[home] > most {
			main, most = home, counts[home]
		}
	}
	return main
}
