package lettercheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/grounding"
	"t2l/internal/proof/lettertext"
	"t2l/mailbox/thread"
)

// These are all that a schedule, or a version 1 letter, says in its own voice about an item. A phrase stays here for
// as long as letters that use it may be checked.
var (
	attributions = english.Phrases("letter attributions")
	remarks      = english.Phrases("letter remarks")
	headings     = english.Phrases("letter heading words")
	stockProse   = english.Phrases("letter stock prose")
)

// traceLines holds each paragraph's visible text to the mail, whatever its digest says.
func (c *checker) traceLines() {
	// agreed says that the last title was that of what is agreed, and above is the last line that names a writer.
	agreed, above := false, evidence.Claim{}
	for i, l := range c.lines {
		var err error
		switch {
		case l.Role == evidence.Section:
			agreed = c.traceSection(l)
		case l.Of == 0:
			c.reportOwnWording(l)
		case l.Role == evidence.Item:
			err = c.traceItem(l, agreed)
		case c.found[l.Of-1] == nil:
		case l.Role == evidence.Quote:
			err = c.traceQuote(i, above)
		default:
			err = c.trace(l)
		}
		if err != nil {
			c.problem(l.Place, "The mail does not bear this out: %v.", err)
		}
		if l.Role == evidence.Attribution || l.Role == evidence.Restatement {
			above = l.Claim
		}
		agreed = agreed && l.Role != evidence.Party
	}
}

func (c *checker) trace(l lettertext.Line) error {
	n := l.Of - 1
	switch l.Role {
	case evidence.Attribution:
		return c.traceAttribution(n, l.Text)
	case evidence.Restatement:
		attribution, clause, _ := strings.Cut(l.Text, " that ")
		if err := c.traceAttribution(n, attribution); err != nil {
			return err
		}
		return c.traceRestatement(n, strings.TrimSuffix(clause, "."))
	case evidence.Party:
		return c.traceHeading(c.found[n], l.Text)
	case evidence.Due:
		return grounding.Only(l.Text, remarks, grounding.Source{Days: c.dueDays(n)})
	}
	return c.traceDetail(n, l.Text)
}

// traceDetail allows dates only as the whole history of an item's day, in order.
func (c *checker) traceDetail(n int, text string) error {
	var history, given []time.Time
	for _, other := range c.sameItem(n) {
		if c.record.Quotations[other].Part == evidence.Replaced {
			history = append(history, c.dueDays(other)...)
		}
	}
	history = slices.CompactFunc(append(history, c.dueDays(n)...), time.Time.Equal)
	for _, mention := range dates.Find(text, dates.Setting{}) {
		if mention.Form == dates.Calendar {
			given = append(given, mention.Day)
		}
	}
	q := c.record.Quotations[n]
	if err := grounding.Only(text, remarks, grounding.Source{Days: history, Names: append(c.namesOf(q.QuotedBy), q.Item)}); err != nil {
		return err
	}
	if len(given) > 1 && !slices.EqualFunc(given, history, time.Time.Equal) {
		return errors.New("the dates are not in the order in which they were given")
	}
	return nil
}

// traceQuote makes sure that the name above a quotation is the one that was checked for it.
func (c *checker) traceQuote(i int, above evidence.Claim) error {
	of := c.lines[i].Of
	// The table of dates in version 1 shows a proposal and its answer under one name.
	answered := above.Of > 0 && c.proposalOf(above.Of-1) == of-1 && i+1 < len(c.lines) && c.lines[i+1].Role == evidence.Quote && c.lines[i+1].Of == above.Of
	if above.Of == of || answered {
		return nil
	}
	return fmt.Errorf("the quotation does not stand under the name of its writer, %s", c.record.Quotations[of-1].From)
}

