package letter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"t2l/internal/llm/fence"
	"t2l/internal/proof/grounding"
	"t2l/verify"
)

const instructions = `You put quotations from business email into reported speech, for a letter that a lawyer will sign.
For each item, write the clause that completes "The writer stated that ...", or "The writer agreed that ...".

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
func (l *Letter) reword(ctx context.Context, m *matter) {
	answer, err := m.Model.Complete(ctx, instructions, m.prompt(), json.RawMessage(answerSchema))
	if err != nil {
		l.notes = append(l.notes, fmt.Sprintf("The letter has the template’s wording, because the model failed: %v.", err))
		return
	}
	clauses, err := m.grounded(answer)
	if err != nil {
		l.notes = append(l.notes, fmt.Sprintf("The letter has the template’s wording, because the model’s was refused: %v.", err))
		return
	}
	for i, clause := range clauses {
		m.items[i].restated = clause
	}
	l.document, l.byModel = compose(m), true
}

// prompt holds the ticked rows and the proposals that they accept, and nothing else of the thread.
func (m *matter) prompt() string {
	var rows []string
	for _, e := range m.items {
		s := m.statement(e)
		rows = append(rows, "Item "+e.label, "words: "+e.Text)
		if e.Accepts != nil {
			rows = append(rows, "in answer to: "+e.Accepts.Text)
		}
		for _, row := range [...]string{
			labelled("date: ", dueDate(e.Due, m.weekday)),
			labelled(`for "I": `, strings.Join(s.Writer, " / ")),
			labelled(`for "we": `, strings.Join(s.Party, " / ")),
			labelled(`for "you": `, strings.Join(s.Reader, " / ")),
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

// grounded returns a clause for each item, which is empty where the model left the item as a quotation.
func (m *matter) grounded(answer json.RawMessage) ([]string, error) {
	var parsed struct {
		Items []struct {
			Item   int
			Clause string
		}
	}
	if err := json.Unmarshal(answer, &parsed); err != nil {
		return nil, errors.New("its answer is not a list of items")
	}
	clauses, seen := make([]string, len(m.items)), make([]bool, len(m.items))
	for _, given := range parsed.Items {
		i := given.Item - 1
		if i < 0 || i >= len(m.items) || seen[i] {
			return nil, fmt.Errorf("it adds or repeats item %d", given.Item)
		}
		seen[i], clauses[i] = true, strings.TrimPrefix(strings.TrimSuffix(oneLine(given.Clause), "."), "that ")
		if clauses[i] == "" {
			continue
		}
		if err := grounding.Restates(clauses[i], m.statement(m.items[i])); err != nil {
			return nil, fmt.Errorf("in item %d, %w", given.Item, err)
		}
	}
	if missing := slices.Index(seen, false); missing >= 0 {
		return nil, fmt.Errorf("it leaves out item %d", missing+1)
	}
	if strings.Join(clauses, "") == "" {
		return nil, errors.New("it rewords no item")
	}
	return clauses, nil
}

// statement tells the grounding check what an item says, and what the letter may call each side.
func (m *matter) statement(e entry) grounding.Statement {
	author := []verify.Person{e.Author}
	s := grounding.Statement{
		Source: grounding.Source{Text: oneLine(e.Text), Written: e.Written},
		Firm:   e.Status == "firm", Writer: each(author, name), Party: each(author, organisation),
	}
	if due, err := time.Parse(time.DateOnly, e.Due); err == nil && !e.DueSettled {
		s.Days = []time.Time{due}
	}
	if e.agreed() {
		s.Request = &grounding.Source{Text: oneLine(e.Accepts.Text), Written: e.Accepts.Written}
	}
	others := m.otherSide(e)
	if s.Reader = each(others, organisation); len(s.Reader) == 0 && len(others) > 0 {
		s.Reader = each(others[:1], name)
	}
	switch own := m.brief.Sender().Party; {
	case m.subjectName(e.Author) == "I":
		return s.In(grounding.Self)
	case !m.firstPerson || m.Memo:
		return s.In(grounding.Bystander)
	case e.Author.Party == own:
		return s.In(grounding.Colleague)
	case len(others) > 0 && others[0].Party == own:
		return s.In(grounding.Addressee)
	}
	return s.In(grounding.Bystander)
}

// otherSide returns the people whom an item calls "you", or nil unless they are of exactly one party.
func (m *matter) otherSide(e entry) []verify.Person {
	to, cc := m.brief.Recipients()
	people := slices.Concat([]verify.Person{m.brief.Sender()}, to, cc)
	for _, item := range m.items {
		if people = append(people, item.Author); item.Accepts != nil {
			people = append(people, item.Accepts.Author)
		}
	}
	people = slices.DeleteFunc(people, func(p verify.Person) bool { return p.Party == e.Author.Party })
	if slices.ContainsFunc(people, func(p verify.Person) bool { return p.Party != people[0].Party }) {
		return nil
	}
	return people
}
