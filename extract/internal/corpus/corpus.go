// Package corpus reads the labelled threads that training/README.md describes.
package corpus

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// These statuses mark words that are no candidate. All but None bear on an earlier one.
const (
	None       candidate.Status = "none"
	Withdrawal candidate.Status = "withdrawal"
	Fulfilment candidate.Status = "fulfilment"
	Objection  candidate.Status = "objection"
)

// Thread is a thread and its labels.
type Thread struct {
	thread.Thread
	Items  []Item
	NoDeal bool
	// Judged reports that errands, fulfilments and objections were labelled, so that the lack of a label means something.
	Judged bool
	// Real reports that people wrote the mail. Its quoted history is not labelled, and nor is NoDeal.
	Real bool
	// Source is the text that an invented thread was parsed from.
	Source string
}

// Item is one labelled span of a message's OwnText.
type Item struct {
	ID string
	// Message is an index into the thread's Turns.
	Message int
	prose.Span
	Status candidate.Status
	Also   []candidate.Status
	Minor  bool
	// These hold the IDs of other items.
	Accepts                                        []string
	ReplacedBy, Withdrawn, Repeats, Done, Objected string
}

// Load reads every .txt file in a folder.
func Load(folder string) ([]*Thread, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.txt"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no .txt files of labelled threads", folder)
	}
	var threads []*Thread
	for _, path := range paths {
		parsed, err := LoadFile(path)
		if err != nil {
			return nil, err
		}
		threads = append(threads, parsed...)
	}
	return threads, nil
}

// LoadFile reads one file of invented threads.
func LoadFile(path string) ([]*Thread, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(filepath.Base(path), string(text))
}

// Family is the name of the thread's file up to its first hyphen, or "real".
func (t *Thread) Family() string {
	name, _, _ := strings.Cut(t.ID, "-")
	return name
}

// IsHeldOut keeps one in eight of the fully labelled invented threads from training.
// It goes by the subject, so that adding threads moves no other.
func (t *Thread) IsHeldOut() bool {
	return t.Judged && !t.Real && crc32.ChecksumIEEE([]byte(t.Subject))%8 == 0
}

// Item returns the item with that ID, or nil.
func (t *Thread) Item(id string) *Item {
	for i := range t.Items {
		if t.Items[i].ID == id {
			return &t.Items[i]
		}
	}
	return nil
}

// Allows reports whether a status can be defended for the item.
func (i *Item) Allows(status candidate.Status) bool {
	return i.Status == status || slices.Contains(i.Also, status)
}

// Words returns an item's text and the message that holds it.
func (t *Thread) Words(item *Item) candidate.Words {
	message := t.Turns()[item.Message]
	return candidate.Words{MessageID: message.ID, Quote: prose.Collapse(item.Of(message.OwnText()))}
}
