package htmltext

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Nothing is laid out here. These bounds, in CSS pixels, mark off what keeps words in the ordinary flow of a page.
const (
	pageWidth      = 800
	widest         = 2000
	narrowest      = 40
	farthestIndent = 400
	// farthestOutdent lets a bullet hang outside the page, and slack is an overlap that hides nothing.
	farthestOutdent, slack = -16, 4
	farthestShift          = 8
	offScreen              = 500
)

// box is what is known of the room that an element's words have.
type box struct {
	// left and right are the margins so far, indent is that of a first line, and shifted how far the box is moved.
	left, right, indent, shifted float64
	width, height                float64
	// clipped marks words that are cut off at some edge, and backwards those that would overflow to the left, where nobody can scroll.
	clipped, backwards bool
	// unwrapped marks words that may be wider than their box, and cramped a box whose size cannot be told.
	unwrapped, cramped bool
	// flexes says that the element makes a box of each child.
	flexes bool
	// reach is how far the element itself may draw over the lines around it. It is not inherited.
	reach float64
}

var wholePage = box{width: pageWidth, height: math.Inf(1)}

func (b box) worse(other box) box {
	return box{
		min(b.left, other.left), min(b.right, other.right), min(b.indent, other.indent), max(b.shifted, other.shifted),
		min(b.width, other.width), min(b.height, other.height),
		b.clipped || other.clipped, b.backwards || other.backwards, b.unwrapped || other.unwrapped, b.cramped || other.cramped, b.flexes || other.flexes, max(b.reach, other.reach),
	}
}

func (b box) startsOutside() bool {
	return b.left+b.indent < farthestOutdent && (!b.backwards || b.right+b.indent < farthestOutdent)
}

func (b box) isCutOff() bool {
	return !math.IsInf(b.height, 1) || b.startsOutside() || b.clipped && (b.cramped || b.width-b.indent < narrowest) ||
		b.unwrapped && (b.clipped || b.backwards || b.width < pageWidth/4)
}

// roam notes a declaration that may put the element anywhere, over any words.
func (l *look) roam(d declaration) {
	l.distrustValue(d)
	l.reach = math.Inf(1)
}

// isPlacing reports a property that place reads.
func isPlacing(property string) bool {
	return placingProperties[property] || strings.HasPrefix(property, "border") && !strings.HasPrefix(property, "border-image")
}

var placingProperties = setOf(`display float position top right bottom left direction text-indent table-layout
	width max-width min-width height max-height overflow overflow-x overflow-y gap row-gap column-gap
	margin-top margin-right margin-bottom margin-left padding-top padding-right padding-bottom padding-left
	margin-block margin-block-start margin-block-end margin-inline margin-inline-start margin-inline-end
	padding-block padding-block-start padding-block-end padding-inline padding-inline-start padding-inline-end`)

type flow int

const (
	inLine flow = iota
	inBlock
	// inLineBlock is a box of its own within a line, and inTable one that grows to fit its words.
	inLineBlock
	inTable
)

var flows = map[string]flow{
	"none": inLine, "inline": inLine, "initial": inLine, "unset": inLine, "block": inBlock, "list-item": inBlock, "flow-root": inBlock,
	"flex": inBlock, "inline-flex": inLineBlock, "inline-block": inLineBlock, "table": inTable, "inline-table": inTable, "table-row": inTable,
	"table-cell": inTable, "table-row-group": inTable, "table-header-group": inTable, "table-footer-group": inTable,
}

func (l *look) setFlow(n *html.Node, s style) flow {
	display := s.get("display")
	f, known := flows[display]
	flexed := l.flexes
	l.flexes = strings.HasSuffix(display, "flex")
	switch {
	case display != "" && !known:
		l.distrust("display:" + display)
	case known:
		l.removed, l.cramped = l.removed || display == "none", l.cramped || l.flexes && s.get("flex-direction") != "column"
	case isTabular(n):
		f = inTable
	case blockElements[n.Data]:
		f = inBlock
	}
	if float := s.get("float"); float != "" && !isNeutral(float) {
		// A float may hang out of its parent's background.
		l.backwards, l.paper[1], f = l.backwards || float != "left", white, max(f, inLineBlock)
	}
	if f == inLine && (n.DataAtom == atom.Img || isLifted(s) || flexed) {
		return inLineBlock
	}
	return f
}

func isLifted(s style) bool { return s.get("position") == "absolute" || s.get("position") == "fixed" }

// place applies the declarations that size or move n.
func (l *look) place(n *html.Node, s style) {
	f, outer := l.setFlow(n, s), l.box
	if f != inBlock && n.DataAtom != atom.Table && (f != inLine || s.get("margin-left") != "") {
		l.left, l.right = min(l.left, 0), min(l.right, 0) // Something may stand beside it.
	}
	if f != inLine {
		l.strut = l.lineHeight()
	}
	if f == inTable && n.DataAtom == atom.Table {
		l.indent = 0
	}
	for _, d := range s {
		if isPlacing(d.property) && !isNeutral(d.value) || strings.HasPrefix(d.property, "overflow") && d.value == "auto" {
			l.placeBy(d, n, s, f, outer)
		}
	}
	if f != inLine && l.startsOutside() {
		l.distrust("an indent that leaves the page")
	}
	if f == inLine && l.size > 2*max(l.lineHeight(), l.strut) && paints(s) {
		l.reach = max(l.reach, l.size)
	}
	if !l.removed && isOutOfSight(s) {
		l.removed = true
		l.distrust("a box that is out of sight")
	}
}

