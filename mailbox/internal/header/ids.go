package header

import (
	"slices"
	"strings"

	"t2l/internal/lang/octet"
)

// ID returns the Message-ID without its angle brackets, or "" if there is none.
func (h *Header) ID() string {
	if id, _ := cutID(h.MessageID); id != "" || strings.HasPrefix(h.MessageID, "<") {
		return id
	}
	return cleanID(h.MessageID)
}

// Ancestors appends the ids of the message's ancestors to ids, oldest first and ending with its parent.
func (h *Header) Ancestors(ids []string) []string {
	ids = appendIDs(ids, h.References)
	if strings.HasSuffix(h.References, h.InReplyTo) {
		return ids
	}
	if parent := h.parent(); parent != "" && (len(ids) == 0 || ids[len(ids)-1] != parent) {
		ids = append(slices.DeleteFunc(ids, func(id string) bool { return id == parent }), parent)
	}
	return ids
}

// parent picks the id out of In-Reply-To, where old mailers also write prose and addresses:
// `Message from Nora <nora@quillfern.example> of "Mon, 3 Mar" <id>`.
func (h *Header) parent() string {
	var buffer [4]string
	ids := appendIDs(buffer[:0], h.InReplyTo)
	switch {
	case len(ids) == 0:
		return ""
	case h.InReplyTo[0] == '<':
		return ids[0]
	case strings.Contains(h.To, ids[len(ids)-1]):
		return ""
	}
	return ids[len(ids)-1]
}

func appendIDs(ids []string, value string) []string {
	if strings.HasPrefix(value, "=?") {
		value = Text(value, "") // some mailers encode any long field
	}
	if !strings.Contains(value, "<") {
		return appendBareIDs(ids, value)
	}
	for value != "" {
		var id string
		id, value = cutID(value)
		if id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// appendBareIDs reads ids that lost their brackets, unless the value is prose.
func appendBareIDs(ids []string, value string) []string {
	before := len(ids)
	for word := range strings.FieldsSeq(value) {
		if !strings.Contains(word, "@") {
			return ids[:before]
		}
		ids = append(ids, cleanID(strings.Trim(word, ",")))
	}
	return ids
}

func cutID(text string) (id, rest string) {
	open := strings.IndexByte(text, '<')
	if open < 0 {
		return "", ""
	}
	id = text[open+1:]
	if end := strings.IndexByte(id, '>'); end >= 0 {
		id, rest = id[:end], id[end+1:]
	}
	if strings.IndexByte(id, '<') >= 0 {
		id = id[strings.LastIndexByte(id, '<')+1:] // the one before it was cut short
	}
	return cleanID(id), rest
}

// cleanID removes the white space that folding puts into a long id, and controls.
func cleanID(id string) string {
	i := 0
	for ; i+octet.Size <= len(id); i += octet.Size {
		if o := octet.At(id, i); o.Below('!')|o.Equal(0x7f)|o.Wide() != 0 {
			break
		}
	}
	for ; i < len(id); i++ {
		if id[i]-'!' > '~'-'!' {
			return strings.Map(func(r rune) rune {
				if r <= ' ' || 0x7f <= r && r <= 0xa0 {
					return -1
				}
				return r
			}, id)
		}
	}
	return id
}
