// Package filetext finds the words that a reader sees in a PDF, Word, Excel or calendar file, which it
// tells apart by content. It never fails: it keeps what can be read, and says what could not.
package filetext

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"t2l/internal/proof/wordfile"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/outlook"
	"t2l/mailbox/thread"
)

// Each error is a clause for thread.Text.Unread.
var (
	errDamaged = errors.New("it is damaged")
	errLocked  = errors.New("it is locked with a password")
	errKind    = errors.New("only PDF, .docx, .xlsx and calendar files are read")
	errOwn     = errors.New("it is a letter that t2l wrote, which is never evidence")
	errTooLong = fmt.Errorf("its text goes on past the limit of %d MB", limit.AttachmentText>>20)
)

// betweenCells separates the cells of a table's row.
const betweenCells = " | "

// Read returns a file's text.
func Read(data string) thread.Text {
	var out output
	if err := out.read(data); err != nil {
		out.lose(err.Error())
	}
	if out.Pages == nil {
		out.lose("it has no text")
	}
	return out.Text
}

// output gathers the text of one file.
type output struct {
	thread.Text
	size int
}

func (o *output) read(data string) error {
	start := data[:min(len(data), 1024)]
	switch {
	case strings.HasPrefix(data, "PK\x03\x04"):
		return o.readOffice(data)
	case strings.HasPrefix(data, outlook.Magic) && strings.Contains(data, "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00"):
		return errLocked
	case strings.HasPrefix(strings.ToUpper(strings.TrimLeft(start, "\ufeff \r\n")), "BEGIN:VCALENDAR"):
		return o.readCalendar(data)
	case strings.Contains(start, "%PDF-"):
		return o.readPDF(data)
	}
	return errKind
}

func (o *output) readOffice(data string) error {
	file, err := wordfile.Unpack([]byte(data))
	if err != nil {
		return err
	}
	if file.Main() == "" {
		return errKind
	}
	root, err := file.Parse(file.Main())
	switch {
	case err != nil:
		return errDamaged
	case root.Name == "document":
		return o.readWord(file, root)
	case root.Name == "workbook":
		return o.readWorkbook(file, root)
	}
	return errKind
}

// lose records why words are missing. The first reason stands.
func (o *output) lose(reason string) { o.Unread = cmp.Or(o.Unread, reason) }

// addPage keeps whole paragraphs up to the limit.
func (o *output) addPage(label string, paragraphs []string) (err error) {
	var kept []string
	for _, paragraph := range paragraphs {
		o.size += len(paragraph)
		if o.size > limit.AttachmentText {
			err = errTooLong
			break
		}
		if plain := plainText(paragraph); plain != "" {
			kept = append(kept, plain)
		}
	}
	if kept != nil {
		o.Pages = append(o.Pages, thread.Page{Label: plainText(label), Text: strings.Join(kept, "\n\n")})
	}
	return err
}

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

// plainText returns one line of valid text, without the characters that print as nothing.
func plainText(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, ligatures.Replace(text))), " ")
}
