package letter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"t2l/internal/lang/prose"
	"t2l/internal/llm/fence"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/grounding"
	"t2l/verify"
)

const instructions = `You put quotations from business email into reported speech, for a letter that a lawyer will sign.
For each item, write the clause that completes "The writer wrote that ...", or "The writer agreed that ...".

- Keep the quoted words, in their order. Keep every figure, condition, limit and "not". Add nothing, and use no synonyms.
- Replace "I", "we" and "you" with one of the forms that the item lists for each.
- Replace "Friday", "tomorrow" and the like with the item's date, if it gives one.
- Leave out a courtesy at the start or end, such as "Thanks" or "As promised".
- If the words are a bare yes to a request ("Could you send the plans?"), report what was asked as what the writer will do.
- If an item cannot be reported well under these rules, give an empty clause, and the letter will only quote it.

Example: "Good news, we'll ship your pumps on Friday." gives "Calder Pumps will ship our pumps on Friday 6 March 2026".
Give every item exactly once, with no quote marks and no full stop.
` + fence.Rule

const answerSchema = `{"type":"object","additionalProperties":false,"required":["items"],"properties":{"items":{"type":"array","items":` +
	`{"type":"object","additionalProperties":false,"required":["item","clause"],"properties":{"item":{"type":"integer"},"clause":{"type":"string"}}}}}}`

// reword replaces the template's wording with the model's, if all of that is grounded.
func (l *Letter) reword(ctx context.Context, o *outline) {
	steps := o.restatable()
	if len(steps) == 0 {
		return
	}
	answer, err := o.Model.Complete(ctx, instructions, o.prompt(steps), json.RawMessage(answerSchema))
	if err != nil {
		l.notes = append(l.notes, fmt.Sprintf("The letter has the template’s wording, because the model failed: %v.", err))
		return
	}
	clauses, err := o.grounded(steps, answer)
	if err != nil {
		l.notes = append(l.notes, fmt.Sprintf("The letter has the template’s wording, because the model’s was refused: %v.", err))
		return
	}
	for s, clause := range clauses {
		s.restated = clause
	}
	l.document, l.byModel = compose(o), true
}

// restatable returns the last step of each item that ends in a ticked row. A contested item, a list entry or a table is only quoted.
func (o *outline) restatable() []*step {
	var steps []*step
	for _, it := range o.items {
		last := it.steps[len(it.steps)-1]
		_, ticked := o.rows[last.Row]
		isPlain := last.Kind == verify.StepStatement || last.Kind == verify.StepChange ||
			it.isPlainlyAgreed() && it.yesVerb(len(it.steps)-1) != "answered"
		if ticked && isPlain && !strings.Contains(it.opening().Text+last.Text, prose.Omission) && last.printedAt == nil && !it.quotesAFile() && !it.Held && !it.Disputed {
			steps = append(steps, last)
		}
	}
	return steps
}

// answered returns the words that a step says yes to, or nil.
func (s *step) answered() *step {
	if s.Kind != verify.StepAcceptance {
		return nil
	}
	return s.item.steps[len(s.item.steps)-2]
}

// prompt holds the ticked rows and the proposals that they accept, and nothing else of the thread.
func (o *outline) prompt(steps []*step) string {
	var rows []string
	for _, s := range steps {
		statement := o.statement(s)
		rows = append(rows, "Item "+s.item.number, "words: "+s.Text)
		if proposal := s.answered(); proposal != nil {
			rows = append(rows, "in answer to: "+proposal.Text)
		}
		for _, row := range [...]string{
			labelled("date: ", dueDate(s.item.Due, o.weekday)),
			labelled(`for "I": `, strings.Join(statement.Writer, " / ")),
			labelled(`for "we": `, strings.Join(statement.Party, " / ")),
			labelled(`for "you": `, strings.Join(statement.Reader, " / ")),
		} {
			if row != "" {
				rows = append(rows, row)
			}
		}
	}
	for i, row := range rows {
		rows[i] = fence.Line(row)
	}
	return fence.Wrap(rows)
}

// grounded returns a clause for each step that the model did not leave as a quotation.
func (o *outline) grounded(steps []*step, answer json.RawMessage) (map[*step]string, error) {
	var parsed struct {
		Items []struct {
			Item   int
			Clause string
		}
	}
	if err := json.Unmarshal(answer, &parsed); err != nil {
		return nil, errors.New("its answer is not a list of items")
	}
	waiting, clauses := map[string]*step{}, map[*step]string{}
	for _, s := range steps {
		waiting[s.item.number] = s
	}
	for _, given := range parsed.Items {
		s := waiting[strconv.Itoa(given.Item)]
		if s == nil {
			return nil, fmt.Errorf("it adds or repeats item %d", given.Item)
		}
		delete(waiting, s.item.number)
		clause := strings.TrimPrefix(strings.TrimSuffix(evidence.WithoutQuoteMarks(oneLine(given.Clause)), "."), "that ")
		if clause == "" {
			continue
		}
		if err := grounding.Restates(clause, o.statement(s)); err != nil {
			return nil, fmt.Errorf("in item %d, %w", given.Item, err)
		}
		clauses[s] = clause
	}
	for _, s := range steps {
		if waiting[s.item.number] != nil {
			return nil, fmt.Errorf("it leaves out item %s", s.item.number)
		}
	}
	if len(clauses) == 0 {
		return nil, errors.New("it rewords no item")
	}
	return clauses, nil
}

// statement tells the grounding check what a step says, and what the letter may call each side.
func (o *outline) statement(s *step) grounding.Statement {
	author := []verify.Person{s.Author}
	statement := grounding.Statement{
		Source: grounding.Source{Text: oneLine(s.Text), Written: s.Written},
		Firm:   o.rows[s.Row].Status == "firm", Party: each(author, organisation),
	}
	if due, err := time.Parse(time.DateOnly, s.Due); err == nil && !s.DueSettled && s.Due == s.item.Due {
		statement.Days = []time.Time{due}
	}
	if proposal := s.answered(); proposal != nil {
		statement.Request = &grounding.Source{Text: oneLine(proposal.Text), Written: proposal.Written}
	}
	others := o.otherSide(s)
	statement.Reader = each(others, organisation)
	if len(statement.Reader) == 0 && len(others) > 0 {
		statement.Reader = []string{strings.ToLower(o.subject(others[0]))}
		if o.subject(others[0]) == name(others[0]) {
			statement.Reader = each(others[:1], name)
		}
	}
	switch o.subject(s.Author) {
	case "I":
		return statement.In(grounding.Self)
	case "you":
		if o.userSigns {
			return statement.In(grounding.Correspondent)
		}
		statement.Writer = []string{"you"}
		return statement
	}
	statement.Writer = each(author, name)
	switch own := o.me.Party; {
	case own == "":
		return statement.In(grounding.Bystander)
	case s.Author.Party == own:
		return statement.In(grounding.Colleague)
	case len(others) > 0 && others[0].Party == own:
		return statement.In(grounding.Addressee)
	}
	return statement.In(grounding.Bystander)
}

// otherSide returns the people whom a step calls "you", or nil unless they are of exactly one party.
func (o *outline) otherSide(s *step) []verify.Person {
	to, cc := o.brief.Recipients()
	people := slices.Concat([]verify.Person{o.brief.Sender()}, to, cc)
	for _, other := range s.item.steps {
		people = append(people, other.Author)
	}
	people = slices.DeleteFunc(people, func(p verify.Person) bool { return p.Party == s.Author.Party })
	if slices.ContainsFunc(people, func(p verify.Person) bool { return p.Party != people[0].Party }) {
		return nil
	}
	return people
}
