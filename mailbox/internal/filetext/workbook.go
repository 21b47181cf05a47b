package filetext

import (
	"strconv"
	"strings"

	"t2l/internal/proof/wordfile"
	"t2l/mailbox/internal/limit"
)

// workbook reads a .xlsx file (ECMA-376 part 1, section 18). Excelize would treble the allocations
// with which every command starts, and has no bound on its memory.
type workbook struct {
	strings  []string
	styles   []cellStyle
	from1904 bool
	// size counts the text so far, since any number of cells can show one shared string.
	size int
}

type cellStyle struct {
	format string
	unseen bool
}

func (o *output) readWorkbook(file wordfile.File, root *wordfile.Element) error {
	w := workbook{from1904: isSet(root.Child("workbookPr"), "date1904")}
	shared, _ := file.Parse(file.Linked(file.Main(), "sharedStrings")) // A cell that needs it finds it damaged.
	for _, item := range shared.All("si") {
		w.strings = append(w.strings, richText(item))
	}
	if part := file.Linked(file.Main(), "styles"); part != "" {
		styles, err := file.Parse(part)
		if err != nil {
			return errDamaged
		}
		w.styles = cellStyles(styles)
	}
	parts := map[string]string{}
	for _, link := range file.Links(file.Main()) {
		parts[link.ID] = link.Target
	}
	read := map[string]bool{}
	for _, sheet := range root.All("sheet") {
		part := parts[sheet.Attr("id")]
		if state := sheet.Attr("state"); read[part] || state != "" && state != "visible" {
			continue
		}
		read[part] = true
		cells, err := file.Parse(part)
		if err != nil {
			return errDamaged
		}
		rows, err := w.rows(cells)
		if err != nil {
			o.lose(err.Error())
		}
		if err := o.addPage("sheet "+sheet.Attr("name"), rows); err != nil {
			return err
		}
	}
	return nil
}

func isSet(e *wordfile.Element, attribute string) bool {
	return e.Attr(attribute) == "1" || e.Attr(attribute) == "true"
}

// richText leaves out pronunciations, and words that are struck out.
func richText(item *wordfile.Element) string {
	var text strings.Builder
	text.WriteString(item.Child("t").Text())
	for _, run := range item.All("r") {
		if !run.Child("rPr", "strike").On() {
			text.WriteString(run.Child("t").Text())
		}
	}
	return text.String()
}

func cellStyles(root *wordfile.Element) (styles []cellStyle) {
	formats := map[int]string{}
	for _, format := range root.Child("numFmts").All("numFmt") {
		formats[format.Number("numFmtId")] = format.Attr("formatCode")
	}
	fonts, unseen, white := root.Child("fonts").All("font"), map[int]bool{}, map[int]bool{}
	for i, font := range fonts {
		colour := font.Child("color")
		unseen[i], white[i] = font.Child("strike").On(), strings.HasSuffix(colour.Attr("rgb"), "FFFFFF") || colour.Attr("theme") == "0" && colour.Attr("tint") == ""
	}
	for _, style := range root.Child("cellXfs").All("xf") {
		id, font := style.Number("numFmtId"), style.Number("fontId")
		format, custom := formats[id]
		if !custom {
			format = builtInFormat(id)
		}
		styles = append(styles, cellStyle{format, unseen[font] || white[font] && style.Number("fillId") == 0 || format == ";;;"})
	}
	return styles
}

// rows returns the text of each row that is not hidden.
func (w *workbook) rows(sheet *wordfile.Element) (rows []string, err error) {
	hidden := hiddenColumns(sheet)
	for _, row := range sheet.Child("sheetData").All("row") {
		var cells []string
		column := 0
		for _, cell := range row.Children {
			column = columnOf(cell.Attr("r"), column+1)
			text, err := w.shown(cell)
			if err != nil {
				return rows, err
			}
			if strings.TrimSpace(text) != "" && !isSet(row, "hidden") && !hidden[min(column, lastColumn)] {
				cells = append(cells, text)
			}
		}
		rows = append(rows, strings.Join(cells, betweenCells))
	}
	return rows, nil
}

const lastColumn = 16384

func hiddenColumns(sheet *wordfile.Element) []bool {
	hidden, next := make([]bool, lastColumn+1), 1
	for _, columns := range sheet.Child("cols").All("col") {
		for next = max(next, columns.Number("min")); next <= min(columns.Number("max"), lastColumn); next++ {
			hidden[next] = isSet(columns, "hidden")
		}
	}
	return hidden
}

// columnOf reads the letters of a reference such as "AB12".
func columnOf(reference string, otherwise int) int {
	column := 0
	for i := 0; i < min(len(reference), 3) && 'A' <= reference[i] && reference[i] <= 'Z'; i++ {
		column = column*26 + int(reference[i]-'A') + 1
	}
	if column == 0 {
		return otherwise
	}
	return column
}

// shown returns a cell's text. For a formula that is the value last saved.
func (w *workbook) shown(cell *wordfile.Element) (string, error) {
	var style cellStyle
	if i := cell.Number("s"); 0 <= i && i < len(w.styles) {
		style = w.styles[i]
	}
	text := cell.Child("v").Text()
	switch cell.Attr("t") {
	case "s":
		i, err := strconv.Atoi(text)
		if err != nil || i < 0 || i >= len(w.strings) {
			return "", errDamaged
		}
		text = w.strings[i]
	case "inlineStr":
		text = richText(cell.Child("is"))
	case "b":
		text = strings.ToUpper(strconv.FormatBool(text == "1"))
	case "", "n":
		text = formatNumber(text, style.format, w.from1904)
	}
	w.size += len(text)
	if w.size > limit.AttachmentText {
		return "", errTooLong
	}
	if style.unseen {
		return "", nil
	}
	return text, nil
}
