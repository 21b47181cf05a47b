package letter

import (
	"cmp"
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

const mostGreeted = 3

// composer builds a document from the top down.
type composer struct {
	*outline
	doc document.Document
	// place names the part of the letter that is being written.
	place string
	// numbers gives each step's place in the evidence, counted from 1.
	numbers map[*step]int
}

func compose(o *outline) document.Document {
	c := &composer{outline: o, numbers: map[*step]int{}, doc: document.Document{
		Title: cmp.Or(oneLine(o.brief.Subject()), "Record of correspondence"), Author: oneLine(o.Sender.Name),
		Language: o.language, Date: o.Date, Paper: o.paper,
	}}
	c.doc.Evidence = c.record()
	c.head()
	c.opening()
	for _, s := range c.sections {
		c.section(s)
	}
	c.noted()
	c.ending()
	if c.Schedule {
		c.schedule()
	}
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
	c.add(c.paragraph(style, evidence.Prose, 0, oneLine(text)))
}

// courtesy adds paragraphs that the sender may reword. A blank line starts a new one.
func (c *composer) courtesy(style document.Style, text string) {
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n") {
		c.add(c.paragraph(style, evidence.Courtesy, 0, oneLine(paragraph)))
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
	date := c.Date.Format(c.day)
	if c.Memo {
		c.memoHead(date)
		return
	}
	to, cc := c.brief.Recipients()
	c.add(c.paragraph(document.Address, evidence.Prose, 0, lines(date, labelled("Our reference: ", c.Reference))))
	c.addressees(to)
	c.frame(document.Address, labelled("Copied to: ", series(each(cc, name))))
	c.frame(document.Body, c.salutation())
	c.prose(document.Subject, c.doc.Title)
}

func (c *composer) addressees(to []verify.Person) {
	byParty := map[string][]verify.Person{}
	for _, p := range to {
		byParty[p.Party] = append(byParty[p.Party], p)
	}
	for _, party := range each(to, func(p verify.Person) string { return p.Party }) {
		people := byParty[party]
		addresses := each(people, func(p verify.Person) string { return p.Email })
		c.frame(document.Address, lines(
			series(each(people, personalName)), organisation(people[0]), labelled(evidence.ByEmail, strings.Join(addresses, ", ")),
		))
	}
}

// salutation greets the recipients as the thread does, or else by their whole names.
func (o *outline) salutation() string {
	if o.Wording.Salutation != "" {
		return o.Wording.Salutation
	}
	to, _ := o.brief.Recipients()
	if len(to) > mostGreeted {
		return "Dear all,"
	}
	var names []string
	for _, p := range to {
		greeted := personalName(p)
		// A name without a capital, such as "accounts", is a mailbox's.
		if greeted == strings.ToLower(greeted) && greeted != strings.ToUpper(greeted) {
			greeted = ""
		}
		// Somebody who signs for the user is not on the user's terms with the reader.
		if o.userSigns {
			greeted = cmp.Or(o.brief.Greeting(p), greeted)
		}
		names = append(names, greeted)
	}
	names = slices.Compact(names)
	switch {
	case len(names) > 0 && !slices.Contains(names, ""):
		return "Dear " + series(names) + ","
	case len(to) > 1:
		return "Dear all,"
	}
	return "Dear Sir or Madam,"
}

// isImpersonal reports a greeting that names nobody.
func (o *outline) isImpersonal() bool {
	rest, formal := strings.CutPrefix(o.salutation(), "Dear Sir")
	return formal && (!strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, " or "))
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
		{evidence.Frame, "From:", c.signatory() + labelled(", ", c.Sender.Title)},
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
	purpose, style := "This letter records where we stand after our emails", document.Body
	if c.Memo {
		purpose, style = "This memorandum records the position after the emails", document.MemoOpening
	}
	if c.isOnlyNoted() {
		c.prose(style, c.ownRecord())
		return
	}
	c.courtesy(style, cmp.Or(c.Wording.Opening, purpose+labelled(" of ", c.period())+"."))
	if c.brief.NothingAgreed() {
		understanding := nothingAgreed
		if c.Memo {
			understanding = strings.Replace(nothingAgreed, "My", c.signatory()+"’s", 1)
		}
		c.prose(document.Body, understanding)
	}
}

const nothingAgreed = "My understanding is that nothing was agreed in that correspondence."

func (o *outline) signatory() string { return cmp.Or(o.Sender.Name, o.brief.Sender().Email) }

func (c *composer) section(s section) {
	if c.needsTitles() {
		c.place = "the heading above " + s.items[0].place()
		title := c.paragraph(document.Heading, evidence.Section, 0, c.title(s))
		if s.title == "" {
			title.Claim.Role, title.Claim.Of = evidence.Party, c.numbers[s.items[0].owner()]
		}
		c.add(title)
	}
	n := narrator{outline: c.outline}
	for _, it := range s.items {
		c.place = it.place()
		p := c.paragraph(document.Body, evidence.Item, c.numbers[it.steps[0]], n.tell(it))
		p.Heading, p.Claim.Steps = it.heading, len(it.steps)
		p.Claim.Heading, p.Claim.Labelled = evidence.Length(it.heading), it.Label != ""
		if it.open {
			p.Style, p.Label = document.OpenPoint, it.number+"."
		} else if it.number != "" {
			p.Style, p.Label = document.Item, it.number+"."
		}
		c.add(p)
		if it.rows != nil {
			c.table(it)
		}
	}
}

// invitation asks for corrections.
func (o *outline) invitation(reader string) string {
	by := ""
	if !o.ReplyBy.IsZero() {
		by = " by " + o.shortDay(o.ReplyBy, o.Date.Year())
	}
	if len(o.record()) > 0 {
		return "Please confirm" + by + " that this is right, or tell " + reader + " what is wrong or missing."
	}
	return "If anything here is wrong or missing, please tell " + reader + by + "."
}

func (c *composer) ending() {
	c.place = "the closing paragraphs"
	invitation := c.invitation("me")
	if c.Memo {
		invitation = c.invitation(c.signatory())
	}
	if own := strings.TrimSpace(c.Wording.Invitation); own != "" {
		invitation = own
		if !c.ReplyBy.IsZero() {
			invitation += " Please reply by " + c.shortDay(c.ReplyBy, c.Date.Year()) + "."
		}
	}
	// The reservation stands in every letter, whatever wording the user supplies.
	c.courtesy(document.Ending, invitation+" "+evidence.Reservation)
	if c.Memo {
		return
	}
	c.place = "the signature"
	closing := c.closing
	if c.conventions == british && c.isImpersonal() {
		closing = "Yours faithfully,"
	}
	c.frame(document.Closing, cmp.Or(c.Wording.Closing, closing))
	c.frame(document.Signature, lines(c.signatory(), c.Sender.Title, c.Sender.Firm))
}
