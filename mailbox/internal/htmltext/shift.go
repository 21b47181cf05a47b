package htmltext

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	raised = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹",
		"-", "⁻", "−", "⁻", "+", "⁺")
	lowered = strings.NewReplacer("0", "₀", "1", "₁", "2", "₂", "3", "₃", "4", "₄", "5", "₅", "6", "₆", "7", "₇", "8", "₈", "9", "₉",
		"-", "₋", "−", "₋", "+", "₊")
)

// shiftOf returns the characters for an element that stands above or below the line, or nil.
func shiftOf(n *html.Node, s style) *strings.Replacer {
	switch align := s.get("vertical-align"); {
	case align == "super", n.DataAtom == atom.Sup && align != "sub":
		return raised
	case align == "sub", n.DataAtom == atom.Sub:
		return lowered
	}
	return nil
}

// isMark reports whether n holds only a short number, such as a power or a footnote mark.
// An ordinal's suffix is none, nor is a sentence that uses <sup> for small print.
func isMark(n *html.Node) bool {
	const longest, mostNodes = 7, 8
	size, nodes := 0, 0
	for d := range n.Descendants() {
		nodes++
		if nodes > mostNodes {
			return false
		}
		if d.Type != html.TextNode {
			continue
		}
		size += len(strings.TrimSpace(d.Data))
		if size > longest || strings.ContainsFunc(d.Data, rulesOutMark) {
			return false
		}
	}
	return true
}

// rulesOutMark includes brackets, which set a mark off by themselves.
func rulesOutMark(r rune) bool { return unicode.IsLetter(r) || r == '[' || r == '(' }

// shifted writes an element that stands above or below the line, so that it never becomes part of a figure beside it.
func (r *renderer) shifted(n *html.Node, c inherited, shift *strings.Replacer) {
	if isMark(n) {
		c.shift = shift
		r.children(n, c)
		return
	}
	r.partsFigures = true
	r.children(n, c)
	r.partsFigures = true
}

// joinsFigure reports whether word would add digits to the number that ends line.
func joinsFigure(line []byte, word string) bool {
	if last := len(line) - 1; last > 0 && (line[last] == '.' || line[last] == ',') {
		line = line[:last]
	}
	return len(line) > 0 && isDigit(line[len(line)-1]) && isDigit(word[0])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
