package party

import (
	"slices"
	"strings"
	"unicode"

	"t2l/mailbox/thread"
)

// nameParts returns the words of a display name or mailbox, in lower case and without accents.
func nameParts(name string) []string {
	parts := strings.FieldsFunc(name, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '\'' && r != '’' || unicode.IsSymbol(r)
	})
	for i, part := range parts {
		parts[i] = letters(part)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// ownName leaves out what follows a person's name, as in "Ann Reed (Buying)" and "Ann Reed | Firm".
func ownName(name string) []string {
	if end := strings.IndexAny(name, "([|"); end > 0 {
		name = name[:end]
	}
	return nameParts(name)
}

// NameKey is the same for "Ann Reed", "Reed, Ann (Buying)" and "ann.reed".
func NameKey(name string) string {
	return strings.Join(slices.Sorted(slices.Values(ownName(name))), " ")
}

// GoesBy reports whether a full name is a's display name or, where it has none, spells its mailbox.
func GoesBy(a thread.Address, name string) bool {
	key := NameKey(name)
	return strings.Contains(key, " ") && (NameKey(a.Name) == key || a.Name == "" && Spells(a.Email, name))
}

// Spells reports whether the mailbox of an address is made of a name's words and initials, as ann, a.reed and areed2 are of Ann Reed.
func Spells(email, name string) bool {
	local, _, _ := strings.Cut(untagged(email), "@")
	mailbox, parts := strings.TrimRight(letters(local), "0123456789"), ownName(name)
	if len(parts) == 0 || len(parts) > longestName || roleWords[mailbox] {
		return false
	}
	for i, one := range parts {
		if mailbox == one {
			return true
		}
		for j, other := range parts {
			if i != j && slices.Contains([]string{one + other, one[:1] + other, one + other[:1], one[:1] + other[:1]}, mailbox) {
				return true
			}
		}
	}
	return false
}

// IsEncapsulated reports an address such as IMCEAEX-_O=FIRM_CN=EVE@firm.example, in which Exchange wraps
// one of another kind. Mail to it bounces.
func IsEncapsulated(a thread.Address) bool {
	return strings.HasPrefix(a.Email, "imcea") && strings.Contains(a.Email, "-") && strings.ContainsAny(a.Email, "+=")
}
