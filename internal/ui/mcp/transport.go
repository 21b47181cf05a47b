package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// NewTransport carries one message on each line. A line that is too long or is no message gets an error
// in answer, where the SDK's own transport would end the session.
func NewTransport(in io.Reader, out io.Writer) sdk.Transport {
	s := &streams{in: bufio.NewReaderSize(in, sdk.DefaultMaxLineLength), out: out}
	return &sdk.IOTransport{Reader: s, Writer: s, MaxLineLength: -1}
}

type streams struct {
	in *bufio.Reader
	// unread is what is left of the latest good line.
	unread []byte

	writing sync.Mutex
	out     io.Writer
}

func (s *streams) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		line, err := s.in.ReadSlice('\n')
		line = bytes.TrimSpace(line)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			id := idIn(line)
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = s.in.ReadSlice('\n')
			}
			s.refuse(id, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is larger than the limit of %d MB; send it in parts", s.in.Size()>>20))
		case len(line) == 0:
		case !json.Valid(line):
			s.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON; send each message on one line")
		case !isMessage(line):
			s.refuse(idIn(line), jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message")
		default:
			s.unread = append(bytes.Clone(line), '\n')
		}
		if err != nil && len(s.unread) == 0 {
			return 0, err
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// isMessage leaves a batch to the SDK.
func isMessage(line []byte) bool {
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil || line[0] == '['
}

// idIn returns a request's id, if that comes before the place where the line was cut.
func idIn(line []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(line))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		if key == "id" {
			return value
		}
	}
	return nil
}

func (s *streams) refuse(id json.RawMessage, code int64, reason string) {
	answer, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: reason}})
	_, _ = s.Write(append(answer, '\n')) // The session's next write meets the same failure.
}

func (s *streams) Write(p []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(p)
}

// Close leaves the streams to their owner.
func (*streams) Close() error { return nil }
