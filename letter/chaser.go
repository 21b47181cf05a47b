package letter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/verify"
)

// daysToAnswer is how long a chaser allows, unless the options give a day.
const daysToAnswer = 7

// Chased is a term that a chaser asks after.
type Chased struct {
	verify.Term
	// DaysLate is 0 unless the chaser says that the term is overdue.
	DaysLate int
}

// Chase writes a letter that asks after what the other side still owes: the brief's terms that have the ids.
// It leaves out one that is nothing to wait for, such as a price, and returns no letter if that leaves none.
// Of the options' Wording it takes the salutation and the closing, and it asks no model.
func Chase(brief verify.Brief, ids []string, options Options) (*Letter, []Chased, error) {
	switch {
	case !brief.Valid():
		return nil, nil, errNoBrief
	case evidence.IsWithoutPrejudice(brief.Reservation()):
		return nil, nil, errors.New("a chaser is an open letter, and cannot quote mail that is without prejudice")
	}
	options.Memo, options.Ask = false, false
	o, err := newOutline(brief, options)
	if err != nil {
		return nil, nil, err
	}
	o.arrangeChaser(slices.DeleteFunc(brief.Terms(), func(t verify.Term) bool { return !slices.Contains(ids, t.ID) }))
	if len(o.items) == 0 {
		return nil, nil, nil
	}
	var chased []Chased
	for _, it := range o.items {
		chased = append(chased, Chased{it.Term, it.daysLate})
	}
	l, err := newLetter(o)
	return l, chased, err
}

// arrangeChaser puts what is overdue first, then what has passed a day that may no longer stand, and each part in the order in which it falls due.
func (o *outline) arrangeChaser(terms []verify.Term) {
	o.chases, o.year = true, o.Date.Year()
	overdue, slipped, awaited := section{title: evidence.OverdueTitle}, section{title: evidence.SlippedTitle}, section{title: evidence.AwaitedTitle}
	items := merged(terms, sharedOpening)
	slices.SortStableFunc(items, func(a, b *item) int { return cmp.Compare(cmp.Or(a.Due, "undated"), cmp.Or(b.Due, "undated")) })
	for _, it := range items {
		if o.hasDeadline(it) {
			it.daysLate = max(0, o.daysSince(it.Due))
		}
		switch {
		case it.daysLate > 0:
			overdue.items = append(overdue.items, it)
		case !o.hasDeadline(it) && !it.isAwaited():
		case o.lateness(it) != "" || it.Due != "" && o.daysSince(it.Due) > 0:
			slipped.items = append(slipped.items, it)
		default:
			awaited.items = append(awaited.items, it)
		}
	}
	o.sections = slices.DeleteFunc([]section{overdue, slipped, awaited}, func(s section) bool { return len(s.items) == 0 })
	if len(o.sections) == 1 {
		o.sections[0].title = ""
	}
	rest := slices.Concat(slipped.items, awaited.items)
	o.items = slices.Concat(overdue.items, rest)
	number(o.items)
	printEachOnce(o.items)
	o.headItems(o.chaserHeading)
	o.Wording.Opening = chaserOpening(len(overdue.items), len(rest))
	o.Wording.Invitation, o.ReplyBy = o.chaserRequest(overdue.items, rest), time.Time{}
}

// hasDeadline reports a day that the words fix outright for an act, and that nothing since has put in doubt.
// The user's own complaint does not put it in doubt, and nor does a change that the user refused.
func (o *outline) hasDeadline(it *item) bool {
	source := slices.IndexFunc(it.Steps, func(s verify.Step) bool { return s.Due == it.Due })
	if it.Due == "" || source < 0 || it.InDoubt && !it.Held {
		return false
	}
	for _, s := range it.steps[source:] {
		isTheirs := s.Author.Party != o.brief.Sender().Party
		if it.Disputed && !it.Held && (s.Kind == verify.StepLater || s.Kind == verify.StepObjection && isTheirs) {
			return false
		}
		words := prose.Words(s.Text)
		if !s.standsBeside() && s.Due == it.Due && !it.DueSettled && (!isOutright(s, words) || isOpenEnded(wordBeforeDay(s.Step, words))) {
			return false
		}
	}
	return !undatedTopics[strings.ToLower(it.topic())] || it.promisesAnAct()
}

// isOutright is false of a promise not to act, and of one that waits on a condition. A change may rule the old day out.
func isOutright(s *step, words []prose.Word) bool {
	rulesOut := slices.ContainsFunc(dates.FindIn(words, dates.Setting{Written: s.Written}), func(m dates.Mention) bool { return m.Aside })
	return !isConditional(words) && (!isNegative(words) || rulesOut && s.Due != "")
}

