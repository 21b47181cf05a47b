package source

import (
	"bufio"
	"bytes"
	"errors"
)

// mmdfMark is the line before and after each message of an MMDF mailbox.
const mmdfMark = "\x01\x01\x01\x01"

// mmdfToMbox reads an MMDF mailbox as an mbox.
type mmdfToMbox struct {
	stream  *bufio.Reader
	pending []byte
	err     error
}

func (m *mmdfToMbox) Read(buffer []byte) (int, error) {
	for len(m.pending) == 0 && m.err == nil {
		m.pending, m.err = m.stream.ReadSlice('\n')
		if errors.Is(m.err, bufio.ErrBufferFull) {
			m.err = nil
		} else if string(bytes.TrimRight(m.pending, "\r\n")) == mmdfMark {
			m.pending = m.separator()
		}
	}
	if len(m.pending) == 0 {
		return 0, m.err
	}
	n := copy(buffer, m.pending)
	m.pending = m.pending[n:]
	return n, nil
}

// separator returns what stands for a mark: nothing, unless a header follows it.
func (m *mmdfToMbox) separator() []byte {
	next, _ := m.stream.Peek(len("From ")) // the next read reports any error
	if len(next) == 0 || next[0] <= ' ' || string(next) == "From " {
		return nil
	}
	return []byte("From -\n")
}
