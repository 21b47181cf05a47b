package verify

import (
	"maps"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
)

// Words in an attachment make rows, but stay out of c.rows until a person ticks them. So a file never changes what
// is made of the mail, and a list of what is owed need open none.

// pagesOf returns the pages of a message's attachments. They come before its own words, which may correct them.
func (t *turn) pagesOf() []*passage {
	return t.pages.get(func() (passages []*passage) {
		pages := t.AttachedPages()
		for i := range pages {
			passages = append(passages, &passage{turn: t, order: i - len(pages), text: pages[i].Text, page: &pages[i], index: new(prose.NewIndex(pages[i].Text))})
		}
		return passages
	})
}

// locateAttached looks in the file that the claim names, or else in all those of its message, or of the thread.
func (c *checker) locateAttached(claim candidate.Candidate) (excerpt, bool) {
	turns := c.turns
	if claim.MessageID != "" {
		turns = c.byMessageID[strings.Trim(claim.MessageID, "<> ")]
	}
	for _, form := range quoteForms(claim.Quote) {
		for _, t := range turns {
			for _, p := range t.pagesOf() {
				if claim.Attachment != "" && claim.Attachment != p.page.File.Name {
					continue
				}
				if spans := p.index.Find(form, 1); spans != nil {
					return excerpt{p, spans[0]}, true
				}
			}
		}
	}
	return excerpt{}, false
}

// findAttachedRows takes the claims about attachments, and returns the others. A person who adds words need not name their file.
func (c *checker) findAttachedRows(claims, added []candidate.Candidate) (otherClaims, otherAdded []candidate.Candidate) {
	var found []*row
	take := func(claim candidate.Candidate) bool {
		place, ok := c.locateAttached(claim)
		if ok && claim.Status.Valid() && claim.Status != candidate.Superseded {
			found = append(found, &row{excerpt: widen(place, nil), status: claim.Status, claims: []candidate.Candidate{claim}})
		} else if claim.Attachment != "" {
			c.rejected = append(c.rejected, Reject{claim.Quote, "these words do not stand in the attachment named"})
		}
		return ok || claim.Attachment != ""
	}
	otherClaims = keep(claims, func(claim candidate.Candidate) bool { return claim.Attachment == "" || !take(claim) })
	otherAdded = keep(added, func(claim candidate.Candidate) bool {
		places, _ := c.locate(candidate.Words{MessageID: claim.MessageID, Quote: claim.Quote})
		return claim.Attachment == "" && places != nil || !take(claim)
	})
	c.rows = mergeOverlapping(found)
	for _, r := range c.rows {
		for n := 0; r.id == "" || c.byID[r.id] != nil; n++ {
			r.id = rowID(r.turn.ID+"\x00"+r.page.File.Name, r.quote(), n)
		}
		c.byID[r.id] = r
	}
	c.resolveDates()
	c.rows = nil
	return otherClaims, otherAdded
}

func (c *checker) attachedRows() []*row {
	return slices.SortedFunc(slices.Values(keep(slices.Collect(maps.Values(c.byID)), func(r *row) bool { return r.page != nil })), inOrder)
}

// judgeAttachedRows gives them their doubts, what the mail goes on to say of them, and a person's links.
func (c *checker) judgeAttachedRows() {
	attached, inMail := c.attachedRows(), c.rows
	if attached == nil {
		return
	}
	c.rows = slices.SortedStableFunc(slices.Values(slices.Concat(inMail, attached)), inOrder)
	later := c.indexLaterWords()
	for _, r := range attached {
		r.flag(flagAttachment, "it stands in the attached file %s, which its sender may not have written", r.page.Place())
		c.flagSource(r)
		if r.accepts == nil && len(c.decisions.Accepts[r.id]) > 0 {
			c.acceptAsTold(r)
		}
		if id, told := c.decisions.ReplacedBy[r.id]; told && r.replacedBy == nil {
			c.replaceAsTold(r, c.byID[id])
			if r.replacedBy != nil {
				r.replacedBy.replaces = append(r.replacedBy.replaces, r)
			}
		}
		if r.status == candidate.Firm {
			c.flagWording(r)
			flagSurroundings(r)
		}
		if r.replacedBy == nil {
			later.flagChange(r)
			later.flagLikeChange(r)
		}
		r.objections = keep(c.objections, func(o *objection) bool { return c.objectsToAttached(o, r) })
	}
	c.rows = inMail
}

// flagLikeChange doubts a row whose subject is changed later, even by words that plainly change something in the mail.
// A file and its covering message often make the same promise.
func (l laterWords) flagLikeChange(r *row) {
	theirs := l.gistOf(r.excerpt)
	for _, s := range after(r, l.marked[r.turn.party]) {
		isSame := s.topic.Touches(theirs.topic) && !s.topic.OtherDeeds(theirs.topic) && !s.topic.DiffersByLabel(theirs.topic)
		if r.doubtedBy == nil && r.unchangedBy == nil && s.changes && isSame && theirs.hasTerms() && l.reaches(s.turn, r.turn) && !slices.Contains(l.decisions.Unlink, r.id) {
			r.doubt(s.excerpt)
		}
	}
}

// objectsToAttached reports later words of the other side that give the row's day, sum or subject, or that refuse its whole file.
func (c *checker) objectsToAttached(o *objection, r *row) bool {
	if o.turn.order <= r.turn.order || o.turn.side == r.turn.side || !c.received(o.turn.party, r.turn) {
		return false
	}
	said, theirs := c.gistOf(o.excerpt), c.gistOf(r.excerpt)
	refusesFile := o.kind >= cue.Refusing && !said.hasTerms() && slices.ContainsFunc(c.referredFiles(o.excerpt), func(f attachedFile) bool { return f.Name == r.page.File.Name })
	return refusesFile || said.cites(theirs) || !said.namesNoThing() && said.topic.Touches(theirs.topic) && !said.topic.Apart(theirs.topic)
}

// admitAttachedRows lets the ticked ones into terms and letters.
func (c *checker) admitAttachedRows() {
	if ticked := keep(c.attachedRows(), func(r *row) bool { return r.ticked }); ticked != nil {
		c.rows = slices.SortedStableFunc(slices.Values(slices.Concat(c.rows, ticked)), inOrder)
	}
}

// shownRows returns every row, with those of a message's attachments after its own.
func (c *checker) shownRows() []*row {
	rows := slices.Concat(keep(c.rows, func(r *row) bool { return r.page == nil }), c.attachedRows())
	slices.SortStableFunc(rows, func(a, b *row) int { return a.turn.order - b.turn.order })
	return rows
}

func (e excerpt) place() Place {
	at := Place{e.turn.order, e.order, e.Start, e.End}
	if e.page != nil {
		at.Passage += len(e.turn.Own) + len(e.turn.pagesOf())
	}
	return at
}
