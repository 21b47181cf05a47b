// Package wordfile opens a .docx file: its parts, the links between them, and the text that a
// reader sees. It follows no link that leads outside the file.
package wordfile

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// largest bounds a file's unpacked size, so that a small archive cannot fill the memory.
const largest = 128 << 20

// File holds a document's parts by name, without a leading slash.
type File map[string][]byte

// Link is a relationship from one part to another (ECMA-376 part 2, section 9.3).
type Link struct {
	ID string `xml:"Id,attr"`
	// Kind is the last word of the relationship's type, such as "styles".
	Kind string `xml:"Type,attr"`
	// Target is a part's name.
	Target string `xml:"Target,attr"`
}

// Open unpacks a .docx or .dotx file.
func Open(data []byte) (File, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("it is not a .docx file, or is damaged or has a password")
	}
	file, room := File{}, int64(largest)
	for _, entry := range archive.File {
		if entry.FileInfo().IsDir() {
			continue
		}
		if _, twice := file[entry.Name]; twice {
			return nil, fmt.Errorf("it is damaged: it holds %q twice", entry.Name)
		}
		content, err := unpack(entry, room+1)
		if err != nil {
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
		if room -= int64(len(content)); room < 0 {
			return nil, fmt.Errorf("it unpacks to more than %d MB", largest>>20)
		}
		file[entry.Name] = content
	}
	if !bytes.Contains(file[file.Main()], []byte(namespace)) {
		return nil, errors.New("it is not an ordinary Word document")
	}
	return file, nil
}

func unpack(entry *zip.File, limit int64) ([]byte, error) {
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(r, limit))
	return content, errors.Join(err, r.Close())
}

// Main returns the name of the part that holds the body. Word on the web calls it document2.xml.
func (f File) Main() string { return f.Linked("", "officeDocument") }

// Linked returns the name of the first part of a kind that from links to, or "".
func (f File) Linked(from, kind string) string {
	for _, link := range f.Links(from) {
		if link.Kind == kind {
			return link.Target
		}
	}
	return ""
}

// Links returns the links from a part, or from the file itself if from is "", to parts that exist.
func (f File) Links(from string) []Link {
	var all struct {
		Links []Link `xml:"Relationship"`
	}
	if xml.Unmarshal(f[LinksName(from)], &all) != nil {
		return nil
	}
	var links []Link
	for _, link := range all.Links {
		target, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			target = path.Join(path.Dir(from), target)
		}
		if _, exists := f[target]; exists {
			links = append(links, Link{link.ID, path.Base(link.Kind), target})
		}
	}
	return links
}

// LinksName returns the name of the part that lists a part's links.
func LinksName(from string) string {
	folder, name := path.Split(from)
	return folder + "_rels/" + name + ".rels"
}
