package papers

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"t2l/internal/files/atomicfile"
)

// Bundle returns the files of a folder that holds each cited message as original gives it, under its number in the
// chronology. A name shows its message's marks, so that none is passed on unawares. SHA256SUMS is as sha256sum writes it.
func (c *Chronology) Bundle(folder string, original func(messageID string) ([]byte, error)) ([]atomicfile.File, error) {
	var files []atomicfile.File
	var sums strings.Builder
	index := [][]string{{"email", "file", "date", "from", "subject", "marks", "message_id", "sha256"}}
	for _, e := range c.Events {
		if e.Email <= len(files) {
			continue
		}
		raw, err := original(e.MessageID)
		if err != nil {
			return nil, fmt.Errorf("cannot put email %d in the bundle: %w", e.Email, err)
		}
		marks, sender, day := c.Marks[e.MessageID], e.Author, ""
		// Quoted history gives the date of the words, and not of the email that holds them.
		if e.QuotedBy != nil {
			sender = *e.QuotedBy
		} else if !e.Written.IsZero() {
			day = e.Written.Format(time.DateOnly)
		}
		name := strings.Join(strings.Fields(strings.ToLower(fmt.Sprintf("%03d %s %s", e.Email, day, strings.Join(marks, " ")))), "-") + ".eml"
		sum := fmt.Sprintf("%x", sha256.Sum256(raw))
		fmt.Fprintf(&sums, "%s  %s\n", sum, name)
		files = append(files, atomicfile.File{Path: filepath.Join(folder, name), Data: raw})
		index = append(index, []string{strconv.Itoa(e.Email), name, day, sender.Email, e.Subject, strings.Join(marks, ", "), e.MessageID, sum})
	}
	return append(files,
		atomicfile.File{Path: filepath.Join(folder, "index.csv"), Data: asCSV(index)},
		atomicfile.File{Path: filepath.Join(folder, "SHA256SUMS"), Data: []byte(sums.String())},
	), nil
}
