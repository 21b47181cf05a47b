package lettercheck

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// These are all that an item says in the letter's own voice.
var (
	leadPattern    = wording(english.Lines("item lead"))
	remarksPattern = wording(english.Lines("item remarks"))
	headingPattern = wording(english.Lines("item heading"))
	neutralTopics  = english.Meanings("neutral headings")
)

// wording compiles a table's lines as one expression, in which "_" is a space and "DAY" a date.
func wording(lines []string) *regexp.Regexp {
	const day = `(?:\pL+day,? )?(?:\d\d? \pL+(?: \d{4})?|\pL+ \d\d?(?:, \d{4})?)`
	return regexp.MustCompile("^" + strings.NewReplacer("_", " ", "DAY", day).Replace(strings.Join(lines, "")) + "$")
}

// parse returns the named groups of pattern in text, or nil.
func parse(pattern *regexp.Regexp, text string) map[string]string {
	match := pattern.FindStringSubmatch(prose.Normalise(text))
	if match == nil {
		return nil
	}
	groups := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		groups[name] += match[i]
	}
	return groups
}

// traceItem holds an item's paragraph to the mail. Agreed says that it stands under the title of what is agreed.
func (c *checker) traceItem(l lettertext.Line, agreed bool) error {
	item, err := c.letter.Split(l)
	if err != nil {
		return err
	}
	first := l.Of - 1
	if slices.Contains(c.found[first:][:l.Steps], nil) {
		return nil // Words that are not in the mail have been reported already.
	}
	for i, step := range item.Steps {
		if err := c.traceLead(first+i, step); err != nil {
			return err
		}
	}
	if last := first + l.Steps - 1; agreed && !c.isAcceptance(last) {
		return errors.New("it is given as agreed, and does not end in a yes")
	}
	held, err := c.traceRemarks(first, item.Remarks)
	if err != nil {
		return err
	}
	return c.traceItemHeading(l, item.Heading, held)
}

// traceLead tests who is said to have written quotation n, when, and to what effect.
func (c *checker) traceLead(n int, step lettertext.Step) error {
	q, e, text := c.record.Quotations[n], c.found[n], step.Lead
	if e.file != nil {
		return c.traceFileLead(n, text)
	}
	if q.Restated {
		attribution, clause, _ := strings.Cut(text, " that ")
		if err := c.traceRestatement(n, clause); err != nil {
			return err
		}
		text = attribution
	}
	lead := parse(leadPattern, text)
	if lead == nil {
		return fmt.Errorf("%q is not how a letter introduces a quotation", text)
	}
	var before *thread.Message
	if n > 0 && c.found[n-1] != nil {
		before = c.found[n-1].message
	}
	inSameEmail := lead["same"] != "" || lead["verb"] == "added" || lead["also"] != "" && lead["day"] == ""
	switch {
	case !c.isCalled(e.message.From, q.From, lead["who"]):
		return fmt.Errorf("the words are %s’s", q.From)
	case e.message.Hearsay() && !c.isCalled(e.message.QuotedBy, q.QuotedBy, lead["quoter"]):
		return errors.New("the words are known only from a quotation, and the letter does not say whose")
	case lead["day"] != "" && !isAnyOf(lead["day"], writtenDays(q, e)):
		return fmt.Errorf("the words were not written on %s", lead["day"])
	case inSameEmail && (before != e.message || c.found[n-1].file != nil):
		return errors.New("the words are not from the same email as those before them")
	case lead["sameday"] != "" && (before == nil || before.Date.Format(time.DateOnly) != e.message.Date.Format(time.DateOnly)):
		return errors.New("the words were not written on the same day as those before them")
	case (lead["verb"] == "accepted" || lead["verb"] == "agreed") && !c.isAcceptance(n):
		return fmt.Errorf("it says “%s” of words that answer no earlier proposal", lead["verb"])
	case q.PrintedAt > 0 && step.See != c.record.Quotations[q.PrintedAt-1].Item:
		return fmt.Errorf("the words that it refers to are not in item %s", step.See)
	}
	return nil
}

// isAcceptance reports words that are recorded as a yes to the other side. reportRelations tests whether they are one.
func (c *checker) isAcceptance(n int) bool {
	return c.kindOf(n) == verify.StepAcceptance && c.proposalOf(n) >= 0
}

// isCalled reports whether a letter may call person, whom the evidence records as stored, by that word or name.
func (c *checker) isCalled(person thread.Address, stored, called string) bool {
	switch strings.ToLower(called) {
	case "i", "my":
		return c.isAlso(person, stored, c.record.Sender)
	case "you", "your":
		return c.isAlso(person, stored, c.record.Reader)
	}
	called = strings.TrimSuffix(called, "'s")
	return slices.ContainsFunc(slices.Concat(c.namesOf(stored), c.namesOf(person.Email)), func(name string) bool { return prose.Normalise(name) == called })
}

