package lettercheck

import (
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// excerpt is the place in the mail where a quotation stands.
type excerpt struct {
	thread  *thread.Thread
	message *thread.Message
	// turn is the message's index in the thread's Turns.
	turn    int
	passage string
	words   prose.Span
}

func (e *excerpt) text() string { return prose.Collapse(e.words.Of(e.passage)) }

// sentences returns the span of the whole sentences that the words touch.
func (e *excerpt) sentences() prose.Span {
	whole := e.words
	for _, sentence := range prose.Sentences(e.passage) {
		if sentence.Overlaps(e.words) {
			whole = prose.Span{Start: min(whole.Start, sentence.Start), End: max(whole.End, sentence.End)}
		}
	}
	return whole
}

// standsAlone asks the verifier whether the words may be quoted without the rest of their sentence.
func (e *excerpt) standsAlone() bool {
	whole := e.sentences()
	if whole == e.words {
		return true
	}
	// The rest is claimed too, as it may have been when the letter was written.
	claims := []candidate.Candidate{
		{Status: candidate.Firm, Quote: e.text()},
		{Status: candidate.Proposed, Quote: e.passage[whole.Start:e.words.Start]},
		{Status: candidate.Proposed, Quote: e.passage[e.words.End:whole.End]},
	}
	alone := &thread.Thread{Messages: []thread.Message{{Own: []thread.Passage{{Text: whole.Of(e.passage)}}}}}
	return slices.ContainsFunc(verify.Check(alone, claims, verify.Options{}).Rows(), func(row verify.Row) bool { return row.Quote == e.text() })
}

// printable returns a copy of t whose words are as a letter would show them.
func printable(t *thread.Thread) *thread.Thread {
	var clean func(messages []thread.Message) []thread.Message
	clean = func(messages []thread.Message) []thread.Message {
		messages = slices.Clone(messages)
		for i := range messages {
			m := &messages[i]
			m.Own, m.History = slices.Clone(m.Own), clean(m.History)
			for j := range m.Own {
				m.Own[j].Text = evidence.Printable(m.Own[j].Text)
			}
		}
		return messages
	}
	copied := *t
	copied.Messages = clean(t.Messages)
	return &copied
}

// is reports whether who, an address or a bare name, is this person.
func is(person thread.Address, who string) bool {
	if who == "" || strings.Contains(who, "@") {
		return who != "" && strings.EqualFold(person.Email, who)
	}
	name := evidence.PersonalName(who)
	return person.Name == who || name != "" && strings.EqualFold(evidence.PersonalName(person.Name), name)
}

func unquoted(text string) string {
	text = prose.Collapse(text)
	for _, marks := range [...][2]string{{"“", "”"}, {`"`, `"`}} {
		if inner, opens := strings.CutPrefix(text, marks[0]); opens {
			return strings.TrimSuffix(inner, marks[1])
		}
	}
	return text
}

// locateQuotations finds each quotation's first showing in the mail, and holds its other showings to that.
func (c *checker) locateQuotations() {
	c.found = make([]*excerpt, len(c.record.Quotations))
	shown := make([]string, len(c.found))
	for _, l := range c.lines {
		if l.Role != evidence.Quote {
			continue
		}
		i, words := l.Of-1, unquoted(l.text)
		if shown[i] == "" {
			shown[i], c.found[i] = words, c.locate(l.Place, c.record.Quotations[i], words)
		} else if c.found[i] != nil && prose.Normalise(words) != prose.Normalise(shown[i]) {
			c.problem(l.Place, "The quotation differs from the words in the mail, which are: “%s”", c.found[i].text())
		}
	}
	for i, q := range c.record.Quotations {
		if c.found[i] != nil {
			c.result.Standing++
		} else if shown[i] == "" {
			c.problem("item "+q.Item, "A quotation is missing from the letter.")
		}
	}
}

func (c *checker) locate(place string, q evidence.Quotation, words string) *excerpt {
	places := c.search(q, words)
	admitted := slices.DeleteFunc(slices.Clone(places), func(e *excerpt) bool {
		return e.message.Hearsay() && !is(e.message.QuotedBy, q.QuotedBy)
	})
	whole := slices.IndexFunc(admitted, (*excerpt).standsAlone)
	switch {
	case whole >= 0:
		c.describe(place, q, admitted[whole])
		return admitted[whole]
	case len(admitted) > 0:
		c.problem(place, "The quotation is cut short. The whole sentence is: “%s”", prose.Collapse(admitted[0].sentences().Of(admitted[0].passage)))
	case len(places) > 0:
		c.problem(place, "The letter gives these words as %s’s own, but this mail has them only as %s quoted them. Check again with the original message.",
			q.From, places[0].message.QuotedBy)
	case c.holds(q.MessageID):
		c.problem(place, "%s did not write these words: “%s”", q.From, words)
	default:
		c.problem(place, "The message from %s that is quoted (%s) is not in this mail. Check again with the whole thread.", q.From, q.MessageID)
	}
	return nil
}

// search returns each place where the named sender has the words, the named message first.
// Another message may serve, because a mail server can rewrite an id; its date is still checked.
func (c *checker) search(q evidence.Quotation, words string) []*excerpt {
	const mostInPassage = 20
	var named, others []*excerpt
	for _, t := range c.threads {
		for turn, m := range t.Turns() {
			if !is(m.From, q.From) && m.From.String() != q.From {
				continue
			}
			for _, passage := range m.Own {
				for _, span := range prose.NewIndex(passage.Text).Find(words, mostInPassage) {
					if e := (&excerpt{t, m, turn, passage.Text, span}); m.ID == q.MessageID {
						named = append(named, e)
					} else {
						others = append(others, e)
					}
				}
			}
		}
	}
	if named != nil {
		return named
	}
	return others
}

func (c *checker) holds(messageID string) bool {
	return slices.ContainsFunc(c.threads, func(t *thread.Thread) bool {
		return slices.ContainsFunc(t.Messages, func(m thread.Message) bool { return m.ID == messageID })
	})
}

// describe reports what a reader should know about a quotation that stands.
func (c *checker) describe(place string, q evidence.Quotation, e *excerpt) {
	if e.message.Hearsay() {
		c.note(place, "The words rest on %s’s quotation of %s. The original is not in this mail.", q.QuotedBy, q.From)
	}
	if whole := e.sentences(); strings.Trim(whole.Of(e.passage), ".!") != strings.Trim(e.words.Of(e.passage), ".!") {
		c.note(place, "The quotation is part of a longer sentence: “%s”", prose.Collapse(whole.Of(e.passage)))
	}
	if q.Settled {
		c.note(place, "The date %s was settled by the letter’s sender. The words do not fix it.", q.Due)
	}
}
