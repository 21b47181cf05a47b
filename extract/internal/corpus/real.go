package corpus

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/mailbox"
	"t2l/mailbox/thread"
)

// Key holds the labels of a real thread without any of its text.
type Key struct {
	// Name is that of the thread's mbox file, less the extension.
	Name     string    `json:"name"`
	Messages []string  `json:"messages"`
	Items    []keyItem `json:"items"`
}

type keyItem struct {
	ID      string `json:"id"`
	Message string `json:"message_id"`
	// Offset and Length count bytes of the sender's own words.
	Offset int `json:"offset"`
	Length int `json:"length"`
	// Checksum finds the span again if a later t2l draws the bounds of those words differently.
	Checksum   uint32             `json:"crc32"`
	Status     candidate.Status   `json:"status"`
	Also       []candidate.Status `json:"also,omitempty"`
	Minor      bool               `json:"minor,omitempty"`
	Accepts    []string           `json:"accepts,omitempty"`
	ReplacedBy string             `json:"replaced_by,omitempty"`
	Withdrawn  string             `json:"withdrawn,omitempty"`
	Repeats    string             `json:"repeats,omitempty"`
	Done       string             `json:"done,omitempty"`
	Objected   string             `json:"objected,omitempty"`
}

// LoadReal joins a file of keys, one on a line, to the mail in a folder. It also counts the labels
// whose words are no longer among their sender's own, which it leaves out.
func LoadReal(keys, folder string) (threads []*Thread, lost int, err error) {
	data, err := os.ReadFile(keys)
	if err != nil {
		return nil, 0, err
	}
	for line := range bytes.Lines(data) {
		var key Key
		if err := json.Unmarshal(line, &key); err != nil {
			return nil, 0, fmt.Errorf("%s: %w", keys, err)
		}
		mail, err := readMail(filepath.Join(folder, key.Name+".mbox"))
		if err != nil {
			return nil, 0, err
		}
		t := &Thread{Thread: *mail, Judged: true, Real: true}
		t.ID = "real-" + key.Name
		for _, item := range key.Items {
			if !t.place(item) {
				lost++
			}
		}
		threads = append(threads, t)
	}
	return threads, lost, nil
}

// readMail returns the messages of a file as one thread.
func readMail(path string) (*thread.Thread, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; training/README.md says how to lay out the mail", err)
	}
	threads, err := mailbox.Parse(raw)
	if err != nil || len(threads) == 0 {
		return nil, fmt.Errorf("%s holds no thread: %w", path, err)
	}
	for _, other := range threads[1:] {
		threads[0].Messages = append(threads[0].Messages, other.Messages...)
	}
	return threads[0], nil
}

// turn returns the place among Turns of the message itself, and its own words.
func (t *Thread) turn(messageID string) (int, string) {
	for i, message := range t.Turns() {
		if message.ID == messageID && !message.Hearsay() {
			return i, message.OwnText()
		}
	}
	return 0, ""
}

// place adds an item at the matching span that is nearest its offset.
func (t *Thread) place(k keyItem) bool {
	turn, text := t.turn(k.Message)
	own := []byte(text)
	for shift := range max(len(own), k.Offset+1) {
		for _, start := range [...]int{k.Offset - shift, k.Offset + shift} {
			end := start + k.Length
			if start >= 0 && end <= len(own) && crc32.ChecksumIEEE(own[start:end]) == k.Checksum {
				t.Items = append(t.Items, Item{
					ID: k.ID, Message: turn, Span: prose.Span{Start: start, End: end}, Status: k.Status, Also: k.Also, Minor: k.Minor,
					Accepts: k.Accepts, ReplacedBy: k.ReplacedBy, Withdrawn: k.Withdrawn, Repeats: k.Repeats, Done: k.Done, Objected: k.Objected,
				})
				return true
			}
		}
	}
	return false
}
