package mime

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// File is an attachment, still encoded.
type File struct {
	Name string
	part part
}

// Bytes decodes the file.
func (f *File) Bytes() string { return new(decoder).unwrap(&f.part) }

// invitation names the calendar part of a meeting request, which has no name of its own.
const invitation = "invitation.ics"

// addFile passes over what a mail program does not show as an attachment.
func (d *decoder) addFile(p *part) {
	kind, name := p.kind.value, plainName(p.givenName())
	switch {
	case strings.HasSuffix(kind, "-signature"), strings.HasPrefix(kind, "message/"), strings.HasSuffix(kind, "applefile"):
		return
	case strings.HasPrefix(kind, "image/") && p.id != "" && p.disposition.value != "attachment":
		return
	case kind == "text/calendar":
		name = cmp.Or(name, invitation)
	}
	d.files = append(d.files, File{strings.Clone(cmp.Or(name, "unnamed file")), *p})
}

// plainName drops folders, and the characters that could make a name look like another or break its line.
func plainName(name string) string {
	const longest = 150
	name = strings.Join(strings.Fields(name[strings.LastIndexAny(name, `/\`)+1:]), " ")
	letters := slices.DeleteFunc([]rune(name), func(r rune) bool { return !unicode.IsPrint(r) })
	if len(letters) > longest {
		letters = slices.Concat(letters[:longest/2], []rune("…"), letters[len(letters)-longest/2:])
	}
	return string(letters)
}

// withoutSpareInvitation drops the nameless copy of an invitation that is attached as well, as Google Calendar sends it.
func withoutSpareInvitation(files []File) []File {
	if !slices.ContainsFunc(files, func(f File) bool { return f.Name != invitation && path.Ext(f.Name) == ".ics" }) {
		return files
	}
	return slices.DeleteFunc(files, func(f File) bool { return f.Name == invitation })
}
