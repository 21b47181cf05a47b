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
	turns []*thread.Message
	byID  map[string]verify.Row
	// rowsAt holds each passage's rows. sources and acceptedBy hold places in Rows: of what led directly to a row, and of its first yes.
	rowsAt     map[verify.Place][]verify.Row
	sources    map[string][]int
	acceptedBy map[string]int
	// accepted holds the ids of the rows that a letter would call accepted.
	accepted   map[string]bool
	quotations []quotation
	people     []thread.Address
	// subject holds the stems of the subject, and anywhere those of all the mail.
	subject, anywhere prose.Set
	// spelt is all the mail's text, folded, in which a name is looked for as it is spelt.
	spelt strings.Builder
	// files holds the hashes of the attachments that have been read, since replies often attach them again.
	files prose.Set
}

// quotation is a row or a passage.
type quotation struct {
	thread  *readThread
	row     verify.Row
	passage *Passage
	start   int
	author  thread.Address
	words   []prose.Word
	// own holds the stems of its words, linked those of the rows in its story, and near those of its paragraph.
	own, linked, near prose.Set
	// section holds those of the heading above it in an attachment.
	section prose.Set
}

func read(t commitments.Thread) *readThread {
	r := &readThread{Thread: t, turns: t.Mail.Turns(), files: prose.Set{}, subject: stemsOf(t.Mail.Subject), anywhere: stemsOf(t.Mail.Subject)}
	r.indexRows()
	met := map[thread.Address]bool{}
	lookAlikes, borrowed := party.LookAlikes(t.Mail, t.Me), party.Borrowed(t.Mail, t.Me)
	for turn, m := range r.turns {
		for _, person := range party.Everyone(m) {
			if !met[person] {
				met[person], r.people = true, append(r.people, person)
			}
		}
		addStems(r.anywhere, prose.Words(m.Footer))
		r.spelt.WriteString(commitments.Fold(" " + m.Subject + " " + m.OwnText() + " " + m.Footer))
		quotable := !m.Hearsay() && !m.Automatic && !m.FailedDMARC && lookAlikes[party.Key(m.From)] == "" && borrowed[m.From] == ""
		if !t.Owns(m.ID) {
			continue
		}
		for i, unsure := range prose.Mark(m.Unsure, m.Own, func(p thread.Passage) string { return p.Text }) {
			r.readPassage(verify.Place{Turn: turn, Passage: i}, m.Own[i], unsure, quotable)
		}
		r.readAttachments(turn, lookAlikes[party.Key(m.From)] == "")
	}
	return r
}

func (r *readThread) indexRows() {
	r.byID, r.rowsAt, r.sources, r.acceptedBy = map[string]verify.Row{}, map[verify.Place][]verify.Row{}, map[string][]int{}, map[string]int{}
	r.accepted = map[string]bool{}
	for _, ids := range commitments.AgreedTo(r.Terms) {
		for _, id := range ids {
			r.accepted[id] = true
		}
	}
	places := map[string]int{}
	for i, row := range r.Rows {
		at := verify.Place{Turn: row.Place.Turn, Passage: row.Place.Passage}
		r.byID[row.ID], r.rowsAt[at], places[row.ID] = row, append(r.rowsAt[at], row), i
	}
	for i, row := range slices.Backward(r.Rows) {
		r.sources[row.ReplacedBy] = append(r.sources[row.ReplacedBy], i)
		for _, id := range append([]string{row.Accepts}, row.AlsoAccepts...) {
			if place, ok := places[id]; ok {
				r.acceptedBy[id], r.sources[row.ID] = i, append(r.sources[row.ID], place)
			}
		}
	}
}

// readPassage takes the rows in a run of own words and, if it is quotable, its other sentences.
// A row says that a reader may not have seen it, but a sentence cannot, and so is left out.
func (r *readThread) readPassage(at verify.Place, own thread.Passage, unsure prose.Marked, quotable bool) {
	m := r.turns[at.Turn]
	addStems(r.anywhere, prose.Words(own.Text))
	paragraphs := newParagraphs(own)
	taken := make([]bool, len(own.Text))
	for _, row := range r.rowsAt[at] {
		for i := row.Place.Start; i < row.Place.End; i++ {
			taken[i] = true
		}
		r.addRow(row, paragraphs.around(prose.Span{Start: row.Place.Start, End: row.Place.End}).withAnswered())
	}
	if !quotable {
		return
	}
	for _, span := range prose.Sentences(own.Text) {
		words := prose.Words(span.Of(own.Text))
		_, isUnsure := unsure.Within(span)
		if isUnsure || len(words) < shortestPassage || slices.Contains(taken[span.Start:span.End], true) || cue.Question(words) != nil {
			continue
		}
		if around := paragraphs.around(span); !around.isPlanted() {
			passage := &Passage{
				Quote: prose.Collapse(span.Of(own.Text)), MessageID: m.ID, From: m.From.String(), FromName: m.From.Name,
				Written: m.Date, Thread: r.Mail.ID, Subject: r.Mail.Subject, Marking: r.Marking,
			}
			r.quotations = append(r.quotations, quotation{thread: r, passage: passage, start: span.Start, author: m.From, words: words, own: stemsOf(passage.Quote), near: around.stems()})
		}
	}
}

// shortestPassage leaves out greetings and signatures.
const shortestPassage = 5

func (r *readThread) addRow(row verify.Row, near prose.Set) {
	q := quotation{thread: r, row: row, start: row.Place.Start, author: r.turns[row.Place.Turn].From, own: stemsOf(row.Shown()), linked: prose.Set{}, near: near}
	for _, other := range r.story(row) {
		words := prose.Words(other.Shown())
		q.words = append(q.words, words...)
		addStems(q.linked, words)
		if due, err := time.Parse(time.DateOnly, other.Due); err == nil {
			addStems(q.linked, prose.Words(due.Format("Monday 2 January 2006")))
		}
	}
	maps.Copy(r.anywhere, q.linked)
	r.quotations = append(r.quotations, q)
}

func accepts(yes, proposal verify.Row) bool {
	return yes.Accepts == proposal.ID || slices.Contains(yes.AlsoAccepts, proposal.ID)
}

// latest follows a row to the words that accepted it, and on to those that replaced them.
func (r *readThread) latest(row verify.Row) verify.Row {
	for range r.Rows {
		if next, ok := r.byID[row.ReplacedBy]; ok {
			row = next
		} else if i, ok := r.acceptedBy[row.ID]; ok && !row.Ticked {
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
	for pending := slices.Clone(r.sources[story[0].ID]); len(pending) > 0; {
		newest := slices.Max(pending)
		story = append(story, r.public(r.Rows[newest], true))
		pending = slices.DeleteFunc(append(pending, r.sources[r.Rows[newest].ID]...), func(i int) bool { return i >= newest })
	}
	return story
}

func (r *readThread) public(row verify.Row, linked bool) Row {
	public := Row{Row: row, Thread: r.Mail.ID, Subject: r.Mail.Subject, Marking: r.Marking, Linked: linked, Agreed: r.accepted[row.ID]}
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
