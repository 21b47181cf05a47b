package htmltext

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

// selector is a chain such as "div.note > p span". Where a part of it cannot be judged here, that part
// is left out, so that it matches every element that a browser might match.
type selector struct {
	// steps is the chain, cut at its spaces. Given the whole, cascadia would backtrack without bound.
	steps       []step
	specificity cascadia.Specificity
	// key is a tag, class or id that every matching element has, or "". names holds all the classes and ids, as spelt.
	key   string
	names []string
	// widened says that a part was left out, and odd that a browser may refuse the selector, and its whole rule with it.
	widened, odd bool
	// onlyPointed marks a selector for what the mouse is over, or has selected.
	onlyPointed bool
}

type step struct {
	cascadia.Sel
	// rise is how many parents the step spans, and size is how many tests it makes at most.
	rise, size int
}

// parseSelectors reads the head of a rule.
func parseSelectors(tokens []css.Token) (group []selector) {
	for more := true; more; {
		end := 0
		for end < len(tokens) && tokens[end].TokenType != css.CommaToken {
			end += tokensInPart(tokens[end:])
		}
		group = append(group, parseSelector(tokens[:end]))
		tokens, more = tokens[min(end+1, len(tokens)):], end < len(tokens)
	}
	return group
}

// tokensInPart measures the simple selector or combinator that starts tokens.
func tokensInPart(tokens []css.Token) int {
	depth := 0
	for i, t := range tokens {
		switch t.TokenType {
		case css.FunctionToken, css.LeftParenthesisToken, css.LeftBracketToken:
			depth++
		case css.RightParenthesisToken, css.RightBracketToken:
			depth--
		default:
		}
		if depth <= 0 && t.TokenType != css.ColonToken && string(t.Data) != "." {
			return i + 1
		}
	}
	return len(tokens)
}

var (
	plainName     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[.#]?-?[a-z_][\w-]*$`) })
	escapedName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[.#](?:[\w-]|\\[:/.])+$`) })
	attributeTest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[[\w-]+([~|^$*]?=(?:[\w-]+|"[^"\\]*\w[^"\\]*"|'[^'\\]*\w[^'\\]*'))?\]$`)
	})
)

func parseSelector(tokens []css.Token) (s selector) {
	// text is the step so far, and compound is its last element's tests.
	text, compound, rise := "", "", 0
	endCompound := func() {
		if compound == "" {
			s.odd = true
		}
		if compound == "" || strings.ContainsAny(compound[:1], ".#[:") {
			compound = "*" + compound
		}
		text, compound = text+compound, ""
	}
	endStep := func() bool {
		endCompound()
		parsed, err := cascadia.Parse(text)
		if err == nil {
			s.steps, s.specificity = append(s.steps, step{parsed, rise, 1 + len(text)/8}), s.specificity.Add(parsed.Specificity())
		}
		text, rise = "", 0
		return err == nil
	}
	const longest = 200
	for understood := len(tokens) <= longest; understood; {
		if len(tokens) == 0 {
			if endStep() {
				return s
			}
			break
		}
		size := tokensInPart(tokens)
		part := joinTokens(tokens[:size])
		tokens = tokens[size:]
		if s.onlyPointed && strings.ContainsAny(part[:1], " ~>+") {
			s.onlyPointed, s.widened = false, true // The mouse may rest on an outer element all the time.
		}
		switch part {
		case " ":
			understood, s.key = endStep(), ""
		case "~":
			text, compound, rise, s.steps, s.key, s.widened = "", "", 0, nil, "", true
		case ">", "+":
			endCompound()
			text, rise, s.key = text+part, rise+strings.Count(part, ">"), ""
		default:
			test, ok := s.test(part)
			// A tag must come first, or it would run into the name before it.
			understood = ok && (compound == "" || test == "" || strings.ContainsAny(test[:1], ".#[:"))
			compound += test
		}
	}
	return selector{widened: true, odd: true}
}

// test returns what cascadia is to match for a simple selector.
func (s *selector) test(part string) (test string, ok bool) {
	lower := strings.ToLower(part)
	switch {
	case lower == "*", lower == ":root", lower == ":link":
		return lower, true
	case plainName().MatchString(lower):
		s.key, s.names = lower, append(s.names, part)
		return lower, true
	case lower == ":hover", lower == ":active", lower == "::selection", strings.HasPrefix(lower, "::-webkit-scrollbar"), strings.HasPrefix(lower, "::-moz-"):
		s.onlyPointed, s.odd = true, s.odd || strings.HasPrefix(lower, "::")
		return "", true
	}
	s.widened = true
	switch match := attributeTest().FindStringSubmatch(lower); {
	case match != nil && match[1] != "":
		return strings.TrimSuffix(lower, "]") + " i]", true
	case match != nil, escapedName().MatchString(lower):
		return lower, true
	}
	s.odd = s.odd || lower != ":visited"
	return "", strings.ContainsAny(lower[:1], ".#[:")
}

// matches takes the nearest ancestor that fits each step.
func (s selector) matches(n *html.Node, work *int) bool {
	for i, step := range slices.Backward(s.steps) {
		for {
			if n == nil {
				return false
			}
			*work += step.size * weightOf(n)
			if step.Match(n) {
				break
			}
			if i == len(s.steps)-1 {
				return false
			}
			n = n.Parent
		}
		for range step.rise + 1 {
			n = n.Parent
		}
	}
	return true
}

// weightOf is the work of one test on n.
func weightOf(n *html.Node) int {
	weight := 1
	for _, a := range n.Attr {
		weight += 1 + len(a.Val)/256
	}
	return weight
}
