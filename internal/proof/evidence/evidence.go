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
	"time"

	"t2l/internal/lang/prose"
)

const (
	// Version is the format that is written, and the newest that is read.
	Version = 2
	// Namespace tells the record from a document's other custom XML parts.
	Namespace = "urn:t2l:evidence"
	// Creator marks a PDF as t2l's own, since that carries no record.
	Creator = "t2l"
)

// ErrAbsent says that a document holds no record.
var ErrAbsent = errors.New("it carries no t2l evidence; check the .docx that t2l wrote, or a copy saved from Word or LibreOffice")

// Record is the evidence of one letter.
type Record struct {
	// Version is set by Unmarshal.
	Version int  `xml:"-"`
	Kind    Kind `xml:"kind,attr,omitempty"`
	// Dated is the day from which a chaser counts lateness, as YYYY-MM-DD.
	Dated string `xml:"dated,attr,omitempty"`
	// Party is the key of the other side in a chronology, and Sources are the messages that it numbers.
	Party   string   `xml:"party,attr,omitempty"`
	Sources []Source `xml:"source"`
	// Sender and Reader are the addresses of whoever the letter calls "I" and "you".
	Sender string `xml:"sender,attr,omitempty"`
	Reader string `xml:"reader,attr,omitempty"`
	// Recipients holds addresses, with commas between. The letter quotes only mail that all of them got.
	Recipients string `xml:"recipients,attr,omitempty"`
	// Through is the time of the last message that the letter took account of.
	Through    time.Time   `xml:"through,attr"`
	Quotations []Quotation `xml:"quotation"`
	Documents  []Document  `xml:"document"`
	// Noted holds the items that are the sender's own record, and quote no mail.
	Noted []Noted `xml:"noted"`
	// Unlinked holds the ids of the words that the sender took to bear on no item.
	Unlinked []string `xml:"unlinked"`
	// Lines has an entry for each paragraph that holds text, table cells included, in order.
	Lines []Line `xml:"line"`
	// Letterhead is what the file held besides the letter.
	Letterhead Letterhead `xml:"letterhead"`
}

// Noted ties an item to the row of the sender's note that it came from, so that a reply can settle it.
type Noted struct {
	Item int    `xml:"item,attr"`
	Row  string `xml:"row,attr"`
}

// Letterhead lets a check tell what was there from the start, and is not traced to the mail, from what was added.
type Letterhead struct {
	// Digests has one for all the text, seen or not, of each paragraph of the letterhead, its headers and its footers.
	Digests []string `xml:"digest"`
	// The rest are as a wordfile.Survey gives them.
	Pictures int  `xml:"pictures,attr,omitempty"`
	Fonts    int  `xml:"fonts,attr,omitempty"`
	OddPage  bool `xml:"odd-page,attr,omitempty"`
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
	// Document is set where the words stand in an attachment: its place in Documents, counted from 1.
	Document int    `xml:"document,attr,omitempty"`
	Page     string `xml:"page,attr,omitempty"`
	// Due is YYYY-MM-DD. Settled says that a person chose it.
	Due     string `xml:"due,attr,omitempty"`
	Settled bool   `xml:"settled,attr,omitempty"`
	// ByPerson says that a person, and not the words, tied the quotation to its item.
	ByPerson bool `xml:"by-person,attr,omitempty"`
	// Restated says that reported speech stands before the quotation.
	Restated bool `xml:"restated,attr,omitempty"`
	// PrintedAt is set where the item only refers to the words: the quotation that prints them, counted from 1.
	PrintedAt int `xml:"printed-at,attr,omitempty"`
}

// Part is what a quotation is to its item: a verify.StepKind, or in version 1 one of the constants.
type Part string

