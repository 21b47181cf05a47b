package header

import (
	"strings"

	"t2l/mailbox/thread"
)

// Addresses reads an address list. Names are decoded after the list is split,
// so that nothing inside a name can pass for an address.
func Addresses(value, bodyCharset string) []thread.Address {
	if value == "" {
		return nil
	}
	if strings.IndexByte(value, escape) >= 0 {
		value = Text(value, bodyCharset) // raw ISO-2022-JP is full of quotes and brackets
	}
	list := parseAddresses(value, bodyCharset)
	if len(list) == 1 && list[0].Email == "" && strings.Contains(list[0].Name, "@") {
		return parseAddresses(list[0].Name, "") // the whole mailbox was encoded or quoted
	}
	return list
}

func parseAddresses(value, bodyCharset string) (list []thread.Address) {
	surname := "" // the start of an unquoted "Reddick, Tomas <tomas@halden.example>"
	for value != "" {
		var m mailbox
		m, value = cutMailbox(value)
		address := m.address(bodyCharset)
		if surname != "" {
			if address.Name == "" {
				list = append(list, thread.Address{Name: surname})
			} else {
				address.Name = surname + ", " + address.Name
			}
		}
		switch {
		case address.Email == "" && m.end == ',' && len(address.Name) < 100:
			surname = address.Name
			continue
		case address != thread.Address{}:
			list = append(list, address)
		}
		surname = ""
	}
	if surname != "" {
		list = append(list, thread.Address{Name: surname})
	}
	return list
}

// mailbox is one entry of a list, taken apart.
type mailbox struct {
	// phrase is all that stands outside brackets, and bare is the same without its quoted strings and encoded words.
	phrase, bare   pieces
	angle, comment string
	end            byte
}

// pieces joins strings. It copies nothing in the usual case, where there is only one.
type pieces struct {
	first string
	rest  []byte
}

func (p *pieces) add(piece string) {
	if p.first == "" {
		p.first = piece
	} else {
		p.rest = append(p.rest, piece...)
	}
}

func (p *pieces) String() string { return p.first + string(p.rest) }

func cutMailbox(text string) (m mailbox, rest string) {
	for text != "" {
		size := 1
		switch c := text[0]; c {
		case ',', ';':
			m.end = c
			return m, text[1:]
		case '"':
			size = quotedLength(text)
			if size > 1 {
				m.phrase.add(unescape(text[1 : size-1]))
				if strings.HasPrefix(text[size:], "@") {
					m.bare.add(text[:size])
				}
			}
		case '(':
			size = commentLength(text)
			m.comment = strings.TrimSuffix(text[1:size], ")")
		case '<':
			inner, after, _ := strings.Cut(text[1:], ">")
			size = len(text) - len(strings.TrimLeft(after, ">"))
			m.angle = inner[strings.LastIndexByte(inner, '<')+1:]
		case ':': // ends a group's name, or "mailto"
			m.phrase, m.bare = pieces{}, pieces{}
		default:
			if word, after := cutWord(text); word.encoding != 0 {
				size = len(text) - len(after)
			} else {
				size += plainLength(text[1:])
				m.bare.add(text[:size])
			}
			m.phrase.add(text[:size])
		}
		text = text[size:]
	}
	return m, ""
}

func (m *mailbox) address(bodyCharset string) thread.Address {
	name, email := m.phrase.String(), emailIn(m.angle)
	if m.angle == "" {
		email = emailIn(m.bare.String())
		if email != "" {
			name = nameBefore(name)
		}
	}
	if isBlank(name) {
		name = m.comment
	}
	if isBlank(name) && email == "" {
		name = m.angle // such as an Exchange directory name
	}
	return thread.Address{Name: strings.Trim(Text(name, bodyCharset), `'" `), Email: strings.ToLower(Text(email, bodyCharset))}
}

// emailIn returns the last address among the words of text. Pipermail writes "@" as " at ", in the list's language.
func emailIn(text string) string {
	text = trim(text)
	at := strings.LastIndexByte(text, '@')
	if at < 0 {
		local, rest, _ := strings.Cut(text, " ")
		word, domain, _ := strings.Cut(rest, " ")
		if !oneOf(word, "at", "en", "em", "op", "a", "à") || strings.Contains(domain, " ") || !strings.Contains(strings.Trim(domain, "."), ".") {
			return ""
		}
		text, at = local+"@"+domain, len(local)
	}
	local, domain := trim(text[:at]), trim(text[at+1:])
	if len(local)+1+len(domain) == len(text) && isTidy(local) && isTidy(domain) {
		return text
	}
	if !strings.HasSuffix(local, `"`) {
		local = strings.TrimLeft(local[strings.LastIndexAny(local, " \t\n:[")+1:], "'")
	}
	if end := strings.IndexAny(domain, " \t\r\n"); end >= 0 {
		domain = domain[:end]
	}
	if !strings.HasPrefix(domain, "[") {
		domain = strings.TrimRight(domain, "']>.")
	}
	// An encoded word is no part of an address (RFC 2047 section 5); decoded, it could spell another one.
	if local == "" || domain == "" || strings.Contains(text, "=?") {
		return ""
	}
	return local + "@" + domain
}

// isTidy reports whether half of an address is the usual kind, which has nothing to be cut off.
func isTidy(half string) bool {
	for i := range len(half) {
		if c := half[i]; !inName[c] || c == '[' || c == '\'' {
			return false
		}
	}
	return half != "" && (isLetter(half[len(half)-1]) || isDigit(half[len(half)-1]))
}

// nameBefore returns the "Nora Pellam" of "Nora Pellam nora@quillfern.example".
func nameBefore(phrase string) string {
	before, _, found := strings.Cut(phrase, "@")
	if !found {
		return ""
	}
	return before[:strings.LastIndexByte(before, ' ')+1]
}

func plainLength(text string) int {
	for i := range len(text) {
		switch text[i] {
		case ',', ';', '"', '(', '<', ':', '=':
			return i
		}
	}
	return len(text)
}

// quotedLength returns the length of a quoted string, or 1 if it is never closed.
func quotedLength(text string) int {
	const longest = 256
	for i := 1; i < min(len(text), longest); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return 1
}

// commentLength returns the length of a comment. One that is never closed ends before an address.
func commentLength(text string) int {
	const longest = 256
	depth := 0
	for i := 0; i < min(len(text), longest); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	if end := strings.IndexByte(text, '<'); end >= 0 {
		return end
	}
	return len(text)
}

var unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\(`, `(`, `\)`, `)`).Replace

// Author returns the first address in From, or else in Sender.
func Author(from, sender, bodyCharset string) thread.Address {
	list := Addresses(from, bodyCharset)
	if len(list) == 0 {
		list = Addresses(sender, bodyCharset)
	}
	for _, address := range list {
		if address.Email != "" {
			return address
		}
	}
	if len(list) == 0 {
		return thread.Address{}
	}
	return list[0]
}
