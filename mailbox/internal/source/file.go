package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/mbox"
	"t2l/mailbox/internal/outlook"
)

// file is bytes that may hold mail: on disk, in memory, or unpacked from an archive.
type file struct {
	name string
	// within is its path inside the folder or archive that was named, if any.
	within string
	data   *io.SectionReader
	// packing counts the archives around it, and allowance is what they may still unpack to.
	packing   int
	allowance *int64
}

func newFile(name string, data io.ReaderAt, size int64) file {
	allowance := size*limit.Expansion + limit.ExpansionGrace
	return file{name: name, data: io.NewSectionReader(data, 0, size), allowance: &allowance}
}

func (f *file) readAt(offset, size int64) ([]byte, error) {
	data := make([]byte, max(0, min(size, f.data.Size()-offset)))
	if n, err := f.data.ReadAt(data, offset); n < len(data) {
		return nil, unreadable(f.name, err)
	}
	return data, nil
}

// read indexes a file of any format.
func (x *Index) read(ctx context.Context, f file) (found, error) {
	head, err := f.readAt(0, sniffSize)
	if err != nil {
		return found{}, err
	}
	format, err := sniff(f.name, head)
	if f.packing == 0 && (err != nil || format >= formatMessage && format <= formatOutlook) {
		x.advance(f.data.Size())
	}
	if err != nil {
		return found{}, err
	}
	var entry *Entry
	switch format {
	case formatMbox:
		return x.readMbox(ctx, f)
	case formatMessage:
		entry, err = f.readMessage(0, f.data.Size())
	case formatEmlx:
		entry, err = f.readEmlx(head)
	case formatOutlook:
		entry, err = x.readOutlook(f)
	default:
		return x.unpack(ctx, f, format)
	}
	if err != nil {
		return found{}, err
	}
	entry.Marks |= folderMarks(path.Dir(f.within)) | maildirMarks(f.name)
	return found{entries: []*Entry{entry}}, nil
}

func (x *Index) readMbox(ctx context.Context, f file) (found, error) {
	var result found
	marks := folderMarks(f.within) | maildirMarks(f.name)
	scanner := mbox.Scanner[Entry]{
		Describe: func(entry *Entry, h *header.Header, delivered func() time.Time) { entry.Fill(h, delivered) },
		Found: func(entry *Entry, span mbox.Span) {
			entry.data, entry.offset, entry.Size, entry.escaped = f.data, span.Offset, span.Size, span.Escaped
			entry.Marks |= marks
			result.entries = append(result.entries, entry)
		},
		Progress: x.progressOf(f),
	}
	before, err := scanner.Scan(ctx, f.data)
	if err != nil {
		return found{}, unreadable(f.name, err)
	}
	head, err := f.readAt(0, min(before, sniffSize))
	switch text := string(head); {
	case err != nil:
		return found{}, err
	case strings.Trim(text, "\ufeff \t\r\n\x01") == "":
	case startsWithMail(text):
		first, err := f.readMessage(0, before)
		if err != nil {
			return found{}, err
		}
		first.Marks, first.escaped = first.Marks|marks, true
		result.entries = append([]*Entry{first}, result.entries...)
	default:
		result.warnings = append(result.warnings, fmt.Sprintf("Skipped the first %d bytes of %s, which are not a whole message.", before, f.name))
	}
	return result, nil
}

func (x *Index) progressOf(f file) func(int64) {
	if f.packing > 0 {
		return func(int64) {} // the archive's own bytes are counted instead
	}
	return x.advance
}

// readMessage indexes the one message that lies between two offsets.
func (f *file) readMessage(start, end int64) (*Entry, error) {
	for size := int64(sniffSize); ; size *= 4 {
		head, err := f.readAt(start, min(size, end-start))
		if err != nil {
			return nil, err
		}
		text := string(head)
		skip := headerStart(text)
		h, body := header.Parse(text[skip:])
		const settled = 1 << 10 // a header cut off in mid-line leaves a short body behind
		if len(body) > settled || size >= end-start || size > limit.Header {
			entry := &Entry{data: f.data, offset: start + int64(skip), Size: end - start - int64(skip)}
			entry.Fill(&h, func() time.Time { return time.Time{} })
			return entry, nil
		}
	}
}

var emlxFlags = regexp.MustCompile(`<key>flags</key>\s*<integer>(\d+)`)

// readEmlx reads Apple Mail's form: a line with a length, the message, and a property list.
func (f *file) readEmlx(head []byte) (*Entry, error) {
	const deleted, draft, junk = 1 << 1, 1 << 6, 1 << 24
	line := emlxLength.FindSubmatch(head)
	length, _ := strconv.ParseInt(string(line[1]), 10, 64) // the pattern allows only a few digits
	start, tailStart := int64(len(line[0])), max(0, f.data.Size()-sniffSize)
	tail, err := f.readAt(tailStart, sniffSize)
	if err != nil {
		return nil, err
	}
	end, properties := min(start+length, f.data.Size()), ""
	// The list's own start outranks the length, which converting the line ends makes wrong.
	if at := strings.LastIndex(string(tail), "<?xml"); at >= 0 && tailStart+int64(at) > start && strings.Contains(string(tail[at:]), "<plist") {
		end, properties = tailStart+int64(at), string(tail[at:])
	}
	entry, err := f.readMessage(start, end)
	if err != nil {
		return nil, err
	}
	entry.CutShort = properties == "" && start+length > f.data.Size()
	if match := emlxFlags.FindStringSubmatch(properties); match != nil {
		flags, _ := strconv.ParseUint(match[1], 10, 64)
		for bit, mark := range map[uint64]header.Marks{deleted: header.Deleted, draft: header.Draft, junk: header.Junk} {
			if flags&bit != 0 {
				entry.Marks |= mark
			}
		}
	}
	return entry, nil
}

func (x *Index) readOutlook(f file) (*Entry, error) {
	entry, err := x.readConverted(f, outlook.ToMIME)
	if err != nil || entry.ID != "" {
		return entry, err
	}
	// Stored decisions know such a message by an id that takes no account of its files.
	words, err := x.readConverted(f, outlook.WithoutFiles)
	if err != nil {
		return nil, err
	}
	entry.Rename(words.ContentID(), nil)
	return entry, nil
}

func (x *Index) readConverted(f file, convert func(io.ReaderAt) (string, error)) (*Entry, error) {
	message, err := convert(f.data)
	if err != nil {
		return nil, &notMailError{f.name, err.Error(), !errors.Is(err, outlook.ErrNotMail)}
	}
	f.data, err = x.spool.add(strings.NewReader(message))
	if err != nil {
		return nil, err
	}
	return f.readMessage(0, f.data.Size())
}
