package prose

import (
	"index/suffixarray"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/pattern"
)

// Collapse turns each run of white space into one space, and trims the ends.
func Collapse(text string) string {
	return strings.Join(strings.FieldsFunc(text, isBlank), " ")
}

// Normalise removes the differences that quote matching forgives: white space, and
// the styles of quote marks and dashes.
func Normalise(text string) string {
	normal, _ := normalise(text, false)
	return normal
}

// Index finds quotes in one text.
type Index struct {
	normal string
	// offsets maps each byte of normal, and its end, to a position in text.
	offsets []int32
	// suffixes is made for a long text, in which there may be as many quotes to find as sentences.
	suffixes func() *suffixarray.Index
}

// longText is the size, in bytes, from which sorting a text's suffixes pays.
const longText = 16 << 10

// NewIndex prepares text for Find.
func NewIndex(text string) Index {
	normal, offsets := normalise(text, true)
	return Index{normal, offsets, sync.OnceValue(func() *suffixarray.Index { return suffixarray.New([]byte(normal)) })}
}

// next returns a function that gives the first place of quote from a position on, or -1.
func (x Index) next(quote string) func(from int) int {
	// A quote that stands in more places than this is soon found by reading on.
	const rare = 20
	if len(x.normal) >= longText {
		if starts := x.suffixes().Lookup([]byte(quote), rare+1); len(starts) <= rare {
			slices.Sort(starts)
			return func(from int) int {
				i, _ := slices.BinarySearch(starts, from)
				return append(starts, -1)[i]
			}
		}
	}
	return func(from int) int {
		if i := strings.Index(x.normal[from:], quote); i >= 0 {
			return from + i
		}
		return -1
	}
}

// Find returns up to limit places where quote stands in the text, starting at the start of a word.
func (x Index) Find(quote string, limit int) []Span {
	quote = Normalise(quote)
	first, _ := utf8.DecodeRuneInString(quote)
	var places []Span
	next := x.next(quote)
	for from := 0; quote != "" && len(places) < limit; {
		start := next(from)
		if start < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(x.normal[:start])
		if pattern.IsWordRune(first) && pattern.IsWordRune(before) {
			from = start + 1
			continue
		}
		from = start + len(quote)
		places = append(places, Span{Start: int(x.offsets[start]), End: int(x.offsets[from])})
	}
	return places
}

func normalise(text string, mapped bool) (string, []int32) {
	out := make([]byte, 0, len(text))
	var offsets []int32
	if mapped {
		offsets = make([]int32, 0, len(text)+1)
	}
	emit := func(r rune, at int) {
		out = utf8.AppendRune(out, r)
		for mapped && len(offsets) < len(out) {
			offsets = append(offsets, int32(at))
		}
	}
	end := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isBlank(r) {
			if end < i && len(out) > 0 {
				emit(' ', end)
			}
			r = plainMark(r)
			if r == '"' {
				r = '\''
			}
			// "--" is a typist's dash.
			if r != '-' || len(out) == 0 || out[len(out)-1] != '-' {
				emit(r, i)
			}
			end = i + size
		}
		i += size
	}
	if mapped {
		offsets = append(offsets, int32(end))
	}
	return string(out), offsets
}

func plainMark(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', '′', '´', '`', 'ʼ', '‹', '›':
		return '\''
	case '“', '”', '„', '‟', '″', '«', '»':
		return '"'
	case '‐', '‑', '‒', '–', '—', '―', '−':
		return '-'
	}
	return r
}

func isBlank(r rune) bool {
	return r == ' ' || (r < ' ' || r >= utf8.RuneSelf) && (unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff')
}
