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
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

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
	file, err := Unpack(data)
	if err != nil {
		return nil, err
	}
	if !isXML(file.Main()) || !bytes.Contains(file[file.Main()], []byte(namespace)) {
		return nil, errors.New("it is not an ordinary Word document")
	}
	return file, nil
}

// Unpack opens any Office file, within the same limits.
func Unpack(data []byte) (File, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("it is not a .docx file, or is damaged or has a password")
	}
	if err := checkDeclaredSizes(archive.File); err != nil {
		return nil, err
	}
	file, names, markup := File{}, map[string]bool{}, markupSize{}
	for _, entry := range archive.File {
		if entry.FileInfo().IsDir() {
			continue
		}
		// Word ignores the case of a part's name, so it might read the other copy.
		if names[strings.ToLower(entry.Name)] {
			return nil, fmt.Errorf("it is damaged: it holds %q twice", entry.Name)
		}
		content, err := unpack(entry)
		if err != nil {
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
		if isXML(entry.Name) {
			content = asUTF8(content)
			if err := markup.add(content); err != nil {
				return nil, err
			}
		}
		names[strings.ToLower(entry.Name)], file[entry.Name] = true, content
	}
	return file, nil
}

// unpack reads no more than the entry declares, because package zip fails one that holds more.
func unpack(entry *zip.File) ([]byte, error) {
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(r)
	return content, errors.Join(err, r.Close())
}

func isXML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".xml" || extension == ".rels"
}

var utf16Declaration = regexp.MustCompile(`(?i)^(<\?xml[^>]*encoding\s*=\s*["'])utf-16(?:le|be)?`)

// asUTF8 converts a part from UTF-16, in which Word and SharePoint can save custom XML.
func asUTF8(content []byte) []byte {
	order := unicode.LittleEndian
	switch string(content[:min(2, len(content))]) {
	case "\xff\xfe", "<\x00":
	case "\xfe\xff", "\x00<":
		order = unicode.BigEndian
	default:
		return content
	}
	decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(content)
	if err != nil {
		return content
	}
	return utf16Declaration.ReplaceAll(decoded, []byte("${1}UTF-8"))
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
