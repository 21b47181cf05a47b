package pdf

import (
	"cmp"
	"strings"

	"t2l/letter/internal/document"
)

const (
	leading     = 1.25
	cellPadding = 5
)

func (s *setter) blocks(blocks []document.Block) []strip {
	var strips []strip
	after := 0.0
	for _, block := range blocks {
		look, set := block.Style.Look(), s.paragraph
		if block.Table != nil {
			look, set = document.Look{After: document.Body.Look().After}, s.table
		}
		added := set(block)
		added[0].gap, after = max(after, look.Before), look.After
		added[0].newPage = block.NewPage
		strips = append(strips, added...)
	}
	return strips
}

func (s *setter) paragraph(block document.Block) []strip {
	look := block.Style.Look()
	left, width := document.Margin+look.Indent, s.textWidth()-look.Indent
	lines := s.runIn(block.Paragraph, look, width)
	strips := make([]strip, len(lines))
	for i, line := range lines {
		last := len(lines) - 1
		// No page starts or ends with one line of a longer paragraph.
		keep := look.KeepWithNext || i < last && (i == 0 || i == last-1)
		strips[i] = strip{height: look.Size * leading, keep: keep, draw: func(top float64) {
			if i == 0 && block.Label != "" {
				s.write(block.Label, document.Look{Size: look.Size, Bold: block.Style == document.Field}, document.Margin, top)
			}
			if look.AlignRight {
				left = s.aligned("R", s.measure(line.text, look))
			}
			s.writeLine(line, look, left, top)
		}}
	}
	return strips
}

// line is one line of a paragraph: what it holds of the heading, and then of the text.
type line struct{ heading, text string }

func (s *setter) writeLine(l line, look document.Look, left, top float64) {
	s.write(l.heading, bolded(look), left, top)
	s.write(l.text, look, left+s.measure(l.heading, bolded(look)), top)
}

func bolded(look document.Look) document.Look {
	look.Bold = true
	return look
}

// runIn wraps a paragraph whose text runs on from its heading.
func (s *setter) runIn(p document.Paragraph, look document.Look, width float64) []line {
	var lines []line
	rest := p.Text
	if p.Heading != "" && s.shows(rest, look) {
		for _, heading := range s.wrap(p.Heading, bolded(look), width) {
			lines = append(lines, line{heading: heading + " "})
		}
		last := &lines[len(lines)-1]
		first, _, _ := strings.Cut(rest, "\n")
		end := s.fit(first, look, width-s.measure(last.heading, bolded(look)))
		if end == len(first) || rest[end] == ' ' {
			last.text, rest = rest[:end], strings.TrimLeft(rest[end:], " ")
		}
	}
	for _, text := range s.wrap(rest, look, width) {
		lines = append(lines, line{text: text})
	}
	return lines
}

// shows reports whether the font has every character of text, and records the error if not.
func (s *setter) shows(text string, look document.Look) bool {
	f, err := face(look.Bold)
	if err == nil {
		err = f.covers(strings.ReplaceAll(text, "\n", " "))
	}
	if err != nil {
		s.SetError(err)
	}
	return err == nil
}

func (s *setter) table(block document.Block) []strip {
	var heading []strip
	rows := block.Table.Rows
	if !block.Table.Headless {
		heading, rows = s.row(rows[0], block.Table.Widths), rows[1:]
	}
	strips := append([]strip(nil), heading...)
	for _, cells := range rows {
		for _, line := range s.row(cells, block.Table.Widths) {
			line.heading = heading
			strips = append(strips, line)
		}
	}
	return strips
}

// row returns a strip for each line of a table's row, and one for the padding above and below.
func (s *setter) row(cells []document.Cell, widths []int) []strip {
	style := cells[0][0].Style
	look := style.Look()
	columns, lefts := make([][]line, len(cells)), []float64{document.Margin + cellPadding}
	depth := 0
	for i, cell := range cells {
		width := s.textWidth() * float64(widths[i]) / 100
		for _, p := range cell {
			columns[i] = append(columns[i], s.runIn(p, look, width-2*cellPadding)...)
		}
		depth, lefts = max(depth, len(columns[i])), append(lefts, lefts[i]+width)
	}
	padding, lineHeight := look.Before+1, look.Size*leading
	strips := []strip{{height: padding, keep: true, draw: func(top float64) {
		if style == document.TableHeading {
			s.SetFillColor(0xF0, 0xF0, 0xF0)
			s.Rect(document.Margin, top, s.textWidth(), 2*padding+float64(depth)*lineHeight, "F")
			s.rule(top)
		}
	}}}
	for n := range depth {
		strips = append(strips, strip{height: lineHeight, keep: true, draw: func(top float64) {
			for i, column := range columns {
				if n < len(column) {
					s.writeLine(column[n], look, lefts[i], top)
				}
			}
		}})
	}
	return append(strips, strip{height: padding, keep: look.KeepWithNext, draw: func(top float64) { s.rule(top + padding) }})
}

func (s *setter) rule(y float64) {
	s.SetDrawColor(0xBB, 0xBB, 0xBB)
	s.SetLineWidth(0.5)
	s.Line(document.Margin, y, document.Margin+s.textWidth(), y)
}

// wrap breaks text at spaces, and inside a word only if no line could hold it.
func (s *setter) wrap(text string, look document.Look, width float64) []string {
	if !s.shows(text, look) {
		return []string{""}
	}
	var lines []string
	for rest := range strings.SplitSeq(text, "\n") {
		for rest != "" {
			end := s.fit(rest, look, width)
			lines, rest = append(lines, rest[:end]), strings.TrimLeft(rest[end:], " ")
		}
	}
	return lines
}

// fit returns the length of the first line of text.
func (s *setter) fit(text string, look document.Look, width float64) int {
	used, space, joint := 0.0, 0, 0
	for i, r := range text {
		if r == ' ' {
			space = i
		}
		used += s.measure(string(r), look)
		if used > width && i > 0 {
			return cmp.Or(space, joint, i)
		}
		if strings.ContainsRune("@/-", r) {
			joint = i + 1
		}
	}
	return len(text)
}

func (s *setter) measure(text string, look document.Look) float64 {
	if text == "" {
		return 0
	}
	s.use(look)
	return s.GetStringWidth(text)
}

func (s *setter) write(text string, look document.Look, left, top float64) {
	if text == "" {
		return
	}
	s.use(look)
	if s.Ok() {
		s.Text(left, top+look.Size*0.95, text)
	}
}

// use sets the font only when it changes, because each setting is written to the page.
func (s *setter) use(look document.Look) {
	if size, _ := s.GetFontSize(); size != look.Size || s.GetFontFamily() != family || s.GetFontStyle() != weight(look.Bold) {
		s.SetFont(family, weight(look.Bold), look.Size)
	}
}

// aligned returns where something of a width starts.
func (s *setter) aligned(align string, width float64) float64 {
	switch align {
	case "C":
		return (s.paper.Width - width) / 2
	case "R":
		return s.paper.Width - document.Margin - width
	}
	return document.Margin
}
