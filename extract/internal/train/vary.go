package main

import (
	"math/rand/v2"
	"regexp"
	"strings"

	"t2l/extract/internal/corpus"
)

var (
	sentenceBreak = regexp.MustCompile(`([a-z0-9])\.(\}?) (\{[^|]*\|)?([A-Z]\w*)`)
	joiners       = []string{", and ", ", and ", " and ", ", but ", "; ", ", ", " - ", ", so "}
	finalStop     = regexp.MustCompile(`(?m)\.(\}?)$`)
	sloppy        = strings.NewReplacer("n't", "nt", "I'm", "im", " please", " pls", " you ", " u ")
)

// vary rewrites an invented thread at random, in ways that keep its labels true.
func vary(t *corpus.Thread, random *rand.Rand) *corpus.Thread {
	source := runOn(t.Source, random)
	if random.Float32() < 0.1 {
		source = finalStop.ReplaceAllString(source, "$1")
	}
	if random.Float32() < 0.05 {
		source = strings.ToLower(sloppy.Replace(source))
	}
	parsed, err := corpus.Parse(t.ID, source)
	if err != nil {
		return t
	}
	return parsed[0]
}

// runOn joins some sentences to the next, which teaches where to cut and what to pass over.
func runOn(source string, random *rand.Rand) string {
	return sentenceBreak.ReplaceAllStringFunc(source, func(text string) string {
		if random.Float32() > 0.15 {
			return text
		}
		parts := sentenceBreak.FindStringSubmatch(text)
		opener := parts[4]
		if opener != "I" {
			opener = strings.ToLower(opener)
		}
		return parts[1] + parts[2] + joiners[random.IntN(len(joiners))] + parts[3] + opener
	})
}
