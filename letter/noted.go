package letter

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// notedItem is a row of the user's own note in its place in the letter.
type notedItem struct {
	verify.Noted
	number        int
	heading, text string
}

// record returns the ticked rows of the user's own notes. A chaser holds a party only to what was in their mail.
func (o *outline) record() []verify.Noted {
	if o.chases {
		return nil
	}
	return o.brief.Noted()
}

// notedItems follow the quoted ones. They name no writer, and stand in quote marks only as the note's.
func (o *outline) notedItems() []notedItem {
	var items []notedItem
	for i, noted := range o.record() {
		it := notedItem{Noted: noted, number: len(o.items) + i + 1, text: oneLine(noted.Text)}
		said := verify.Step{Kind: verify.StepStatement, Quotation: verify.Quotation{Text: noted.Text, Written: noted.Written, Due: noted.Due}}
		// The note's "Friday" means little in a letter that is read later.
		day := o.headingDay(newItem(verify.Term{Due: noted.Due, Steps: []verify.Step{said}}))
		if label := strings.TrimRight(oneLine(noted.Label), ".: "); day != "" && !strings.Contains(it.text, strings.TrimSuffix(day, " "+noted.Due[:4])) {
			it.heading = cmp.Or(label, evidence.DayTopic) + ": " + day + "."
		} else if label != "" {
			it.heading = label + "."
		}
		if noted.Verbatim {
			it.text = "The note reads: " + quoted(said.Quotation)
		} else if !strings.ContainsAny(lastCharacter(it.text), ".?!") {
			it.text += "."
		}
		items = append(items, it)
	}
	return items
}

// isOnlyNoted reports a letter that quotes no mail.
func (o *outline) isOnlyNoted() bool { return len(o.sections) == 0 && len(o.record()) > 0 }

// ownRecord says whose words the noted items are.
func (o *outline) ownRecord() string {
	noted := o.record()
	whose, reader := "my", ", and not your words"
	if o.me == (verify.Person{}) {
		whose, reader = name(o.brief.Sender())+"’s", ", and nobody else’s words"
	}
	made := " own note"
	sameDay := !slices.ContainsFunc(noted, func(n verify.Noted) bool { return n.Written.Format(o.day) != noted[0].Written.Format(o.day) })
	if sameDay && !noted[0].Written.IsZero() {
		made += ", made on " + noted[0].Written.Format(o.day)
	}
	return "Further to our " + noted[0].Occasion + ", the following points are from " + whose + made + ". They are " + whose + " record of it" + reader + "."
}

// noted sets out the items that no mail bears out, as the letter's own words, which a check does not trace.
func (c *composer) noted() {
	items := c.notedItems()
	if items == nil {
		return
	}
	if !c.isOnlyNoted() {
		c.place = "the words above " + evidence.PlaceOf(strconv.Itoa(items[0].number))
		c.prose(document.Body, c.ownRecord())
	}
	for _, it := range items {
		number := strconv.Itoa(it.number)
		c.place = evidence.PlaceOf(number)
		p := c.paragraph(document.Item, evidence.Prose, 0, it.text)
		p.Heading, p.Label = it.heading, number+"."
		c.add(p)
		c.doc.Evidence.Noted = append(c.doc.Evidence.Noted, evidence.Noted{Item: it.number, Row: it.ID})
	}
}

// notedParagraphs are those of the covering note.
func (o *outline) notedParagraphs() []string {
	var paragraphs []string
	for i, it := range o.notedItems() {
		if i == 0 {
			paragraphs = append(paragraphs, o.ownRecord())
		}
		paragraphs = append(paragraphs, oneLine(strconv.Itoa(it.number)+". "+it.heading+" "+it.text))
	}
	return paragraphs
}
