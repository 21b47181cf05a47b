package lettercheck

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"t2l/candidate"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/grounding"
	"t2l/internal/proof/lettertext"
	"t2l/mailbox/thread"
	"t2l/verify"
)

var (
	eventPattern  = wording(english.Lines("chronology event"))
	sourcePattern = regexp.MustCompile(`^(?P<marks>.*?) ?Email (?P<email>\d+)(?:, to (?P<to>.*?))? (?P<subject>Subject: .*)$`)
	rowNumbers    = regexp.MustCompile(`\d+`)
)

// tableRow is the cells of a chronology's row.
type tableRow struct{ number, when, who, what, words, source lettertext.Line }

const cellsInRow = 6

// groupHistories takes each run of quotations with one number as an item.
func (c *checker) groupHistories() {
	for n, q := range c.record.Quotations {
		if n == 0 || q.Item != c.record.Quotations[n-1].Item {
			c.items = append(c.items, nil)
		}
		c.itemOf[n] = len(c.items) - 1
		c.items[c.itemOf[n]] = append(c.items[c.itemOf[n]], n)
	}
}

// rowPlace names the row that prints quotation n.
func (c *checker) rowPlace(n int) string {
	at := slices.IndexFunc(c.record.Lines, func(l evidence.Line) bool { return l.Of == c.record.Printing(n)+1 })
	if at < 0 {
		return "the table"
	}
	return c.record.Lines[at].Place
}

// traceChronology holds each row's visible text to the mail, whatever its digests say.
func (c *checker) traceChronology() {
	// printed holds, for each row so far, the quotation that it prints, counted from 1.
	var printed []int
	for i := 0; i < len(c.lines); i++ {
		l := c.lines[i]
		if l.Of == 0 && l.Role != evidence.Row && l.Role != evidence.Cell {
			c.reportOwnWording(l)
			continue
		}
		cells := c.lines[i:min(i+cellsInRow, len(c.lines))]
		if !isWholeRow(cells) {
			c.problem(l.Place, "A row of the table is not whole.")
			continue
		}
		if err := c.traceRow(tableRow{cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]}, printed); err != nil {
			c.problem(l.Place, "The mail does not bear this out: %v.", err)
		}
		printed, i = append(printed, l.Of), i+cellsInRow-1
	}
}

func isWholeRow(cells []lettertext.Line) bool {
	roles := []evidence.Role{evidence.Row, evidence.Cell, evidence.Cell, evidence.Cell, evidence.Cell, evidence.Cell}
	if cells[0].Of > 0 {
		roles[4] = evidence.Quote
	}
	return slices.EqualFunc(cells, roles, func(l lettertext.Line, role evidence.Role) bool { return l.Role == role && l.Of == cells[0].Of })
}

func (c *checker) traceRow(row tableRow, printed []int) error {
	what, source := parse(eventPattern, row.what.Text), parse(sourcePattern, row.source.Text)
	email, _ := strconv.Atoi(source["email"])
	n := row.number.Of - 1
	switch {
	case row.number.Text != strconv.Itoa(len(printed)+1):
		return fmt.Errorf("it is row %d, and has the number %s", len(printed)+1, row.number.Text)
	case what == nil || (what["verb"] == evidence.Attached) != (n < 0) || n < 0 && what["rows"]+what["due"] != "":
		return fmt.Errorf("%q is not how a chronology says what happened", prose.Collapse(row.what.Text))
	case email < 1 || email > len(c.record.Sources):
		return fmt.Errorf("%q names none of the emails", prose.Collapse(row.source.Text))
	case n >= 0 && c.found[n] == nil:
		return nil // Words that are not in the mail have been reported already.
	}
	id := c.record.Sources[email-1].MessageID
	var t *thread.Thread
	var m *thread.Message
	if n >= 0 {
		t, m = c.found[n].thread, c.found[n].message
	} else {
		t, m = c.message(id)
	}
	switch {
	case m == nil:
		return fmt.Errorf("email %d (%s) is not in this mail", email, id)
	case n >= 0 && c.record.Quotations[n].MessageID != id:
		return fmt.Errorf("the words are not from email %d", email)
	case n < 0:
		return cmp.Or(traceFile(row, m), c.traceOrigin(row, source, t, m))
	}
	who, err := c.found[n].withoutFile(row.who.Text)
	row.who.Text = who
	return cmp.Or(err, c.traceOrigin(row, source, t, m), c.traceEvent(n, what, printed))
}

