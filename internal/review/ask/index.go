package ask

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/review/commitments"
	"t2l/mailbox/thread"
)

// IndexVersion rises whenever IndexWords would give other words for the same mail.
const IndexVersion = 1

const (
	longestIndexed = 40 // bytes of a word
	// mostIndexed keeps a thread's words within the megabyte that PostgreSQL allows.
	mostIndexed = 20_000
)

// IndexWords returns, sorted, the words and stems of a thread's subjects, people, own words, footers and attachments.
func IndexWords(t *thread.Thread) []string {
	words := prose.Set{}
	add := func(word string) {
		if word := indexWord(word); word != "" && len(words) < mostIndexed {
			words[word] = true
		}
	}
	texts, attached := []string{t.Subject}, []string{}
	for _, m := range t.Turns() {
		texts = append(texts, m.Subject, m.OwnText(), m.Footer)
		for _, person := range party.Everyone(m) {
			local, domain, _ := strings.Cut(person.Email, "@")
			texts = append(texts, person.Name, local, domain)
			add(local)
			add(domain)
		}
		for _, file := range m.Attachments {
			texts = append(texts, spacedName(file.Name))
		}
		for _, page := range m.AttachedPages() {
			attached = append(attached, page.Text)
		}
	}
	for _, text := range append(texts, attached...) {
		for _, word := range plainWords(text) {
			add(word)
		}
		for _, stem := range slices.Sorted(maps.Keys(stemsOf(text))) {
			add(stem)
		}
	}
	return slices.Sorted(maps.Keys(words))
}

func isApart(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func plainWords(text string) []string { return strings.FieldsFunc(commitments.Fold(text), isApart) }

// indexWord keeps the letters and digits of a folded word.
func indexWord(word string) string {
	if strings.ContainsFunc(word, isApart) {
		word = strings.Join(strings.FieldsFunc(word, isApart), "")
	}
	return strings.ToValidUTF8(word[:min(len(word), longestIndexed)], "")
}

// Index returns the places, in some list, of the threads whose IndexWords have any of the words.
// A word that ends in "*" is the start of one.
type Index func(words []string) ([]int, error)

func (index Index) holding(start string, stems ...string) ([]int, error) {
	var words []string
	for _, stem := range stems {
		words = append(words, indexWord(stem))
	}
	if start := indexWord(start); start != "" {
		words = append(words, start+"*")
	}
	return index(slices.DeleteFunc(words, func(word string) bool { return word == "" }))
}

// Typed returns the threads that hold something typed into a search box, which may be only the start of a word.
func (index Index) Typed(typed string) (places []int, err error) {
	parts := plainWords(typed)
	counts := map[int]int{}
	for _, part := range parts {
		held, err := index.holding(part, stem(part), stem(strings.Join(parts, "")))
		if err != nil {
			return nil, err
		}
		for _, place := range held {
			counts[place]++
			if counts[place] == len(parts) {
				places = append(places, place)
			}
		}
	}
	return places, nil
}

// MostRead is how many threads are read for one question.
const MostRead = 20

// Likeliest returns the places of the threads to read for a question: those with most of its rarest words, and of equals
// the first. headings holds each thread's subject and senders, folded. more counts those left out that fit as well as the best.
func (q Question) Likeliest(headings []string, index Index) (places []int, more int, err error) {
	scores, names := make([]float64, len(headings)), make([]int, len(headings))
	proper := 0
	for _, t := range q.terms {
		levels, err := t.levels(index)
		if err != nil {
			return nil, 0, err
		}
		weight := either(t.isCommon(), 0.5, 1) * math.Log(1+float64(len(headings))/float64(len(levels)+1))
		for place, level := range levels {
			scores[place] += weight * level * either(strings.Contains(headings[place], t.word), 1.25, 1)
			if t.proper {
				names[place]++
			}
		}
		if t.proper {
			proper++
		}
	}
	anyMayDo := len(q.terms) == 0 || slices.ContainsFunc(q.terms, term.hasManyForms)
	for place, score := range scores {
		if names[place] == proper && (score > 0 || anyMayDo) {
			places = append(places, place)
		}
	}
	if len(places) <= MostRead {
		return places, 0, nil
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	best := scores[places[0]]
	for _, place := range places[MostRead:] {
		if scores[place] >= rivalThread*best {
			more++
		}
	}
	return slices.DeleteFunc(places[:MostRead], func(place int) bool { return scores[place] < leastCoverage*best }), more, nil
}

// levels says how strongly each thread holds the term.
func (t term) levels(index Index) (map[int]float64, error) {
	const shortestStart = 4 // as of a firm's domain
	start := ""
	if t.proper || len(t.word) >= shortestStart {
		start = strings.TrimSuffix(t.word, "s")
	}
	alike, err := index.holding("", synonyms[t.stem]...)
	if err != nil {
		return nil, err
	}
	same, err := index.holding(start, t.stem)
	levels := map[int]float64{}
	for _, place := range alike {
		levels[place] = asSynonym
	}
	for _, place := range same {
		levels[place] = 1
	}
	return levels, err
}

// hasManyForms reports a sum, a figure or a day, which can be written in too many ways to rule a thread out.
func (t term) hasManyForms() bool {
	return t.isSum || calendar[t.word] || unicode.IsDigit(rune(t.word[0]))
}
