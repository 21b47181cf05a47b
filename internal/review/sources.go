package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"t2l/extract"
	"t2l/internal/pipeline"
	"t2l/internal/store"
	"t2l/mailbox"
	"t2l/mailbox/thread"
)

// Archive is indexed mail that does not change, such as a mailbox.Archive.
type Archive interface {
	Summaries() []mailbox.Summary
	Thread(id string) (*thread.Thread, error)
}

// Sources say which threads are reviewed, besides those that are dropped.
type Sources struct {
	// Archive may be nil.
	Archive Archive
	// Wider, unless it is nil, returns all the mail that Archive was chosen from, where a term may have moved on.
	Wider func() Archive
	// Remote says that reading a thread downloads it, so that fewer are read to find those that bear on each other.
	Remote bool
	// Queue adds the threads that the daemon has stored: for one Account, or if that is empty for all.
	Queue   bool
	Account string
	// AskModel has the pipeline's own engine examine each thread that is opened, even if that is a model.
	AskModel bool
}

// Origin says where a thread comes from.
type Origin string

// The origins.
const (
	FromArchive Origin = "archive"
	FromDrop    Origin = "dropped"
	FromQueue   Origin = "daemon"
)

// threadFinder finds a thread in the sources. Of several copies, it takes the one with the most messages.
type threadFinder struct {
	db *store.DB
	Sources
	archived map[string]Entry
	decoded  recentThreads
	words    wordIndex
	shelf    func() *shelf

	mu      sync.Mutex
	files   [][]byte
	dropped map[string]*thread.Thread
	// droppedClues has an entry for each of dropped.
	droppedClues []neighbour
	seen         map[string]knownProgress
}

// mail is a thread, with what the daemon knows of it.
type mail struct {
	thread *thread.Thread
	result extract.Result
	me     []string
}

// examine keeps to the findings that the daemon drafted from, even if an older engine made them.
func (m mail) examine(ctx context.Context, p *pipeline.Pipeline) (*pipeline.Findings, error) {
	if m.result.Engine != "" {
		return p.Verify(m.thread, m.result), nil
	}
	return p.Examine(ctx, m.thread)
}

func newThreadFinder(db *store.DB, sources Sources) *threadFinder {
	s := &threadFinder{db: db, Sources: sources, archived: map[string]Entry{}, seen: map[string]knownProgress{}}
	s.words.unstored = map[string]store.Indexed{}
	if sources.Archive != nil {
		for _, summary := range sources.Archive.Summaries() {
			s.archived[summary.ID] = newEntry(summary, FromArchive)
		}
		s.shelf = sync.OnceValue(func() *shelf { return newShelf(sources) })
	}
	return s
}

func (s *threadFinder) mail(ctx context.Context, id string) (mail, error) {
	s.mu.Lock()
	m := mail{thread: s.dropped[id]}
	s.mu.Unlock()
	size := func() int {
		if m.thread == nil {
			return 0
		}
		return len(m.thread.Messages)
	}
	if entry, ok := s.archived[id]; ok && entry.Messages > size() {
		t, err := s.decoded.get(id, s.Archive.Thread)
		if err != nil {
			return mail{}, err
		}
		m.thread = t
	}
	if s.Queue {
		switch queued, err := s.db.Thread(ctx, s.Account, id); {
		case errors.Is(err, store.ErrNotFound):
		case err != nil:
			return mail{}, err
		case m.thread == nil || queued.Thread.ID == id && len(queued.Thread.Messages) >= size():
			m = mail{queued.Thread, queued.Result, queued.Me}
		}
	}
	if m.thread == nil {
		return mail{}, fmt.Errorf("the thread %q was %w in this mail", id, ErrNotFound)
	}
	return m, nil
}

// remember keeps how far a view has come, and passes it on.
func (s *threadFinder) remember(v *View, err error) (*View, error) {
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen[store.Key(v.ID)] = knownProgress{
		Progress: v.Progress, messages: len(v.Findings.Own().Thread.Messages), at: time.Now(),
		commitments: v.Own().Commitments(), unsettled: len(v.Findings.Report.Problems()) > 0, withoutMe: v.Sender == "",
	}
	return v, nil
}

// forgetJoined has the other threads of some views opened again, since a decision on one thread can change their terms.
func (s *threadFinder) forgetJoined(views ...*View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range views {
		for _, part := range v.Findings.Parts() {
			if part.Thread.ID != v.ID {
				delete(s.seen, store.Key(part.Thread.ID))
			}
		}
	}
}

// Drop adds files of mail for as long as the process lasts, and returns the ids of the threads that they hold.
// Their messages join those of the files dropped before.
func (r *Reviews) Drop(files ...[]byte) ([]string, error) {
	alone, err := mailbox.Parse(files...)
	if err != nil {
		return nil, err
	}
	if len(alone) == 0 {
		return nil, errors.New("found only drafts, junk or t2l's own messages, which are never evidence; give the messages that were sent and received")
	}
	fresh := map[string]bool{}
	for _, t := range alone {
		fresh[t.ID] = true
	}
	s := r.sources
	s.mu.Lock()
	defer s.mu.Unlock()
	threads := alone
	if len(s.files) > 0 {
		threads, err = mailbox.Parse(slices.Concat(s.files, files)...)
		if err != nil {
			return nil, err
		}
	}
	s.files, s.dropped, s.droppedClues = append(s.files, files...), map[string]*thread.Thread{}, nil
	// New mail may bear on any thread that was seen before.
	clear(s.seen)
	var ids []string
	for _, t := range threads {
		s.dropped[t.ID], s.droppedClues = t, append(s.droppedClues, neighbourOf(t))
		if slices.ContainsFunc(t.Messages, func(m thread.Message) bool { return fresh[m.ID] }) {
			ids = append(ids, t.ID)
		}
	}
	return ids, nil
}

func (s *threadFinder) lastSeen(threadID string) knownProgress {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen[store.Key(threadID)]
}

func (s *threadFinder) isQueueOnly() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Queue && len(s.archived)+len(s.dropped) == 0
}
