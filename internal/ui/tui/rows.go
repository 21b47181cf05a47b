package tui

import (
	"fmt"
	"slices"

	"t2l/internal/review"
	"t2l/internal/ui/display"
)

// rowsScreen is a thread's review: its rows above, and below them the words that one of them came from.
type rowsScreen struct {
	*session
	list
	entries []entry
	listed  *review.View
	// leave goes back to the threads, and is nil if there is only one.
	leave func()
}

func newRowsScreen(s *session) *rowsScreen {
	r := &rowsScreen{session: s}
	r.current()
	// Warnings stand first, and stay in sight. The cursor starts on what can be decided.
	r.cursor = max(slices.IndexFunc(r.entries, func(e entry) bool { return e.isRow() || e.asks() }), 0)
	return r
}

// current returns the entry under the cursor, which stays on it when the view changes.
func (r *rowsScreen) current() entry {
	if r.listed != r.view {
		id := r.at(r.cursor).id
		r.entries, r.listed = r.listEntries(), r.view
		r.resize(len(r.entries))
		r.goTo(id)
	}
	return r.at(r.cursor)
}

func (r *rowsScreen) at(i int) entry {
	if i >= len(r.entries) {
		return entry{}
	}
	return r.entries[i]
}

func (r *rowsScreen) goTo(id string) {
	if i := slices.IndexFunc(r.entries, func(e entry) bool { return e.id == id }); i >= 0 {
		r.cursor = i
	}
}

func (r *rowsScreen) title() string { return subjectOf(r.view.Subject) }

func (r *rowsScreen) body(width, height int) []line {
	e := r.current()
	if r.height < roomy && r.count > 0 {
		lines := r.lines(width, min(r.count, (height+1)/2), r.draw)
		return append(lines, r.detail(e, width, height-len(lines))...)
	}
	lines := []line{r.summary(), rule(width, "")}
	if len(r.view.Rows) == 0 {
		lines = append(lines, wrap(width, plain(r.whyNoRows()))...)
	}
	if r.count == 0 {
		return lines
	}
	// The list's share follows the window, so that a long status does not move it.
	share := clamp((r.height-6)*4/9, 1, height-len(lines))
	lines = append(lines, r.lines(width, min(r.count, share), r.draw)...)
	lines = append(lines, rule(width, r.caption(e)))
	return append(lines, r.detail(e, width, height-len(lines))...)
}

func (r *rowsScreen) whyNoRows() string {
	switch {
	case r.view.NothingAgreed:
		return "You have declared that nothing was agreed. The letter says so."
	case r.view.Unread:
		return "Some of this mail could not be read or judged, so finding no row means nothing."
	}
	return "No row was found, which does not show that nothing was agreed. Read the thread with enter, and add what was missed."
}

func (r *rowsScreen) draw(i, width int) line {
	e := r.entries[i]
	if e.remark != nil {
		return e.remark.line(width)
	}
	return r.rowLine(*e.row, width)
}

// summary puts first what must not be lost in a narrow window.
func (r *rowsScreen) summary() line {
	v := r.view
	l := line{plain(fmt.Sprintf("%d of %d ticked", v.Ticked, len(v.Rows)))}
	if v.NothingAgreed {
		l = line{plain("nothing agreed")}
	}
	if open := dotted(
		textIf(v.Questions > 0, fmt.Sprintf("%d to decide", v.Questions)),
		counted(len(v.Warnings)+len(r.Warnings), "warning"),
		textIf(v.Unread, "not all read"),
		textIf(v.NewMail, "new mail"),
	); open != "" {
		l = append(l, dim(" · "), span{open, display.Yellow})
	}
	return append(l, dim(" · "+dotted(
		counted(len(v.Rejected), "reject"),
		textIf(v.TrustHistory, "history trusted"),
		r.kind()+textIf(r.preview.Version != nil, " written"),
		display.Count(len(v.Thread.Messages), "message"),
		v.Engine,
	)))
}

func (r *rowsScreen) bindings() []binding {
	e := r.current()
	return slices.Concat(moveKeys(r.page, r.move), r.answerKeys(e), r.entryKeys(e), []binding{
		{keys: "enter right", hint: "read", usual: true, help: "Read the thread, from these words on", do: r.readThread},
		{keys: "tab", hint: textIf(r.view.Questions > 0, "next to decide"), help: "Go to the next thing that waits for a decision", moves: true, do: r.nextQuestion},
	}, r.rowKeys(e), r.correctionKeys(e), []binding{
		{keys: "a", hint: "add a row", help: "Add a missed row, by choosing its sentence", do: r.readThread},
		{keys: "i", help: "Show all that is known of this line", do: func() { r.showAll(e) }},
	}, r.letterKeys(), r.threadKeys(), r.leaveKeys())
}

func (r *rowsScreen) leaveKeys() []binding {
	if r.leave == nil {
		return []binding{r.helpKey(), r.quitKey()}
	}
	return []binding{{keys: "esc left", hint: "threads", help: "Go back to the threads", do: r.leave}, r.helpKey(), r.quitKey()}
}

// nextQuestion goes through the notices and proposals, and then through the questions in order of weight.
func (r *rowsScreen) nextQuestion() {
	var waiting []string
	for _, e := range r.entries {
		if e.remark != nil && e.asks() {
			waiting = append(waiting, e.id)
		}
	}
	for _, q := range r.view.Asks {
		waiting = append(waiting, q.Row)
	}
	if len(waiting) == 0 {
		r.tell("Nothing waits for a decision.")
		return
	}
	r.goTo(waiting[(slices.Index(waiting, r.current().id)+1)%len(waiting)])
}

func (r *rowsScreen) readThread() {
	mail := newMailScreen(r.session, r.current())
	mail.follow = func(id string) {
		r.current()
		r.goTo(id)
	}
	r.push(mail)
}
