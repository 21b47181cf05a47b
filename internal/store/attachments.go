package store

import "t2l/mailbox/thread"

// attachment is what is kept of a file: its text, and never its bytes.
type attachment struct {
	Name   string `json:"name"`
	Hash   string `json:"sha256,omitempty"`
	Size   int64  `json:"size,omitempty"`
	Pages  []page `json:"pages,omitempty"`
	Unread string `json:"unread,omitempty"`
}

type page struct {
	Label string `json:"label,omitempty"`
	Text  string `json:"text"`
}

func storedAttachment(a thread.Attachment) attachment {
	hash, size := a.Digest()
	text := a.Text()
	return attachment{a.Name, hash, size, convert(text.Pages, func(p thread.Page) page { return page(p) }), text.Unread}
}

func loadedAttachment(a attachment) thread.Attachment {
	text := thread.Text{Pages: convert(a.Pages, func(p page) thread.Page { return thread.Page(p) }), Unread: a.Unread}
	return thread.Attachment{Name: a.Name, Content: thread.Opened{Hash: a.Hash, Size: a.Size, Words: text}}
}