// The parts of version 1.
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
	// Steps counts an Item's quotations, of which Of is the first.
	Steps int `xml:"steps,attr,omitempty"`
	// Heading is the Length of an Item's heading. Labelled says that a person gave it its words.
	Heading  int  `xml:"heading,attr,omitempty"`
	Labelled bool `xml:"labelled,attr,omitempty"`
	// Hash is the SHA-256 of the file that a Row is about, if it quotes nothing.
	Hash string `xml:"hash,attr,omitempty"`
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
	Courtesy    Role = "courtesy"    // the opening and the invitation, which the sender may reword
	Section     Role = "section"     // a heading such as "Not agreed"
	Item        Role = "item"        // a heading, and quotations with their attributions
	Row         Role = "row"         // the number that starts a row of a chronology
	Cell        Role = "cell"        // any other cell of that row, but for its Quote
	Column      Role = "column"      // a heading of the table below an Item
	Entry       Role = "entry"       // part of a row of that table. Each row has quotations of its own, as many as the Item's Steps
)

type stored struct {
	XMLName xml.Name `xml:"urn:t2l:evidence evidence"`
	Format  int      `xml:"version,attr"`
	Record
}

// Marshal returns the record as an XML document.
func (r Record) Marshal() ([]byte, error) {
	body, err := xml.Marshal(stored{Format: Version, Record: r})
	return append([]byte(xml.Header), body...), err
}

// Unmarshal reads what Marshal wrote. It returns ErrAbsent for any other XML.
func Unmarshal(data []byte) (Record, error) {
	var s stored
	err := xml.Unmarshal(data, &s)
	switch {
	case s.XMLName.Space != Namespace:
		return Record{}, ErrAbsent
	case s.Format > Version:
		return Record{}, fmt.Errorf("its evidence is in format %d, and this t2l reads up to %d; install a newer t2l", s.Format, Version)
	case err != nil || s.Format < 1 || slices.ContainsFunc(s.Lines, s.dangles) || slices.ContainsFunc(s.Quotations, s.misleads),
		s.hasShortRow(), s.Format == 1 && (s.Kind != "" || s.Documents != nil || slices.ContainsFunc(s.Lines, Line.needsVersion2)):
		return Record{}, errors.New("its evidence is damaged; ask the sender for another copy")
	}
	s.Version = s.Format
	return s.Record, nil
}

func (r Record) dangles(line Line) bool {
	switch line.Role {
	case Frame, Prose, Courtesy, Section:
		return line.Of != 0
	case Item:
		return line.Of < 1 || line.Steps < 1 || line.Steps > len(r.Quotations)-line.Of+1 || line.Heading < 0
	case Row, Cell:
		return r.Kind != Chronology || line.Of < 0 || line.Of > len(r.Quotations)
	case Party, Attribution, Restatement, Quote, Due, Detail, Column, Entry:
		return line.Of < 1 || line.Of > len(r.Quotations)
	}
	return true
}

// hasShortRow reports a cell that has no item above it, or fewer quotations than that item.
func (r Record) hasShortRow() bool {
	steps := 0
	for _, line := range r.Lines {
		switch line.Role {
		case Column, Entry:
			if steps == 0 || steps > len(r.Quotations)-line.Of+1 {
				return true
			}
		case Item:
			steps = line.Steps
		default:
			steps = 0
		}
	}
	return false
}

// needsVersion2 keeps a letter from passing for an older one, which is checked more gently.
func (l Line) needsVersion2() bool {
	return slices.Contains([]Role{Item, Section, Courtesy, Column, Entry}, l.Role)
}

// Printing returns the index of the quotation that prints the words of Quotations[n].
func (r Record) Printing(n int) int {
	if at := r.Quotations[n].PrintedAt; at > 0 {
		return at - 1
	}
	return n
}

// misleads reports a reference that leads to no printed quotation, or to no document.
func (r Record) misleads(q Quotation) bool {
	return q.Document < 0 || q.Document > len(r.Documents) || q.PrintedAt < 0 || q.PrintedAt > len(r.Quotations) || q.PrintedAt > 0 && r.Quotations[q.PrintedAt-1].PrintedAt != 0
}

// Digest identifies a paragraph's text, whatever its spacing and its style of quote marks and dashes.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(prose.Normalise(Printable(text))))
	return hex.EncodeToString(sum[:12])
}
