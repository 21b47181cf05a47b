package wordfile

import (
	"cmp"
	"encoding/hex"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// look is what formatting does to the legibility of text.
type look struct {
	// ink and ground are lightnesses from 0 to 1, or unset.
	ink, ground float64
	hidden      bool
	// doubt names the first formatting that is not known to leave text plain to see.
	doubt string
}

const (
	unset         = -1
	leastContrast = 0.2
)

var plainLook = look{ink: unset, ground: unset}

// harmless holds the properties that can hide nothing, whatever their value.
var harmless = nameSet(`
	rStyle b bCs i iCs u caps smallCaps lang noProof kern szCs cs snapToGrid vertAlign em oMath rPrChange ins
	ligatures numForm numSpacing cntxtAlts
	pStyle keepNext keepLines pageBreakBefore widowControl numPr suppressLineNumbers suppressAutoHyphens kinsoku wordWrap
	overflowPunct topLinePunct autoSpaceDE autoSpaceDN adjustRightInd contextualSpacing mirrorIndents jc textAlignment
	outlineLvl cnfStyle divId pPrChange sectPr
	tblStyle tblW tblBorders tblLayout tblLook tblCaption tblDescription tblStyleRowBandSize tblStyleColBandSize
	cantSplit tblHeader tcBorders vAlign gridSpan hideMark`)

func nameSet(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

// bounds gives, for each measure that could push words out of sight, the least and most that is ordinary.
var bounds = map[string]map[string][2]float64{
	"sz":       {"val": {8, 144}},
	"w":        {"val": {50, 200}},
	"position": {"val": {-8, 8}},
	"spacing":  {"val": {-20, 100}, "line": {160, 1000}, "before": {0, 3000}, "after": {0, 3000}},
	"ind": {
		"left": {-720, 6000}, "start": {-720, 6000}, "right": {-720, 3000}, "end": {-720, 3000},
		"firstLine": {-720, 2000}, "hanging": {-720, 1500}, "leftChars": {0, 1000}, "rightChars": {0, 1000}, "hangingChars": {0, 500},
	},
	"tblInd": {"w": {-720, 2000}},
	"tcW":    {"w": {0, 12000}},
}

var (
	pictureFonts = regexp.MustCompile(`(?i)dings|dingbat|^symbol|marlett|mt extra|blank|barcode`)
	highlights   = map[string]float64{"none": unset, "white": 1, "yellow": 0.9, "cyan": 0.7, "green": 0.6, "lightGray": 0.75}
)

// with returns the look after a list of properties, such as a w:rPr or a w:tcPr.
func (l look) with(properties *Element) look {
	if properties == nil {
		return l
	}
	for i, p := range properties.Children {
		// A paragraph's w:rPr is that of its mark, which has no text.
		if p.Name == "rPr" {
			continue
		}
		// Programs differ on which of two values they take.
		twice := i > 64 || slices.ContainsFunc(properties.Children[:i], func(other *Element) bool { return other.Name == p.Name })
		if twice || !l.apply(p) {
			l.doubt = cmp.Or(l.doubt, "the formatting “"+p.Name+"”")
		}
	}
	return l
}

// apply reports whether the property is understood.
func (l *look) apply(p *Element) bool {
	if harmless[p.Name] || p.foreign {
		return harmless[p.Name]
	}
	known := true
	switch p.Name {
	case "vanish", "specVanish", "strike", "dstrike":
		// Two styles that both hide cancel out, so one that is on is never taken back.
		l.hidden = l.hidden || p.On()
	case "color":
		l.ink, known = lightness(p.Attr("val"))
		theme := strings.ToLower(p.Attr("themeColor"))
		// Word takes a theme's colour in place of the one that is written out.
		known = known && (l.ink > 0.8 || !strings.HasPrefix(theme, "background") && !strings.HasPrefix(theme, "light"))
	case "shd":
		fill, isColour := lightness(p.Attr("fill"))
		if fill != unset {
			l.ground = fill
		}
		theme := strings.ToLower(p.Attr("themeFill"))
		known = isColour && slices.Contains([]string{"", "clear", "nil"}, p.Attr("val")) &&
			(fill != unset && fill < 0.2 || !strings.HasPrefix(theme, "text") && !strings.HasPrefix(theme, "dark"))
	case "highlight":
		var fill float64
		fill, known = highlights[p.Attr("val")]
		if known && fill != unset {
			l.ground = fill
		}
	case "rFonts":
		known = !pictureFonts.MatchString(p.Attr("ascii")) && !pictureFonts.MatchString(p.Attr("hAnsi"))
	case "tabs":
		known = !slices.ContainsFunc(p.Children, func(tab *Element) bool { return !isWithin(tab.Attr("pos"), [2]float64{-720, 11000}) })
	case "pBdr", "tblCellMar", "tcMar":
		known = !slices.ContainsFunc(p.Children, func(side *Element) bool { return !isWithin(side.Attr("w"), [2]float64{0, 500}) })
	case "trHeight":
		known = p.Attr("hRule") != "exact"
	default:
		known = isOrdinary(p)
	}
	return known
}

// isOrdinary reports a measure within its bounds, or any other property that is switched off.
func isOrdinary(p *Element) bool {
	limits, isMeasure := bounds[p.Name]
	if !isMeasure {
		return !p.On() || p.Attr("val") == "none" || p.Attr("val") == "lrTb"
	}
	for attribute, limit := range limits {
		// A line's least height clips nothing.
		if !isWithin(p.Attr(attribute), limit) && (attribute != "line" || p.Attr("lineRule") != "atLeast") {
			return false
		}
	}
	return true
}

func isWithin(text string, limit [2]float64) bool {
	value, err := strconv.ParseFloat(text, 64)
	return text == "" || err == nil && limit[0] <= value && value <= limit[1]
}

func lightness(colour string) (value float64, known bool) {
	if colour == "" || colour == "auto" {
		return unset, true
	}
	rgb, err := hex.DecodeString(colour)
	if err != nil || len(rgb) != 3 {
		return unset, false
	}
	return (0.299*float64(rgb[0]) + 0.587*float64(rgb[1]) + 0.114*float64(rgb[2])) / 255, true
}

// over returns l where it lies on top of another look.
func (l look) over(below look) look {
	if l.ink == unset {
		l.ink = below.ink
	}
	if l.ground == unset {
		l.ground = below.ground
	}
	l.hidden, l.doubt = l.hidden || below.hidden, cmp.Or(below.doubt, l.doubt)
	return l
}

// isUnseen reports text that is hidden, struck out, or the colour of what lies behind it.
func (l look) isUnseen(paper float64) bool {
	if l.ground == unset {
		l.ground = paper
	}
	return l.hidden || math.Abs(max(l.ink, 0)-l.ground) < leastContrast
}

// styled returns the look of a style of some kind: "paragraph", "character" or "table".
func (r *Reader) styled(kind, id string) look {
	l, known := r.looks[[2]string{kind, id}]
	if known {
		return l
	}
	l = plainLook
	chain := r.chain(id)
	if len(chain) == longestChain {
		l.doubt = "styles that are based on too many others"
	}
	for _, style := range slices.Backward(chain) {
		for _, name := range [...]string{"tblPr", "trPr", "tcPr", "pPr", "rPr"} {
			for _, properties := range style.All(name) {
				l = l.with(properties)
			}
		}
	}
	r.looks[[2]string{kind, id}] = l
	return l
}
