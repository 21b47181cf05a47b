// Package english holds every table of English words, in a text file for each topic.
// Package tables describes the files.
package english

import (
	"embed"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/pattern"
	"t2l/internal/lang/tables"
)

//go:embed *.txt
var files embed.FS

var language = tables.Load(files)

// Phrases returns a table of patterns, one a line.
func Phrases(name string) pattern.Phrases { return language.Phrases(name) }

// Set returns a table of single words.
func Set(name string) pattern.Set { return pattern.NewSet(Text(name)) }

// Words returns a table's words in order.
func Words(name string) []string { return strings.Fields(Text(name)) }

// Lines returns a table's lines as they are written.
func Lines(name string) []string { return language.Lines(name) }

// Text returns a table's words, separated by spaces.
func Text(name string) string { return language.Text(name) }

// Meanings returns the meaning of each word, from lines such as "pay: paid".
func Meanings(name string) map[string]string { return language.Meanings(name) }

// Numbers returns the value of each word, from lines such as "7: week weeks".
func Numbers(name string) map[string]int { return language.Numbers(name) }

// Months and Weekdays hold the whole and short names, in lower case.
var (
	Months   = calendar(Words("months"), Words("short months"), func(i int) time.Month { return time.Month(i + 1) })
	Weekdays = calendar(Words("weekdays"), Words("short weekdays"), func(i int) time.Weekday { return time.Weekday((i + 1) % 7) })
)

func calendar[T any](names, short []string, value func(i int) T) map[string]T {
	values := map[string]T{}
	for _, word := range slices.Concat(names, short) {
		values[word] = value(slices.IndexFunc(names, func(name string) bool { return name[:3] == word[:3] }))
	}
	return values
}
