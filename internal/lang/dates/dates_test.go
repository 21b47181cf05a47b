package dates

import (
	"testing"
	"time"
)

// wednesday is 4 March 2026.
var wednesday = time.Date(2026, 3, 4, 15, 0, 0, 0, time.UTC)

func due(text string, s Setting) string {
	mention, _ := Due(Find(text, s))
	if mention.Day.IsZero() {
		return ""
	}
	return mention.Day.Format(time.DateOnly)
}

func TestWordsThatFixADay(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-03-04": {"today", "by EOD", "this afternoon", "by close of business", "later tonight"},
		"2026-03-05": {"tomorrow", "by EOD tomorrow", "Thurs am", "tmrw"},
		"2026-03-06": {"on Friday", "Friday EOD", "make that Friday", "this Friday", "the day after tomorrow", "in two days", "Friday, not Thursday", "Friday the 6th"},
		"2026-03-10": {"next Tuesday", "Tuesday next week", "next week, on Tuesday", "Tue 10 Mar"},
		"2026-03-11": {"a week from today", "in a week's time", "next Wednesday"},
		"2026-03-13": {"Friday week", "a week on Friday", "by 3/13", "by 13/3", "13.03.2026", "2026-03-13"},
		"2026-03-21": {"the 21st", "21 March", "March 21st, 2026", "the 21st of March", "moved from the 14th to the 21st", "The 14th is off; make it the 21st", "the 21st instead of the 14th", "21-Mar-2026"},
		"2026-03-31": {"end of March", "by the end of the month", "by month-end"},
		"2026-04-02": {"on the 2nd", "the 2nd of next month"},
		"2026-04-30": {"by the end of next month"},
		"2027-10-01": {"1 October 2027", "1 October next year"},
	} {
		for _, text := range texts {
			if got := due(text, Setting{Written: wednesday}); got != want {
				t.Errorf("%q: got %q, want %s", text, got, want)
			}
		}
	}
}

