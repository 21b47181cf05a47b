package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"t2l/internal/files/textfile"
	"t2l/mailbox"
)

// longestNote is far more than anybody notes of a call, in bytes.
const longestNote = 1 << 20

// readNotes returns the SOURCEs that are no notes, and adds to the options a message from the user to themselves for each that is.
// A note is a .txt or .md file that holds no mail. It is dated by when it was last saved, and known by its words.
func (f *sourceFlags) readNotes(args []string, options *mailbox.Options) (rest []string, err error) {
	for _, path := range args {
		info, err := os.Stat(path)
		kind := strings.ToLower(filepath.Ext(path))
		if err != nil || !info.Mode().IsRegular() || info.Size() > longestNote || kind != ".txt" && kind != ".md" {
			rest = append(rest, path)
			continue
		}
		text, err := textfile.Read(path)
		if err != nil {
			return nil, err
		}
		if threads, err := mailbox.Parse(text); err == nil && (len(threads) == 0 || threads[0].Messages[0].From.Email != "") ||
			!utf8.Valid(text) || strings.TrimSpace(string(text)) == "" {
			rest = append(rest, path)
			continue
		}
		if f.unaddressed {
			return nil, fmt.Errorf("%s is not mail; to write from it as your note of a call, say who gets the letter with --to", path)
		}
		if len(options.Me) == 0 {
			return nil, usagef("%s is not mail; to read it as a note of your own, give your address with --me, or set T2L_ME", path)
		}
		sum := sha256.Sum256(text)
		header := fmt.Sprintf("From: %s\r\nTo: %[1]s\r\nSubject: Note\r\nDate: %s\r\nMessage-ID: <%x@note.invalid>\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n",
			options.Me[0], info.ModTime().Format(time.RFC1123Z), sum[:12])
		raw := append([]byte(header), text...)
		options.Remote = append(options.Remote, mailbox.Remote{
			Header: []byte(header), Size: int64(len(raw)), Arrived: info.ModTime(), Sent: true, Fetch: func() ([]byte, error) { return raw, nil },
		})
	}
	return rest, nil
}
