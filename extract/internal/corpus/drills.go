package corpus

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/prose"
)

// Drills makes labelled sentences from patterns. The same actions turn up under every status,
// which teaches a model that the wording around them is what decides.
type Drills struct {
	// sections lists each section as many times as its weight.
	sections []string
	patterns map[string][]string
}

// Drill is a sentence and its label.
type Drill struct {
	Text   string
	Status candidate.Status
	// Tags are the words between the status and the weight in the name of its section.
	Tags []string
}

var (
	slot       = regexp.MustCompile(`<[A-Za-z][A-Za-z ]*>`)
	choice     = regexp.MustCompile(`\[[^\[\]]*\]`)
	looseMarks = strings.NewReplacer(" .", ".", " ,", ",", " ?", "?", " '", "'")
)

// LoadDrills reads a file of patterns.
func LoadDrills(path string) (*Drills, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	d := &Drills{patterns: map[string][]string{}}
	for _, section := range strings.Split(string(text), "\n== ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		name := lines[0]
		d.patterns[name] = lines[1:]
		if weight, err := strconv.Atoi(name[strings.LastIndexByte(name, ' ')+1:]); err == nil {
			d.sections = append(d.sections, slices.Repeat([]string{name}, weight)...)
		}
	}
	for _, name := range slot.FindAllString(string(text), -1) {
		if len(d.patterns[name]) == 0 {
			return nil, fmt.Errorf("%s has no patterns for %s", path, name)
		}
	}
	return d, nil
}

// Draw returns a sentence at random.
func (d *Drills) Draw(random *rand.Rand) Drill {
	pick := func(options []string) string { return options[random.IntN(len(options))] }
	section := pick(d.sections)
	text := pick(d.patterns[section])
	for before := ""; text != before; {
		before = text
		text = choice.ReplaceAllStringFunc(text, func(options string) string { return pick(strings.Split(options[1:len(options)-1], "|")) })
		text = slot.ReplaceAllStringFunc(text, func(name string) string { return pick(d.patterns[name]) })
	}
	text = looseMarks.Replace(prose.Collapse(text))
	if 'a' <= text[0] && text[0] <= 'z' {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	words := strings.Fields(section)
	return Drill{text, candidate.Status(words[0]), words[1 : len(words)-1]}
}
