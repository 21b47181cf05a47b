package zone

import (
	"strings"
)

var (
	sentFrom     = phraseSet(markers("sent-from openers"))
	devices      = phrases(markers("devices"))
	archiveNotes = phraseSet(markers("list archive notes"))
)

const longestDeviceLine = 100

// markNotices marks what software added to one run of lines: sign-offs of phones, legal and list footers.
func markNotices(run []line) {
	for i := 0; i < len(run); i++ {
		text := trimStart(run[i].text)
		switch {
		case text == "":
		case text[0] == '-' || text[0] == '_' || text[0] == '[' || text[0] == 'A':
			i += markSoftwareBlock(run[i:])
		case len(text) < longestDeviceLine && isDeviceLine(text):
			run[i].role = footer
		}
	}
	markLegal(run)
}

func isDeviceLine(text string) bool {
	if !sentFrom.starts(text) {
		return false
	}
	lower := strings.ToLower(text)
	// "Sent from my phone, but we will pay on Friday" says more.
	return containsAny(lower, devices) && !isSpecific(text) && !containsAny(lower, []string{" will ", "'ll ", "’ll "})
}

// markSoftwareBlock marks a block that starts at lines[0], and returns how many more lines it has.
func markSoftwareBlock(lines []line) int {
	text, end := trimStart(lines[0].text), 0
	switch {
	case text == "-----BEGIN PGP SIGNATURE-----":
		for end < len(lines) && (end == 0 || !strings.HasPrefix(lines[end-1].text, "-----END PGP")) {
			end++
		}
	case text == "-----BEGIN PGP SIGNED MESSAGE-----":
		for end = 1; end < len(lines) && strings.HasPrefix(lines[end].text, "Hash:"); {
			end++
		}
	case archiveNotes.starts(text):
		end = paragraphEnd(lines, 0)
	case len(lines) > 1 && isRule(text) && strings.HasSuffix(lines[1].text, " mailing list"):
		setRole(lines[:paragraphEnd(lines, 1)], footer)
		return paragraphEnd(lines, 1) - 1
	default:
		return 0
	}
	setRole(lines[:end], dropped)
	return end - 1
}

func paragraphEnd(lines []line, i int) int {
	for i++; i < len(lines) && lines[i].blanks == 0; {
		i++
	}
	return i
}

// flattened returns lines as one, in lower case.
func flattened(lines []line) string {
	var buffer [1 << 10]byte
	flat := buffer[:0]
	for i := range lines {
		for word := range strings.FieldsSeq(lines[i].text) {
			flat = append(append(flat, word...), ' ')
		}
	}
	return strings.ToLower(trim(string(flat)))
}