// message returns the message with an id, and its thread, or nil.
func (m *mail) message(id string) (*thread.Thread, *thread.Message) {
	for _, t := range m.threads {
		if at := slices.IndexFunc(t.Messages, func(other thread.Message) bool { return other.ID == id }); at >= 0 {
			return t, &t.Messages[at]
		}
	}
	return nil, nil
}

func traceFile(row tableRow, m *thread.Message) error {
	err := fmt.Errorf("the email has no such attachment as %q", prose.Collapse(row.words.Text))
	for _, file := range m.Attachments {
		if prose.Normalise(evidence.FileName(file.Name)) != prose.Normalise(row.words.Text) {
			continue
		}
		if hash, _ := file.Digest(); hash == row.number.Hash {
			return nil
		}
		err = errors.New("the attachment in this mail is not the one that the chronology was made from")
	}
	return err
}

// traceOrigin tests when, by whom and to whom a row says that its message was written, and how it is marked.
func (c *checker) traceOrigin(row tableRow, source map[string]string, t *thread.Thread, m *thread.Message) error {
	_, carrier := c.message(m.ID)
	day, clock, _ := strings.Cut(row.when.Text, "\n")
	writer, rest, _ := strings.Cut(row.who.Text, "\n")
	firm, quoter, _ := strings.Cut(rest, "as quoted by ")
	var readers []string
	for _, person := range carrier.To {
		readers = append(readers, c.namesOf(person.String())...)
	}
	marks := strings.Join(c.marksOn(t, m.ID), ". ")
	switch {
	case !isAnyOf(day, []time.Time{m.Date}) && (day != evidence.Undated || !m.Date.IsZero()),
		clock != "" && clock != m.Date.Format("15:04") && clock != m.Date.Format("3:04 pm"):
		return fmt.Errorf("the email was not written on %s", prose.Collapse(row.when.Text))
	case !c.isNamed(m.From, writer), strings.TrimSpace(firm) != "" && !c.writesFor(m.From, firm):
		return fmt.Errorf("the email is from %s", m.From)
	case m.Hearsay() != (quoter != "") || quoter != "" && !c.isNamed(m.QuotedBy, quoter):
		return errors.New("it does not say truly whether the words are known only from a quotation, and whose")
	case grounding.Only(source["to"], headings, grounding.Source{Names: readers}) != nil:
		return fmt.Errorf("the email was not addressed to %s", source["to"])
	case source["subject"] != prose.Normalise(evidence.SubjectLine(carrier.Subject)):
		return fmt.Errorf("the email’s subject is %q", carrier.Subject)
	case strings.TrimSuffix(source["marks"], ".") != marks:
		return fmt.Errorf("the email’s marks are: %s", cmp.Or(marks, "none"))
	}
	return nil
}

func (c *checker) isNamed(person thread.Address, called string) bool {
	names := append(c.namesOf(person.String()), cmp.Or(person.String(), evidence.Unsigned))
	return slices.ContainsFunc(names, func(name string) bool { return prose.Normalise(name) == prose.Normalise(called) })
}

// writesFor allows any name that the threads give the person's firm. If they give only its domain,
// the name may come from mail that is not cited, and need only fit that.
func (c *checker) writesFor(person thread.Address, firm string) bool {
	var names []string
	for _, t := range c.threads {
		names = append(names, prose.Normalise(party.Name(person, t)))
	}
	first, _, _ := strings.Cut(strings.ToLower(firm), " ")
	unnamed := !slices.ContainsFunc(names, func(name string) bool { return name != party.Key(person) })
	return slices.Contains(names, prose.Normalise(firm)) || unnamed && party.NamedBy(person, first) && !asserts(firm)
}

