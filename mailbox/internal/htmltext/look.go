package htmltext

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Sizes are in CSS pixels.
const (
	defaultSize     = 16
	smallestLegible = 4
	offScreen       = 500
	faintest        = 0.1
)

// look is the part of an element's computed style that decides whether its text can be read.
type look struct {
	size, opacity float64
	ink, paper    colour
	// pictured marks a background whose colour is not known.
	pictured bool
	// Descendants can undo invisible, but not removed.
	invisible, removed  bool
	struck, keepsBreaks bool
}

var defaultLook = look{size: defaultSize, opacity: 1, ink: colour{alpha: 1}, paper: colour{255, 255, 255, 1}}

func (l look) legible() bool {
	return !l.removed && !l.invisible && l.size >= smallestLegible && l.opacity*l.ink.alpha > faintest &&
		(l.pictured || !l.ink.near(l.paper))
}

func (l look) within(n *html.Node, s style) look {
	switch n.DataAtom {
	case atom.S, atom.Strike, atom.Del:
		l.struck = true
	case atom.Pre, atom.Textarea, atom.Xmp, atom.Plaintext:
		l.keepsBreaks = true
	case atom.A:
		if _, link := lookUp(n, "href"); link {
			l.ink = colour{0, 0, 238, 1}
		}
	}
	l.removed = l.removed || s.get("display") == "" && hiddenByDefault(n)
	l.applyAttributes(n)
	for _, d := range s {
		l.apply(d, s)
	}
	return l
}

// applyAttributes reads the colours that HTML could set before it had styles.
func (l *look) applyAttributes(n *html.Node) {
	for _, a := range n.Attr {
		switch {
		case a.Key == "color" && n.DataAtom == atom.Font, a.Key == "text" && n.DataAtom == atom.Body:
			l.setTextColour(legacyColour(a.Val))
		case a.Key == "bgcolor":
			l.setBackground(legacyColour(a.Val))
		case a.Key == "background" && a.Val != "":
			l.pictured = true
		}
	}
}

func (l *look) apply(d declaration, s style) {
	switch d.property {
	case "display":
		l.removed = l.removed || d.value == "none"
	case "mso-hide":
		l.removed = l.removed || d.value == "all"
	case "visibility":
		l.invisible = d.value == "hidden" || d.value == "collapse" || l.invisible && d.value != "visible"
	case "opacity":
		l.opacity *= fraction(d.value)
	case "font-size", "font":
		l.setSize(d.value)
	case "color", "-webkit-text-fill-color":
		l.setTextColour(d.value)
	case "background", "background-color", "background-image":
		l.setBackground(d.value)
	case "text-decoration", "text-decoration-line":
		l.struck = l.struck || strings.Contains(d.value, "line-through")
	case "white-space":
		l.keepsBreaks = strings.HasPrefix(d.value, "pre") || d.value == "break-spaces"
	default:
		l.removed = l.removed || outOfSight(d, s)
	}
}

// outOfSight reports whether d moves a box off the screen or leaves it no room.
func outOfSight(d declaration, s style) bool {
	length, given := pixels(firstField(d.value), defaultSize)
	switch d.property {
	case "height", "max-height", "width", "max-width":
		overflow := s.get("overflow") + s.get("overflow-x") + s.get("overflow-y")
		return given && length <= 1 && !strings.HasSuffix(d.value, "%") &&
			(strings.Contains(overflow, "hidden") || strings.Contains(overflow, "clip"))
	case "left", "top", "right", "bottom":
		position := s.get("position")
		return position != "" && position != "static" && (length <= -offScreen || length >= 10*offScreen)
	case "text-indent", "margin", "margin-left", "margin-top":
		return length <= -offScreen
	case "clip":
		return strings.HasPrefix(d.value, "rect(") && strings.Trim(d.value, "rect(01px, )") == ""
	case "clip-path":
		return d.value == "inset(50%)" || d.value == "inset(100%)" || d.value == "circle(0)"
	case "transform":
		return hasAny(d.value, []string{"scale(0)", "scalex(0)", "scaley(0)", "scale(0,"})
	}
	return false
}

// setSize reads a font-size, or the size within the font shorthand.
func (l *look) setSize(value string) {
	for field := range strings.FieldsSeq(value) {
		field, _, _ = strings.Cut(field, "/")
		if weight := len(field) == 3 && strings.HasSuffix(field, "00"); weight {
			continue
		}
		if size, ok := pixels(field, l.size); ok {
			l.size = size
			return
		}
		if field == "medium" || field == "initial" || strings.HasSuffix(field, "small") || strings.HasSuffix(field, "large") {
			l.size = defaultSize
		}
	}
}

func (l *look) setTextColour(value string) {
	if ink, ok := parseColour(value); ok {
		l.ink = ink
	}
}

func (l *look) setBackground(value string) {
	if strings.Contains(value, "url(") || strings.Contains(value, "gradient(") {
		l.pictured = true
		return
	}
	if end := strings.IndexByte(value, ')'); end >= 0 {
		value = value[:end+1]
	} else {
		value = firstField(value)
	}
	if paper, ok := parseColour(value); ok && paper.alpha > 0 {
		l.paper, l.pictured = paper.over(l.paper), false
	}
}

var pixelsPerUnit = map[string]float64{
	"": 1, "px": 1, "pt": 4.0 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "rem": defaultSize, "vw": 10, "vh": 10,
}

// pixels converts a CSS length. Relative units count from em.
func pixels(value string, em float64) (float64, bool) {
	digits := strings.TrimRight(value, "abcdefghijklmnopqrstuvwxyz%")
	if digits == "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, false
	}
	switch unit := value[len(digits):]; unit {
	case "em":
		return number * em, true
	case "%":
		return number * em / 100, true
	default:
		scale, known := pixelsPerUnit[unit]
		return number * scale, known
	}
}

// fraction reads "0.5" or "50%", and is 1 for anything else.
func fraction(value string) float64 {
	if number, ok := pixels(value, 1); ok {
		return min(max(number, 0), 1)
	}
	return 1
}

func firstField(value string) string {
	first, _, _ := strings.Cut(value, " ")
	return first
}
