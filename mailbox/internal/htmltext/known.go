package htmltext

import (
	"slices"
	"strings"
)

// The ways to hide words have no end. So these lists name what is known to leave them visible, and the rest is doubted.

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// blockElements start a line, and inlineElements do not.
var (
	blockElements = setOf(`html body div p blockquote pre hr ul ol li dl dt dd table tr caption center address section article
		header footer aside main nav figure figcaption form fieldset details summary h1 h2 h3 h4 h5 h6`)
	inlineElements = setOf(`a span font b i u s em strong strike del ins mark small big sub sup tt code kbd samp var q cite abbr
		acronym dfn time data label bdi nobr br wbr img picture source map area thead tbody tfoot td th colgroup col meta link base`)
)

// isKnownElement includes names such as "o:p" and "x-sigsep", which HTML leaves to others and browsers show as plain text.
func isKnownElement(name string) bool {
	return blockElements[name] && name != "details" || inlineElements[name] || strings.ContainsAny(name, ":-@")
}

var knownAttributes = setOf(`style class id name title lang dir role type href target rel alt src srcset sizes usemap shape coords cite
	align valign width height border bordercolor cellpadding cellspacing colspan rowspan span scope headers summary rules frame
	color face size bgcolor background text link vlink alink nowrap noshade clear hspace vspace start value reversed compact wrap
	leftmargin rightmargin topmargin bottommargin marginwidth marginheight offset hidden datetime for action method media
	tabindex contenteditable spellcheck translate draggable autocorrect autocapitalize loading decoding download referrerpolicy
	itemscope itemtype itemprop content charset xmlns originalsrc shash ocsi fpstyle naturalheight naturalwidth yahoo
	jsname jsaction jscontroller jslog email emoji goomoji ymailto clicktracking universal globalstyles direction cols`)

// isKnownAttribute includes names such as "data-x", "xml:lang" and "_extended", which HTML leaves to others.
func isKnownAttribute(name string) bool {
	return knownAttributes[name] || strings.ContainsAny(name, "-:_")
}

// harmlessProperties hide nothing, whatever their value. Some are Word's, and some are common slips that browsers ignore.
var harmlessProperties = setOf(`font-weight font-style font-stretch font-kerning font-optical-sizing font-feature-settings
	font-variation-settings font-language-override font-width font-smoothing text-align text-align-last text-justify text-transform
	text-rendering text-overflow text-decoration-color text-decoration-style text-decoration-skip-ink text-wrap-style
	word-wrap word-break overflow-wrap line-break hyphens orphans widows quotes clear min-height box-sizing
	border-collapse border-color border-style border-radius border-top-left-radius border-top-right-radius border-bottom-left-radius
	border-bottom-right-radius border-top-color border-right-color border-bottom-color border-left-color border-top-style
	border-right-style border-bottom-style empty-cells caption-side outline-color outline-style flex flex-grow flex-shrink flex-basis
	background-position background-position-x background-position-y background-repeat background-size background-attachment
	background-origin object-fit object-position image-rendering cursor caret-color pointer-events user-select touch-action resize
	nbsp-mode tap-highlight-color print-color-adjust user-drag user-modify text-decorations-in-effect text-stroke-color
	page size behavior tab-stops tab-interval text-autospace text-underline punctuation-wrap text-justify-trim panose-1
	transform-origin interpolation-mode osx-font-smoothing background-inline-policy overflow-style
	supported-color-schemes font-color text-color align valign cellpadding cellspacing bgcolor`)

var harmlessPrefixes = []string{
	"composition-", "*", "_", "font-variant", "font-synthesis", "list-style", "page-break-", "break-", "layout-grid",
	"transition", "scrollbar-", "scroll-margin",
}

// withoutVendor turns "-moz-opacity" into "opacity".
func withoutVendor(property string) string {
	if vendor, rest, _ := strings.Cut(property[1:], "-"); property[0] == '-' && vendor != "" {
		return rest
	}
	return property
}

func isHarmless(property string) bool {
	if strings.HasPrefix(property, "mso-") {
		return property != "mso-hide" && property != "mso-bookmark"
	}
	property = withoutVendor(property)
	return harmlessProperties[property] || hasAnyPrefix(property, harmlessPrefixes)
}

// harmlessValues holds the settings of other properties that hide nothing, beside those that switch them off.
var harmlessValues = setOf(`zoom:1 zoom:100% text-size-adjust:100% text-size-adjust:inherit font-size-adjust:inherit
	content:"" content:'' border-image-width:1 border-image-outset:0 border-image-slice:100%
	border-image-repeat:stretch background-clip:border-box background-clip:padding-box unicode-bidi:embed unicode-bidi:isolate
	unicode-bidi:plaintext writing-mode:horizontal-tb text-wrap:wrap text-wrap:pretty text-wrap:balance text-wrap-mode:wrap
	white-space-collapse:collapse flex-direction:row flex-direction:column flex-wrap:wrap
	 tab-size:4 tab-size:8 direction:ltr table-layout:inherit`)

// roamingPrefixes name the properties that can draw outside an element, and so over any words of the message.
var roamingPrefixes = []string{
	"all", "transform", "translate", "rotate", "scale", "perspective", "offset", "inset", "animation", "filter", "backdrop-filter",
	"box-shadow", "text-shadow", "text-stroke", "text-emphasis", "box-reflect", "border-image", "grid", "margin", "padding", "zoom",
	"block-size", "max-block-size", "logical-", "max-logical-", "contain", "aspect-ratio", "color-scheme", "writing-mode", "initial-letter",
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// isFontService reports an address that serves nothing but typefaces and their style sheets.
func isFontService(address string) bool {
	address = strings.TrimLeft(strings.TrimPrefix(strings.ToLower(address), "url("), `"' `)
	return hasAnyPrefix(address, []string{"https://fonts.googleapis.com/", "https://fonts.gstatic.com/"})
}
