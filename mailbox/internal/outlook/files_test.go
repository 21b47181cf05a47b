package outlook

import (
	"encoding/binary"
	"slices"
)

// MsgWith returns a .msg file with a document and a logo, for the tests that read it as mail.
func MsgWith(name string, document []byte) []byte {
	return compound(properties(map[int]any{propClass: "IPM.Note", propAuthorSMTP: "tomas@halden.example", propBody: "hello world"}, storage{
		attachmentPrefix + "#00000000": properties(map[int]any{propAttachmentName: name, propMediaType: "text/plain", propAttachmentData: document}, nil),
		attachmentPrefix + "#00000001": properties(map[int]any{propAttachmentName: "image001.png", propContentID: "logo", propAttachmentData: []byte("PNG")}, nil),
		attachmentPrefix + "#00000002": properties(map[int]any{propShortName: "LINKED.DOC"}, nil),
	}))
}

// WinmailWith returns a winmail.dat with the same.
func WinmailWith(name string, document []byte) []byte {
	number := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	attribute := func(id int, value []byte) []byte {
		return slices.Concat([]byte{2}, number(id), number(len(value)), value, []byte{0, 0})
	}
	file := func(title string, data []byte, property int, value string) []byte {
		text := wide(value)
		list := slices.Concat(number(1), number(property<<16|typeUnicode), number(1), number(len(text)), text, make([]byte, len(text)%4))
		return slices.Concat(attribute(0x69002, make([]byte, 14)), attribute(0x18010, []byte(title+"\x00")), attribute(0x6800f, data), attribute(0x69005, list))
	}
	return slices.Concat(winmail(), file("SHORT~1.ICS", document, propAttachmentName, name),
		file("image001.png", []byte("PNG"), propContentID, "logo"), file("LINKED.DOC", nil, propDisplayName, "Linked"))
}
