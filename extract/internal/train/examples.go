package main

import (
	"slices"

	"t2l/candidate"
	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
)

var classes = map[candidate.Status]model.Output{
	corpus.None: model.None, candidate.Firm: model.Firm, candidate.Superseded: model.Firm, candidate.Hedged: model.Hedged,
	candidate.SecondHand: model.SecondHand, candidate.Proposed: model.Proposed, corpus.Withdrawal: model.Withdrawal,
	corpus.Fulfilment: model.None, corpus.Objection: model.None,
}

// examples returns what the labels say about each sentence of a thread.
func examples(t *corpus.Thread) []model.Example {
	var all []model.Example
	for _, turn := range feature.Read(&t.Thread) {
		if turn.Message.Hearsay() {
			continue // Quoted history is not labelled.
		}
		for _, sentence := range turn.Sentences {
			example := model.Example{Sentence: sentence, Cuts: cuts(t, sentence)}
			for _, clause := range sentence.Cut(example.Cuts) {
				example.Targets = append(example.Targets, target(t, clause))
			}
			all = append(all, example)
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
	all := itemsIn(t, clause)
	items := slices.DeleteFunc(slices.Clone(all), func(item *corpus.Item) bool { return classes[item.Status] == model.None })
	right.Allowed[model.None] = len(items) == 0
	allFirm := len(items) > 0
	for _, item := range items {
		right.Allowed[model.Firm] = false
		for _, status := range append([]candidate.Status{item.Status}, item.Also...) {
			right.Allowed[classes[status]] = true
		}
		allFirm = allFirm && (right.Allowed[model.Firm] || item.Status == corpus.Withdrawal)
	}
	right.Allowed[model.Firm] = allFirm && (right.Allowed[model.Firm] || len(items) > 1)

	right.Set(model.Accepting, slices.ContainsFunc(items, func(item *corpus.Item) bool { return item.Accepts != nil }))
	right.Set(model.Changing, slices.ContainsFunc(items, func(item *corpus.Item) bool { return isChanging(t, item) }))
	if !t.Judged {
		return right
	}
	right.Set(model.Fulfilling, slices.ContainsFunc(all, func(item *corpus.Item) bool { return item.Status == corpus.Fulfilment }))
	right.Set(model.Objecting, slices.ContainsFunc(all, func(item *corpus.Item) bool {
		return item.Status == corpus.Objection || slices.ContainsFunc(t.Items, func(other corpus.Item) bool { return other.Objected == item.ID })
	}))
	for _, item := range items {
		if promise := promiseOf(t, item); promise != nil && (!right.Judged[model.Minor] || !promise.Minor) {
			right.Set(model.Minor, promise.Minor)
		}
	}
	return right
}

// promiseOf returns the item if it is a commitment, or else a yes to it, or nil. Only those say whether they are minor.
func promiseOf(t *corpus.Thread, item *corpus.Item) *corpus.Item {
	if classes[item.Status] == model.Firm {
		return item
	}
	for i := range t.Items {
		if related(&t.Items[i], item, model.Accepts) && classes[t.Items[i].Status] == model.Firm {
			return &t.Items[i]
		}
	}
	return nil
}

// isChanging reports whether an item words a change. Where a yes replaces a promise, those words are the request's.
func isChanging(t *corpus.Thread, item *corpus.Item) bool {
	return slices.ContainsFunc(t.Items, func(old corpus.Item) bool {
		by := t.Item(old.ReplacedBy + old.Withdrawn)
		return by == item && by.Accepts == nil || by != nil && related(by, item, model.Accepts)
	})
}

func related(later, earlier *corpus.Item, relation model.Relation) bool {
	switch relation {
	case model.Objects:
		return earlier.Objected == later.ID
	case model.Accepts:
		return slices.Contains(later.Accepts, earlier.ID)
	case model.Replaces:
		return earlier.ReplacedBy == later.ID || earlier.Withdrawn == later.ID
	case model.Fulfils:
		return earlier.Done == later.ID
	default:
		return later.Repeats == earlier.ID || later.Repeats != "" && later.Repeats == earlier.Repeats
	}
}
