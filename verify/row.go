package verify

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"t2l/candidate"
	"t2l/internal/lang/prose"
)

// Row is a candidate whose words stand in the mail.
type Row struct {
	// ID is a short hash of the message's id and the quote.
	ID     string           `json:"id"`
	Status candidate.Status `json:"status"`
	Ticked bool             `json:"ticked"`
	// Quote is the source's text, with white space collapsed.
	Quote     string `json:"quote"`
	MessageID string `json:"message_id"`
	// From is the author's address, or only a name if QuotedBy is set and the history gives no more.
	From     string    `json:"from"`
	FromName string    `json:"from_name,omitempty"`
	Written  time.Time `json:"date,omitzero"`
	// Due is the day that the words fix, as YYYY-MM-DD.
	Due string `json:"due,omitempty"`
	// Flags say why a row did not arrive ticked.
	Flags []string `json:"flags,omitempty"`
	// QuotedBy is the address of the person on whose quotation the words rest.
	QuotedBy string `json:"quoted_by,omitempty"`
	// Accepts and ReplacedBy are ids of rows.
	Accepts    string           `json:"accepts,omitempty"`
	ReplacedBy string           `json:"replaced_by,omitempty"`
	Withdrawn  *candidate.Words `json:"withdrawn,omitempty"`
	// Unsettled marks a superseded row that leads nowhere, and that no person has settled. It stops every letter.
	Unsettled bool `json:"unsettled,omitempty"`

	Place Place `json:"-"`
}

// Place says where a quote stands: in bytes Start to End of Turns()[Turn].Own[Passage].Text.
type Place struct{ Turn, Passage, Start, End int }

// Reject is a candidate that did not become a row.
type Reject struct {
	Quote  string `json:"quote"`
	Reason string `json:"reason"`
}

// row is a Row while it is being checked.
type row struct {
	excerpt
	id     string
	status candidate.Status
	// claims are the candidates that came down to these words.
	claims []candidate.Candidate

	accepts, replacedBy *row
	replaces            []*row
	withdrawal          *excerpt
	linkedByPerson      bool
	// unsettled says why a superseded row leads nowhere.
	unsettled string

	due        time.Time
	dueSettled bool

	flags []string
	// changeFlag is the flag about later words, which a repeat shares.
	changeFlag string
	// planted marks words that must not reach a letter by way of another row's link.
	planted bool

	ticked, kept, dropped bool
}

func (r *row) flag(format string, args ...any) {
	if flag := fmt.Sprintf(format, args...); !slices.Contains(r.flags, flag) {
		r.flags = append(r.flags, flag)
	}
}

// rowID tells apart, by occurrence, the same words written twice in one message.
func rowID(messageID, quote string, occurrence int) string {
	key := messageID + "\x00" + prose.Normalise(quote)
	if occurrence > 0 {
		key += fmt.Sprint("\x00", occurrence)
	}
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:4])
}

func (r *row) public() Row {
	public := Row{
		ID: r.id, Status: r.status, Ticked: r.ticked, Quote: r.quote(),
		MessageID: r.turn.ID, From: r.turn.From.String(), FromName: r.turn.From.Name, Written: r.turn.Date,
		Due: isoDay(r.due), Flags: r.flags, QuotedBy: r.turn.QuotedBy.String(),
		Unsettled: r.isUnsettled(), Place: Place{r.turn.order, r.order, r.Start, r.End},
	}
	if r.turn.Forwarded && r.status == candidate.Firm && !r.ticked {
		public.Status = candidate.SecondHand
	}
	if r.accepts != nil {
		public.Accepts = r.accepts.id
	}
	if r.replacedBy != nil {
		public.ReplacedBy = r.replacedBy.id
	}
	if r.withdrawal != nil {
		public.Withdrawn = &candidate.Words{MessageID: r.withdrawal.turn.ID, Quote: r.withdrawal.quote()}
	}
	return public
}

func isoDay(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}
