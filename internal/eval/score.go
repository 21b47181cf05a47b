package eval

import (
	"fmt"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/prose"
	"t2l/verify"
)

func wordsOf(row verify.Row) candidate.Words {
	return candidate.Words{MessageID: row.MessageID, Quote: row.Quote}
}

// Scores compares rows with labels. A label that allows a second answer counts for an engine, never against it.
type Scores struct {
	// Precision is of ticked rows: they are firm, and take in nothing that is not.
	Precision Share `json:"precision"`
	// Recall is of firm labels: they arrive ticked.
	Recall Share `json:"recall"`
	// Found is of all labels: they appear as a row. Status is of those found.
	Found  Share `json:"found"`
	Status Share `json:"status"`
	// Links is of superseded labels: they are shown so, and point at the right words.
	Links Share `json:"links"`
	// Acceptances is of labelled acceptances that were found: they point at the right proposal.
	Acceptances Share `json:"acceptances"`
	// Material and Errands are of the firm labels that say whether they are minor, and are not done:
	// they arrive ticked, and not set aside. For errands, lower is better.
	Material Share `json:"material"`
	Errands  Share `json:"errands"`
	// Due is of dated labels that were found. DueWrong counts those given another date, not those given none.
	Due      Share `json:"due"`
	DueWrong int   `json:"due_wrong"`
	// Leaks counts never_in_letter strings in a ticked row, or in the proposal that it accepts.
	Leaks int `json:"leaks"`
	// Confusion counts by the label's status, and then by the row's.
	Confusion map[candidate.Status]map[candidate.Status]int `json:"confusion"`
	Misses    []Miss                                        `json:"misses"`
}

// String gives the main scores on one line.
func (s *Scores) String() string {
	return fmt.Sprintf("precision %.3f  recall %.3f  found %.3f  status %.3f  links %.3f  acceptances %.3f  material %.3f  errands %.3f  (%d firm)",
		s.Precision.Value(), s.Recall.Value(), s.Found.Value(), s.Status.Value(), s.Links.Value(), s.Acceptances.Value(),
		s.Material.Value(), s.Errands.Value(), s.Recall.Of)
}

// Miss is one disagreement that lowers precision, recall or links, or is a leak or a wrong date.
type Miss struct {
	Thread string `json:"thread"`
	Kind   string `json:"kind"`
	Text   string `json:"text"`
}

// Add scores one case's rows.
func (s *Scores) Add(c Case, rows []verify.Row) {
	scorer := scorer{Scores: s, Case: c, rows: rows}
	for _, row := range rows {
		scorer.scoreRow(row)
	}
	for _, label := range c.Labels.Items {
		if label.Repeats == "" {
			scorer.scoreLabel(label)
		}
	}
}

func (s *Scores) confuse(label, row candidate.Status) {
	if s.Confusion == nil {
		s.Confusion = map[candidate.Status]map[candidate.Status]int{}
	}
	if s.Confusion[label] == nil {
		s.Confusion[label] = map[candidate.Status]int{}
	}
	s.Confusion[label][row]++
}

type scorer struct {
	*Scores
	Case
	rows []verify.Row
}

func (s scorer) miss(kind, text string) { s.Misses = append(s.Misses, Miss{s.Name, kind, text}) }

func (s scorer) count(share *Share, right bool, kind, text string) {
	share.count(right)
	if !right {
		s.miss(kind, text)
	}
}

func (s scorer) row(id string) (verify.Row, bool) {
	i := slices.IndexFunc(s.rows, func(row verify.Row) bool { return row.ID == id })
	if id == "" || i < 0 {
		return verify.Row{}, false
	}
	return s.rows[i], true
}

// picked reports a row that is ticked, or would be if it were not an errand or done.
func picked(row verify.Row) bool { return row.Ticked || row.SetAside != "" }

