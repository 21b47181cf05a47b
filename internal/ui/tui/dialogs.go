package tui

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"t2l/internal/ui/display"
)

// pager shows text that may be longer than the window.
type pager struct {
	*session
	heading string
	content func(width int) []line
	isHelp  bool

	laidOut              []line
	laidFor, first, page int
}

func (p *pager) title() string { return p.heading }

func (p *pager) body(width, height int) []line {
	if p.laidFor != width {
		p.laidOut, p.laidFor = p.content(width), width
	}
	p.page = max(height-1, 1)
	p.scroll(0)
	position := ""
	if len(p.laidOut) > p.page {
		position = fmt.Sprintf("lines %d to %d of %d", p.first+1, p.first+p.page, len(p.laidOut))
	}
	return underRule(rule(width, position), window(p.laidOut, p.first, p.page), height)
}

// underRule leaves the rule out where it would be all that is seen.
func underRule(rule line, lines []line, height int) []line {
	if height < 2 {
		return lines
	}
	return append([]line{rule}, lines...)
}

func (p *pager) scroll(by int) { p.first = clamp(p.first+by, 0, len(p.laidOut)-p.page) }

func (p *pager) scrollKeys() []binding {
	return append(moveKeys(p.page-1, p.scroll),
		binding{keys: "space", hint: "page", usual: true, moves: true, do: func() { p.scroll(max(p.page-1, 1)) }})
}

func (p *pager) bindings() []binding {
	if p.isHelp {
		return append(p.scrollKeys(), binding{keys: "? enter", do: p.back}, p.backKey())
	}
	return append(p.scrollKeys(), p.helpKey(), p.backKey())
}

// question asks before something is lost. Enter is no answer, so that a stray key does no harm.
type question struct {
	*session
	heading, text string
	answers       []binding
}

func (s *session) ask(heading, text string, answers ...binding) {
	// Keys that were typed before the question was seen do not answer it.
	s.typedAhead = nil
	s.push(&question{s, heading, text, answers})
}

func (q *question) title() string { return q.heading }

func (q *question) body(width, height int) []line {
	return underRule(rule(width, ""), wrap(width, plain(q.text)), height)
}

func (q *question) bindings() []binding {
	var bindings []binding
	for _, answer := range q.answers {
		bindings = append(bindings, binding{keys: answer.keys, hint: answer.hint, usual: true, do: func() { q.back(); answer.do() }})
	}
	return append(bindings, binding{keys: "n esc q", hint: "no", usual: true, do: q.back})
}

// field is one line of text that grows and shrinks at its end.
type field struct{ value string }

// edit reports whether the message was an edit.
func (f *field) edit(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		f.value += strings.Join(strings.Fields(msg.Content), " ")
	case tea.KeyPressMsg:
		switch key := msg.String(); {
		case key == "backspace", key == "ctrl+h":
			_, size := utf8.DecodeLastRuneInString(f.value)
			f.value = f.value[:len(f.value)-size]
		case key == "ctrl+u":
			f.value = ""
		case key == "ctrl+w":
			f.value = f.value[:strings.LastIndexByte(strings.TrimRight(f.value, " "), ' ')+1]
		case msg.Text != "":
			f.value += msg.Text
		default:
			return false
		}
	}
	return true
}

func (f *field) lines(label string, width int) []line {
	return hanging(span{label, display.Bold}, width, plain(f.value), span{"_", selected})
}

// prompt asks for a line of text.
type prompt struct {
	*session
	field
	heading, text string
	submit        func(value string)
}

func (p *prompt) title() string          { return p.heading }
func (p *prompt) typed(msg tea.Msg) bool { return p.edit(msg) }

func (p *prompt) body(width, height int) []line {
	return underRule(rule(width, ""), slices.Concat(p.lines("> ", width), []line{nil}, wrap(width, dim(p.text))), height)
}

func (p *prompt) bindings() []binding {
	return []binding{
		{keys: "ctrl+u", hint: "clear", usual: true}, // The field does it.
		{keys: "enter", hint: "set", usual: true, do: func() { p.submit(strings.TrimSpace(p.value)) }},
		{keys: "esc", hint: "cancel", usual: true, do: p.back},
	}
}

// chooser asks for one of several things.
type chooser struct {
	*session
	list
	heading, text string
	draw          func(i, width int) line
	// describe may be nil. It says more of the one under the cursor.
	describe func(i, width int) []line
	choose   func(i int)
	// stays keeps the chooser beneath whatever a choice opens.
	stays bool
}

func (c *chooser) title() string { return c.heading }

func (c *chooser) body(width, height int) []line {
	var above, below []line
	if c.height >= roomy {
		above = append(shortened(wrap(width, dim(c.text)), height/4, "…"), rule(width, ""))
		if c.describe != nil {
			below = make([]line, height/4)
			copy(below, append([]line{rule(width, "")}, c.describe(c.cursor, width)...))
		}
	}
	return slices.Concat(above, c.lines(width, height-len(above)-len(below), c.draw), below)
}

func (c *chooser) bindings() []binding {
	choose := binding{keys: "enter space", hint: "choose", usual: true, help: "Choose this one", do: func() {
		if !c.stays {
			c.back()
		}
		c.choose(c.cursor)
	}}
	return append(moveKeys(c.page, c.move), choose, c.helpKey(), c.backKey())
}
