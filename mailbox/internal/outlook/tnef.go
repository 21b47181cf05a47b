package outlook

import (
	"encoding/binary"
	"errors"
	"fmt"

	"t2l/mailbox/internal/limit"
)

// TNEFBody returns the text in a winmail.dat.
func TNEFBody(data []byte) (plain, html string, err error) {
	message, err := readTNEF(data)
	plain, html = message.body()
	if plain != "" || html != "" {
		err = nil // only attachments were lost
	}
	return plain, html, err
}

// TNEFFiles returns as MIME entities the attachments in a winmail.dat, as far as it is whole.
func TNEFFiles(data []byte) (parts []string, err error) {
	message, err := readTNEF(data)
	return message.attachments(true), err
}

// readTNEF follows MS-OXTNEF section 2.1.3.
func readTNEF(data []byte) (*item, error) {
	const (
		signature                                      = 0x223e9f78
		messageLevel                                   = 1
		attBody, attProperties, attOEMSet              = 0x800c, 0x9003, 0x9007
		attStart, attTitle, attData, attFileProperties = 0x9002, 0x8010, 0x800f, 0x9005
	)
	c, message := cursor{data: data}, newItem()
	if c.number() != signature {
		return message, errors.New("no TNEF signature")
	}
	attachment := newItem()
	for c.take(2); len(c.data) > 2; c.take(2) { // the key, and then each checksum
		level, id := c.take(1), c.number()&0xffff
		content := c.take(c.number())
		value, read := cursor{data: content}, func() []byte { return content }
		switch {
		case c.short:
			return message, errors.New("TNEF is cut short")
		case id == attStart && len(message.children) == limit.Parts:
			return message, errors.New("TNEF has too many attachments")
		case id == attStart:
			added := newItem()
			added.file = func() []byte { return added.bytes(propAttachmentData, typeBinary) }
			attachment, message.children[fmt.Sprintf("%s%08d", attachmentPrefix, len(message.children))] = added, added
		case id == attTitle:
			attachment.streams[propShortName<<16|typeString8] = read
		case id == attData:
			attachment.streams[propAttachmentData<<16|typeBinary] = read
		case id == attFileProperties:
			attachment.readTNEFProperties(&value)
		case level[0] != messageLevel:
		case id == attBody:
			message.streams[propBody<<16|typeString8] = read
		case id == attOEMSet:
			message.codePage = int(value.number())
		case id == attProperties:
			message.readTNEFProperties(&value)
		}
	}
	return message, nil
}

func (it *item) readTNEFProperties(c *cursor) {
	const multiple, firstNamed, typeObject = 0x1000, 0x8000, 0x000d
	for count := c.number(); count > 0 && !c.short; count-- {
		tag := c.number()
		if tag>>16 >= firstNamed {
			c.take(16)
			if isString, name := c.number() == 1, c.number(); isString {
				c.takePadded(name)
			}
		}
		kind, values := tag&0xffff&^multiple, uint32(1)
		variable := kind == typeString8 || kind == typeUnicode || kind == typeBinary || kind == typeObject
		if variable || tag&multiple != 0 {
			values = c.number()
		}
		for ; values > 0 && !c.short; values-- {
			if variable {
				value := c.takePadded(c.number())
				it.streams[tag] = func() []byte { return value }
			} else if value := c.take(fixedSize(kind)); len(value) == 4 {
				it.numbers[uint16(tag>>16)] = uint64(binary.LittleEndian.Uint32(value))
			}
		}
	}
}

func fixedSize(kind uint32) uint32 {
	switch kind {
	case 0x0005, 0x0006, 0x0007, 0x0014, 0x0040:
		return 8
	case 0x0048:
		return 16
	}
	return 4
}

// cursor reads little-endian data, and notes when it runs out.
type cursor struct {
	data  []byte
	short bool
}

func (c *cursor) take(size uint32) []byte {
	if uint64(size) > uint64(len(c.data)) {
		c.data, c.short = nil, true
		return nil
	}
	taken := c.data[:size]
	c.data = c.data[size:]
	return taken
}

func (c *cursor) takePadded(size uint32) []byte {
	taken := c.take(size)
	c.take(-size % 4)
	return taken
}

func (c *cursor) number() uint32 {
	if taken := c.take(4); taken != nil {
		return binary.LittleEndian.Uint32(taken)
	}
	return 0
}
