package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain lets the tests run this very program as a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("T2L_TEST_AS_COMMAND") != "" {
		main()
	}
	os.Exit(m.Run())
}

// user runs t2l in an empty folder, with only the environment that a test gives.
type user struct {
	*testing.T
	dir   string
	env   []string
	stdin string
	// program is another build of t2l to run in place of this one.
	program string
}

func newUser(t *testing.T, env ...string) *user {
	t.Helper()
	return &user{T: t, dir: t.TempDir(), env: append(env, "T2L_TEST_AS_COMMAND=1", "HOME="+t.TempDir())}
}

type outcome struct {
	status         int
	stdout, stderr string
}

func (u *user) command(args ...string) *exec.Cmd {
	u.Helper()
	self, err := os.Executable()
	if err != nil {
		u.Fatal(err)
	}
	cmd := exec.CommandContext(u.Context(), cmp.Or(u.program, self), args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

func (u *user) run(wantStatus int, args ...string) outcome {
	u.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(u.stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.Fatal(err)
	}
	got := outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	if got.status != wantStatus {
		u.Fatalf("t2l %s: exit %d, want %d\n%s%s", strings.Join(args, " "), got.status, wantStatus, got.stdout, got.stderr)
	}
	return got
}

func (u *user) write(name, text string) string {
	u.Helper()
	if err := os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
	return name
}

func (u *user) read(name string) []byte { return mustRead(u.T, filepath.Join(u.dir, name)) }

func (u *user) files() []string {
	entries, _ := os.ReadDir(u.dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func mustRead(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fixture(name string) string {
	path, _ := filepath.Abs(filepath.Join("..", "..", "fixtures", name))
	return path
}

func fixtures(t *testing.T, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(fixture(pattern + ".mbox"))
	if len(paths) == 0 {
		t.Fatalf("no fixture matches %s", pattern)
	}
	return paths
}

func labelsOf(mbox string) string { return strings.TrimSuffix(mbox, ".mbox") + ".json" }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

type extracted struct {
	Engine, Wording           string
	Warnings, Problems, Items []string
	Rows                      []row
	Rejected                  []struct{ Quote, Reason string }
}

type row struct {
	ID, Status, Quote, From, Due, Accepts string
	ReplacedBy                            string `json:"replaced_by"`
	Ticked                                bool
}

func squash(text string) string { return strings.Join(strings.Fields(text), " ") }

// docxText returns the text of every part of a .docx, its stored evidence included.
func docxText(t *testing.T, data []byte) string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, file := range archive.File {
		part, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		for decoder := xml.NewDecoder(part); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", file.Name, err)
			}
			if chars, ok := token.(xml.CharData); ok {
				text.Write(chars)
			} else if end, ok := token.(xml.EndElement); ok && end.Name.Local == "p" {
				text.WriteByte('\n')
			}
		}
	}
	return squash(text.String())
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(squash(text), want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func wantNone(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, words := range unwanted {
		if strings.Contains(squash(text), words) {
			t.Errorf("%q is in:\n%s", words, text)
		}
	}
}
