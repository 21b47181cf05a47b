package outlook

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf16"
)

// ReadRTF returns the visible text of an RTF body, or the HTML that it wraps (MS-OXRTFEX).
func ReadRTF(data []byte) (plain, html string) {
	r := rtfReader{data: data, fonts: map[int]int{}, group: rtfGroup{fallback: 1}}
	for len(r.data) > 0 {
		r.step()
	}
	r.flush()
	if r.wrapsHTML {
		return "", r.out.String()
	}
	return r.out.String(), ""
}

// rtfGroup is the state that a closing brace restores.
type rtfGroup struct {
	ignored, hidden, rtfOnly bool
	// fallback is how many characters follow a Unicode one, for readers without Unicode.
	fallback, codePage int
}

type rtfReader struct {
	data      []byte
	group     rtfGroup
	outer     []rtfGroup
	tooDeep   int
	wrapsHTML bool
	// fonts holds each font's code page.
	fonts          map[int]int
	font, codePage int
	toSkip         int
	// Characters wait in pending or units, because one may take several.
	pending []byte
	units   []uint16
	out     strings.Builder
}

func (r *rtfReader) step() {
	const deepest = 1000
	c := r.data[0]
	r.data = r.data[1:]
	switch {
	case c == '{' && len(r.outer) == deepest:
		r.tooDeep++
	case c == '{':
		r.outer = append(r.outer, r.group)
	case c == '}' && r.tooDeep > 0:
		r.tooDeep--
	case c == '}' && len(r.outer) > 0:
		r.flush()
		r.group, r.outer, r.toSkip = r.outer[len(r.outer)-1], r.outer[:len(r.outer)-1], 0
	case c == '\\' && len(r.data) > 0:
		r.readControl()
	case c != '\r' && c != '\n' && c != 0:
		r.writeByte(c)
	}
}

func (r *rtfReader) readControl() {
	word := r.data[:len(r.data)-len(bytes.TrimLeft(r.data, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))]
	if len(word) == 0 {
		r.readSymbol()
		return
	}
	rest := bytes.TrimLeft(bytes.TrimPrefix(r.data[len(word):], []byte("-")), "0123456789")
	number, err := strconv.Atoi(string(r.data[len(word) : len(r.data)-len(rest)]))
	if err != nil {
		number = 1
	}
	r.data = bytes.TrimPrefix(rest, []byte(" "))
	r.obey(string(word), number)
}

func (r *rtfReader) readSymbol() {
	symbol := r.data[0]
	r.data = r.data[1:]
	switch symbol {
	case '\'':
		if value, err := hex.DecodeString(string(r.data[:min(2, len(r.data))])); err == nil && len(value) == 1 {
			r.writeByte(value[0])
			r.data = r.data[2:]
		}
	case '*':
		r.group.ignored = r.group.ignored || !bytes.HasPrefix(r.data, []byte(`\htmltag`))
	case '\\', '{', '}':
		r.writeByte(symbol)
	case '~':
		r.writeUnit(' ')
	case '_':
		r.writeUnit('-')
	case '\r', '\n':
		r.writeUnit('\n')
	}
}

var (
	rtfCharacters = map[string]uint16{
		"par": '\n', "line": '\n', "row": '\n', "tab": '\t', "cell": '\t', "bullet": '•', "endash": '–', "emdash": '—',
		"lquote": '‘', "rquote": '’', "ldblquote": '“', "rdblquote": '”',
	}
	fontCodePages = map[int]int{128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
)

func (r *rtfReader) obey(word string, number int) {
	switch word {
	case "fonttbl", "colortbl", "stylesheet", "info", "pict", "object", "header", "footer", "pntext", "deleted":
		r.group.ignored = true
	case "fromhtml":
		r.wrapsHTML = true
	case "htmltag":
		r.flush()
		r.group.rtfOnly, r.group.hidden, r.group.codePage = false, false, 0
	case "htmlrtf":
		r.group.rtfOnly = number != 0
	case "v":
		r.group.hidden = number != 0
	case "plain":
		r.group.hidden = false
	case "ansicpg":
		r.codePage = number
	case "f":
		r.flush()
		r.font, r.group.codePage = number, r.fonts[number]
	case "fcharset":
		r.fonts[r.font] = fontCodePages[number]
	case "uc":
		r.group.fallback = number
	case "u":
		r.writeUnit(uint16(number))
		r.toSkip = r.group.fallback
	case "bin":
		r.data = r.data[min(max(number, 0), len(r.data)):]
	default:
		if character, ok := rtfCharacters[word]; ok {
			r.writeUnit(character)
		}
	}
}

func (r *rtfReader) shown() bool {
	return !r.group.ignored && !r.group.hidden && (!r.group.rtfOnly || !r.wrapsHTML)
}

func (r *rtfReader) writeByte(c byte) {
	if r.toSkip > 0 {
		r.toSkip--
	} else if r.shown() {
		r.pending = append(r.pending, c)
	}
}

func (r *rtfReader) writeUnit(unit uint16) {
	if len(r.pending) > 0 {
		r.flush()
	}
	if r.shown() {
		r.units = append(r.units, unit)
	}
}

func (r *rtfReader) flush() {
	codePage := cmp.Or(r.group.codePage, r.codePage)
	r.out.WriteString(string(utf16.Decode(r.units)))
	r.out.WriteString(decode(r.pending, codePage))
	r.units, r.pending = r.units[:0], r.pending[:0]
}
