package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"t2l/internal/lang/prose"
	"t2l/internal/review"
	"t2l/internal/ui/display"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// mailScreen is the whole thread, with a cursor that goes from sentence to sentence.
type mailScreen struct {
	*session
	turns  []*thread.Message
	stops  []stop
	listed *review.View
	cursor int
	// scrolled and hidden count the lines above and below the window, of a sentence too long for it.
	scrolled, hidden int
	// follow is told of each row that is added or ticked here.
	follow func(id string)
	// replacing, if set, is the row whose replacement is being chosen.
	replacing *review.Row
}

// stop is a row's quote, a sentence that is in no row, or a message without words.
type stop struct {
	verify.Place
	row *review.Row
}

func newMailScreen(s *session, from entry) *mailScreen {
	m := &mailScreen{session: s}
	m.current()
	m.cursor = max(slices.IndexFunc(m.stops, func(st stop) bool {
		if from.row != nil {
			return st.row != nil && st.row.ID == from.row.ID
		}
		return from.remark != nil && m.turns[st.Turn].ID == from.remark.messageID
	}), 0)
	return m
}

// current returns the stop under the cursor, which stays on its words when the view changes.
func (m *mailScreen) current() stop {
	if m.listed != m.view {
		var was stop
		if len(m.stops) > 0 {
			was = m.stops[m.cursor]
		}
		m.turns, m.listed = m.view.Thread.Turns(), m.view
		m.stops = stopsOf(m.turns, m.view.Rows)
		m.cursor = max(slices.IndexFunc(m.stops, func(st stop) bool { return review.ShareWords(st.Place, was.Place) }), 0)
	}
	return m.stops[m.cursor]
}

func stopsOf(turns []*thread.Message, rows []review.Row) []stop {
	quotes := make([][]stop, len(turns))
	for i, row := range rows {
		quotes[row.Place.Turn] = append(quotes[row.Place.Turn], stop{row.Place, &rows[i]})
	}
	var stops []stop
	for t, turn := range turns {
		own := slices.Clone(quotes[t])
		for p, passage := range turn.Own {
			for _, sentence := range prose.Sentences(passage.Text) {
				place := verify.Place{Turn: t, Passage: p, Start: sentence.Start, End: sentence.End}
				if !slices.ContainsFunc(quotes[t], func(quote stop) bool { return review.ShareWords(quote.Place, place) }) {
					own = append(own, stop{Place: place})
				}
			}
		}
		if len(own) == 0 {
			own = []stop{{Place: verify.Place{Turn: t}}}
		}
		slices.SortStableFunc(own, func(a, b stop) int { return cmp.Or(a.Passage-b.Passage, a.Start-b.Start) })
		stops = append(stops, own...)
	}
	return stops
}

// firstOf returns the index of a turn's first stop.
func (m *mailScreen) firstOf(turn int) int {
	i, _ := slices.BinarySearchFunc(m.stops, turn, func(st stop, turn int) int { return st.Turn - turn })
	return i
}

func (m *mailScreen) title() string {
	if m.replacing != nil {
		return "Which words replace " + strings.ToLower(rowName(*m.replacing)) + "?"
	}
	return subjectOf(m.view.Subject)
}

// body lays out only the messages around the cursor, so that a long thread is as quick as a short one.
func (m *mailScreen) body(width, height int) []line {
	at := m.current()
	room := max(height-1, 1)
	lines := m.turnLines(at.Turn, width)
	first, last := extent(lines, selected)
	for t := at.Turn - 1; t >= 0 && first < room; t-- {
		before := m.turnLines(t, width)
		lines, first, last = append(before, lines...), first+len(before), last+len(before)
	}
	for t := at.Turn + 1; t < len(m.turns) && len(lines)-first < room; t++ {
		lines = append(lines, m.turnLines(t, width)...)
	}
	top := clamp(first-max(room-(last-first+1), 0)/2, 0, len(lines)-room) + m.scrolled
	m.hidden = last + 1 - top - room
	caption := fmt.Sprintf("Message %d of %d", at.Turn+1, len(m.turns))
	if at.row != nil {
		caption = dotted(caption, checkbox(*at.row).text+m.caption(entry{row: at.row}))
	}
	return underRule(rule(width, caption), window(lines, top, room), height)
}

