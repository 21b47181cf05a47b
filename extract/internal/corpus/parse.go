package corpus

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

var (
	threadStart  = regexp.MustCompile(`(?m)^=== `)
	messageStart = regexp.MustCompile(`(?m)^--- (\S+) (\d{4}-\d\d-\d\d)(.*)$`)
	person       = regexp.MustCompile(`(?m)^@ (\S+) (.*?) ?<(.+)>`)
	quotation    = regexp.MustCompile(`(?m)(^> .*\n?)+`)
	label        = regexp.MustCompile(`\{(\w+) ([a-z-]+)((?: [a-z_]+(?:=[\w,-]+)?)*)\|([^{}\n]+)\}`)
	brokenLabel  = regexp.MustCompile(`\{\w+ [^{}\n]*\|.*`)
)

// Parse reads the threads in one file's text, and reports the first fault of each.
func Parse(name, text string) ([]*Thread, error) {
	var threads []*Thread
	var faults []error
	for n, source := range threadStart.Split(text, -1)[1:] {
		t := &Thread{Source: "=== " + source, Judged: strings.HasPrefix(name, "deals-") || strings.HasPrefix(name, "desk-")}
		t.ID = fmt.Sprintf("%s-%d", strings.TrimSuffix(name, ".txt"), n+1)
		t.Subject, _, _ = strings.Cut(source, "\n")
		if err := t.read(source); err != nil {
			faults = append(faults, fmt.Errorf("%s, thread %q: %w", name, t.Subject, err))
		}
		threads = append(threads, t)
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return threads, nil
}

func (t *Thread) read(source string) error {
	parts := messageStart.Split(source, -1)
	t.NoDeal = strings.Contains(parts[0], "\n! no-deal")
	var keys []string
	people := map[string]thread.Address{}
	for _, p := range person.FindAllStringSubmatch(parts[0], -1) {
		keys, people[p[1]] = append(keys, p[1]), thread.Address{Name: p[2], Email: strings.ToLower(p[3])}
	}
	for n, header := range messageStart.FindAllStringSubmatch(source, -1) {
		message, err := t.readHeader(header[1], header[2], header[3], keys, people)
		if err != nil {
			return err
		}
		message.Own, err = t.readBody(parts[n+1])
		if err != nil {
			return err
		}
		t.Messages = append(t.Messages, message)
	}
	return t.checkLinks()
}

func (t *Thread) readHeader(sender, date, options string, everybody []string, people map[string]thread.Address) (thread.Message, error) {
	n := len(t.Messages)
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return thread.Message{}, err
	}
	message := thread.Message{
		ID:      fmt.Sprintf("%d.%s@corpus.example", n+1, t.ID),
		From:    people[sender],
		Subject: t.Subject,
		Date:    day.Add(9*time.Hour + time.Duration(n)*time.Minute),
	}
	parent, readers := n, everybody
	for option := range strings.FieldsSeq(options) {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "to":
			readers = strings.Split(value, ",")
		case "re":
			parent, err = strconv.Atoi(value)
			if err != nil || parent < 1 || parent > n {
				return message, fmt.Errorf("%s names no earlier message", option)
			}
		default:
			return message, fmt.Errorf("%q is neither re=N nor to=KEY,KEY", option)
		}
	}
	if parent > 0 {
		message.References = append(slices.Clone(t.Messages[parent-1].References), t.Messages[parent-1].ID)
	}
	for _, key := range append([]string{sender}, readers...) {
		address, known := people[key]
		if !known {
			return message, fmt.Errorf("no @ line introduces %q", key)
		}
		if key != sender {
			message.To = append(message.To, address)
		}
	}
	return message, nil
}

// readBody splits the next message at its quoted lines.
func (t *Thread) readBody(body string) ([]thread.Passage, error) {
	var passages []thread.Passage
	above := append([]string{""}, quotation.FindAllString(body, -1)...)
	offset := 0
	for i, marked := range quotation.Split(body, -1) {
		text, err := t.readLabels(strings.TrimSpace(marked), offset)
		if err != nil {
			return nil, err
		}
		if text != "" {
			answers := strings.TrimSpace(strings.ReplaceAll("\n"+above[i], "\n> ", "\n"))
			passages = append(passages, thread.Passage{Text: text, Answers: answers})
			offset += len(text + "\n\n")
		}
	}
	return passages, nil
}

// readLabels records the items of a passage that starts at offset, and returns its text without their markup.
func (t *Thread) readLabels(marked string, offset int) (string, error) {
	between := label.Split(marked, -1)
	text := between[0]
	for n, match := range label.FindAllStringSubmatch(marked, -1) {
		item := Item{ID: match[1], Message: len(t.Messages), Status: candidate.Status(match[2])}
		item.Span = prose.Span{Start: offset + len(text), End: offset + len(text) + len(match[4])}
		if !item.Status.Valid() && !slices.Contains([]candidate.Status{Withdrawal, Fulfilment, Objection}, item.Status) {
			return "", fmt.Errorf("%q is not a status", item.Status)
		}
		if err := item.readLinks(match[3]); err != nil {
			return "", err
		}
		t.Items = append(t.Items, item)
		text += match[4] + between[n+1]
	}
	if broken := brokenLabel.FindString(text); broken != "" {
		return "", fmt.Errorf("%q is not {ID STATUS LINKS|WORDS}", broken)
	}
	return text, nil
}

func (i *Item) readLinks(links string) error {
	single := map[string]*string{"replaced_by": &i.ReplacedBy, "withdrawn": &i.Withdrawn, "repeats": &i.Repeats, "done": &i.Done, "objected": &i.Objected}
	for link := range strings.FieldsSeq(links) {
		switch kind, value, _ := strings.Cut(link, "="); {
		case link == "minor":
			i.Minor = true
		case kind == "also":
			for status := range strings.SplitSeq(value, ",") {
				i.Also = append(i.Also, candidate.Status(status))
			}
		case kind == "accepts":
			i.Accepts = strings.Split(value, ",")
		case single[kind] != nil:
			*single[kind] = value
		default:
			return fmt.Errorf("%q is not a kind of link", kind)
		}
	}
	return nil
}

func (t *Thread) checkLinks() error {
	for _, item := range t.Items {
		for _, id := range append([]string{item.ReplacedBy, item.Withdrawn, item.Repeats, item.Done, item.Objected}, item.Accepts...) {
			if id != "" && t.Item(id) == nil {
				return fmt.Errorf("item %s points at %s, which is missing", item.ID, id)
			}
		}
	}
	return nil
}
