package main

import (
	"fmt"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"t2l/extract/internal/corpus"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

var (
	comment = regexp.MustCompile(`(?m)(^\t+// .*\n){2,}`)
	// mayPromise finds the comments that could be read as a promise or a request.
	mayPromise = regexp.MustCompile(`(?i)\b(i|we)('ll| will| shall| may| might| could| should)\b|going to|please|todo|let's`)
)

// loadBackground makes threads of the longer comments inside the functions of Go's standard library. They are
// prose by many people that promises nothing, and everyone who can run the trainer has them. Without
// such text, a model that knows only mail full of promises sees one in anything unfamiliar.
func loadBackground() ([]*corpus.Thread, error) {
	var paragraphs []string
	root := filepath.Join(build.Default.GOROOT, "src")
	for _, pattern := range []string{"*/*.go", "*/*/*.go", "cmd/go/internal/*/*.go"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern)) // Only a bad pattern is an error.
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			for _, lines := range comment.FindAllString(string(source), 12) {
				if text := prose.Collapse(strings.ReplaceAll(lines, "// ", "")); len(text) < 400 && !mayPromise.MatchString(text) {
					paragraphs = append(paragraphs, text)
				}
			}
		}
	}
	if len(paragraphs) == 0 {
		return nil, fmt.Errorf("%s holds no Go source: set GOROOT", root)
	}
	return exchanges(paragraphs, seeded(0)), nil
}

// borrowed gives, for some of the drills' slots, the phrases in the background that can fill them.
var borrowed = map[string]*regexp.Regexp{
	"<do>":    regexp.MustCompile(`\b(?:need|want|have|try) to ([a-z]+ (?:the|a|an|this|it|all)\b[a-z ]{0,50})[,.]`),
	"<thing>": regexp.MustCompile(`\b(?:in|of|to|for|from|with) ((?:the|a) [a-z]+(?: [a-z]+){0,2})[,.]`),
	"<fact>":  regexp.MustCompile(`\b(?:because|since|Note that) ((?:the|it|this|there) [a-z ]{15,80})[,.]`),
}

// lendPhrases puts the background's words into drills of every status.
// Otherwise the model would learn that nothing technical is ever promised.
func lendPhrases(background []*corpus.Thread, drills *corpus.Drills) {
	for slot, pattern := range borrowed {
		var phrases []string
		for _, t := range background {
			for _, message := range t.Messages {
				for _, match := range pattern.FindAllStringSubmatch(message.OwnText(), -1) {
					phrases = append(phrases, match[1])
				}
			}
		}
		drills.Mix(slot, phrases)
	}
}

// exchanges strings paragraphs together at random, as threads between two people.
func exchanges(paragraphs []string, random *rand.Rand) []*corpus.Thread {
	const mostTurns, mostParagraphs = 4, 4
	people := [...]thread.Address{{Email: "ann@one.example"}, {Email: "bob@two.example"}}
	shuffle(paragraphs, random)
	var threads []*corpus.Thread
	for len(paragraphs) >= mostTurns*mostParagraphs {
		t := &corpus.Thread{}
		for turn := range 1 + random.IntN(mostTurns) {
			size := 1 + random.IntN(mostParagraphs)
			own := []thread.Passage{{Text: strings.Join(paragraphs[:size], "\n\n")}}
			t.Messages = append(t.Messages, thread.Message{ID: fmt.Sprint(turn), From: people[turn%2], Date: drillDay, Own: own})
			paragraphs = paragraphs[size:]
		}
		threads = append(threads, t)
	}
	return threads
}
