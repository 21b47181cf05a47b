package zone

import (
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	answerWords = phrases(markers("words for answers"))
	inlineWords = phrases(markers("words for inline"))
)

// announcesAnswers reports whether the sender says something like "my answers are below".
func (m *message) announcesAnswers() bool {
	if m.announces == nil {
		m.announces = new(bool)
		for _, l := range m.page.linesOf(sender) {
			if l.role != words {
				continue
			}
			if text := strings.ToLower(l.text); containsAny(text, answerWords) && containsAny(text, inlineWords) {
				*m.announces = true
				break
			}
		}
	}
	return *m.announces
}

// tagLength measures a label such as "[TR]" or "Tomas>" by which the sender marks an answer at the start of text.
func (m *message) tagLength(text string) int {
	head := text[:min(len(text), 40)]
	end := strings.IndexAny(head, "]:>")
	if end < 2 || strings.Contains(head[:end], "\n") {
		return 0
	}
	label := strings.ToLower(bare(head[:end]))
	if !isLetter(head[end-1]) && head[end-1] != '.' && head[end-1] < utf8.RuneSelf {
		return 0
	}
	names := namesOf(m.From)
	if len(names) == 0 {
		return 0
	}
	first, last := initial(names[0]), initial(names[len(names)-1])
	initials := len(names) > 1 && len(label) <= 3 && head[:end] == strings.ToUpper(head[:end]) &&
		(strings.HasPrefix(label, first) && strings.HasSuffix(label, last) || label == last+first)
	if !initials && !slices.Contains(names, label) && nameKey(label) != nameKey(strings.Join(names, " ")) {
		return 0
	}
	return len(text) - len(strings.TrimLeft(text[end:], "]:>* "))
}

func initial(name string) string {
	_, size := utf8.DecodeRuneInString(name)
	return name[:size]
}

// answersWithoutOriginal finds the answers that carry the sender's name or initials in square brackets.
// Others cannot be told from the quotation, so it warns if the sender speaks of them.
func (z *zoner) answersWithoutOriginal(m *message, q *quotation) (found []move) {
	lines := m.page.lines
	for i, l := range m.page.linesOf(q.id) {
		at := strings.IndexByte(l.text, '[')
		if at < 0 || l.role != words {
			continue
		}
		tag := m.tagLength(l.text[at:])
		if tag == 0 || at+tag == len(l.text) || !strings.Contains(l.text[at:at+tag], "]") {
			continue
		}
		last := i
		for last+1 < len(lines) && lines[last+1].part == q.id && lines[last+1].blanks == 0 && !endsSentence(lines[last].text) &&
			!strings.Contains(lines[last+1].text, "[") && (startsLower(lines[last+1].text) || len(lines[last].text) > narrowestWrap-10) {
			last++
		}
		m.answers = append(m.answers, span{i, at + tag, last, len(lines[last].text)})
		found = append(found, move{span{i, at, last, len(lines[last].text)}, sender})
	}
	part := &m.page.parts[q.id]
	if len(found) == 0 && m.page.parts[sender].end <= part.start && !part.forwarded && m.announcesAnswers() {
		z.warn(m, "seems to have answers typed into a quotation whose original is missing, so they cannot be told from the quoted words. "+
			"Add the earlier message to tell them apart.")
	}
	return found
}
