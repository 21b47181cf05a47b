package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/files/textfile"
)

// None stands for "no candidate": in a label's Also, and on either side of the confusion table.
const None candidate.Status = "none"

// Label is one item of a label file.
type Label struct {
	candidate.Candidate
	// Also lists other statuses that a careful reader could defend.
	Also []candidate.Status `json:"also"`
	// Minor is nil where it was not judged.
	Minor *bool `json:"minor"`
}

func (l Label) allows(status candidate.Status) bool {
	return l.Status == status || slices.Contains(l.Also, status)
}

func (l Label) words() candidate.Words {
	return candidate.Words{MessageID: l.MessageID, Quote: l.Quote}
}

// Labels is a label file, as docs/labels.md describes it.
type Labels struct {
	Items         []Label  `json:"items"`
	NeverInLetter []string `json:"never_in_letter"`
}

// Case is a file of mail and its labels.
type Case struct {
	Name, Path string
	Labels     Labels
}

// Load reads the labels of each NAME.mbox or NAME.eml in a folder, so that a bad one is
// found before any model is paid.
func Load(folder string) ([]Case, error) {
	const layout = "each thread as NAME.mbox, with its labels in NAME.json"
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("cannot read the folder %s: %w; name one that holds %s", folder, errors.Unwrap(err), layout)
	}
	var cases []Case
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		if !slices.Contains([]string{".mbox", ".eml"}, strings.ToLower(extension)) || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		c := Case{Name: strings.TrimSuffix(entry.Name(), extension), Path: filepath.Join(folder, entry.Name())}
		path := filepath.Join(folder, c.Name+".json")
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s has no labels; write them in %s, or move the mail out of the folder", c.Path, path)
		}
		c.Labels, err = readLabels(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; docs/labels.md describes the format", path, err)
		}
		cases = append(cases, c)
	}
	if cases == nil {
		return nil, fmt.Errorf("no labelled threads in %s; it must hold %s", folder, layout)
	}
	return cases, nil
}

func readLabels(path string) (Labels, error) {
	var labels Labels
	data, err := textfile.Read(path)
	if err != nil {
		return labels, err
	}
	if err := json.Unmarshal(data, &labels); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return labels, err
	}
	for i := range labels.Items {
		item := &labels.Items[i]
		item.MessageID = strings.Trim(item.MessageID, "<> ")
		if item.Withdrawn != nil {
			item.Withdrawn.MessageID = strings.Trim(item.Withdrawn.MessageID, "<> ")
		}
	}
	return labels, labels.check()
}

func (l Labels) check() error {
	if l.Items == nil {
		return errors.New(`no "items" (a thread without commitments has an empty list)`)
	}
	for i, item := range l.Items {
		switch {
		case !item.Status.Valid():
			return fmt.Errorf("item %d has the unknown status %q", i+1, item.Status)
		case strings.TrimSpace(item.Quote) == "" || item.MessageID == "":
			return fmt.Errorf(`item %d needs a "quote" and a "message_id"`, i+1)
		case item.Status == candidate.Superseded && item.ReplacedBy == "" && item.Withdrawn == nil:
			return fmt.Errorf(`item %d is superseded, and needs "replaced_by" or "withdrawn"`, i+1)
		}
		for _, id := range []string{item.Accepts, item.ReplacedBy, item.Repeats} {
			if _, ok := l.item(id); id != "" && !ok {
				return fmt.Errorf("item %d points at %q, which is no item's id", i+1, id)
			}
		}
	}
	return nil
}

func (l Labels) item(id string) (Label, bool) {
	i := slices.IndexFunc(l.Items, func(item Label) bool { return item.ID == id })
	if id == "" || i < 0 {
		return Label{}, false
	}
	return l.Items[i], true
}
