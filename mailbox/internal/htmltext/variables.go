package htmltext

import (
	"slices"
	"strings"
)

// scope is the CSS variables that one element declares. It inherits the rest from outer.
type scope struct {
	declared map[string]declaration
	outer    *scope
}

// with returns the scope of an element, given its declarations in the order of the cascade.
func (s *scope) with(declared []declaration) *scope {
	if !slices.ContainsFunc(declared, declaration.isVariable) {
		return s
	}
	inner := &scope{map[string]declaration{}, s}
	for _, d := range declared {
		old := inner.declared[d.property]
		if d.maybe || old.maybe || strings.Contains(d.value, `\`) {
			d.value, d.maybe, d.important = unknown, true, true
		}
		if d.isVariable() && (d.important || !old.important) {
			inner.declared[d.property] = d
		}
	}
	return inner
}

// longestChain is how many variables may lead to one another before they are taken to run in a circle.
const longestChain = 100

// resolve replaces each var(). As in a browser, a variable without a value unsets the property.
func (s *sheet) resolve(declared []declaration, in *scope) []declaration {
	usesVariable := func(d declaration) bool { return d.isVariable() || indexVar(d.value) >= 0 }
	if !slices.ContainsFunc(declared, usesVariable) {
		return declared
	}
	var resolved []declaration
	for _, d := range declared {
		if !usesVariable(d) {
			resolved = append(resolved, d)
		} else if !d.isVariable() {
			value, ok := s.substitute(d.value, in, 0)
			d.value = strings.Join(strings.Fields(value), " ")
			if !ok || d.value == "" || d.value == "none" && strings.HasSuffix(d.property, "color") {
				d.value = "unset"
			}
			resolved = appendLonghands(resolved, d)
		}
	}
	return resolved
}

func (s *sheet) substitute(value string, in *scope, chain int) (string, bool) {
	var done strings.Builder
	for at := indexVar(value); at >= 0; at = indexVar(value) {
		s.work += len(value)
		if s.exhausted() || chain > longestChain {
			return unknown, true
		}
		arguments, rest := cutArguments(value[at+len("var("):])
		name, fallback, hasFallback := strings.Cut(arguments, ",")
		name = strings.TrimSpace(name)
		if !strings.HasPrefix(name, "--") || strings.ContainsAny(name, `\ /(`) {
			return unknown, true
		}
		found, ok := s.valueOf(name, in, chain+1)
		if !ok && hasFallback {
			found, ok = s.substitute(fallback, in, chain+1)
		}
		if !ok {
			return "", false
		}
		s.work += len(found)
		done.WriteString(value[:at])
		done.WriteString(" " + found + " ") // It cannot run into a unit beside it.
		value = rest
	}
	return done.String() + value, true
}

// valueOf resolves a variable where it was declared, not where it is used.
func (s *sheet) valueOf(name string, in *scope, chain int) (string, bool) {
	for ; in != nil; in = in.outer {
		s.work++
		switch d, found := in.declared[name]; {
		case !found || strings.EqualFold(d.value, "inherit") || strings.EqualFold(d.value, "unset"):
		case strings.EqualFold(d.value, "initial"):
			return "", false
		default:
			return s.substitute(d.value, in, chain)
		}
	}
	return "", false
}

func indexVar(value string) int {
	for end := len("var"); end < len(value); end++ {
		if value[end] == '(' && strings.EqualFold(value[end-len("var"):end], "var") {
			return end - len("var")
		}
	}
	return -1
}

// cutArguments splits text at the bracket that closes the one that it starts in.
func cutArguments(text string) (arguments, rest string) {
	depth := 1
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
