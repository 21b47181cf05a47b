package htmltext

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Sizes are in CSS pixels. Below the legible bounds text is left out, and between those and the plain ones it is doubted.
const (
	defaultSize                    = 16
	smallestLegible, smallestPlain = 4, 8
	largestPlain                   = 100
	faintest                       = 0.1
	// tightestLines is the least line height, and tightestLetters the least spacing, as shares of the size.
	tightestLines, tightestLetters = 0.6, -0.15
)

// look is the part of an element's computed style that decides whether its text can be read.
type look struct {
	size, opacity float64
	// leading is the line height in pixels, or else spacing is that as a share of the size. tracking is the space between letters.
	leading, spacing, tracking float64
	// strut is the line height of the enclosing box, which no words within can lessen.
	strut float64
	// ink and paper hold the likely colour, and then another that some program may use instead.
	ink, paper [2]colour
	// pictured marks a background whose colour is not known, and filled an ink that "color" does not change.
	pictured, filled bool
	// Descendants can undo invisible, but not removed.
	invisible, removed           bool
	struck, keepsBreaks, symbols bool
	// quirks marks a page without a modern doctype, where a table's text goes back to bodyInk.
	quirks  bool
	bodyInk [2]colour
	// resized says that some screens have a larger size, and rootResized that "rem" is not the default size.
	resized, rootResized bool
	box
	// doubt names styling that is not known to leave words as they are taken to be, seen or unseen.
	doubt string
}

var defaultLook = look{size: defaultSize, opacity: 1, spacing: 1, ink: [2]colour{black, black}, paper: [2]colour{white, white}, box: wholePage}

func (l *look) distrust(what string) { l.doubt = cmp.Or(l.doubt, what) }

func (l *look) distrustValue(d declaration) { l.distrust(d.property + ":" + d.value) }

// judge says whether text is shown, and what casts doubt on that answer.
func (l *look) judge() (shown bool, doubt string) {
	strength := l.opacity * max(l.ink[0].alpha, l.ink[1].alpha)
	if l.removed || l.invisible || l.size == 0 && !l.resized || strength == 0 {
		return false, l.doubt
	}
	blends, faint := !l.pictured, false
	for _, ink := range l.ink {
		for _, paper := range l.paper {
			blends, faint = blends && ink.near(paper), faint || ink.faded(l.opacity).isFaintOn(paper)
		}
	}
	switch {
	case blends && l.ink == l.paper:
		return false, l.doubt
	case blends, strength <= faintest, l.size < smallestLegible:
		return false, cmp.Or(l.doubt, "words too faint or small to be read")
	case l.doubt != "":
		return true, l.doubt
	case l.pictured:
		return true, "a picture behind them"
	case faint:
		return true, "a faint colour"
	case l.size < smallestPlain:
		return true, "tiny letters"
	case l.isSquashed(), l.tracking < tightestLetters*l.size:
		return true, "letters that overlap"
	case l.isCutOff():
		return true, "a box that may be too small for them"
	}
	return true, ""
}

func (l *look) isShown() bool {
	shown, _ := l.judge()
	return shown
}

func (l *look) lineHeight() float64 { return l.leading + l.spacing*l.size }

func (l *look) isSquashed() bool { return max(l.lineHeight(), l.strut) < tightestLines*l.size }

// within returns the look of n, which is no better than it is under any declaration that may hold.
func (l *look) within(n *html.Node, s styling) look {
	inner := l.styled(n, s.style)
	likely := inner
	for _, d := range s.others {
		other := l.styled(n, slices.Clone(s.style).with(d))
		if other.doubt != "" || other.removed != likely.removed || other.invisible != likely.invisible || other.struck != likely.struck ||
			other.opacity != likely.opacity || other.filled != likely.filled || other.size < smallestPlain && other.size < likely.size ||
			other.isSquashed() && !likely.isSquashed() || !admit(&inner.ink, other.ink) || !admit(&inner.paper, other.paper) {
			inner.distrust(cmp.Or(other.doubt, d.property+":"+d.value+" on some screens"))
		} else {
			inner.size, inner.resized = min(inner.size, other.size), inner.resized || other.size != likely.size
		}
		inner.pictured, inner.symbols = inner.pictured || other.pictured, inner.symbols || other.symbols
		inner.tracking, inner.box = min(inner.tracking, other.tracking), inner.worse(other.box)
	}
	return inner
}

// admit adds colours to a pair, if they fit.
func admit(pair *[2]colour, more [2]colour) bool {
	for _, c := range more {
		if pair[1] == pair[0] {
			pair[1] = c
		}
		if c != pair[0] && c != pair[1] {
			return false
		}
	}
	return true
}

func (l *look) styled(n *html.Node, s style) look {
	inner := *l
	inner.reach = 0
	if l.removed && l.doubt == "" {
		return inner
	}
	if l.doubt == "" && s.get("display") == "none" {
		inner.removed = true
		return inner
	}
	inner.struck = l.struck || n.DataAtom == atom.S || n.DataAtom == atom.Strike || n.DataAtom == atom.Del
	inner.distrust(strangeness(n))
	if hiddenByDefault(n) {
		inner.removed = l.removed || s.get("display") == ""
		if !inner.removed || strings.EqualFold(attribute(n, "hidden"), "until-found") {
			inner.distrust("<" + n.Data + ">")
		}
	}
	inner.setSize(n, s.get("font-size"))
	for _, d := range s {
		if !inner.setText(d) && !isPlacing(d.property) {
			inner.setOther(d)
		}
	}
	switch {
	case n.DataAtom == atom.Body:
		inner.bodyInk = inner.ink
	case n.DataAtom == atom.Table && l.quirks && s.get("color") == "" && !admit(&inner.ink, l.bodyInk):
		inner.ink[1] = l.bodyInk[0]
	}
	inner.place(n, s)
	inner.setPaper(s)
	return inner
}
