package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	"t2l/internal/party"
	"t2l/internal/review"
	"t2l/internal/ui/display"
	"t2l/mailbox/thread"
	"t2l/verify"
)

func (s *session) kind() string { return review.Version{Form: s.Form}.Kind() }

// letterKeys work wherever the rows or the letter are in sight.
func (s *session) letterKeys() []binding {
	_, previewing := s.top().(*previewScreen)
	other := review.Version{Form: review.Form{Memo: !s.Form.Memo}}.Kind()
	preview := binding{keys: "p", hint: "preview", usual: true, help: "Preview the letter", do: s.asSomebody(s.showPreview)}
	if previewing {
		preview = binding{keys: "p", do: s.back}
	}
	return []binding{
		preview,
		{keys: "w", hint: "write", usual: true, help: "Write it to " + s.files.names(), do: s.asSomebody(func() { s.write(false) })},
		{keys: "W", hint: textIf(previewing && s.reviews.Model() != "", "model's wording"), help: "Write it in the model's wording; this sends it the ticked rows",
			do: s.asSomebody(func() { s.write(true) })},
		{keys: "D", hint: textIf(previewing && len(s.Accounts) > 0, "save to Drafts"), help: "Save the reply, with the letter attached, to Drafts", do: s.asSomebody(s.saveDraft)},
		{keys: "m", hint: textIf(previewing, other), help: "Switch between letter and memo", do: func() {
			s.Form.Memo = !s.Form.Memo
			s.redraft("It is now a " + other + ".")
		}},
		{keys: "o", hint: textIf(previewing, "open points"), help: "Add or remove a section on the points still open", do: func() {
			s.Form.OpenPoints = !s.Form.OpenPoints
			s.redraft("Open points are " + textIf(!s.Form.OpenPoints, "not ") + "listed.")
		}},
		{keys: "S", hint: textIf(previewing, "schedule"), help: "Add or remove the schedule of quotations", do: func() {
			s.Form.Schedule = !s.Form.Schedule
			s.redraft("The schedule is " + textIf(!s.Form.Schedule, "not ") + "added.")
		}},
		{keys: "b", hint: textIf(previewing, "reply by"), help: "Set the day by which corrections are asked for", do: s.chooseReplyBy},
		{keys: "P", hint: textIf(len(s.view.Parties) > 1, "party"), help: "Choose the other side, where there are several", do: s.asSomebody(s.chooseParty)},
		{keys: "f", hint: textIf(previewing && s.view.MayChooseMe, "from"), help: "Choose whom to write as, if your address is not known", do: func() { s.chooseMe(nil) }},
		{keys: "t", hint: textIf(previewing, "to"), help: "Address it to others", do: s.chooseRecipients},
		{keys: "F", hint: textIf(previewing, "file"), help: "Choose another file, or format, for it", do: func() { s.rename(letterFile, nil) }},
	}
}

func (s *session) redraft(said string) {
	s.start(job{label: "Drafting", then: func() { s.confirm(said) }, work: unchanged(s.view)})
}

// unchanged is the work of a job that only drafts the letter again.
func unchanged(v *review.View) func(context.Context) (*review.View, error) {
	return func(context.Context) (*review.View, error) { return v, nil }
}

// asSomebody asks who the user is before an action that needs to know.
func (s *session) asSomebody(action func()) func() {
	return func() {
		if s.view.Sender != "" {
			action()
		} else {
			s.chooseMe(action)
		}
	}
}

func (s *session) isMe(a thread.Address) bool { return a.Email == s.view.Sender }

func (s *session) chooseMe(then func()) {
	people := party.Correspondents(s.view.Thread)
	if !s.view.MayChooseMe || len(people) == 0 {
		s.tell("Your address comes from --me or the settings.")
		return
	}
	s.typedAhead = nil
	s.push(&chooser{
		session: s, heading: "Whom do you write as?",
		text: "The letter is from this person, and goes to the other side. With --me or T2L_ME you are not asked.",
		list: list{count: len(people), cursor: max(slices.IndexFunc(people, s.isMe), 0)},
		draw: func(i, width int) line { return line{plain(pad(person(people[i]), width))} },
		choose: func(i int) {
			s.decide(review.Action{Kind: review.WriteAs, Value: people[i].Email}, func() {
				s.confirm("You write as " + person(people[i]) + ".")
				if then != nil {
					then()
				}
			})
		},
	})
}

