// Package lettertext reads a .docx letter that t2l wrote: the text that a reader sees, paired with
// the evidence of what each paragraph claims. It judges nothing.
package lettertext

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/internal/proof/wordfile"
	"t2l/mailbox/thread"
)

// Letter is a letter's visible text and its stored evidence.
type Letter struct {
	Record evidence.Record
	wordfile.Survey
}

// Read opens a .docx letter.
func Read(data []byte) (*Letter, error) {
	file, err := wordfile.Open(data)
	if err != nil {
		return nil, err
	}
	record, err := FindRecord(file)
	if err != nil {
		return nil, err
	}
	survey, err := file.Survey()
	if err != nil {
		return nil, err
	}
	return &Letter{record, survey}, nil
}

// FindRecord looks through every custom part, because a program that saves the file may renumber them.
func FindRecord(file wordfile.File) (evidence.Record, error) {
	for _, name := range slices.Sorted(maps.Keys(file)) {
		if !strings.Contains(strings.ToLower(name), "customxml/") || !strings.HasSuffix(strings.ToLower(name), ".xml") {
			continue
		}
		if record, err := evidence.Unmarshal(file[name]); !errors.Is(err, evidence.ErrAbsent) {
			return record, err
		}
	}
	return evidence.Record{}, evidence.ErrAbsent
}

// Items returns the quotations of each numbered item of a .docx letter, shared ones included.
// It fails if an item was edited, added or taken out, since the numbers that the reader saw may then be others.
func Items(docx []byte) ([]thread.LetterItem, error) {
	l, err := Read(docx)
	if err != nil {
		return nil, err
	}
	lines := l.Lines()
	if slices.ContainsFunc(lines, func(line Line) bool { return line.Edit != Untouched && line.Of > 0 }) {
		return nil, errors.New("its items were edited")
	}
	printed := map[int]string{}
	for _, showing := range l.Showings(Unfolded(lines)) {
		if printed[showing.Quotation] == "" {
			printed[showing.Quotation] = showing.Words
		}
	}
	var items []thread.LetterItem
	for i, q := range l.Record.Quotations {
		words := printed[l.Record.Printing(i)]
		if number, err := strconv.Atoi(q.Item); err == nil && words != "" {
			items = append(items, thread.LetterItem{Number: number, MessageID: q.MessageID, Quote: words})
		}
	}
	isEdited := func(line Line) bool { return line.Edit != Untouched && strings.HasPrefix(line.Place, "item") }
	for _, noted := range l.Record.Noted {
		if !slices.ContainsFunc(lines, isEdited) {
			items = append(items, thread.LetterItem{Number: noted.Item, Row: noted.Row})
		}
	}
	return items, nil
}
