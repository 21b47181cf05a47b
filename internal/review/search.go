package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"t2l/internal/ordered"
	"t2l/internal/review/ask"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
)

// Concerning opens the threads that the index finds likeliest to answer a question. more is as in [ask.Question.Likeliest].
func (r *Reviews) Concerning(ctx context.Context, q ask.Question, scope Scope) (mail []commitments.Thread, more int, gaps Gaps, err error) {
	all, err := r.sources.entries(ctx)
	if err != nil {
		return nil, 0, gaps, err
	}
	entries := byDate(all)
	index, _, err := r.index(ctx, entries, scope)
	if err != nil {
		return nil, 0, gaps, err
	}
	headings := make([]string, len(entries))
	for i := range entries {
		headings[i] = entries[i].text
	}
	places, more, err := q.Likeliest(headings, index)
	if err != nil {
		return nil, 0, gaps, err
	}
	var chosen []Entry
	for _, place := range places {
		chosen = append(chosen, *entries[place])
	}
	gaps, err = r.each(ctx, chosen, scope, func(_ Entry, v *View) { mail = append(mail, v.Own()) })
	return mail, more, gaps, err
}

func byDate(all map[string]*Entry) []*Entry {
	return slices.SortedFunc(maps.Values(all), func(a, b *Entry) int { return latestFirst(*a, *b) })
}

// indexPatience is how long one search indexes before it answers from what it has.
const indexPatience = time.Second

// holdersOf returns, for each typed word, the ids of the threads whose text has it. pending counts those not yet indexed.
func (r *Reviews) holdersOf(ctx context.Context, words []string, all map[string]*Entry) (holders map[string]map[string]bool, pending int, err error) {
	entries := byDate(all)
	scope := Scope{Deadline: time.Now().Add(indexPatience)}
	if r.sources.Remote {
		scope.Deadline = time.Unix(0, 0) // Typing must not download a whole mailbox.
	}
	index, pending, err := r.index(ctx, entries, scope)
	holders = map[string]map[string]bool{}
	for i := 0; i < len(words) && err == nil; i++ {
		var places []int
		places, err = index.Typed(words[i])
		holders[words[i]] = map[string]bool{}
		for _, place := range places {
			holders[words[i]][entries[place].ID] = true
		}
	}
	if r.sources.Remote {
		pending = 0
	}
	return holders, pending, err
}

// wordIndex is the part of the index that stays in memory: dropped mail, which leaves no trace on the disk,
// and all mail where the state is absent or cannot be written.
type wordIndex struct {
	sync.Mutex
	unstored map[string]store.Indexed
}

// index first brings the index up to date with the entries, as far as the scope allows. It runs no engine.
func (r *Reviews) index(ctx context.Context, entries []*Entry, scope Scope) (index ask.Index, pending int, err error) {
	w := &r.sources.words
	w.Lock()
	defer w.Unlock()
	stamps := map[string]string{}
	if r.db != nil {
		stamps, err = r.db.Stamps(ctx)
	}
	if err != nil {
		return nil, 0, err
	}
	var stale []*Entry
	for _, e := range entries {
		if stamps[store.Key(e.ID)] != e.stamp && w.unstored[e.ID].Stamp != e.stamp {
			stale = append(stale, e)
		}
	}
	pending, err = r.indexAll(ctx, stale, scope)
	stored, inMemory := make(map[string]int, len(entries)), map[int][]string{}
	for i := range entries {
		if held := w.unstored[entries[i].ID]; held.Stamp == entries[i].stamp {
			inMemory[i] = held.Words
		} else {
			stored[store.Key(entries[i].ID)] = i
		}
	}
	return func(words []string) (places []int, err error) {
		for place, held := range inMemory {
			if holdsAny(held, words) {
				places = append(places, place)
			}
		}
		if r.db == nil {
			return places, nil
		}
		ids, err := r.db.Holding(ctx, words)
		for _, id := range ids {
			if place, listed := stored[id]; listed {
				places = append(places, place)
			}
		}
		return places, err
	}, pending, err
}

func holdsAny(sorted, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		start, isStart := strings.CutSuffix(word, "*")
		at, found := slices.BinarySearch(sorted, start)
		return found || isStart && at < len(sorted) && strings.HasPrefix(sorted[at], start)
	})
}

// indexAll stores as it goes, so that an interrupted run is not lost.
func (r *Reviews) indexAll(ctx context.Context, stale []*Entry, scope Scope) (pending int, err error) {
	const batchSize = 500
	w := &r.sources.words
	var batch []store.Indexed
	keep := func(entries ...store.Indexed) {
		for _, entry := range entries {
			w.unstored[entry.ThreadID] = entry
		}
	}
	flush := func() {
		if len(batch) > 0 && (r.db == nil || r.db.Index(context.WithoutCancel(ctx), batch) != nil) {
			keep(batch...)
		}
		batch = nil
	}
	defer flush()
	inTime := func(yield func(*Entry, error) bool) {
		for _, entry := range stale {
			if !scope.Deadline.IsZero() && time.Now().After(scope.Deadline) || !yield(entry, ctx.Err()) {
				return
			}
		}
	}
	done := 0
	for indexed, err := range ordered.Map(inTime, false, func(entry *Entry) (store.Indexed, error) { return r.wordsOf(ctx, entry) }) {
		if err != nil && !errors.Is(err, ErrNotFound) && scope.Strict {
			return 0, fmt.Errorf("cannot index the mail: %w", err)
		}
		if err != nil || stale[done].Origin == FromDrop {
			keep(indexed)
		} else {
			batch = append(batch, indexed)
		}
		if len(batch) == batchSize {
			flush()
		}
		done++
		if scope.Progress != nil {
			scope.Progress(int64(done), int64(len(stale)))
		}
	}
	return len(stale) - done, ctx.Err()
}

// wordsOf gives a thread that cannot be read an entry without words.
func (r *Reviews) wordsOf(ctx context.Context, entry *Entry) (store.Indexed, error) {
	indexed := store.Indexed{ThreadID: entry.ID, Stamp: entry.stamp}
	m, err := r.sources.mail(ctx, entry.ID)
	if err == nil {
		indexed.Words = ask.IndexWords(m.thread)
	}
	return indexed, err
}
