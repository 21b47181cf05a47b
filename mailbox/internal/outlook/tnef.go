package outlook

import (
	"encoding/binary"
	"errors"
)

// TNEFBody returns the text in a winmail.dat (MS-OXTNEF section 2.1.3).
func TNEFBody(data []byte) (plain, html string, err error) {
	const (
		signature                         = 0x223e9f78
		messageLevel                      = 1
		attBody, attProperties, attOEMSet = 0x800c, 0x9003, 0x9007
	)
	c := cursor{data: data}
	if c.number() != signature {
		return "", "", errors.New("no TNEF signature")
	}
	message := newItem()
	for c.take(2); len(c.data) > 2; c.take(2) { // the key, and then each checksum
		level, id := c.take(1), c.number()&0xffff
		value := cursor{data: c.take(c.number())}
		switch {
		case c.short:
			err = errors.New("TNEF is cut short")
		case level[0] != messageLevel:
		case id == attBody:
			message.streams[propBody<<16|typeString8] = func() []byte { return value.data }
		case id == attOEMSet:
			message.codePage = int(value.number())
		case id == attProperties:
			message.readTNEFProperties(&value)
		}
	}
	plain, html = message.body()
	if plain != "" || html != "" {
		err = nil // only attachments were lost
	}
	return plain, html, err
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
