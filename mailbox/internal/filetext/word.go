package filetext

import (
	"errors"
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
	"t2l/internal/proof/wordfile"
)

// readWord gives one page without a label, since a Word file's pages depend on the program that shows it.
func (o *output) readWord(file wordfile.File, body *wordfile.Element) error {
	if _, err := lettertext.FindRecord(file); !errors.Is(err, evidence.ErrAbsent) {
		return errOwn
	}
	if len(body.All("ins"))+len(body.All("del"))+len(body.All("moveTo")) > 0 {
		o.lose("it has tracked changes, and was read as if they were accepted")
	}
	reader := file.Reader()
	paragraphs := wordParagraphs(reader, body)
	read := map[string]bool{}
	for _, link := range file.Links(file.Main()) {
		if read[link.Target] || !slices.Contains([]string{"footnotes", "endnotes", "header", "footer"}, link.Kind) {
			continue
		}
		read[link.Target] = true
		root, err := file.Parse(link.Target)
		if err != nil {
			return errDamaged
		}
		paragraphs = append(paragraphs, wordParagraphs(reader, root)...)
	}
	return o.addPage("", slices.Compact(paragraphs))
}

// wordParagraphs makes one paragraph of each row of a table.
func wordParagraphs(reader *wordfile.Reader, root *wordfile.Element) []string {
	type place struct{ row, cell *wordfile.Element }
	places := map[*wordfile.Element]place{}
	for _, row := range root.All("tr") { // An inner table comes later, and so wins.
		for _, cell := range row.Children {
			for _, paragraph := range cell.All("p") {
				places[paragraph] = place{row, cell}
			}
		}
	}
	var text strings.Builder
	var last place
	for _, p := range reader.Read(root) {
		at := places[p.Element]
		switch {
		case p.Text == "":
			continue
		case at.row == nil || at.row != last.row:
			text.WriteString("\n")
		case at.cell != last.cell:
			text.WriteString(betweenCells)
		}
		text.WriteString(" " + p.Label + " " + plainText(p.Text))
		last = at
	}
	return strings.Split(text.String(), "\n")
}
