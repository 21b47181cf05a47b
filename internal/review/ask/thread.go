package ask

import (
	"maps"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/review/commitments"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// readThread is a thread, split into the quotations that could answer a question.
type readThread struct {
	commitments.Thread
	turns      []*thread.Message
	byID       map[string]verify.Row
	quotations []quotation
	people     []thread.Address
	// subject holds the stems of the subject, and anywhere those of all the mail.
	subject, anywhere prose.Set
	// spelt is all the mail's text, folded, in which a name is looked for as it is spelt.
	spelt strings.Builder
}

// quotation is a row or a passage.
type quotation struct {
	thread  *readThread
	row     verify.Row
	passage *Passage
	author  thread.Address
	words   []prose.Word
	// own holds the stems of its words, linked those of the rows in its story, and near those of its paragraph.
	own, linked, near prose.Set
}

func read(t commitments.Thread) *readThread {
	r := &readThread{Thread: t, turns: t.Mail.Turns(), byID: map[string]verify.Row{}, subject: stemsOf(t.Mail.Subject), anywhere: stemsOf(t.Mail.Subject)}
	for _, row := range t.Rows {
		r.byID[row.ID] = row
	}
	lookAlikes := party.LookAlikes(t.Mail, t.Me)
	for turn, m := range r.turns {
		for _, person := range party.Everyone(m) {
			if !slices.Contains(r.people, person) {
				r.people = append(r.people, person)
			}
		}
		addStems(r.anywhere, prose.Words(m.Footer))
		r.spelt.WriteString(commitments.Fold(" " + m.Subject + " " + m.OwnText() + " " + m.Footer))
		quotable := !m.Hearsay() && !m.Automatic && lookAlikes[party.Key(m.From)] == ""
		for i := range m.Own {
			r.readPassage(verify.Place{Turn: turn, Passage: i}, quotable)
		}
	}
	return r
}

// readPassage takes the rows in a run of own words and, if it is quotable, its other sentences.
func (r *readThread) readPassage(at verify.Place, quotable bool) {
	m := r.turns[at.Turn]
	own := m.Own[at.Passage]
	addStems(r.anywhere, prose.Words(own.Text))
	var taken []prose.Span
	for _, row := range r.Rows {
		if row.Place.Turn == at.Turn && row.Place.Passage == at.Passage {
			span := prose.Span{Start: row.Place.Start, End: row.Place.End}
			taken = append(taken, span)
			r.addRow(row, stemsOf(paragraph(own.Text, span)+" "+own.Answers))
		}
	}
	if !quotable {
		return
	}
	for _, span := range prose.Sentences(own.Text) {
		words := prose.Words(span.Of(own.Text))
		if len(words) < shortestPassage || slices.ContainsFunc(taken, span.Overlaps) || cue.Question(words) != nil {
			continue
		}
		if around := paragraph(own.Text, span); cue.Injection(prose.Words(around)) == nil {
			passage := &Passage{prose.Collapse(span.Of(own.Text)), m.ID, m.From.String(), m.From.Name, m.Date, r.Mail.ID, r.Mail.Subject}
			r.quotations = append(r.quotations, quotation{thread: r, passage: passage, author: m.From, words: words, own: stemsOf(passage.Quote), near: stemsOf(around)})
		}
	}
}

// shortestPassage leaves out greetings and signatures.
const shortestPassage = 5

func (r *readThread) addRow(row verify.Row, near prose.Set) {
	q := quotation{thread: r, row: row, author: r.turns[row.Place.Turn].From, own: stemsOf(row.Quote), linked: prose.Set{}, near: near}
	for _, other := range r.story(row) {
		words := prose.Words(other.Quote)
		q.words = append(q.words, words...)
		addStems(q.linked, words)
		if due, err := time.Parse(time.DateOnly, other.Due); err == nil {
			addStems(q.linked, prose.Words(due.Format("Monday 2 January 2006")))
		}
	}
	maps.Copy(r.anywhere, q.linked)
	r.quotations = append(r.quotations, q)
}

func paragraph(text string, span prose.Span) string {
	const gap = "\n\n"
	after, _, _ := strings.Cut(text[span.End:], gap)
	return text[max(strings.LastIndex(text[:span.Start], gap), 0) : span.End+len(after)]
}

func accepts(yes, proposal verify.Row) bool {
	return yes.Accepts == proposal.ID || slices.Contains(yes.AlsoAccepts, proposal.ID)
}

// latest follows a row to the words that accepted it, and on to those that replaced them.
func (r *readThread) latest(row verify.Row) verify.Row {
	for range r.Rows {
		if next, ok := r.byID[row.ReplacedBy]; ok {
			row = next
		} else if i := slices.IndexFunc(r.Rows, func(other verify.Row) bool { return accepts(other, row) }); i >= 0 && !row.Ticked {
			row = r.Rows[i]
		} else {
			break
		}
	}
	return row
}

// story returns the latest words on a row's matter, and then, newest first, all that led to them.
func (r *readThread) story(row verify.Row) []Row {
	story := []Row{r.public(r.latest(row), false)}
	for _, earlier := range slices.Backward(r.Rows) {
		leadsOn := func(later Row) bool { return earlier.ReplacedBy == later.ID || accepts(later.Row, earlier) }
		if slices.ContainsFunc(story, leadsOn) {
			story = append(story, r.public(earlier, true))
		}
	}
	return story
}

func (r *readThread) public(row verify.Row, linked bool) Row {
	public := Row{Row: row, Thread: r.Mail.ID, Subject: r.Mail.Subject, Linked: linked}
	if mark, ok := r.Done[row.ID]; ok {
		public.Done = &mark
	}
	return public
}

// spells reports whether the mail holds a name, in the singular or the plural.
func (r *readThread) spells(name string) bool {
	name = strings.TrimSuffix(name, "s")
	return slices.ContainsFunc(prose.Words(r.spelt.String()), func(word prose.Word) bool {
		return strings.TrimSuffix(word.Text, "s") == name
	})
}

// names reports whether a word is part of a person's name or address, or how their organisation is known.
func names(word string, person thread.Address) bool {
	local, _, _ := strings.Cut(person.Email, "@")
	return word == local || party.NamedBy(person, word) ||
		slices.ContainsFunc(prose.Words(commitments.Fold(person.Name)), func(part prose.Word) bool { return part.Text == word })
}

func (r *readThread) isMine(person thread.Address) bool {
	return slices.ContainsFunc(r.Me, func(email string) bool { return party.Same(person, thread.Address{Email: email}) })
}
