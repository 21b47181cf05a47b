// Package outlook reads Outlook's own formats: .msg files, winmail.dat and their RTF bodies.
package outlook

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/richardlehane/mscfb"

	"t2l/mailbox/internal/charset"
	"t2l/mailbox/internal/limit"
)

// Property ids, from MS-OXPROPS.
const (
	propClass             = 0x001a
	propSubject           = 0x0037
	propSubmitTime        = 0x0039
	propAuthorName        = 0x0042
	propAuthorAddress     = 0x0065
	propConversationIndex = 0x0071
	propTransportHeaders  = 0x007d
	propRecipientType     = 0x0c15
	propSenderName        = 0x0c1a
	propSenderAddress     = 0x0c1f
	propDeliveryTime      = 0x0e06
	propFlags             = 0x0e07
	propBody              = 0x1000
	propRTF               = 0x1009
	propHTML              = 0x1013
	propMessageID         = 0x1035
	propReferences        = 0x1039
	propInReplyTo         = 0x1042
	propDisplayName       = 0x3001
	propAddress           = 0x3003
	propAttachmentData    = 0x3701
	propShortName         = 0x3704
	propAttachmentName    = 0x3707
	propMediaType         = 0x370e
	propContentID         = 0x3712
	propSMTPAddress       = 0x39fe
	propInternetCodePage  = 0x3fde
	propLocale            = 0x3ff1
	propCreatorName       = 0x3ff8
	propModifierName      = 0x3ffa
	propCodePage          = 0x3ffd
	propSenderSMTP        = 0x5d01
	propAuthorSMTP        = 0x5d02
	propCreatorSMTP       = 0x5d0a
)

// Property types, from MS-OXCDATA section 2.11.1.
const (
	typeString8 = 0x001e
	typeUnicode = 0x001f
	typeBinary  = 0x0102
)

// item is a message, recipient or attachment: a storage of MS-OXMSG section 2.2.
type item struct {
	// streams holds the properties of variable size, by id<<16 | type.
	streams  map[uint32]func() []byte
	numbers  map[uint16]uint64
	children map[string]*item
	codePage int
	// file reads an attachment's bytes. Failing to costs the message none of its words.
	file func() []byte
}

func newItem() *item {
	return &item{streams: map[uint32]func() []byte{}, numbers: map[uint16]uint64{}, children: map[string]*item{}}
}

const (
	attachmentPrefix = "__attach_version1.0_"
	attachedBytes    = "__substg1.0_37010102"
	embeddedMessage  = "__substg1.0_3701000D"
)

var errDamaged = errors.New("a damaged Outlook file; save it from Outlook again")

// compoundFile reads streams on demand, within one budget, since they can share their sectors.
type compoundFile struct {
	budget int64
	err    error
	// filed is the size of the attached files that have been read.
	filed int64
}

// mostFiled is the size of all the files that are taken out of one Outlook file. The rest are only named.
const mostFiled = 2 * limit.Attachment

// checkSectorCounts refuses a header that would make mscfb set aside more memory than any message needs.
func checkSectorCounts(file io.ReaderAt) error {
	var head [76]byte
	if _, err := file.ReadAt(head[:], 0); err != nil {
		return errDamaged
	}
	for _, offset := range []int{40, 44, 64, 72} { // MS-CFB section 2.2
		if binary.LittleEndian.Uint32(head[offset:]) > 1<<14 {
			return errDamaged
		}
	}
	return nil
}

func (c *compoundFile) open(file io.ReaderAt) (*item, error) {
	document, err := mscfb.New(file)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", errDamaged, err)
	}
	root := newItem()
	for _, entry := range document.File {
		owner := root
		for _, name := range entry.Path {
			if owner.children[name] == nil {
				owner.children[name] = newItem()
			}
			owner = owner.children[name]
		}
		if entry.Name == attachedBytes {
			owner.file = func() []byte { return c.readFile(file, entry) }
		}
		if tag, ok := strings.CutPrefix(entry.Name, "__substg1.0_"); ok && !entry.FileInfo().IsDir() {
			if key, err := strconv.ParseUint(tag, 16, 32); err == nil {
				owner.streams[uint32(key)] = func() []byte { return c.read(entry) }
			}
		} else if entry.Name == "__properties_version1.0" {
			owner.readNumbers(c.read(entry))
		}
	}
	return root, nil
}

func (c *compoundFile) read(entry *mscfb.File) []byte {
	c.budget -= entry.Size
	if c.budget < 0 || entry.Size < 0 {
		c.err = fmt.Errorf("an Outlook file with more text than the limit of %d MB", limit.Text>>20)
		return nil
	}
	data := make([]byte, entry.Size)
	if n, err := entry.ReadAt(data, 0); n < len(data) {
		c.err = fmt.Errorf("%w (%w)", errDamaged, err)
	}
	return data
}

