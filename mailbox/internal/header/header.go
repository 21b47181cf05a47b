// Package header reads message headers as they are really written. It never fails:
// what cannot be understood is left empty. It allocates little, because indexing an
// archive is mostly this.
package header

import (
	"strings"

	"t2l/mailbox/internal/limit"
)

// Header holds the fields that t2l uses, still folded and encoded.
// Of a repeated field it holds the first, except for recipients, which add up.
type Header struct {
	From, Sender, ReplyTo, To, Cc, Bcc string
	Date, Received, Subject            string
	MessageID, InReplyTo, References   string
	ThreadIndex, GmailThread           string
	ContentType, Encoding, Disposition string
	ContentID, ContentLength           string
	// OtherFrom is a further From field that differs from the first.
	OtherFrom string
	Marks     Marks
	Trace
	List
	// TooLong is set if the header does not end within the limit.
	TooLong bool
}

// Parse reads the header at the start of text, and returns what follows it.
func Parse(text string) (h Header, body string) {
	rest := text
	name, start := fieldName(rest)
	for rest != "" {
		if len(text)-len(rest) > limit.Header {
			h.TooLong = true
			return h, ""
		}
		if name == "" {
			if line, after := cutLine(rest); isBlank(line) {
				rest = after
			}
			break
		}
		end := fieldEnd(rest)
		value := trim(rest[start:end])
		mended := value
		nextName, nextStart := fieldName(rest[end:])
		if nextName == "" {
			end += strayLines(rest[end:])
			mended = trim(rest[start:end])
			nextName, nextStart = fieldName(rest[end:])
		}
		h.set(name, value, mended)
		rest, name, start = rest[end:], nextName, nextStart
	}
	if len(text)-len(rest) > limit.Header {
		h.TooLong = true
		return h, ""
	}
	return h, rest
}

// IsMail reports whether the fields are those of a message, and not of some other text with colons.
func (h *Header) IsMail() bool {
	found := 0
	for _, value := range [...]string{h.From, h.To, h.Date, h.Subject, h.Received, h.ContentType} {
		if value != "" {
			found++
		}
	}
	return h.MessageID != "" || strings.Contains(h.From, "@") || found >= 2 && (h.From != "" || h.Subject != "" || h.Received != "")
}

// Charset returns the label of the body's charset, which raw bytes in the header tend to share.
func (h *Header) Charset() string {
	for rest := h.ContentType; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "=")
		if len(name) >= len("charset") && strings.EqualFold(name[len(name)-len("charset"):], "charset") {
			label, _, _ := strings.Cut(rest, ";")
			return label
		}
	}
	return ""
}

// set records one field. mended is the value with the stray lines that follow it.
func (h *Header) set(name, value, mended string) {
	var buffer [40]byte
	if len(name) > len(buffer) {
		return
	}
	lower := buffer[:len(name)]
	for i := range lower {
		lower[i] = name[i] | 0x20 // leaves digits and "-" as they are
	}
	switch string(lower) {
	case "from":
		keepFirst(&h.From, value)
		if value != h.From && value != "" {
			keepFirst(&h.OtherFrom, value)
		}
	case "sender":
		keepFirst(&h.Sender, value)
	case "reply-to":
		keepFirst(&h.ReplyTo, value)
	case "to":
		addRecipients(&h.To, mended)
	case "cc":
		addRecipients(&h.Cc, mended)
	case "bcc":
		addRecipients(&h.Bcc, mended)
	case "date", "sent": // Outlook's "Save as text" writes Sent
		keepFirst(&h.Date, value)
	case "received":
		keepFirst(&h.Received, value)
		if h.Entry == "" && !isLocalHop(value) {
			h.Entry = value
		}
	case "subject":
		keepFirst(&h.Subject, mended)
	case "message-id":
		keepFirst(&h.MessageID, mended)
	case "in-reply-to":
		keepFirst(&h.InReplyTo, mended)
	case "references":
		keepFirst(&h.References, mended)
	case "thread-index":
		keepFirst(&h.ThreadIndex, mended)
	case "x-gm-thrid":
		keepFirst(&h.GmailThread, value)
	case "content-type":
		keepFirst(&h.ContentType, mended)
	case "content-transfer-encoding":
		keepFirst(&h.Encoding, value)
	case "content-disposition":
		keepFirst(&h.Disposition, mended)
	case "content-id":
		keepFirst(&h.ContentID, value)
	case "content-length":
		keepFirst(&h.ContentLength, value)
	default:
		h.Marks |= marksOf(lower, value)
		h.Trace.set(lower, value)
		h.List.set(lower, value)
	}
}

