package header

import (
	"strings"
	"time"
)

// Time returns when the message was written, by its Date field, or else when it arrived.
// It is zero if neither is known.
func (h *Header) Time() time.Time {
	if date := ParseDate(h.Date); !date.IsZero() {
		return date
	}
	return ParseDate(h.Received[strings.LastIndexByte(h.Received, ';')+1:])
}

// ParseDate reads a date with its parts in any usual order. A missing zone is UTC.
// It returns zero for a date that is impossible, ambiguous (3/4/2025) or a clock's default (1970).
func ParseDate(text string) time.Time {
	d, text := cutUsualDate(text)
	for text != "" {
		switch c := text[0]; {
		case isDigit(c):
			text = d.readNumber(text)
		case (c == '+' || c == '-') && d.timed && !d.numericZone && len(text) > 1 && isDigit(text[1]):
			text = d.readOffset(text)
		case isLetter(c):
			text = d.readWord(text)
		case c == '(':
			text = text[commentLength(text):]
		default:
			text = text[1:]
		}
	}
	return d.time()
}

// cutUsualDate reads in one step the start that nearly every date has, "Mon, 3 Mar 2025 09:14:00 ". It leaves any other text whole.
func cutUsualDate(text string) (d date, rest string) {
	const weekday, tail = "Mon, ", " Mar 2025 09:14:00 "
	if len(text) > len(weekday) && text[3:5] == ", " && strings.Contains("Mon, Tue, Wed, Thu, Fri, Sat, Sun, ", text[:5]) {
		day, t := cutNumber(text[len(weekday):])
		if digits := len(text) - len(weekday) - len(t); day > 0 && digits <= 2 && hasShape(t, " ??? 0000 00:00:00 ") {
			two := func(at int) int { return int(t[at]-'0')*10 + int(t[at+1]-'0') }
			if month := strings.Index(" Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ", t[:5]); month >= 0 {
				return date{year: 100*two(5) + two(7), month: month/4 + 1, day: day, hour: two(10), minute: two(13), second: two(16), timed: true}, t[len(tail):]
			}
		}
	}
	return date{year: -1}, text
}

// hasShape reports whether text starts like shape, in which "0" is any digit and "?" any byte.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if want := shape[i]; want != text[i] && want != '?' && (want != '0' || !isDigit(text[i])) {
			return false
		}
	}
	return true
}

type date struct {
	year, month, day, hour, minute, second, offset int
	timed, numericZone                             bool
}

func (d *date) time() time.Time {
	switch { // RFC 5322 section 4.3
	case 0 <= d.year && d.year < 50:
		d.year += 2000
	case 50 <= d.year && d.year < 1000:
		d.year += 1900
	}
	if d.year < 1971 || d.year > 2200 || d.month < 1 || d.month > 12 || d.hour > 23 || d.minute > 59 || d.second > 60 {
		return time.Time{}
	}
	t := time.Date(d.year, time.Month(d.month), d.day, d.hour, d.minute, min(d.second, 59), 0, time.FixedZone("", d.offset))
	if t.Day() != d.day {
		return time.Time{}
	}
	return t
}

func (d *date) readNumber(text string) string {
	first, rest := cutNumber(text)
	digits := len(text) - len(rest)
	if len(rest) > 1 && isDigit(rest[1]) {
		switch separator := rest[0]; {
		case separator == ':' || separator == '.' && d.month != 0:
			return d.readClock(first, rest)
		case d.month == 0 && (separator == '-' || separator == '/' || separator == '.'):
			return d.readNumericDate(first, rest)
		}
	}
	switch {
	case strings.HasPrefix(rest, "月"):
		d.month = first
	case digits <= 2 && d.day == 0:
		d.day = first
	case d.year < 0:
		d.year = first
	}
	return rest
}

func (d *date) readClock(hour int, text string) string {
	minute, rest := cutNumber(text[1:])
	second := 0
	if len(rest) > 1 && rest[0] == text[0] {
		second, rest = cutNumber(rest[1:])
	}
	if len(rest) > 1 && rest[0] == '.' {
		_, rest = cutNumber(rest[1:])
	}
	if !d.timed {
		d.hour, d.minute, d.second, d.timed = hour, minute, second, true
	}
	return rest
}

func (d *date) readNumericDate(first int, text string) string {
	second, rest := cutNumber(text[1:])
	if rest == "" || rest[0] != text[0] {
		return rest
	}
	third, rest := cutNumber(rest[1:])
	switch {
	case first > 31:
		d.year, d.month, d.day = first, second, third
	case text[0] == '.' || first > 12 || first == second:
		d.day, d.month, d.year = first, second, third
	case second > 12:
		d.month, d.day, d.year = first, second, third
	}
	return rest
}

func (d *date) readOffset(text string) string {
	number, rest := cutNumber(text[1:])
	hours, minutes := number/100, number%100
	if len(text)-len(rest) <= len("+01") {
		hours, minutes = number, 0
		if strings.HasPrefix(rest, ":") {
			minutes, rest = cutNumber(rest[1:])
		}
	}
	if hours <= 14 && minutes < 60 {
		d.offset, d.numericZone = hours*3600+minutes*60, true
		if text[0] == '-' {
			d.offset = -d.offset
		}
	}
	return rest
}

func (d *date) readWord(text string) string {
	var buffer [12]byte
	word := buffer[:0]
	for text != "" && isLetter(text[0]) {
		if c := text[0]; c >= 0x80 && len(word) < len(buffer) {
			word = append(word, c)
		} else if len(word) < len(buffer) {
			word = append(word, c|0x20)
		}
		text = text[1:]
	}
	afternoon := string(word) == "pm" || string(word) == "p" && hasPrefixFold(text, ".m")
	morning := string(word) == "am" || string(word) == "a" && hasPrefixFold(text, ".m")
	if month := int(Months[string(word)]); month != 0 {
		d.month = month // a later one wins: "mar." is also Tuesday in French and Spanish
	} else if afternoon && d.timed && d.hour < 12 {
		d.hour += 12
	} else if morning && d.hour == 12 {
		d.hour = 0
	} else if d.timed && !d.numericZone {
		d.offset += zoneMinutes[string(word)] * 60
	}
	return text
}

// zoneMinutes holds RFC 5322's obsolete zones and the others that have one usual meaning.
var zoneMinutes = map[string]int{
	"est": -300, "edt": -240, "cst": -360, "cdt": -300, "mst": -420, "mdt": -360, "pst": -480, "pdt": -420,
	"bst": 60, "cet": 60, "met": 60, "mez": 60, "cest": 120, "mest": 120, "mesz": 120, "eet": 120, "eest": 180, "msk": 180,
	"hkt": 480, "sgt": 480, "jst": 540, "kst": 540, "aest": 600, "aedt": 660, "nzst": 720, "nzdt": 780,
}

func cutNumber(text string) (number int, rest string) {
	for text != "" && isDigit(text[0]) {
		number, text = min(number*10+int(text[0]-'0'), 1e8), text[1:]
	}
	return number, text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isLetter takes in the bytes of accented letters, but not those of U+202F, the narrow space before "PM".
func isLetter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == 0xc3 || c == 0xa4 || c == 0xa7 || c == 0xa9 || c == 0xbb
}
