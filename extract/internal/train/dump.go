package main

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"

	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
)

// dumpedThread is a line of the dump, from which training/encoder.py learns.
type dumpedThread struct {
	ID      string       `json:"id"`
	Set     string       `json:"set"`
	Subject string       `json:"subject"`
	Judged  bool         `json:"judged"`
	NoDeal  bool         `json:"no_deal"`
	Turns   []dumpedTurn `json:"turns"`
}

type dumpedTurn struct {
	From  string `json:"from"`
	Party string `json:"party"`
	// Hearsay marks quoted history, which has no labels.
	Hearsay bool           `json:"hearsay"`
	Clauses []dumpedClause `json:"clauses"`
}

type dumpedClause struct {
	Sentence  int    `json:"sentence"`
	Paragraph int    `json:"paragraph"`
	Text      string `json:"text"`
	// Whole is the sentence, where the clause is only part of it.
	Whole    string `json:"whole,omitempty"`
	Answers  string `json:"answers,omitempty"`
	ListItem bool   `json:"list_item,omitempty"`
	// Allowed lists the classes that can be defended.
	Allowed    []string      `json:"allowed"`
	Accepting  bool          `json:"accepting,omitempty"`
	Changing   bool          `json:"changing,omitempty"`
	Minor      bool          `json:"minor,omitempty"`
	Fulfilling bool          `json:"fulfilling,omitempty"`
	Objecting  bool          `json:"objecting,omitempty"`
	Items      []corpus.Item `json:"items,omitempty"`
}

var classNames = [model.Classes]string{"none", "firm", "hedged", "second-hand", "proposed", "withdrawal"}

func (s sets) dump(path string) error {
	var lines bytes.Buffer
	names := [...]string{"train", "dev", "held"}
	for i, threads := range [...][]*corpus.Thread{s.train, s.dev, s.held} {
		for _, t := range threads {
			line := dumpedThread{ID: t.ID, Set: names[i], Subject: t.Subject, Judged: t.Judged, NoDeal: t.NoDeal}
			for _, turn := range feature.Read(&t.Thread) {
				line.Turns = append(line.Turns, dumpTurn(t, turn))
			}
			if err := json.NewEncoder(&lines).Encode(line); err != nil {
				return err
			}
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o600)
}

func dumpTurn(t *corpus.Thread, turn *feature.Turn) dumpedTurn {
	dumped := dumpedTurn{From: turn.Message.From.String(), Party: turn.Party, Hearsay: turn.Message.Hearsay(), Clauses: []dumpedClause{}}
	for _, s := range turn.Sentences {
		for _, clause := range s.Cut(cuts(t, s)) {
			dumped.Clauses = append(dumped.Clauses, dumpClause(t, clause))
		}
	}
	return dumped
}

func dumpClause(t *corpus.Thread, clause feature.Clause) dumpedClause {
	right := target(t, clause)
	dumped := dumpedClause{
		Sentence: clause.Index, Paragraph: clause.Paragraph, Text: clause.Quote(), Answers: clause.Passage.Answers, ListItem: clause.ListItem,
		Accepting: right.True[model.Accepting], Changing: right.True[model.Changing],
	}
	if whole := clause.Whole().Quote(); whole != dumped.Text {
		dumped.Whole = whole
	}
	for class, name := range classNames {
		if right.Allowed[class] {
			dumped.Allowed = append(dumped.Allowed, name)
		}
	}
	for _, item := range itemsIn(t, clause) {
		dumped.Items = append(dumped.Items, *item)
	}
	has := func(test func(corpus.Item) bool) bool { return slices.ContainsFunc(dumped.Items, test) }
	dumped.Minor = has(func(item corpus.Item) bool { return item.Minor })
	dumped.Fulfilling = has(func(item corpus.Item) bool { return item.Status == corpus.Fulfilment })
	dumped.Objecting = has(func(item corpus.Item) bool { return item.Status == corpus.Objection })
	return dumped
}
