package mailbox

import (
	"fmt"
	"slices"

	"t2l/mailbox/internal/source"
)

// Original returns a message of one of the threads as its source holds it, less an mbox's own escapes.
// One that was saved from Outlook comes as the RFC 5322 message that it was converted to.
func (a *Archive) Original(messageID string) ([]byte, error) {
	for _, c := range a.threads {
		if at := slices.IndexFunc(c.messages, func(entry *source.Entry) bool { return entry.ID == messageID }); at >= 0 {
			raw, err := c.messages[at].Read(c.messages[at].Size)
			return []byte(raw), err
		}
	}
	return nil, fmt.Errorf("no message has the id %q", messageID)
}
