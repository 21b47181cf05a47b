package letter

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/verify"
)

var (
	provisos          = english.Phrases("provisos")
	dayLimits         = english.Set("limits before a day")
	bareTopics        = english.Meanings("neutral headings")
	undatedTopics     = english.Set("headings without a day")
	topicCues         = english.Phrases("cues for a neutral heading")
	otherSums         = english.Phrases("sums that are no price")
	inPassing         = english.Phrases("topics named in passing")
	paying            = english.Phrases("paying a sum")
	charging          = english.Phrases("charging a sum")
	harmlessNegations = english.Phrases("harmless negations")
	withholding       = english.Phrases("withholding")
)

// heading returns "Scaffold: 2 November 2026.", either half of that, or "". It never says more than the quotations.
func (o *outline) heading(it *item) string {
	if it.rows != nil {
		return strings.TrimPrefix(capitalised(namedTopic(prose.Words(it.Steps[0].Table.LeadIn)))+".", ".")
	}
	topic := strings.TrimRight(evidence.WithoutQuoteMarks(oneLine(it.Label)), ".: ")
	if topic == "" {
		topic = it.topic()
	}
	day := o.headingDay(it)
	// The day beside a price is seldom the price's own.
	if it.Label == "" && undatedTopics[strings.ToLower(topic)] && !dayLimits[strings.Split(day, " ")[0]] {
		day = ""
	}
	switch {
	case day != "":
		return cmp.Or(topic, evidence.DayTopic) + ": " + day + "."
	case topic != "":
		return topic + "."
	}
	return ""
}

// headingDay returns the term's day, if the words fix it outright and nobody contests it.
func (o *outline) headingDay(it *item) string {
	if it.Due == "" || it.InDoubt || it.Disputed && !it.Held || it.DueSettled {
		return ""
	}
	source := slices.IndexFunc(it.Steps, func(s verify.Step) bool { return s.Due == it.Due })
	if source < 0 {
		return ""
	}
	limit := ""
	for _, s := range it.Steps[source:] {
		words := prose.Words(s.Text)
		row, ticked := o.rows[s.Row]
		switch {
		case s.Due != it.Due && s.Kind != verify.StepAcceptance, s.Kind == verify.StepObjection:
			continue
		case ticked && row.Status != "firm", isConditional(words), isNegative(words):
			return ""
		}
		before := wordBeforeDay(s, words)
		// One end of a range, or one day of two, would mislead. "Moved to Friday" is neither.
		if (before == "to" || before == "-" || before == "and") && s.Kind != verify.StepChange && cue.Change(words) == nil {
			return ""
		}
		if dayLimits[before] {
			limit = before
		}
	}
	return strings.TrimSpace(limit + " " + dueDate(it.Due, o.day))
}

// wordBeforeDay finds the "until" or "from" without which a day would read as a deadline.
func wordBeforeDay(s verify.Step, words []prose.Word) string {
	for _, mention := range dates.FindIn(words, dates.Setting{Written: s.Written}) {
		at := slices.IndexFunc(words, func(w prose.Word) bool { return w.Start >= mention.Start })
		for prose.At(words, at-1) == "the" {
			at--
		}
		if !mention.Aside && mention.Day.Format(time.DateOnly) == s.Due {
			return prose.At(words, at-1)
		}
	}
	return ""
}

func isConditional(words []prose.Word) bool { return provisos.In(words) }

func isNegative(words []prose.Word) bool {
	return cue.Negation(harmlessNegations.Without(words)) != nil || withholding.In(words)
}

// topic says what the term is about, in the mail's words or one neutral word.
func (it *item) topic() string {
	var stated []verify.Step
	for _, s := range it.Steps {
		if s.Kind == verify.StepProposal || s.Kind == verify.StepStatement || s.Kind == verify.StepChange {
			stated = append(stated, s)
		}
	}
	if len(stated) == 0 {
		return ""
	}
	// The first words name the thing, where later ones say "it".
	text := oneLine(stated[0].Text)
	words := prose.Words(text)
	if isNegative(words) {
		return capitalised(namedTopic(words))
	}
	sumStands := len(stated) == 1 && !isConditional(words) && !it.Disputed && !it.InDoubt
	noun := nounPhrase(text, words, sumStands)
	if _, entry, isEntry := strings.Cut(text, prose.Omission); isEntry {
		noun = nounOfEntry(entry, sumStands)
	}
	if it.namesSomebody(noun) {
		noun = ""
	}
	return capitalised(cmp.Or(noun, namedTopic(mainClause(words)), moneyTopic(words, stated[0].Kind == verify.StepProposal)))
}

// nounOfEntry reads an entry as a deed, or else as a thing. Its lead-in is the same for every entry, and so heads none.
func nounOfEntry(entry string, sumStands bool) string {
	entry, _, _ = strings.Cut(entry, " | ")
	for _, text := range [...]string{"We will " + entry, "We will send the " + entry} {
		if noun := nounPhrase(text, prose.Words(text), sumStands); noun != "" && strings.Contains(strings.ToLower(entry), strings.ToLower(noun)) {
			return noun
		}
	}
	return ""
}

// namesSomebody reports a phrase such as "Kaye" of "Kaye will be on site", which is part of a writer's name or firm.
func (it *item) namesSomebody(phrase string) bool {
	first, _, _ := strings.Cut(strings.ToLower(phrase), " ")
	return phrase != "" && slices.ContainsFunc(it.Steps, func(s verify.Step) bool {
		return strings.HasPrefix(strings.ToLower(s.Author.Party), first) || slices.Contains(strings.Fields(strings.ToLower(s.Author.Name)), first)
	})
}

// namedTopic returns a word such as "price", if the words name that topic and no other.
func namedTopic(words []prose.Word) string {
	topic := ""
	words = inPassing.Without(words)
	for i := range words {
		for _, word := range words[i:topicCues.MatchAt(words, i)] {
			found := bareTopics[word.Text]
			if found != "" && topic != "" && found != topic {
				return ""
			}
			topic = cmp.Or(topic, found)
		}
	}
	if topic == "delivery" && cue.HasMoney(cue.Figures(words, nil)) {
		return ""
	}
	return topic
}

// moneyTopic tells a sum that is to be paid from one that is quoted.
func moneyTopic(words []prose.Word, proposed bool) string {
	switch {
	case !cue.HasMoney(cue.Figures(words, nil)):
		return ""
	case paying.In(words):
		return "payment"
	case otherSums.In(words):
		return ""
	case proposed || charging.In(words):
		return "price"
	}
	return ""
}

// capitalised leaves a word such as "iPad" as it is.
func capitalised(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if text == "" || strings.ContainsFunc(first, unicode.IsUpper) {
		return text
	}
	letters := []rune(text)
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
