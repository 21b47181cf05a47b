package lettercheck

import (
	"slices"
	"strings"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/grounding"
	"t2l/internal/proof/lettertext"
)

var editNames = map[lettertext.Edit]string{
	lettertext.Changed: "was changed, and now reads", lettertext.Removed: "was removed or hidden", lettertext.Added: "was added",
}

// reportEdits reports each paragraph that differs from the record, and keeps those that have a claim to trace.
func (c *checker) reportEdits(lines []lettertext.Line) {
	for _, l := range lines {
		if l.Edit != lettertext.Added && l.Edit != lettertext.Removed {
			c.lines = append(c.lines, l)
		}
		what := editNames[l.Edit]
		if l.Text != "" {
			what += ": " + prose.Collapse(l.Text)
		}
		switch {
		case l.Edit == lettertext.Untouched:
		case l.Role == evidence.Frame && isPlainFrame(c.withoutNames(l.Text)), l.Role == evidence.Courtesy && isPlainCourtesy(c.withoutNames(l.Text)):
			c.note(l.Place, "A paragraph outside the record %s", what)
		default:
			c.problem(l.Place, "A paragraph %s", what)
		}
	}
	reserves := func(l lettertext.Line) bool {
		return l.Role == evidence.Courtesy && strings.Contains(prose.Normalise(l.Text), evidence.Reservation)
	}
	if c.record.Version > 1 && !slices.ContainsFunc(lines, reserves) {
		c.problem("the closing paragraphs", "The letter no longer says: %s", evidence.Reservation)
	}
}

// asserts reports whether text could be read as a promise, a price or a quotation.
func asserts(text string) bool {
	return grounding.Obliges(text) || strings.ContainsAny(text, `“”"£$€%`)
}

var (
	beyondCourtesy = english.Phrases("more than a courtesy")
	statements     = english.Phrases("more than an address")
	amendments     = english.Phrases("amendments")
	politePhrases  = english.Phrases("courtesies that bind nobody")
)

// isPlainCourtesy allows "within 7 days" and "further to our call", but no obligation, sum or claim of agreement.
func isPlainCourtesy(text string) bool {
	words := prose.Words(text)
	var days []prose.Span
	for _, mention := range dates.FindIn(words, dates.Setting{}) {
		days = append(days, mention.Span)
	}
	words = politePhrases.Without(stockProse.Without(words))
	return !asserts(joinWords(words)) && !beyondCourtesy.In(words) && !amendments.In(words) && len(cue.Sums(cue.Figures(words, days))) == 0
}

// isPlainFrame allows names, addresses and good wishes. "Delivery" may be in a job's title, so only a small letter counts.
func isPlainFrame(text string) bool {
	words := prose.Words(text)
	small := slices.DeleteFunc(slices.Clone(words), func(w prose.Word) bool { return w.Of(text) != w.Text })
	grouped := func(w prose.Word) bool { return w.IsNumber() && strings.Contains(w.Text, ",") }
	return !asserts(text) && !statements.In(words) && !amendments.In(words) && !beyondCourtesy.In(small) &&
		!cue.HasMoney(cue.Figures(words, nil)) && !slices.ContainsFunc(words, grouped)
}

func joinWords(words []prose.Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return strings.Join(texts, " ")
}

// reportVoices makes sure that "you" is whom the letter is addressed to, since the evidence could say otherwise.
func (c *checker) reportVoices() {
	if c.record.Reader == "" {
		return
	}
	for _, l := range c.lines {
		_, addresses, found := strings.Cut(l.Text, evidence.ByEmail)
		if !found || l.Role != evidence.Frame {
			continue
		}
		switch strings.ToLower(strings.TrimSpace(addresses)) {
		case c.record.Reader:
			return
		case c.record.Sender:
			c.problem(l.Place, "The letter is addressed to %s, whose words it gives as the signer’s.", c.record.Sender)
			return
		}
	}
	c.note("the head of the letter", "The letter’s “I” was checked as %s, and its “you” as %s.", c.record.Sender, c.record.Reader)
}
