package zone

import (
	"strings"
	"unicode"

	"t2l/mailbox/internal/htmltext"
)

// read outlines what a reader sees of a body: its HTML, unless that has no text at all.
// The document is nil if the plain part was used.
func (z *zoner) read(body Body) (page, *htmltext.Document) {
	if body.HTML != "" {
		doc := htmltext.Render(body.HTML)
		lines := appendHTML(nil, doc.Lines)
		if len(lines) > 0 || len(doc.Hidden) > 0 || len(doc.Struck) > 0 || body.Plain == "" {
			p := z.outline(lines)
			p.rendered = doc.Lines
			return p, &doc
		}
	}
	start := len(z.lines)
	z.lines = appendPlain(z.lines, body.Plain)
	return z.outline(z.lines[start:len(z.lines):len(z.lines)]), nil
}

// checkUnseen warns of words that the mail holds and a reader does not see.
func (z *zoner) checkUnseen(m *message, doc *htmltext.Document, plain string) {
	m.unseen = append(append(append(m.unseen, plain), doc.Hidden...), doc.Struck...)
	if doc.Incomplete && m.Unread == "" {
		m.Unread = "its HTML is too large or too deeply nested to be read in full"
	}
	// Mass mail hides a preview line as a matter of course.
	if hidden := z.firstUnreported(doc.Hidden, 3); hidden != "" && !m.Bulk {
		z.warn(m, "has text that a reader cannot see, which is left out: %s.", excerpt(hidden))
	}
	if struck := z.firstUnreported(doc.Struck, 1); struck != "" {
		z.warn(m, "has struck-through text, which is left out: %s.", excerpt(struck))
	}
	if plain != "" && !m.Bulk {
		z.compareAlternatives(m, plain)
	}
}

// unsureWords returns the words of a part that a reader may not have seen, and warns of the first.
func (z *zoner) unsureWords(m *message, p *page, lines []line, id int32) (unsure []string) {
	if p.rendered == nil {
		return nil
	}
	for _, l := range lines {
		if l.part != id || l.role != words || l.rendered == 0 {
			continue
		}
		source := &p.rendered[l.rendered-1]
		text := source.Unsure
		if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			continue
		}
		if !strings.Contains(l.text, text) {
			text = l.text
		}
		if unsure == nil && !m.Bulk {
			z.warn(m, "has words that a reader may not have seen: %s. The doubt comes from %s.", excerpt(text), excerpt(source.Doubt))
		}
		unsure = append(unsure, trim(text))
	}
	return unsure
}

// firstUnreported returns the first text of at least so many words that no earlier message had, since replies quote it again.
func (z *zoner) firstUnreported(texts []string, least int) (first string) {
	for _, text := range texts {
		if z.firstSeen(text) && first == "" && strings.Count(text, " ")+1 >= least && len(appendLetters(nil, text)) > 0 {
			first = text
		}
	}
	return first
}

// compareAlternatives warns if the sender's words in either part are missing from the other.
func (z *zoner) compareAlternatives(m *message, plain string) {
	other := z.outline(appendPlain(nil, plain))
	for run := range other.runsOf(sender) {
		markFooters(run, m.From)
	}
	inPlain, inHTML := z.firstMissing(&other, &m.page, m.unseen[1:]), z.firstMissing(&m.page, &other, nil)
	const disagree = "has plain and HTML versions that disagree. The HTML counts, since readers see it"
	switch {
	case inPlain != "" && inHTML != "":
		z.warn(m, disagree+": it says %s where the plain version says %s.", excerpt(inHTML), excerpt(inPlain))
	case inPlain != "":
		z.warn(m, disagree+": only the plain version says %s.", excerpt(inPlain))
	case inHTML != "":
		z.warn(m, disagree+": only the HTML says %s.", excerpt(inHTML))
	}
}

// firstMissing returns the first piece of the sender's words on p that is nowhere on other, nor in its omitted text.
func (z *zoner) firstMissing(p, other *page, omitted []string) string {
	all, cursor := pageLetters(other, omitted), 0
	for _, l := range p.linesOf(sender) {
		if l.role != words {
			continue
		}
		text := withoutLinks(l.text)
		for from, to := markerLength(text), 0; from < len(text); from = to {
			to = from + pieceEnd(text[from:], false)
			piece := trim(text[from:to])
			z.scratch = appendLetters(z.scratch[:0], piece)
			if at := z.index(all[cursor:], z.scratch); at >= 0 {
				cursor += at + len(z.scratch)
			} else if z.index(all, z.scratch) < 0 && !z.exhausted() && !strings.HasPrefix(piece, "[") && !mentionsAny(piece, omitted) {
				return trim(l.text[from:to])
			}
		}
	}
	return ""
}

// mentionsAny reports whether a piece of the plain part has text that was left out of the HTML, and so has a warning already.
func mentionsAny(piece string, omitted []string) bool {
	return containsAny(piece, omitted[:min(len(omitted), 100)])
}

// pageLetters returns the letters of a whole page and of some more texts, without links.
func pageLetters(p *page, more []string) []byte {
	size := 0
	for i := range p.lines {
		size += len(p.lines[i].text)
	}
	letters := make([]byte, 0, size)
	for i := range p.lines {
		letters = appendLetters(letters, withoutLinks(p.lines[i].text))
	}
	for _, text := range more {
		letters = appendLetters(letters, withoutLinks(text))
	}
	return letters
}