func (l *look) placeBy(d declaration, n *html.Node, s style, f flow, outer box) {
	length, ok := pixels(d.value, l.size, outer.width)
	switch kind, side, _ := strings.Cut(d.property, "-"); {
	case kind == "display", kind == "float":
	case kind == "direction":
		l.backwards = l.backwards || d.value != "ltr" && d.value != "inherit"
	case d.property == "table-layout":
		l.cramped = l.cramped || f == inTable && !hasRoomyColumns(n, s)
	case kind == "overflow":
		l.clipped = l.clipped || d.value != "visible"
	case kind == "position":
		l.setPosition(d, s)
	case kind == "border", strings.HasSuffix(d.property, "gap"):
		l.space(d, thickness(d.value, l.size), "", f, true)
	case kind == "margin", kind == "padding":
		if !ok {
			length = thickness(d.value, l.size)
			if d.value == unknown || strings.Contains(d.value, "-") || d.value == "inherit" {
				length = math.Inf(1)
			}
		}
		l.space(d, length, side, f, kind == "padding" && paints(s))
	case strings.HasSuffix(d.property, "width"), strings.HasSuffix(d.property, "height"):
		if f != inLine {
			l.limit(d, f, outer)
		}
	case d.property == "text-indent":
		if ok && f != inLine {
			l.indent = length
		}
		if !ok && d.value != "inherit" || length > farthestIndent {
			l.distrustValue(d)
		}
	case !ok, l.shifted+math.Abs(length) > farthestShift: // top, right, bottom or left
		l.roam(d)
	default:
		l.shifted += math.Abs(length)
	}
}

func (l *look) setPosition(d declaration, s style) {
	if d.value == "static" || d.value == "relative" {
		return
	}
	l.distrustValue(d)
	// Word draws a line or a logo as a picture that is lifted out where it stands.
	height, ok := pixels(s.get("height"), l.size, math.Inf(1))
	if !ok || d.value != "absolute" || s.get("top")+s.get("bottom") != "" {
		height = math.Inf(1)
	}
	l.reach = max(l.reach, height+thickness(s.get("margin-top"), l.size)+thickness(s.get("padding-top")+" "+s.get("padding-bottom"), l.size))
}

// space applies a margin, a padding or a border on some side, or on any.
func (l *look) space(d declaration, length float64, side string, f flow, painted bool) {
	across := side == "left" || side == "right" || strings.HasPrefix(side, "inline")
	// A block's negative margin at the side only takes it towards the page's edge.
	overlaps := length < 0 && (!across || f == inLine || f == inLineBlock)
	switch {
	case math.IsInf(length, 0), math.IsNaN(length), length > widest:
		l.roam(d)
	case length > farthestIndent, length < -slack && (overlaps || strings.HasPrefix(side, "inline")):
		l.distrustValue(d)
	}
	if across && f != inLine {
		l.width -= length
	}
	switch side {
	case "left":
		l.left += length
	case "right":
		l.right += length
	}
	if min(l.left, l.right) < farthestOutdent && (side == "left" || l.backwards) || l.left > widest/2 {
		l.distrustValue(d)
	}
	if overlaps || length < 0 && l.doubt != "" || !across && painted && f == inLine {
		l.reach = max(l.reach, math.Abs(length))
	}
}

// limit applies a width or a height.
func (l *look) limit(d declaration, f flow, outer box) {
	length, ok := pixels(d.value, l.size, outer.width)
	switch {
	case d.value == "fit-content", d.value == "max-content":
		l.unwrapped = l.unwrapped || d.value == "max-content"
	case !ok, length < 0:
		l.distrustValue(d)
	case strings.HasSuffix(d.property, "height") && strings.HasSuffix(d.value, "%"):
		l.cramped = l.cramped || length < outer.width
	case strings.HasSuffix(d.property, "height"):
		if d.property == "height" {
			l.reach = max(l.reach, length-outer.height)
		}
		if f != inTable {
			l.height = min(l.height, length)
		}
	case d.property != "max-width" && length > outer.width+slack:
		l.unwrapped = l.unwrapped || l.clipped || length > pageWidth
		if length > widest {
			l.distrustValue(d)
		}
	case d.property == "min-width":
	case f != inTable || d.property == "max-width":
		l.width = min(l.width, length)
		if length < narrowest {
			l.distrustValue(d)
		}
	}
}

// hasRoomyColumns reports a table that gives every cell a width, as one pasted from a spreadsheet does.
func hasRoomyColumns(table *html.Node, s style) bool {
	columns := 0
	for group := range table.ChildNodes() {
		for n := range group.ChildNodes() {
			if n.DataAtom == atom.Col {
				if width, _ := strconv.Atoi(attribute(n, "width")); width < narrowest || len(n.Attr) > 1 {
					return false
				}
				columns++
			}
			cells := 0
			for cell := range n.ChildNodes() {
				if cell.Type == html.ElementNode {
					span, _ := strconv.Atoi(attribute(cell, "colspan"))
					cells += max(span, 1)
				}
			}
			if cells > columns && (cells > 1 || s.get("width") != "100%") {
				return false
			}
		}
	}
	return true
}

// paints reports a style that draws something of its own.
func paints(s style) bool {
	for _, d := range s {
		if hasAny(d.property, []string{"background", "border", "shadow", "outline", "filter", "content"}) && !isNeutral(d.value) && d.value != "0" && d.value != "transparent" {
			return true
		}
	}
	return false
}
