package zone

import "regexp"

// isHarmless reports whether a change that counts as nobody's is still not worth a warning,
// because it puts no words into the mouth of the quoted author.
func (z *zoner) isHarmless(m *message, q *quotation, c change, original *source) bool {
	return isPrompt(q.page.lines, c) || z.quotesAnother(m, q, c, original)
}

// command is a call, an index or an assignment, a name with members, or a program with options.
var command = regexp.MustCompile(`^[\pL.][\w.$]*(\s?<-|[(\[].*[)\]{,;]( ?[-+*/=<>]+ ?\S+)?$)|^[a-z]\w*[.$][a-z][\w.$]*$|^\w+ --[a-z]`)

// isPrompt reports whether the ">" before a change is that of a console, pasted below the writer's own words.
func isPrompt(lines []line, c change) bool {
	first := &lines[c.firstLine]
	if c.from > 0 || c.firstLine > 0 && lines[c.firstLine-1].part == first.part && first.blanks == 0 || !command.MatchString(trimStart(first.text)) {
		return false
	}
	for _, l := range lines[c.firstLine : c.lastLine+1] {
		if l.part == first.part && !command.MatchString(trimStart(l.text)) && (readsAsSentence(l.text) || isSpecific(l.text)) {
			return false
		}
	}
	return true
}

// isRewrapped reports whether the original has the change straight after the line above it. Wrapping can
// part the end of a footer or an attribution from its start, which is then left out of the comparison.
func (z *zoner) isRewrapped(lines []line, c change, original *source) bool {
	if c.firstLine == 0 || original.hearsay {
		return false
	}
	c.firstLine, c.from = c.firstLine-1, 0
	letters := appendLetters(nil, withoutLinks(c.textOf(lines)))
	return len(letters) >= distinctive && z.occursIn(original.holder, letters)
}

// quotesAnother reports whether a change is whole sentences of another earlier message, in a quotation
// that does not claim to be from the original's author.
func (z *zoner) quotesAnother(m *message, q *quotation, c change, original *source) bool {
	letters := appendLetters(nil, c.textOf(q.page.lines))
	if c.splits || len(letters) < anchorLength || q.from.String() != "" && sameAuthor(q.from, original.from) != differs {
		return false
	}
	found := false
	z.eachMatch(letters, original, func(s *source, length int) { found = found || length == len(letters) && s.holder.index < m.index })
	return found
}
