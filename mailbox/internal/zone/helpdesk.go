package zone

import (
	"slices"
	"strings"
	"time"

	"t2l/mailbox/thread"
)

// A help desk repeats a ticket's comments, each under a stamp: a name with a time or a verb, in any order.
//
//	Nora Pellam, Mar 3, 2025, 09:14 GMT
//	2025-03-03 09:14:00 - Nora Pellam (Additional comments)
//	Nora Pellam commented:

var (
	stampVerbs      = wordSet(markers("help desk verbs"))
	nameParticles   = wordSet(markers("name particles"))
	stampFillers    = wordSet(markers("help desk fillers"))
	historyHeadings = wordSet(markers("help desk history headings"))
	echoHeadings    = wordSet(markers("help desk echo headings"))
)

const longestStamp = 120

// ticket is what is known of a page that a help desk may have written.
type ticket struct {
	// message is nil for a page that is not a message's own.
	message *thread.Message
	// certain is set by a reply marker or a stamp, and hasNews once the sender's own comment has been met.
	certain, hasNews bool
	// comment is the part that the latest stamp opened.
	comment int32
}

// cutAtStamp starts the comment that line i heads, and returns how many whole lines the heading has.
func (o *outliner) cutAtStamp(i int) int {
	t, l := &o.ticket, &o.lines[i]
	if t.message == nil || l.depth > 0 || o.open[0] != sender && o.open[0] != t.comment {
		return 0
	}
	found, ok := o.stampAt(i)
	if !ok || o.isPartOfHeader(i, found.end) {
		return 0
	}
	if i > o.floor && isRule(o.lines[i-1].text) {
		o.lines[i-1].role = heading
	}
	if found.kept != "" {
		l.text, found.end = found.kept, i
	}
	setRole(o.lines[i:found.end], heading)
	o.floor, o.open = found.end, append(o.open[:0], sender)
	if found.kind != divider && t.isNews(found) {
		t.hasNews = true
	} else {
		t.comment = o.add(0, part{header: found.header, unmarked: true})
	}
	t.certain = true
	return found.end - i
}

// isPartOfHeader reports lines that start a mail client's header, which is known only by a later line.
func (o *outliner) isPartOfHeader(start, end int) bool {
	for i := start + 1; i < min(len(o.lines), end+notesLookBack); i++ {
		if !mayBeHeader(o.lines[i].text) {
			continue
		}
		if found, ok := o.openingAt(i); ok && found.start < end {
			return true
		}
	}
	return false
}

func (o *outliner) stampAt(i int) (opening, bool) {
	t, text := &o.ticket, trimStart(o.lines[i].text)
	// The comment may follow on the stamp's own line.
	if end := strings.Index(text[:min(len(text), longestStamp)], ": "); end > 0 && hasClock(text[:end]) {
		if found, ok := t.parseStamp(text[:end]); ok {
			found.end, found.kept = i+1, trimStart(text[end+1:])
			return found, true
		}
	}
	if len(text) > longestStamp || endsSentence(text) && !strings.HasSuffix(text, "m.") || startsLower(text) && !hasEmail(text) {
		return opening{}, false
	}
	title := text
	if text != "" && (folded[text[0]] == 0 || folded[text[len(text)-1]] == 0) {
		title = strings.Trim(text, "-=_*#:[] ")
	}
	if i > 0 && (historyHeadings.get(title) || (t.certain || t.message.Automatic) && echoHeadings.get(title)) {
		return opening{end: i + 1, kind: divider}, true
	}
	timed := hasClock(text)
	// The time may stand below the name.
	if next := i + 1; !timed && next < len(o.lines) && len(o.lines[next].text) < longestStamp/2 && len(text) < longestStamp/2 && hasClock(o.lines[next].text) {
		if found, ok := t.parseStamp(text + " , " + o.lines[next].text); ok {
			found.end = next + 1
			return found, true
		}
	}
	dated := i > 0 && o.lines[i].blanks > 0 && strings.Contains(text, "20")
	if !timed && !dated && !stampVerbs.get(bare(text[strings.LastIndexByte(text, ' ')+1:])) && !stampVerbs.get(firstWord(text)) {
		return opening{}, false
	}
	found, ok := t.parseStamp(text)
	found.end = i + 1
	// An attribution above a marked quotation is a mail client's.
	return found, ok && (i+1 == len(o.lines) || o.lines[i+1].depth == 0)
}

