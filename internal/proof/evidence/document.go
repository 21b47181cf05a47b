package evidence

import (
	"strings"

	"t2l/internal/lang/prose"
)

// Document is an attachment that a letter names or quotes.
type Document struct {
	Name      string `xml:"name,attr"`
	SHA256    string `xml:"sha256,attr"`
	MessageID string `xml:"message,attr"`
	// From is the address of the message's sender.
	From string `xml:"from,attr"`
}

// QuotedName returns a name as a letter gives it: in quote marks that it cannot close, so that it never speaks in the letter's voice.
func QuotedName(name string) string {
	return "‘" + strings.Map(func(r rune) rune {
		if strings.ContainsAny(prose.Normalise(string(r)), "'\"`") {
			return -1
		}
		return r
	}, prose.Collapse(Printable(name))) + "’"
}

// OnPage returns " on page 2" or " in the sheet ‘Prices’" for the label of a page, and "" for none.
func OnPage(label string) string {
	if sheet, is := strings.CutPrefix(label, "sheet "); is {
		return " in the sheet " + QuotedName(sheet)
	}
	if label == "" {
		return ""
	}
	return " on " + label
}

// InFile is how a schedule says that words stand in an attachment.
func InFile(name, label string) string {
	return "in the attached file " + QuotedName(name) + OnPage(label)
}
