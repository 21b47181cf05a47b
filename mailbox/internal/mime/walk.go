package mime

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"t2l/internal/proof/lettertext"
	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/outlook"
	"t2l/mailbox/internal/zone"
	"t2l/mailbox/thread"
)

const encrypted = "it is encrypted; open it in your mail program, and save a decrypted copy"

// piece is one stretch of a body, in either form or both.
type piece struct{ plain, html string }

// content gathers what a reader sees of one message.
type content struct {
	pieces   []piece
	attached []zone.Attached
	// tnef is a winmail.dat, which holds the body if nothing else does.
	tnef  *part
	files int
	// calendar is the first part of calendar mail.
	calendar *part
}

func (d *decoder) body(h *header.Header, text string, depth int) zone.Body {
	var c content
	p := newPart(h, text)
	if p.kind.value == "" && strings.HasPrefix(strings.TrimLeft(text, "\r\n"), "--") && guessBoundary(text) != "" {
		p.kind.value = "multipart/mixed" // a gateway dropped the field
	}
	if !strings.HasPrefix(p.kind.value, "application/") {
		p.disposition = field{} // the only part is the body, whatever it is called
	}
	d.walk(&c, &p, depth)
	if len(c.pieces) == 0 && c.tnef != nil {
		d.readTNEF(&c, c.tnef)
	}
	echo := ""
	if c.calendar != nil {
		echo = d.readInvitation(&c, h)
	}
	if len(c.pieces) == 0 && len(c.attached) == 0 && c.files > 0 && d.unread == "" && depth == 0 {
		d.doubt("it has attachments but no text")
	}
	joined := join(c.pieces)
	return zone.Body{Plain: joined.plain, HTML: joined.html, Attached: c.attached, Echo: echo}
}

func (d *decoder) walk(c *content, p *part, depth int) {
	d.parts++
	if d.parts > limit.Parts {
		d.lose(fmt.Sprintf("it has more parts than the limit of %d", limit.Parts))
		return
	}
	if depth > limit.Nesting {
		d.lose(fmt.Sprintf("its parts are nested deeper than the limit of %d", limit.Nesting))
		return
	}
	d.gesture = d.gesture || p.isGesture()
	kind, name := p.kind.value, p.filename()
	switch {
	case kind == "multipart/encrypted", kind == "application/pgp-encrypted" && !strings.Contains(name, "."):
		d.lose(encrypted)
	case strings.HasPrefix(name, "message") && strings.HasSuffix(name, ".rpmsg"):
		c.pieces = nil // only Microsoft's notice that the message is protected
		d.lose(encrypted)
	case strings.HasPrefix(kind, "multipart/"):
		d.walkMultipart(c, p, depth)
	case strings.HasSuffix(kind, "pkcs7-mime") && len(c.pieces) == 0, name == "smime.p7m":
		d.walkSigned(c, p, depth)
	case kind == "message/rfc822", kind == "message/global", strings.HasSuffix(name, ".eml"):
		d.attach(c, d.unwrap(p), depth)
	case kind == "application/vnd.ms-outlook", strings.HasSuffix(name, ".msg"):
		if converted, err := outlook.ToMIME(strings.NewReader(d.unwrap(p))); err == nil {
			d.attach(c, converted, depth)
		} else {
			d.addFile(p)
		}
	case kind == "message/partial":
		d.lose("it is one piece of a message that was split for sending; let your mail program join the pieces")
	case strings.HasSuffix(kind, "ms-tnef"), name == "winmail.dat":
		d.walkTNEF(c, p, depth)
	case isText(kind) && isShown(p, name, len(c.pieces) == 0):
		if text := d.text(p); strings.TrimSpace(text.plain) != "" || strings.TrimSpace(text.html) != "" {
			c.pieces = append(c.pieces, text)
		}
	default:
		c.files++
		if c.calendar == nil && (kind == "text/calendar" || kind == "application/ics") && (p.isGesture() || name == "invite.ics") {
			c.calendar = p
		}
		d.addFile(p)
		if strings.HasSuffix(name, ".docx") && d.letter == nil {
			d.letter = letterIn(p)
		}
	}
}

// letterIn returns nothing for a document that t2l did not write.
func letterIn(p *part) []thread.LetterItem {
	const largest = 8 << 20
	if p.encoding != "base64" || len(p.body) > largest {
		return nil
	}
	docx, _ := decodeBase64(p.body)
	if !strings.Contains(docx, "customXml/") { // A zip file lists its parts in the clear.
		return nil
	}
	items, _ := lettertext.Items([]byte(docx))
	return items
}

// isText takes a missing or meaningless type for plain text (RFC 2045 section 5.2).
func isText(kind string) bool {
	switch kind {
	case "text/plain", "text/html", "text/enriched", "text/rtf", "text/markdown", "application/xhtml+xml", "application/pgp":
		return true
	}
	return !strings.Contains(kind, "/")
}

// bodyRemnant names the text after an inline picture, which Exchange turns into an attachment.
var bodyRemnant = regexp.MustCompile(`^att\d{5}\.(txt|html?)$`)

