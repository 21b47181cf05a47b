package zone

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"t2l/internal/lang/octet"
)

// Texts are compared by their letters and digits alone, in lower case,
// so that wrapping, quote marks and punctuation make no difference.

// folded maps each byte to itself in lower case, or to zero if it does not count.
var folded = func() (table [256]byte) {
	for i := range table {
		switch c := byte(i); {
		case isUpper(c):
			table[i] = c + 'a' - 'A'
		case isLower(c) || isDigit(c) || c >= 0x80:
			table[i] = c
		}
	}
	return table
}()

// counted is one for each byte that counts.
var counted = func() (table [256]uint8) {
	for i, c := range folded {
		table[i] = min(c, 1)
	}
	return table
}()

func appendLetters(letters []byte, text string) []byte {
	start := len(letters)
	letters = slices.Grow(letters, len(text))
	out, n, all := letters[start:start+len(text)], 0, byte(0)
	for i := range len(text) {
		c := text[i]
		out[n] = folded[c]
		n += int(counted[c]) // spares a branch that cannot be predicted
		all |= c
	}
	if all >= 0x80 {
		n = dropWidePunctuation(out[:n])
	}
	return letters[:start+n]
}

// dropWidePunctuation removes, in place, the blocks of punctuation and symbols in UTF-8. It returns the new length.
func dropWidePunctuation(letters []byte) int {
	n := 0
	for i := 0; i < len(letters); i++ {
		switch c := letters[i]; {
		case c == 0xc2, c == 0xe2:
			r, size := utf8.DecodeRune(letters[i:])
			if digit := plainDigit(r); digit != 0 {
				letters[n] = digit
				n++
			}
			i += size - 1
		case c == 0xef, c == 0xe3 && i+1 < len(letters) && letters[i+1] == 0x80:
			i += 2
		default:
			letters[n] = c
			n++
		}
	}
	return n
}

// plainDigit returns what the plain version of a mail has for a raised or lowered digit, and zero for any other character.
func plainDigit(r rune) byte {
	switch {
	case r == '¹':
		return '1'
	case r == '²', r == '³', r == '⁰', '⁴' <= r && r <= '⁹', '₀' <= r && r <= '₉':
		return '0' + byte(r&0xf)
	}
	return 0
}

func commonPrefix(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for ; n+8 <= limit; n += 8 {
		if diff := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); diff != 0 {
			return n + bits.TrailingZeros64(diff)/8
		}
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

var (
	linkStarts   = phrases(`http://, https://, mailto:, tel:, cid:, file:`)
	placeholders = phrases(`image:, image0, image., image removed, snip, ...`)
)

// withoutLinks blanks what clients add and rewrite when they quote: link targets and the names of images and files.
// The result is as long as text.
func withoutLinks(text string) string {
	var masked []byte
	for i := nextLink(text, 0); i < len(text); i = nextLink(text, i+1) {
		for end := i + linkLength(text[i:]); i < end; i++ {
			if masked == nil {
				masked = []byte(text)
			}
			masked[i] = ' '
		}
	}
	if masked == nil {
		return text
	}
	return string(masked)
}

// nextLink returns the first place from i where a link may start, or else the end of text.
func nextLink(text string, i int) int {
	for ; i+octet.Size < len(text); i += octet.Size {
		o, next := octet.At(text, i), octet.At(text, i+1)
		if starts := o.Equal('<') | o.Equal('[') | o.Equal('h')&next.Equal('t'); starts != 0 {
			return i + starts.First()
		}
	}
	for i < len(text) && text[i] != '<' && text[i] != '[' && !strings.HasPrefix(text[i:], "ht") {
		i++
	}
	return i
}

// linkLength measures the link or placeholder at the start of text.
func linkLength(text string) int {
	switch text[0] {
	case 'h':
		if !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") {
			return 0
		}
	case '<', '[':
		inner := text[1:min(len(text), widestWrap)]
		end := strings.IndexAny(inner, ">]")
		file := strings.HasPrefix(inner, "<")
		if end >= 0 && (file || startsWithAny(inner, placeholders) || strings.Contains(inner[:end], "@") && !strings.Contains(inner[:end], " ")) {
			return end + 1
		}
		if !startsWithAny(inner, linkStarts) {
			return 0
		}
	default:
		return 0
	}
	if end := strings.IndexAny(text, " \t>]"); end >= 0 {
		return len(strings.TrimRight(text[:end], ".,?!"))
	}
	return len(strings.TrimRight(text, ".,?!"))
}

var endsPiece = [256]bool{'[': true, ']': true, '.': true, '?': true, '!': true, 0xe3: true, 0xef: true}

// pieceEnd returns the length of the first piece of text. A piece is a sentence, a list marker
// or something in square brackets, or as much of one as the line holds.
func pieceEnd(text string, startsLine bool) int {
	if marker := markerLength(text); marker > 0 && startsLine {
		return marker
	}
	for i := 0; i < len(text); i++ {
		if !endsPiece[text[i]] {
			continue
		}
		switch text[i] {
		case '[':
			if trimStart(text[:i]) != "" {
				return i
			}
		case ']':
			return i + 1
		case '.', '?', '!':
			if i+1 < len(text) && (isLower(text[i+1]) || isDigit(text[i+1])) {
				continue
			}
			end := len(text) - len(strings.TrimLeft(text[i:], `.?!"')*”’`))
			if end == len(text) || text[end] <= ' ' || text[end] == 0xc2 || text[i] == '?' && isUpper(text[end]) {
				return end
			}
			i = end - 1
		case 0xe3, 0xef:
			if end := min(i+3, len(text)); endsSentence(text[i:end]) {
				return end
			}
		}
	}
	return len(text)
}

// markerLength measures a list marker such as "2." or "(b)" that has text after it.
func markerLength(text string) int {
	rest := strings.TrimPrefix(trimStart(text), "(")
	label := 0
	for label < min(len(rest), 2) && isDigit(rest[label]) {
		label++
	}
	if label == 0 && rest != "" && isLower(rest[0]) {
		label = 1
	}
	if label == 0 || len(rest) < label+3 || rest[label] != '.' && rest[label] != ')' || rest[label+1] > ' ' && rest[label+1] != 0xc2 {
		return 0
	}
	return len(text) - len(rest) + label + 1
}
