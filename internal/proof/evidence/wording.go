package evidence

import (
	"strings"
	"unicode"
)

// A checker finds these in the letters that are already sent, so none may change within a Version.
const (
	Reservation = "Recording a statement neither accepts it nor waives any right, and this is not a complete record."
	// DayTopic heads an item of which only the day is plain.
	DayTopic        = "Date"
	LetterheadPlace = "the letterhead"
	ByEmail         = "By email: "

	AgreedTitle     = "Agreed between us"
	MemoAgreedTitle = "Agreed"
	NotAgreedTitle  = "Not agreed"
	OpenTitle       = "Still open, and not recorded as agreed"
	OverdueTitle    = "Overdue"
	SlippedTitle    = "Past the date first given"
	AwaitedTitle    = "Still to come"
	MySideTitle     = "On my side"
	YourSideTitle   = "On your side"
)

// PlaceOf names an item for a person, given its number, its letter if it is an open point, or "" if it was not agreed.
func PlaceOf(item string) string {
	switch {
	case item == "":
		return "what was not agreed"
	case item[0] > '9':
		return "point " + item
	}
	return "item " + item
}

// WithoutQuoteMarks straightens curly double quote marks. In an item, those mark where a quotation starts and ends.
var WithoutQuoteMarks = strings.NewReplacer("“", `"`, "”", `"`).Replace

// Length counts the characters of text that are not white space.
func Length(text string) int {
	n := 0
	for _, r := range text {
		if !unicode.IsSpace(r) {
			n++
		}
	}
	return n
}
