package wordfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
)

const (
	namespace     = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
	linkNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	deepest       = 100
)

// Element is an XML element. Names leave out their namespace. A nil Element is an empty one.
type Element struct {
	Name     string
	Children []*Element
	// foreign marks an element that is not Word's own, whatever its name.
	foreign bool
	// Start and End are its place in the part, in bytes.
	Start, End int
	attributes []xml.Attr
	text       []byte
}

// Parse returns the root element of a part.
func (f File) Parse(part string) (*Element, error) {
	if !isXML(part) {
		return nil, fmt.Errorf("it is damaged: %q is not XML", part)
	}
	decoder := xml.NewDecoder(bytes.NewReader(f[part]))
	open := []*Element{{}}
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && len(open[0].Children) == 1:
			return open[0].Children[0], nil
		case err != nil || len(open) > deepest:
			return nil, fmt.Errorf("it is damaged: %s cannot be read", part)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			element := &Element{Name: token.Name.Local, foreign: token.Name.Space != namespace, Start: start, attributes: token.Attr}
			parent.Children, open = append(parent.Children, element), append(open, element)
		case xml.EndElement:
			parent.End, open = int(decoder.InputOffset()), open[:len(open)-1]
		case xml.CharData:
			parent.text = append(parent.text, token...)
		}
	}
}

// Attr returns an attribute's value, or "".
func (e *Element) Attr(name string) string {
	if e == nil {
		return ""
	}
	for _, attribute := range e.attributes {
		// Word ignores an attribute of the same name from another namespace.
		if space := attribute.Name.Space; attribute.Name.Local == name && (e.foreign || space == namespace || space == linkNamespace) {
			return attribute.Value
		}
	}
	return ""
}

// Text returns the characters directly within an element.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	return string(e.text)
}

// Child follows a path of names downward, and returns nil if it leads nowhere.
func (e *Element) Child(path ...string) *Element {
	if e == nil || len(path) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.Name == path[0] {
			return child.Child(path[1:]...)
		}
	}
	return nil
}

// All returns the elements of a name at or below e, in order, less the copies kept for older programs.
func (e *Element) All(name string) []*Element { return e.appendAll(nil, name) }

func (e *Element) appendAll(found []*Element, name string) []*Element {
	if e == nil || e.Name == "Fallback" {
		return found
	}
	if e.Name == name {
		found = append(found, e)
	}
	for _, child := range e.Children {
		found = child.appendAll(found, name)
	}
	return found
}

// Number returns an attribute's value, or 0. Google Docs writes lengths with a fraction.
func (e *Element) Number(attribute string) int {
	value, _ := strconv.ParseFloat(e.Attr(attribute), 64)
	return int(value)
}

// On reports whether a property such as w:b is present and not switched off.
func (e *Element) On() bool {
	value := e.Attr("val")
	return e != nil && value != "0" && value != "false" && value != "off"
}
