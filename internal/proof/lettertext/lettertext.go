// Package lettertext reads which words a letter quotes under which number, so that a reply to "item 2" can be understood.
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

// Record looks through every custom part, because a program that saves the file may renumber them.
func Record(file wordfile.File) (evidence.Record, error) {
	for _, name := range slices.Sorted(maps.Keys(file)) {
		if !strings.Contains(strings.ToLower(name), "customxml/") {
			continue
		}
		if record, err := evidence.Unmarshal(file[name]); !errors.Is(err, evidence.ErrAbsent) {
			return record, err
		}
	}
	return evidence.Record{}, evidence.ErrAbsent
}

// Items returns the quotations of a .docx letter's numbered items. It fails if one was edited or taken out,
// since the numbers that the reader saw may then be others.
func Items(docx []byte) (items []thread.LetterItem, err error) {
	file, err := wordfile.Open(docx)
	if err != nil {
		return nil, err
	}
	record, err := Record(file)
	if err != nil {
		return nil, err
	}
	root, err := file.Parse(file.Main())
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, text := range file.Reader().Paragraphs(root) {
		texts[evidence.Digest(text)] = text
	}
	for _, line := range record.Lines {
		if line.Role != evidence.Quote {
			continue
		}
		quotation := record.Quotations[line.Of-1]
		text, intact := texts[line.Digest]
		if !intact {
			return nil, errors.New("a quotation has been edited")
		}
		number, err := strconv.Atoi(quotation.Item)
		item := thread.LetterItem{Number: number, MessageID: quotation.MessageID, Quote: strings.TrimSuffix(strings.TrimPrefix(text, "“"), "”")}
		if err == nil && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items, nil
}
