package tui

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"t2l/internal/ui/display"
)

// pageLines sets a letter out from its HTML, the one format that is both kept with a version and free of escapes once parsed.
func pageLines(page []byte, width int) []line {
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return wrap(width, span{"The letter cannot be shown: " + err.Error(), display.Red})
	}
	var lines []line
	for _, body := range elements(root, atom.Body) {
		inItem := false
		for n := range body.ChildNodes() {
			if n.Type != html.ElementNode {
				continue
			}
			inItem = inItem && slices.Contains([]string{"letter-item-lead", "letter-item-remark", "letter-quote"}, classOf(n))
			if len(lines) > 0 && !inItem && classOf(n) != "memo-field" {
				lines = append(lines, nil)
			}
			lines = append(lines, blockLines(n, inItem, width)...)
			inItem = inItem || classOf(n) == "letter-item" || classOf(n) == "letter-open-point"
		}
	}
	return lines
}

const itemIndent = 4

func blockLines(n *html.Node, inItem bool, width int) []line {
	if n.DataAtom == atom.Table {
		return tableLines(n, width)
	}
	text, margin := plain(textOf(n)), plain("")
	if slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3}, n.DataAtom) {
		text.style = display.Bold
	}
	if inItem {
		margin.text = pad("", itemIndent)
	}
	if label := n.FirstChild; label != nil && classOf(label) == "label" {
		text.text = strings.TrimSpace(strings.TrimPrefix(text.text, textOf(label)))
		margin = span{pad(textOf(label), max(itemIndent, display.Columns(textOf(label))+1)), display.Bold}
	}
	return hanging(margin, width, text)
}

// tableLines writes each row as a record, since columns do not fit a terminal.
func tableLines(table *html.Node, width int) []line {
	var headings []string
	longest := 0
	for _, th := range elements(table, atom.Th) {
		headings, longest = append(headings, textOf(th)), max(longest, display.Columns(textOf(th)))
	}
	var lines []line
	for _, tr := range elements(table, atom.Tr) {
		if len(lines) > 0 {
			lines = append(lines, nil)
		}
		for i, td := range elements(tr, atom.Td) {
			var paragraphs []string
			for p := range td.ChildNodes() {
				paragraphs = append(paragraphs, textOf(p))
			}
			lines = append(lines, hanging(dim(pad(headings[i], min(longest+2, width/2))), width, plain(strings.Join(paragraphs, "\n")))...)
		}
	}
	return lines
}

func elements(root *html.Node, kind atom.Atom) []*html.Node {
	return slices.DeleteFunc(slices.Collect(root.Descendants()), func(n *html.Node) bool { return n.DataAtom != kind })
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		} else if d.DataAtom == atom.Br {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func classOf(n *html.Node) string {
	for _, attribute := range n.Attr {
		if attribute.Key == "class" {
			return attribute.Val
		}
	}
	return ""
}
