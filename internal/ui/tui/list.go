package tui

import "t2l/internal/ui/display"

// list is a cursor on one of some lines, and the part of them that is in sight.
type list struct {
	cursor, first, count int
	// page is how many lines were last shown.
	page int
}

func (l *list) move(by int) { l.cursor = clamp(l.cursor+by, 0, l.count-1) }

func (l *list) resize(count int) {
	l.count = count
	l.move(0)
}

// lines draws only those in sight. It keeps a line on either side of the cursor where there is room.
func (l *list) lines(width, height int, draw func(i, width int) line) []line {
	margin := min(height/3, 1)
	l.first = clamp(l.first, l.cursor+margin-height+1, l.cursor-margin)
	l.first, l.page = clamp(l.first, 0, l.count-height), height
	var lines []line
	for i := l.first; i < min(l.first+height, l.count); i++ {
		drawn := append(line{plain("  ")}, draw(i, width-2)...)
		switch {
		case i == l.cursor:
			drawn[0].text = "› "
			for j := range drawn {
				drawn[j].style = selected
			}
		case i == l.first && i > 0:
			drawn[0] = span{"↑ ", display.Dim}
		case i == l.first+height-1 && i < l.count-1:
			drawn[0] = span{"↓ ", display.Dim}
		}
		lines = append(lines, drawn)
	}
	return lines
}
