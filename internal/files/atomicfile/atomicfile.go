// Package atomicfile replaces files whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a path and what it should hold.
type File struct {
	Path string
	Data []byte
	// Mode applies to a new file, and defaults to what the umask allows. An existing file keeps its own.
	Mode fs.FileMode
}

// Write stages every file beside its target before it replaces any.
func Write(files ...File) error {
	var finishers []func() error
	for _, file := range files {
		finish, staged, err := stage(file)
		if staged != "" {
			defer func() { _ = os.Remove(staged) }()
		}
		if err != nil {
			return explain(file.Path, err)
		}
		finishers = append(finishers, finish)
	}
	for i, finish := range finishers {
		if err := finish(); err != nil {
			return explain(files[i].Path, err)
		}
	}
	return nil
}

var errIsFolder = errors.New("it is a folder; give a file's name")

func stage(file File) (finish func() error, staged string, err error) {
	target := file.Path
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	existing, statErr := os.Stat(target)
	mode := cmp.Or(file.Mode, 0o666)
	if statErr == nil {
		if existing.IsDir() {
			return nil, "", errIsFolder
		}
		if !existing.Mode().IsRegular() {
			// A device or pipe must be written to, not replaced.
			return func() error { return os.WriteFile(target, file.Data, mode) }, "", nil
		}
		mode = existing.Mode().Perm()
	}
	staged = filepath.Join(filepath.Dir(target), ".t2l-"+rand.Text()+".tmp")
	out, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, "", err
	}
	if statErr == nil {
		_ = out.Chmod(mode) // undoes the umask, where the file system has modes
	}
	_, err = out.Write(file.Data)
	return func() error { return os.Rename(staged, target) }, staged, cmp.Or(err, out.Sync(), out.Close())
}

func explain(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: the folder %s does not exist; create it, or choose another", path, filepath.Dir(path))
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot write %s: permission denied; close it if it is open, or choose another place", path)
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
