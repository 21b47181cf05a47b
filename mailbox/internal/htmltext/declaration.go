package htmltext

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

type declaration struct {
	property, value string
	important       bool
	// maybe marks a declaration that holds on some screens, or in some programs.
	maybe bool
}

// unknown is a value that nothing accepts.
const unknown = "?"

// parseStyle reads a style attribute.
func parseStyle(text string) (declared []declaration) {
	if !isWellFormed(text) {
		declared = append(declared, declaration{property: "style", value: unknown})
	}
	p := css.NewParser(parse.NewInputString(text), true)
	for {
		switch kind, _, name := p.Next(); {
		case kind == css.DeclarationGrammar, kind == css.CustomPropertyGrammar:
			declared = appendParsed(declared, string(name), p.Values())
		case kind == css.ErrorGrammar && !p.HasParseError():
			return declared
		case kind != css.ErrorGrammar || hasBlock(p.Values()):
			return append(declared, declaration{property: "all", value: unknown})
		}
	}
}

// isWellFormed reports that strings end and brackets pair off. Otherwise parsers differ on where a declaration ends.
func isWellFormed(text string) bool {
	var open []css.TokenType
	for lexer := css.NewLexer(parse.NewInputString(text)); ; {
		switch kind, _ := lexer.Next(); kind {
		case css.ErrorToken:
			return len(open) == 0
		case css.BadStringToken, css.BadURLToken:
			return false
		case css.FunctionToken, css.LeftParenthesisToken:
			open = append(open, css.RightParenthesisToken)
		case css.LeftBracketToken:
			open = append(open, css.RightBracketToken)
		case css.LeftBraceToken:
			open = append(open, css.RightBraceToken)
		case css.RightParenthesisToken, css.RightBracketToken, css.RightBraceToken:
			if len(open) == 0 || open[len(open)-1] != kind {
				return false
			}
			open = open[:len(open)-1]
		default:
		}
	}
}

func hasBlock(tokens []css.Token) bool {
	return slices.ContainsFunc(tokens, func(t css.Token) bool { return t.TokenType == css.LeftBraceToken })
}

func joinTokens(tokens []css.Token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.Write(t.Data)
	}
	return text.String()
}

