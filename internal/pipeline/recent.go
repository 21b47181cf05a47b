package pipeline

import (
	"reflect"
	"slices"
	"sync"

	"t2l/extract"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// Recent remembers what the checks lately made of some mail and some decisions. A review opens its thread before
// and after each decision, and replays the earlier ones each time; with this, only what is new is checked.
// It compares all that the checks were given, so it never needs clearing.
type Recent struct {
	checked latest[checkInput, *Findings]
}

type checkInput struct {
	thread          *thread.Thread
	result          extract.Result
	me              []string
	skipAttachments bool
}

// How many threads are remembered, and how many sets of decisions for each.
const mostThreads, mostDecisions = 4, 16

func (r *Recent) verify(input checkInput, check func() *Findings) *Findings {
	if r == nil {
		return check()
	}
	found, _ := r.checked.get(input, mostThreads, func() (*Findings, error) {
		found := check()
		found.applied = &latest[verify.Decisions, *verify.Report]{}
		return found, nil
	})
	return found
}

func (f *Findings) apply(d verify.Decisions) (*verify.Report, error) {
	if f.applied == nil {
		return f.Report.Apply(d)
	}
	// Over makes a copy, in which decisions that say the same look the same.
	key := verify.Decisions{}.Over(d)
	slices.Sort(key.Keep)
	slices.Sort(key.Drop)
	return f.applied.get(key, mostDecisions, func() (*verify.Report, error) { return f.Report.Apply(d) })
}

// latest holds the last few results of some work, for keys that a map cannot have.
type latest[K, V any] struct {
	mu      sync.Mutex
	entries []keyed[K, V]
}

type keyed[K, V any] struct {
	key   K
	value V
}

func (l *latest[K, V]) get(key K, most int, work func() (V, error)) (V, error) {
	l.mu.Lock()
	entries := l.entries
	l.mu.Unlock()
	for _, e := range entries {
		if reflect.DeepEqual(e.key, key) {
			return e.value, nil
		}
	}
	value, err := work()
	if err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.entries = append([]keyed[K, V]{{key, value}}, l.entries[:min(len(l.entries), most-1)]...)
	}
	return value, err
}
