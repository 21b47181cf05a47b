// Package transfer decodes base64, quoted-printable and uuencoded text that breaks the rules,
// in bodies and encoded words.
package transfer

import (
	"encoding/base64"
	"strconv"
	"strings"
)

// Base64 decodes text with missing padding, padding in the middle, or stray characters.
// Lines of prose, such as a footer that a list appended, are returned apart.
// whole is false if the data was cut short.
func Base64(text string) (decoded, prose string, whole bool) {
	var out, digits []byte
	whole = true
	flush := func() {
		if len(digits)%4 == 1 {
			digits, whole = digits[:len(digits)-1], false
		}
		out, _ = base64.RawStdEncoding.AppendDecode(out, digits) // only digits, and of a valid count
		digits = digits[:0]
	}
	for rest := text; rest != ""; {
		line, next, _ := strings.Cut(rest, "\n")
		if isProse(strings.TrimSpace(line)) {
			prose = rest
			break
		}
		for i := range len(line) {
			if isDigit(line[i]) {
				digits = append(digits, line[i])
			} else if line[i] == '=' {
				flush()
			}
		}
		rest = next
	}
	flush()
	return string(out), prose, whole
}

func isProse(line string) bool {
	stray := 0
	for i := range len(line) {
		if !isDigit(line[i]) && line[i] != '=' {
			stray++
		}
	}
	return stray >= 2 && stray*10 > len(line)
}

func isDigit(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '+' || c == '/'
}

// QuotedPrintable decodes lines of any length, and keeps an "=" that starts no escape.
func QuotedPrintable(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		literal, rest, found := strings.Cut(text, "=")
		out.WriteString(literal)
		if !found {
			return out.String()
		}
		text = rest
		if after := strings.TrimLeft(rest, " \t\r"); after == "" || after[0] == '\n' {
			text = strings.TrimPrefix(after, "\n")
		} else if value, err := strconv.ParseUint(rest[:min(2, len(rest))], 16, 8); err == nil && len(rest) >= 2 {
			out.WriteByte(byte(value))
			text = rest[2:]
		} else {
			out.WriteByte('=')
		}
	}
}

// Uudecode decodes the lines between "begin" and "end".
func Uudecode(text string) string {
	var out []byte
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if line == "" || line[0] > 'M' { // "begin" and "end" fall here, since 'M' counts the longest line
			continue
		}
		end := len(out) + min(int((line[0]-' ')&63), len(line)+2)
		var bits, count uint
		for i := 1; len(out) < end; i++ {
			bits <<= 6
			if i < len(line) { // trailing spaces get trimmed
				bits |= uint((line[i] - ' ') & 63)
			}
			count += 6
			if count >= 8 {
				count -= 8
				out = append(out, byte(bits>>count))
			}
		}
	}
	return string(out)
}
