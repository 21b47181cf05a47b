package document

// Style is a paragraph's purpose.
type Style int

// The styles.
const (
	Body    Style = iota
	Firm          // Firm and Sender give way to a letterhead.
	Sender        // the sender's address
	Marking       // "Without prejudice"
	Address
	Title
	Field // a memo's "To" or "From"
	Subject
	Heading
	MemoOpening
	Ending // body text that stays with the signature
	Item
	OpenPoint
	Closing
	Signature
	TableHeading
	TableText
	Styles // the number of styles
)

// Look is how a style is set on a page. Lengths are in points.
type Look struct {
	Name                string
	Size, Before, After float64
	// Indent is the left edge of the text. A label hangs in it.
	Indent           float64
	Bold, AlignRight bool
	KeepWithNext     bool
}

// BodySize is the size of ordinary text.
const BodySize = 11

var looks = [Styles]Look{
	Body:         {Name: "Letter Text", Size: BodySize, After: 8},
	Firm:         {Name: "Letter Firm", Size: 15, After: 2, Bold: true, AlignRight: true},
	Sender:       {Name: "Letter Sender", Size: 10, After: 10, AlignRight: true},
	Marking:      {Name: "Letter Marking", Size: BodySize, After: 12, Bold: true},
	Address:      {Name: "Letter Address", Size: BodySize, After: 8},
	Title:        {Name: "Title", Size: 18, After: 12, Bold: true, KeepWithNext: true},
	Field:        {Name: "Memo Field", Size: BodySize, After: 3, Indent: 72},
	Subject:      {Name: "Letter Subject", Size: BodySize, After: 8, Bold: true, KeepWithNext: true},
	Heading:      {Name: "heading 1", Size: BodySize, Before: 8, After: 4, Bold: true, KeepWithNext: true},
	MemoOpening:  {Name: "Memo Opening", Size: BodySize, Before: 14, After: 8},
	Ending:       {Name: "Letter Ending", Size: BodySize, Before: 8, After: 8, KeepWithNext: true},
	Item:         {Name: "Letter Item", Size: BodySize, After: 6, Indent: 24},
	OpenPoint:    {Name: "Letter Open Point", Size: BodySize, After: 6, Indent: 24},
	Closing:      {Name: "Letter Closing", Size: BodySize, After: 24, KeepWithNext: true},
	Signature:    {Name: "Letter Signature", Size: BodySize, After: 14},
	TableHeading: {Name: "Letter Table Heading", Size: 9.5, Before: 2, After: 2, Bold: true, KeepWithNext: true},
	TableText:    {Name: "Letter Table Text", Size: 9.5, Before: 2, After: 2},
}

// Look returns how the style is set.
func (s Style) Look() Look { return looks[s] }
