package zone

import (
	"slices"
	"strings"
)

var markerWords = wordSet(markers("reply-above-this-line words"))

// isReplyMarker recognises a help desk's "Please type your reply above this line".
func isReplyMarker(text string) bool {
	const shortest = len("reply above the line")
	if len(text) < shortest || len(text) > widestWrap {
		return false
	}
	// Few lines pass this test of their ends.
	decorated := folded[text[0]] == 0 && text[0] > ' ' || text[0] == 0xe2
	if !decorated && (!isUpper(text[0]) || !markerWords.get(firstWord(text))) {
		return false
	}
	// Zendesk keeps this frame in every language.
	if strings.HasPrefix(text, "##- ") && strings.HasSuffix(text, " -##") {
		return true
	}
	for field := range fields(text) {
		if word := bare(field); word != "" && !markerWords.get(word) {
			return false
		}
	}
	lower := strings.ToLower(text)
	return containsAny(lower, []string{"above this line", "above the line"}) && containsAny(lower, []string{"repl", "respon"})
}

// cutAtMarker ends the words above a reply marker. With none above, the marker only heads the help desk's own message.
func (o *outliner) cutAtMarker(i int) {
	if o.parts[o.partAt(&o.lines[i])].size == 0 || o.onlyBannerAbove(i) {
		o.ticket.certain = o.ticket.certain || o.lines[i].depth == 0
		o.lines[i].role, o.floor = heading, i+1
		return
	}
	o.begin(opening{start: i, end: i + 1, kind: divider}, i)
}

func (o *outliner) onlyBannerAbove(i int) bool {
	hasWords := func(l line) bool { return l.role != dropped && bare(l.text) != "" }
	return o.floor == 0 && !slices.ContainsFunc(o.lines[:i], hasWords)
}
