package wordfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
)

// These keep a small archive from filling the memory. A letter of 2,000 items with its schedule is well within them.
const (
	// mostBytes bounds a file, packed or unpacked.
	mostBytes    = 64 << 20
	mostXMLBytes = 16 << 20
	mostParts    = 2000
	mostTags     = 1_000_000 // opening and closing tags, and attributes
)

// checkDeclaredSizes refuses a large file before anything is unpacked.
func checkDeclaredSizes(entries []*zip.File) error {
	if len(entries) > mostParts {
		return fmt.Errorf("it has more than %d parts", mostParts)
	}
	var all, markup uint64
	for _, entry := range entries {
		size := min(entry.UncompressedSize64, mostBytes+1)
		all += size
		if isXML(entry.Name) {
			markup += size
		}
	}
	switch {
	case markup > mostXMLBytes:
		return fmt.Errorf("it unpacks to more than %d MB of XML", mostXMLBytes>>20)
	case all > mostBytes:
		return fmt.Errorf("it unpacks to more than %d MB", mostBytes>>20)
	}
	return nil
}

// markupSize counts tags and attributes, which cost far more memory than their bytes.
type markupSize struct{ tags int }

func (m *markupSize) add(content []byte) error {
	m.tags += bytes.Count(content, []byte("<")) + bytes.Count(content, []byte("="))
	if m.tags > mostTags {
		return fmt.Errorf("it has more than %d XML tags and attributes", mostTags)
	}
	return nil
}

// ReadFile is os.ReadFile, but refuses a file that is past the limit without reading it all.
func ReadFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, mostBytes+1))
	if err == nil && len(data) > mostBytes {
		err = fmt.Errorf("it is larger than %d MB", mostBytes>>20)
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return data, err
}
