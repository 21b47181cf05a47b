package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// spoolMemory is how much unpacked mail is kept in memory. The rest goes to a temporary file.
const spoolMemory = 16 << 20

var errNoRoom = errors.New("no room to unpack the mail; set TMPDIR to a folder with more space")

// spool makes streams readable at any offset. It is safe for concurrent use.
type spool struct {
	mu             sync.Mutex
	inMemory, size int64
	file           *os.File
	// linked is set where an open file cannot be removed, as on Windows.
	linked bool
}

func (s *spool) add(stream io.Reader) (*io.SectionReader, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	room := spoolMemory - s.inMemory
	start, err := io.ReadAll(io.LimitReader(stream, room+1))
	if err != nil {
		return nil, err
	}
	if size := int64(len(start)); size <= room {
		s.inMemory += size
		return io.NewSectionReader(bytes.NewReader(start), 0, size), nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "t2l-")
		if err != nil {
			return nil, fmt.Errorf("%w (%w)", errNoRoom, err)
		}
		// With no name, the mail is gone when the process ends, however it does.
		s.linked = os.Remove(s.file.Name()) != nil
	}
	offset := s.size
	size, err := io.Copy(s, io.MultiReader(bytes.NewReader(start), stream))
	return io.NewSectionReader(s.file, offset, size), err
}

// Write appends to the temporary file, for add.
func (s *spool) Write(data []byte) (int, error) {
	n, err := s.file.WriteAt(data, s.size)
	s.size += int64(n)
	if err != nil {
		return n, fmt.Errorf("%w (%w)", errNoRoom, err)
	}
	return n, nil
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if s.linked {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	s.file = nil
	return err
}
