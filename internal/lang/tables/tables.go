// Package tables reads a language's word tables from text files.
//
// A table starts with a heading, "[name]", and runs to the next. A line that starts with "//" is a comment.
// "{name}" stands for the words of another table, and "{name except a b}" for all but those.
package tables

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"t2l/internal/lang/pattern"
)

// Language holds the lines of each table by its name. The files are part of the program,
// so a fault in them, or a name that they lack, panics as the program starts.
type Language map[string][]string

// Load reads every .txt file.
func Load(files fs.FS) Language {
	language := Language{}
	paths, _ := fs.Glob(files, "*.txt") // fails only for a bad pattern
	for _, path := range paths {
		text, err := fs.ReadFile(files, path)
		if err != nil {
			panic(err)
		}
		language.add(path, string(text))
	}
	return language
}

func (l Language) add(path, text string) {
	name := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || strings.HasPrefix(line, "//"):
		case line[0] == '[' && line[len(line)-1] == ']':
			name = line[1 : len(line)-1]
			if l[name] != nil {
				panic(fmt.Sprintf("%s: there is already a table %q", path, name))
			}
		case name == "":
			panic(fmt.Sprintf("%s: %q stands before the first heading", path, line))
		default:
			l[name] = append(l[name], line)
		}
	}
}

// Lines returns a table's lines as they are written.
func (l Language) Lines(name string) []string {
	if l[name] == nil {
		panic(fmt.Sprintf("there is no word table %q", name))
	}
	return l[name]
}

// Text returns a table's words, separated by spaces.
func (l Language) Text(name string) string { return l.expand(strings.Join(l.Lines(name), " "), " ") }

// Meanings reads a table whose lines are "meaning: word word", and returns the meaning of each word.
func (l Language) Meanings(name string) map[string]string {
	meanings := map[string]string{}
	for _, line := range l.Lines(name) {
		meaning, words, found := strings.Cut(line, ": ")
		if !found {
			panic(fmt.Sprintf("table %q: %q has no colon", name, line))
		}
		for word := range strings.FieldsSeq(l.expand(words, " ")) {
			meanings[word] = meaning
		}
	}
	return meanings
}

// Numbers is Meanings for a table whose meanings are whole numbers.
func (l Language) Numbers(name string) map[string]int {
	numbers := map[string]int{}
	for word, meaning := range l.Meanings(name) {
		n, err := strconv.Atoi(meaning)
		if err != nil {
			panic(fmt.Sprintf("table %q: %v", name, err))
		}
		numbers[word] = n
	}
	return numbers
}

// Phrases returns a table that has one pattern a line, written as pattern.NewPhrases describes.
func (l Language) Phrases(name string) pattern.Phrases {
	return pattern.NewPhrases(l.expand(strings.Join(l.Lines(name), "\n"), "|"))
}

// expand replaces each "{name}" with that table's words.
func (l Language) expand(text, separator string) string {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return text
	}
	reference, after, _ := strings.Cut(rest, "}")
	name, except, _ := strings.Cut(reference, " except ")
	leftOut := pattern.NewSet(except)
	words := slices.DeleteFunc(strings.Fields(l.Text(name)), func(word string) bool { return leftOut[word] })
	return before + strings.Join(words, separator) + l.expand(after, separator)
}