func (c *checker) traceAttribution(n int, text string) error {
	q, e := c.record.Quotations[n], c.found[n]
	text, err := e.withoutFile(text)
	if err != nil {
		return err
	}
	author := slices.Concat(c.namesOf(q.From), c.namesOf(e.message.From.Email))
	source := grounding.Source{
		Days:  writtenDays(q, e),
		Names: slices.Concat(author, c.namesOf(q.QuotedBy), []string{e.message.Date.Format("15:04"), e.message.Date.Format("3:04 pm")}),
	}
	if err := grounding.Only(text, attributions, source); err != nil {
		return err
	}
	has := func(word string) bool {
		return slices.ContainsFunc(prose.Words(text), func(w prose.Word) bool { return w.Text == word })
	}
	named := slices.ContainsFunc(author, func(name string) bool { return strings.Contains(prose.Normalise(text), prose.Normalise(name)) })
	switch {
	case !named && (!has("i") || q.From != c.record.Sender):
		return fmt.Errorf("the words are %s’s", q.From)
	case e.message.Hearsay() && !has("quoted"):
		return errors.New("the words are known only from a quotation, and the letter does not say so")
	case has("agreed") && !c.isAcceptance(n):
		return errors.New("it says “agreed” of words that answer no earlier proposal")
	}
	return nil
}

func (c *checker) traceRestatement(n int, clause string) error {
	q, e := c.record.Quotations[n], c.found[n]
	s := grounding.Statement{
		Source: grounding.Source{Text: e.text(), Written: e.message.Date, Days: c.dueDays(n)},
		Firm:   true, Writer: c.namesOf(q.From), Party: firmOf(e.message.From, e.thread),
	}
	if p := c.proposalOf(n); p >= 0 && c.found[p] != nil {
		s.Request = &grounding.Source{Text: c.found[p].text(), Written: c.found[p].message.Date}
	}
	s.Reader = c.othersThan(e.message.From, e.thread)
	voice := grounding.Addressee
	switch author := e.message.From; {
	case c.isAlso(author, q.From, c.record.Sender):
		voice = grounding.Self
	case c.isAlso(author, q.From, c.record.Reader):
		voice = grounding.Correspondent
	case party.Same(thread.Address{Email: c.record.Sender}, author):
		voice = grounding.Colleague
	}
	if grounding.Restates(clause, s.In(grounding.Bystander)) == nil {
		return nil
	}
	return grounding.Restates(clause, s.In(voice))
}

// traceHeading lets the letter's sender call their own firm what they like.
func (c *checker) traceHeading(e *excerpt, text string) error {
	author := e.message.From
	ours := party.Same(thread.Address{Email: c.record.Sender}, author)
	switch title := prose.Normalise(text); {
	case title == evidence.YourSideTitle && party.Same(thread.Address{Email: c.record.Reader}, author):
		return nil
	case title != evidence.YourSideTitle && ours && !asserts(text):
		return nil
	}
	names := slices.Concat([]string{party.Name(author, e.thread)}, c.partyNames[party.Key(author)])
	return grounding.Only(text, headings, grounding.Source{Names: names})
}

// reportOwnWording points out the sender's own words where they could pass for the record.
func (c *checker) reportOwnWording(l lettertext.Line) {
	isSubject := slices.ContainsFunc(c.threads, func(t *thread.Thread) bool {
		return evidence.Digest(t.Subject) == evidence.Digest(strings.TrimPrefix(l.Text, "Subject:"))
	})
	switch text := prose.Normalise(l.Text); {
	case isSubject:
	case strings.HasPrefix(text, "'") && strings.HasSuffix(text, "'") && (l.Role != evidence.Frame || grounding.Obliges(text)):
		c.problem(l.Place, "A quotation has no source: %s", prose.Collapse(l.Text))
	case asserts(joinWords(stockProse.Without(prose.Words(c.withoutNames(l.Text))))):
		c.note(l.Place, "These are the sender’s own words, and are not checked against the mail: %s", prose.Collapse(l.Text))
	}
}
