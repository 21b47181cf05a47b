package ask

import (
	"fmt"
	"slices"
	"time"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/grounding"
)

// groundedAnswer refuses wording that says what the cited rows do not. Wording that passes is still
// left out, and only the rows given, where it could mislead in a way that the check cannot see.
func groundedAnswer(q Question, wording string, cited []hit) (Answer, error) {
	sources := make([]grounding.Source, len(cited))
	for i, h := range cited {
		sources[i] = h.source()
	}
	wording = prose.Collapse(wording)
	if err := grounding.Check(wording, sources...); err != nil {
		return Answer{}, fmt.Errorf("the model’s was refused: %w", err)
	}
	answer := answerWith(q, ByModel, cited)
	if !slices.ContainsFunc(cited, hit.mayMislead) && keepsToTheirWords(wording, sources) {
		answer.Text = wording
	}
	return answer, nil
}

func (h hit) source() grounding.Source {
	author := h.thread.turns[h.row.Place.Turn].From
	source := grounding.Source{Text: h.row.Shown(), Written: h.row.Written}
	for _, name := range []string{evidence.PersonalName(author.Name), author.Email, party.Name(author, h.thread.Mail)} {
		if name != "" {
			source.Names = append(source.Names, name)
		}
	}
	if due, err := time.Parse(time.DateOnly, h.row.Due); err == nil {
		source.Days = []time.Time{due}
	}
	return source
}

// mayMislead reports a row that a plain sentence would make sound like a standing promise, though it is none.
func (h hit) mayMislead() bool {
	row := h.thread.latest(h.row)
	_, done := h.thread.Done[row.ID]
	return h.row.Status == candidate.Superseded || row.Status != candidate.Firm || !row.Ticked && row.SetAside == "" && !done || len(row.Objections) > 0 ||
		row.QuotedBy != "" || h.thread.Marking != "" ||
		h.row.ID != row.ID && !accepts(row, h.row)
}

var reporting = stemsOf(english.Text("reporting words"))

// keepsToTheirWords catches "the order is cancelled", which holds no figure, name or obligation for grounding to trace.
func keepsToTheirWords(wording string, sources []grounding.Source) bool {
	known := prose.Set{}
	for _, source := range sources {
		addStems(known, prose.Words(source.Text))
		for _, name := range source.Names {
			addStems(known, prose.Words(name))
		}
	}
	words := prose.Words(wording)
	for i, word := range words {
		isContent := !cue.TopicOf(words[i:i+1], nil).IsEmpty() || cue.Change(words[i:i+1]) != nil
		if isContent && !known[stem(word.Text)] && !reporting[stem(word.Text)] {
			return false
		}
	}
	return true
}
