package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func environment(pairs ...string) func(string) string {
	values := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return func(name string) string { return values[name] }
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// The file in testdata stands for what users have stored. It must open, unchanged, in every later release.
func TestVersion1OpensWhole(t *testing.T) {
	s, err := Load("testdata/version1.toml", environment())
	if err != nil {
		t.Fatal(err)
	}
	model := Model{"small", "http://127.0.0.1:8080/v1", "k", false, Duration{45 * time.Second}, 8192, 0.15, 2, true, true}
	letter := Letter{
		"Zoë Adler", "Buyer", "Northwind Ltd", List{"1 Quay Street", "Leeds"}, "a4", "british", filepath.Join("testdata", "head.docx"),
		"Dear Sirs,", "We write to record.", "Please correct us.", "Yours faithfully,",
	}
	if s.Model != model || !reflect.DeepEqual(s.Letter, letter) || s.State != filepath.Join("testdata", "state") ||
		!reflect.DeepEqual(s.Me, List{"zoe@northwind.example", "z@northwind.example"}) {
		t.Errorf("got %+v", s)
	}
}

func TestEnvironmentBeatsFile(t *testing.T) {
	s, err := Load("testdata/version1.toml", environment("T2L_MODEL", "big", "T2L_ME", "A@b.example, Cy <c@d.example>", "T2L_MODEL_IDLE", "2"))
	if err != nil {
		t.Fatal(err)
	}
	if s.Model.Name != "big" || s.Model.Idle.Duration != 2*time.Second || s.Model.Context != 8192 || strings.Join(s.Me, " ") != "a@b.example c@d.example" {
		t.Errorf("got %+v", s)
	}
}

func TestNoneIsNeeded(t *testing.T) {
	for _, home := range []string{"", t.TempDir()} {
		if s, err := Load("", environment("HOME", home)); err != nil || s.Model.Name != "" {
			t.Errorf("home %q: got %+v, %v", home, s, err)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const text = "me = \"zoe@northwind.example\"\r\n[letter]\r\nname = \"Zoë\"\r\naddress = \"\"\"\r\nQuay\r\nLeeds\"\"\"\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{"BOM": "\ufeff" + text, "UTF-16": utf16, "Windows-1252": strings.Replace(text, "ë", "\xeb", 1)} {
		s, err := Load(write(t, saved), environment())
		if err != nil || s.Letter.Name != "Zoë" || len(s.Letter.Address) != 2 || len(s.Me) != 1 {
			t.Errorf("%s: got %+v, %v", name, s, err)
		}
	}
}

func TestBadSettingsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"version = 2\nnew = 1":               "upgrade t2l",
		"[model]\nnmae = 'x'":                `line 2: there is no setting "model.nmae"`,
		"[model]\ncontext = 'big'":           "line 2: this setting takes no string",
		"[model]\nidle = 'soon'":             "30s",
		"me = 'zoe'":                         "not an email address",
		"[model]\napi_key = “sk-verysecret”": "straight quotes",
	} {
		_, err := Load(write(t, text), environment())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "verysecret") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Load("absent.toml", environment()); err == nil {
		t.Error("a named file that is missing must be an error")
	}
}
