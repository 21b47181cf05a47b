package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"t2l/mailbox/internal/limit"
)

var errExpansion = fmt.Errorf("it unpacks to more than the limit of %d times its size; unpack it yourself if you trust it", limit.Expansion)

// unpack indexes a file that holds other files, or another form of itself.
func (x *Index) unpack(ctx context.Context, f file, format format) (found, error) {
	if f.packing == limit.Packing {
		return found{}, &notMailError{f.name, fmt.Sprintf("packed inside more archives than the limit of %d; unpack it first", limit.Packing), true}
	}
	packed := io.NewSectionReader(progressReader{f.data, x.progressOf(f)}, 0, f.data.Size())
	f.packing++
	stream := bufio.NewReaderSize(packed, 64<<10)
	switch format {
	case formatZip:
		return x.readZip(ctx, f, packed)
	case formatTar:
		return x.readTar(ctx, f, stream)
	case formatBzip2:
		return x.readMember(ctx, f, bzip2.NewReader(stream))
	case formatUTF16:
		return x.readMember(ctx, f, transform.NewReader(stream, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder()))
	case formatOldMac:
		return x.readMember(ctx, f, returnsToNewlines{stream})
	case formatMMDF:
		return x.readMember(ctx, f, &mmdfToMbox{stream: stream})
	}
	unzipped, err := gzip.NewReader(stream)
	if err != nil {
		return found{}, damaged(f.name, err)
	}
	return x.readMember(ctx, f, unzipped)
}

func (x *Index) readZip(ctx context.Context, f file, packed *io.SectionReader) (found, error) {
	archive, err := zip.NewReader(packed, packed.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are only ever shown
		return found{}, damaged(f.name, err)
	}
	if err := refuseByMembers(f.name, archive.File); err != nil {
		return found{}, err
	}
	var all collection
	for _, member := range archive.File {
		inner, wanted := f.member(member.Name)
		if !wanted || member.FileInfo().IsDir() {
			continue
		}
		stream, err := member.Open()
		if err != nil {
			all.add(found{}, damaged(inner.name, err))
			continue
		}
		result, err := x.readMember(ctx, inner, stream)
		_ = stream.Close() // reading has reported any damage
		if isFatal(ctx, err) {
			return found{}, err
		}
		all.add(result, err)
	}
	return all.result(f.name)
}

func refuseByMembers(name string, members []*zip.File) error {
	for _, member := range members {
		const encrypted = 1
		switch {
		case member.Flags&encrypted != 0:
			return &notMailError{name, "a zip file encrypted with a password; unpack it first", true}
		case member.Name == "[Content_Types].xml", member.Name == "mimetype":
			return &notMailError{name, "an office document, not an email; " + saveAsMail, false}
		case strings.Contains(member.Name, "com.microsoft.__Messages"):
			return &notMailError{name, "an Outlook for Mac archive (.olm); drag the messages from Outlook into a folder", true}
		}
	}
	return nil
}

func (x *Index) readTar(ctx context.Context, f file, stream io.Reader) (found, error) {
	var all collection
	for archive := tar.NewReader(stream); ; {
		member, err := archive.Next()
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			if isFatal(ctx, err) {
				return found{}, unreadable(f.name, err)
			} else if !errors.Is(err, io.EOF) {
				all.add(found{}, damaged(f.name, err))
			}
			return all.result(f.name)
		}
		if inner, wanted := f.member(member.Name); wanted && member.Typeflag == tar.TypeReg {
			result, err := x.readMember(ctx, inner, archive)
			if isFatal(ctx, err) {
				return found{}, err
			}
			all.add(result, err)
		}
	}
}

