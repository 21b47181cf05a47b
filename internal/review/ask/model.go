package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"t2l/internal/llm"
	"t2l/internal/llm/fence"
	"t2l/internal/review/commitments"
)

const instructions = `You answer a question about business email from numbered rows. A row is a sender's own words, with its status.
Reply with one action:

- "search": look for other rows. Put a few keywords in "query", such as other words for what is asked.
- "thread": see every row of the threads of the rows in "rows".
- "answer": put the numbers of the rows that answer the question in "rows", and one sentence in "answer".
- "none": the mail does not answer the question.

In an answer, keep to the quoted words and to the names of their writers. Keep every figure, date, condition, hedge and "not", and add none.
Cite the row that replaced a superseded one. Leave unused fields empty.
` + fence.Rule

const stepSchema = `{"type":"object","additionalProperties":false,"required":["action","query","rows","answer"],"properties":{` +
	`"action":{"type":"string","enum":["search","thread","answer","none"]},"query":{"type":"string"},` +
	`"rows":{"type":"array","items":{"type":"integer"}},"answer":{"type":"string"}}}`

// step is one reply of the model.
type step struct {
	Action, Query, Answer string
	Rows                  []int
}

const (
	// mostSteps bounds the questions that a model is asked, the last of which must bring the answer.
	mostSteps = 4
	// hitsInALookUp bounds what one search adds to the next question.
	hitsInALookUp = 10
	// bytesForAToken is low, to leave room for the instructions and the answer.
	bytesForAToken = 2
)

// LookUp returns the threads that may answer a question.
type LookUp func(Question) ([]commitments.Thread, error)

// consultation is what a model has been shown so far. Each step is a new conversation that holds all of it.
type consultation struct {
	question Question
	lookUp   LookUp
	shown    []hit
	lines    []string
	searched []string
	// room is how many more bytes of rows the model can hold.
	room int
}

// Improve lets a model look through the rows and answer. If it fails, or its answer cites no row or says
// what its rows do not, the keyword answer is returned with a warning. The error is only ever ctx's.
func Improve(ctx context.Context, model *llm.Client, q Question, lookUp LookUp, keywords Answer) (Answer, error) {
	// No model sees an attachment, so none can better an answer from one.
	if len(keywords.Rows) > 0 && keywords.Rows[0].Attachment != "" || len(keywords.Passages) > 0 && keywords.Passages[0].Attachment != "" {
		return keywords, nil
	}
	c := &consultation{question: q, lookUp: lookUp, room: model.ContextTokens() * bytesForAToken}
	answer, err := c.consult(ctx, model)
	if err == nil || ctx.Err() != nil {
		return answer, ctx.Err()
	}
	if keywords.Found || !errors.Is(err, errNothingFound) {
		keywords.Warnings = append(keywords.Warnings, fmt.Sprintf("This is the keyword answer, because %v.", err))
	}
	return keywords, nil
}

var errNothingFound = errors.New("the model found no row that answers the question")

func (c *consultation) consult(ctx context.Context, model *llm.Client) (Answer, error) {
	if err := c.search(c.question); err != nil {
		return Answer{}, err
	}
	for left := mostSteps - 1; left >= 0; left-- {
		var s step
		reply, err := model.Complete(ctx, instructions, c.prompt(left), json.RawMessage(stepSchema))
		if err == nil {
			err = json.Unmarshal(reply, &s)
		}
		if err != nil {
			return Answer{}, fmt.Errorf("the model failed: %w", err)
		}
		cited, err := c.cited(s.Rows)
		switch {
		case s.Action == "search":
			c.searched = append(c.searched, fence.Line(s.Query))
			if err := c.search(Parse(s.Query)); err != nil {
				return Answer{}, err
			}
		case s.Action == "none":
			return Answer{}, errNothingFound
		case err != nil:
			return Answer{}, err
		case s.Action == "thread":
			c.showThreads(cited)
		default:
			return groundedAnswer(c.question, s.Answer, cited)
		}
	}
	return Answer{}, fmt.Errorf("the model gave none in %d steps", mostSteps)
}

func (c *consultation) prompt(lookUpsLeft int) string {
	rows := slices.Clone(c.lines)
	// A query is the model's own text, which mail may have steered, so it stays within the fence.
	for _, query := range c.searched {
		rows = append(rows, "(already searched for: "+query+")")
	}
	next := fmt.Sprintf("Look-ups left: %d.", lookUpsLeft)
	if lookUpsLeft == 0 {
		next = `No look-up is left: reply with "answer" or "none".`
	}
	return strings.Join([]string{fence.Wrap(rows), "Question: " + fence.Line(c.question.text), next}, "\n\n")
}

func (c *consultation) cited(numbers []int) ([]hit, error) {
	if len(numbers) == 0 {
		return nil, errors.New("the model’s cites no row")
	}
	var hits []hit
	for _, n := range numbers {
		if n < 1 || n > len(c.shown) {
			return nil, fmt.Errorf("the model cited a row that it was not shown (%d)", n)
		}
		hits = append(hits, c.shown[n-1])
	}
	return hits, nil
}

func (c *consultation) search(q Question) error {
	mail, err := c.lookUp(q)
	hits := slices.DeleteFunc(search(q, mail), func(h hit) bool { return h.passage != nil })
	for _, h := range hits[:min(len(hits), hitsInALookUp)] {
		c.showStory(h)
	}
	return err
}

func (c *consultation) showThreads(of []hit) {
	for _, h := range of {
		for _, q := range h.thread.quotations {
			if q.passage == nil {
				c.showStory(hit{quotation: q})
			}
		}
	}
}

// showStory adds a row with those linked to it, the latest first, so that a row can name what replaced it.
func (c *consultation) showStory(h hit) {
	for _, row := range h.thread.story(h.row) {
		h.row = row.Row
		if row.Attachment != "" || c.number(row.Thread, row.ID) > 0 {
			continue
		}
		line := c.describe(row)
		c.room -= len(line)
		if c.room < 0 {
			return
		}
		c.shown, c.lines = append(c.shown, h), append(c.lines, line)
	}
}

// number counts from 1, and is 0 for a row that has not been shown.
func (c *consultation) number(threadID, rowID string) int {
	return 1 + slices.IndexFunc(c.shown, func(h hit) bool { return h.row.ID == rowID && h.thread.Mail.ID == threadID })
}

func (c *consultation) describe(row Row) string {
	facts := []string{string(row.Status), "from " + row.FromName + " <" + row.From + ">", "subject: " + row.Subject}
	if !row.Written.IsZero() {
		facts = append(facts, row.Written.Format("written Monday 2 January 2006"))
	}
	if row.Marking != "" {
		facts = append(facts, "marked "+row.Marking)
	}
	if row.Due != "" {
		facts = append(facts, "due "+row.Due)
	}
	if row.ReplacedBy != "" {
		facts = append(facts, fmt.Sprint("replaced by row ", c.number(row.Thread, row.ReplacedBy)))
	}
	if row.Withdrawn != nil {
		facts = append(facts, "withdrawn")
	}
	if i := slices.IndexFunc(c.shown, func(h hit) bool { return h.row.Accepts == row.ID && h.thread.Mail.ID == row.Thread }); i >= 0 {
		facts = append(facts, fmt.Sprint("accepted by row ", i+1))
	}
	return fence.Line(fmt.Sprintf("Row %d (%s): %s", len(c.shown)+1, strings.Join(facts, "; "), row.Shown()))
}
