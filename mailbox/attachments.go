package mailbox

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"

	"t2l/mailbox/internal/filetext"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/mime"
	"t2l/mailbox/internal/source"
	"t2l/mailbox/thread"
)

// CacheIn names a folder in which the process may keep the compiled PDF reader, so that later ones start it sooner.
// No mail goes there. It holds machine code, so nobody but the user may be able to write to it.
func CacheIn(folder string) { filetext.CacheIn(folder) }

// attached is the thread.Content of a file in the mail.
type attached struct {
	place   int
	digests func() []digest
	text    func() thread.Text
}

type digest struct {
	hash string
	size int64
}

func (f *attached) Digest() (hash string, size int64) {
	d := f.digests()[f.place]
	return d.hash, d.size
}

func (f *attached) Text() thread.Text { return f.text() }

// attachments opens none of the files. In an open archive it lets go of them too, and reads the message
// again on demand, so that whoever keeps many threads does not keep their files.
func (a *Archive) attachments(entry *source.Entry, files []mime.File) []thread.Attachment {
	count := len(files)
	if count == 0 {
		return nil
	}
	load := func() []mime.File { return files }
	if a.staysOpen {
		load = func() []mime.File { return a.decodeMessage(entry).Files }
	}
	digests := sync.OnceValue(func() []digest { return digestsOf(load(), count) })
	list := make([]thread.Attachment, count)
	for i := range list {
		read := func() thread.Text { return textOf(load, i, digests()[i]) }
		list[i] = thread.Attachment{Name: files[i].Name, Content: &attached{i, digests, sync.OnceValue(read)}}
	}
	return list
}

func digestsOf(files []mime.File, count int) []digest {
	digests := make([]digest, count)
	for i := 0; i < count && len(files) == count; i++ {
		digests[i] = digestOf(files[i].Bytes())
	}
	return digests
}

func digestOf(data string) digest {
	if data == "" {
		return digest{}
	}
	sum := sha256.Sum256([]byte(data))
	return digest{hex.EncodeToString(sum[:]), int64(len(data))}
}

func textOf(load func() []mime.File, place int, d digest) thread.Text {
	switch {
	case place >= limit.Attachments:
		return thread.Text{Unread: fmt.Sprintf("its message has more attachments than the limit of %d", limit.Attachments)}
	case d.size > limit.Attachment:
		return thread.Text{Unread: fmt.Sprintf("it is larger than the limit of %d MB", limit.Attachment>>20)}
	}
	data := ""
	if files := load(); place < len(files) {
		data = files[place].Bytes()
	}
	if data == "" || digestOf(data) != d {
		return thread.Text{Unread: "it is empty, or could not be had from the mail"}
	}
	return filetext.Read(data)
}
