package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"t2l/internal/ui/display"
)

const (
	// Lines longer than widest are hard to read.
	widest = 120
	// A window lower than roomy does without rules and the second line of hints.
	roomy = 15
)

// status is what the last key came to. The next key clears it.
type status struct {
	mark span
	text string
}

func (s *session) confirm(text string) { s.status = status{span{"✓ ", display.Green}, text} }
func (s *session) tell(text string)    { s.status = status{span{"• ", display.Yellow}, text} }

// refuse also drops the keys that were typed ahead, since they were meant for another outcome.
func (s *session) refuse(err error) {
	s.status, s.typedAhead = status{span{"✗ ", display.Red}, err.Error()}, nil
	if s.view != nil {
		s.status.text = s.explain(err)
	}
}

func (s *session) View() tea.View {
	width := min(s.width, widest)
	var head []line
	if s.height > 3 {
		head = []line{{{display.Truncate(s.top().title(), width), display.Bold}}}
	}
	foot := s.foot(width)
	height := max(s.height-len(head)-len(foot), 0)
	body := make([]line, height)
	copy(body, s.top().body(width, height))

	var rendered []string
	for _, l := range window(slices.Concat(head, body, foot), 0, s.height) {
		rendered = append(rendered, l.render(s.width))
	}
	view := tea.NewView(strings.Join(rendered, "\n"))
	view.AltScreen = true
	return view
}

// foot shows the status in the place of the less usual keys, so that one line of it moves nothing.
func (s *session) foot(width int) []line {
	bindings := s.top().bindings()
	lines := s.statusLines(width)
	if s.height >= roomy {
		if len(lines) == 0 {
			lines = []line{hints(bindings, false, width)}
		}
		lines = append([]line{rule(width, "")}, lines...)
	}
	if s.height > 1 {
		lines = append(lines, hints(bindings, true, width))
	}
	return lines
}

func (s *session) statusLines(width int) []line {
	switch j := s.job; {
	case j != nil && j.callsModel:
		return []line{{plain(fmt.Sprintf("%s… %.0f s  ", j.label, time.Since(j.started).Seconds())), {"esc", display.Bold}, dim(" stop")}}
	case j != nil && time.Since(j.started) >= patience:
		return []line{{dim(j.label + "…")}}
	case s.status.text == "":
		return nil
	}
	return shortened(hanging(s.status.mark, width, plain(s.status.text)), max(s.height/2, 1), "  …")
}
