package lettertext

import (
	"slices"
	"strings"

	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/wordfile"
)

// Unfolded returns lines with each item that has a table told once for each row, as a reader takes it:
// the row's cells, under their headings, complete the item's first quotation.
// Rows and columns are those of the file, so a cell that is moved gives words that the mail lacks.
func Unfolded(lines []Line) []Line {
	var told []Line
	for i := 0; i < len(lines); {
		item, end := lines[i], i+1
		for item.Role == evidence.Item && end < len(lines) && (lines[end].Role == evidence.Column || lines[end].Role == evidence.Entry) {
			end++
		}
		first, headings := len(told), ""
		for cells := lines[i+1 : end]; len(cells) > 0; {
			row, text := firstRow(cells)
			if cells[0].Role == evidence.Column {
				headings += " " + text
			} else {
				claim := item.Claim
				claim.Of = cells[0].Of
				told = append(told, Line{claim, &wordfile.Paragraph{Text: completed(item.Text, headings+prose.Omission+text)}, item.Edit})
			}
			cells = cells[row:]
		}
		if len(told) == first {
			told = append(told, lines[i:end]...)
		}
		i = end
	}
	return told
}

// firstRow returns how many of the cells share the first one's row, and their text. An empty column shows in it.
func firstRow(cells []Line) (int, string) {
	n := slices.IndexFunc(cells, func(cell Line) bool { return cell.Row != cells[0].Row })
	if n < 0 {
		n = len(cells)
	}
	var texts []string
	for i, cell := range cells[:n] {
		if cell.Column != i+1 {
			texts = append(texts, "")
		}
		texts = append(texts, cell.Text)
	}
	return n, prose.JoinCells(texts)
}

// completed adds words to the end of the first quotation in text.
func completed(text, words string) string {
	if before, after, found := strings.Cut(text, "”"); found {
		return before + words + "”" + after
	}
	before, rest, _ := strings.Cut(text, `"`)
	quotation, after, _ := strings.Cut(rest, `"`)
	return before + `"` + quotation + words + `".` + strings.TrimPrefix(after, ".")
}
