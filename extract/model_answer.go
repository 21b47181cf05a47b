package extract

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"t2l/candidate"
)

// modelAnswer is a model's answer, before it is looked up in the mail.
type modelAnswer struct {
	items []answerItem
	// noDeal is false unless the model said otherwise.
	noDeal bool
}

// answerItem is one entry of an answer.
type answerItem struct {
	// id is the model's own name for the item, where it links by names and not by sentence numbers.
	id     string
	words  answerWords
	status candidate.Status
	due    string
	minor  bool

	accepts                                              []answerWords
	replacedBy, withdrawnBy, repeats, doneBy, objectedBy answerWords
}

// answerWords points at words by number, by quote or by both. In a link, either may be an item's id.
type answerWords struct {
	number           int
	quote, messageID string
}

func (w answerWords) empty() bool { return w.number == 0 && w.quote == "" }

// These are shown to the user, and so repeat nothing of the answer.
var (
	errNoItems  = errors.New(`the model's answer has no list of "items"`)
	errNoWords  = errors.New("an item in the model's answer has neither a sentence number nor a quote")
	errNoStatus = errors.New("an item in the model's answer has none of the five statuses")
)

// readAnswer forgives the ways in which models that no schema binds stray from it: other names
// for fields, numbers as strings, nulls, and quotes for numbers. What it cannot read is an error.
func readAnswer(answer json.RawMessage) (modelAnswer, error) {
	var value any
	if err := json.Unmarshal(answer, &value); err != nil {
		return modelAnswer{}, errNoItems
	}
	entries, ok := answerEntries(value)
	if !ok {
		return modelAnswer{}, errNoItems
	}
	var items []answerItem
	for _, entry := range entries {
		fields := looseFieldsOf(entry)
		status := lettersOf(fields.text("status", "classification", "label", "type", "kind"))
		if status == "none" {
			continue
		}
		item := fields.item(statusSpellings[status])
		switch {
		case item.words.empty():
			return modelAnswer{}, errNoWords
		case !item.status.Valid():
			return modelAnswer{}, errNoStatus
		}
		items = append(items, item)
	}
	return modelAnswer{items, looseFieldsOf(value).says("deal", false)}, nil
}

// statusSpellings has no second name for firm: a guess must not tick a row.
var statusSpellings = map[string]candidate.Status{
	"firm":       candidate.Firm,
	"superseded": candidate.Superseded, "superceded": candidate.Superseded, "withdrawn": candidate.Superseded,
	"hedged": candidate.Hedged, "tentative": candidate.Hedged,
	"secondhand": candidate.SecondHand, "hearsay": candidate.SecondHand,
	"proposed": candidate.Proposed, "proposal": candidate.Proposed, "request": candidate.Proposed,
}

// answerEntries finds the list. An empty one counts only where nothing else could be the answer.
func answerEntries(answer any) ([]any, bool) {
	if list, ok := answer.([]any); ok {
		return list, true
	}
	fields := looseFieldsOf(answer)
	if problem := fields["error"]; problem != nil && problem != "" && problem != false {
		return nil, false
	}
	known := []string{"items", "commitments", "candidates", "rows", "results"}
	saysNone := false
	for _, name := range slices.Concat(known, slices.Sorted(maps.Keys(fields))) {
		list, ok := fields[name].([]any)
		if len(list) > 0 && (slices.Contains(known, name) || looseFieldsOf(list[0]) != nil) {
			return list, true
		}
		saysNone = saysNone || ok && slices.Contains(known, name)
	}
	return nil, saysNone
}

// looseFields is a JSON object whose names are cut down to their letters, in lower case.
type looseFields map[string]any

// looseFieldsOf returns nil unless value is an object.
func looseFieldsOf(value any) looseFields {
	object, ok := value.(map[string]any)
	if !ok {
		return nil
	}
	fields := looseFields{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		fields[lettersOf(name)] = object[name]
	}
	return fields
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (f looseFields) item(status candidate.Status) answerItem {
	item := answerItem{
		id:          f.text("id"),
		words:       f.words(),
		status:      status,
		minor:       f.says("minor", true),
		accepts:     f.links("accepts"),
		doneBy:      f.link("doneby", "done"),
		objectedBy:  f.link("objectedby", "objected", "objections"),
		replacedBy:  f.link("replacedby", "supersededby"),
		withdrawnBy: f.link("withdrawnby", "withdrawn"),
		repeats:     f.link("repeats"),
	}
	if day, err := time.Parse(time.DateOnly, f.text("due")); err == nil {
		item.due = day.Format(time.DateOnly)
	}
	return item
}

// text returns the first of the named fields that holds a number or some text.
func (f looseFields) text(names ...string) string {
	for _, name := range names {
		switch value := f[name].(type) {
		case float64:
			return strconv.FormatFloat(value, 'f', -1, 64)
		case string:
			if text := strings.TrimSpace(value); text != "" {
				return text
			}
		}
	}
	return ""
}

// says reports whether a field holds that truth value, bare or as a string.
func (f looseFields) says(name string, value bool) bool {
	return f[name] == value || strings.EqualFold(f.text(name), strconv.FormatBool(value))
}

// links reads a list of links, or a single one in its place.
func (f looseFields) links(name string) []answerWords {
	list, isList := f[name].([]any)
	if !isList {
		list = []any{f[name]}
	}
	var links []answerWords
	for _, entry := range list {
		if link := (looseFields{name: entry}).link(name); !link.empty() {
			links = append(links, link)
		}
	}
	return links
}

func (f looseFields) words() answerWords {
	words := numberOrQuote(f.text("sentence", "sentencenumber", "sentenceid", "number"))
	words.quote = cmp.Or(f.text("quote", "sourcequote", "evidence", "text"), words.quote)
	words.messageID = strings.Trim(f.text("messageid"), "<>")
	return words
}

func (f looseFields) link(names ...string) answerWords {
	for _, name := range names {
		if inner := looseFieldsOf(f[name]); inner != nil {
			return inner.words()
		}
		if list, _ := f[name].([]any); len(list) > 0 {
			return looseFields{name: list[0]}.link(name)
		}
	}
	words := numberOrQuote(f.text(names...))
	if words.number < 0 || slices.Contains([]string{"none", "null", "na", "false"}, lettersOf(words.quote)) {
		return answerWords{}
	}
	return words
}

func numberOrQuote(text string) answerWords {
	if number, err := strconv.Atoi(strings.Trim(text, "[]#")); err == nil {
		return answerWords{number: number}
	}
	return answerWords{quote: text}
}
