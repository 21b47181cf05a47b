package lettertext

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
)

// Item is an item's paragraph, cut into its parts.
type Item struct {
	Heading string
	Steps   []Step
	// Remarks is all that follows the last step.
	Remarks string
}

// Step is a quotation, or a reference to the item that prints it, with the words that introduce either.
type Step struct {
	Lead, Words string
	// See is the number of the item that is referred to.
	See string
}

var (
	reference = regexp.MustCompile(`(?:\(see|\bin) (?:item|point) (\w+)\)?\.`)
	// Where somebody has straightened the quote marks, a quotation still follows a colon.
	straightQuotation = regexp.MustCompile(`: "(.*?(?:[.?!…]["'’)]*"|"\.))( |$)`)
)

// Split cuts an item's paragraph at its quote marks, as a reader does.
func (l *Letter) Split(line Line) (Item, error) {
	text := prose.Collapse(line.Text)
	end := headingEnd(text, line.Heading)
	item, rest := Item{Heading: text[:end]}, text[end:]
	if !strings.ContainsAny(rest, "“”") {
		rest = straightQuotation.ReplaceAllStringFunc(rest, func(match string) string {
			closing := strings.LastIndex(match, `"`)
			return ": “" + match[len(`: "`):closing] + "”" + match[closing+1:]
		})
	}
	for _, q := range l.Record.Quotations[line.Of-1:][:line.Steps] {
		var step Step
		if q.PrintedAt > 0 {
			at := reference.FindStringSubmatchIndex(rest)
			if at == nil {
				return item, errors.New("a reference to another item is missing")
			}
			step, rest = Step{Lead: rest[:at[0]], See: rest[at[2]:at[3]]}, rest[at[1]:]
		} else {
			lead, quoted, _ := strings.Cut(rest, "“")
			words, after, closed := strings.Cut(quoted, "”")
			if !closed {
				return item, errors.New("a quotation is missing")
			}
			step, rest = Step{Lead: strings.TrimSuffix(strings.TrimSpace(lead), ":"), Words: words}, strings.TrimPrefix(after, ".")
		}
		step.Lead = strings.TrimSpace(step.Lead)
		item.Steps = append(item.Steps, step)
	}
	item.Remarks = strings.TrimSpace(rest)
	return item, nil
}

// headingEnd returns the offset after length characters that are not white space.
func headingEnd(text string, length int) int {
	for at, r := range text {
		if length == 0 {
			return at
		}
		if !unicode.IsSpace(r) {
			length--
		}
	}
	return len(text)
}

// Showing is one printing of a quotation.
type Showing struct {
	// Quotation is an index into the record's.
	Quotation    int
	Place, Words string
	// Lead is what introduces the words, and so says when they were written.
	Lead string
}

// Showings returns each printing of a quotation among lines, in order.
func (l *Letter) Showings(lines []Line) []Showing {
	var showings []Showing
	for at, line := range lines {
		switch {
		case line.Edit == Added || line.Edit == Removed:
		case line.Role == evidence.Quote:
			showings = append(showings, Showing{line.Of - 1, line.Place, unquoted(line.Text), l.dateCell(lines[:at])})
		case line.Role == evidence.Item:
			// What stands before a fault is still shown.
			item, _ := l.Split(line)
			for i, step := range item.Steps {
				if step.Words != "" {
					showings = append(showings, Showing{line.Of - 1 + i, line.Place, step.Words, step.Lead})
				}
			}
		}
	}
	return showings
}

// dateCell returns the date of a chronology's row, given the lines before its words.
func (l *Letter) dateCell(before []Line) string {
	const back = 3 // when, who and what
	if l.Record.Kind != evidence.Chronology || len(before) < back {
		return ""
	}
	return before[len(before)-back].Text
}

func unquoted(text string) string {
	text = prose.Collapse(text)
	for _, marks := range [...][2]string{{"“", "”"}, {`"`, `"`}} {
		if inner, opens := strings.CutPrefix(text, marks[0]); opens {
			return strings.TrimSuffix(inner, marks[1])
		}
	}
	return text
}
