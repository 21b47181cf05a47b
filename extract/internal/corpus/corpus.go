// Package corpus reads labelled threads in the format that training/README.md describes.
package corpus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// Withdrawal is the status of words that drop a commitment, and None of words that are no candidate.
const (
	Withdrawal candidate.Status = "withdrawal"
	None       candidate.Status = "none"
)

// Thread is a thread and its labels.
type Thread struct {
	thread.Thread
	Items []Item
	// Source is the text that the thread was parsed from.
	Source string
}

// Item is one labelled span of a message's only passage.
type Item struct {
	ID      string
	Message int
	prose.Span
	Status candidate.Status
	Also   []candidate.Status
	// These hold the ID of another item.
	Accepts, ReplacedBy, Withdrawn, Repeats string
}

// Load reads every .txt file in a folder.
func Load(folder string) ([]*Thread, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.txt"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no .txt files of labelled threads", folder)
	}
	var threads []*Thread
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		parsed, err := Parse(filepath.Base(path), string(text))
		if err != nil {
			return nil, err
		}
		threads = append(threads, parsed...)
	}
	return threads, nil
}

var (
	threadStart  = regexp.MustCompile(`(?m)^=== `)
	messageStart = regexp.MustCompile(`(?m)^--- (\S+) (\d{4}-\d\d-\d\d) *$`)
	person       = regexp.MustCompile(`(?m)^@ (\S+) (.*?) ?<(.+)>`)
	label        = regexp.MustCompile(`\{(\w+) ([a-z-]+)((?: [a-z_]+=[\w,-]+)*)\|([^{}\n]+)\}`)
)

// Parse reads the threads in one file's text.
func Parse(name, text string) ([]*Thread, error) {
	var threads []*Thread
	for n, source := range threadStart.Split(text, -1)[1:] {
		t := &Thread{Source: "=== " + source}
		t.ID = fmt.Sprintf("%s-%d", strings.TrimSuffix(name, ".txt"), n+1)
		t.Subject, _, _ = strings.Cut(source, "\n")
		if err := errors.Join(t.readMessages(source), t.checkLinks()); err != nil {
			return nil, fmt.Errorf("%s, thread %q: %w", name, t.Subject, err)
		}
		threads = append(threads, t)
	}
	return threads, nil
}

func (t *Thread) readMessages(source string) error {
	parts := messageStart.Split(source, -1)
	people := person.FindAllStringSubmatch(parts[0], -1)
	for n, header := range messageStart.FindAllStringSubmatch(source, -1) {
		day, err := time.Parse(time.DateOnly, header[2])
		if err != nil {
			return err
		}
		message := thread.Message{
			ID:      fmt.Sprintf("%d.%s@corpus.example", n+1, t.ID),
			Subject: t.Subject,
			Date:    day.Add(9*time.Hour + time.Duration(n)*time.Minute),
		}
		for _, p := range people {
			if address := (thread.Address{Name: p[2], Email: strings.ToLower(p[3])}); p[1] == header[1] {
				message.From = address
			} else {
				message.To = append(message.To, address)
			}
		}
		if message.From.Email == "" {
			return fmt.Errorf("no @ line introduces %q", header[1])
		}
		text, err := t.readLabels(strings.TrimSpace(parts[n+1]), n)
		if err != nil {
			return err
		}
		message.Own = []thread.Passage{{Text: text}}
		t.Messages = append(t.Messages, message)
	}
	return nil
}

// readLabels records a message's items, and returns its text without their markup.
func (t *Thread) readLabels(marked string, message int) (string, error) {
	between := label.Split(marked, -1)
	text := between[0]
	for n, match := range label.FindAllStringSubmatch(marked, -1) {
		item := Item{ID: match[1], Message: message, Status: candidate.Status(match[2])}
		item.Span = prose.Span{Start: len(text), End: len(text) + len(match[4])}
		if !item.Status.Valid() && item.Status != Withdrawal {
			return "", fmt.Errorf("%q is not a status", item.Status)
		}
		links := map[string]*string{"accepts": &item.Accepts, "replaced_by": &item.ReplacedBy, "withdrawn": &item.Withdrawn, "repeats": &item.Repeats}
		for link := range strings.FieldsSeq(match[3]) {
			switch kind, value, _ := strings.Cut(link, "="); {
			case kind == "also":
				for status := range strings.SplitSeq(value, ",") {
					item.Also = append(item.Also, candidate.Status(status))
				}
			case links[kind] != nil:
				*links[kind] = value
			default:
				return "", fmt.Errorf("%q is not a kind of link", kind)
			}
		}
		t.Items = append(t.Items, item)
		text += match[4] + between[n+1]
	}
	return text, nil
}

func (t *Thread) checkLinks() error {
	for _, item := range t.Items {
		for _, id := range []string{item.Accepts, item.ReplacedBy, item.Withdrawn, item.Repeats} {
			if id != "" && t.Item(id) == nil {
				return fmt.Errorf("item %s points at %s, which is missing", item.ID, id)
			}
		}
	}
	return nil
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
