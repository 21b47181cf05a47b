// Package charset turns the bytes of mail into valid UTF-8, whatever their label says.
package charset

import (
	"io"
	"strings"
	"unicode/utf8"

	iana "github.com/emersion/go-message/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// aliases are labels that mail programs write and the WHATWG Encoding Standard lacks.
var aliases = map[string]string{
	"": "utf-8", "ascii": "utf-8", "us-ascii": "utf-8", "ansi_x3.4-1968": "utf-8", "utf_8": "utf-8", "cp65001": "utf-8",
	"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "cp874": "windows-874",
	"cp-1252": "windows-1252", "win-1252": "windows-1252", "latin-1": "windows-1252",
	"cp-1251": "windows-1251", "win-1251": "windows-1251", "latin-9": "iso-8859-15", "latin9": "iso-8859-15",
	"cp-850": "cp850", "unicode-1-1-utf-7": "utf-7",
	"iso-2022-jp-1": "iso-2022-jp", "iso-2022-jp-2": "iso-2022-jp", "iso-2022-jp-3": "iso-2022-jp", "cp50220": "iso-2022-jp",
}

// Decode converts text to UTF-8. The bytes outrank the label where they contradict it.
// It is not sure where it had to guess, and the guess looks wrong.
func Decode(text, label string) (decoded string, sure bool) {
	label = strings.ToLower(strings.Trim(label, "\"' \t"))
	if alias, ok := aliases[label]; ok {
		label = alias
	}
	switch {
	case strings.HasPrefix(text, "\ufeff"):
		text, label = text[len("\ufeff"):], "utf-8"
	case strings.HasPrefix(text, "\xff\xfe"):
		text, label = text[2:], "utf-16le"
	case strings.HasPrefix(text, "\xfe\xff"):
		text, label = text[2:], "utf-16be"
	case strings.HasPrefix(label, "utf-16") && strings.IndexByte(text, 0) < 0 && utf8.ValidString(text):
		label = "utf-8"
	case label == "utf-16" && strings.HasPrefix(text, "\x00"):
		label = "utf-16be"
	case strings.Contains(text, "\x1b$B"):
		label = "iso-2022-jp"
	}
	if label == "utf-7" && isASCII(text) {
		return decodeUTF7(text), true
	}
	if utf8.ValidString(text) && (label == "utf-8" || !mayPassForUTF8(text, label)) {
		return text, true
	}
	if decoded, ok := convert(text, label); ok {
		return decoded, strings.Count(decoded, "\ufffd") <= len(decoded)/100
	}
	decoded, sure = mend(text)
	if !sure {
		if table := guessCyrillic(text); table != nil {
			decoded, _ = table.NewDecoder().String(text) // a table of single bytes cannot fail
		}
	}
	return decoded, sure
}

// guessCyrillic returns the charset in which most 8-bit bytes are the ten commonest letters of Russian, or nil.
// Those make two thirds of Russian prose, and a smaller share of other scripts that are misread so.
func guessCyrillic(text string) *charmap.Charmap {
	const commonest, fewestBytes, leastPercent = "оеаинтсрвл", 20, 55
	var counts [256]int
	total := 0
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			counts[text[i]]++
			total++
		}
	}
	for _, table := range []*charmap.Charmap{charmap.Windows1251, charmap.KOI8R} {
		common := 0
		for _, letter := range commonest {
			c, _ := table.EncodeRune(letter)
			common += counts[c]
		}
		if total >= fewestBytes && 100*common >= leastPercent*total {
			return table
		}
	}
	return nil
}

// mayPassForUTF8 reports whether text that is valid UTF-8 may still be in the labelled charset.
func mayPassForUTF8(text, label string) bool {
	switch {
	case strings.HasPrefix(label, "utf-16"):
		return true
	case strings.HasPrefix(label, "iso-2022"), strings.HasPrefix(label, "hz"):
		return isASCII(text)
	case strings.HasPrefix(label, "gb"), strings.HasPrefix(label, "euc"), strings.HasPrefix(label, "ks"), label == "big5":
		// A few of their two-byte characters are valid UTF-8, which needs three bytes for those scripts.
		return !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x800 })
	}
	return false
}

// convert prefers the web's reading of a label, in which Latin-1 means Windows-1252 and
// GB2312 means GBK, because that is what the mail programs that write those labels mean.
func convert(text, label string) (string, bool) {
	if known, err := htmlindex.Get(label); err == nil && known != encoding.Replacement {
		name, _ := htmlindex.Name(known)
		if name == "utf-8" {
			return "", false
		}
		if name == "windows-1252" {
			decoded, _ := mend(text)
			return decoded, true
		}
		if table, ok := known.(*charmap.Charmap); ok && strings.HasPrefix(name, "iso-8859") {
			return decodeISO8859(text, table), true
		}
		decoded, err := known.NewDecoder().String(text)
		return decoded, err == nil
	}
	reader, err := iana.Reader(label, strings.NewReader(text))
	if err != nil {
		return "", false
	}
	decoded, err := io.ReadAll(reader)
	return string(decoded), err == nil && utf8.Valid(decoded)
}

// decodeISO8859 reads the controls, which no mail means, as the quotes and dashes that Windows puts there.
func decodeISO8859(text string, table *charmap.Charmap) string {
	var out strings.Builder
	for i := range len(text) {
		if c := text[i]; 0x80 <= c && c < 0xa0 {
			out.WriteRune(charmap.Windows1252.DecodeByte(c))
		} else {
			out.WriteRune(table.DecodeByte(c))
		}
	}
	return out.String()
}

// mend keeps what is UTF-8 and reads each other byte as Windows-1252. Footers added by
// gateways mix the two. Many such bytes in a row suggest another script altogether.
func mend(text string) (mended string, sure bool) {
	var out strings.Builder
	out.Grow(len(text) + len(text)/8)
	run, longRuns := 0, 0
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || size > 1 && isWesternByChance(text[:size]) {
			r, size = charmap.Windows1252.DecodeByte(text[0]), 1
			run++
			if run == 4 {
				longRuns++
			}
		} else if r < utf8.RuneSelf {
			run = 0
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String(), longRuns == 0
}

// isWesternByChance recognises an accented letter and closing punctuation, as in „Gruß“ or « café »,
// whose Windows-1252 bytes happen to be a UTF-8 character.
func isWesternByChance(character string) bool {
	const closing = "\x85\x91\x92\x93\x94\x96\x97\x99\xa0\xab\xae\xbb"
	for i := 1; i < len(character); i++ {
		if strings.IndexByte(closing, character[i]) < 0 {
			return false
		}
	}
	return character[0] > 0xc3 // the two below start the UTF-8 of Latin-1 itself
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
