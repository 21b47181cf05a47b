package letter

import (
	"cmp"
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// reservationOfRights stands in every letter, whatever wording the user supplies.
const reservationOfRights = "Recording a statement here neither accepts it nor waives any right. " +
	"This is not a complete record of the correspondence, and it does not add to or vary anything that was said."

const mostGreeted = 3

// composer builds a document from the top down.
type composer struct {
	*matter
	doc document.Document
	// place names the part of the letter that is being written.
	place     string
	cited     []verify.Quotation
	explained quoters
}

func compose(m *matter) document.Document {
	c := &composer{matter: m, explained: quoters{}, doc: document.Document{
		Title: cmp.Or(oneLine(m.brief.Subject()), "Record of correspondence"), Author: oneLine(m.Sender.Name),
		Language: m.language, Date: m.Date, Paper: m.paper,
		Evidence: evidence.Record{Sender: m.brief.Sender().Email},
	}}
	c.head()
	c.opening()
	c.undertakings()
	c.dateTable()
	c.changes()
	c.openPoints()
	c.ending()
	c.schedule()
	return c.doc
}

func (c *composer) paragraph(style document.Style, role evidence.Role, of int, text string) document.Paragraph {
	return document.Paragraph{
		Style: style, Text: lines(strings.Split(text, "\n")...),
		Claim: evidence.Claim{Role: role, Place: c.place, Of: of},
	}
}

// add leaves out a paragraph that has no text, so that what is unknown needs no placeholder.
func (c *composer) add(p document.Paragraph) {
	if p.Text != "" {
		c.doc.Blocks = append(c.doc.Blocks, document.Block{Paragraph: p})
	}
}

func (c *composer) frame(style document.Style, text string) {
	c.add(c.paragraph(style, evidence.Frame, 0, text))
}

func (c *composer) prose(style document.Style, text string) {
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n") {
		c.add(c.paragraph(style, evidence.Prose, 0, oneLine(paragraph)))
	}
}

func (c *composer) head() {
	c.place = "the head of the letter"
	if c.Memo {
		c.frame(document.Firm, c.Sender.Firm)
	} else {
		c.frame(document.Firm, cmp.Or(c.Sender.Firm, c.Sender.Name))
		c.frame(document.Sender, lines(append(slices.Clone(c.Sender.Address), c.brief.Sender().Email)...))
	}
	c.prose(document.Marking, c.brief.Reservation())
	date := ""
	if !c.Date.IsZero() {
		date = c.Date.Format(c.day)
	}
	if c.Memo {
		c.memoHead(date)
		return
	}
	to, cc := c.brief.Recipients()
	c.add(c.paragraph(document.Address, evidence.Prose, 0, lines(date, labelled("Our reference: ", c.Reference))))
	c.addressees(to)
	c.frame(document.Address, labelled("Copied to: ", series(each(cc, name))))
	c.frame(document.Body, cmp.Or(c.Wording.Salutation, salutation(to)))
	c.prose(document.Subject, c.doc.Title)
}

func (c *composer) addressees(to []verify.Person) {
	for _, party := range each(to, func(p verify.Person) string { return p.Party }) {
		people := slices.DeleteFunc(slices.Clone(to), func(p verify.Person) bool { return p.Party != party })
		addresses := each(people, func(p verify.Person) string { return p.Email })
		c.frame(document.Address, lines(
			series(each(people, personalName)), organisation(people[0]), labelled("By email: ", strings.Join(addresses, ", ")),
		))
	}
}

func salutation(to []verify.Person) string {
	// A name without a capital, such as "accounts", is a mailbox's.
	names := slices.DeleteFunc(each(to, personalName), func(name string) bool { return name == strings.ToLower(name) && name != strings.ToUpper(name) })
	switch {
	case len(names) > 0 && len(names) == len(to) && len(names) <= mostGreeted:
		return "Dear " + series(names) + ","
	case len(to) > 1:
		return "Dear all,"
	}
	return "Dear Sir or Madam,"
}

func (c *composer) memoHead(date string) {
	to, cc := c.brief.Recipients()
	withFirm := func(p verify.Person) string { return name(p) + labelled(", ", organisation(p)) }
	c.frame(document.Title, "Memorandum")
	for _, field := range [...]struct {
		role        evidence.Role
		label, text string
	}{
		{evidence.Frame, "To:", strings.Join(each(to, withFirm), "\n")},
		{evidence.Frame, "Copy:", strings.Join(each(cc, withFirm), "\n")},
		{evidence.Frame, "From:", cmp.Or(c.Sender.Name, c.brief.Sender().Email) + labelled(", ", c.Sender.Title)},
		{evidence.Prose, "Date:", date},
		{evidence.Frame, "Reference:", c.Reference},
		{evidence.Prose, "Subject:", c.doc.Title},
	} {
		p := c.paragraph(document.Field, field.role, 0, field.text)
		p.Label = field.label
		c.add(p)
	}
}

func (c *composer) opening() {
	c.place = "the opening"
	if c.Memo {
		c.prose(document.Heading, "Purpose")
	}
	c.prose(document.Body, cmp.Or(c.Wording.Opening, c.purpose()))
	if c.brief.NothingAgreed() {
		c.prose(document.Body, nothingAgreed)
	}
}

const nothingAgreed = "My understanding is that nothing was agreed in that correspondence."

func (c *composer) purpose() string {
	emails := "the emails on this subject" + labelled(" sent", c.period())
	start := "I am writing to record "
	if c.Memo {
		start = "This memorandum records "
	}
	switch len(c.items) {
	case 0:
		return start + "the outcome of " + emails + "."
	case 1:
		return start + "one point from " + emails + ". It is given in the writer’s own words."
	}
	return start + "the following points from " + emails + ". Each is given in the writer’s own words."
}

func (c *composer) ending() {
	c.place = "the closing paragraphs"
	if len(c.items) > 1 || len(c.open) > 0 || len(c.items) == 1 && len(c.items[0].Replaces) > 0 {
		c.prose(document.Heading, "Corrections")
	}
	c.prose(document.Introduction, cmp.Or(c.Wording.Invitation,
		"If anything here is wrong or differs from your understanding, or if something has been left out, please let me know in writing."))
	if c.Memo {
		c.prose(document.Body, reservationOfRights)
		return
	}
	c.prose(document.Introduction, reservationOfRights)
	c.place = "the signature"
	c.frame(document.Closing, cmp.Or(c.Wording.Closing, c.closingPhrase()))
	c.frame(document.Signature, lines(cmp.Or(c.Sender.Name, c.brief.Sender().Email), c.Sender.Title, c.Sender.Firm))
}

func (c *composer) closingPhrase() string {
	if to, _ := c.brief.Recipients(); c.custom == british && c.Wording.Salutation == "" && salutation(to) == "Dear Sir or Madam," {
		return "Yours faithfully,"
	}
	return c.closing
}
