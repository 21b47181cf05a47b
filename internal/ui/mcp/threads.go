package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/mailbox/thread"
)

type tools struct{ reviews Reviews }

// These keep an answer within an agent's context and patience.
const (
	usualPage, largestPage = 25, 200
	mostOpened             = 1000   // threads
	longestText            = 20_000 // characters of one message
)

// Paging chooses part of a long list.
type Paging struct {
	Offset int `json:"offset,omitempty" jsonschema:"how many to skip"`
	Limit  int `json:"limit,omitempty" jsonschema:"the most to return: 25 unless given, and at most 200"`
}

func page[T any](list []T, p Paging) []T {
	list = list[min(max(p.Offset, 0), len(list)):]
	return append([]T{}, list[:min(cmp.Or(max(p.Limit, 0), usualPage), largestPage, len(list))]...)
}

// Coverage owns up to threads that a search across them did not look into.
type Coverage struct {
	NotSearched int `json:"threads_not_searched,omitempty"`
}

func coverageOf(gaps review.Gaps) Coverage { return Coverage{gaps.Pending + gaps.Failed} }

// scope takes in the latest threads whose subject or senders have the words.
func scope(words string) review.Scope { return review.Scope{Words: words, Most: mostOpened} }

type searchInput struct {
	Query string `json:"query,omitempty" jsonschema:"words of the subject, or of a sender's name or address"`
	Text  string `json:"text,omitempty" jsonschema:"words that one message of the thread must hold"`
	Paging
}

type searchOutput struct {
	Threads []review.Entry `json:"threads"`
	Total   int            `json:"total"`
	Coverage
}

func (t tools) searchThreads(ctx context.Context, in searchInput) (searchOutput, error) {
	words := strings.Fields(commitments.Fold(in.Text))
	if len(words) == 0 {
		listing, err := t.reviews.List(ctx, review.Query{Words: in.Query})
		return searchOutput{Threads: page(listing.Entries, in.Paging), Total: listing.Total}, err
	}
	holdsAll := func(m *thread.Message) bool {
		text := commitments.Fold(m.OwnText())
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	var found []review.Entry
	gaps, err := t.reviews.Each(ctx, scope(in.Query), func(entry review.Entry, view *review.View) {
		if slices.ContainsFunc(view.Thread.Turns(), holdsAll) {
			found = append(found, entry)
		}
	})
	return searchOutput{page(found, in.Paging), len(found), coverageOf(gaps)}, err
}

// InThread names a thread.
type InThread struct {
	Thread string `json:"thread" jsonschema:"a thread's id, as search_threads gives it"`
}

func (t tools) open(ctx context.Context, in InThread) (*review.View, error) {
	view, err := t.reviews.Open(ctx, in.Thread)
	if err != nil {
		return nil, errors.Join(err, errors.New("search_threads gives the ids of the threads that can be read"))
	}
	return view, nil
}

type readInput struct {
	InThread
	Paging
}

type readOutput struct {
	Thread   string    `json:"thread"`
	Subject  string    `json:"subject"`
	Warnings []string  `json:"warnings,omitempty"`
	Messages []message `json:"messages"`
	Total    int       `json:"total"`
}

type message struct {
	MessageID string    `json:"message_id"`
	From      string    `json:"from"`
	Date      time.Time `json:"date,omitzero"`
	OwnText   string    `json:"own_text"`
	Truncated bool      `json:"truncated,omitempty"`
	QuotedBy  string    `json:"quoted_by,omitempty"`
	Unread    string    `json:"unread,omitempty"`
}

func (t tools) readThread(ctx context.Context, in readInput) (readOutput, error) {
	view, err := t.open(ctx, in.InThread)
	if err != nil {
		return readOutput{}, err
	}
	turns := view.Thread.Turns()
	out := readOutput{view.ID, view.Subject, view.Warnings, []message{}, len(turns)}
	for _, m := range page(turns, in.Paging) {
		text := []rune(m.OwnText())
		out.Messages = append(out.Messages, message{
			m.ID, m.From.String(), m.Date, string(text[:min(len(text), longestText)]), len(text) > longestText, m.QuotedBy.String(), m.Unread,
		})
	}
	return out, nil
}
