package commitments

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// WriteCalendar writes an all-day event (RFC 5545) for each commitment that has a date, and counts those
// that have none. An event names no organiser or attendee, so importing it invites nobody.
func WriteCalendar(w io.Writer, list []Commitment, now time.Time) (undated int, err error) {
	out := contentLines{bufio.NewWriter(w)}
	out.line("BEGIN:VCALENDAR")
	out.line("VERSION:2.0")
	out.line("PRODID:-//t2l//Commitments//EN")
	written := map[string]bool{}
	for i := range list {
		c := &list[i]
		switch due, err := time.Parse(time.DateOnly, c.Due); {
		case err != nil:
			undated++
		case !written[c.UID]: // Two watched accounts can hold the same thread.
			written[c.UID] = true
			out.event(c, due, now)
		}
	}
	if len(written) == 0 {
		// A calendar must have a component, and this one adds nothing to the reader's.
		for line := range strings.FieldsSeq(universalTime) {
			out.line(line)
		}
	}
	out.line("END:VCALENDAR")
	return undated, out.Flush()
}

const universalTime = `BEGIN:VTIMEZONE TZID:UTC
	BEGIN:STANDARD DTSTART:19700101T000000 TZOFFSETFROM:+0000 TZOFFSETTO:+0000 END:STANDARD END:VTIMEZONE`

// contentLines keeps its first error for Flush.
type contentLines struct{ *bufio.Writer }

func (out contentLines) event(c *Commitment, due, now time.Time) {
	quote := "“" + c.Shown() + "”"
	summary := c.Who() + ": " + quote
	if c.Done != nil {
		summary = "Done: " + summary
	} else if c.SeemsDone != nil {
		summary = "Seems done: " + summary
	}
	description := []string{quote, c.Origin()}
	for _, note := range c.Notes() {
		description = append(description, note.Label+": "+note.Text)
	}
	out.line("BEGIN:VEVENT")
	out.line("UID:" + c.UID + "@t2l")
	out.line("DTSTAMP:" + now.UTC().Format("20060102T150405Z"))
	out.line("SEQUENCE:" + strconv.Itoa(c.Changes))
	out.line("DTSTART;VALUE=DATE:" + due.Format("20060102"))
	out.line("DTEND;VALUE=DATE:" + due.AddDate(0, 0, 1).Format("20060102"))
	out.line("SUMMARY:" + textValue(summary))
	out.line("DESCRIPTION:" + textValue(append(description, "subject: "+c.Subject, "id: "+c.ID)...))
	out.line("TRANSP:TRANSPARENT")
	out.line("END:VEVENT")
}

var textEscaper = strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`)

// textValue joins lines as one TEXT value: RFC 5545 section 3.3.11.
func textValue(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = textEscaper.Replace(oneLine(line))
	}
	return strings.Join(escaped, `\n`)
}

// line folds text at 75 octets, and never within a character: RFC 5545 section 3.1.
func (out contentLines) line(text string) {
	for room := 75; len(text) > room; room = 74 {
		end := room
		for !utf8.RuneStart(text[end]) {
			end--
		}
		_, _ = out.WriteString(text[:end] + "\r\n ")
		text = text[end:]
	}
	_, _ = out.WriteString(text + "\r\n")
}