func TestWordsThatLeaveTheDayOpen(t *testing.T) {
	for _, text := range []string{
		"next week", "within 30 days", "on Wednesday", "by 3/4", "Monday or Tuesday", "the week of 16 March", "16-18 March", "Friday 21 March",
		"31 April", "every Friday", "the 2nd floor", "a 3/4 inch pipe", "24/7 support", "the 14 may be late", "we sat down", "as agreed on 2 March",
		"five days after delivery", "Friday, and the rest on 20 March", "the Friday before the show", "not before Friday",
		"the minutes of the 14 March meeting", "to 12 May Street", "payment went on Friday", "the roof was inspected on Friday", "no earlier than 20 March",
	} {
		if got := due(text, Setting{Written: wednesday}); got != "" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestAPhraseIsReadWhole(t *testing.T) {
	for text, want := range map[string]string{
		"a month from today":                "2026-04-04",
		"three days before 20 March":        "2026-03-17",
		"a fortnight on Friday":             "2026-03-20",
		"the Friday before 20 April":        "2026-04-17",
		"the first Monday in April":         "2026-04-06",
		"the last Friday of the month":      "2026-03-27",
		"on the first of next month":        "2026-04-01",
		"the twenty-first of March":         "2026-03-21",
		"the end of September next year":    "2027-09-30",
		"30 June ’27":                       "2027-06-30",
		"21-Mar-27":                         "2027-03-21",
		"20 March (Friday)":                 "2026-03-20",
		"every Tuesday from 10 March":       "2026-03-10",
		"I'll call them onFri":              "2026-03-06",
		"by tomarrow":                       "2026-03-05",
		"It will be faxed this a.m.":        "2026-03-04",
		"by the end of the day":             "2026-03-04",
		"I'll call in the morning":          "2026-03-05",
		"effective 3/16":                    "2026-03-16",
		"20 March (Monday)":                 "",
		"on Easter Monday":                  "",
		"send the valves Whit Monday":       "",
		"Thursday in two weeks":             "",
		"Thursday of week 15":               "",
		"tomorrow week":                     "",
		"six working days from today":       "",
		"£500 a month from 1 April":         "",
		"for two weeks from Monday":         "",
		"the second-last Friday in May":     "",
		"by June 30, 27":                    "",
		"In April we deliver on the 14th":   "",
		"After Easter we can come Tuesday":  "",
		"at six on the Friday":              "",
		"any day but Friday":                "",
		"install version 4.10.26":           "",
		"cut the price by 1/3":              "",
		"two Fridays before 20 April":       "",
		"the Friday nearest 20 April":       "",
		"on Friday, CW15":                   "",
		"net 30 from 20 March":              "",
		"the same day":                      "",
		"the next morning":                  "",
		"at the end of the day it is yours": "",
		"On the day we come in the morning": "",
	} {
		if got := due(text, Setting{wednesday, DayFirst}); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOnlyTheDayOfTheActIsDue(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-03-06": {
			"We will send the proofs on Friday for the 20 March launch.",
			"I will send the quote that you asked for by Friday.",
			"I will replace the damaged pump on Friday.",
			"I will fix the leak on Friday.",
			"It will be cleaned, tested and delivered on Friday.",
			"We'll have the pump fitted on Friday.",
			"The pump that failed will be replaced on Friday.",
			"If you sign today we will deliver on Friday.",
			"I confirm that we will deliver on Friday.",
			"I'll make the changes you suggested and send it on Friday.",
			"It goes on Friday's van.",
			"I will call when I am back on Friday.",
			"How about a call on Friday?",
			"If you could sign on Friday that would be great.",
			"If you could sign today we will ship on Friday.",
			"Friday's fine, I'll be there.",
			"We are booked for Friday.",
			"Let's split the difference and say Friday.",
			"We collect Friday.",
			"We will move the visit on Thursday to Friday.",
		},
		"": {
			"I will replace the pump that failed on Sunday.",
			"I will credit the hours lost on Monday.",
			"I will send the photos I took on Saturday.",
			"I will send the minutes of Monday's meeting.",
			"I will send the slides for the board meeting on Friday.",
			"I will send the agenda for Friday.",
			"I will send the figures promised for Monday.",
			"I will pay the invoice due on 20 March.",
			"I will send the accounts to 31 March.",
			"We will ship if you pay by Friday.",
			"If you could sign on Friday, we will ship.",
			"Please let me know if you can sign on Friday, and I will book the van.",
			"When you sign on Friday we will ship within a week.",
			"I will replace what broke when it fell on Sunday.",
			"I will refund what you lost when the site crashed on Sunday.",
			"Further to your visit on Monday, I will send the draft.",
			"I'm away on Friday, so Bob will send the draft.",
			"We will pay half today and the rest when you deliver on Friday.",
			"For the 20 April launch we will set up on Sunday.",
		},
	} {
		for _, text := range texts {
			if got := due(text, Setting{Written: wednesday}); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestDaysCountFromWhenAndWhereTheyWereWritten(t *testing.T) {
	auckland := time.FixedZone("", 13*3600)
	for _, c := range []struct {
		text, want string
		setting    Setting
	}{
		{"tomorrow", "2026-03-06", Setting{Written: time.Date(2026, 3, 5, 8, 0, 0, 0, auckland)}},
		{"tomorrow", "", Setting{Written: time.Date(2026, 3, 5, 0, 30, 0, 0, auckland)}},
		{"8 January", "2027-01-08", Setting{Written: time.Date(2026, 12, 20, 9, 0, 0, 0, time.UTC)}},
		{"next Friday", "", Setting{Written: wednesday.AddDate(0, 0, -2)}},
		{"by 3/4", "2026-04-03", Setting{wednesday, DayFirst}},
		{"by 4/3", "2026-04-03", Setting{wednesday, MonthFirst}},
		{"in the morning", "", Setting{Written: wednesday.Add(-7 * time.Hour)}},
		{"in the morning", "", Setting{Written: wednesday.AddDate(0, 0, 2)}},
		{"a month from today", "", Setting{Written: wednesday.AddDate(0, 0, 27)}},
		{"Friday", "", Setting{}},
		{"1 May 2026", "2026-05-01", Setting{}},
	} {
		if got := due(c.text, c.setting); got != c.want {
			t.Errorf("%q on %v: got %q, want %q", c.text, c.setting.Written, got, c.want)
		}
	}
}

func TestHabit(t *testing.T) {
	chicago := wednesday.In(time.FixedZone("", -6*3600))
	for _, c := range []struct {
		text    string
		written time.Time
		want    Order
	}{
		{"sent 27/2", chicago, DayFirst},
		{"due March 9", wednesday, MonthFirst},
		{"hello", chicago, MonthFirst},
		{"due 9 March", chicago, UnknownOrder},
		{"hello", wednesday, UnknownOrder},
	} {
		if got := Habit([]string{c.text}, c.written); got != c.want {
			t.Errorf("%q: got %v, want %v", c.text, got, c.want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("a week from a week on Fri. (the 21st of next month) 3/4/26 end of Feb 2028")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, mention := range Find(text, Setting{Written: wednesday}) {
			if mention.End <= mention.Start || mention.End < end || mention.End > len(text) {
				t.Errorf("bad span %v in %q", mention.Span, text)
			}
			end = mention.End
		}
	})
}
