package display

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

const hostile = "a\x1b]0;title\x07b\u009b2Jc\u202ed\re"

func TestMailCannotCommandATerminal(t *testing.T) {
	var out bytes.Buffer
	p := New(&out, func(string) string { return "" })
	p.Line(Red, hostile)
	p.Paragraph(Bold, 2, hostile)
	p.Hanging(Dim, hostile, hostile)
	p.Notice(Red, "t2l: ", hostile)
	if err := p.JSON(hostile); err != nil || strings.ContainsAny(out.String(), "\x1b\x07\u009b\u202e\r") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestJSONLosesNothing(t *testing.T) {
	line, err := JSONLine(hostile + " £ — <b>")
	var back string
	if err != nil || json.Unmarshal(line, &back) != nil || back != hostile+" £ — <b>" {
		t.Errorf("got %s, %v", line, err)
	}
}

func TestAppendJSONStringAgreesWithJSONLine(t *testing.T) {
	for _, odd := range []string{"", "\"", "\\", "\x00", "\b", "\f", "\n", "\t", "\x7f", "\xff", "é", "\u061c", "\u2028", "\u2029", "\ufffd", "<&>", hostile} {
		for at := range 20 {
			text := strings.Repeat("a", at) + odd + strings.Repeat("z", 19-at)
			if want, err := JSONLine(text); err != nil || string(AppendJSONString(nil, text))+"\n" != string(want) {
				t.Fatalf("got %s, want %s, %v", AppendJSONString(nil, text), want, err)
			}
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string]string{
		"one two three four":      "one two|three four",
		"a\n\n  b":                "a||  b",
		"see /a/very/long/path x": "see|/a/very/long/path|x",
		"日本語の長い文章です":              "日本語の長|い文章です",
	} {
		if got := strings.Join(Wrap(text, 10), "|"); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
	if got := Truncate("one\ntwo three", 8); got != "one two…" {
		t.Errorf("got %q", got)
	}
}
