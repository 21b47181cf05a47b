package source

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"t2l/mailbox/internal/header"
)

// ContentID names a message by its sender, date, subject and first text, however it is stored.
func (e *Entry) ContentID() string {
	const read, hashed = 256 << 10, 64 << 10
	raw, _ := e.Read(read) // decoding reports a message that cannot be read
	_, body := header.Parse(raw)
	body = strings.Join(strings.Fields(strings.ReplaceAll(body, ">", "")), "")
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d\n%s\n%s", e.From(), e.Date.Unix(), e.Subject, body[:min(len(body), hashed)]))
	return fmt.Sprintf("%.12x@no-id.invalid", sum)
}
