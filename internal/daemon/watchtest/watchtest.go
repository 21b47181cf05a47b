// Package watchtest uses t2l watch as a person does, for tests and benchmarks: through the command
// line, with mail that comes and goes on a real IMAP connection.
package watchtest

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"io"
	"maps"
	"mime/quotedprintable"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"t2l/internal/daemon"
	"t2l/internal/testkit"
	"t2l/internal/testkit/imaptest"
	"t2l/internal/ui/cli"
)

// Main runs more tests at once than there are cores, since they spend their time waiting. -parallel overrides it.
func Main(m *testing.M) {
	_ = flag.Set("test.parallel", "12")
	m.Run()
}

// Mailbox is a user's mail, and their settings for t2l.
type Mailbox struct {
	*imaptest.User
	// Env is the whole environment of each command.
	Env map[string]string

	t testing.TB
}

// New returns the mailbox of a new user, with a state of its own.
func New(t testing.TB, server *imaptest.Server, address string) *Mailbox {
	user := server.User(address)
	return &Mailbox{User: user, t: t, Env: map[string]string{
		"T2L_IMAP_URL": user.URL(), "T2L_IMAP_PASSWORD": imaptest.Password, "T2L_STATE": t.TempDir(),
	}}
}

// Configure replaces the settings file.
func (m *Mailbox) Configure(settings string) {
	m.t.Helper()
	m.Env["T2L_CONFIG"] = filepath.Join(m.t.TempDir(), "config.toml")
	testkit.Must(m.t, os.WriteFile(m.Env["T2L_CONFIG"], []byte(settings), 0o600))
}

// Output is what a command wrote. It may be read while the command runs.
type Output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (m *Mailbox) system(stdout, stderr io.Writer) cli.System {
	env := maps.Clone(m.Env)
	return cli.System{Stdin: strings.NewReader(""), Stdout: stdout, Stderr: stderr, Getenv: func(name string) string { return env[name] }}
}

// Run runs a command in this process, and returns all that it wrote, with white space collapsed.
func (m *Mailbox) Run(wantStatus int, args ...string) string {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), patience)
	defer cancel()
	var output Output
	if status := cli.Run(ctx, args, m.system(&output, &output)); status != wantStatus {
		m.t.Fatalf("t2l %s: exit %d, want %d\n%s", strings.Join(args, " "), status, wantStatus, &output)
	}
	return strings.Join(strings.Fields(output.String()), " ")
}

// Once catches up, and must succeed.
func (m *Mailbox) Once(args ...string) string {
	m.t.Helper()
	return m.Run(0, append([]string{"watch", "--once"}, args...)...)
}

// Watch runs the daemon in this process until the test ends.
func (m *Mailbox) Watch(args ...string) (log *Output) {
	log = &Output{}
	system, ended := m.system(log, log), make(chan int)
	go func() { ended <- cli.Run(m.t.Context(), append([]string{"watch"}, args...), system) }()
	m.t.Cleanup(func() {
		if status := <-ended; status != 0 || m.t.Failed() {
			m.t.Errorf("t2l watch ended with %d:\n%s", status, log)
		}
	})
	return log
}

// Statuses returns what t2l status says.
func (m *Mailbox) Statuses() (statuses []daemon.Status) {
	m.t.Helper()
	var stdout, stderr Output
	if cli.Run(m.t.Context(), []string{"status", "--json"}, m.system(&stdout, &stderr)) != 0 {
		m.t.Fatalf("t2l status: %s", &stderr)
	}
	for line := range strings.Lines(stdout.String()) {
		var status daemon.Status
		testkit.Must(m.t, json.Unmarshal([]byte(line), &status))
		statuses = append(statuses, status)
	}
	return statuses
}

// Texts returns the messages of a folder as a person reads them, with white space collapsed.
func (m *Mailbox) Texts(folder string) (texts []string) {
	m.t.Helper()
	for _, message := range m.Messages(folder) {
		header, body, _ := strings.Cut(message.Raw, "\r\n\r\n")
		// The reader stops at the attachment's padding, by when it has had the text.
		decoded, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body)))
		texts = append(texts, strings.Join(strings.Fields(header+" "+string(decoded)), " "))
	}
	return texts
}

// Want fails the test unless a folder holds one message for each phrase, in order, that contains it.
func (m *Mailbox) Want(folder string, phrases ...string) {
	m.t.Helper()
	if texts := m.Texts(folder); !match(texts, phrases) {
		for i := range texts {
			texts[i] = texts[i][:min(len(texts[i]), 1500)]
		}
		m.t.Fatalf("%s should hold %q, and holds %d:\n%s", folder, phrases, len(texts), strings.Join(texts, "\n\n"))
	}
}

// Await waits until Want would pass.
func (m *Mailbox) Await(folder string, phrases ...string) {
	m.t.Helper()
	if !poll(func() bool { return match(m.Texts(folder), phrases) }) {
		m.Want(folder, phrases...)
	}
}

func match(texts, phrases []string) bool { return slices.EqualFunc(texts, phrases, strings.Contains) }

// patience only ends a test that has hung.
const patience = 2 * time.Minute

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if !poll(holds) {
		t.Fatalf("gave up waiting until %s", what)
	}
}

func poll(holds func() bool) bool {
	for began := time.Now(); time.Since(began) < patience; time.Sleep(min(10*time.Millisecond+time.Since(began)/50, time.Second)) {
		if holds() {
			return true
		}
	}
	return false
}
