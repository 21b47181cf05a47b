package prose

import (
	"strings"

	"t2l/internal/lang/english"
)

var domainEndings = english.Set("domain endings")

// longestHost is the bound that DNS sets.
const longestHost = 253

// linkEnd returns the end of the web or mail address that starts at text[start], or start if none does.
// Its marks and figures are not the writer's: a "?" asks nothing, and "Monday.com" is no day.
func linkEnd(text string, start int) int {
	if start > 0 && (text[start-1] == '.' || text[start-1] == '-') {
		return start
	}
	end, dots := start, 0
	for end < len(text) && end-start < longestHost && isHostByte(text[end]) {
		if text[end] == '.' {
			dots++
		}
		end++
	}
	host, rest := text[start:end], text[end:]
	if strings.HasPrefix(rest, "://") && dots == 0 || host == "mailto" && strings.HasPrefix(rest, ":") {
		return pathEnd(text, start, end)
	}
	if dots == 0 {
		return start
	}
	host = strings.TrimRight(host, ".-")
	dot := strings.LastIndexByte(host, '.')
	if dot < 0 {
		return start
	}
	ending := host[dot+1:]
	hasPath := strings.HasPrefix(rest, "/") && len(ending) > 1 && strings.Trim(ending, "abcdefghijklmnopqrstuvwxyz") == ""
	switch {
	case ending != strings.ToLower(ending), !hasPath && !domainEndings[ending] && !strings.HasPrefix(host, "www.") && !strings.Contains(host, "@"):
		return start
	case hasPath || strings.HasPrefix(rest, "?") && strings.Contains(rest[:min(len(rest), 20)], "="):
		return pathEnd(text, start, end)
	}
	return start + len(host)
}

func isHostByte(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || isDigit(b) || b == '.' || b == '-' || b == '@' || b == '_'
}

// pathEnd leaves out the marks that close the sentence around a link. Within angle brackets, a link may be wrapped.
func pathEnd(text string, start, from int) int {
	bracketed := start > 0 && text[start-1] == '<'
	end := len(text)
	if i := strings.IndexFunc(text[from:], func(r rune) bool {
		return isBlank(r) && (r != '\n' || !bracketed) || r == '<' || r == '>' || r == '"' || r == '”'
	}); i >= 0 {
		end = from + i
	}
	if bracketed && strings.HasPrefix(text[end:], ">") {
		return end
	}
	link, _, _ := strings.Cut(text[from:end], "\n")
	return from + len(strings.TrimRight(link, ".,;:!?')]*’"))
}
