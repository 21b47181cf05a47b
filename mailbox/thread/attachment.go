package thread

import "strings"

// Attachment is a file that a message carries. Its sender need not be its author.
type Attachment struct {
	// Name is the sender's name for it, without any folder.
	Name string
	Content
}

// Content is an attachment's bytes, which are not opened until they are asked about, and then only once.
// It is safe for concurrent use. Ask before the archive that holds the mail is closed.
type Content interface {
	// Digest returns the file's SHA-256 in hexadecimal, and its size. The hash is "" if the file could not be had.
	Digest() (hash string, size int64)
	// Text can take seconds.
	Text() Text
}

// Text is what a reader sees in an attachment.
type Text struct {
	Pages []Page
	// Unread is a clause that says why the words could not be read, or only some of them.
	Unread string
}

// Page is a page or a sheet of a document, or all of one that has neither.
type Page struct {
	// Label is such as "page 2" or "sheet Prices", or "".
	Label string
	// Text has a blank line between paragraphs, and between the rows of a table.
	Text string
}

// Opened is a Content that has been read already.
type Opened struct {
	Hash  string
	Size  int64
	Words Text
}

// Digest implements Content.
func (o Opened) Digest() (hash string, size int64) { return o.Hash, o.Size }

// Text implements Content.
func (o Opened) Text() Text { return o.Words }

// AttachedPage is a page, and the file that it is in.
type AttachedPage struct {
	Page
	File Attachment
}

// Place returns such as "quote.pdf, page 2".
func (p AttachedPage) Place() string { return strings.TrimSuffix(p.File.Name+", "+p.Label, ", ") }

// AttachedPages opens the message's attachments, and returns all their pages in order.
func (m *Message) AttachedPages() []AttachedPage {
	var pages []AttachedPage
	for _, file := range m.Attachments {
		for _, page := range file.Text().Pages {
			pages = append(pages, AttachedPage{page, file})
		}
	}
	return pages
}
