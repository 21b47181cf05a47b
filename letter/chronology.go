package letter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
	"t2l/verify"
)

// Chronicle sets a chronology out as a table, across the page. Of the options it takes the date,
// the paper, the style of dates, the reference and the sender's name. It has no covering note.
func Chronicle(chronology verify.Chronology, options Options) (*Letter, error) {
	paper, style, err := options.paperAndConventions()
	if err != nil {
		return nil, err
	}
	options.Date = cmp.Or(options.Date, time.Now())
	c := chronicler{Chronology: chronology, printedBy: map[int]int{}, composer: &composer{outline: &outline{Options: options, conventions: style}}}
	c.doc = document.Document{
		Title: "Chronology" + labelled(": ", oneLine(chronology.Party.Name)), Author: oneLine(cmp.Or(options.Sender.Name, personalName(chronology.Sender))),
		Language: style.language, Date: options.Date, Paper: document.Paper{Width: paper.Height, Height: paper.Width},
	}
	c.doc.Evidence, c.doc.Timelines = c.evidence(), c.timelines()
	c.preface()
	c.eventTable()
	return &Letter{document: c.doc}, nil
}

type chronicler struct {
	*composer
	verify.Chronology
	// printedBy gives, for an event's index, the quotation of the evidence that its row prints, counted from 1.
	printedBy map[int]int
}

// evidence records each history as a letter does an item, so that a check tests the same relations.
func (c *chronicler) evidence() evidence.Record {
	user := c.Sender.Email
	record := evidence.Record{Kind: evidence.Chronology, Party: c.Party.Key, Sender: user, Recipients: user, Through: c.Through, Unlinked: c.Unlinked}
	for i, history := range c.Histories {
		it := newItem(history.Term)
		it.number = strconv.Itoa(i + 1)
		for j, s := range it.steps {
			event := history.Events[j]
			record.Quotations = append(record.Quotations, s.stored(&record, c.printedBy[event]))
			c.printedBy[event] = cmp.Or(c.printedBy[event], len(record.Quotations))
		}
	}
	for _, e := range c.Events {
		if e.Email > len(record.Sources) {
			sender := *cmp.Or(e.QuotedBy, &e.Author)
			record.Sources = append(record.Sources, evidence.Source{MessageID: e.MessageID, From: cmp.Or(sender.Email, sender.Name)})
		}
	}
	return record
}

func (c *chronicler) preface() {
	c.place = "the head of the chronology"
	var marks []string
	for _, e := range c.Events {
		marks = append(marks, c.Marks[e.MessageID]...)
	}
	slices.Sort(marks)
	marks = slices.DeleteFunc(slices.Compact(marks), func(mark string) bool { return mark == evidence.SenderInDoubt })
	c.prose(document.Marking, labelled("Confidential. Some rows are marked: ", strings.Join(marks, "; ")))
	c.frame(document.Title, c.doc.Title)
	prepared := "Prepared on " + c.Date.Format(c.day) + " from the emails of " + name(c.Sender) + labelled(", ", organisation(c.Sender)) + "."
	c.prose(document.Address, prepared+labelled(" Reference: ", c.Reference))
	key := "Words are quoted exactly, and times are as each email gives them. "
	if slices.Contains(marks, evidence.Private) {
		key += "A private email is one that the other side was not sent. "
	}
	c.courtesy(document.Body, key+evidence.Reservation)
}

func (c *chronicler) eventTable() {
	c.place = "the table’s headings"
	var headings []document.Cell
	for _, text := range [...]string{"No.", "Date", "Who", "What happened", "Words", "Source"} {
		headings = append(headings, document.Cell{c.paragraph(document.TableHeading, evidence.Prose, 0, text)})
	}
	table := &document.Table{Widths: []int{4, 13, 14, 19, 27, 23}, Rows: [][]document.Cell{headings}}
	for i, e := range c.Events {
		c.place = fmt.Sprint("row ", i+1)
		table.Rows = append(table.Rows, c.row(i, e))
	}
	c.doc.Blocks = append(c.doc.Blocks, document.Block{Table: table})
}

// row has six cells of one paragraph each, which package lettercheck knows by their order.
func (c *chronicler) row(i int, e verify.Event) []document.Cell {
	cell := func(role evidence.Role, heading, text string) document.Cell {
		p := c.paragraph(document.TableText, role, c.printedBy[i], text)
		p.Heading = heading
		// What happened has its date on a line of its own.
		if strings.HasPrefix(text, "\n") {
			p.Text = "\n" + p.Text
		}
		return document.Cell{p}
	}
	number, words := cell(evidence.Row, "", strconv.Itoa(i+1)), cell(evidence.Quote, "", quoted(e.Quotation))
	if e.What == evidence.Attached {
		number[0].Claim.Hash, words = e.Hash, cell(evidence.Cell, "", evidence.FileName(e.File))
	}
	marks := strings.Join(c.Marks[e.MessageID], ". ")
	if marks != "" {
		marks += "."
	}
	source := fmt.Sprint("Email ", e.Email) + labelled(", to ", series(each(e.To, name))) + "\n" + evidence.SubjectLine(e.Subject)
	return []document.Cell{
		number, cell(evidence.Cell, "", c.when(e)), cell(evidence.Cell, "", who(e)),
		cell(evidence.Cell, e.What, c.particulars(e)), words, cell(evidence.Cell, marks, source),
	}
}

func (c *chronicler) when(e verify.Event) string {
	switch {
	case e.Written.IsZero():
		return evidence.Undated
	case e.QuotedBy != nil:
		return e.Written.Format(c.day)
	}
	return e.Written.Format(c.day) + "\n" + e.Written.Format(c.clock)
}

func who(e verify.Event) string {
	quoter := ""
	if e.QuotedBy != nil {
		quoter = "as quoted by " + name(*e.QuotedBy)
	}
	if e.Attachment.Name != "" {
		quoter = evidence.InFile(e.Attachment.Name, e.Page)
	}
	return lines(cmp.Or(name(e.Author), evidence.Unsigned), organisation(e.Author), quoter)
}

// particulars follow the verb: "no. 3", and then the date. Only a proven relation names its row outright.
func (c *chronicler) particulars(e verify.Event) string {
	var numbers []string
	for _, about := range slices.Sorted(slices.Values(e.About)) {
		numbers = append(numbers, strconv.Itoa(about+1))
	}
	rows := labelled("no. ", series(numbers))
	if len(numbers) > 1 {
		rows = "nos. " + series(numbers)
	}
	switch {
	case rows == "":
	case e.What == evidence.Replied:
		rows = "to " + rows
	case evidence.StandsBeside(e.What) && e.What != evidence.Withdrew:
		rows = "(see " + rows + ")"
	}
	due := dueDate(e.Due, c.day)
	switch {
	case e.WasDue != "" && e.What == evidence.Moved:
		return rows + "\nfrom " + dueDate(e.WasDue, c.day) + "\nto " + due
	case e.WasDue != "":
		return rows + "\nmoving the date from " + dueDate(e.WasDue, c.day) + " to " + due
	case e.DueSettled:
		return rows + "\nDate taken to be: " + due
	}
	return rows + labelled("\nDate given: ", due)
}
