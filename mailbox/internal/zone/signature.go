package zone

import (
	"slices"
	"strings"

	"t2l/internal/lang/english"
	"t2l/mailbox/thread"
)

var (
	closings     = wordSet(markers("closings"))
	postscripts  = wordSet(markers("postscript marks"))
	lateThoughts = phraseSet(strings.Join(english.Lines("afterthoughts"), ","))
	dayWords     = wordSet(strings.Join(english.Words("days and money"), ","))
	contactCues  = phrases(`@, www., http://, https://`)
)

const (
	// longestSignature is in lines.
	longestSignature = 25
	longestSlogans   = 4
	// longestSignedName is in bytes.
	longestSignedName = 36
)

// markFooters marks the notices and the signature in one run of an author's lines.
func markFooters(run []line, author thread.Address) {
	markNotices(run)
	if start := labelledSignature(run, author); start != none {
		markUntilAfterthought(run[start:])
		run = run[:start]
	}
	markPlainSignature(run, author)
	for i := len(run) - 1; i >= 0 && (run[i].role != words || isRule(run[i].text)); i-- {
		run[i].role = max(run[i].role, footer)
	}
}

// labelledSignature finds a signature that a delimiter or the markup announces.
func labelledSignature(run []line, author thread.Address) int {
	divided := false
	for i := range run {
		switch delimiter := run[i].text == "--" || run[i].text == "- --"; {
		case delimiter && run[i].signature:
			return i
		case delimiter:
			// Without its space, this may only divide the writer's own text.
			if i+1 == len(run) || !opensSection(run[i+1:], author, divided) && followsDelimiter(run[i+1:], author) {
				return i
			}
			divided = true
		case run[i].signature:
			return markedUpSignature(run, i, author)
		}
	}
	return none
}

func followsDelimiter(rest []line, author thread.Address) bool {
	for i := range rest[:min(len(rest), 6)] {
		text := rest[i].text
		if text == "--" || endsSentence(text) && isSpecific(text) {
			return false
		}
		if rest[i].role != words || namesAuthor(firstWord(text), author) && !readsAsSentence(text) || isContact(text) && !readsAsSentence(text) {
			return true
		}
	}
	return len(rest) <= longestSignature && !slices.ContainsFunc(rest, func(l line) bool { return l.role == words && !isSignatureLine(l.text) })
}

// markedUpSignature allows for people who type inside their signature's element, and phones that put the whole message there.
func markedUpSignature(run []line, start int, author thread.Address) int {
	end := start
	for end < len(run) && run[end].signature {
		end++
	}
	typed := start == 0 && !isClosing(run[0].text)
	for i := start; i < end; i++ {
		if run[i].role == words && (namesAuthor(run[i].text, author) || isClosing(run[i].text)) {
			start, typed = i, false
			break
		}
		typed = typed || run[i].role == words && isSpecific(run[i].text) && readsAsSentence(run[i].text)
	}
	if !typed {
		markUntilAfterthought(run[start:end])
	}
	return none
}

// markUntilAfterthought marks lines as footer, all but their postscripts.
func markUntilAfterthought(lines []line) {
	postscript := false
	for i := range lines {
		l := &lines[i]
		// A postscript's later paragraphs stay with it while they say something in particular.
		postscript = isAfterthought(l.text) || postscript && (l.blanks == 0 || isSpecific(l.text) || len(lines[i-1].text) < 6)
		if !postscript {
			l.role = max(l.role, footer)
		}
	}
}

func isAfterthought(text string) bool {
	for text != "" && folded[text[0]] == 0 {
		text = text[1:]
	}
	end := 0
	for end < len(text) && (isLetter(text[end]) || text[end] == '.') {
		end++
	}
	return postscripts.get(bare(text[:end])) && countDigits(text) < len(text)/3 || lateThoughts.starts(text)
}

// markPlainSignature marks a name with a title or contact details below it. A name alone stays with the words.
func markPlainSignature(run []line, author thread.Address) {
	end := len(run)
	for end > 0 && run[end-1].role != words {
		end--
	}
	for i := max(1, end-longestSignature); i < end-1; i++ {
		text, above := trimStart(run[i].text), &run[i-1]
		if len(text) > narrowestWrap || run[i].role != words || len(text) > longestSignedName && !hasSeparator(text[:longestSignedName]) {
			continue
		}
		closed := len(above.text) < widestWrap/2 && isClosing(above.text)
		if !closed && run[i].blanks == 0 && !endsSentence(above.text) && !isRule(above.text) {
			continue
		}
		if closed && isPersonalName(text) || namesAuthor(text, author) {
			if markBlock(run[i:end], closed) {
				return
			}
		}
	}
}

