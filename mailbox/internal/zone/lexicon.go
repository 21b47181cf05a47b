package zone

import (
	"embed"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"t2l/internal/lang/tables"
)

//go:embed markers.txt
var markerFile embed.FS

var markerTables = tables.Load(markerFile)

// markers returns a table of markers.txt, with commas between its entries.
func markers(name string) string { return strings.Join(markerTables.Lines(name), " ") }

// lexicon maps words or phrases, in lower case, to what they mean.
type lexicon[T any] struct {
	meanings map[string]T
	// lengths has a bit for the length of each entry, by its first and last bytes. It turns most words away without hashing.
	lengths [1 << 10]uint64
}

const longestEntry = 63

func endsOf(word string) int { return int(word[0]&31)<<5 | int(word[len(word)-1]&31) }

// with adds a list of entries that are separated by commas.
func (l *lexicon[T]) with(meaning T, list string) *lexicon[T] {
	if l.meanings == nil {
		l.meanings = map[string]T{}
	}
	for _, entry := range phrases(list) {
		l.meanings[entry] = meaning
		l.lengths[endsOf(entry)] |= 1 << len(entry)
	}
	return l
}

// get ignores case, and does not allocate for ASCII.
func (l *lexicon[T]) get(word string) (meaning T) {
	if word == "" || len(word) > longestEntry || word[0]|word[len(word)-1] < utf8.RuneSelf && l.lengths[endsOf(word)]&(1<<len(word)) == 0 {
		return meaning
	}
	var lower [longestEntry]byte
	for i := range len(word) {
		c := word[i]
		if c >= utf8.RuneSelf {
			return l.meanings[strings.ToLower(word)]
		}
		if isUpper(c) {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return l.meanings[string(lower[:len(word)])]
}

func wordSet(list string) *lexicon[bool] { return new(lexicon[bool]).with(true, list) }

func phrases(list string) []string {
	entries := strings.Split(list, ",")
	for i := range entries {
		entries[i] = strings.TrimSpace(entries[i])
	}
	return entries
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// startsWithAny ignores case. The prefixes are in lower case.
func startsWithAny(text string, prefixes []string) bool {
	if text == "" {
		return false
	}
	first := text[0] | ('a' - 'A')
	for _, prefix := range prefixes {
		if (first == prefix[0]|('a'-'A') || text[0] >= utf8.RuneSelf) && hasPrefixFold(text, prefix) {
			return true
		}
	}
	return false
}

// phraseTable finds phrases of at least four bytes at the starts of words, in one pass that ignores ASCII case.
type phraseTable[T any] struct {
	// buckets index entries by a hash of their first four bytes, counted from one.
	buckets [1 << bucketBits]uint8
	entries [][]entry[T]
}

type entry[T any] struct {
	phrase  string
	meaning T
}

const bucketBits = 13

func bucketOf(text string) uint32 {
	const lowerCase, goldenRatio = 0x20202020, 0x9e3779b1
	_ = text[3] // one check, and so one load
	head := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
	return (head | lowerCase) * goldenRatio >> (32 - bucketBits)
}

func (b *phraseTable[T]) with(meaning T, list string) *phraseTable[T] {
	for _, phrase := range phrases(list) {
		bucket := &b.buckets[bucketOf(phrase)]
		if *bucket == 0 {
			b.entries = append(b.entries, nil)
			*bucket = uint8(len(b.entries))
		}
		b.entries[*bucket-1] = append(b.entries[*bucket-1], entry[T]{phrase, meaning})
	}
	return b
}

// in yields the meaning of each phrase in text.
func (b *phraseTable[T]) in(text string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := b.next(text, 0); i >= 0; i = b.next(text, i+1) {
			for _, e := range b.entries[b.buckets[bucketOf(text[i:])]-1] {
				if e.starts(text[i:]) && !yield(e.meaning) {
					return
				}
			}
		}
	}
}

// next returns the first start of a word, from i, whose bucket has entries, or -1.
func (b *phraseTable[T]) next(text string, i int) int {
	for ; i+4 <= len(text); i++ {
		if b.buckets[bucketOf(text[i:i+4])] != 0 && (i == 0 || !isLetter(text[i-1])) {
			return i
		}
	}
	return -1
}

// starts tries the last byte first, since the phrases in a bucket begin alike.
func (e *entry[T]) starts(text string) bool {
	last := len(e.phrase) - 1
	return last < len(text) && (text[last]|0x20 == e.phrase[last]|0x20 || e.phrase[last] >= utf8.RuneSelf) && hasPrefixFold(text, e.phrase)
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func containsFold(text, part string) bool {
	for i := 0; i+len(part) <= len(text); i++ {
		if (text[i]^part[0])&^('a'-'A') == 0 && hasPrefixFold(text[i:], part) {
			return true
		}
	}
	return false
}

func phraseSet(list string) *phraseTable[bool] { return new(phraseTable[bool]).with(true, list) }

// starts reports whether text starts with one of the phrases.
func (b *phraseTable[T]) starts(text string) bool {
	if len(text) < 4 {
		return false
	}
	bucket := b.buckets[bucketOf(text)]
	return bucket != 0 && slices.ContainsFunc(b.entries[bucket-1], func(e entry[T]) bool { return e.starts(text) })
}
