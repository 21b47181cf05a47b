package zone

import (
	"slices"
	"strings"

	"t2l/mailbox/thread"
)

var linkWords = phrases(`://, @, mailto, www.`)

// attributeChanges credits a sender with answers typed into a quotation, and warns of other changes to it.
func (z *zoner) attributeChanges(m *message, q *quotation, original *source, a alignment) {
	if len(a.changes) == 0 && !a.clipped || q.page.attached != nil {
		return
	}
	changes := slices.DeleteFunc(a.changes, func(c change) bool {
		return m.restoreStray(q.id, c) || m.isAddedBySoftware(c, original.from) || z.isOriginalText(m, c, original) || z.isRewrapped(m.page.lines, c, original)
	})
	if q.carrier == nil || z.exhausted() {
		// Somebody whose message is missing may have made the changes.
		if q.page.isQuotedBySender(q.id) {
			z.answersWithoutOriginal(m, q)
		}
		return
	}
	altered := a.clipped || slices.ContainsFunc(changes, func(c change) bool { return c.replaces && m.tagLength(c.textOf(m.page.lines)) == 0 })
	interleaved := slices.ContainsFunc(changes, func(c change) bool { return !c.leading && !c.trailing })
	example := ""
	for _, c := range changes {
		text := c.textOf(m.page.lines)
		switch tag := m.tagLength(text); {
		case tag > 0 && (!c.replaces || !c.splits):
			m.answers = append(m.answers, c.without(tag, m.page.lines))
		case c.replaces || c.splits || altered && !m.announcesAnswers() || c.leading || c.trailing && !interleaved && !m.answersAtEnd(q.id, c):
			if example == "" && !containsAny(text, linkWords) && !z.isHarmless(m, q, c, original) {
				example = text
			}
		default:
			m.answers = append(m.answers, c.span)
		}
	}
	switch {
	case example != "":
		z.warn(m, "quotes %s with words that the original does not have: %s. They count as nobody's.", original.from, excerpt(example))
	case a.clipped:
		z.warn(m, "quotes %s with words missing from a sentence. Only the original counts.", original.from)
	}
}

// isOriginalText reports whether a change is the original's own text after all, which repetitive text can bring about.
func (z *zoner) isOriginalText(m *message, c change, original *source) bool {
	z.scratch = appendLetters(z.scratch[:0], c.textOf(m.page.lines))
	return !c.replaces && len(z.scratch) >= 2*distinctive && z.index(original.letters, z.scratch) >= 0
}

// answersAtEnd tells an answer at the end of a quotation from what a server added to the original on its way.
func (m *message) answersAtEnd(id int32, c change) bool {
	l := &m.page.lines[c.firstLine]
	touches := c.from > 0 || l.blanks == 0 && endsSentence(m.page.lines[c.firstLine-1].text)
	return m.source.wordsEnd < distinctive || m.announcesAnswers() || followsQuestion(m.page.lines, c) || touches && m.page.parts[id].unmarked
}

func (s span) textOf(lines []line) string {
	text := lines[s.firstLine].text
	if s.firstLine == s.lastLine {
		return trim(text[s.from:s.to])
	}
	part := slices.Clone(lines[s.firstLine : s.lastLine+1])
	part[0].text, part[len(part)-1].text = text[s.from:], lines[s.lastLine].text[:s.to]
	return joined(part)
}

// without returns s less the tag in its first length bytes, and less the bracket that the tag leaves open.
func (s span) without(length int, lines []line) span {
	text := lines[s.firstLine].text
	start := s.from + indentOf(text[s.from:])
	s.from = min(len(text), start+length)
	if tag := text[start:s.from]; strings.HasPrefix(tag, "[") && !strings.Contains(tag, "]") && lines[s.lastLine].text[s.to-1] == ']' {
		s.to--
	}
	return s
}

func followsQuestion(lines []line, c change) bool {
	before := trimEnd(lines[c.firstLine].text[:c.from])
	if before == "" && c.firstLine > 0 {
		before = lines[c.firstLine-1].text
	}
	return strings.HasSuffix(before, "?")
}

// isAddedBySoftware reports whether a change is what software adds to a message on its way: an image's name, a scrap of layout, or a signature.
func (m *message) isAddedBySoftware(c change, author thread.Address) bool {
	lines := m.page.lines
	if followsQuestion(lines, c) && !c.trailing {
		return false
	}
	text := c.textOf(lines)
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && !readsAsSentence(text) && !isSpecific(text) && !strings.Contains(text, ":") {
		return true
	}
	if !c.replaces && !c.splits && !c.trailing && len(text) < unmistakable && !isSpecific(text) &&
		!readsAsSentence(text) && (startsLower(text) || c.to < len(lines[c.lastLine].text)) {
		return !m.announcesAnswers()
	}
	if isContact(text) && !readsAsSentence(text) && !isSpecific(text) && c.lastLine > c.firstLine {
		return true
	}
	first, _, _ := strings.Cut(text, "\n")
	return c.trailing && !c.replaces && (namesAuthor(first, author) || isContact(first) && isSignatureLine(first) ||
		c.firstLine > 0 && c.from == 0 && (isRule(lines[c.firstLine-1].text) || lines[c.firstLine-1].text == "--") && !isSpecific(text))
}

// restoreStray gives the sender back a line that was wrongly taken for the end of a quoted one.
func (m *message) restoreStray(id int32, c change) bool {
	l := &m.page.lines[c.firstLine]
	if !l.strayed || c.firstLine != c.lastLine || c.from > 0 || l.depth != 1 || !m.page.isQuotedBySender(id) || c.splits || c.to < len(l.text) {
		return false
	}
	m.answers = append(m.answers, c.span)
	return true
}

// restoreComparisons gives the sender back lines such as ">50 units: 4.20 each", whose ">" is no quote mark.
func restoreComparisons(m *message, id int32) {
	for run := range m.page.runsOf(id) {
		if !slices.ContainsFunc(run, func(l line) bool {
			figure := l.text != "" && isDigit(l.text[0]) && markerLength(l.text) == 0 || hasCurrency(l.text[:min(len(l.text), 3)])
			return !figure || l.depth != 1 || !l.tight && (len(m.References) > 0 || m.index > 0)
		}) {
			for i := range run {
				mark := "> "
				if run[i].tight {
					mark = ">"
				}
				run[i].part, run[i].text = sender, mark+run[i].text
			}
		}
	}
}
