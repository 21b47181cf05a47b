package main

import (
	"slices"

	"t2l/candidate"
	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
)

var classes = map[candidate.Status]model.Class{
	corpus.None: model.None, candidate.Firm: model.Firm, candidate.Superseded: model.Firm, candidate.Hedged: model.Hedged,
	candidate.SecondHand: model.SecondHand, candidate.Proposed: model.Proposed, corpus.Withdrawal: model.Withdrawal,
}

// lessons returns what the labels say about each sentence of some threads.
func lessons(threads []*corpus.Thread) []model.Lesson {
	var all []model.Lesson
	for _, t := range threads {
		for _, turn := range feature.Read(&t.Thread) {
			if turn.Message.Hearsay() {
				continue // Quoted history is not labelled.
			}
			for _, sentence := range turn.Sentences {
				lesson := model.Lesson{Sentence: sentence, Cuts: cuts(t, sentence)}
				for _, clause := range sentence.Cut(lesson.Cuts) {
					lesson.Targets = append(lesson.Targets, target(t, clause))
				}
				all = append(all, lesson)
			}
		}
	}
	return all
}

// cuts returns the last joint before each of a sentence's items but the first.
// Words that belong to no item stay with a neighbour.
func cuts(t *corpus.Thread, s *feature.Sentence) []feature.Joint {
	var found []feature.Joint
	items := itemsIn(t, s.Whole())
	slices.SortStableFunc(items, func(a, b *corpus.Item) int { return a.Start - b.Start })
	for i := 1; i < len(items); i++ {
		for _, joint := range slices.Backward(s.Joints()) {
			if s.Offset+s.Start+s.Words[joint.From].Start <= items[i].Start && s.Offset+s.Start+s.Words[joint.To].Start >= items[i-1].End {
				found = append(found, joint)
				break
			}
		}
	}
	return slices.Compact(found)
}

// itemsIn returns the items that make up much of a clause, or that it holds much of.
func itemsIn(t *corpus.Thread, clause feature.Clause) []*corpus.Item {
	var items []*corpus.Item
	place := clause.Place()
	place.Start, place.End = place.Start+clause.Offset, place.End+clause.Offset
	for i := range t.Items {
		item := &t.Items[i]
		shared := min(place.End, item.End) - max(place.Start, item.Start)
		if item.Message == clause.Turn.Index && 2*shared > min(place.End-place.Start, item.End-item.Start) {
			items = append(items, item)
		}
	}
	return items
}

// target allows the classes of a clause's items, but firm only if all of them may be.
func target(t *corpus.Thread, clause feature.Clause) model.Target {
	var right model.Target
	items := slices.DeleteFunc(itemsIn(t, clause), func(item *corpus.Item) bool {
		return item.Status == corpus.Fulfilment || item.Status == corpus.Objection
	})
	right.Allowed[model.None] = len(items) == 0
	allFirm := len(items) > 0
	for _, item := range items {
		right.Allowed[model.Firm] = false
		for _, status := range append([]candidate.Status{item.Status}, item.Also...) {
			right.Allowed[classes[status]] = true
		}
		allFirm = allFirm && (right.Allowed[model.Firm] || item.Status == corpus.Withdrawal)
		right.Accepting = right.Accepting || item.Accepts != nil
		right.Changing = right.Changing || slices.ContainsFunc(t.Items, func(old corpus.Item) bool { return related(item, &old, model.Replaces) })
	}
	right.Allowed[model.Firm] = allFirm && (right.Allowed[model.Firm] || len(items) > 1)
	return right
}

func related(later, earlier *corpus.Item, relation model.Relation) bool {
	switch relation {
	case model.Accepts:
		return slices.Contains(later.Accepts, earlier.ID)
	case model.Replaces:
		return earlier.ReplacedBy == later.ID || earlier.Withdrawn == later.ID
	default:
		return later.Repeats == earlier.ID || later.Repeats != "" && later.Repeats == earlier.Repeats
	}
}