// isShown reports whether a text part is body, and not a file that somebody else may have written.
func isShown(p *part, name string, first bool) bool {
	if name == "" {
		return p.disposition.value != "attachment"
	}
	return bodyRemnant.MatchString(name) || first && p.disposition.value != "attachment"
}

func (d *decoder) walkMultipart(c *content, p *part, depth int) {
	parts, found := d.split(p)
	if !found {
		d.doubt("it claims to have parts but marks none, so it was read as one text")
		d.walk(c, &part{kind: field{"text/plain", p.kind.params}, encoding: p.encoding, body: p.body}, depth+1)
		return
	}
	switch p.kind.value {
	case "multipart/alternative":
		d.walkAlternatives(c, parts, depth)
		return
	case "multipart/report": // the rest is the status, and the reader's own message coming back
		parts = parts[:min(1, len(parts))]
	case "multipart/related":
		parts = shownOfRelated(parts, p.kind.params["start"])
	}
	for i := range parts {
		if p.kind.value == "multipart/digest" && parts[i].kind.value == "" {
			parts[i].kind.value = "message/rfc822"
		}
		d.walk(c, &parts[i], depth+1)
	}
}

func (d *decoder) split(p *part) (parts []part, found bool) {
	body, closed := p.body, false
	if boundary := p.kind.params["boundary"]; boundary != "" {
		parts, closed = splitParts(body, boundary)
	}
	if len(parts) == 0 && !closed {
		body = d.unwrap(p) // RFC 2045 forbids encoding a multipart, but gateways do
		if boundary := guessBoundary(body); boundary != "" {
			parts, closed = splitParts(body, boundary)
		}
	}
	if len(parts) > 0 && !closed {
		d.doubt("its last part has no closing boundary, so it may have been cut short")
	}
	return parts, len(parts) > 0 || closed
}

// shownOfRelated puts the root first (RFC 2387), and leaves out the text that it only refers to.
func shownOfRelated(parts []part, start string) (shown []part) {
	root := 0
	for i := range parts {
		if start != "" && strings.Trim(parts[i].id, "<>") == strings.Trim(start, "<>") {
			root = i
		}
	}
	for i, p := range parts {
		if i == root || p.id == "" || !isText(p.kind.value) {
			shown = append(shown, p)
		}
	}
	return shown
}

// walkAlternatives keeps the last of each form, as mail programs do (RFC 2046 section 5.1.4).
func (d *decoder) walkAlternatives(c *content, parts []part, depth int) {
	var best piece
	for i := range parts {
		alternative := content{attached: c.attached, tnef: c.tnef, files: c.files, calendar: c.calendar}
		d.walk(&alternative, &parts[i], depth+1)
		c.attached, c.tnef, c.files, c.calendar = alternative.attached, alternative.tnef, alternative.files, alternative.calendar
		text := join(alternative.pieces)
		if text.html != "" {
			best.html = text.html
		}
		if text.plain != "" && (best.plain == "" || isPlainOrMultipart(parts[i].kind.value)) {
			best.plain = text.plain
		}
	}
	if best != (piece{}) {
		c.pieces = append(c.pieces, best)
	}
}

func isPlainOrMultipart(kind string) bool {
	return kind == "text/plain" || strings.HasPrefix(kind, "multipart/")
}

func (d *decoder) walkSigned(c *content, p *part, depth int) {
	inner, signed := signedContent(d.unwrap(p))
	if !signed {
		d.lose(encrypted)
		return
	}
	h, body := header.Parse(inner)
	entity := newPart(&h, body)
	d.walk(c, &entity, depth+1)
}

func (d *decoder) attach(c *content, raw string, depth int) {
	raw = strings.TrimLeft(strings.TrimPrefix(raw, "\ufeff"), "\r\n")
	if strings.HasPrefix(strings.TrimPrefix(raw, ">"), "From ") {
		_, raw, _ = strings.Cut(raw, "\n")
	}
	h, body := parseHeader(raw)
	if !h.IsMail() || h.Kind()&(header.Own|header.Draft) != 0 {
		return
	}
	own, letter := d.unread, d.letter
	defer func(gesture bool) { d.gesture = gesture }(d.gesture)
	d.unread = ""
	c.attached = append(c.attached, zone.Attached{Header: Envelope(&h), Body: d.body(&h, body, depth+1)})
	if d.unread != "" { // none of the sender's own words is lost
		d.doubt("a message attached to it was not fully read, because " + d.unread)
	}
	d.unread, d.letter = own, letter
}

// join makes one body of its pieces. It has a plain form only if every piece has one.
func join(pieces []piece) piece {
	if len(pieces) == 1 {
		return pieces[0]
	}
	var plain, markup []string
	anyHTML := false
	for _, p := range pieces {
		anyHTML = anyHTML || p.html != ""
		if p.plain != "" {
			plain = append(plain, strings.TrimSuffix(p.plain, "\n"))
		}
	}
	for _, p := range pieces {
		if anyHTML && p.html == "" {
			p.html = "<div>" + strings.ReplaceAll(html.EscapeString(p.plain), "\n", "<br>") + "</div>"
		}
		markup = append(markup, p.html)
	}
	if len(plain) < len(pieces) {
		plain = nil
	}
	return piece{strings.Join(plain, "\n"), strings.Join(markup, "")}
}