// isAlso allows somebody a second address at the same firm, and their bare name in quoted history.
func (c *checker) isAlso(person thread.Address, stored, address string) bool {
	if address == "" || stored == address || person.Email == address {
		return address != ""
	}
	sameSide := !strings.Contains(stored, "@") || party.Same(person, thread.Address{Email: address})
	return sameSide && slices.ContainsFunc(c.namesOf(stored), func(name string) bool { return slices.Contains(c.namesOf(address), name) })
}

// traceRemarks tests what follows the quotations of the item that starts at quotation first.
func (c *checker) traceRemarks(first int, text string) (held bool, err error) {
	text, err = c.traceFileRemarks(text)
	if err != nil {
		return false, err
	}
	remarks := parse(remarksPattern, text)
	if remarks == nil {
		return false, fmt.Errorf("%q is not a remark that a letter makes", text)
	}
	var days, settled []time.Time
	for _, n := range c.sameItem(first) {
		if remarks["settled"]+remarks["earlier"] == "" {
			break
		}
		if c.record.Quotations[n].Settled {
			settled = append(settled, c.dueDays(n)...)
		}
		if c.states(n) {
			days = append(days, c.dueDays(n)...)
		}
	}
	switch sender := (thread.Address{Email: c.record.Sender}); {
	case remarks["settled"] != "" && !isAnyOf(remarks["settled"], settled):
		return false, fmt.Errorf("nobody settled the date %s", remarks["settled"])
	case remarks["earlier"] != "" && !isAnyOf(remarks["earlier"], days):
		return false, fmt.Errorf("nothing in the item gives the date %s", remarks["earlier"])
	case remarks["holder"] != "" && !c.isCalled(sender, sender.Email, remarks["holder"]):
		return false, fmt.Errorf("%s is not the letter’s sender", remarks["holder"])
	}
	return remarks["holder"] != "", c.traceLateness(first, remarks)
}

func (c *checker) traceItemHeading(l lettertext.Line, text string, held bool) error {
	if text == "" {
		return nil
	}
	heading, steps := parse(headingPattern, text), c.sameItem(l.Of-1)
	var quoted []string
	for _, n := range steps {
		quoted = append(quoted, strings.ToLower(prose.Normalise(c.found[n].shown())))
	}
	isQuoted := func(words string) bool {
		return slices.ContainsFunc(quoted, func(quote string) bool { return len(prose.NewIndex(quote).Find(strings.ToLower(words), 1)) > 0 })
	}
	topic := heading["topic"]
	space := max(strings.LastIndex(topic, " "), 0)
	sum, noun := topic[:space], topic[space:]
	var err error
	switch {
	case heading == nil:
		err = fmt.Errorf("%q is not a heading", text)
	case heading["day"] != "" && (!isAnyOf(heading["day"], c.standingDays(steps, held)) || heading["limit"] != "" && !isQuoted(heading["limit"])):
		err = fmt.Errorf("the item does not fix the date in its heading, %q", text)
	case topic == "", topic == evidence.DayTopic, neutralTopics[strings.ToLower(topic)] == strings.ToLower(topic), isQuoted(topic):
	case strings.ContainsAny(sum, "0123456789") && isQuoted(sum) && isQuoted(noun):
	case isMadeOf(strings.ToLower(topic), quoted, isQuoted):
	default:
		err = fmt.Errorf("the heading %q is not in the quoted words", topic)
	}
	if err != nil && l.Labelled {
		c.note(l.Place, "The heading is the sender’s own, and is not checked against the mail: %s", text)
		return nil
	}
	return err
}

// isMadeOf reports a topic such as "start", "start of testing" or "pumps and valves": the noun for a quoted verb, or quoted things, or both.
func isMadeOf(topic string, quoted []string, isQuoted func(string) bool) bool {
	act, things, _ := strings.Cut(topic, " of ")
	namesAct := slices.ContainsFunc(prose.Words(strings.Join(quoted, " ")), func(w prose.Word) bool { return cue.ActNoun(w.Text) == act })
	if !namesAct {
		things = topic
	}
	first, second, isPair := strings.Cut(things, " and ")
	return things == "" || isQuoted(first) && (!isPair || isQuoted(second))
}

// standingDays returns the days of an item's last statement and any yes to it, or if the sender holds to an earlier one, of all.
func (c *checker) standingDays(steps []int, held bool) []time.Time {
	var days []time.Time
	for _, n := range slices.Backward(steps) {
		if !c.states(n) {
			continue
		}
		days = append(days, c.dueDays(n)...)
		if !held && c.kindOf(n) != verify.StepAcceptance {
			break
		}
	}
	return days
}

// traceSection reports whether a title says that the items below it are agreed.
func (c *checker) traceSection(l lettertext.Line) (agreed bool) {
	switch prose.Normalise(l.Text) {
	case evidence.AgreedTitle, evidence.MemoAgreedTitle:
		return true
	case evidence.NotAgreedTitle, evidence.OpenTitle, evidence.OverdueTitle, evidence.SlippedTitle, evidence.AwaitedTitle:
	default:
		c.problem(l.Place, "A letter has no such heading: %s", prose.Collapse(l.Text))
	}
	return false
}
