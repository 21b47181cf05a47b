package header

import (
	"strings"
	"unicode"

	"t2l/internal/lang/octet"
	"t2l/mailbox/internal/charset"
	"t2l/mailbox/internal/transfer"
)

// Text decodes an unstructured value to one line of UTF-8.
// Raw bytes that are not UTF-8 are taken to be in the body's charset.
func Text(value, bodyCharset string) string {
	if value == "" || isPlain(value) {
		return value
	}
	if before, after, folded := strings.Cut(value, "\n"); folded && isPlain(trim(before)) && isPlain(trim(after)) {
		return trim(before) + " " + trim(after)
	}
	if hasPrefixFold(bodyCharset, "utf") {
		bodyCharset = "" // a header is never in UTF-16 or UTF-7
	}
	var out strings.Builder
	for value != "" {
		literal, word, rest := nextWord(value)
		decoded, _ := charset.Decode(literal, bodyCharset)
		out.WriteString(decoded)
		value = decodeWords(&out, word, rest)
	}
	return strings.Join(strings.FieldsFunc(out.String(), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// isPlain reports whether value is printable ASCII with single spaces and no encoded word.
func isPlain(value string) bool {
	i, last := 0, byte(' ')
	for ; i+octet.Size <= len(value); i += octet.Size {
		o := octet.At(value, i)
		spaces := o.Equal(' ')
		if o.Below(' ')|o.Wide()|o.Equal(0x7f)|o.Equal('?')|spaces&(spaces<<8) != 0 || last == ' ' && value[i] == ' ' {
			break
		}
		last = value[i+octet.Size-1]
	}
	for ; i < len(value); i++ {
		c := value[i]
		if c < ' ' || c > '~' || c == ' ' && last == ' ' || c == '?' && last == '=' {
			return false
		}
		last = c
	}
	return last != ' '
}

// encodedWord is RFC 2047's "=?charset?encoding?payload?=". The zero value is no word.
type encodedWord struct {
	charset, payload string
	encoding         byte
}

// decodeWords writes a run of adjacent words, and returns the text after them. Mailers split
// a character between two words, so their bytes are joined before the charset is applied.
func decodeWords(out *strings.Builder, word encodedWord, rest string) string {
	var joined strings.Builder
	for word.encoding != 0 {
		if word.encoding == 'b' {
			decoded, _, _ := transfer.Base64(strings.Join(strings.Fields(word.payload), ""))
			joined.WriteString(decoded)
		} else {
			joined.WriteString(transfer.QuotedPrintable(strings.ReplaceAll(word.payload, "_", " ")))
		}
		next, after := cutWord(trim(rest))
		if next.encoding != 0 {
			rest = after
		}
		if next.encoding == 0 || !strings.EqualFold(next.charset, word.charset) {
			decoded, _ := charset.Decode(joined.String(), word.charset)
			out.WriteString(decoded)
			joined.Reset()
		}
		word = next
	}
	return rest
}

func nextWord(text string) (literal string, word encodedWord, rest string) {
	for start := 0; ; start += 2 {
		skip := strings.Index(text[start:], "=?")
		if skip < 0 {
			return text, encodedWord{}, ""
		}
		start += skip
		word, rest = cutWord(text[start:])
		if word.encoding != 0 {
			return text[:start], word, rest
		}
	}
}

// cutWord reads the encoded word that starts text, if there is one. It forgives spaces in the payload.
func cutWord(text string) (word encodedWord, rest string) {
	rest, ok := strings.CutPrefix(text, "=?")
	if !ok {
		return encodedWord{}, text
	}
	label, rest, _ := strings.Cut(rest, "?")
	if len(rest) < 2 || rest[1] != '?' || rest[0]|0x20 != 'b' && rest[0]|0x20 != 'q' || strings.ContainsAny(label, " <@") {
		return encodedWord{}, text
	}
	word.charset, _, _ = strings.Cut(label, "*") // RFC 2231 section 5 adds a language
	word.encoding = rest[0] | 0x20
	word.payload, rest, _ = strings.Cut(rest[2:], "?")
	if word.encoding == 'q' && strings.HasPrefix(rest, "?=") {
		word.payload, rest = word.payload+"?", rest[1:] // a question whose mark was not escaped
	}
	rest, ok = strings.CutPrefix(rest, "=")
	if !ok {
		return encodedWord{}, text
	}
	return word, rest
}
