package imap

import (
	"context"
	"errors"
	"slices"
	"sync"

	"t2l/mailbox"
)

// asRemote groups threads in about the order in which an archive decodes them, the oldest first.
func asRemote(ctx context.Context, threads [][]Message, fetchAll func(context.Context, ...Ref) ([]Message, error)) (remote []mailbox.Remote) {
	const batchSize = 512 << 10
	byArrival := func(a, b Message) int { return a.Arrived.Compare(b.Arrived) }
	slices.SortStableFunc(threads, func(a, b []Message) int { return byArrival(slices.MinFunc(a, byArrival), slices.MinFunc(b, byArrival)) })
	batch := &download{fetch: fetchAll}
	for _, thread := range threads {
		if batch.size >= batchSize {
			batch = &download{fetch: fetchAll}
		}
		for _, m := range thread {
			batch.refs, batch.size = append(batch.refs, m.Ref), batch.size+m.Size
			take := batch.take
			fetch := func() ([]byte, error) { return take(ctx, m.Ref) }
			remote = append(remote, mailbox.Remote{Header: m.Raw, Size: m.Size, Arrived: m.Arrived, Sent: m.Sent, Fetch: fetch})
		}
	}
	return remote
}

// download fetches some threads together when any of their messages is wanted, and holds each only until it is taken.
type download struct {
	fetch func(context.Context, ...Ref) ([]Message, error)
	refs  []Ref
	size  int64

	mu   sync.Mutex
	held map[Ref][]byte
}

func (d *download) take(ctx context.Context, ref Ref) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.held[ref] == nil {
		wanted := []Ref{ref}
		if d.held == nil {
			wanted, d.held = d.refs, map[Ref][]byte{}
		}
		messages, err := d.fetch(ctx, wanted...)
		if err != nil {
			return nil, err
		}
		for _, m := range messages {
			d.held[m.Ref] = m.Raw
		}
	}
	raw, ok := d.held[ref]
	delete(d.held, ref)
	if !ok {
		return nil, errors.New("it has been moved or deleted on the server")
	}
	return raw, nil
}
