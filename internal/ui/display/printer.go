// Package display prints mail on a terminal as text and nothing else: wrapped, and
// coloured only where a person is watching.
package display

import (
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// Style is a terminal's code for a look.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

const (
	widest    = 80
	narrowest = 40
)

// Printer writes to one stream. It is safe for concurrent use, and keeps its first error for Err.
type Printer struct {
	// Terminal reports whether a person is watching.
	Terminal bool
	// Width is the number of columns that text is wrapped to.
	Width int

	colour bool
	mu     sync.Mutex
	w      io.Writer
	err    error
}

// New makes a Printer that honours NO_COLOR and TERM.
func New(w io.Writer, getenv func(string) string) *Printer {
	p := &Printer{w: w, Width: widest}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.Terminal = true
		p.colour = getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns >= narrowest {
			p.Width = min(columns, widest)
		}
	}
	return p
}

// Line prints text on one line, however long.
func (p *Printer) Line(style Style, text string) {
	p.write([]byte(p.paint(style, strings.ReplaceAll(Safe(text), "\n", " ")) + "\n"))
}

// Blank prints an empty line.
func (p *Printer) Blank() { p.write([]byte{'\n'}) }

// Paragraph prints text wrapped, with every line indented.
func (p *Printer) Paragraph(style Style, indent int, text string) {
	p.block(Plain, strings.Repeat(" ", indent), style, text)
}

// Hanging prints a styled label, and text wrapped to the right of it.
func (p *Printer) Hanging(style Style, label, text string) {
	p.block(style, Safe(label), Plain, text)
}

// Notice is Hanging on a terminal. Elsewhere it breaks no line, so that a log can be searched.
func (p *Printer) Notice(style Style, label, text string) {
	if p.Terminal {
		p.Hanging(style, label, text)
		return
	}
	p.write([]byte(label + strings.ReplaceAll(Safe(text), "\n", "\n  ") + "\n"))
}

func (p *Printer) block(labelStyle Style, label string, textStyle Style, text string) {
	indent := Columns(label)
	var out []byte
	margin := p.paint(labelStyle, label)
	for _, line := range Wrap(text, max(p.Width-indent, narrowest/2)) {
		out = append(append(out, strings.TrimRight(margin+p.paint(textStyle, line), " ")...), '\n')
		margin = strings.Repeat(" ", indent)
	}
	p.write(out)
}

// Write prints bytes as they are, which must already be safe.
func (p *Printer) Write(text []byte) (int, error) {
	p.write(text)
	if err := p.Err(); err != nil {
		return 0, err
	}
	return len(text), nil
}

// Err returns the first error in writing.
func (p *Printer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

func (p *Printer) write(text []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil {
		_, p.err = p.w.Write(text)
	}
}

func (p *Printer) paint(style Style, text string) string {
	if !p.colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
