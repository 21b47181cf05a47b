package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"t2l/internal/lang/octet"
)

// JSON prints value as one line.
func (p *Printer) JSON(value any) error {
	line, err := JSONLine(value)
	if err != nil {
		return err
	}
	_, err = p.Write(line)
	return err
}

// JSONLine encodes value as one line, escaping the controls beyond ASCII that JSON allows and a terminal obeys.
func JSONLine(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	line := make([]byte, 0, encoded.Len())
	for _, r := range encoded.String() {
		if r >= utf8.RuneSelf && isCommand(r) {
			line = fmt.Appendf(line, `\u%04x`, r)
		} else {
			line = utf8.AppendRune(line, r)
		}
	}
	return line, nil
}

var shortEscapes = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendJSONString appends text as JSONLine would encode it. It is for output as large as the mail itself.
func AppendJSONString(line []byte, text string) []byte {
	line = append(line, '"')
	for {
		plain := plainLength(text)
		line, text = append(line, text[:plain]...), text[plain:]
		if text == "" {
			return append(line, '"')
		}
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r < utf8.RuneSelf && shortEscapes[r] != 0:
			line = append(line, '\\', shortEscapes[r])
		case isCommand(r), r == '\u2028', r == '\u2029', r == utf8.RuneError && size == 1:
			line = fmt.Appendf(line, `\u%04x`, r)
		default:
			line = append(line, text[:size]...)
		}
		text = text[size:]
	}
}

// plainLength measures the ASCII at the start of text that JSON leaves as it is.
func plainLength(text string) int {
	length := 0
	for ; length+octet.Size <= len(text); length += octet.Size {
		o := octet.At(text, length)
		if special := o.Below(' ') | o.Equal('"') | o.Equal('\\') | o.Wide(); special != 0 {
			return length + special.First()
		}
	}
	for length < len(text) && ' ' <= text[length] && text[length] < utf8.RuneSelf && shortEscapes[text[length]] == 0 {
		length++
	}
	return length
}
