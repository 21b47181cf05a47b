package htmltext

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// browserStyles is the part of a browser's own style sheet that bears on reading.
var browserStyles = map[atom.Atom]string{
	atom.Body: "margin:8px", atom.Blockquote: "margin-left:40px", atom.Dd: "margin-left:40px",
	atom.Ul: "padding-left:40px", atom.Ol: "padding-left:40px", atom.Mark: "color:black;background:yellow",
	atom.Small: "font-size:smaller", atom.Sub: "font-size:smaller", atom.Sup: "font-size:smaller", atom.Big: "font-size:larger",
	atom.H1: "font-size:2em", atom.H2: "font-size:1.5em", atom.H3: "font-size:1.17em", atom.H5: "font-size:.83em", atom.H6: "font-size:.67em",
	atom.Pre: "white-space:pre", atom.Xmp: "white-space:pre", atom.Plaintext: "white-space:pre", atom.Textarea: "white-space:pre-wrap",
	atom.Nobr: "white-space:nowrap",
}

// appendImplied adds the styles that n has from its tag, and from the attributes that HTML had before styles.
func (s *sheet) appendImplied(declared []declaration, n *html.Node) []declaration {
	if text, ok := browserStyles[n.DataAtom]; ok {
		declared = append(declared, s.parsed(text)...)
	}
	add := func(property, value string) {
		declared = append(declared, declaration{property: property, value: value})
	}
	tag := n.DataAtom
	tabular := isTabular(n)
	for _, a := range slices.Backward(n.Attr) { // Of two with one name, the first counts.
		switch {
		case a.Key == "style", a.Key == "class":
		case a.Key == "href" && tag == atom.A:
			add("color", s.linkColour)
		case a.Key == "nowrap" && tabular:
			add("white-space", "nowrap")
		case a.Val == "":
		case a.Key == "color" && tag == atom.Font, a.Key == "text" && tag == atom.Body:
			add("color", legacyColour(a.Val))
		case a.Key == "link" && tag == atom.Body:
			s.linkColour = legacyColour(a.Val)
		case a.Key == "bgcolor" && (tabular || tag == atom.Body):
			if !strings.EqualFold(a.Val, "transparent") {
				add("background-color", legacyColour(a.Val))
			}
		case a.Key == "background" && (tabular || tag == atom.Body):
			add("background-image", unknown)
		case a.Key == "size" && tag == atom.Font:
			add("font-size", legacySize(a.Val))
		case a.Key == "face" && tag == atom.Font:
			add("font-family", strings.ToLower(a.Val))
		case a.Key == "dir" && strings.EqualFold(a.Val, "rtl"):
			add("direction", "rtl")
		case a.Key == "align" && tag == atom.Table && (strings.EqualFold(a.Val, "left") || strings.EqualFold(a.Val, "right")):
			add("float", strings.ToLower(a.Val))
		case (a.Key == "width" || a.Key == "height") && (tabular || tag == atom.Img):
			if _, ok := pixels(a.Val, 0, 0); ok {
				add(a.Key, a.Val)
			}
		case tag == atom.Body && strings.Contains(a.Key, "margin") && (thickness(a.Val, 0) > farthestIndent || strings.Contains(a.Val, "-")):
			add("margin-left", unknown)
		}
	}
	return declared
}

// legacySize reads the size of a font element: 1 to 7, or a step from 3.
func legacySize(value string) string {
	sizes := []string{"x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"}
	value = strings.TrimRight(strings.TrimSpace(value), "ptx")
	size, err := strconv.Atoi(value)
	if err != nil {
		return "inherit"
	}
	if value[0] == '+' || value[0] == '-' {
		size += 3
	}
	return sizes[min(max(size, 1), len(sizes))-1]
}

// strangeness names what is not known about the tag or the attributes of n, or is "".
func strangeness(n *html.Node) string {
	if n.Namespace != "" || !isKnownElement(n.Data) {
		return "<" + n.Data + ">"
	}
	// Quote marks within a style, as around a typeface's name, break it up into attributes that mean nothing.
	broken := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return strings.ContainsAny(a.Key, `"'`) })
	for _, a := range n.Attr {
		if !isKnownAttribute(a.Key) && (!broken || atom.Lookup([]byte(a.Key)) != 0) {
			return "the attribute " + a.Key
		}
	}
	return ""
}

func isInUnknownElement(n *html.Node) bool {
	for outer := range n.Ancestors() {
		if outer.Type == html.ElementNode && outer.DataAtom != atom.Head && !isKnownElement(outer.Data) {
			return true
		}
	}
	return false
}

var plainHeaders = setOf("content-type content-language content-style-type x-ua-compatible cache-control pragma expires")

// actsOnWholePage reports an element that may restyle or cover words anywhere.
func actsOnWholePage(n *html.Node) bool {
	lower := func(name string) string { return strings.ToLower(attribute(n, name)) }
	switch n.DataAtom {
	case atom.Script:
		return lower("type") != "application/ld+json"
	case atom.Noscript:
		return true // Where it ends depends on whether scripts run.
	case atom.Link:
		return strings.Contains(lower("rel"), "stylesheet") && !isFontService(attribute(n, "href"))
	case atom.Meta:
		return lower("http-equiv") != "" && !plainHeaders[lower("http-equiv")] || lower("name") == "color-scheme" && !allowsLight(lower("content"))
	case atom.Template:
		return len(n.Attr) > 0 // It may put its own content in place of its parent's.
	case atom.Dialog:
		_, open := lookUp(n, "open")
		return open
	}
	_, popsOver := lookUp(n, "popover")
	return popsOver || n.Namespace != ""
}

func allowsLight(scheme string) bool {
	return slices.Contains(strings.Fields(scheme), "light") || isNeutral(scheme)
}