func (m *mailScreen) turnLines(turn, width int) []line {
	var marks []mark
	for i := m.firstOf(turn); i < len(m.stops) && m.stops[i].Turn == turn; i++ {
		switch st := m.stops[i]; {
		case i == m.cursor:
			marks = append(marks, mark{st.Place, selected})
		case st.row != nil && st.row.Ticked:
			marks = append(marks, mark{st.Place, highlighted + ";" + display.Bold + ";" + display.Green})
		case st.row != nil:
			marks = append(marks, mark{st.Place, highlighted})
		}
	}
	return slices.Concat(turnHeading(m.turns[turn], width), turnText(m.turns[turn], marks, width), []line{nil})
}

func (m *mailScreen) move(by int) {
	switch {
	case by == 1 && m.hidden > 0:
		m.scrolled, m.hidden = m.scrolled+1, m.hidden-1
	case by == -1 && m.scrolled > 0:
		m.scrolled--
	default:
		m.cursor, m.scrolled, m.hidden = clamp(m.cursor+by, 0, len(m.stops)-1), 0, 0
	}
}

func (m *mailScreen) moveByMessage(by int) {
	m.cursor, m.scrolled, m.hidden = m.firstOf(clamp(m.current().Turn+by, 0, len(m.turns)-1)), 0, 0
}

func (m *mailScreen) bindings() []binding {
	at := m.current()
	keys, hint, help := "space a", "add as a row", "Add this sentence as a row, or tick or untick the row that it is"
	if m.replacing != nil {
		keys, hint, help = "space enter", "choose", "Name these words as the replacement"
	} else if at.row != nil {
		hint = tickHint(*at.row)
	}
	const sentencesInAPage = 8
	return slices.Concat(moveKeys(sentencesInAPage, m.move), []binding{
		{keys: keys, hint: hint, usual: true, help: help, do: m.choose},
		{keys: "] n", label: "[ ]", hint: "message", help: "Go to the previous or the next message", moves: true, do: func() { m.moveByMessage(1) }},
		{keys: "[", moves: true, do: func() { m.moveByMessage(-1) }},
		{keys: "i enter", hint: textIf(at.row != nil, "about this row"), help: "Show all that is known of this row", do: func() {
			if at.row == nil {
				m.tell("This sentence is in no row. Space adds it.")
				return
			}
			m.showAll(entry{id: at.row.ID, row: at.row})
		}},
	}, m.letterKeys(), []binding{m.helpKey(), m.backKey()})
}

func (m *mailScreen) choose() {
	at := m.current()
	switch turn := m.turns[at.Turn]; {
	case at.End == 0:
		m.tell("This message has no new words.")
	case m.replacing != nil:
		action := review.Action{Kind: review.Replace, Row: m.replacing.ID, MessageID: turn.ID, Quote: turn.Own[at.Passage].Text[at.Start:at.End]}
		if at.row != nil {
			action.Quote, action.Value = "", at.row.ID
		}
		m.back()
		m.correct(action, "")
	case at.row != nil:
		m.follow(at.row.ID)
		m.toggle(*at.row)
	default:
		m.decide(review.Action{Kind: review.Add, MessageID: turn.ID, Quote: turn.Own[at.Passage].Text[at.Start:at.End]}, m.reportAdded)
	}
}

func (m *mailScreen) reportAdded() {
	row := m.current().row
	if row == nil {
		m.confirm("Added.")
		return
	}
	m.follow(row.ID)
	text := "Added. " + m.tickState(*row)
	for _, flag := range row.Flags {
		text += " " + m.view.Explain(flag)
	}
	m.confirm(text)
}
