// Package limit holds the bounds on what is read. They are set above what real mail
// brings, and docs/reading.md states them.
package limit

import "time"

const (
	// Message is the size of one message, attachments included. Exchange stops at 150 MB.
	Message = 200 << 20
	// Text is the size of all the text parts of one message.
	Text = 32 << 20
	// Unwrapped is the size of all that is decoded for one message, attached messages included.
	Unwrapped = 100 << 20
	// Header is the size of one message's header.
	Header = 1 << 20
	// Nesting is how deep MIME parts and attached messages may lie.
	Nesting = 40
	// Parts is the number of MIME parts in one message.
	Parts = 5000
	// Attachments is the number of one message's files whose text is read.
	Attachments = 20
	// Attachment is the size of a file whose text is read.
	Attachment = 25 << 20
	// AttachmentText is the size of one file's text.
	AttachmentText = 1 << 20
	// PDFPages, PDFMemory and PDFTime bound the reading of one PDF.
	PDFPages  = 200
	PDFMemory = 256 << 20
	PDFTime   = 30 * time.Second
	// Packing is how many archives may lie inside one another.
	Packing = 4
	// A compressed file may unpack to Expansion times its size, plus ExpansionGrace.
	Expansion      = 100
	ExpansionGrace = 64 << 20
)