// traceEvent tests what a row makes of quotation n: its verb, the rows that it points to, and its dates.
func (c *checker) traceEvent(n int, what map[string]string, printed []int) error {
	e, verb := c.found[n], what["verb"]
	// The words can stand in several histories.
	var earlier, proposals []int
	byPerson, isDue := false, what["due"] == ""
	claimsNothing := verb == evidence.Stated || verb == evidence.Wrote || verb == evidence.Replied
	for i, q := range c.record.Quotations {
		if c.record.Printing(i) == n {
			earlier, proposals = append(earlier, c.earlier(i)...), append(proposals, c.proposalOf(i))
			byPerson, isDue = byPerson || q.ByPerson, isDue || isAnyOf(what["due"], c.dueDays(i))
			claimsNothing = claimsNothing || c.kindOf(i) == verify.StepProposal && (verb == evidence.Proposed || verb == evidence.Asked)
		}
	}
	related := earlier
	if verb == evidence.Accepted {
		related = proposals
	}
	for _, number := range rowNumbers.FindAllString(what["rows"], -1) {
		at, _ := strconv.Atoi(number)
		if at < 1 || at > len(printed) || !slices.ContainsFunc(related, func(i int) bool { return i >= 0 && c.record.Printing(i)+1 == printed[at-1] }) {
			return fmt.Errorf("the words do not bear so on row %d", at)
		}
	}
	isSaid := func(r *reading) bool {
		return slices.ContainsFunc(c.chronicle(r).events[e.message.ID], func(event verify.Event) bool {
			return event.What == verb && strings.Contains(prose.Normalise(e.shown()), prose.Normalise(event.Text))
		})
	}
	isSaidAcross := func(p premise) bool { return len(c.threads) > 1 && isSaid(c.readAll(p)) }
	switch {
	case !isDue:
		return fmt.Errorf("the words do not give the date %s", what["due"])
	case what["was"] != "" && !slices.ContainsFunc(earlier, func(i int) bool { return c.states(i) && isAnyOf(what["was"], c.dueDays(i)) }):
		return fmt.Errorf("no earlier words give the date %s", what["was"])
	case !claimsNothing && !byPerson && !c.anyReading(e.thread, isSaid) && !slices.ContainsFunc(premises, isSaidAcross):
		return fmt.Errorf("the checks do not find “%s” of these words", verb)
	}
	return nil
}

// chronicle makes a chronology of the reading, once.
func (c *checker) chronicle(r *reading) *reading {
	if r.events == nil {
		chronology, err := verify.Chronicle(c.record.Party, r.report)
		if err != nil {
			c.problem(wholeLetter, "It does not fit this mail: %v.", err)
		}
		r.events, r.marks = map[string][]verify.Event{}, chronology.Marks
		for _, event := range chronology.Events {
			r.events[event.MessageID] = append(r.events[event.MessageID], event)
		}
	}
	return r
}

func (c *checker) marksOn(t *thread.Thread, messageID string) []string {
	return c.chronicle(c.read(t, premise{})).marks[messageID]
}

// claimEnding adds to a claim the withdrawal or the report of it done that follows in its history.
func (c *checker) claimEnding(n int, claim *candidate.Candidate) {
	for _, i := range c.sameItem(n)[len(c.earlier(n))+1:] {
		if c.states(i) || c.found[i] == nil || c.found[i].thread != c.found[n].thread {
			return
		}
		words := &candidate.Words{MessageID: c.found[i].message.ID, Quote: c.found[i].text()}
		switch c.kindOf(i) {
		case verify.StepDone:
			claim.Done = words
		case verify.StepWithdrawal:
			claim.Status, claim.Withdrawn = candidate.Superseded, words
		}
	}
}