// hasSeparator looks for what parts a name from a title.
func hasSeparator(text string) bool {
	return strings.Contains(text, ",") || strings.Contains(text, "|")
}

// markBlock marks the signature that starts with the name in lines[0], if the lines below bear that out.
func markBlock(lines []line, closed bool) bool {
	end, contact := 1, false
	for ; end < len(lines) && (lines[end].role != words || isSignatureLine(lines[end].text)); end++ {
		contact = contact || isContact(lines[end].text)
	}
	// A heading belongs with the words below it.
	for end > 1 && end < len(lines) && lines[end].blanks == 0 && lines[end-1].blanks > 0 && !isContact(lines[end-1].text) {
		end--
	}
	rest := lines[end:]
	if end == 1 || !contact && !closed && len(rest) > 0 && !isAfterthought(rest[0].text) {
		return false
	}
	if contact && len(rest) <= longestSlogans && !slices.ContainsFunc(rest, func(l line) bool {
		return l.role == words && (isSpecific(l.text) || isAfterthought(l.text) || speaksInPerson(l.text))
	}) {
		end = len(lines)
	}
	for i := range lines[:end] {
		lines[i].role = max(lines[i].role, footer)
	}
	return true
}

func isClosing(text string) bool {
	if len(text) > narrowestWrap {
		return false
	}
	text, _, _ = strings.Cut(text, "/")
	return closings.get(bare(text))
}

// namesAuthor reports whether text is the author's name, perhaps with a title after a comma or a bar.
func namesAuthor(text string, author thread.Address) bool {
	if len(text) > narrowestWrap || !mentions(text, author) {
		return false
	}
	if end := strings.IndexAny(text, ",|"); end >= 0 {
		if rest := text[end+1:]; trim(rest) == "" || !isSignatureLine(rest) {
			return false
		}
		text = text[:end]
	}
	return isPersonalName(text)
}

// mentions reports whether one of the first words of text is part of the author's name or address.
func mentions(text string, author thread.Address) bool {
	count := 0
	for field := range fields(text) {
		if word := bare(field); len(word) > 2 && (containsFold(author.Name, word) || containsFold(localPart(author.Email), word)) {
			return true
		}
		count++
		if count == 3 || strings.HasSuffix(field, ",") || field == "|" {
			break
		}
	}
	return false
}

func isPersonalName(text string) bool {
	count := 0
	for field := range fields(text) {
		count++
		if count > 5 || len(field) > 3 && startsLower(field) || strings.ContainsAny(field, "0123456789:?!=") {
			return false
		}
	}
	return count > 0 && !readsAsSentence(text)
}

func isContact(text string) bool {
	return containsAny(text, contactCues) || hasPhoneNumber(text)
}

func hasPhoneNumber(text string) bool {
	digits := 0
	for i := range len(text) {
		switch c := text[i]; {
		case isDigit(c):
			digits++
			if digits >= 9 {
				return true
			}
		case c != ' ' && c != '-' && c != '.' && c != '/' && c != '(' && c != ')':
			digits = 0
		}
	}
	return false
}

// isSignatureLine reports whether text could be a title, a firm, an address or a number to call.
func isSignatureLine(text string) bool {
	if len(text) > 2*widestWrap || isAfterthought(text) || readsAsSentence(text) {
		return false
	}
	if isContact(text) && !hasCurrency(text) || strings.Contains(text, " | ") && !isSpecific(text) {
		return true
	}
	count, lower, last := 0, 0, ""
	for field := range fields(text) {
		count, last = count+1, field
		if len(field) > 3 && startsLower(field) {
			lower++
		}
	}
	abbreviated := len(last) <= 5 && count > 1 && !startsLower(last)
	return count <= 10 && lower <= 2 && (!endsSentence(text) || abbreviated) && !strings.HasSuffix(text, ":") && !isSpecific(text)
}

// isSpecific reports whether text names a day or a sum, as slogans and notices do not.
func isSpecific(text string) bool {
	for field := range fields(text) {
		if len(field) >= 5 && dayWords.get(bare(field)) {
			return true
		}
	}
	return hasCurrency(text)
}

func speaksInPerson(text string) bool {
	for field := range fields(text) {
		if field == "I" || strings.HasPrefix(field, "I'") || strings.HasPrefix(field, "I’") {
			return true
		}
	}
	return false
}
