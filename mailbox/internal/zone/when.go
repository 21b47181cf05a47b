package zone

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"t2l/internal/lang/english"
	mailheader "t2l/mailbox/internal/header"
)

var months = func() *lexicon[time.Month] {
	names := new(lexicon[time.Month])
	for name, month := range mailheader.Months {
		names.with(month, name)
	}
	return names
}()

var weekdays = wordSet(strings.Join(english.Words("weekdays in a header"), ","))

// clockIndex finds the colon of a time such as 9:14.
func clockIndex(text string) int {
	first := firstDigit(text)
	if first == len(text) {
		return -1
	}
	for i := first + 1; i+2 < len(text); i++ {
		if (text[i] == ':' || text[i] == 'h') && isDigit(text[i-1]) && isDigit(text[i+1]) && isDigit(text[i+2]) {
			return i
		}
	}
	// The Nordic languages write "kl. 9.14".
	for _, word := range []string{" kl", " klo "} {
		if at := strings.Index(text, word); at >= 0 {
			for i := at + 1; i+2 < len(text) && i < at+9; i++ {
				if text[i] == '.' && isDigit(text[i-1]) && isDigit(text[i+1]) && isDigit(text[i+2]) {
					return i
				}
			}
		}
	}
	return -1
}

func hasClock(text string) bool { return clockIndex(text) >= 0 }

func hasSecondsOrWeekday(date string) bool {
	return strings.Count(date, ":") > 1 || weekdays.get(bare(firstWord(date)))
}

// when is the time in a quoted header. It is zero if that could not be read.
type when struct {
	time.Time
	// timed is false for a date alone.
	timed bool
}

// parseWhen reads a date as mail clients write it. It borrows the zone of quoted, the
// time of the quoting message, which also settles whether 3/4 is in March or April.
func parseWhen(text string, quoted time.Time) when {
	if text == "" || len(text) > longestAttribution {
		return when{}
	}
	clock, rest := cutClock(withoutDirectionMarks(text))
	year, month, day := readDay(rest, clock.twelveHour, quoted)
	if day == 0 {
		return when{}
	}
	zone := quoted.Location()
	if clock.zone != nil {
		zone = clock.zone
	}
	date := time.Date(year, month, day, clock.hour, clock.minute, 0, 0, zone)
	if date.Day() != day || date.Month() != month {
		return when{}
	}
	return when{date, clock.given}
}

type clock struct {
	hour, minute      int
	zone              *time.Location
	given, twelveHour bool
}

var (
	afternoon = phrases(`pm, p.m, p. m`)
	morning   = phrases(`am, a.m, a. m`)
)

// cutClock reads the time of day, and returns the text without it.
func cutClock(text string) (c clock, rest string) {
	at := clockIndex(text)
	if at < 0 {
		return c, text
	}
	start, end := at-1, at+3
	if start > 0 && isDigit(text[start-1]) {
		start--
	}
	c.hour, _ = strconv.Atoi(text[start:at])
	c.minute, _ = strconv.Atoi(text[at+1 : end])
	if end+2 < len(text) && text[end] == text[at] && isDigit(text[end+1]) {
		end += 3
	}
	before, after := text[:start], trimStart(text[end:])
	pm := startsWithAny(after, afternoon) || containsAny(before, []string{"下午", "午後", "오후"})
	c.twelveHour = pm || startsWithAny(after, morning)
	c.given = c.hour < 24 && c.minute < 60
	if !c.given {
		return clock{}, before + " " + after
	}
	if c.twelveHour && c.hour <= 12 {
		c.hour %= 12
		if pm {
			c.hour += 12
		}
	}
	c.zone, after = cutOffset(after)
	return c, before + " " + after
}

// cutOffset reads "+0100" or "GMT+01:00" near the start of text.
func cutOffset(text string) (*time.Location, string) {
	at := strings.IndexAny(text[:min(len(text), 10)], "+-")
	if at < 0 || countDigits(text[:at]) > 0 {
		return nil, text
	}
	rest := strings.TrimLeft(text[at+1:], "0123456789:")
	digits := strings.ReplaceAll(text[at+1:len(text)-len(rest)], ":", "")
	offset, err := strconv.Atoi(digits)
	if len(digits) <= 2 {
		offset *= 100
	}
	if err != nil || offset > 1400 {
		return nil, text
	}
	seconds := offset/100*3600 + offset%100*60
	if text[at] == '-' {
		seconds = -seconds
	}
	return time.FixedZone("", seconds), rest
}