// promisesAnAct reports one deed that is to be done. A price is none, and nor is a lasting duty.
func (it *item) promisesAnAct() bool {
	acts := false
	for _, s := range it.steps {
		if s.standsBeside() {
			continue
		}
		words := prose.Words(s.Text)
		if !isOutright(s, words) || cue.IsLasting(words) {
			return false
		}
		acts = acts || action.In(standingTerm.Without(words))
	}
	return acts
}

// isAwaited reports an item without a deadline that is still worth asking after. One that
// goes with another deed ("within 14 days of delivery", "at no charge") is not.
func (it *item) isAwaited() bool {
	opening := it.opening()
	words := prose.Words(opening.Text)
	switch {
	case !it.promisesAnAct(), opening.Due != "" && isOpenEnded(wordBeforeDay(opening, words)):
		return false
	case opening.Due != "":
		return true
	}
	return !goesWithAnother.In(words) && moneyTopic(words, opening.Kind == verify.StepProposal) != "price" && namedTopic(words) != "price"
}

var goesWithAnother = english.Phrases("goes with another deed")

// isOpenEnded reports a word, such as "until", that makes a day no deadline.
func isOpenEnded(limit string) bool { return dayLimits[limit] && limit != "before" }

// chaserHeading leaves the day of an overdue item to the sentence that says how late it is.
func (o *outline) chaserHeading(it *item) []string {
	undated := *it
	if it.daysLate > 0 {
		undated.Due = ""
	}
	return o.headings(&undated)
}

func (o *outline) daysSince(due string) int {
	day, _ := time.Parse(time.DateOnly, due) // Package verify wrote it.
	return evidence.DaysBetween(day, o.Date)
}

// lateness counts from the first day too, unless the user agreed to the move. Of a day that
// later words put in doubt it says only that it was the first. It returns "" if no day has passed.
func (o *outline) lateness(it *item) string {
	past := func(due, which string) string {
		day, _ := time.Parse(time.DateOnly, due)
		return fmt.Sprintf("%s past the %s, %s", days(o.daysSince(due)), which, o.shortDay(day, o.year))
	}
	first := ""
	for _, s := range it.Steps {
		if s.Kind == verify.StepStatement || s.Kind == verify.StepAcceptance {
			first = cmp.Or(first, s.Due)
		}
	}
	slipped := first != "" && o.daysSince(first) > 0 && (first < it.Due && !it.isPlainlyAgreed() || it.InDoubt)
	switch {
	case it.daysLate > 0 && (it.Held && len(it.Steps) > 1 || it.DueSettled):
		return "It is now " + days(it.daysLate) + " overdue."
	case it.daysLate > 0 && slipped:
		return "It is now " + past(first, "date first given") + ", and " + past(it.Due, "latest") + "."
	case it.daysLate > 0:
		return "It is now " + past(it.Due, "date given") + "."
	case slipped:
		return "It is now " + past(first, "date first given") + "."
	}
	return ""
}

func days(n int) string {
	if n == 1 {
		return "1 day"
	}
	return fmt.Sprint(n, " days")
}

// chaserOpening rests on the user's records, since a thing can be done without an email.
func chaserOpening(overdue, awaited int) string {
	switch {
	case overdue == 1 && awaited == 0:
		return "I am writing about the following, which by my records is now overdue."
	case overdue == 0:
		return "I am writing to follow up what is still outstanding from our emails."
	case awaited == 0:
		return "I am writing about the following, which by my records are now overdue."
	}
	return "I am writing about the following, which by my records are still outstanding."
}

// chaserRequest asks for a day where there is none ahead, and otherwise whether the day stands.
func (o *outline) chaserRequest(overdue, awaited []*item) string {
	var undated, dated []string
	for _, it := range slices.Concat(overdue, awaited) {
		if it.daysLate == 0 && o.hasDeadline(it) {
			dated = append(dated, it.number)
		} else {
			undated = append(undated, it.number)
		}
	}
	name := func(numbers []string) string {
		switch {
		case len(o.items) == 1:
			return "this"
		case len(numbers) == len(o.items):
			return "these"
		}
		return itemList(numbers)
	}
	var asks []string
	if len(undated) > 0 {
		asks = append(asks, "when to expect "+name(undated))
	}
	if len(dated) == 1 {
		asks = append(asks, "whether "+name(dated)+" is on schedule")
	} else if len(dated) > 1 {
		asks = append(asks, "whether "+name(dated)+" are on schedule")
	}
	by := cmp.Or(o.ReplyBy, weekdayFrom(o.Date.AddDate(0, 0, daysToAnswer)))
	return "Please let me know by " + o.shortDay(by, o.year) + " " + strings.Join(asks, ", and ") +
		". If anything here is wrong, or has been dealt with already, please tell me."
}

func weekdayFrom(day time.Time) time.Time {
	for day.Weekday() == time.Saturday || day.Weekday() == time.Sunday {
		day = day.AddDate(0, 0, 1)
	}
	return day
}
