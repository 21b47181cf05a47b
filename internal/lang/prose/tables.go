package prose

import (
	"slices"
	"strings"
)

// markTables finds the lines that are rows of a table, and removes the rules between them.
// A table has a lead or headings: without either, columns are only layout.
func markTables(text string, lines []line) []line {
	kept := lines[:0]
	for len(lines) > 0 {
		rows, length := tableAt(text, lines)
		led := len(rows) > 0 && len(kept) > 0 && introduces(kept[len(kept)-1].Of(text))
		if len(rows) > 1 && (led || isHeadings(text, rows[0].cells)) {
			kept = append(kept, rows...)
		} else {
			length = max(length, 1)
			kept = append(kept, lines[:length]...)
		}
		lines = lines[length:]
	}
	return kept
}

// tableAt returns the rows that start lines, and how many lines they take with their rules.
func tableAt(text string, lines []line) (rows []line, length int) {
	for i, l := range lines {
		if strings.Trim(l.Of(text), "-=_+|:─━│┌┐└┘├┤┬┴┼ \t") == "" && i < length+2 {
			if rows != nil {
				length = i + 1
			}
			continue
		}
		var spaced bool
		l.cells, spaced = cellsOf(text, l)
		if len(l.cells) < 2 || rows != nil && (l.afterBlank && len(l.cells) != len(rows[0].cells) || spaced && !linesUp(text, rows[len(rows)-1], l)) {
			break
		}
		rows, length = append(rows, l), i+1
	}
	return rows, length
}

// longestCell is in bytes. More is a page that was laid out with a table.
const longestCell = 200

// cellsOf splits a line at bars or tabs, or else at runs of spaces.
func cellsOf(text string, l line) (cells []Span, spaced bool) {
	if l.bullet > 0 && (!isDigit(text[l.Start]) || strings.Count(l.Of(text), "\t") < 2) {
		return nil, false
	}
	row := l.Of(text)
	divider := "  "
	for _, mark := range [...]string{"\t", "│", "|"} {
		if strings.Contains(row, mark) {
			divider = mark
		}
	}
	if !strings.Contains(row, divider) {
		return nil, false
	}
	at := l.Start
	for piece := range strings.SplitSeq(row, divider) {
		start, cell := at+len(piece)-len(strings.TrimLeftFunc(piece, isBlank)), strings.TrimFunc(piece, isBlank)
		at += len(piece) + len(divider)
		// Typists put two spaces after a stop.
		typed := divider == "  " && at < l.End && text[at] != ' ' && cell != "" && strings.ContainsAny(cell[len(cell)-1:], ".?!,")
		if len(cell) > longestCell || typed {
			return nil, false
		}
		if cell != "" {
			cells = append(cells, Span{Start: start, End: start + len(cell)})
		}
	}
	return cells, divider == "  "
}

// linesUp reports two rows whose last cells start or end in one column, or that are plainly spaced out alike.
func linesUp(text string, above, below line) bool {
	a, b := above.cells[len(above.cells)-1], below.cells[len(below.cells)-1]
	wide := func(l line) bool { return strings.Contains(l.Of(text), "   ") }
	return a.Start-above.Start == b.Start-below.Start || a.End-above.Start == b.End-below.Start ||
		len(above.cells) == len(below.cells) && (len(above.cells) > 2 || wide(above) && wide(below))
}

// isHeadings reports short cells that give no figure and no day.
func isHeadings(text string, cells []Span) bool {
	const longest = 40
	return !slices.ContainsFunc(cells, func(cell Span) bool { return cell.End-cell.Start > longest || hasTerms(cell.Of(text)) })
}

func hasTerms(text string) bool {
	return slices.ContainsFunc(Words(text), func(w Word) bool { return w.IsNumber() || dayWords[w.Text] })
}

// addTable adds the table that starts blocks, and returns how many blocks it has.
func (l *Layout) addTable(text string, blocks []block) int {
	row := Entry{}
	row.Lead, _ = l.lastLead(text)
	row.Bound = awaitsList(row.Lead.Of(text)) || binding.In(Words(row.Lead.Of(text)))
	n := 0
	for ; n < len(blocks) && blocks[n].cells != nil && (n == 0 || !blocks[n].afterBlank || !isHeadings(text, blocks[n].cells)); n++ {
		cells := blocks[n].cells
		row.Span, row.Cells = Span{Start: cells[0].Start, End: cells[len(cells)-1].End}, cells
		l.Sentences = append(l.Sentences, row.Span)
		if n == 0 && isHeadings(text, cells) {
			row.Headings = cells
		} else if row.Headings != nil || row.Lead != (Span{}) {
			l.Entries = append(l.Entries, row)
		}
	}
	return n
}
