package extract

import (
	"regexp"
	"slices"
	"strings"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

var (
	minuteHeadings = english.Set("headings of minutes")
	ownerHeadings  = english.Set("headings over whoever is to act")
	notMinuteVerbs = english.Set("not the verb of a minute")
)

const (
	minuteLabel = `^(?:(?i:action|ap|ai)(?: ?#?\d+)? ?[-–:] ?|\d+\.\d+ )?`
	minuteOwner = `(?P<who>\p{Lu}[\pL.]*(?:(?: | ?[/&+,] ?| and )\p{Lu}[\pL.]*){0,3})`
)

// minuteForms are "TR to issue drawings", "TR – issue drawings" and "Issue drawings (TR, Friday)".
var minuteForms = []*regexp.Regexp{
	regexp.MustCompile(minuteLabel + minuteOwner + `(?: \(\pL[\pL ]*\))?:? to (?P<what>\p{Ll}.*)$`),
	regexp.MustCompile(minuteLabel + `[\[(]?` + minuteOwner + `(?: ?:| [-–—]|[\])]) (?P<what>\pL+ .*)$`),
	regexp.MustCompile(minuteLabel + `(?P<what>\pL+ .*?) (?:[-–—] |[(\[])(?i:action:? |owner:? )?` + minuteOwner + `(?:(?:,| [-–—]) (?P<when>[^)\]]*))?[)\]]?\.?$`),
}

// minutesIn returns the action of each sentence that puts one down for somebody.
func minutesIn(m *thread.Message, text string, layout prose.Layout) map[prose.Span]string {
	const longest = 300
	minutes := map[prose.Span]string{}
	headed := isMinutesHeading(m.Subject)
	for _, span := range layout.Sentences {
		entry, isEntry := layout.EntryAt(span.Start)
		if isEntry {
			if action := actionInRow(entry, text); action != "" {
				minutes[span] = action
			}
			continue
		}
		if span.End-span.Start > longest {
			continue
		}
		sentence := prose.Collapse(span.Of(text))
		if action := actionIn(sentence, m, headed); action != "" {
			minutes[span] = action
		} else if len(sentence) < 40 || strings.HasSuffix(sentence, ":") {
			headed = headed || isMinutesHeading(sentence)
		}
	}
	return minutes
}

func isMinutesHeading(text string) bool {
	return slices.ContainsFunc(prose.Words(text), func(w prose.Word) bool { return minuteHeadings[w.Text] })
}

var finiteWords = english.Phrases("not in a minute")

// actionIn needs the owner to be somebody in the mail. Under a heading such as "Actions", any initials will do.
func actionIn(sentence string, m *thread.Message, headed bool) string {
	for i, form := range minuteForms {
		if i == 0 && !strings.Contains(sentence, " to ") || i > 0 && !headed {
			continue
		}
		match := form.FindStringSubmatch(sentence)
		if match == nil {
			continue
		}
		who, what := match[form.SubexpIndex("who")], strings.TrimRight(match[form.SubexpIndex("what")], ".")
		if when := form.SubexpIndex("when"); when > 0 {
			what += " " + match[when]
		}
		words := prose.Words(what)
		isInitials := headed && len(who) <= 7 && len(who) > 1 && who == strings.ToUpper(who)
		if (isInitials || namesSomebody(who, m)) && !notMinuteVerbs[words[0].Text] && !finiteWords.In(words[:min(len(words), 4)]) {
			return strings.TrimSpace(strings.ToLower(words[0].Of(what)) + what[words[0].End:])
		}
	}
	return ""
}

// namesSomebody reports the initials, name or firm of somebody who wrote or got the message.
func namesSomebody(who string, m *thread.Message) bool {
	const mostPeople = 50
	first := prose.Words(strings.ReplaceAll(who, ".", ""))[0].Text
	people := party.Everyone(m)
	return slices.ContainsFunc(people[:min(len(people), mostPeople)], func(person thread.Address) bool {
		names, initials := strings.Fields(strings.ToLower(person.Name)), ""
		for _, name := range names {
			initials += name[:1]
		}
		return len(first) > 1 && first == initials || slices.Contains(names, strings.ToLower(first)) || party.NamedBy(person, first)
	})
}

// actionInRow returns a table's row less its owner, if the table has a column for one.
func actionInRow(row prose.Entry, text string) string {
	owner := slices.IndexFunc(row.Headings, func(heading prose.Span) bool {
		return slices.ContainsFunc(prose.Words(heading.Of(text)), func(w prose.Word) bool { return ownerHeadings[w.Text] })
	})
	if owner < 0 || owner >= len(row.Cells) {
		return ""
	}
	return strings.Join(slices.Delete(prose.Texts(text, row.Cells), owner, owner+1), " ")
}
