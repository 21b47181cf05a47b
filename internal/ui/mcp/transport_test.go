package mcp_test

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"t2l/internal/ui/mcp"
)

func TestABadLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	in, requests := io.Pipe()
	answers, out := io.Pipe()
	session, err := mcp.NewServer(nil, "test").Connect(t.Context(), mcp.NewTransport(in, out), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	defer requests.Close()
	lines := bufio.NewReader(answers)
	for _, exchange := range [][2]string{
		{`{"jsonrpc":"2.0","id":7,"method":"ping","params":{"x":"` + strings.Repeat("a", 17<<20) + `"}}`, `limit of 16 MB; send it in parts"},"id":7`},
		{`{"jsonrpc":`, `"code":-32700`},
		{`{"id":8}`, `"code":-32600`},
		{`{"jsonrpc":"2.0","id":9,"method":"ping"}`, `"id":9,"result"`},
	} {
		if _, err := io.WriteString(requests, exchange[0]+"\n"); err != nil {
			t.Fatal(err)
		}
		if answer, err := lines.ReadString('\n'); !strings.Contains(answer, exchange[1]) {
			t.Fatalf("got %q, %v; want %s", answer, err, exchange[1])
		}
	}
}
