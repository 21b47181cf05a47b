package party

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

const longestName = 6 // words

var legalForms = english.Set("legal forms")

// Name returns what a party calls itself: the capitalised words in its own mail that spell
// its domain. Without any it is the domain, or at a public provider the person.
func Name(a thread.Address, t *thread.Thread) string {
	if a.Email == "" || IsPersonal(a) {
		return cmp.Or(a.Name, a.Email)
	}
	key, want := Key(a), letters(label(a.Email))
	for i := range t.Messages {
		if m := &t.Messages[i]; Key(m.From) == key {
			for _, text := range [...]string{m.Footer, m.OwnText()} {
				if name := spelling(text, want); name != "" && name != m.From.Name {
					return name
				}
			}
		}
	}
	return key
}

func spelling(text, want string) string {
	words := prose.Words(text)
	for i, word := range words {
		first, _ := utf8.DecodeRuneInString(text[word.Start:])
		if !unicode.IsUpper(first) || prose.At(words, i-1) == "@" {
			continue
		}
		if end := spells(words, i, want); end > i {
			if legalForms[prose.At(words, end)] && text[words[end-1].End:words[end].Start] == " " {
				end++
			}
			return strings.TrimSuffix(strings.TrimSuffix(prose.Collapse(prose.Covering(words[i:end]).Of(text)), "'s"), "’s")
		}
	}
	return ""
}

// spells returns the index after the words from words[i] that spell want, or i.
func spells(words []prose.Word, i int, want string) int {
	for j := i; j < len(words) && j < i+longestName; j++ {
		part := letters(words[j].Text)
		if words[j].Text == "&" || words[j].Text == "and" {
			want = strings.TrimPrefix(want, "and")
			continue
		}
		rest, ok := strings.CutPrefix(want, part)
		if !ok || part == "" && words[j].Text != "-" {
			break
		}
		want = rest
		if want == "" {
			return j + 1
		}
	}
	return i
}

// NamedBy reports whether word, in lower case, is how people shorten the name of a's organisation:
// the start of its domain.
func NamedBy(a thread.Address, word string) bool {
	if a.Email == "" || IsPersonal(a) {
		return false
	}
	name, word := label(a.Email), letters(word)
	head, _, _ := strings.Cut(name, "-")
	return word == head || len(word) >= 4 && strings.HasPrefix(letters(name), word)
}

// letters keeps a word's letters and digits, in lower case and without accents.
func letters(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(word))
}
