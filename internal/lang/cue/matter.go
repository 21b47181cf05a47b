package cue

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// Matter is what words are about, read strictly enough to compare words from different threads.
type Matter struct {
	// Things are stems. Heads are those that the words are about: in "the tank certificates for the dairy", the certificates.
	Things, Heads []string
}

var (
	noSubjects    = stemsOf(english.Words("no subjects"))
	thingPronouns = english.Set("pronouns for things")
)

func stemsOf(words []string) prose.Set {
	stems := prose.Set{}
	for _, word := range words {
		stems[prose.Stem(word)] = true
	}
	return stems
}

// MatterOf leaves out the given names, and words that any deal has.
func MatterOf(words []prose.Word, names prose.Set) Matter {
	things := slices.DeleteFunc(TopicOf(words, names).Things, func(stem string) bool {
		return noSubjects[stem] || strings.ContainsFunc(stem, unicode.IsDigit)
	})
	isThing := func(i int) bool { return slices.Contains(things, prose.Stem(prose.At(words, i))) }
	var heads []string
	verb := Verb(words)
	for i, word := range words {
		// "The price for the website" is about the website, whatever came before.
		if word.Text == "for" && heads != nil && deeds[prose.Stem(prose.At(words, i-1))] != "price" {
			break
		}
		next := prose.At(words, i+1)
		describes := isThing(i+1) && !strings.HasSuffix(word.Text, "s") && !strings.HasSuffix(next, "ed") && !strings.HasSuffix(next, "ly")
		if stem := prose.Stem(word.Text); isThing(i) && !describes && stem != verb {
			heads = append(heads, stem)
		}
	}
	return Matter{things, union(heads, nil)}
}

// With returns both as one.
func (m Matter) With(other Matter) Matter {
	return Matter{union(m.Things, other.Things), union(m.Heads, other.Heads)}
}

// Is reports that each names what the other is about.
func (m Matter) Is(other Matter) bool {
	return common(m.Heads, other.Things) > 0 && common(other.Heads, m.Things) > 0
}

// Shared counts the things in both.
func (m Matter) Shared(other Matter) int { return common(m.Things, other.Things) }

// HasPronoun reports words that leave their subject to those before them.
func HasPronoun(words []prose.Word) bool {
	return slices.ContainsFunc(words, func(word prose.Word) bool { return thingPronouns[word.Text] })
}

var movesFrom = english.Phrases("moves from")

// MovesFrom reports "move the delivery from" and its kin.
func MovesFrom(words []prose.Word) bool {
	return movesFrom.In(words) && opening(supposes, words) == nil
}

var recollections = english.Phrases("recollections")

// Recalls reports "I know I said" and its kin.
func Recalls(words []prose.Word) bool { return recollections.In(words) && prose.At(words, 0) != "as" }

// Marks tell one dealing from another like it. Each kind, such as "order" or "phase", has its sorted values.
type Marks map[string][]string

// The kinds of mark that are no word of the mail.
const (
	MonthMark    = "month"
	OccasionMark = "occasion"
)

var (
	documentKinds  = english.Meanings("references")
	beforeNumber   = english.Set("before a reference number")
	stages         = english.Set("stages")
	ordinals       = english.Numbers("numbers of stages")
	recurring      = english.Set("recurring things")
	otherOccasions = english.Set("other occasions")
)

// IsReference reports a kind of mark whose values are numbers of documents.
func IsReference(kind string) bool { return documentKinds[kind] == kind }

// MarksIn finds "PO 7714", "phase 2", "the April order" and "next month's order".
func MarksIn(words []prose.Word, written time.Time) Marks {
	marks := Marks{}
	add := func(kind, value string) { marks[kind] = union(marks[kind], []string{value}) }
	at := func(i int) string { return strings.TrimSuffix(prose.At(words, i), "'s") }
	for i, word := range words {
		if kind, number := referenceAt(words, i); kind != "" {
			add(kind, number)
		}
		if stages[word.Text] {
			after, err := strconv.Atoi(at(i + 1))
			switch {
			case err == nil && !dayWords[at(i+2)]:
				add(word.Text, strconv.Itoa(after))
			case ordinals[at(i+1)] > 0:
				add(word.Text, strconv.Itoa(ordinals[at(i+1)]))
			case ordinals[at(i-1)] > 0:
				add(word.Text, strconv.Itoa(ordinals[at(i-1)]))
			}
		}
		if !recurring[word.Text] {
			continue
		}
		// One word may stand between, as in "the April flour order".
		for _, j := range []int{i - 1, i - 2, i - 3} {
			month, isMonth := english.Months[at(j)]
			switch {
			case isMonth && at(j) != "may" && j > i-3 && !strings.ContainsFunc(at(j-1)+at(j+1), unicode.IsDigit):
				add(MonthMark, month.String())
			case at(j) == "next" && at(j+1) == "month":
				add(MonthMark, (written.Month()%12 + 1).String())
			case otherOccasions[at(j)] && j == i-1 && !noSubjects[prose.Stem(at(i+1))]:
				add(OccasionMark, "other")
			}
		}
	}
	return marks
}

const shortestReference = 3 // digits

// referenceAt reads the number of "PO7714", "order no. 7714" or "quote Q-2291", and not that of "we will order 500".
func referenceAt(words []prose.Word, i int) (kind, number string) {
	text := words[i].Text
	number = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	if len(number) < shortestReference || strings.ContainsAny(number, ",.") {
		return "", ""
	}
	if kind := documentKinds[strings.Trim(strings.TrimSuffix(text, number), "-/#")]; kind != "" {
		return kind, number
	}
	for j := i - 1; j >= max(0, i-4); j-- {
		before := words[j]
		switch verb := prose.At(words, j-1); {
		case documentKinds[before.Text] != "" && (verb == "will" || verb == "to" && before.Text != "po" || verb == "we"):
			return "", ""
		case documentKinds[before.Text] != "":
			return documentKinds[before.Text], number
		case currencies[before.Text], !before.IsMark() && !beforeNumber[before.Text] && prose.At(words, j+1) != "-":
			return "", ""
		}
	}
	return "", ""
}

// Over returns the marks, with those of wider words for each kind that they lack.
func (m Marks) Over(wider Marks) Marks {
	both := Marks{}
	for _, marks := range []Marks{wider, m} {
		for kind, values := range marks {
			both[kind] = values
		}
	}
	return both
}

// Conflict reports a kind that both have, with no value in common.
func (m Marks) Conflict(other Marks) bool {
	for kind, values := range m {
		if other[kind] != nil && common(values, other[kind]) == 0 {
			return true
		}
	}
	return false
}

// SameReference reports that both name one document, and no second of its kind.
func (m Marks) SameReference(other Marks) bool {
	for kind, values := range m {
		if IsReference(kind) && len(values) == 1 && slices.Equal(values, other[kind]) {
			return true
		}
	}
	return false
}

// GoBeyond reports a later stage or another occasion, of which the other knows nothing.
func (m Marks) GoBeyond(other Marks) bool {
	for kind, values := range m {
		if other[kind] == nil && (kind == OccasionMark || stages[kind] && !slices.Contains(values, "1")) {
			return true
		}
	}
	return false
}
