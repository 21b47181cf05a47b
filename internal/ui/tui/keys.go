package tui

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"t2l/internal/ui/display"
)

// binding is what some keys do on a screen. The hints and the help are made from it.
type binding struct {
	// keys are Bubble Tea's names, with spaces between. label stands for them, if the first alone will not do.
	keys, label string
	// hint is shown at the foot of the screen, unless it is empty. The usual keys have a line to themselves.
	hint  string
	usual bool
	help  string
	// moves marks a key that changes nothing but what is in sight.
	moves bool
	do    func()
}

func (b binding) name() string {
	first, _, _ := strings.Cut(b.keys, " ")
	return cmp.Or(b.label, first)
}

// farthest is a move beyond either end of anything.
const farthest = math.MaxInt32

func moveKeys(page int, move func(by int)) []binding {
	by := func(steps int) func() { return func() { move(steps) } }
	return []binding{
		{keys: "down j", label: "↑↓ jk", hint: "move", usual: true, help: "Move; page up, page down, g and G go further", moves: true, do: by(1)},
		{keys: "up k", moves: true, do: by(-1)},
		{keys: "pgdown ctrl+f ctrl+d", moves: true, do: by(max(page, 1))},
		{keys: "pgup ctrl+b ctrl+u", moves: true, do: by(-max(page, 1))},
		{keys: "end G", moves: true, do: by(farthest)},
		{keys: "home g", moves: true, do: by(-farthest)},
	}
}

func (s *session) helpKey() binding {
	return binding{keys: "?", hint: "help", usual: true, do: s.showHelp}
}

func (s *session) backKey() binding {
	return binding{keys: "q esc left", hint: "back", usual: true, help: "Go back; so does esc. Ctrl+C quits from anywhere", do: s.back}
}

func (s *session) quitKey() binding {
	return binding{keys: "q", hint: "quit", usual: true, help: "Quit; every decision is already saved", do: s.quit}
}

func (s *session) showHelp() {
	bindings := s.top().bindings()
	s.push(&pager{session: s, heading: "Keys", isHelp: true, content: func(width int) []line {
		var lines []line
		for _, b := range bindings {
			if b.help != "" {
				lines = append(lines, hanging(span{pad(b.name(), 7), display.Bold}, width, plain(b.help))...)
			}
		}
		return lines
	}})
}

// hints lists the keys on one line. Where that is too long, the last two stay, since they lead to the rest.
func hints(bindings []binding, usual bool, width int) line {
	var parts []line
	for _, b := range bindings {
		if b.hint != "" && b.usual == usual {
			parts = append(parts, line{{b.name(), display.Bold}, dim(" " + b.hint + "  ")})
		}
	}
	for len(parts) > 1 && slices.Concat(parts...).width()-2 > width {
		drop := len(parts) - 1
		if usual {
			drop = max(drop-2, 0)
		}
		parts = slices.Delete(parts, drop, drop+1)
	}
	return slices.Concat(parts...)
}
