// Package english holds every table of English words, in a text file for each topic.
// Package tables describes the files.
package english

import (
	"embed"

	"t2l/internal/lang/prose"
	"t2l/internal/lang/tables"
)

//go:embed *.txt
var files embed.FS

var language = tables.Load(files)

// Phrases returns a table of patterns, one a line.
func Phrases(name string) prose.Phrases { return language.Phrases(name) }

// Set returns a table of single words.
func Set(name string) prose.Set { return language.Set(name) }

// Words returns a table's words in order.
func Words(name string) []string { return language.Words(name) }

// Lines returns a table's lines as they are written.
func Lines(name string) []string { return language.Lines(name) }
