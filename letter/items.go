package letter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// citation is a quotation and its number in the evidence.
type citation struct {
	verify.Quotation
	number int
}

// cite enters a quotation in the evidence, once for each item that uses it.
func (c *composer) cite(e entry, part evidence.Part, q verify.Quotation) citation {
	stored := evidence.Quotation{
		Item: e.label, Part: part, MessageID: q.MessageID, From: cmp.Or(q.Author.Email, q.Author.Name),
		Due: q.Due, Settled: q.DueSettled,
	}
	if q.QuotedBy != nil {
		stored.QuotedBy = cmp.Or(q.QuotedBy.Email, q.QuotedBy.Name)
	}
	record := &c.doc.Evidence
	for i, earlier := range record.Quotations {
		if earlier == stored && c.cited[i].Text == q.Text {
			return citation{q, i + 1}
		}
	}
	record.Quotations, c.cited = append(record.Quotations, stored), append(c.cited, q)
	return citation{q, len(c.cited)}
}

func (c *composer) undertakings() {
	several := len(c.items) > 1
	c.place = "the heading of the items"
	if several && slices.ContainsFunc(c.items, entry.agreed) {
		c.prose(document.Heading, "What was stated and agreed")
	} else if several {
		c.prose(document.Heading, "What was stated")
	}
	run := 0
	for i, e := range c.items {
		words := c.cite(e, evidence.Undertaking, e.Quotation)
		if several && (i == 0 || e.Author.Party != c.items[i-1].Author.Party) {
			c.place = "the heading above item " + e.label
			c.add(c.paragraph(document.Subheading, evidence.Party, words.number, c.partyHeading(e.Author)))
		}
		if run++; i == 0 || !sameEmail(c.items[i-1], e) {
			run = 0
		}
		c.place = "item " + e.label
		c.item(e, words, run, i%2 == 1)
		c.remarks(e, words)
	}
}

func sameEmail(a, b entry) bool {
	return a.MessageID == b.MessageID && a.QuotedBy == nil && b.QuotedBy == nil
}

// partyHeading names the firm, or where the mail gives only its domain, those who wrote for it.
func (m *matter) partyHeading(author verify.Person) string {
	if m.firstPerson && author.Party == m.brief.Sender().Party && m.Sender.Firm != "" {
		return m.Sender.Firm
	}
	var writers []verify.Person
	for _, e := range m.items {
		if e.Author.Party == author.Party {
			writers = append(writers, e.Author)
		}
	}
	return cmp.Or(organisation(author), series(each(writers, name)))
}

// item writes the numbered words. Run counts the items just before it that came from the same email.
func (c *composer) item(e entry, words citation, run int, nameFirst bool) {
	style := document.Item
	lead := func(role evidence.Role, q citation, text string) {
		c.lead(style, e.label, role, q, text)
		style = document.Lead
	}
	attribution := c.attribution(e.Quotation, e.verb(), nameFirst)
	if run > 0 && e.Accepts == nil {
		attribution = c.furtherAttribution(e, run)
	}
	if e.restated != "" {
		lead(evidence.Restatement, words, attribution+" that "+e.restated+".")
	}
	switch {
	case e.Accepts != nil:
		proposal := c.cite(e, evidence.Proposal, *e.Accepts)
		lead(evidence.Attribution, proposal, c.attribution(*e.Accepts, "wrote", false)+":")
		c.quote(proposal)
		verb := "replied"
		if e.agreed() && e.restated == "" {
			verb = "agreed"
		}
		lead(evidence.Attribution, words, c.attribution(e.Quotation, verb, true)+":")
	case e.restated == "":
		lead(evidence.Attribution, words, attribution+":")
	}
	c.quote(words)
}

func (c *composer) lead(style document.Style, label string, role evidence.Role, q citation, text string) {
	p := c.paragraph(style, role, q.number, text)
	if style != document.Lead {
		p.Label = label + "."
	}
	c.add(p)
}

var participles = map[string]string{"wrote": "written", "then wrote": "then written", "had written": "written"}

// attribution returns "On 4 March 2026, Ian Calder stated", or the same with the name first.
func (m *matter) attribution(q verify.Quotation, verb string, nameFirst bool) string {
	who := m.subjectName(q.Author)
	if q.QuotedBy != nil {
		who, verb, nameFirst = name(q.Author), "is quoted as having "+cmp.Or(participles[verb], verb), true
	}
	switch {
	case q.Written.IsZero():
		return who + " " + verb
	case nameFirst:
		return fmt.Sprintf("%s %s on %s", who, verb, q.Written.Format(m.day))
	}
	return fmt.Sprintf("On %s, %s %s", q.Written.Format(m.day), who, verb)
}

func (m *matter) furtherAttribution(e entry, run int) string {
	forms := [...]string{"%s further %s in the same email", "In the same email, %s also %s"}
	return fmt.Sprintf(forms[run%len(forms)], m.subjectName(e.Author), e.verb())
}

func (c *composer) quote(q citation) {
	c.add(c.paragraph(document.Quote, evidence.Quote, q.number, quoted(q.Quotation)))
	c.add(c.paragraph(document.Remark, evidence.Detail, q.number, c.hearsay(q.Quotation, c.explained)))
}

// quoters holds those whose quotations one text has already explained.
type quoters map[verify.Person]bool

// hearsay says whose quotation the words rest on, or nothing if the original is in the thread.
func (m *matter) hearsay(q verify.Quotation, explained quoters) string {
	if q.QuotedBy == nil {
		return ""
	}
	whose := m.possessive(*q.QuotedBy)
	if explained[*q.QuotedBy] {
		return "This too rests on " + whose + " quotation."
	}
	explained[*q.QuotedBy] = true
	return "These words rest on " + whose + " quotation of them; the original email is not in the thread."
}

func (c *composer) remarks(e entry, words citation) {
	var remarks []string
	if e.Status == "hedged" {
		remarks = append(remarks, "The statement is qualified, and is recorded as it stands.")
	}
	if e.DueSettled {
		remarks = append(remarks, c.settled(e.Quotation))
	} else if e.Due != "" && !e.spellsDate() && !strings.Contains(e.restated, dueDate(e.Due, c.day)) {
		remarks = append(remarks, "The date referred to is "+dueDate(e.Due, c.weekday)+".")
	}
	if e.movedDates() != nil {
		remarks = append(remarks, "This date has moved, as shown below.")
	} else if len(e.Replaces) > 0 {
		remarks = append(remarks, "This changes an earlier statement, as shown below.")
	}
	c.add(c.paragraph(document.Remark, evidence.Due, words.number, strings.Join(remarks, " ")))
}

// settled marks a date that a person chose, and says nothing of any other.
func (m *matter) settled(q verify.Quotation) string {
	if !q.DueSettled {
		return ""
	}
	return "I have taken the date to be " + dueDate(q.Due, m.weekday) + "; the words alone do not fix it."
}
