package mime

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/emersion/go-message/textproto"

	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/limit"
)

// part is one MIME entity, with its body still encoded.
type part struct {
	kind, disposition field
	encoding, id      string
	body              string
}

func newPart(h *header.Header, body string) part {
	encoding, _ := cutAny(strings.Trim(h.Encoding, `"`), "; \t\r\n(")
	return part{parseField(h.ContentType), parseField(h.Disposition), strings.ToLower(encoding), h.ContentID, body}
}

// isGesture reports calendar mail (RFC 6047), and a reaction as Gmail or RFC 9078 writes it.
func (p *part) isGesture() bool {
	return p.kind.value == "text/calendar" && (p.kind.params["method"] != "" || p.disposition.value != "attachment") ||
		p.kind.value == "text/vnd.google.email-reaction+json" || p.disposition.value == "reaction"
}

func (p *part) filename() string { return strings.ToLower(p.givenName()) }

func (p *part) givenName() string {
	return header.Text(cmp.Or(p.disposition.params["filename"], p.kind.params["name"]), "")
}

// splitParts returns the parts of a multipart body, at most one more than the limit, and
// whether its closing boundary is there.
func splitParts(body, boundary string) (parts []part, closed bool) {
	// go-message copies every part, once for each level of nesting, which large attachments cannot afford.
	const worthCopying = 64 << 10
	if len(body) <= worthCopying {
		if parts, err := splitStrictly(body, boundary); err == nil {
			return parts, true
		}
	}
	return splitInPlace(body, boundary)
}

func splitStrictly(body, boundary string) (parts []part, err error) {
	reader := textproto.NewMultipartReader(strings.NewReader(body), boundary)
	for len(parts) <= limit.Parts {
		p, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(p)
		if err != nil {
			return nil, err
		}
		parts = append(parts, newPart(&header.Header{
			ContentType: p.Header.Get("Content-Type"),
			Disposition: p.Header.Get("Content-Disposition"),
			Encoding:    p.Header.Get("Content-Transfer-Encoding"),
			ContentID:   p.Header.Get("Content-Id"),
		}, string(content)))
	}
	return parts, nil
}

// splitInPlace forgives mixed line ends, broken part headers and a missing last boundary.
func splitInPlace(body, boundary string) (parts []part, closed bool) {
	_, rest, closed := cutAtBoundary(body, "--"+boundary)
	for !closed && rest != "" && len(parts) <= limit.Parts {
		var text string
		text, rest, closed = cutAtBoundary(rest, "--"+boundary)
		h, content := header.Parse(text)
		if h.ContentType == "" && h.Encoding == "" && h.Disposition == "" && header.StartsField(text) && !strings.HasPrefix(text, "Content-") {
			content = text // no header at all, and a colon in the first line
		}
		parts = append(parts, newPart(&h, content))
	}
	return parts, closed
}

func cutAtBoundary(text, delimiter string) (before, after string, closing bool) {
	for at := 0; ; {
		skip := strings.Index(text[at:], delimiter)
		if skip < 0 {
			return text, "", false
		}
		start := at + skip
		tail, rest, _ := strings.Cut(text[start+len(delimiter):], "\n")
		tail = strings.TrimRight(tail, " \t\r")
		if (start == 0 || text[start-1] == '\n') && (tail == "" || tail == "--") {
			return strings.TrimSuffix(strings.TrimSuffix(text[:start], "\n"), "\r"), rest, tail == "--"
		}
		at = len(text) - len(rest)
	}
}

// guessBoundary finds the boundary that a body really uses: a line of "--" and more, above a Content- field.
func guessBoundary(body string) string {
	previous := ""
	for line := range strings.Lines(body) {
		if len(line) > len("content-") && strings.EqualFold(line[:len("content-")], "content-") && strings.HasPrefix(previous, "--") {
			return strings.TrimSpace(previous[2:])
		}
		previous = line
	}
	return ""
}
