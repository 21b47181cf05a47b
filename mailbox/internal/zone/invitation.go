package zone

import "strings"

var calendarAnswers = phrases(markers("calendar answers"))

// dropEcho takes out of an answer to an invitation what the calendar repeated from it.
func (z *zoner) dropEcho(m *message, description string) {
	const longestNotice, leastEchoed = 300, 10
	echo := appendLetters(nil, withoutLinks(description))
	n, generated, inNote := 0, false, false
	for _, l := range m.page.linesOf(sender) {
		n++
		switch {
		case n <= 2 && !generated && len(l.text) < longestNotice && isCalendarAnswer(l.text):
			generated, inNote = true, strings.HasSuffix(l.text, ":")
			if _, note, found := strings.Cut(l.text, ": "); found {
				l.text = strings.Trim(note, `"“”`)
			} else {
				l.role = dropped
			}
		case inNote:
			l.text, inNote = strings.Trim(l.text, `"“”`), strings.IndexAny(l.text, `"“`) == 0 && strings.Trim(l.text[1:], `"”`) == l.text[1:]
		case generated:
			l.role = dropped
		case len(echo) == 0 && n > 2:
			return
		case len(echo) > 0:
			z.scratch = appendLetters(z.scratch[:0], withoutLinks(l.text))
			if len(z.scratch) >= leastEchoed && z.index(echo, z.scratch) >= 0 || len(echo) >= leastEchoed && z.index(z.scratch, echo[:min(len(echo), 4*leastEchoed)]) >= 0 {
				l.role = dropped
			}
		}
	}
}

// isCalendarAnswer recognises "Nora Pellam has accepted this invitation", which a calendar writes above the organiser's text.
func isCalendarAnswer(text string) bool {
	if !strings.Contains(text, "nvit") && !strings.Contains(text, "inladung") && !strings.Contains(text, "itnodiging") {
		return false
	}
	notice, _, _ := strings.Cut(strings.ToLower(text), ": ")
	return containsAny(notice, calendarAnswers) && !strings.Contains(strings.TrimRight(notice, "."), ". ") && !strings.Contains(notice, " will ")
}
