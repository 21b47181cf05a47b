package charset

import (
	"strings"
	"unicode/utf16"
)

const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// decodeUTF7 reads RFC 2152, which older versions of Exchange send and x/text lacks.
func decodeUTF7(text string) string {
	var out strings.Builder
	for {
		direct, shifted, found := strings.Cut(text, "+")
		out.WriteString(direct)
		if !found {
			return out.String()
		}
		text = strings.TrimLeft(shifted, base64Alphabet)
		if len(text) == len(shifted) {
			out.WriteByte('+')
		}
		var units []uint16
		var bits, count uint
		for _, digit := range shifted[:len(shifted)-len(text)] {
			bits = bits<<6 | uint(strings.IndexRune(base64Alphabet, digit))
			count += 6
			if count >= 16 {
				count -= 16
				units = append(units, uint16(bits>>count))
			}
		}
		out.WriteString(string(utf16.Decode(units)))
		text = strings.TrimPrefix(text, "-")
	}
}
