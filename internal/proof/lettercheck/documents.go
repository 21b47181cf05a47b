package lettercheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/mailbox/thread"
)

var (
	fileLeadPattern   = wording(english.Lines("file lead"))
	fileRemarkPattern = wording(english.Lines("file remark"))
)

// document is where the mail has one of the record's documents.
type document struct {
	thread.Attachment
	thread  *thread.Thread
	message *thread.Message
	turn    int
	// pages is made when a quotation is first looked for.
	pages []*passage
}

// locateDocuments holds each document's name and hash to the mail.
func (c *checker) locateDocuments() {
	c.documents = make([]*document, len(c.record.Documents))
	for i, d := range c.record.Documents {
		place, namesakes := "the file "+evidence.QuotedName(d.Name), c.filesLike(d)
		at := slices.IndexFunc(namesakes, func(file *document) bool { hash, _ := file.Digest(); return hash != "" && hash == d.SHA256 })
		switch {
		case at >= 0:
			c.documents[i] = namesakes[at]
			c.result.Documents++
		case namesakes != nil:
			c.problem(place, "The file of that name in this mail is not the one that the letter was written from, whose SHA-256 is %s.", d.SHA256)
		default:
			c.problem(place, "No message from %s in this mail has it attached. Check again with the whole thread, attachments included.", d.From)
		}
	}
}

// filesLike returns the sender's attachments of that name. Those of another message serve if the one named is absent.
func (c *checker) filesLike(d evidence.Document) (files []*document) {
	for _, t := range c.threads {
		for turn, m := range t.Turns() {
			for _, file := range m.Attachments {
				if file.Name == d.Name && is(m.From, d.From) && (m.ID == d.MessageID || !c.ids[d.MessageID]) {
					files = append(files, &document{Attachment: file, thread: t, message: m, turn: turn})
				}
			}
		}
	}
	return files
}

// locateInDocument finds whole sentences on the page that the record names.
func (c *checker) locateInDocument(place string, q evidence.Quotation, words string) *excerpt {
	d := c.documents[q.Document-1]
	if d == nil {
		return nil // It has been reported already.
	}
	if d.pages == nil {
		for _, page := range d.Text().Pages {
			d.pages = append(d.pages, &passage{thread: d.thread, message: d.message, turn: d.turn, text: evidence.Printable(page.Text), file: d, page: page.Label})
		}
	}
	for _, p := range d.pages {
		for _, span := range p.find(words) {
			if e := (&excerpt{p, span}); p.page == q.Page && is(d.message.From, q.From) && e.standsAlone() && prose.Normalise(e.shown()) == prose.Normalise(words) {
				c.note(place, "The words stand in a file that %s attached, and may not have written.", q.From)
				c.describe(place, q, e)
				return e
			}
		}
	}
	c.problem(place, "The file %s does not say this%s, as a whole sentence: “%s”", evidence.QuotedName(d.Name), evidence.OnPage(q.Page), words)
	return nil
}

// traceFileLead tests that quotation n is given as the words of its file, and of no person.
func (c *checker) traceFileLead(n int, text string) error {
	e, lead := c.found[n], parse(fileLeadPattern, text)
	switch {
	case lead == nil:
		return errors.New("the words stand in an attachment, and the letter does not say so")
	case lead["page"] != prose.Normalise(evidence.OnPage(e.page)):
		return fmt.Errorf("the words do not stand %s", lead["page"])
	case lead["same"] != "" && n > 0 && c.found[n-1] != nil && c.found[n-1].file == e.file, c.describes(lead, e.file):
		return nil
	}
	return fmt.Errorf("the words stand in %s, from %s", evidence.QuotedName(e.file.Name), e.message.From)
}

// describes reports that a phrase gives a document's name, sender and day.
func (c *checker) describes(phrase map[string]string, d *document) bool {
	return d != nil && phrase["name"] == prose.Normalise(evidence.QuotedName(d.Name)) && c.isCalled(d.message.From, d.message.From.Email, phrase["who"]) &&
		(phrase["day"] == "" || isAnyOf(phrase["day"], []time.Time{d.message.Date}))
}

// traceFileRemarks tests the sentences that name documents, and returns the remarks after them.
func (c *checker) traceFileRemarks(text string) (rest string, err error) {
	for remark := parse(fileRemarkPattern, text); remark != nil; remark = parse(fileRemarkPattern, text) {
		// A document that is not in the mail has been reported already.
		if !slices.ContainsFunc(c.documents, func(d *document) bool { return d == nil || c.describes(remark, d) }) {
			return "", fmt.Errorf("the file %s was not attached to that email", remark["name"])
		}
		text = remark["rest"]
	}
	return text, nil
}

// withoutFile returns a table's attribution less its last line, which must name the file.
func (e *excerpt) withoutFile(attribution string) (string, error) {
	if e.file == nil {
		return attribution, nil
	}
	end, want := max(strings.LastIndex(attribution, "\n"), 0), evidence.InFile(e.file.Name, e.page)
	if prose.Normalise(attribution[end:]) != prose.Normalise(want) {
		return "", fmt.Errorf("the words stand %s", want)
	}
	return attribution[:end], nil
}
