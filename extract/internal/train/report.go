package main

import (
	"fmt"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
	"t2l/internal/eval"
	"t2l/verify"
)

// report prints a model's scores on some threads: the rows after the checks, and then each kind of claim before them.
func report(name string, m *model.Model, threads []*corpus.Thread, verbose bool) {
	var rows eval.Scores
	var claims tally
	var bands calibration
	for _, t := range threads {
		units := m.Judge(feature.Read(&t.Thread))
		bands.add(t, units)
		candidates, noDeal := m.Decide(units)
		rows.Add(t.Case(), verify.Check(&t.Thread, candidates, verify.Options{}).Rows())
		claims.add(t, candidates, noDeal)
	}
	if verbose {
		fmt.Println(strings.Join(claims.mistakes, "\n"))
	}
	fmt.Printf("%s, %d threads\n  rows:   %v\n  claims: %v\n  firm at each probability: %v\n", name, len(threads), &rows, &claims, &bands)
}

// calibration counts the clauses that may be called firm, in each fifth of the probability that they are.
type calibration [5]eval.Share

func (c *calibration) add(t *corpus.Thread, units []*model.Unit) {
	for _, u := range slices.DeleteFunc(slices.Clone(units), isHearsay) {
		band := &c[min(int(u.Probabilities[model.Firm]*float32(len(c))), len(c)-1)]
		band.Of++
		if target(t, u.Clause).Allowed[model.Firm] {
			band.Right++
		}
	}
}

func (c *calibration) String() string {
	var parts []string
	for i, band := range c {
		parts = append(parts, fmt.Sprintf("from %.1f: %d of %d", float32(i)/float32(len(c)), band.Right, band.Of))
	}
	return strings.Join(parts, ", ")
}

// claim is one thing that an engine or a label says. Items are named by their IDs, or by their words if they have no label.
type claim struct{ kind, item, other string }

var kinds = []string{"firm", "term", "minor", "accepts", "changed", "done", "objected", "no-deal"}

// tally counts the precision and recall of each kind of claim.
type tally struct {
	right, claimed, labelled map[string]int
	mistakes                 []string
}

func (s *tally) String() string {
	var parts []string
	for _, kind := range kinds {
		if right := float32(s.right[kind]); s.labelled[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%s %.2f/%.2f", kind, right/float32(max(s.claimed[kind], 1)), right/float32(s.labelled[kind])))
		}
	}
	return strings.Join(parts, "  ")
}

func (s *tally) add(t *corpus.Thread, candidates []candidate.Candidate, noDeal bool) {
	if s.right == nil {
		s.right, s.claimed, s.labelled = map[string]int{}, map[string]int{}, map[string]int{}
	}
	got, want := claimsOf(t, candidates), labelsOf(t)
	if noDeal {
		got = append(got, claim{kind: "no-deal"})
	}
	for i, c := range slices.Concat(got, want) {
		// A label that allows a second answer, or is one of two places, counts for an engine and never against it.
		item := t.Item(c.item)
		right := slices.Contains(got, c) && slices.Contains(want, c)
		if !right && item != nil && (item.Also != nil || item.Repeats != "") {
			continue
		}
		fault := "missed"
		if i < len(got) {
			s.claimed[c.kind]++
			fault = "wrongly"
		} else {
			s.labelled[c.kind]++
			s.right[c.kind] += int(feature.Flag(right))
		}
		if !right {
			s.mistakes = append(s.mistakes, fmt.Sprintf("%s: %s %s: %s %s", t.ID, fault, c.kind, describe(t, c.item), describe(t, c.other)))
		}
	}
}

func describe(t *corpus.Thread, id string) string {
	if item := t.Item(id); item != nil {
		return fmt.Sprintf("{%s|%s}", item.Status, t.Words(item).Quote)
	}
	return id
}

func labelsOf(t *corpus.Thread) []claim {
	var claims []claim
	add := func(holds bool, kind, item, other string) {
		if holds {
			claims = append(claims, claim{kind, item, other})
		}
	}
	add(t.NoDeal, "no-deal", "", "")
	for _, item := range t.Items {
		firm := item.Status == candidate.Firm
		add(firm, "firm", item.ID, "")
		add(firm && !item.Minor, "term", item.ID, "")
		add(firm && item.Minor, "minor", item.ID, "")
		add(firm && item.Done != "", "done", item.ID, "")
		add(item.Objected != "", "objected", item.ID, "")
		add(item.ReplacedBy+item.Withdrawn != "", "changed", item.ID, item.ReplacedBy+item.Withdrawn)
		for _, proposal := range item.Accepts {
			add(true, "accepts", item.ID, proposal)
		}
	}
	return claims
}

func claimsOf(t *corpus.Thread, candidates []candidate.Candidate) []claim {
	names := map[string]string{}
	for _, c := range candidates {
		names[c.ID] = nameOf(t, candidate.Words{MessageID: c.MessageID, Quote: c.Quote})
	}
	var claims []claim
	for _, c := range candidates {
		add := func(holds bool, kind, other string) {
			if next := (claim{kind, names[c.ID], other}); holds && next.item != "" && !slices.Contains(claims, next) {
				claims = append(claims, next)
			}
		}
		sure := c.Status == candidate.Firm && c.Doubt == ""
		add(sure, "firm", "")
		add(sure && !c.Minor, "term", "")
		add(sure && c.Minor, "minor", "")
		add(sure && c.Done != nil, "done", "")
		add(c.Objected != nil, "objected", "")
		add(c.Accepts != "" && c.Doubt == "", "accepts", names[c.Accepts])
		add(c.ReplacedBy != "", "changed", names[c.ReplacedBy])
		if c.Withdrawn != nil {
			add(true, "changed", nameOf(t, *c.Withdrawn))
		}
	}
	return claims
}

// nameOf returns the ID of the item that holds some words or stands in them, or else the words.
// It is empty for quoted history, which has no labels.
func nameOf(t *corpus.Thread, words candidate.Words) string {
	core := func(text string) string { return text[len(text)/10 : len(text)-(len(text)+9)/10] }
	name := ""
	for _, message := range t.Messages {
		if message.ID == words.MessageID && strings.Contains(strings.Join(strings.Fields(message.OwnText()), " "), words.Quote) {
			name = words.Quote
		}
	}
	for i := range t.Items {
		item := t.Words(&t.Items[i])
		if item.MessageID == words.MessageID && (strings.Contains(words.Quote, core(item.Quote)) || strings.Contains(item.Quote, core(words.Quote))) {
			name = t.Items[i].ID
			if classes[t.Items[i].Status] != model.None {
				break
			}
		}
	}
	return name
}
