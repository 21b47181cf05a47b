//go:build unix

package tui_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	rt "t2l/internal/review/reviewtest"
	"t2l/internal/ui/cli"
)

// TestMain lets the tests run the real command, as a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("T2L_TEST_AS_COMMAND") != "" {
		os.Exit(cli.Run(context.Background(), os.Args[1:], cli.System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}))
	}
	os.Exit(m.Run())
}

const (
	enter, clearLine = "\r", "\x15"
	down, escape     = "\x1b[B", "\x1b"
)

// user has a folder and a state of their own.
type user struct {
	*testing.T
	dir, state string
	env, args  []string
}

func newUser(t *testing.T, args ...string) *user {
	return &user{T: t, dir: t.TempDir(), state: t.TempDir(), args: args}
}

// pumpsUser reviews the thread Pumps as Me. Its rows are Request, First, Hedge, Payment and Moved.
func pumpsUser(t *testing.T) *user {
	source, candidates := rt.Files(t, rt.Pumps(), rt.Claims())
	return newUser(t, source, "--candidates", candidates, "--me", rt.Me)
}

func (u *user) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	u.must(err)
	cmd := exec.CommandContext(u.Context(), self, slices.Concat([]string{"review"}, u.args, args)...)
	cmd.Dir, cmd.Env = u.dir, append([]string{"T2L_TEST_AS_COMMAND=1", "TERM=xterm-256color", "HOME=" + u.dir, "T2L_STATE=" + u.state}, u.env...)
	return cmd
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(u.dir, name)) // A missing file is an empty one.
	return string(data)
}

func (u *user) write(name, text string) {
	u.must(os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o600))
}

// terminal is a pseudo-terminal of 80 by 24 that answers no query.
type terminal struct {
	*user
	cmd *exec.Cmd
	pty *os.File

	mu       sync.Mutex
	emulator *vt.Emulator
	raw      bytes.Buffer
}

func (u *user) start(args ...string) *terminal {
	u.Helper()
	term := &terminal{user: u, cmd: u.command(args...), emulator: vt.NewEmulator(80, 24)}
	var err error
	term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Cols: 80, Rows: 24})
	u.must(err)
	go func() { _, _ = io.Copy(io.Discard, term.emulator) }()
	go func() { _, _ = io.Copy(term, term.pty) }()
	u.Cleanup(func() { _, _ = term.cmd.Wait(), term.pty.Close() })
	term.see("q quit")
	return term
}

func (term *terminal) Write(output []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.raw.Write(output)
	return term.emulator.Write(output)
}

func (term *terminal) screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.String()
}

func (term *terminal) output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.raw.String()
}

// inReverse returns the words that are shown in reverse, from a line of the screen on.
func (term *terminal) inReverse(firstLine int) string {
	const reverse = 1 << 5
	term.mu.Lock()
	defer term.mu.Unlock()
	var text strings.Builder
	for y := firstLine; y < term.emulator.Height(); y++ {
		for x := range term.emulator.Width() {
			if cell := term.emulator.CellAt(x, y); cell != nil && cell.Style.Attrs&reverse != 0 {
				text.WriteString(cell.Content)
			}
		}
		text.WriteByte(' ')
	}
	return collapsed(text.String())
}

func (term *terminal) resize(columns, rows int) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.emulator.Resize(columns, rows)
	term.must(pty.Setsize(term.pty, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}))
}

func (term *terminal) press(keys ...string) *terminal {
	_, err := term.pty.WriteString(strings.Join(keys, ""))
	term.must(err)
	return term
}

func (term *terminal) await(what string, holds func(screen string) bool) {
	term.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(collapsed(term.screen())); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			term.Fatalf("waited in vain for %s:\n%s", what, term.screen())
		}
	}
}

func (term *terminal) see(texts ...string) *terminal {
	term.Helper()
	term.await(strings.Join(texts, " and "), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
	return term
}

func (term *terminal) quit() {
	term.Helper()
	term.press("q")
	term.must(term.cmd.Wait())
}

func collapsed(text string) string { return strings.Join(strings.Fields(text), " ") }
