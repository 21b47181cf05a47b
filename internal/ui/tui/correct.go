package tui

import (
	"slices"
	"strconv"
	"strings"

	"t2l/candidate"
	"t2l/internal/review"
	"t2l/internal/ui/display"
)

// cures say which keys mend each of verify's faults.
var cures = map[string]string{
	"unsettled":      "Tab goes to that row.",
	"undecided":      "On that row, space ticks it and x leaves it out.",
	"nothing-ticked": "Space ticks a row, and N declares that nothing was agreed.",
	"no-rows":        "The key a adds a row, and N declares that nothing was agreed.",
	"only-history":   "The key h trusts quoted history, and space ticks any row.",
	"nothing-seen":   "K keeps a row in anyway, and t changes the recipients.",
	"superseded":     "L undoes the link, and H holds them to it anyway.",
	"no-sender":      "The key f chooses whom you write as.",
	"bad-recipient":  "The key t changes the recipients.",
	"unknown-party":  "P chooses the other side.",
}

// explain puts an error into the screen's own terms.
func (s openThread) explain(err error) string {
	return strings.TrimSpace(s.view.Explain(err.Error()) + " " + cures[review.FaultCode(err)])
}

// answerKeys number the answers to a row's question.
func (s *session) answerKeys(e entry) []binding {
	if e.question == nil {
		return nil
	}
	var bindings []binding
	for i, answer := range e.question.Answers {
		bindings = append(bindings, binding{keys: strconv.Itoa(i + 1), help: "Answer the question: " + answer.Text, do: func() {
			switch a := answer.Action; {
			case a.Kind == review.Replace && a.Value == "":
				s.chooseReplacement(*e.row)
			case a.Kind == review.Answers && a.Value == "":
				s.chooseAccepted(*e.row)
			default:
				s.correct(a, "")
			}
		}})
	}
	return bindings
}

func (s *session) correctionKeys(e entry) []binding {
	var row review.Row
	if e.isRow() {
		row = *e.row
	}
	superseded := row.Status == candidate.Superseded
	return []binding{
		{keys: "L", hint: textIf(superseded || row.Accepts != "", "unlink"), help: "Undo a row's link to what replaced it, or to what it accepts",
			do: s.onRow(e, func(row review.Row) {
				s.correct(review.Action{Kind: review.Unlink, Row: row.ID}, "The link is undone.")
			})},
		{keys: "s", help: "Point a row at the later words that supersede it", do: s.onRow(e, s.chooseReplacement)},
		{keys: "A", help: "Say what a yes accepts", do: s.onRow(e, s.chooseAccepted)},
		{keys: "H", hint: textIf(superseded && !row.Unsettled && !row.Held, "hold them to it"), help: "Hold a party to an earlier promise, or stop", do: s.onRow(e, func(row review.Row) {
			s.flip(review.Action{Kind: review.Hold, Row: row.ID, Off: row.HoldSettled}, "The letter and the list keep to this promise.", "You no longer hold them to it.")()
		})},
		{keys: "O", hint: textIf(len(row.Remarks) > 0, "not about this"), help: "Take an objection or later words away from a row, or put them back", do: s.onRow(e, s.chooseRemark)},
		{keys: "l", hint: textIf(row.Ticked, "heading"), help: "Give a row's item its heading in the letter", do: s.onRow(e, s.chooseLabel)},
	}
}

// correct makes a decision on a row, and says how the row then stands.
func (s *session) correct(a review.Action, said string) {
	s.decide(a, func() {
		row, _ := s.view.Row(a.Row)
		s.confirm(strings.TrimSpace(said + " " + s.tickState(row)))
	})
}

// chooseRemark offers a row's remarks, and after them all that have been taken away in this thread.
func (s *session) chooseRemark(row review.Row) {
	var words []review.Words
	for _, remark := range row.Remarks {
		words = append(words, remark.Words)
	}
	words = append(words, s.view.TakenAway...)
	if len(words) == 0 {
		s.tell("No objection or later words stand beside this row.")
		return
	}
	s.push(&chooser{
		session: s, heading: "Which words bear on nothing?", text: "Those that you choose are left out of the letter and the list.", list: list{count: len(words)},
		draw: func(i, width int) line {
			return line{plain(pad(textIf(i >= len(row.Remarks), "Put back: ")+quoted(words[i].Quote), width))}
		},
		describe: func(i, width int) []line { return wrap(width, plain(quoted(words[i].Quote)+" ("+words[i].From+")")) },
		choose: func(i int) {
			s.flip(review.Action{Kind: review.Unlink, Row: words[i].ID, Off: i >= len(row.Remarks)}, "Those words are taken away.", "Those words are put back.")()
		},
	})
}

func (s *session) chooseLabel(row review.Row) {
	s.push(&prompt{
		session: s, heading: "What is the heading of " + strings.ToLower(rowName(row)) + "?", field: field{row.Label},
		text: quoted(row.Shown()) + "\n\nWrite a few words, or nothing to go back to the letter's own heading.",
		submit: func(label string) {
			s.decide(review.Action{Kind: review.Label, Row: row.ID, Value: label}, func() {
				s.back()
				s.confirm("The heading is saved.")
			})
		},
	})
}

// chooseReplacement opens the thread, since any later words may be the replacement.
func (s *session) chooseReplacement(row review.Row) {
	from := row
	if i := slices.IndexFunc(s.view.Rows, func(r review.Row) bool { return r.Place.Turn > row.Place.Turn && r.From == row.From }); i >= 0 {
		from = s.view.Rows[i]
	}
	mail := newMailScreen(s, entry{row: &from})
	mail.replacing = &row
	s.push(mail)
}

// chooseAccepted adds one of the earlier rows to those that a yes accepts, or takes it away.
func (s *session) chooseAccepted(yes review.Row) {
	earlier := slices.DeleteFunc(slices.Clone(s.view.Rows[:yes.Number-1]), func(r review.Row) bool { return r.From == yes.From })
	if len(earlier) == 0 {
		s.tell("There is no earlier row of the other side's. Add the proposal with a first.")
		return
	}
	accepted := yes.AcceptedIDs()
	c := &chooser{
		session: s, heading: "What does " + strings.ToLower(rowName(yes)) + " accept?", list: list{count: len(earlier), cursor: len(earlier) - 1},
		text: cited(yes) + "\nChoose a row to add it, or one marked ✓ to take it away.",
		draw: func(i, width int) line {
			return append(line{{pad(textIf(slices.Contains(accepted, earlier[i].ID), "✓"), 2), display.Green}}, s.rowLine(earlier[i], width-2)...)
		},
		describe: func(i, width int) []line { return wrap(width, plain(cited(earlier[i]))) },
	}
	c.choose = func(i int) {
		ids := slices.DeleteFunc(slices.Clone(accepted), func(id string) bool { return id == earlier[i].ID })
		if len(ids) == len(accepted) {
			ids = append(ids, earlier[i].ID)
		}
		action := review.Action{Kind: review.Answers, Row: yes.ID, Value: strings.Join(ids, ",")}
		if len(ids) == 0 {
			action.Kind = review.Unlink
		}
		s.correct(action, "It accepts "+display.Count(len(ids), "row")+".")
	}
	s.push(c)
}
