// Package tables reads a language's word tables from text files.
//
// A table starts with a heading, "[name]", and runs to the next. A line that starts with "//" is a comment.
// "{name}" stands for the words of another table.
package tables

import (
	"fmt"
	"io/fs"
	"strings"

	"t2l/internal/lang/prose"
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

// Words returns a table's words in order.
func (l Language) Words(name string) []string {
	return strings.Fields(l.expand(strings.Join(l.Lines(name), " "), " "))
}

// Set returns a table's words as a set.
func (l Language) Set(name string) prose.Set {
	return prose.NewSet(l.expand(strings.Join(l.Lines(name), " "), " "))
}

// Phrases returns a table that has one pattern a line, written as prose.NewPhrases describes.
func (l Language) Phrases(name string) prose.Phrases {
	return prose.NewPhrases(l.expand(strings.Join(l.Lines(name), "\n"), "|"))
}

// expand replaces each "{name}" with that table's words.
func (l Language) expand(text, separator string) string {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return text
	}
	name, after, _ := strings.Cut(rest, "}")
	return before + strings.Join(l.Words(name), separator) + l.expand(after, separator)
}
