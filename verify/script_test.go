package verify_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"t2l/candidate"
	"t2l/mailbox/thread"
	"t2l/verify"
)

var marked = regexp.MustCompile(`\{(\w+) ([a-z-]+)((?: [a-z]+(?:=[\w,]+)?)*)\|([^{}]+)\}`)

// script makes a thread and an engine's claims from messages whose candidates are marked as
// {ID STATUS LINKS|words}. A line that starts with "> " is quoted above an inline answer.
func script(messages ...thread.Message) (*thread.Thread, []candidate.Candidate) {
	var claims []candidate.Candidate
	messages = slices.Clone(messages)
	words := map[string]*candidate.Words{}
	for i := range messages {
		for _, match := range marked.FindAllStringSubmatch(messages[i].Own[0].Text, -1) {
			words[match[1]] = &candidate.Words{MessageID: fmt.Sprint("m", i+1), Quote: match[4]}
		}
	}
	for i := range messages {
		text := messages[i].Own[0].Text
		for _, match := range marked.FindAllStringSubmatch(text, -1) {
			if status := candidate.Status(match[2]); status.Valid() {
				c := candidate.Candidate{ID: match[1], MessageID: words[match[1]].MessageID, Status: status, Quote: match[4]}
				claims = append(claims, withLinks(c, strings.Fields(match[3]), words)...)
			}
		}
		messages[i].Own = nil
		for n, part := range strings.Split("\n"+marked.ReplaceAllString(text, "$4"), "\n> ") {
			passage := thread.Passage{Text: strings.TrimSpace(part)}
			if n > 0 {
				passage.Answers, passage.Text, _ = strings.Cut(part, "\n")
			}
			if passage.Text != "" {
				messages[i].Own = append(messages[i].Own, passage)
			}
		}
	}
	return mail(messages...), claims
}

func withLinks(c candidate.Candidate, links []string, words map[string]*candidate.Words) []candidate.Candidate {
	accepted := []string{""}
	for _, link := range links {
		switch kind, value, _ := strings.Cut(link, "="); kind {
		case "accepts":
			accepted = strings.Split(value, ",")
		case "by":
			c.ReplacedBy = value
		case "withdrawn":
			c.Withdrawn = words[value]
		case "done":
			c.Done = words[value]
		case "objected":
			c.Objected = words[value]
		case "minor":
			c.Minor = true
		case "doubt":
			c.Doubt = "unsure"
		}
	}
	var claims []candidate.Candidate
	for _, c.Accepts = range accepted {
		claims = append(claims, c)
	}
	return claims
}

func checkScript(messages ...thread.Message) *verify.Report {
	t, claims := script(messages...)
	return check(t, claims...)
}

// told writes a term on one line: its qualities, and then each step's kind and words.
func told(term verify.Term) string {
	var parts []string
	for quality, holds := range map[string]bool{"agreed": term.Agreed, "disputed": term.Disputed, "held": term.Held, "in doubt": term.InDoubt} {
		if holds {
			parts = append(parts, quality)
		}
	}
	slices.Sort(parts)
	line := "[" + strings.Join(strings.Fields(strings.Join(append(parts, term.Due), " ")), " ") + "]"
	for _, step := range term.Steps {
		line += fmt.Sprintf(" %s: %s", step.Kind, step.Text)
	}
	return line
}

func wantTerms(t *testing.T, terms []verify.Term, want ...string) {
	t.Helper()
	var got []string
	for _, term := range terms {
		got = append(got, told(term))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func termsOf(t *testing.T, report *verify.Report) []verify.Term {
	t.Helper()
	return briefOf(t, report, verify.Decisions{}).Terms()
}

// accepted returns the words that the ticked rows accept.
func accepted(report *verify.Report) []string {
	var quotes []string
	for _, term := range report.Terms() {
		for i, step := range term.Steps {
			if step.Kind == verify.StepAcceptance {
				quotes = append(quotes, term.Steps[i-1].Text)
			}
		}
	}
	return quotes
}

func to(m thread.Message, people ...thread.Address) thread.Message {
	m.To = people
	return m
}
