// Package candidate holds what an engine claims about a thread. Nothing here is
// trusted: package verify checks every claim against the mail.
package candidate

// Status is one of the five kinds of candidate that docs/labels.md defines.
type Status string

// The five statuses.
const (
	Firm       Status = "firm"
	Superseded Status = "superseded"
	Hedged     Status = "hedged"
	SecondHand Status = "second-hand"
	Proposed   Status = "proposed"
)

// Valid reports whether s is one of the five statuses.
func (s Status) Valid() bool {
	switch s {
	case Firm, Superseded, Hedged, SecondHand, Proposed:
		return true
	}
	return false
}

// Candidate is a claim that a message holds certain words, and of what they amount to.
// Its JSON form is an item of a label file.
type Candidate struct {
	// ID names the candidate for the links below, and means nothing else.
	ID        string `json:"id"`
	MessageID string `json:"message_id"`
	Status    Status `json:"status"`
	Quote     string `json:"quote"`
	// Attachment names the file that holds the words, if the message's own text does not. Such a claim has no links.
	Attachment string `json:"attachment,omitempty"`
	// Due is the engine's reading of the date, as YYYY-MM-DD. It can cast doubt on a date, never set one.
	Due string `json:"due,omitempty"`

	// Accepts, ReplacedBy and Repeats hold the ID of another candidate. A yes that answers several
	// proposals is given once for each, with the same quote and ID.
	Accepts    string `json:"accepts,omitempty"`
	ReplacedBy string `json:"replaced_by,omitempty"`
	Repeats    string `json:"repeats,omitempty"`
	// Withdrawn gives the later words that dropped a commitment with nothing in its place.
	Withdrawn *Words `json:"withdrawn,omitempty"`

	// Minor marks an errand that nobody would put in a confirming letter.
	Minor bool `json:"minor,omitempty"`
	// Done gives the later words that show the commitment carried out.
	Done *Words `json:"done,omitempty"`
	// Objected gives the later words that refuse it, dispute it or reserve a right against it.
	Objected *Words `json:"objected,omitempty"`

	// Doubt is an engine's reason for not vouching for a firm candidate. It becomes a flag.
	Doubt string `json:"doubt,omitempty"`
}

// Words is a quote and the message that holds it.
type Words struct {
	MessageID string `json:"message_id"`
	Quote     string `json:"quote"`
}
