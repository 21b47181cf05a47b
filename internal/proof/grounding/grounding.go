// Package grounding holds wording to the rows that it claims to rest on.
//
// Trace and Check compare words, and cannot see a meaning that is changed by rearranging them.
// Restates can, because it allows almost no rearranging. All three refuse some honest wording.
package grounding

import (
	"fmt"
	"slices"
	"time"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// Source is quoted words, and what the mail establishes about them.
type Source struct {
	Text string
	// Written is in the writer's zone, and zero if unknown.
	Written time.Time
	// Days may be named in any usual form.
	Days []time.Time
	// Names are people, firms, addresses and labels that may be mentioned.
	Names []string
}

var (
	negations  = english.Set("negations to keep")
	conditions = english.Set("conditions to keep")
	// obligations lists words that bind somebody. Those on one line stand for each other.
	obligations = []prose.Phrases{
		english.Phrases("words of intending"),
		english.Phrases("words of obliging"),
		english.Phrases("words of agreeing"),
		english.Phrases("words of promising"),
		english.Phrases("words of guaranteeing"),
		english.Phrases("words of owing"),
		english.Phrases("words of paying"),
		english.Phrases("words of conceding"),
	}
)

// Check fails unless text passes Trace, adds no obligation or negation, and keeps every
// negation, condition, limit and hedge of every source. Give it only the sources that text cites.
func Check(text string, sources ...Source) error {
	if err := Trace(text, sources...); err != nil {
		return err
	}
	words := prose.Words(text)
	var all []prose.Word
	for _, source := range sources {
		quoted := prose.Words(source.Text)
		for _, word := range quoted {
			if (negations[word.Text] || conditions[word.Text]) && count(words, word.Text) < count(quoted, word.Text) {
				return fmt.Errorf("it loses the word %q", word.Text)
			}
		}
		all = append(all, quoted...)
	}
	for _, word := range words {
		if negations[word.Text] && count(words, word.Text) > count(all, word.Text) {
			return fmt.Errorf("it adds the word %q", word.Text)
		}
	}
	for _, kind := range obligations {
		if found := kind.Find(words); found != nil && !kind.In(all) {
			return fmt.Errorf("it adds an obligation, with %q", prose.Covering(found).Of(text))
		}
	}
	return nil
}

// Obliges reports whether text has any word that could bind somebody.
func Obliges(text string) bool {
	words := prose.Words(text)
	return slices.ContainsFunc(obligations, func(kind prose.Phrases) bool { return kind.In(words) })
}

func count(words []prose.Word, text string) int {
	n := 0
	for _, word := range words {
		if word.Text == text {
			n++
		}
	}
	return n
}
