package htmltext

import (
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var sizeNames = map[string]float64{
	"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "initial": 16, "large": 18, "x-large": 24, "xx-large": 32, "xxx-large": 48,
}

func (l *look) setSize(n *html.Node, value string) {
	size, ok := pixels(value, l.size, l.size)
	switch {
	case value == "", value == "inherit", value == "unset":
		return
	case value == "smaller":
		l.size /= 1.2
	case value == "larger":
		l.size *= 1.2
	case sizeNames[value] > 0:
		l.size = sizeNames[value]
	case ok && size >= 0 && (!l.rootResized || !strings.HasSuffix(value, "rem")):
		l.size = size
	default:
		l.distrust("font-size:" + value)
	}
	l.rootResized = l.rootResized || n.DataAtom == atom.Html && l.size != defaultSize
	if l.size > largestPlain {
		l.roam(declaration{property: "font-size", value: value})
	}
}

// setText applies d if it is about the letters themselves, and reports whether it is.
func (l *look) setText(d declaration) bool {
	known, inherits := true, d.value == "inherit" || d.value == "unset"
	switch d.property {
	case "font-size", "background-color", "background-image", "mso-bookmark":
	case "vertical-align":
		known = thickness(d.value, l.size) <= largestPlain
	case "z-index":
		known = isNeutral(d.value) || strings.Trim(d.value, "0123456789") == "" // Below zero is behind the background.
	case "color", "-webkit-text-fill-color":
		known = inherits || d.value == "currentcolor" || l.setInk(d)
	case "font-family":
		first, _, _ := strings.Cut(d.value, ",")
		l.symbols = inherits && l.symbols || strings.Contains(first, "dings") || strings.Trim(first, `"'`) == "symbol"
	case "mso-hide":
		l.removed, known = l.removed || d.value == "all", d.value != "all" // Only Outlook obeys.
	case "visibility":
		hides := d.value == "hidden" || d.value == "collapse"
		l.invisible, known = hides || l.invisible && d.value != "visible", hides || inherits || d.value == "visible"
	case "opacity":
		share, ok := fraction(d.value)
		if ok {
			l.opacity *= share
		}
		known = ok || isReset(d.value)
	case "line-height":
		known = inherits || l.setLeading(d.value)
	case "letter-spacing", "word-spacing":
		length, ok := pixels(d.value, l.size, math.Inf(1))
		l.tracking, known = min(l.tracking, length), ok && length <= defaultSize || inherits || isNeutral(d.value)
	case "text-decoration", "text-decoration-line":
		l.struck = l.struck || strings.Contains(d.value, "line-through")
		l.keepThin(d)
	case "white-space", "white-space-collapse":
		l.keepsBreaks = inherits && l.keepsBreaks || strings.HasPrefix(d.value, "pre") || d.value == "break-spaces"
		l.unwrapped = l.unwrapped || d.value == "pre" || strings.Contains(d.value, "nowrap")
	default:
		return false
	}
	if !known {
		l.distrustValue(d)
	}
	return true
}

func (l *look) setInk(d declaration) bool {
	ink, ok := parseColour(d.value)
	if d.value == "initial" {
		ink, ok = black, d.property == "color"
	}
	if ok && (d.property != "color" || !l.filled) {
		l.ink, l.filled = [2]colour{ink, ink}, d.property != "color"
	}
	return ok
}

func (l *look) setLeading(value string) bool {
	length, ok := pixels(value, l.size, l.size)
	switch {
	case value == "normal", value == "initial":
		l.leading, l.spacing = 0, 1
		return true
	case lacksUnit(value):
		l.leading, l.spacing = 0, length
	case ok:
		l.leading, l.spacing = length, 0
	}
	return ok && length >= 0 && l.lineHeight() <= farthestIndent
}

func (l *look) setPaper(s style) {
	value := s.get("background-color")
	paper, ok := parseColour(value)
	switch {
	case value == "", value == "inherit", isReset(value):
	case value == "currentcolor" && !l.filled:
		l.paper = [2]colour{l.ink[0].over(l.paper[0]), l.ink[1].over(l.paper[1])}
	case !ok, l.invisible:
		l.distrust("background-color:" + value)
	default:
		paper = paper.faded(l.opacity)
		l.paper, l.pictured = [2]colour{paper.over(l.paper[0]), paper.over(l.paper[1])}, l.pictured && paper.alpha < 1
	}
	if picture := s.get("background-image"); picture != "" && !isNeutral(picture) {
		l.pictured = true
	}
}

// setOther takes a property that has no place in a look: it is doubted, unless its value is known to do nothing.
func (l *look) setOther(d declaration) {
	property := withoutVendor(d.property)
	switch {
	case property != "all" && isNeutral(d.value), harmlessValues[property+":"+d.value]:
	case property == "color-scheme" && allowsLight(d.value), property == "box-shadow" && isSheerShadow(d.value):
	case property == "border-image" && !strings.ContainsAny(d.value, `(\`):
	case hasAnyPrefix(property, []string{"text-stroke-", "margin-", "padding-", "border-"}) && isZero(d.value):
	case property == "text-stroke" && thickness(d.value, l.size) == 0:
	case property == "justify-content", property == "align-items", property == "align-self":
		l.backwards = true
	case hasAnyPrefix(property, []string{"outline", "text-decoration-", "text-underline-"}):
		l.keepThin(d)
	case hasAnyPrefix(property, roamingPrefixes):
		l.roam(d)
	default:
		l.distrustValue(d)
	}
}

// keepThin doubts a line that is thick enough to cover words.
func (l *look) keepThin(d declaration) {
	if thickness(d.value, l.size) > slack {
		l.roam(d)
	}
}
