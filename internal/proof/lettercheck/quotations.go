package lettercheck

import (
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// excerpt is the place in the mail where a quotation stands.
type excerpt struct {
	*passage
	words prose.Span
}

func (e *excerpt) text() string { return prose.Collapse(e.words.Of(e.passage.text)) }

// shown is text, after the lead-in of a list entry or table row.
func (e *excerpt) shown() string {
	if entry, ok := e.layout.EntryAt(e.words.Start); ok && entry.Contains(e.words) {
		return entry.Shown(e.passage.text)
	}
	return e.text()
}

// sentence returns the whole sentences that the words touch.
func (e *excerpt) sentence() string { return prose.Collapse(e.around(e.words).Of(e.passage.text)) }

// standsAlone asks the verifier whether the words may be quoted without the rest of their sentence.
func (e *excerpt) standsAlone() bool {
	whole, text := e.around(e.words), e.passage.text
	if whole == e.words {
		return true
	}
	// The rest is claimed too, as it may have been when the letter was written.
	claims := []candidate.Candidate{
		{Status: candidate.Firm, Quote: e.text()},
		{Status: candidate.Proposed, Quote: text[whole.Start:e.words.Start]},
		{Status: candidate.Proposed, Quote: text[e.words.End:whole.End]},
	}
	alone := &thread.Thread{Messages: []thread.Message{{Own: []thread.Passage{{Text: whole.Of(text)}}}}}
	return slices.ContainsFunc(verify.Check(alone, claims, verify.Options{}).Rows(), func(row verify.Row) bool { return row.Quote == e.text() })
}

// locateQuotations finds each quotation's first showing in the mail, and holds its other showings to that.
func (c *checker) locateQuotations() {
	c.found = make([]*excerpt, len(c.record.Quotations))
	shown := make([]string, len(c.found))
	for _, showing := range c.letter.Showings(c.lines) {
		n := showing.Quotation
		if shown[n] == "" {
			shown[n], c.found[n] = showing.Words, c.locate(showing)
		} else if c.found[n] != nil && prose.Normalise(showing.Words) != prose.Normalise(shown[n]) {
			c.problem(showing.Place, "The quotation differs from the words in the mail, which are: “%s”", c.found[n].text())
		}
	}
	for n, q := range c.record.Quotations {
		if q.PrintedAt > 0 {
			continue
		}
		c.result.Quotations++
		if e := c.found[n]; e != nil {
			c.result.Standing++
			c.inMessage[e.message.ID] = append(c.inMessage[e.message.ID], n)
		} else if shown[n] == "" {
			c.problem(c.placeOf(n), "A quotation is missing from the letter.")
		}
	}
	for n, q := range c.record.Quotations {
		printing := c.record.Printing(n)
		c.found[n] = c.found[printing]
		if printed := c.record.Quotations[printing]; printed.From != q.From || printed.QuotedBy != q.QuotedBy {
			c.problem(c.placeOf(n), "The words that it refers to are %s’s.", printed.From)
		}
	}
}

func (c *checker) locate(showing lettertext.Showing) *excerpt {
	place, q, words := showing.Place, c.record.Quotations[showing.Quotation], showing.Words
	if q.Document > 0 {
		return c.locateInDocument(place, q, words)
	}
	places := c.search(q, words)
	admitted := slices.DeleteFunc(slices.Clone(places), func(e *excerpt) bool {
		return e.message.Hearsay() && !is(e.message.QuotedBy, q.QuotedBy)
	})
	slices.SortStableFunc(admitted, func(a, b *excerpt) int { return c.misfit(showing, a) - c.misfit(showing, b) })
	whole := slices.IndexFunc(admitted, (*excerpt).standsAlone)
	switch {
	case whole >= 0 && c.record.Version > 1 && prose.Normalise(admitted[whole].shown()) != prose.Normalise(words):
		c.problem(place, "The quotation lacks its lead-in. The whole is: “%s”", admitted[whole].shown())
	case whole >= 0:
		c.describe(place, q, admitted[whole])
		return admitted[whole]
	case len(admitted) > 0:
		c.problem(place, "The quotation is cut short. The whole sentence is: “%s”", admitted[0].sentence())
	case len(places) > 0:
		c.problem(place, "The letter gives these words as %s’s own, but this mail has them only as %s quoted them. Check again with the original message.",
			q.From, places[0].message.QuotedBy)
	case c.ids[q.MessageID]:
		c.problem(place, "%s did not write these words: “%s”", q.From, words)
	default:
		c.problem(place, "The message from %s that is quoted (%s) is not in this mail. Check again with the whole thread.", q.From, q.MessageID)
	}
	return nil
}

// misfit ranks the places of words that were written twice, since all of one email's quoted history has its id.
// The letter means those of the day that it gives, and then those after the item's previous words.
func (c *checker) misfit(showing lettertext.Showing, e *excerpt) (rank int) {
	if !mentions(showing.Lead, e.message.Date) {
		rank += 2
	}
	n := showing.Quotation
	if n > 0 && c.found[n-1] != nil && c.record.Quotations[n-1].Item == c.record.Quotations[n].Item && e.turn < c.found[n-1].turn {
		rank++
	}
	return rank
}

// search returns each place where the named sender has the words, the named message first.
// Another message may serve, because a mail server can rewrite an id; its date is still checked.
func (c *checker) search(q evidence.Quotation, words string) []*excerpt {
	for _, passages := range [...][]*passage{c.byID[q.MessageID], c.byWriter[keyOf(q.From)]} {
		var places []*excerpt
		for _, p := range passages {
			if !is(p.message.From, q.From) {
				continue
			}
			for _, span := range p.find(words) {
				places = append(places, &excerpt{p, span})
			}
		}
		if places != nil {
			return places
		}
	}
	return nil
}

// describe reports what a reader should know about a quotation that stands.
func (c *checker) describe(place string, q evidence.Quotation, e *excerpt) {
	if e.message.Hearsay() {
		c.note(place, "The words rest on %s’s quotation of %s. The original is not in this mail.", q.QuotedBy, q.From)
	}
	if whole := e.sentence(); strings.Trim(whole, ".!") != strings.Trim(e.text(), ".!") {
		c.note(place, "The quotation is part of a longer sentence: “%s”", whole)
	}
	if q.Settled {
		c.note(place, "The date %s was settled by the letter’s sender. The words do not fix it.", q.Due)
	}
}