// readFile returns nothing for a file that is damaged or past the limit. Together they cannot be larger than the whole.
func (c *compoundFile) readFile(whole io.ReaderAt, entry *mscfb.File) []byte {
	if entry.Size <= 0 || entry.Size > mostFiled-c.filed {
		return nil
	}
	if n, _ := whole.ReadAt(make([]byte, 1), c.filed+entry.Size-1); n == 0 {
		return nil
	}
	c.filed += entry.Size
	data := make([]byte, entry.Size)
	if n, _ := entry.ReadAt(data, 0); n < len(data) {
		return nil
	}
	return data
}

// readNumbers reads the 16-byte entries of a property stream. They follow a header of 8, 24 or 32 bytes.
func (it *item) readNumbers(data []byte) {
	const entry, typeInteger, typeTime = 16, 0x0003, 0x0040
	for ; len(data) >= entry+8; data = data[:len(data)-entry] {
		last := data[len(data)-entry:]
		switch id := binary.LittleEndian.Uint16(last[2:]); binary.LittleEndian.Uint16(last) {
		case typeInteger:
			it.setNumber(id, uint64(binary.LittleEndian.Uint32(last[8:])))
		case typeTime:
			it.setNumber(id, binary.LittleEndian.Uint64(last[8:]))
		}
	}
}

func (it *item) setNumber(id uint16, value uint64) {
	if _, known := it.numbers[id]; !known {
		it.numbers[id] = value
	}
}

func (it *item) bytes(id, kind uint32) []byte {
	if read := it.streams[id<<16|kind]; read != nil {
		return read()
	}
	return nil
}

// text returns the first of the properties that has any.
func (it *item) text(ids ...uint32) string {
	for _, id := range ids {
		text := decode(it.bytes(id, typeUnicode), 1200) + decode(it.bytes(id, typeString8), it.codePage)
		text = strings.TrimRight(text, "\x00")
		if text != "" {
			return text
		}
	}
	return ""
}

// email returns the first of the properties that is an Internet address, and not Exchange's own kind.
func (it *item) email(ids ...uint32) string {
	for _, id := range ids {
		if text := it.text(id); strings.Contains(text, "@") && !strings.HasPrefix(text, "/") {
			return strings.Trim(text, "'")
		}
	}
	return ""
}

func (it *item) time(ids ...uint16) time.Time {
	const ticksPerSecond, secondsBefore1970 = 10_000_000, 11_644_473_600
	for _, id := range ids {
		if ticks := it.numbers[id]; ticks != 0 {
			return time.Unix(int64(ticks/ticksPerSecond)-secondsBefore1970, 0).UTC()
		}
	}
	return time.Time{}
}

// body returns the text in the forms that the item holds.
func (it *item) body() (plain, html string) {
	plain = it.text(propBody)
	html = it.text(propHTML) + decode(it.bytes(propHTML, typeBinary), int(it.numbers[propInternetCodePage]))
	if html != "" {
		return plain, html
	}
	fromRTF, html := ReadRTF(decompressRTF(it.bytes(propRTF, typeBinary)))
	if strings.TrimSpace(fromRTF) != "" {
		plain = fromRTF // unlike the stored copy, it leaves out hidden text
	}
	return plain, html
}

func decode(data []byte, codePage int) string {
	if len(data) == 0 {
		return ""
	}
	if codePage == 1200 {
		data = append([]byte("\xff\xfe"), data...)
	}
	text, _ := charset.Decode(string(data), codePageLabel(codePage))
	return text
}

var codePageLabels = map[int]string{
	0: "", 10000: "macintosh", 20127: "", 20866: "koi8-r", 21866: "koi8-u", 50220: "iso-2022-jp", 50221: "iso-2022-jp",
	50222: "iso-2022-jp", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030", 65000: "utf-7",
}

func codePageLabel(codePage int) string {
	if label, ok := codePageLabels[codePage]; ok {
		return label
	}
	if codePage > 28590 && codePage <= 28606 {
		return "iso-8859-" + strconv.Itoa(codePage-28590)
	}
	return "cp" + strconv.Itoa(codePage)
}

// ansiCodePage works out the code page of the item's 8-bit strings, which many files do not state.
func (it *item) ansiCodePage() int {
	byLocale := map[uint64]int{0x411: 932, 0x804: 936, 0x412: 949, 0x404: 950, 0x419: 1251, 0x422: 1251, 0x405: 1250, 0x415: 1250}
	byInternet := map[uint64]int{50220: 932, 50221: 932, 50222: 932, 51932: 932, 51949: 949, 20866: 1251, 28592: 1250, 28595: 1251, 28597: 1253}
	stated, internet := it.numbers[propCodePage], it.numbers[propInternetCodePage]
	return cmp.Or(int(stated), byLocale[it.numbers[propLocale]], byInternet[internet], int(internet))
}
