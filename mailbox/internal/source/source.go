// Package source finds the messages in files, folders and archives, by their content,
// and reads any one of them again on demand. It indexes headers, and keeps no bodies.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"unsafe"

	"t2l/mailbox/internal/mbox"
	"t2l/mailbox/internal/threading"
)

// Entry is a message in the index.
type Entry struct {
	threading.Node
	Size int64
	// CutShort marks the last message of a file that ends too soon.
	CutShort bool

	escaped bool
	offset  int64
	data    io.ReaderAt
	// fetch stands in for data where the message is on a server, whose Size may be only an estimate.
	fetch func() ([]byte, error)
}

// Read returns the message, or its first bytes if it has more than most.
func (e *Entry) Read(most int64) (string, error) {
	if e.fetch != nil {
		raw, err := e.fetch()
		if most < e.Size {
			raw = raw[:min(int64(len(raw)), most)]
		}
		return string(raw), err
	}
	buffer := make([]byte, min(e.Size, most))
	if n, err := e.data.ReadAt(buffer, e.offset); n < len(buffer) {
		if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op == "open" {
			return "", err
		}
		return "", fmt.Errorf("the file has changed: %w", err)
	}
	raw := unsafe.String(unsafe.SliceData(buffer), len(buffer)) // nothing else holds the buffer
	if e.escaped {
		return mbox.Unescape(raw), nil
	}
	return raw, nil
}

// closedFile is the path of a file that is opened for each read, since a Maildir has too many to keep open.
type closedFile string

func (path closedFile) ReadAt(buffer []byte, offset int64) (int, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer file.Close() //nolint:errcheck // only read from
	return file.ReadAt(buffer, offset)
}

// Index holds the messages of some sources, in the order stored.
type Index struct {
	Entries []*Entry
	// Warnings are whole sentences.
	Warnings []string

	spool spool
	// mu guards open, and lets one call of progress run at a time.
	mu          sync.Mutex
	open        []io.Closer
	progress    func(done, total int64)
	done, total int64
}

// Close releases the files. No entry can be read after it.
func (x *Index) Close() error {
	err := x.spool.close()
	for _, file := range x.open {
		err = errors.Join(err, file.Close())
	}
	x.open = nil
	return err
}

// Open indexes files, folders and "-", which is stdin. Each must hold mail. progress may be nil.
func Open(ctx context.Context, paths []string, stdin io.Reader, progress func(done, total int64)) (*Index, error) {
	x := &Index{progress: progress}
	listings := make([]listing, len(paths))
	for i, path := range paths {
		var err error
		listings[i], err = list(ctx, path)
		if err != nil {
			return nil, err
		}
		for _, file := range listings[i].files {
			x.total += file.size
		}
	}
	for _, l := range listings {
		found, err := x.readListing(ctx, l, stdin)
		if err != nil {
			return nil, errors.Join(err, x.Close())
		}
		x.add(found)
	}
	return x, nil
}

// FromMemory indexes messages or containers. One that holds no mail is a warning, unless all are so.
func FromMemory(raws [][]byte) (*Index, error) {
	x := &Index{}
	var refusals []error
	for i, raw := range raws {
		name := "the data"
		if len(raws) > 1 {
			name = fmt.Sprintf("item %d", i+1)
		}
		found, err := x.read(context.Background(), newFile(name, bytes.NewReader(raw), int64(len(raw))))
		x.add(found)
		if err != nil {
			refusals = append(refusals, err)
			x.Warnings = append(x.Warnings, skipped(err))
		}
	}
	if len(x.Entries) == 0 && len(refusals) > 0 {
		return nil, errors.Join(refusals[0], x.Close())
	}
	return x, nil
}

// found is what one file or folder holds.
type found struct {
	entries  []*Entry
	warnings []string
}

func (x *Index) add(f found) {
	x.Warnings = append(x.Warnings, f.warnings...)
	if x.Entries == nil {
		x.Entries = f.entries
	} else {
		x.Entries = append(x.Entries, f.entries...)
	}
}

func (x *Index) advance(bytes int64) {
	if x.progress == nil {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.done += bytes
	if x.total > 0 {
		x.done = min(x.done, x.total) // an archive's directory is read twice
	}
	x.progress(x.done, x.total)
}

func (x *Index) keepOpen(file io.Closer) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.open = append(x.open, file)
}

// unreadable names the cause of a failure of the file system, and its cure.
func unreadable(name string, err error) error {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot read %s: %w; check the name and the folder", name, err)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot read %s: %w; copy it to somewhere that you can read", name, err)
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

func skipped(err error) string { return "Skipped a file: " + err.Error() + "." }
