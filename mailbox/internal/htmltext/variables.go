package htmltext

import "strings"

// scope is the CSS variables that one element declares. It inherits the rest from outer.
type scope struct {
	declared map[string]declaration
	outer    *scope
}

// variablesIn returns the declarations of variables in text. Their names keep their case, as CSS requires.
func variablesIn(text string) (variables []declaration) {
	if !strings.Contains(text, "--") {
		return nil
	}
	for item := range strings.SplitSeq(withoutComments(text), ";") {
		if d := parseDeclaration(item); strings.HasPrefix(d.property, "--") {
			variables = append(variables, d)
		}
	}
	return variables
}

// with returns the scope of an element that declares variables, in the order of the cascade.
func (s *scope) with(variables []declaration) *scope {
	if len(variables) == 0 {
		return s
	}
	inner := &scope{make(map[string]declaration, len(variables)), s}
	for _, d := range variables {
		if d.important || !inner.declared[d.property].important {
			inner.declared[d.property] = d
		}
	}
	return inner
}

// longestChain is how many variables may lead to one another before they are taken to run in a circle.
const longestChain = 100

// resolve replaces each var() in a style. As in a browser, a declaration whose variable has no value is dropped.
func (s *sheet) resolve(declared style, in *scope) style {
	resolved := declared[:0]
	for _, d := range declared {
		if value, ok := s.substitute(d.value, in, 0); ok {
			d.value = strings.ToLower(strings.TrimSpace(value))
			resolved = append(resolved, d)
		}
	}
	return resolved
}

func (s *sheet) substitute(value string, in *scope, chain int) (string, bool) {
	var done strings.Builder
	for at := indexVar(value); at >= 0; at = indexVar(value) {
		s.comparisons += len(value)
		if s.exhausted() || chain > longestChain {
			return "", false
		}
		arguments, rest := cutNested(value[at+len("var("):], '(', ')')
		name, fallback, hasFallback := strings.Cut(arguments, ",")
		found, ok := s.valueOf(strings.TrimSpace(name), in, chain+1)
		if !ok && hasFallback {
			found, ok = s.substitute(fallback, in, chain+1)
		}
		if !ok {
			return "", false
		}
		s.comparisons += len(found)
		done.WriteString(value[:at])
		done.WriteString(strings.TrimSpace(found))
		value = rest
	}
	return done.String() + value, true
}

// valueOf resolves a variable where it was declared, not where it is used.
func (s *sheet) valueOf(name string, in *scope, chain int) (string, bool) {
	for ; in != nil; in = in.outer {
		s.comparisons++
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