func (s *session) chooseParty() {
	parties := s.view.Parties
	if len(parties) < 2 {
		s.tell("There is no other party with whom terms were made. The key t addresses it to anybody.")
		return
	}
	s.push(&chooser{
		session: s, heading: "Which party do you write to?", text: "Each party gets a letter of its own, with only what it has seen.", list: list{count: len(parties)},
		draw: func(i, width int) line { return line{plain(pad(dotted(parties[i].Name, parties[i].Key), width))} },
		choose: func(i int) {
			s.Form.Party, s.Form.To = parties[i].Key, nil
			s.redraft("It goes to " + parties[i].Name + ".")
		},
	})
}

func (s *session) chooseReplyBy() {
	s.push(&prompt{
		session: s, heading: "By when should they send corrections?", field: field{s.Form.ReplyBy}, text: "Write the date as YYYY-MM-DD, or nothing to name no day.",
		submit: func(day string) {
			if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
				s.tell(quoted(day) + " is not a date. Write it as YYYY-MM-DD.")
				return
			}
			s.back()
			s.Form.ReplyBy = day
			s.redraft("The letter asks for corrections" + textIf(day != "", " by "+day) + ".")
		},
	})
}

func (s *session) chooseRecipients() {
	s.push(&prompt{
		session: s, heading: "Whom does it go to?", field: field{strings.Join(s.Form.To, ", ")},
		text: "Separate addresses with commas. With none, it goes to the party with whom the terms were made.",
		submit: func(addresses string) {
			s.back()
			s.Form.To = nil
			if addresses == "" {
				s.redraft("It goes to the other side.")
				return
			}
			s.Form.To = []string{addresses}
			s.redraft("It is addressed to " + addresses + ".")
		},
	})
}

// previewScreen shows the letter as w would write it.
type previewScreen struct {
	pager
	shown openThread
}

func (s *session) showPreview() {
	p := &previewScreen{pager: pager{session: s}}
	p.content = p.letterLines
	s.push(p)
}

func (p *previewScreen) title() string {
	return "Preview of the " + p.kind() + " · w writes " + p.files.names()
}

func (p *previewScreen) body(width, height int) []line {
	if p.shown.view != p.view || p.shown.preview.Draft != p.preview.Draft || p.preview.Draft == nil {
		p.shown, p.laidFor = p.openThread, 0
	}
	return p.pager.body(width, height)
}

func (p *previewScreen) bindings() []binding {
	return slices.Concat(p.scrollKeys(), p.letterKeys(), []binding{p.helpKey(), p.backKey()})
}

func (p *previewScreen) letterLines(width int) []line {
	page, err := p.preview.Page(p.ctx, p.reviews)
	var lines []line
	for _, warning := range p.preview.Warnings {
		lines = append(lines, fact("Warning", display.Yellow, p.view.Explain(warning), width)...)
	}
	if err != nil {
		return append(fact("No "+p.kind(), display.Red, p.explain(err), width), lines...)
	}
	to, cc := p.preview.Draft.Brief.Recipients()
	lines = append(lines, fact("From", display.Dim, addresses(p.preview.Draft.Brief.Sender()), width)...)
	lines = append(lines, fact("To", display.Dim, addresses(to...), width)...)
	if len(cc) > 0 {
		lines = append(lines, fact("Cc", display.Dim, addresses(cc...), width)...)
	}
	return slices.Concat(lines, []line{rule(width, "")}, pageLines(page, width))
}

func addresses(people ...verify.Person) string {
	var list []string
	for _, p := range people {
		list = append(list, thread.Address{Name: p.Name, Email: p.Email}.String())
	}
	return strings.Join(list, ", ")
}
