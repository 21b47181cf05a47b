package mime

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message"

	"t2l/mailbox/internal/charset"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/outlook"
	"t2l/mailbox/internal/transfer"
)

// text decodes a text part.
func (d *decoder) text(p *part) piece {
	d.textSize += len(p.body)
	if d.textSize > limit.Text {
		d.lose(fmt.Sprintf("its text is longer than the limit of %d MB", limit.Text>>20))
		return piece{}
	}
	raw := d.unwrap(p)
	if d.parts > 1 && len(raw) == len(p.body) {
		raw = strings.Clone(raw) // lets go of the attachments around it
	}
	if p.kind.value == "text/rtf" {
		plain, markup := outlook.ReadRTF([]byte(raw))
		return piece{tidy(plain), tidy(markup)}
	}
	isHTML := strings.Contains(p.kind.value, "html") || p.kind.value != "text/enriched" && startsAsHTML(raw)
	label := p.kind.params["charset"]
	if isHTML && !utf8.ValidString(raw) {
		label = declaredCharset(raw, label)
	}
	text, sure := charset.Decode(raw, label)
	if !sure {
		d.doubt("its character set is missing or wrong, so some letters may be garbled")
	}
	text = tidy(text)
	switch {
	case isHTML:
		return piece{html: text}
	case p.kind.value == "text/enriched":
		text = readEnriched(text)
	case strings.EqualFold(p.kind.params["format"], "flowed"):
		text = unflow(text, strings.EqualFold(p.kind.params["delsp"], "yes"))
	}
	return piece{plain: d.removeWrappers(text)}
}

// unwrap undoes a part's transfer encoding.
func (d *decoder) unwrap(p *part) string {
	switch p.encoding {
	case "", "7bit", "8bit", "binary":
		return p.body
	}
	// Encoded parts inside encoded parts would each take memory again.
	d.unwrapped += len(p.body)
	if d.unwrapped > limit.Unwrapped {
		d.lose(fmt.Sprintf("its text and attached messages come to more than the limit of %d MB", limit.Unwrapped>>20))
		return ""
	}
	switch p.encoding {
	case "base64", "base-64":
		if decoded, err := decodeBase64(p.body); err == nil {
			return decoded
		}
		decoded, prose, whole := transfer.Base64(p.body)
		if !whole && prose == "" {
			d.lose("its base64 text is cut short or damaged")
		}
		if prose != "" && len(decoded) < len("a short greeting") {
			return p.body // it was decoded on the way, and kept its label
		}
		if prose != "" && isText(p.kind.value) {
			return decoded + "\n" + prose
		}
		return decoded
	case "quoted-printable", "quoted_printable", "quotedprintable", "quoted":
		// go-message stops at a long line, and drops the trailing spaces that flowed text needs.
		return transfer.QuotedPrintable(p.body)
	case "x-uuencode", "uuencode", "x-uue":
		return transfer.Uudecode(p.body)
	}
	return p.body
}

func decodeBase64(body string) (string, error) {
	var h message.Header
	h.Set("Content-Transfer-Encoding", "base64")
	entity, err := message.New(h, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	var decoded strings.Builder
	decoded.Grow(len(body) / 4 * 3)
	_, err = io.CopyBuffer(&decoded, entity.Body, make([]byte, 1<<10))
	return decoded.String(), err
}

// startsAsHTML recognises a whole page that was sent without its type. Its markup may hide words or quote them.
func startsAsHTML(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	if !strings.HasPrefix(text, "<") {
		return false
	}
	start := strings.ToLower(text[:min(len(text), 16)])
	return strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<!doctype html")
}

var metaCharset = regexp.MustCompile(`(?i)<meta[^>]+charset\s*=\s*["']?([\w.:-]+)`)

// declaredCharset lets a page name its own charset where the part's label cannot be right.
func declaredCharset(page, label string) string {
	switch strings.ToLower(label) {
	case "", "us-ascii", "utf-8":
		if match := metaCharset.FindStringSubmatch(page[:min(len(page), 4096)]); match != nil {
			return match[1]
		}
	}
	return label
}

// tidy makes every line end "\n", and drops what files leave in text: NULs, byte order marks, and the end marks of DOS and MMDF.
func tidy(text string) string {
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(text, "\r\n", "\n")
		text = strings.ReplaceAll(text, "\r\n", "\n") // CR CR LF, from a file converted twice
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	for _, litter := range [...]string{"\x00", "\ufeff", "\x1a", "\x01"} {
		if strings.Contains(text, litter) {
			text = strings.ReplaceAll(text, litter, "")
		}
	}
	return text
}
