package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOneFailureLeavesEveryFileAsItWas(t *testing.T) {
	dir := t.TempDir()
	kept := filepath.Join(dir, "kept")
	if err := Write(File{Path: kept, Data: []byte("old")}); err != nil {
		t.Fatal(err)
	}
	for _, bad := range []string{filepath.Join(dir, "absent", "file"), dir} {
		err := Write(File{Path: kept, Data: []byte("new")}, File{Path: bad})
		data, _ := os.ReadFile(kept)
		if entries, _ := os.ReadDir(dir); err == nil || string(data) != "old" || len(entries) != 1 {
			t.Errorf("%s: error %v, content %q, files %v", bad, err, data, entries)
		}
	}
}

func TestAReplacedFileKeepsItsModeAndItsLinks(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	if err := Write(File{Path: target, Mode: 0o600}); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if err := Write(File{Path: link, Data: []byte("new")}); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(target); err != nil || info.Size() != 3 || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
