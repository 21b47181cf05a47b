package htmltext

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// selector is a chain such as "div.note > span". It knows tags, classes, ids and attributes.
type selector struct {
	steps       []step
	specificity int
}

// step describes one element of a chain.
type step struct {
	// tests are "p", ".note", "#top" or "[class=note".
	tests []string
	// child marks an element that must be directly inside that of the step before.
	child bool
}

// parseSelector refuses pseudo-classes and sibling combinators, which mail clients mostly drop.
// The exception is :root, where variables are usually declared.
func parseSelector(text string) (selector, bool) {
	text = strings.Replace(strings.Replace(text, "html:root", "html", 1), ":root", "html", 1)
	if strings.ContainsAny(text, ":+~") {
		return selector{}, false
	}
	var s selector
	child := false
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, ">", " > ")) {
		if field == ">" {
			child = true
			continue
		}
		next := step{child: child}
		for field = strings.TrimPrefix(field, "*"); field != ""; {
			end := len(field)
			if i := strings.IndexAny(field[1:], ".#["); i >= 0 {
				end = i + 1
			}
			next.tests = append(next.tests, strings.TrimSuffix(field[:end], "]"))
			s.specificity += weight(field[0])
			field = field[end:]
		}
		s.steps, child = append(s.steps, next), false
	}
	return s, len(s.steps) > 0
}

func weight(kind byte) int {
	switch kind {
	case '#':
		return 1 << 20
	case '.', '[':
		return 1 << 10
	}
	return 1
}

// key returns a tag, class or id that every matching element has, or "".
func (s selector) key() string {
	key := ""
	for _, test := range s.steps[len(s.steps)-1].tests {
		if !strings.HasPrefix(test, "[") {
			key = test
		}
	}
	return key
}

// matches takes the nearest ancestor that fits each step, and never backtracks.
func (s selector) matches(n *html.Node, comparisons *int) bool {
	exact := true
	for i := len(s.steps) - 1; i >= 0; n = n.Parent {
		if n == nil {
			return false
		}
		*comparisons += 1 + len(s.steps[i].tests)
		if s.steps[i].fits(n) {
			exact = s.steps[i].child
			i--
		} else if exact {
			return false
		}
	}
	return true
}

func (s step) fits(n *html.Node) bool {
	return !slices.ContainsFunc(s.tests, func(test string) bool { return !passes(n, test) })
}

func passes(n *html.Node, test string) bool {
	switch {
	case strings.HasPrefix(test, "."):
		for name := range strings.FieldsSeq(attribute(n, "class")) {
			if strings.EqualFold(name, test[1:]) {
				return true
			}
		}
		return false
	case strings.HasPrefix(test, "#"):
		return strings.EqualFold(attribute(n, "id"), test[1:])
	case strings.HasPrefix(test, "["):
		name, want, compared := strings.Cut(test[1:], "=")
		value, found := lookUp(n, name)
		return found && (!compared || strings.EqualFold(value, strings.Trim(want, `"'`)))
	}
	return n.Data == test
}
