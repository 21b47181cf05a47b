package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"t2l/internal/proof/wordfile"
	"t2l/internal/testkit/lettertest"
)

func TestCheckCommand(t *testing.T) {
	const castings = "../../../fixtures/castings-date-moves-twice"
	folder := t.TempDir()
	honest, altered := filepath.Join(folder, "letter.docx"), filepath.Join(folder, "altered.docx")
	run := func(args ...string) (int, string) {
		var out bytes.Buffer
		status := Run(t.Context(), args, System{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }})
		return status, strings.Join(strings.Fields(out.String()), " ")
	}
	if status, out := run("letter", castings+".mbox", "--candidates", castings+".json", "--me", "dana.k@brightwater-pumps.example", "-o", honest); status != exitDone {
		t.Fatal(out)
	}
	data, err := os.ReadFile(honest)
	if err != nil {
		t.Fatal(err)
	}
	file, err := wordfile.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	file[file.Main()] = bytes.Replace(file[file.Main()], []byte("as 25 March"), []byte("as 15 March"), 1)
	if err := os.WriteFile(altered, lettertest.Zip(t, file), 0o600); err != nil {
		t.Fatal(err)
	}

	const otherMail = "../../../fixtures/shop-lease-bare-agreed.mbox"
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{honest, castings + ".mbox"}, exitDone, "The letter passes."},
		{[]string{honest, otherMail, castings + ".mbox", "--json"}, exitDone, `{"passed":true,`},
		{[]string{altered, castings + ".mbox"}, exitRefused, "Problems In item "},
		{[]string{altered, castings + ".mbox", "--json"}, exitRefused, `{"passed":false,`},
		{[]string{honest, otherMail}, exitFailed, "none of the messages"},
		{[]string{castings + ".mbox", honest}, exitFailed, "not a .docx"},
		{[]string{filepath.Join(folder, "absent.docx"), otherMail}, exitFailed, "no such file"},
		{[]string{honest}, exitUsage, "name the letter"},
	} {
		if status, out := run(append([]string{"check"}, c.args...)...); status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("check %v: status %d, want %d and %q in: %s", c.args, status, c.status, c.want, out)
		}
	}
}