// readDay returns a zero day where text fixes none.
func readDay(text string, twelveHour bool, quoted time.Time) (year int, month time.Month, day int) {
	numbers, month := datePieces(text)
	switch {
	case month != 0 && len(numbers) == 1 && !quoted.IsZero():
		year = quoted.Year()
		if month > quoted.Month() {
			year--
		}
		return year, month, numbers[0]
	case month != 0 && len(numbers) >= 2 && numbers[0] > 31:
		return numbers[0], month, numbers[1]
	case month != 0 && len(numbers) >= 2:
		return fullYear(numbers[1]), month, numbers[0]
	case len(numbers) < 3:
		return 0, 0, 0
	case numbers[0] > 31:
		return fullYear(numbers[0]), time.Month(numbers[1]), numbers[2]
	}
	year, a, b := fullYear(numbers[2]), numbers[0], numbers[1]
	dayFirst, sure := isDayFirst(year, a, b, quoted)
	switch {
	case sure && dayFirst, !sure && !strings.Contains(text, "/"):
		return year, time.Month(b), a
	case sure, twelveHour:
		return year, time.Month(a), b
	}
	return 0, 0, 0
}

// datePieces returns the numbers in text and the last month named: "mar" is also Tuesday in Spanish.
func datePieces(text string) (numbers []int, month time.Month) {
	numbers = make([]int, 0, 4)
	for text != "" {
		rest := strings.TrimLeft(text, "0123456789")
		if number, err := strconv.Atoi(text[:min(len(text)-len(rest), 5)]); len(rest) < len(text) && err == nil {
			numbers = append(numbers, number)
		}
		word := strings.TrimLeftFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) && (r < '0' || r > '9') })
		text = strings.TrimLeftFunc(word, unicode.IsLetter)
		if named := months.get(word[:len(word)-len(text)]); named != 0 {
			month = named
		}
	}
	if len(numbers) >= 3 && numbers[2] > 31 && numbers[0] <= 31 && numbers[1] <= 31 {
		month = 0
	}
	return numbers, month
}

func fullYear(year int) int {
	switch {
	case year < 70:
		return 2000 + year
	case year < 100:
		return 1900 + year
	}
	return year
}

// recently is how long before a reply its original is likely to be. The two readings of 3/4 are further apart.
const recently = 21 * 24 * time.Hour

// isDayFirst reads a/b: a quoted message is older than its quoter, and mostly not by much.
func isDayFirst(year, a, b int, quoted time.Time) (dayFirst, sure bool) {
	if a > 12 || b > 12 || a == b {
		return a > 12, true
	}
	age := func(month, day int) time.Duration {
		return quoted.Add(24 * time.Hour).Sub(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC))
	}
	asDayFirst, asMonthFirst := age(b, a), age(a, b)
	if (asDayFirst < 0) != (asMonthFirst < 0) {
		return asMonthFirst < 0, true
	}
	return asDayFirst < asMonthFirst, asDayFirst >= 0 && min(asDayFirst, asMonthFirst) < recently
}

// headerFit is how well a quoted header fits a known message.
type headerFit uint8

const (
	differs headerFit = iota
	unknown
	possible
	agrees
)

// fits compares w with the time of a known message, which the quoter's client may have shown in any zone.
func (w when) fits(known time.Time) headerFit {
	if w.IsZero() || known.IsZero() {
		return unknown
	}
	const drift, zoneStep, widestZones = 3 * time.Minute, 30 * time.Minute, 20 * time.Hour
	apart := w.Sub(known.Truncate(time.Minute)).Abs()
	if !w.timed {
		if apart < 24*time.Hour+widestZones {
			return possible
		}
		return differs
	}
	switch {
	case apart == 0 || wallClock(w.Time) == wallClock(known):
		return agrees
	case apart <= widestZones && (apart+drift)%zoneStep <= 2*drift:
		return possible
	}
	return differs
}

// wallClock returns the minute that t's own clock shows.
func wallClock(t time.Time) int64 {
	_, offset := t.Zone()
	return (t.Unix() + int64(offset)) / 60
}