func keepFirst(field *string, value string) {
	if *field == "" {
		*field = value
	}
}

func addRecipients(field *string, value string) {
	const room = 16 << 10 // keeps a header of repeated fields from taking quadratic time
	if *field == "" {
		*field = value
	} else if len(*field) < room {
		*field += "," + value
	}
}

var inName = func() (table [256]bool) {
	for c := '!'; c <= '~'; c++ {
		table[c] = c != ':' && c != '<' && c != '='
	}
	return table
}()

// fieldName returns the name that starts text, and where its value starts.
// White space before the colon is allowed (RFC 5322 section 4.5).
func fieldName(text string) (name string, value int) {
	end := 0
	for end < len(text) && inName[text[end]] {
		end++
	}
	colon := end
	for colon < len(text) && isIndent(text[colon]) {
		colon++
	}
	if colon == len(text) || text[colon] != ':' {
		return "", 0
	}
	return text[:end], colon + 1
}

// fieldEnd returns the length of a line and its continuations.
func fieldEnd(text string) int {
	_, rest := cutLine(text)
	for rest != "" && isIndent(rest[0]) {
		line, after := cutLine(rest)
		// A line of spaces before prose was meant as the empty line that ends the header.
		if isBlank(line) && after != "" && !isIndent(after[0]) && !StartsField(after) {
			break
		}
		rest = after
	}
	return len(text) - len(rest)
}

// strayLines returns the length of the lines that start text, if they are a continuation
// that lost its indent. Otherwise they are a body that lost its empty line.
func strayLines(text string) int {
	if StartsField(text) {
		return 0
	}
	if hasPrefixFold(text, "boundary=") || hasPrefixFold(text, "charset=") {
		return fieldEnd(text)
	}
	rest := text
	for range 3 {
		if line, _ := cutLine(rest); isBlank(line) || strings.HasPrefix(line, "--") {
			return 0
		}
		rest = rest[fieldEnd(rest):]
		if name, _ := fieldName(rest); isFamiliar(name) {
			return len(text) - len(rest)
		}
	}
	return 0
}

func isFamiliar(name string) bool {
	switch strings.ToLower(name) {
	case "from", "to", "cc", "date", "subject", "references", "received":
		return true
	}
	return strings.Contains(name, "-")
}

// Leader returns the length of the empty or broken lines that stand before a header.
func Leader(text string) int {
	if StartsField(text) {
		return 0
	}
	blank := len(text) - len(strings.TrimLeft(text, "\r\n"))
	return blank + strayLines(text[blank:])
}

// StartsField reports whether text starts with a field's name and colon.
func StartsField(text string) bool {
	name, _ := fieldName(text)
	return name != ""
}

func cutLine(text string) (line, rest string) {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end], text[end+1:]
	}
	return text, ""
}

func trim(text string) string {
	for text != "" && text[0] <= ' ' && text[0] != escape {
		text = text[1:]
	}
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// escape starts a shift in ISO-2022-JP, which some mailers write raw in a header.
const escape = 0x1b

func isBlank(line string) bool { return trim(line) == "" }
func isIndent(c byte) bool     { return c == ' ' || c == '\t' }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
