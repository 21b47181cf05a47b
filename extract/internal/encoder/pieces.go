package encoder

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// vocabularyFile lists the word pieces in sorted order. One that continues a word starts with "##".
//
//go:embed vocabulary.txt
var vocabularyFile string

var vocabulary = sync.OnceValue(func() []string { return strings.Fields(vocabularyFile) })

// These pieces stand for no text.
const (
	opening   = "[CLS]"
	separator = "[SEP]"
	unknown   = "[UNK]"
)

// mostWordPieces bounds the work on codes and addresses, whose tails say nothing.
const mostWordPieces = 5

func lookUp(piece string) (int, bool) { return slices.BinarySearch(vocabulary(), piece) }

func special(piece string) int {
	id, _ := lookUp(piece)
	return id
}

// split cuts a word in lower case into pieces as BERT's WordPiece does: at each mark, and then longest first.
func split(word string) []int {
	var pieces []int
	prefix := ""
	for rest := withoutAccents(word); rest != "" && len(pieces) < mostWordPieces; {
		end := strings.IndexFunc(rest, isMark)
		switch {
		case end < 0:
			end = len(rest)
		case end == 0:
			_, end = utf8.DecodeRuneInString(rest)
			prefix = ""
		}
		id, length := longestPiece(prefix, rest[:end])
		pieces, prefix = append(pieces, id), "##"
		if length == end {
			prefix = ""
		}
		rest = rest[length:]
	}
	if pieces == nil {
		return []int{special(unknown)}
	}
	return pieces
}

// longestPiece finds the piece that covers most of the start of text. If none fits, all of text is unknown.
func longestPiece(prefix, text string) (id, length int) {
	const longest = 18
	for length := min(len(text), longest); length > 0; length-- {
		if id, ok := lookUp(prefix + text[:length]); ok {
			return id, length
		}
	}
	return special(unknown), len(text)
}

func isMark(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func withoutAccents(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}
