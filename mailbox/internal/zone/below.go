package zone

import "strings"

// What stands below a header decides whether it heads marked lines or unmarked ones.

// longestInterruption is in lines.
const longestInterruption = 15

// typedAboveQuote reports whether the writer typed between an attribution and its marked quotation.
func (o *outliner) typedAboveQuote(found opening, id int32) bool {
	depth, first := o.lines[found.end-1].depth, found.end
	for ; first < min(found.end+longestInterruption, len(o.lines)) && o.lines[first].depth == depth; first++ {
		if text := o.lines[first].text; endsLikeAttribution(text) || startsBlock(o.lines, first) {
			return false
		}
	}
	if first == len(o.lines) || o.lines[first].depth <= depth || o.startsWithHeader(first) {
		return false
	}
	if known := o.known.writerOf(o.lines[first:]); known != nil {
		return sameAuthor(parseAddress(found.from), known.from) == agrees
	}
	return o.parts[id].size == 0 && found.kind == attribution
}

// headsQuote reports whether the marked lines from first are the words of the author in the header block above them.
// They may instead be what that author quotes, and then the unmarked lines below are the author's too.
func (o *outliner) headsQuote(author string, id int32, first int) bool {
	end := first
	for end < len(o.lines) && o.lines[end].depth >= o.lines[first].depth {
		end++
	}
	if end == len(o.lines) || o.lines[end].depth < o.lines[first-1].depth {
		return true
	}
	if known := o.known.writerOf(o.lines[first:end]); known != nil {
		return sameAuthor(parseAddress(author), known.from) != differs
	}
	if o.parts[id].forwarded {
		return false
	}
	if o.parts[id].size == 0 && o.parts[id].unmarked {
		id = o.parts[id].parent
	}
	// A reply that has no words above the header must have them below.
	return o.parts[id].size == 0 || o.parts[id].size == 1 && !endsSentence(o.lines[o.parts[id].start].text)
}

var snips = wordSet(markers("snip marks"))

// isSnip recognises "[...]" and "<snip>", which stand for quoted text that was cut.
func isSnip(text string) bool {
	text = trimStart(text)
	return len(text) <= 20 && (strings.Contains(text, "..") && bare(text) == "" || text == "[…]" || text == "…" || text != bare(text) && snips.get(bare(text)))
}

// startsWithHeader reports whether a header starts at line i. An attribution is only recognised at its last line.
func (o *outliner) startsWithHeader(i int) bool {
	for at := i; at < min(i+2, len(o.lines)); at++ {
		if found, ok := o.openingAt(at); ok && found.start == i {
			return true
		}
	}
	return false
}
