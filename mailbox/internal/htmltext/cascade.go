package htmltext

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// styling is all that is declared for one element.
type styling struct {
	// style holds for certain, and others may hold instead.
	style
	others    []declaration
	variables *scope
}

// mostDeclarations is how many may bear on one element before it is doubted unread.
const mostDeclarations = 400

// styleOf cascades what n has by nature, the rules that match it, and its style attribute.
func (s *sheet) styleOf(n *html.Node, outer *scope) styling {
	all := s.appendImplied(nil, n)
	for _, r := range s.matching(n) {
		if len(all) > mostDeclarations {
			break
		}
		for _, d := range r.declared[:min(len(r.declared), mostDeclarations+1)] {
			d.maybe = d.maybe || r.maybe
			all = append(all, d)
		}
	}
	all = append(all, s.parsed(attribute(n, "style"))...)
	s.work += len(all) + len(all)*len(all)/32
	if len(all) > mostDeclarations || s.exhausted() {
		s.distrust("too many styles")
		all = all[max(0, len(all)-mostDeclarations):]
	}
	result := styling{variables: outer.with(all)}
	for _, d := range s.resolve(all, result.variables) {
		if d.maybe {
			result.others = append(result.others, d)
		} else {
			result.style = result.with(d)
		}
	}
	s.work += len(result.others) * len(result.style)
	if s.exhausted() {
		result.others = nil
	}
	return result
}

// parsed remembers each style attribute, since mail programs repeat a few on every line.
func (s *sheet) parsed(text string) []declaration {
	declared, known := s.inline[text]
	if !known {
		declared = parseStyle(text)
		s.inline[text] = declared
	}
	return declared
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
			s.work++
			if r.matches(n, &s.work) {
				matched = append(matched, r)
			}
		}
	}
	try("")
	try(n.Data)
	for name := range strings.FieldsSeq(attribute(n, "class")) {
		try("." + name)
	}
	if id := attribute(n, "id"); id != "" {
		try("#" + id)
	}
	slices.SortFunc(matched, func(a, b *rule) int {
		return cmp.Or(slices.Compare(a.specificity[:], b.specificity[:]), a.order-b.order)
	})
	return matched
}