func (f file) member(name string) (inner file, wanted bool) {
	name = strings.ReplaceAll(name, `\`, "/")
	f.name, f.within = f.name+"/"+name, path.Join(path.Dir(f.within), name)
	return f, !isSidecar(name)
}

// readMember indexes what a stream unpacks to. If the stream breaks off, it keeps the mail before the break.
func (x *Index) readMember(ctx context.Context, f file, stream io.Reader) (found, error) {
	guard := &guardedReader{ctx: ctx, stream: stream, allowance: f.allowance}
	buffered := bufio.NewReaderSize(guard, sniffSize)
	head, _ := buffered.Peek(sniffSize) // the guard keeps any error
	format, err := sniff(f.name, head)
	switch {
	case isFatal(ctx, guard.err):
		return found{}, unreadable(f.name, guard.err)
	case err != nil && guard.err != nil:
		return found{}, damaged(f.name, guard.err)
	case err != nil:
		return found{}, err
	case format == formatTar && f.packing < limit.Packing: // needs no copy of its own
		f.packing++
		result, err := x.readTar(ctx, f, buffered)
		if isFatal(ctx, guard.err) {
			return found{}, unreadable(f.name, guard.err)
		}
		return result, err
	}
	f.data, err = x.spool.add(buffered)
	if err != nil {
		return found{}, err
	}
	if isFatal(ctx, guard.err) {
		return found{}, unreadable(f.name, guard.err)
	}
	result, err := x.read(ctx, f)
	if guard.err != nil && len(result.entries) > 0 {
		result.entries[len(result.entries)-1].CutShort = true
		result.warnings = append(result.warnings, fmt.Sprintf("Read only what comes before the damage in %s (%v); copy or download it again.", f.name, guard.err))
	}
	return result, err
}

// readStream indexes standard input or a pipe.
func (x *Index) readStream(ctx context.Context, name string, stream io.Reader) (found, error) {
	if stream == nil {
		return found{}, fmt.Errorf("%s is %w", name, errEmpty)
	}
	if redirected, ok := stream.(*os.File); ok {
		info, err := redirected.Stat()
		if at, _ := redirected.Seek(0, io.SeekCurrent); err == nil && info.Mode().IsRegular() && at == 0 {
			return x.read(ctx, newFile(name, redirected, info.Size()))
		}
	}
	// The pipe lets a cancelled context end the wait for a stream that stays silent.
	out, in := io.Pipe()
	defer out.Close() //nolint:errcheck // never fails
	defer context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })()
	go func() {
		_, err := io.Copy(in, stream)
		in.CloseWithError(err)
	}()
	data, err := x.spool.add(io.TeeReader(out, progressWriter(x.advance)))
	if err != nil {
		return found{}, unreadable(name, err)
	}
	return x.read(ctx, newFile(name, data, data.Size()))
}

// isFatal tells the failures that end a whole archive from those that cost one member.
func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, errExpansion) || errors.Is(err, errNoRoom))
}

func damaged(name string, err error) error {
	return &notMailError{name, fmt.Sprintf("damaged or incomplete (%v); copy or download it again", err), true}
}

// guardedReader ends a stream quietly at its first error, which it keeps, or when it has unpacked too much.
type guardedReader struct {
	ctx       context.Context
	stream    io.Reader
	allowance *int64
	err       error
}

func (g *guardedReader) Read(buffer []byte) (int, error) {
	if g.err != nil {
		return 0, io.EOF
	}
	n, err := g.stream.Read(buffer)
	*g.allowance -= int64(n)
	switch {
	case *g.allowance < 0:
		g.err = errExpansion
	case errors.Is(err, io.EOF):
		return n, io.EOF
	case err != nil:
		g.err = err
	default:
		g.err = g.ctx.Err()
	}
	return n, nil
}

type progressReader struct {
	data    io.ReaderAt
	advance func(int64)
}

func (p progressReader) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := p.data.ReadAt(buffer, offset)
	p.advance(int64(n))
	return n, err
}

type progressWriter func(int64)

func (advance progressWriter) Write(data []byte) (int, error) {
	advance(int64(len(data)))
	return len(data), nil
}

// returnsToNewlines reads a file whose lines end in CR, as on the classic Mac OS.
type returnsToNewlines struct{ stream io.Reader }

func (r returnsToNewlines) Read(buffer []byte) (int, error) {
	n, err := r.stream.Read(buffer)
	copy(buffer, bytes.ReplaceAll(buffer[:n], []byte("\r"), []byte("\n")))
	return n, err
}
