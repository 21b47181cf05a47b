package main

import (
	"bytes"
	"encoding/json"
	"os"

	"t2l/extract/internal/corpus"
	"t2l/extract/internal/encoder"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
	"t2l/extract/internal/nn"
)

// dumpedSentence is a line of the dump, from which training/encoder.py learns.
type dumpedSentence struct {
	Thread string `json:"thread"`
	Set    string `json:"set"`
	Text   string `json:"text"`
	// Idle is the small classifier's chance that the sentence holds nothing. Few such sentences need be learnt.
	Idle    float32        `json:"idle"`
	Pieces  []int          `json:"pieces"`
	Traits  []uint32       `json:"traits"`
	Clauses []dumpedClause `json:"clauses"`
}

type dumpedClause struct {
	From    int                 `json:"from"`
	To      int                 `json:"to"`
	Allowed [model.Classes]bool `json:"allowed"`
	// Marks are the right answers for the outputs that follow the classes, where Judged says that they are known.
	Marks  []bool `json:"marks"`
	Judged []bool `json:"judged"`
}

func (s sets) dump(path string) error {
	m, err := model.Shipped()
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	names := [...]string{"train", "dev", "held"}
	for i, threads := range [...][]*corpus.Thread{s.train, s.dev, s.held} {
		for _, t := range threads {
			for _, line := range dumpThread(m, t) {
				line.Set = names[i]
				if err := json.NewEncoder(&lines).Encode(line); err != nil {
					return err
				}
			}
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o600)
}

func dumpThread(m *model.Model, t *corpus.Thread) []dumpedSentence {
	var lines []dumpedSentence
	units := m.Classify(new(nn.Arena), feature.Read(&t.Thread))
	for i, unit := range units {
		s := unit.Sentence
		input, fits := encoder.NewInput(s)
		if !fits || s.Turn.Message.Hearsay() || i > 0 && units[i-1].Sentence == s {
			continue
		}
		line := dumpedSentence{Thread: t.ID, Text: s.Whole().Quote(), Idle: 1, Pieces: input.Pieces, Traits: input.Traits}
		for _, u := range units[i:] {
			if u.Sentence == s {
				line.Idle = min(line.Idle, 1-u.Probabilities.Active())
			}
		}
		for _, clause := range s.Cut(cuts(t, s)) {
			line.Clauses = append(line.Clauses, dumpClause(t, input, clause))
		}
		lines = append(lines, line)
	}
	return lines
}

func dumpClause(t *corpus.Thread, input encoder.Input, clause feature.Clause) dumpedClause {
	right := target(t, clause)
	from, to := input.Span(clause)
	return dumpedClause{from, to, right.Allowed, right.True[model.Classes:model.Outputs], right.Judged[model.Classes:model.Outputs]}
}
