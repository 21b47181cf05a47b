package verify

import (
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// A list entry or table row is a span of its own, but is always judged and shown with its lead-in.

// entry returns the entry that the excerpt is the whole of.
func (e excerpt) entry() (prose.Entry, bool) {
	entry, ok := e.analysed().layout.EntryAt(e.Start)
	return entry, ok && entry.Span == e.Span
}

// isListedWith reports two entries under one lead. Neither changes or repeats the other.
func (e excerpt) isListedWith(other excerpt) bool {
	if e.passage != other.passage {
		return false
	}
	a, first := e.layout.EntryAt(e.Start)
	b, second := e.layout.EntryAt(other.Start)
	return first && second && a.Lead == b.Lead && a.Span != b.Span
}

var listPointers = english.Phrases("pointers to a list")

// entryWords reads an entry on from its lead, with a comma between cells.
func (p *passage) entryWords(entry prose.Entry) []prose.Word {
	words := slices.Clone(listPointers.Without(excerpt{p, entry.Lead}.ownWords()))
	for len(words) > 0 && words[len(words)-1].IsMark() && words[len(words)-1].Text != "?" {
		words = words[:len(words)-1]
	}
	if entry.Cells == nil {
		return append(words, excerpt{p, entry.Span}.ownWords()...)
	}
	for _, cell := range entry.Cells {
		if len(words) > 0 {
			words = append(words, prose.Word{Text: ",", Span: prose.Span{Start: cell.Start - 1, End: cell.Start}})
		}
		words = append(words, excerpt{p, cell}.ownWords()...)
	}
	return words
}

// shown returns the words as a letter quotes them.
func (e excerpt) shown() string {
	if entry, ok := e.analysed().layout.EntryAt(e.Start); ok && entry.Contains(e.Span) {
		return entry.Shown(e.text)
	}
	return e.withItsNumber().quote()
}

// entryShownAs is the reverse of shown.
func (s *sheaf) entryShownAs(quote string) (excerpt, bool) {
	if !strings.Contains(quote, prose.Omission) {
		return excerpt{}, false
	}
	if s.byShown == nil {
		s.byShown = map[string]excerpt{}
		for _, p := range slices.Backward(s.passages) {
			for shown, span := range p.analysed().layout.ByShown(p.text) {
				s.byShown[shown] = excerpt{p, span}
			}
		}
	}
	entry, found := s.byShown[prose.Normalise(quote)]
	return entry, found
}

// tableRow returns nil for a row whose cells cannot be put under their headings.
func (e excerpt) tableRow() *TableRow {
	entry, ok := e.entry()
	if !ok || entry.Cells == nil || entry.Lead == (prose.Span{}) || entry.Headings != nil && len(entry.Headings) != len(entry.Cells) {
		return nil
	}
	return &TableRow{prose.Collapse(entry.Lead.Of(e.text)), prose.Texts(e.text, entry.Headings), prose.Texts(e.text, entry.Cells)}
}

// splitIntoEntries gives each entry the claim that was made of its lead-in, which says nothing by itself.
// A claim that is part of a link stays whole, so that the link holds.
func splitIntoEntries(found []*row) []*row {
	linked, claimed := map[string]bool{}, map[excerpt]bool{}
	for _, r := range found {
		claim := r.claims[0]
		linked[claim.Accepts], linked[claim.ReplacedBy], claimed[r.excerpt] = true, true, true
	}
	delete(linked, "")
	var rows []*row
	for _, r := range found {
		entries := r.analysed().layout.EntriesUnder(r.Start)
		if len(entries) == 0 || r.End < entries[0].Lead.End || r.status == candidate.Superseded || linked[r.claims[0].ID] || r.claims[0].Accepts != "" {
			rows = append(rows, r)
			continue
		}
		for _, entry := range entries {
			if e := (excerpt{r.passage, entry.Span}); !claimed[e] {
				rows = append(rows, &row{excerpt: e, status: r.status, claims: slices.Clone(r.claims)})
			}
		}
	}
	return rows
}

var (
	dueHeadings      = english.Set("headings over the day of an act")
	doubtfulHeadings = english.Set("doubtful headings")
	ownerHeadings    = english.Set("headings over whoever is to act")
)

// withDayOfRow reads each cell of a table's row apart. A day under any heading but a known one is not the day of the act.
func (c *checker) withDayOfRow(g gist, p *passage, row prose.Entry) gist {
	var days, due []dates.Mention
	for i, cell := range row.Cells {
		found := c.findDays(p.turn, excerpt{p, cell}.ownWords())
		isDue := row.Headings == nil || len(row.Headings) == len(row.Cells) &&
			!slices.ContainsFunc(excerpt{p, row.Headings[i]}.ownWords(), func(w prose.Word) bool { return !w.IsMark() && !dueHeadings[w.Text] })
		days = append(days, found...)
		if isDue {
			due = append(due, found...)
		}
	}
	if days == nil {
		return g
	}
	// What the lead says of time, such as "two days after these dates", bears on every row.
	if lead := (excerpt{p, row.Lead}).ownWords(); c.findDays(p.turn, lead) != nil || otherTiming.In(lead) || cue.Restriction(lead) != nil {
		due = nil
	}
	day, _ := dates.Due(due)
	g.days, g.day = due, day.Day
	return g
}

// flagEntry looks for what qualifies an entry from outside it: its table's headings, and the words after its list.
func flagEntry(r *row) {
	entry, ok := r.entry()
	if !ok {
		return
	}
	for _, span := range entry.Headings {
		heading := excerpt{r.passage, span}
		holds := func(set prose.Set) bool {
			return slices.ContainsFunc(heading.ownWords(), func(w prose.Word) bool { return set[w.Text] })
		}
		if holds(doubtfulHeadings) || cue.Hedge(heading.ownWords()) != nil {
			r.flag(flagHedged, "hedged by the heading %s", heading.cited())
		} else if holds(ownerHeadings) {
			r.flag(flagHearsay, "hearsay: somebody else may be the one to act, under the heading %s", heading.cited())
		}
	}
	if entry.Lead == (prose.Span{}) {
		return
	}
	if lead := (excerpt{r.passage, entry.Lead}); !entry.Bound && (governs(lead) || cue.Negation(lead.words()) != nil) {
		r.flag(flagQualified, "the words before it qualify it: %s", lead.cited())
	}
	all := r.layout.EntriesUnder(entry.Lead.Start)
	if next, ok := (excerpt{r.passage, all[len(all)-1].Span}).nextSentence(); ok && cue.Disclaimer(next.words()) != nil {
		r.flag(flagQualified, "the next sentence qualifies it: %s", next.cited())
	}
}

// isAboutAnotherEntry reports a change that names what sets another entry of the list apart, and nothing of this one.
func (c *checker) isAboutAnotherEntry(v revision, r *row) bool {
	entry, ok := r.entry()
	if !ok || v.around.cites(c.gistOf(r.excerpt)) || cue.TakesAll(v.words()) {
		return false
	}
	entries := r.layout.EntriesUnder(entry.Lead.Start)
	return slices.ContainsFunc(entries[:min(len(entries), mostRecalled)], func(other prose.Entry) bool {
		return v.singlesOut(c.topic(excerpt{r.passage, other.Span}), c.topic(r.excerpt))
	})
}
