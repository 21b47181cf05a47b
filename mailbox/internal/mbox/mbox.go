// Package mbox finds the messages in every dialect of mbox, without holding the file in memory.
//
// A line that starts with "From " begins a message only if it looks like a separator and a
// header follows it. A Content-Length is believed only if it ends at the next separator.
package mbox

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"sort"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/limit"
)

const (
	// segmentSize is what one goroutine scans at a time; it fits in a core's cache.
	segmentSize = 512 << 10
	lookBehind  = 512
	lookAhead   = 16 << 10
)

// Span is where a message lies, without its separator.
type Span struct {
	Offset, Size int64
	// Escaped is set unless the file shows that it leaves "From " lines as they are.
	Escaped bool
}

// Scanner indexes one mbox as values of type T.
type Scanner[T any] struct {
	// Describe fills in a value from a header and its separator's date, on any goroutine.
	// It must copy what it keeps of the header, whose memory is then reused.
	// The value is dropped if the message proves to be part of another.
	Describe func(value *T, h *header.Header, delivered func() time.Time)
	// Found is given each message in order.
	Found func(value *T, span Span)
	// Progress is told of each further run of bytes scanned, on any goroutine.
	Progress func(bytes int64)
}

// start is a separator that may begin a message.
type start[T any] struct {
	value             T
	separator, header int64
	// end is where Content-Length says that the message ends, or 0.
	end   int64
	patch bool
}

type segment[T any] struct {
	starts    []*start[T]
	unescaped bool
}

var buffers = sync.Pool{New: func() any { return new([lookBehind + segmentSize + lookAhead]byte) }}

// Scan finds the messages in file. It returns the number of bytes before the first.
func (s *Scanner[T]) Scan(ctx context.Context, file *io.SectionReader) (skipped int64, err error) {
	segments := make([]segment[T], (file.Size()+segmentSize-1)/segmentSize)
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(segments) && stopped.Err() == nil; i++ {
		group.Go(func() error { return s.scanSegment(file, int64(i)*segmentSize, &segments[i]) })
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return 0, err
	}
	return s.frame(segments, file.Size()), nil
}

func (s *Scanner[T]) scanSegment(file *io.SectionReader, offset int64, out *segment[T]) error {
	buffer := buffers.Get().(*[lookBehind + segmentSize + lookAhead]byte)
	defer buffers.Put(buffer)
	base := max(0, offset-lookBehind)
	window, err := readAt(file, buffer[:], base)
	if err != nil {
		return err
	}
	first := int(offset - base)
	last := min(len(window), first+segmentSize)
	var h header.Header
	var line []byte
	delivered := func() time.Time { return separatorDate(line) }
	for at := nextFromLine(window, first, last); at >= 0; at = nextFromLine(window, at+1, last) {
		var rest []byte
		line, rest = cutLine(window[at:])
		if !looksLikeSeparator(line) || opensAttachment(window[:at]) {
			out.unescaped = true
			continue
		}
		headerAt := base + int64(at+len(line)) + 1
		head, complete := headerBlock(rest)
		if !complete && base+int64(len(window)) < file.Size() {
			head, err = readLongHeader(file, headerAt)
			if err != nil {
				return err
			}
		}
		var leader, length int
		h, leader, length = parseHeader(head)
		if !isMessage(&h, line, leader) {
			out.unescaped = true
			continue
		}
		found := &start[T]{separator: base + int64(at), header: headerAt + int64(leader), patch: bytes.HasSuffix(bytes.TrimSpace(line), gitPatchDate)}
		if h.ContentLength != "" {
			if bodyLength, err := strconv.ParseUint(h.ContentLength, 10, 40); err == nil {
				found.end = headerAt + int64(length) + int64(bodyLength)
			}
		}
		s.Describe(&found.value, &h, delivered)
		out.starts = append(out.starts, found)
	}
	s.Progress(int64(last - first))
	return nil
}

// frame decides which separators are real, and reports their messages.
func (s *Scanner[T]) frame(segments []segment[T], size int64) (skipped int64) {
	count := 1
	for i := range segments {
		count += len(segments[i].starts)
	}
	starts, unescaped := make([]*start[T], 0, count), false
	for i := range segments {
		unescaped = unescaped || segments[i].unescaped
		for _, found := range segments[i].starts {
			// A patch pasted into a message looks like a message, and is one only in a file of patches.
			if !found.patch || len(starts) == 0 || starts[0].patch {
				starts = append(starts, found)
			}
		}
	}
	starts = append(starts, &start[T]{separator: size})
	for i := 0; i < len(starts)-1; {
		next, framed := i+1, false
		if end := starts[i].end; end > 0 {
			const slack = int64(len("\r\n\r\n"))
			at := sort.Search(len(starts), func(j int) bool { return starts[j].separator >= end })
			framed = at > i && at < len(starts) && starts[at].separator-end <= slack
			if framed {
				next = at
			}
		}
		unescaped = unescaped || next > i+1
		s.Found(&starts[i].value, Span{starts[i].header, max(0, starts[next].separator-starts[i].header), !framed || !unescaped})
		i = next
	}
	return starts[0].separator
}

// nextFromLine returns where the next line that starts with "From " does so, in window[from:to], or -1.
// It hops between "F" and " ": the first is rare in prose, and the second absent from base64.
func nextFromLine(window []byte, from, to int) int {
	for from < to {
		skip := bytes.IndexByte(window[from:to], 'F')
		if skip < 0 {
			return -1
		}
		at := from + skip
		if startsLine(window, at) && bytes.HasPrefix(window[at:], fromSpace) {
			return at
		}
		from = at + 1
		if skip < 64 {
			space := bytes.IndexByte(window[from:], ' ')
			if space < 0 {
				return -1
			}
			from = max(from, from+space-len("From"))
		}
	}
	return -1
}

// startsLine allows for a byte order mark, which joining files with cat leaves in the middle too.
func startsLine(window []byte, at int) bool {
	before := bytes.TrimSuffix(window[:at], byteOrderMark)
	return len(before) == 0 || before[len(before)-1] == '\n'
}

// headerBlock returns text up to and including its first empty line. It stops early at a
// "From " line, so that a run of separators does not take quadratic time.
func headerBlock(text []byte) (head []byte, complete bool) {
	for rest := bytes.TrimLeft(text, "\r\n"); len(rest) > 0; {
		if line := bytes.TrimPrefix(rest, byteOrderMark); bytes.HasPrefix(line, fromSpace) && !isFromField(line) {
			return text[:len(text)-len(rest)], true
		}
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			break
		}
		empty := end <= 2 && len(bytes.TrimRight(rest[:end], "\r")) == 0
		rest = rest[end+1:]
		if empty {
			return text[:len(text)-len(rest)], true
		}
	}
	return text, false
}

// parseHeader also returns where in head the header starts and ends. The fields share head's memory.
func parseHeader(head []byte) (h header.Header, start, end int) {
	text := unsafe.String(unsafe.SliceData(head), len(head)) // a copy would be a third of all that indexing allocates
	start = header.Leader(text)
	h, body := header.Parse(text[start:])
	return h, start, len(text) - len(body)
}

func readLongHeader(file *io.SectionReader, offset int64) ([]byte, error) {
	text, err := readAt(file, make([]byte, limit.Header+1), offset)
	head, _ := headerBlock(text)
	return head, err
}

func readAt(file *io.SectionReader, buffer []byte, offset int64) ([]byte, error) {
	n, err := file.ReadAt(buffer, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], err
}

func cutLine(text []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(text, []byte("\n"))
	return line, rest
}
