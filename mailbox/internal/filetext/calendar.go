package filetext

import (
	"cmp"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"t2l/mailbox/internal/charset"
	"t2l/mailbox/internal/limit"
)

func parseCalendar(data string) (calendar *ical.Calendar, err error) {
	// go-ical calls itself for each BEGIN.
	const mostComponents = 2000
	if len(data) > limit.AttachmentText || strings.Count(strings.ToUpper(data), "BEGIN") > mostComponents {
		return nil, errTooLong
	}
	defer func() {
		if recover() != nil { // go-ical trusts a line to be whole
			err = errDamaged
		}
	}()
	text, _ := charset.Decode(data, "utf-8")
	calendar, err = ical.NewDecoder(strings.NewReader(strings.TrimLeft(text, "\ufeff \r\n"))).Decode()
	if err != nil {
		return nil, errDamaged
	}
	return calendar, nil
}

// Invitation is the first event of calendar mail (RFC 5546).
type Invitation struct {
	// Method is in capitals, and Organiser is an address in lower case.
	Method, Product, Organiser string
	// Description is the organiser's text, and Comment that of whoever answers.
	Description, Comment string
}

// ReadInvitation returns the zero Invitation for what it cannot read.
func ReadInvitation(data string) Invitation {
	calendar, err := parseCalendar(data)
	if err != nil || len(calendar.Events()) == 0 {
		return Invitation{}
	}
	event := calendar.Events()[0].Props
	return Invitation{
		Method: strings.ToUpper(textOf(calendar.Props, ical.PropMethod)), Product: textOf(calendar.Props, ical.PropProductID),
		Organiser:   strings.TrimPrefix(strings.ToLower(textOf(event, ical.PropOrganizer)), "mailto:"),
		Description: textOf(event, ical.PropDescription), Comment: textOf(event, ical.PropComment),
	}
}

// readCalendar gives each event's title, time, place and description.
func (o *output) readCalendar(data string) error {
	calendar, err := parseCalendar(data)
	if err != nil {
		return err
	}
	var paragraphs []string
	for _, event := range calendar.Events() {
		title := textOf(event.Props, ical.PropSummary)
		if strings.EqualFold(textOf(calendar.Props, ical.PropMethod), "CANCEL") || strings.EqualFold(textOf(event.Props, ical.PropStatus), "CANCELLED") {
			paragraphs = append(paragraphs, "Cancelled: "+title)
			continue
		}
		heading := []string{title}
		for _, fact := range []string{startOf(event), textOf(event.Props, ical.PropLocation)} {
			if fact != "" {
				heading = append(heading, fact)
			}
		}
		paragraphs = append(paragraphs, strings.Join(heading, betweenCells))
		paragraphs = append(paragraphs, strings.Split(textOf(event.Props, ical.PropDescription), "\n\n")...)
	}
	return o.addPage("", paragraphs)
}

var unescapeText = strings.NewReplacer(`\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";", `\\`, `\`).Replace

// textOf does not use Prop.Text, which stops at a comma that the sender did not escape.
func textOf(properties ical.Props, name string) string {
	return unescapeText(cmp.Or(properties.Get(name), new(ical.Prop)).Value)
}

// startOf keeps the zone's name as written, since Outlook's names are in no database.
func startOf(event ical.Event) string {
	start := cmp.Or(event.Props.Get(ical.PropDateTimeStart), new(ical.Prop))
	for written, shown := range map[string]string{
		"20060102": "2 January 2006", "20060102T150405": "2 January 2006, 15:04", "20060102T150405Z": "2 January 2006, 15:04 UTC",
	} {
		if at, err := time.Parse(written, start.Value); err == nil {
			return at.Format(shown) + " " + start.Params.Get(ical.ParamTimezoneID)
		}
	}
	return ""
}
