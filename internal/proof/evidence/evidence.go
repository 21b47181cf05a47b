// Package evidence is the versioned record that a .docx letter carries, and the rules for showing
// mail on which a letter and its checker must agree.
//
// The record holds none of the letter's words. It says which message each quotation came from
// and what each paragraph claims, so that a checker tests the words that a reader sees. Its
// digests show where a letter was edited. They are not a signature: anybody can recompute them.
package evidence

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"

	"t2l/internal/lang/prose"
)

const (
	// Version is the format that is written, and the newest that is read.
	Version = 1
	// Namespace tells the record from a document's other custom XML parts.
	Namespace = "urn:t2l:evidence"
)

// ErrAbsent says that a document holds no record.
var ErrAbsent = errors.New("it carries no t2l evidence; check the .docx that t2l wrote, or a copy saved from Word or LibreOffice")

// Record is the evidence of one letter.
type Record struct {
	// Sender is the address of whoever the letter calls "I".
	Sender     string      `xml:"sender,attr,omitempty"`
	Quotations []Quotation `xml:"quotation"`
	// Lines has an entry for each paragraph that holds text, table cells included, in order.
	Lines []Line `xml:"line"`
}

// Quotation says where quoted words came from.
type Quotation struct {
	// Item is the number or letter of the item that the words belong to.
	Item      string `xml:"item,attr"`
	Part      Part   `xml:"part,attr"`
	MessageID string `xml:"message,attr"`
	// From is an address, or a name where quoted history gives no address.
	From     string `xml:"from,attr"`
	QuotedBy string `xml:"quoted-by,attr,omitempty"`
	// Due is YYYY-MM-DD. Settled says that a person chose it.
	Due     string `xml:"due,attr,omitempty"`
	Settled bool   `xml:"settled,attr,omitempty"`
}

// Part is what a quotation is to its item.
type Part string

// The parts.
const (
	Undertaking Part = "undertaking"
	OpenPoint   Part = "open"
	Proposal    Part = "proposal"
	Replaced    Part = "replaced"
	Withdrawal  Part = "withdrawal"
)

// Line describes one paragraph.
type Line struct {
	Digest string `xml:"digest,attr"`
	Claim
}

// Claim is what a paragraph asserts about the mail.
type Claim struct {
	Role Role `xml:"role,attr"`
	// Place names the paragraph for a person, such as "item 3".
	Place string `xml:"place,attr"`
	// Of is the quotation that the paragraph is about, counted from 1, or 0 if there is none.
	Of int `xml:"of,attr,omitempty"`
}

// Role is a kind of claim.
type Role string

// The roles.
const (
	Frame       Role = "frame"       // addresses, greeting and signature
	Prose       Role = "prose"       // the letter's own words, about no one item
	Party       Role = "party"       // a heading that names the writer's party
	Attribution Role = "attribution" // who wrote the quotation, and when
	Restatement Role = "restatement" // an attribution, "that", and the words in reported speech
	Quote       Role = "quote"       // the words themselves
	Due         Role = "due"         // the day that the words fix
	Detail      Role = "detail"      // any other remark on an item
)

type stored struct {
	XMLName xml.Name `xml:"urn:t2l:evidence evidence"`
	Version int      `xml:"version,attr"`
	Record
}

// Marshal returns the record as an XML document.
func (r Record) Marshal() ([]byte, error) {
	body, err := xml.Marshal(stored{Version: Version, Record: r})
	return append([]byte(xml.Header), body...), err
}

// Unmarshal reads what Marshal wrote. It returns ErrAbsent for any other XML.
func Unmarshal(data []byte) (Record, error) {
	var s stored
	err := xml.Unmarshal(data, &s)
	switch {
	case s.XMLName.Space != Namespace:
		return Record{}, ErrAbsent
	case s.Version > Version:
		return Record{}, fmt.Errorf("its evidence is in format %d, and this t2l reads up to %d; install a newer t2l", s.Version, Version)
	case err != nil || s.Version < 1 || slices.ContainsFunc(s.Lines, s.dangles):
		return Record{}, errors.New("its evidence is damaged; ask the sender for another copy")
	}
	return s.Record, nil
}

func (r Record) dangles(line Line) bool {
	switch line.Role {
	case Frame, Prose:
		return line.Of != 0
	case Party, Attribution, Restatement, Quote, Due, Detail:
		return line.Of < 1 || line.Of > len(r.Quotations)
	}
	return true
}

// Digest identifies a paragraph's text, whatever its spacing and its style of quote marks and dashes.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(prose.Normalise(Printable(text))))
	return hex.EncodeToString(sum[:12])
}