// parseStamp needs a time that has passed. Until the page is known to be a ticket, it also needs somebody whom the message names.
func (t *ticket) parseStamp(text string) (found opening, ok bool) {
	var name, date, aside []string
	hasVerb, bracketed := false, false
	for field := range fields(strings.ReplaceAll(text, "(", " (")) {
		word := bare(field)
		bracketed = bracketed || field[0] == '('
		switch {
		case word == "" || stampFillers.get(word):
		// A person may write "On 3 March, Nora wrote:" and go on in their own words.
		case stampVerbs.get(word), cues.get(word) == verb && (t.certain || t.message.Automatic || hasClock(text) || strings.Contains(text, " you ")):
			hasVerb = true
		case isDatePiece(strings.TrimLeft(field, "[")) || cues.get(word) == clockWord && date != nil || isDayOrMonth(word) && (name != nil || countDigits(text[:min(len(text), 12)]) > 0):
			date = append(date, strings.Trim(field, "()[]:"))
		case bracketed:
			aside = append(aside, word)
		case startsLower(word) && word != "you" && !hasEmail(field) && (name == nil || !nameParticles.get(word)):
			return found, false
		default:
			name = append(name, strings.Trim(field, ",:*"))
		}
		bracketed = bracketed && !strings.Contains(field, ")")
	}
	if name == nil {
		name = aside
	}
	m := t.message
	found.from, found.date = strings.Join(name, " "), strings.Join(date, " ")
	if strings.EqualFold(found.from, "you") && len(m.To) == 1 {
		found.from = m.To[0].String()
	}
	written := parseWhen(found.date, m.Date)
	age := m.Date.Sub(written.Time)
	isPast := !written.IsZero() && (age > 24*time.Hour || age > -clockSkew && (hasVerb || hasClock(found.date)))
	switch {
	case name == nil || len(name) > longestName/2+1 || readsAsSentence(found.from):
		return found, false
	case isPast && t.certain && hasClock(found.date):
		return found, true
	}
	return found, (isPast || written.IsZero() && hasVerb) && isAmong(found.from, slices.Concat(m.To, m.Cc, []thread.Address{m.From}))
}

// clockSkew allows for a stamp in another zone.
const clockSkew = 20 * time.Hour

func isDayOrMonth(word string) bool {
	return months.get(word) != 0 || dayWords.get(word) || len(word) == 3 && dayWords.get(word+"day") || word == "Tue" || word == "Wed" || word == "Thu" || word == "Sat"
}

func isAmong(who string, people []thread.Address) bool {
	alleged := parseAddress(who)
	return slices.ContainsFunc(people, func(person thread.Address) bool {
		names, known := nameWords(alleged.Name), namesOf(person)
		isOther := func(name string) bool { return !slices.Contains(known, name) }
		return alleged.Email != "" && alleged.Email == person.Email || len(names) > 0 && !slices.ContainsFunc(names, isOther)
	})
}

// isNews reports the comment that the message was sent to announce: no reader's, and as new as the message.
func (t *ticket) isNews(stamp opening) bool {
	m := t.message
	if t.hasNews || isAmong(stamp.from, slices.Concat(m.To, m.Cc)) {
		return false
	}
	if written := parseWhen(stamp.date, m.Date); !written.IsZero() && m.Date.Sub(written.Time) > clockSkew+4*time.Hour {
		return false
	}
	return t.comment == sender || isAmong(stamp.from, []thread.Address{m.From})
}
