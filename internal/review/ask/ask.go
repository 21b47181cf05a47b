// Package ask answers a question about mail with quotations.
//
// An answer is rows, each with whatever it accepts, replaces or gave way to, so that no changed
// promise is shown as if it stood. The keyword answer needs no model. A model may choose other
// rows and add a sentence, which is held to the rows that it cites.
package ask

import (
	"cmp"
	"slices"
	"time"

	"t2l/internal/review/commitments"
	"t2l/verify"
)

// NotFound is the answer when nothing bears on the question.
const NotFound = "not found in this mail"

// The values of [Answer.AnsweredBy].
const (
	ByKeywords = "keywords"
	ByModel    = "model"
)

// Answer is what the mail says on a question.
type Answer struct {
	Question   string `json:"question"`
	Found      bool   `json:"found"`
	AnsweredBy string `json:"answered_by"`
	// Text is NotFound, a model's wording, or empty.
	Text string `json:"answer,omitempty"`
	// Rows are the best first. Each that answers the question is followed by those linked to it.
	Rows []Row `json:"rows"`
	// Passages answer better than any row does.
	Passages []Passage `json:"passages,omitempty"`
	// Unmatched holds the question's words that the best quotation's thread lacks.
	Unmatched []string `json:"unmatched,omitempty"`
	Warnings  []string `json:"warnings"`
}

// Row is a verified row, and where it stands.
type Row struct {
	verify.Row
	Thread  string            `json:"thread"`
	Subject string            `json:"subject"`
	Done    *commitments.Mark `json:"done,omitempty"`
	// Marking is the thread's, such as "Without prejudice".
	Marking string `json:"marking,omitempty"`
	// Linked marks a row that is given only because the one before accepts or replaces it.
	Linked bool `json:"linked,omitempty"`
	// Agreed marks a row that a letter would call accepted.
	Agreed bool `json:"-"`
}

// Passage is a sentence of a sender's own words, or of an attachment, that is no row. Nothing has checked whether it was changed later.
type Passage struct {
	Quote     string    `json:"quote"`
	MessageID string    `json:"message_id"`
	From      string    `json:"from"`
	FromName  string    `json:"from_name,omitempty"`
	Written   time.Time `json:"date,omitzero"`
	Thread    string    `json:"thread"`
	Subject   string    `json:"subject"`
	// Marking, Attachment and Page are as in a row. Heading is the first row of the table that the words are a row of.
	Marking    string `json:"marking,omitempty"`
	Attachment string `json:"attachment,omitempty"`
	Page       string `json:"page,omitempty"`
	Heading    string `json:"heading,omitempty"`
}

// Keywords answers from the question's words alone.
func Keywords(q Question, mail []commitments.Thread) Answer {
	hits := bestOfEach(search(q, mail))
	if q.isGeneral() && slices.ContainsFunc(hits, func(h hit) bool { return h.thread != hits[0].thread }) {
		answer := answerWith(q, ByKeywords, nil)
		answer.Warnings = append(answer.Warnings, "The question has only common words, which fit several threads. Name a person, an organisation or a thing.")
		return answer
	}
	if q.wants == wantsPerson {
		// Of hits that are nearly as good, only an undertaking says who will act.
		slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(either(a.stands(), 0, 1), either(b.stands(), 0, 1)) })
	}
	answer := answerWith(q, ByKeywords, hits)
	if len(hits) > 0 {
		answer.Unmatched = hits[0].unmatched
	}
	return answer
}

func answerWith(q Question, by string, hits []hit) Answer {
	answer := Answer{Question: q.text, Found: len(hits) > 0, AnsweredBy: by, Rows: []Row{}, Warnings: []string{}}
	if !answer.Found {
		answer.Text = NotFound
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(either(a.isReserved(), 1, 0), either(b.isReserved(), 1, 0)) })
	for _, h := range hits {
		if h.passage != nil {
			answer.Passages = append(answer.Passages, *h.passage)
			continue
		}
		story := h.thread.story(h.row)
		if !slices.ContainsFunc(answer.Rows, func(row Row) bool { return row.ID == story[0].ID && row.Thread == story[0].Thread }) {
			answer.Rows = append(answer.Rows, story...)
		}
	}
	return answer
}
