package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"t2l/internal/review"
	"t2l/internal/ui/display"
)

// threadsScreen lists the threads, with those that need a decision first.
type threadsScreen struct {
	*session
	list
	entries   []review.Entry
	search    field
	searching bool
}

func newThreadsScreen(s *session, entries []review.Entry) *threadsScreen {
	t := &threadsScreen{session: s, entries: entries, list: list{count: len(entries)}}
	s.beside(func() finished {
		_ = s.reviews.Survey(s.ctx, s.Survey) // It only sorts the list, whose own errors are shown.
		return func() {
			if s.top() == t && s.job == nil {
				t.refresh(t.cursor > 0)
			}
		}
	})
	return t
}

// refresh lists the threads again. With follow the cursor stays on its thread.
func (t *threadsScreen) refresh(follow bool) {
	listing, err := t.reviews.List(t.ctx, review.Query{Words: t.search.value})
	if err != nil {
		t.refuse(err)
		return
	}
	if follow && t.count > 0 {
		id := t.entries[t.cursor].ID
		t.cursor = slices.IndexFunc(listing.Entries, func(e review.Entry) bool { return e.ID == id })
	}
	t.entries = listing.Entries
	t.resize(len(t.entries))
}

func (t *threadsScreen) title() string { return "Choose a thread" }

func (t *threadsScreen) typed(msg tea.Msg) bool {
	if !t.searching || !t.search.edit(msg) {
		return false
	}
	t.cursor = 0
	t.refresh(false)
	return true
}

func (t *threadsScreen) body(width, height int) []line {
	above := []line{{dim(display.Count(t.count, "thread"))}}
	if t.searching {
		above = t.search.lines("Search: ", width)
	} else if t.search.value != "" {
		above[0] = append(above[0], dim(" with "+quoted(t.search.value)))
	}
	if t.count == 0 {
		return append(above, rule(width, ""), line{plain("No subject or sender has those words.")})
	}
	if t.height < roomy {
		above = window(above, 0, height-1)
		return append(above, t.lines(width, height-len(above), t.draw)...)
	}
	e := t.entries[t.cursor]
	below := []line{
		rule(width, ""),
		{plain(display.Truncate(subjectOf(e.Subject), width))},
		{dim(display.Truncate(dotted(display.Count(e.Messages, "message"), strings.Join(e.People, ", ")), width))},
	}
	return slices.Concat(above, []line{rule(width, "")}, t.lines(width, height-len(above)-1-len(below), t.draw), below)
}

func (t *threadsScreen) draw(i, width int) line {
	e := t.entries[i]
	if width < narrow {
		return line{plain(pad(subjectOf(e.Subject), width))}
	}
	state := dim(strings.ReplaceAll(string(e.State), "-", " "))
	switch e.State {
	case review.NeedsDecision:
		state = span{"to decide", display.Yellow}
	case review.Ready:
		state.style = display.Green
	default:
	}
	return line{plain(pad(subjectOf(e.Subject), width-29) + "  "), dim(pad(day(e.Last), 13)), {pad(state.text, 14), state.style}}
}

func (t *threadsScreen) bindings() []binding {
	open := binding{keys: "enter right space", hint: "open", usual: true, help: "Review this thread", do: t.openChosen}
	clearSearch := binding{keys: "esc", hint: textIf(t.searching || t.search.value != "", "clear the search"), usual: true, do: func() {
		t.searching, t.search.value = false, ""
		t.refresh(true)
	}}
	moves := moveKeys(t.page, t.move)
	if t.searching {
		moves[0].label = "↑↓"
		return append(moves, open, clearSearch)
	}
	search := binding{keys: "/", hint: "search", usual: true, help: "Search subjects and senders", do: func() { t.searching = true }}
	return append(moves, open, search, clearSearch, t.helpKey(), t.quitKey())
}

func (t *threadsScreen) openChosen() {
	if t.count == 0 {
		return
	}
	t.searching = false
	t.open(t.entries[t.cursor].ID, func() {
		rows, form := newRowsScreen(t.session), t.Form
		rows.leave = func() {
			t.back()
			// Recipients that were chosen for one thread must not get another's letter.
			t.openThread, t.Form = openThread{}, form
			t.refresh(true)
		}
		t.push(rows)
	})
}
