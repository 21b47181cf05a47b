package tui

import (
	"slices"
	"strconv"
	"strings"

	"t2l/internal/review"
	"t2l/internal/ui/display"
	"t2l/verify"
)

const moreDetail = "… i shows the rest"

func (s openThread) isHeldBack(row review.Row) bool {
	return slices.Contains(s.preview.HeldBack, row.ID)
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (s openThread) caption(e entry) string {
	if e.remark != nil {
		return capitalised(e.remark.kind)
	}
	row := *e.row
	return dotted(rowName(row), string(row.Status), textIf(row.Due != "", dueDay(row, "due Mon 2 Jan 2006")+textIf(row.DueSettled, ", as you settled")), textIf(row.Added, "added"))
}

// detail shares the room between an entry's facts and its message. The quote comes before either's rest.
func (s openThread) detail(e entry, width, height int) []line {
	facts := s.facts(e, width)
	if e.row == nil {
		return shortened(facts, height, moreDetail)
	}
	heading, text := s.message(*e.row, width)
	first, last := extent(text, selected)
	forFacts := max(height-len(heading)-(last-first+1), min(2, height-2), 0)
	facts = shortened(facts, forFacts, moreDetail)
	if height-len(facts) <= len(heading) {
		heading = nil
	}
	room := height - len(facts) - len(heading)
	top := clamp(first-max(room-(last-first+1), 0)/2, 0, len(text)-room)
	excerpt := window(text, top, room)
	if last >= top+room {
		excerpt = shortened(text[top:], room, moreDetail)
	}
	if e.remark != nil {
		return slices.Concat(facts, heading, excerpt)
	}
	return slices.Concat(heading, excerpt, facts)
}

// message returns the one that holds a row, with its quote marked.
func (s openThread) message(row review.Row, width int) (heading, text []line) {
	turn := s.view.Thread.Turns()[row.Place.Turn]
	return turnHeading(turn, width), turnText(turn, []mark{{row.Place, selected}}, width)
}

func (s *session) showAll(e entry) {
	if e.id == "" {
		return
	}
	s.push(&pager{session: s, heading: s.caption(e), content: func(width int) []line {
		lines := s.facts(e, width)
		if e.row == nil {
			return lines
		}
		if d := e.row.Decision; d != nil {
			lines = append(lines, fact("Decided", display.Dim, "by "+d.By+" on "+moment(d.At.Local()), width)...)
		}
		heading, text := s.message(*e.row, width)
		return slices.Concat(lines, fact("Id", display.Dim, e.row.ID, width), []line{nil}, heading, text)
	}})
}

func fact(label string, style display.Style, text string, width int) []line {
	return hanging(span{pad(label, 10), style}, width, plain(text))
}

// facts says what a reviewer must know besides an entry's own words, the gravest first.
func (s openThread) facts(e entry, width int) []line {
	var lines []line
	if e.remark != nil {
		lines = wrap(width, plain(e.remark.text))
	}
	if e.row == nil {
		return lines
	}
	row := *e.row
	add := func(label string, style display.Style, text string) {
		lines = append(lines, fact(label, style, text, width)...)
	}
	if q := s.view.QuestionAbout(row.ID); q != nil {
		add("Question", display.Yellow, q.Text+textIf(row.Unsettled, " No letter is written until you say."))
		var answers []span
		for i, answer := range q.Answers {
			answers = append(answers, span{strconv.Itoa(i + 1), display.Bold}, plain(" "+answer.Text+"  "))
		}
		lines = append(lines, hanging(plain(pad("", 10)), width, answers...)...)
	}
	for _, remark := range row.Remarks {
		add(capitalised(string(remark.Kind)), display.Yellow, quoted(remark.Quote)+" ("+remark.From+")")
	}
	if row.Held {
		add("Held", display.Yellow, "The letter and the list keep to this promise, with the later words beside it.")
	}
	if s.isHeldBack(row) {
		add("Held back", display.Yellow, "A recipient of the letter never got this message.")
	}
	for _, flag := range row.Flags {
		add("Doubt", display.Yellow, s.view.Explain(flag))
	}
	if row.QuotedBy != "" {
		add("Source", display.Yellow, "Known only as quoted by "+row.QuotedBy+".")
	}
	for _, id := range row.AcceptedIDs() {
		proposal, _ := s.view.Row(id)
		add(capitalised(row.Relation(id)), display.Dim, cited(proposal))
	}
	lines = append(lines, s.chain(row, width)...)
	if row.SetAside == verify.Minor {
		add("Set aside", display.Dim, "An errand, which no letter needs. Space puts it in.")
	}
	if later := row.SeemsDone; later != nil {
		add("Done?", display.Dim, later.From+" wrote later: "+quoted(later.Quote))
	}
	if row.Answer != "" {
		add("Reply", display.Dim, "This item of your letter was "+row.Answer+".")
	}
	if row.Label != "" {
		add("Heading", display.Dim, row.Label)
	}
	if row.Done != nil {
		add("Done", display.Dim, "This is marked as carried out, so it stays out of the letter.")
	}
	return lines
}

func cited(row review.Row) string {
	return quoted(row.Shown()) + " (" + dotted(strings.ToLower(rowName(row)), author(row), dueDay(row, "due 2 Jan")) + ")"
}

// chain shows the words that a row changed and those that changed it, under the dates that they moved through.
func (s openThread) chain(row review.Row, width int) []line {
	var (
		lines []line
		dates []string
	)
	add := func(label, text string) { lines = append(lines, fact(label, display.Dim, text, width)...) }
	if row.Withdrawn != nil {
		add("Withdrawn", quoted(row.Withdrawn.Quote))
	}
	if next, ok := s.view.Row(row.ReplacedBy); ok && !slices.Contains(row.Chain, next.ID) {
		add("Later", cited(next))
	}
	for _, id := range row.Chain {
		step, _ := s.view.Row(id)
		switch {
		case step.Number < row.Number:
			add("Was", cited(step))
		case step.Number > row.Number && step.ReplacedBy != "":
			add("Then", cited(step))
		case step.Number > row.Number:
			add("Now", cited(step))
		}
		if step.Due != "" {
			dates = append(dates, dueDay(step, "2 Jan"))
		}
	}
	dates = slices.Compact(dates)
	if len(dates) > 1 {
		return append(fact("Moved", display.Yellow, strings.Join(dates, " → "), width), lines...)
	}
	return lines
}
