package evidence

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const veilDomain = "@note.t2l.invalid"

// Veil returns the id by which outgoing mail refers to a private note. Only somebody who has the note can tie the two together.
func Veil(messageID string) string {
	return fmt.Sprintf("%.16x%s", sha256.Sum256([]byte(messageID)), veilDomain)
}

// IsVeil reports an id that Veil made.
func IsVeil(id string) bool { return strings.HasSuffix(id, veilDomain) }
