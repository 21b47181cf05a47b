// Package lexicon holds a vector and a class for each of the commoner English words.
// training/vectors.py distils them from pretrained encoders.
package lexicon

import (
	_ "embed"
	"encoding/binary"
	"math"
	"strings"
	"sync"

	"t2l/internal/lang/prose"
)

// Width is the length of a vector. Its first TopicWidth values say what a word is about,
// and the rest how it is used.
const (
	Width      = 128
	TopicWidth = 64
	// TopicLength is the Euclidean length of those first values.
	TopicLength = 8
)

const (
	headerSize = 8
	recordSize = 1 + Width
	scale      = 32
)

// file holds a version and a count as little-endian uint32s, then each word's class and
// signed vector in bytes, and then the words, commonest first, one on a line.
//
//go:embed vectors.bin
var file string

// Entry is a word's place in the lexicon, counted from 1. The zero Entry is an unknown word.
type Entry int32

var entries = sync.OnceValue(func() map[string]Entry {
	count := int(binary.LittleEndian.Uint32([]byte(file[4:headerSize])))
	entries := make(map[string]Entry, count)
	for word := range strings.SplitSeq(file[headerSize+count*recordSize:], "\n") {
		entries[word] = Entry(len(entries) + 1)
	}
	return entries
})

// Exact returns the entry of a word in lower case.
func Exact(word string) Entry { return entries()[word] }

// Nearest is Exact, but falls back on another form of the word.
func Nearest(word string) Entry {
	if entry := Exact(word); entry != 0 || len(word) < 5 {
		return entry
	}
	stem, bare := prose.Stem(word), strings.TrimPrefix(strings.TrimPrefix(word, "re"), "pre")
	for _, form := range [...]string{strings.Replace(word, "is", "iz", 1), strings.TrimSuffix(word, "s"), stem + "e", stem, bare} {
		if entry := Exact(form); entry != 0 {
			return entry
		}
	}
	return 0
}

// Class is shared by words that are used alike. It is 0 for an unknown word.
func (e Entry) Class() byte {
	if e == 0 {
		return 0
	}
	return e.record()[0]
}

// Rarity runs from near 0 for "the" to 1 for an unknown word.
func (e Entry) Rarity() float32 {
	if e == 0 {
		return 1
	}
	return float32(math.Log1p(float64(e)/50) / 7)
}

// AddTo adds weight times the start of the word's vector to sum.
func (e Entry) AddTo(sum []float32, weight float32) {
	if e == 0 {
		return
	}
	vector := e.record()[1:][:len(sum)]
	weight /= scale
	for i := range sum {
		sum[i] += weight * float32(int8(vector[i]))
	}
}

func (e Entry) record() string { return file[headerSize+int(e-1)*recordSize:][:recordSize] }
