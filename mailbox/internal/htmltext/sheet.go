package htmltext

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type declaration struct {
	property, value string
	important       bool
}

// style is the declarations that hold for one element, with each property once.
type style []declaration

func (s style) get(property string) string {
	for _, d := range s {
		if d.property == property {
			return d.value
		}
	}
	return ""
}

func (s style) with(d declaration) style {
	if i := slices.IndexFunc(s, func(old declaration) bool { return old.property == d.property }); i >= 0 {
		if s[i].important && !d.important {
			return s
		}
		s = slices.Delete(s, i, i+1)
	}
	return append(s, d)
}

// withText adds the declarations in text that bear on reading.
func (s style) withText(text string) style {
	for item := range strings.SplitSeq(withoutComments(text), ";") {
		d := parseDeclaration(item)
		d.property = strings.ToLower(d.property)
		if affectsLegibility(d.property) {
			s = s.with(d)
		}
	}
	return s
}

func parseDeclaration(text string) declaration {
	property, value, _ := strings.Cut(text, ":")
	value, _, important := strings.Cut(value, "!")
	return declaration{strings.TrimSpace(property), strings.TrimSpace(value), important}
}

func affectsLegibility(property string) bool {
	switch property {
	case "display", "mso-hide", "visibility", "opacity", "font", "font-size", "color", "-webkit-text-fill-color",
		"background", "background-color", "background-image", "text-decoration", "text-decoration-line", "white-space",
		"vertical-align", "mso-bookmark",
		"height", "max-height", "width", "max-width", "overflow", "overflow-x", "overflow-y", "position",
		"left", "top", "right", "bottom", "text-indent", "margin", "margin-left", "margin-top",
		"clip", "clip-path", "transform", "border-top", "border-left", "border-left-style":
		return true
	}
	return false
}

func withoutComments(css string) string {
	if !strings.Contains(css, "/*") {
		return css
	}
	var kept strings.Builder
	for css != "" {
		before, rest, _ := strings.Cut(css, "/*")
		kept.WriteString(before)
		_, css, _ = strings.Cut(rest, "*/")
	}
	return kept.String()
}

type rule struct {
	selector  selector
	order     int
	style     style
	variables []declaration
}

// maxComparisons bounds the work of matching rules to elements, which would otherwise be their product.
const maxComparisons = 20_000_000

// variableCost is what declaring a variable on one element counts for, in comparisons.
const variableCost = 4

// sheet is the rules of a document's style elements, filed by a name that their elements must have.
type sheet struct {
	rules       map[string][]*rule
	count       int
	comparisons int
}

func (s *sheet) exhausted() bool { return s.comparisons > maxComparisons }

func readSheets(root *html.Node) *sheet {
	s := &sheet{rules: map[string][]*rule{}}
	for n := range root.Descendants() {
		if n.DataAtom == atom.Style && n.FirstChild != nil && appliesOnScreen(strings.ToLower(attribute(n, "media"))) {
			s.read(commentMarks.Replace(withoutComments(n.FirstChild.Data)))
		}
	}
	return s
}

var commentMarks = strings.NewReplacer("<!--", " ", "-->", " ")

func (s *sheet) read(css string) {
	for {
		head, rest, found := strings.Cut(css, "{")
		if !found {
			return
		}
		head = strings.ToLower(strings.TrimSpace(head[strings.LastIndexAny(head, ";}")+1:]))
		if strings.HasPrefix(head, "@media") && appliesOnScreen(head) {
			css = rest
			continue
		}
		var body string
		body, css = cutNested(rest, '{', '}')
		if !strings.HasPrefix(head, "@") {
			s.add(head, style(nil).withText(body), variablesIn(body))
		}
	}
}

// appliesOnScreen judges a media query for a wide screen in light mode.
func appliesOnScreen(query string) bool {
	return !hasAny(query, []string{"max-width", "max-device-width", "dark"}) &&
		(!strings.Contains(query, "print") || strings.Contains(query, "screen"))
}

// cutNested splits css at the bracket that closes the one that it starts in.
func cutNested(css string, opening, closing byte) (body, rest string) {
	depth := 1
	for i := range len(css) {
		switch css[i] {
		case opening:
			depth++
		case closing:
			depth--
			if depth == 0 {
				return css[:i], css[i+1:]
			}
		}
	}
	return css, ""
}

func (s *sheet) add(selectors string, declared style, variables []declaration) {
	if len(declared)+len(variables) == 0 {
		return
	}
	for text := range strings.SplitSeq(selectors, ",") {
		if parsed, ok := parseSelector(text); ok {
			s.count++
			s.rules[parsed.key()] = append(s.rules[parsed.key()], &rule{parsed, s.count, declared, variables})
		}
	}
}

// styleOf cascades the rules that match n, and then its style attribute. It also returns the variables that hold within n.
func (s *sheet) styleOf(n *html.Node, outer *scope) (style, *scope) {
	var result style
	var variables []declaration
	for _, r := range s.matching(n) {
		for _, d := range r.style {
			result = result.with(d)
		}
		s.comparisons += variableCost * len(r.variables)
		if !s.exhausted() {
			variables = append(variables, r.variables...)
		}
	}
	inline := attribute(n, "style")
	if inline != "" {
		result = result.withText(inline)
	}
	inner := outer.with(append(variables, variablesIn(inline)...))
	return s.resolve(result, inner), inner
}

func (s *sheet) matching(n *html.Node) []*rule {
	if s.count == 0 {
		return nil
	}
	var matched []*rule
	try := func(key string) {
		for _, r := range s.rules[key] {
			if s.exhausted() {
				return
			}
			if r.selector.matches(n, &s.comparisons) {
				matched = append(matched, r)
			}
		}
	}
	try("")
	try(n.Data)
	for name := range strings.FieldsSeq(strings.ToLower(attribute(n, "class"))) {
		try("." + name)
	}
	if id := attribute(n, "id"); id != "" {
		try("#" + strings.ToLower(id))
	}
	slices.SortFunc(matched, func(a, b *rule) int {
		return cmp.Or(cmp.Compare(a.selector.specificity, b.selector.specificity), cmp.Compare(a.order, b.order))
	})
	return matched
}
