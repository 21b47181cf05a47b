package mime

import (
	"regexp"
	"strings"
)

// unflow joins the lines that format=flowed broke (RFC 3676 section 4).
func unflow(text string, deleteSpace bool) string {
	var out strings.Builder
	out.Grow(len(text))
	open, openDepth := false, 0 // whether the last line goes on, and how deeply it is quoted
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		words := strings.TrimLeft(line, ">")
		depth := len(line) - len(words)
		words = strings.TrimPrefix(words, " ")
		signature := words == "-- "
		// A quotation pasted under its attribution is stuffed like any other line that starts with ">".
		pasted := strings.HasPrefix(words, ">") && strings.HasSuffix(out.String(), ": ")
		if open && (depth != openDepth || signature || words == "" || pasted) {
			out.WriteByte('\n')
			open = false
		}
		if !open && (depth > 0 || strings.HasPrefix(words, ">")) {
			out.WriteString(line[:depth])
			out.WriteByte(' ')
		}
		open, openDepth = strings.HasSuffix(words, " ") && !signature && strings.TrimSpace(words) != "", depth
		if open && deleteSpace {
			words = words[:len(words)-1]
		}
		out.WriteString(words)
		if !open {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

var (
	enrichedToken = regexp.MustCompile(`(?is)<<|<param>.*?(?:</param>|$)|</?[a-z0-9-]{1,60}>|\n+`)
	uuencodedFile = regexp.MustCompile(`(?m)^begin [0-7]{3,4} .*\n(?:[ -\x60]*\n)+end$`)
)

// readEnriched turns RFC 1896 text into plain text, with its excerpts quoted.
func readEnriched(text string) string {
	excerpts := 0
	return enrichedToken.ReplaceAllStringFunc(text, func(token string) string {
		breaks := 1
		token = strings.ToLower(token)
		switch {
		case token == "<<":
			return "<"
		case token == "\n":
			return " "
		case token == "<excerpt>":
			excerpts++
		case token == "</excerpt>":
			excerpts = max(0, excerpts-1)
		case token[0] == '\n':
			breaks = len(token) - 1
		default:
			return ""
		}
		return strings.Repeat("\n"+strings.Repeat("> ", min(excerpts, 3)), breaks)
	})
}

// removeWrappers takes out what software put into plain text in place of MIME.
func (d *decoder) removeWrappers(text string) string {
	// Each search starts with a rare byte, because every message pays for it.
	if strings.Contains(text, "GP ") {
		text = d.removePGP(text)
	}
	if strings.Contains(text, "`\nend") {
		text = uuencodedFile.ReplaceAllString(text, "")
	}
	return d.removeScrubbed(text)
}

func (d *decoder) removePGP(text string) string {
	if _, _, found := cutAtLine(text, "-----BEGIN PGP MESSAGE-----"); found {
		d.lose(encrypted)
		text = removeArmour(text, "MESSAGE")
	}
	if before, signed, found := cutAtLine(text, "-----BEGIN PGP SIGNED MESSAGE-----"); found {
		_, signed, _ = strings.Cut("\n"+signed, "\n\n") // the Hash field
		text = before + removeArmour(strings.ReplaceAll("\n"+signed, "\n- ", "\n")[1:], "SIGNATURE")
	}
	return text
}

// removeScrubbed takes out the notices that Pipermail leaves for the parts that it removes.
func (d *decoder) removeScrubbed(text string) string {
	words, found := cutNotice(text)
	if !found {
		return text
	}
	for found {
		words, found = cutNotice(words)
	}
	if strings.TrimSpace(words) == "" {
		d.lose("the list's archive removed its text")
	}
	return words
}

// cutNotice knows a notice by its shape, since it is in the sender's language:
// a divider, a line that ends in "...", a few fields, and a link.
func cutNotice(text string) (before string, found bool) {
	const mostLines, divider = 5, "-------------- "
	before, line := cutLastLine(strings.TrimRight(text, " \n"))
	if !strings.HasPrefix(line, "U") || !strings.Contains(line, "/attachments/") {
		return text, false
	}
	for range mostLines {
		before, line = cutLastLine(before)
		if strings.HasSuffix(line, "...") {
			if above, line := cutLastLine(before); strings.HasPrefix(line, divider) {
				return above, true
			}
			return before, true
		}
		if !strings.Contains(line, ": ") {
			break
		}
	}
	return text, false
}

func cutLastLine(text string) (before, line string) {
	at := strings.LastIndexByte(text, '\n')
	return text[:max(0, at)], text[at+1:]
}

// removeArmour takes out an OpenPGP block (RFC 9580 section 6.2).
func removeArmour(text, kind string) string {
	before, inside, _ := cutAtLine(text, "-----BEGIN PGP "+kind+"-----")
	_, after, _ := cutAtLine(inside, "-----END PGP "+kind+"-----")
	return before + after
}

// cutAtLine cuts text around the first line that starts with prefix.
func cutAtLine(text, prefix string) (before, after string, found bool) {
	at := 0
	if !strings.HasPrefix(text, prefix) {
		at = strings.Index(text, "\n"+prefix) + 1
		if at == 0 {
			return text, "", false
		}
	}
	_, after, _ = strings.Cut(text[at:], "\n")
	return text[:at], after, true
}