// appendParsed adds a declaration, unless it has no bearing on reading.
func appendParsed(declared []declaration, property string, tokens []css.Token) []declaration {
	if isHarmless(property) {
		return declared
	}
	d := declaration{property: property, value: strings.TrimSpace(joinTokens(tokens))}
	if at := strings.LastIndexByte(d.value, '!'); at >= 0 {
		d.important = true
		if strings.EqualFold(strings.TrimSpace(d.value[at+1:]), "important") {
			d.value = strings.TrimSpace(d.value[:at])
		}
	}
	switch {
	case hasBlock(tokens), strings.Contains(property, `\`):
		return append(declared, declaration{property: "all", value: unknown})
	case d.isVariable(), indexVar(d.value) >= 0:
		return append(declared, d)
	}
	return appendLonghands(declared, d)
}

func (d declaration) isVariable() bool { return strings.HasPrefix(d.property, "--") }

// appendLonghands adds the single properties that d sets, with their values in lower case.
func appendLonghands(declared []declaration, d declaration) []declaration {
	d.value = strings.ToLower(d.value)
	add := func(property, value string) {
		declared = append(declared, declaration{property, value, d.important, d.maybe})
	}
	values := fields(d.value)
	if d.property != "opacity" && d.property != "line-height" && d.property != "font" && slices.ContainsFunc(values, lacksUnit) {
		d.maybe = true // Only a page without a doctype may leave out "px".
	}
	switch d.property {
	case "margin", "padding":
		if len(values) == 0 || len(values) > len(sides) || slices.ContainsFunc(values, func(v string) bool { return !isSpacing(v, d.property, len(values)) }) {
			values = []string{unknown}
		}
		for i, side := range sides {
			if i >= len(values) {
				values = append(values, values[max(i-2, 0)])
			}
			add(d.property+side, values[i])
		}
	case "font":
		size, leading, family := splitFont(d.value)
		add("font-size", size)
		add("line-height", leading)
		add("font-family", family)
	case "background":
		paper, picture, sure := splitBackground(values)
		d.maybe = d.maybe || !sure
		add("background-color", paper)
		add("background-image", picture)
	case "color", "background-color":
		if d.value != "" && d.value != "none" && d.value != "auto" { // These are common, and browsers drop them.
			add(d.property, d.value)
		}
	default:
		if d.value != "" {
			add(d.property, d.value)
		}
	}
	return declared
}

var sides = [...]string{"-top", "-right", "-bottom", "-left"}

// isSpacing reports a value that may be one of so many in a margin or a padding.
func isSpacing(value, property string, among int) bool {
	length, ok := pixels(value, defaultSize, pageWidth)
	if property == "margin" && (ok || value == "auto") {
		return true
	}
	return ok && length >= 0 || among == 1 && isReset(value)
}

var fontShorthand = sync.OnceValue(func() *regexp.Regexp {
	const family = `(?:"[^"]*"|'[^']*'|-?\pL[\pL\d_-]*(?: \pL[\pL\d_-]*)*)`
	return regexp.MustCompile(`^(?:(?:normal|italic|oblique) )?(?:(?:normal|small-caps) )?(?:(?:normal|bold|[1-9]00) )?` +
		`(0|[\d.]+[a-z%]+|[a-z-]*(?:small|medium|large))(?:/(normal|[\d.]+[a-z%]*))? (` + family + `(?:,` + family + `)*)$`)
})

func splitFont(value string) (size, leading, family string) {
	if value == "inherit" || isReset(value) {
		return value, value, value
	}
	match := fontShorthand().FindStringSubmatch(value)
	if match == nil || hasAny(match[3], []string{"inherit", "initial", "unset", "revert", "default"}) {
		return unknown, "normal", ""
	}
	if match[2] == "" {
		return match[1], "normal", match[3]
	}
	return match[1], match[2], match[3]
}

// splitBackground is sure only of the short forms, since one slip makes a browser drop the whole declaration.
func splitBackground(values []string) (paper, picture string, sure bool) {
	paper, picture = "transparent", "none"
	for _, value := range values {
		_, isColour := parseColour(value)
		_, isLength := pixels(value, defaultSize, pageWidth)
		switch {
		case isColour, value == "currentcolor", value == "inherit":
			paper = value
		case !isLength && !isReset(value) && !backgroundWords[value]:
			picture = value
		}
	}
	return paper, picture, len(values) == 1 && (paper == values[0] || values[0] == "none") || slices.Equal(values, []string{paper, "none"}) && paper != "inherit"
}

var backgroundWords = setOf("none repeat no-repeat repeat-x repeat-y scroll left right top bottom center padding-box border-box 0%/auto")

// fields splits a value at the spaces outside its brackets.
func fields(value string) (parts []string) {
	depth, start := 0, 0
	for i := range len(value) + 1 {
		switch {
		case i == len(value), value[i] == ' ' && depth == 0:
			if i > start {
				parts = append(parts, value[start:i])
			}
			start = i + 1
		case value[i] == '(':
			depth++
		case value[i] == ')':
			depth--
		}
	}
	return parts
}

// style is the declarations that hold for one element, with each property once.
type style []declaration

func (s style) get(property string) string {
	for i := range s {
		if s[i].property == property {
			return s[i].value
		}
	}
	return ""
}

func (s style) with(d declaration) style {
	if i := slices.IndexFunc(s, func(old declaration) bool { return old.property == d.property }); i >= 0 {
		if d.important || d.maybe || !s[i].important {
			s[i] = d
		}
		return s
	}
	return append(s, d)
}
