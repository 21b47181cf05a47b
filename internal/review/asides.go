package review

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/review/commitments"
	"t2l/mailbox/thread"
)

// Asides is the mail that speaks of a party, and that it was never sent.
type Asides struct {
	// Notes are the user's own notes that can mean nobody else. Others holds the subjects of the rest.
	Notes  []*View
	Others []string
	// Unsearched counts the threads whose text there was no time to index.
	Unsearched int
}

// About finds the asides on a party, given the key and the threads that With returned.
func (r *Reviews) About(ctx context.Context, key string, own []*thread.Thread) (asides Asides, err error) {
	entries, err := r.sources.entries(ctx)
	if err != nil {
		return asides, err
	}
	var theirs, others []thread.Address
	for _, t := range own {
		theirs = append(theirs, slices.DeleteFunc(party.Correspondents(t), func(person thread.Address) bool { return party.Key(person) != key || slices.Contains(theirs, person) })...)
	}
	for _, entry := range entries {
		others = append(others, slices.DeleteFunc(slices.Clone(entry.senders), func(person thread.Address) bool { return party.Key(person) == key })...)
	}
	starts := startsOfNames(theirs)
	holders, unsearched, err := r.holdersOf(ctx, starts, entries)
	if err != nil {
		return asides, err
	}
	asides.Unsearched = unsearched
	for _, entry := range slices.Backward(byDate(entries)) {
		mayName := slices.ContainsFunc(starts, func(start string) bool { return holders[start][entry.ID] || strings.Contains(entry.text, start) })
		if !mayName || slices.ContainsFunc(own, func(t *thread.Thread) bool { return t.ID == entry.ID }) {
			continue
		}
		m, err := r.sources.mail(ctx, entry.ID)
		if err != nil {
			return asides, err
		}
		me := slices.Concat(r.pipeline.Settings.Me, m.me)
		isNote := !slices.ContainsFunc(party.Correspondents(m.thread), func(person thread.Address) bool { return !party.IsAmong(person, me) })
		switch maybe, surely := speaksOf(m.thread, theirs, others); {
		case isNote && surely:
			v, err := r.open(ctx, m)
			if err != nil {
				return asides, err
			}
			asides.Notes = append(asides.Notes, v)
		case surely, isNote && maybe:
			asides.Others = append(asides.Others, m.thread.Subject)
		}
	}
	return asides, nil
}

// startsOfNames returns what to search for. A firm is often called by the start of its domain.
func startsOfNames(people []thread.Address) (starts []string) {
	const shortest = 4
	for _, person := range people {
		starts = append(starts, strings.Fields(commitments.Fold(party.NameKey(person.Name)))...)
		firm := strings.FieldsFunc(party.Key(person), unicode.IsPunct)
		if len(firm) > 0 && !party.IsPersonal(person) {
			starts = append(starts, firm[0][:min(shortest, len(firm[0]))])
		}
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// speaksOf looks for the name of one of some people, or of their firm. It is sure of none that fits one of the
// others too, nor of a lone name that opens a sentence, as "Will" and "Bill" may.
func speaksOf(t *thread.Thread, people, others []thread.Address) (maybe, surely bool) {
	for _, m := range t.Messages {
		if m.Bulk || m.Automatic {
			continue
		}
		text := m.Subject + ".\n" + m.OwnText()
		for _, span := range prose.Sentences(text) {
			sentence := span.Of(text)
			for i, word := range prose.Words(sentence) {
				name := strings.TrimSuffix(word.Text, "'s")
				isFirm := func(person thread.Address) bool { return party.NamedBy(person, name) }
				fits := func(person thread.Address) bool {
					return isFirm(person) || slices.Contains(strings.Fields(party.NameKey(person.Name)), name)
				}
				if strings.IndexFunc(word.Of(sentence), unicode.IsUpper) != 0 || !slices.ContainsFunc(people, fits) {
					continue
				}
				maybe = true
				if (i > 0 || slices.ContainsFunc(people, isFirm)) && !slices.ContainsFunc(others, fits) {
					return true, true
				}
			}
		}
	}
	return maybe, false
}
