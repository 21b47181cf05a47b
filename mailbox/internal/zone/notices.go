package zone

import (
	"strings"
)

var (
	sentFrom     = phraseSet(markers("sent-from openers"))
	devices      = phrases(markers("devices"))
	banners      = phraseSet(markers("gateway banner openers"))
	bannerCues   = phrases(markers("gateway banner phrases"))
	archiveNotes = phraseSet(markers("list archive notes"))
)

const longestDeviceLine = 100

// markNotices marks what software added to one run of lines: sign-offs of phones, banners, legal and list footers.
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
	setRole(run[:bannerLength(run)], dropped)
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

// bannerLength counts the lines of the warning that a gateway puts above mail from outside.
func bannerLength(run []line) int {
	if !banners.starts(strings.TrimLeft(run[0].text, "*! \t")) {
		return 0
	}
	end := 1
	for end < min(len(run), 4) && run[end].blanks == 0 && (!endsSentence(run[end-1].text) && len(run[end-1].text) > narrowestWrap-10 ||
		containsAny(strings.ToLower(run[end].text), bannerCues)) {
		end++
	}
	if text := flattened(run[:end]); len(text) < longestAttribution && containsAny(text, bannerCues) {
		return end
	}
	return 0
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
