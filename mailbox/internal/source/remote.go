package source

import (
	"time"

	"t2l/mailbox/internal/header"
)

// AddRemote indexes a message from its header alone. fetch is called for each read of it.
func (x *Index) AddRemote(head []byte, size int64, arrived time.Time, fetch func() ([]byte, error)) *Entry {
	h, _ := header.Parse(string(head))
	entry := &Entry{Size: size, fetch: fetch}
	entry.Fill(&h, func() time.Time { return arrived })
	x.Entries = append(x.Entries, entry)
	return entry
}
