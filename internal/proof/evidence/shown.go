package evidence

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	// nameTrimmings are what mail programs and their users add after a name.
	nameTrimmings = regexp.MustCompile(`\s*([(\[|<]| [-–—@/] ).*$`)
	verbs         = english.Phrases("verbs in a name")
	afterName     = english.Set("name suffixes")
)

const longestName = 5 // words

// PersonalName returns a display name as a letter gives it, or "" if it is not a name.
// That keeps a sentence that is typed as a display name out of the letter's own voice.
func PersonalName(display string) string {
	name := nameTrimmings.ReplaceAllString(strings.Trim(prose.Collapse(Printable(display)), `"'`), "")
	if surname, given, ok := strings.Cut(name, ", "); ok && isGivenName(given) {
		name = given + " " + surname
	}
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune(" ,.'’&-", r)
	}
	if len(strings.Fields(name)) > longestName || strings.ContainsFunc(name, foreign) || verbs.In(prose.Words(name)) {
		return ""
	}
	return name
}

// isGivenName tells the "Ian" or "Ian J." of "Calder, Ian" from "Jr." or "Head of Sales".
func isGivenName(text string) bool {
	first, initial, _ := strings.Cut(text, " ")
	return first != strings.ToUpper(first) && !afterName[strings.ToLower(first)] && utf8.RuneCountInString(initial) <= len("J.")
}

// Printable returns text as a letter shows it: composed, and without the characters that XML
// forbids or that reorder what a reader sees. White space stays.
func Printable(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		hidden := unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u00ad' || r == '\ufffe' || r == '\uffff'
		if hidden && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text))
}
