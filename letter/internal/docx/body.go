package docx

import (
	"fmt"
	"strings"

	"t2l/letter/internal/document"
)

// bodyWriter turns blocks into the XML of a body.
type bodyWriter struct {
	styles styleIDs
	lists  lists
	// width is the text's, in twips.
	width int
}

func (b bodyWriter) blocks(blocks []document.Block) string {
	var out strings.Builder
	for i, block := range blocks {
		if block.Table == nil {
			out.WriteString(b.paragraph(block.Paragraph))
			continue
		}
		// A table has no space of its own below it, and a body must end with a paragraph. A tiny one does not spill on to a page of its own.
		height := 160
		if i == len(blocks)-1 {
			height = 20
		}
		fmt.Fprintf(&out, `%s<w:p><w:pPr><w:spacing w:before="0" w:after="0" w:line="%d" w:lineRule="exact"/></w:pPr></w:p>`, b.table(block.Table), height)
	}
	return out.String()
}

// typed returns a paragraph's text as the file holds it. Word supplies an item's number itself.
func typed(p document.Paragraph) string {
	if p.Style == document.Field {
		return p.Label + "\t" + p.Text
	}
	return p.Heading + " " + p.Text
}

func (b bodyWriter) paragraph(p document.Paragraph) string {
	const start, end = `<w:t xml:space="preserve">`, `</w:t>`
	properties := `<w:pStyle w:val="` + b.styles[p.Style] + `"/>`
	if p.NewPage {
		properties += `<w:pageBreakBefore/>`
	}
	if list, numbered := b.lists[p.Style]; numbered {
		properties += fmt.Sprintf(`<w:numPr><w:ilvl w:val="0"/><w:numId w:val="%d"/></w:numPr>`, list)
	}
	label := ""
	if p.Style == document.Field {
		label = `<w:r><w:rPr><w:b/></w:rPr>` + start + escape(p.Label) + end + `<w:tab/></w:r>`
	}
	if p.Heading != "" {
		label = `<w:r><w:rPr><w:b/></w:rPr>` + start + escape(p.Heading) + " " + end + `</w:r>`
	}
	text := strings.ReplaceAll(escape(p.Text), "\n", end+`<w:br/>`+start)
	return `<w:p><w:pPr>` + properties + `</w:pPr>` + label + `<w:r>` + start + text + end + `</w:r></w:p>`
}

func (b bodyWriter) table(table *document.Table) string {
	const rule = ` w:val="single" w:sz="4" w:space="0" w:color="BBBBBB"/>`
	var out strings.Builder
	fmt.Fprintf(&out, `<w:tbl><w:tblPr><w:tblW w:w="%d" w:type="dxa"/><w:tblBorders><w:top%s<w:bottom%[2]s<w:insideH%[2]s</w:tblBorders>`+
		`<w:tblLayout w:type="fixed"/><w:tblCellMar><w:left w:w="100" w:type="dxa"/><w:right w:w="100" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tblGrid>`, b.width, rule)
	for _, share := range table.Widths {
		fmt.Fprintf(&out, `<w:gridCol w:w="%d"/>`, b.width*share/100)
	}
	out.WriteString(`</w:tblGrid>`)
	for i, row := range table.Rows {
		repeat, shade := "", ""
		if i == 0 && !table.Headless {
			repeat, shade = `<w:tblHeader/>`, `<w:shd w:val="clear" w:color="auto" w:fill="F0F0F0"/>`
		}
		out.WriteString(`<w:tr><w:trPr><w:cantSplit/>` + repeat + `</w:trPr>`)
		for column, cell := range row {
			fmt.Fprintf(&out, `<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>%s</w:tcPr>`, b.width*table.Widths[column]/100, shade)
			for _, p := range cell {
				out.WriteString(b.paragraph(p))
			}
			out.WriteString(`</w:tc>`)
		}
		out.WriteString(`</w:tr>`)
	}
	return out.String() + `</w:tbl>`
}