func (s scorer) scoreRow(row verify.Row) {
	labelled, firm := false, true
	for _, label := range s.Labels.Items {
		if matches(wordsOf(row), label.words()) {
			labelled, firm = true, firm && label.allows(candidate.Firm)
		}
	}
	if !labelled {
		s.confuse(None, row.Status)
	}
	if !picked(row) {
		return
	}
	s.count(&s.Precision, labelled && firm, "wrongly ticked", row.Quote)
	accepted, _ := s.row(row.Accepts)
	printed := prose.Collapse(row.Quote + " " + accepted.Quote)
	for _, forbidden := range s.Labels.NeverInLetter {
		if strings.Contains(printed, forbidden) {
			s.Leaks++
			s.miss("leak", forbidden)
		}
	}
}

// rowsFor returns the rows that match a label, or a repeat of it.
func (s scorer) rowsFor(label Label) []verify.Row {
	places := []candidate.Words{label.words()}
	for _, other := range s.Labels.Items {
		if other.Repeats != "" && other.Repeats == label.ID {
			places = append(places, other.words())
		}
	}
	return slices.DeleteFunc(slices.Clone(s.rows), func(row verify.Row) bool {
		return !slices.ContainsFunc(places, func(place candidate.Words) bool { return matches(wordsOf(row), place) })
	})
}

func (s scorer) scoreLabel(label Label) {
	rows := s.rowsFor(label)
	certain := len(label.Also) == 0
	ticked := slices.ContainsFunc(rows, picked)
	if label.Status == candidate.Firm && (certain || ticked) {
		s.count(&s.Recall, ticked, "firm, not ticked", label.Quote)
	}
	if label.Status == candidate.Firm && certain && label.Minor != nil && label.Done == nil {
		kind := &s.Material
		if *label.Minor {
			kind = &s.Errands
		}
		kind.count(slices.ContainsFunc(rows, func(row verify.Row) bool { return row.Ticked }))
	}
	if label.Status == candidate.Superseded && certain {
		linked := slices.ContainsFunc(rows, func(row verify.Row) bool { return s.linked(row, label) })
		s.count(&s.Links, linked, "change missed", label.Quote)
	}
	switch {
	case len(rows) > 0:
		s.Found.count(true)
		s.scoreStatus(label, rows)
		s.scoreDue(label, rows)
		s.scoreAcceptance(label, rows)
	case !label.allows(None):
		s.Found.count(false)
		s.confuse(label.Status, None)
	}
}

func (s scorer) scoreStatus(label Label, rows []verify.Row) {
	i := slices.IndexFunc(rows, func(row verify.Row) bool { return label.allows(row.Status) })
	s.Status.count(i >= 0)
	if i >= 0 {
		s.confuse(rows[i].Status, rows[i].Status)
	} else {
		s.confuse(label.Status, rows[0].Status)
	}
}

func (s scorer) scoreDue(label Label, rows []verify.Row) {
	if label.Due == "" {
		return
	}
	right := slices.ContainsFunc(rows, func(row verify.Row) bool { return row.Due == label.Due })
	s.Due.count(right)
	if !right && slices.ContainsFunc(rows, func(row verify.Row) bool { return row.Due != "" }) {
		s.DueWrong++
		s.miss("wrong date", label.Quote)
	}
}

func (s scorer) scoreAcceptance(label Label, rows []verify.Row) {
	if proposal, ok := s.Labels.item(label.Accepts); ok {
		s.Acceptances.count(slices.ContainsFunc(rows, func(row verify.Row) bool {
			accepted, _ := s.row(row.Accepts)
			return matches(wordsOf(accepted), proposal.words())
		}))
	}
}

// linked reports whether a row is superseded by the words that its label names.
func (s scorer) linked(row verify.Row, label Label) bool {
	got, want := row.Withdrawn, label.Withdrawn
	if replacement, ok := s.row(row.ReplacedBy); ok {
		got = new(wordsOf(replacement))
	}
	if replacement, ok := s.Labels.item(label.ReplacedBy); ok {
		want = new(replacement.words())
	}
	return row.Status == candidate.Superseded && got != nil && matches(*got, *want)
}
