// Package octet tests eight bytes of text at once, for the few loops that see every byte of an archive.
package octet

import "math/bits"

// Size is the number of bytes in an Octet.
const Size = 8

// Octet is eight bytes, the first in the lowest bits.
type Octet uint64

// Mask has the top bit set in each byte that passed a test. Masks combine with | and &.
type Mask uint64

const ones, tops, lows = 0x0101010101010101, 0x8080808080808080, 0x7f7f7f7f7f7f7f7f

// At returns the bytes from text[i], of which there must be eight.
func At(text string, i int) Octet {
	b := text[i : i+Size]
	return Octet(b[0]) | Octet(b[1])<<8 | Octet(b[2])<<16 | Octet(b[3])<<24 | Octet(b[4])<<32 | Octet(b[5])<<40 | Octet(b[6])<<48 | Octet(b[7])<<56
}

// Below marks the bytes that are less than c, which is at most 0x80.
func (o Octet) Below(c byte) Mask { return Mask(^(o&lows + ones*Octet(0x80-c) | o) & tops) }

// Equal marks the bytes that are c.
func (o Octet) Equal(c byte) Mask { return (o ^ ones*Octet(c)).Below(1) }

// Wide marks the bytes that are not ASCII.
func (o Octet) Wide() Mask { return Mask(o & tops) }

// First returns the place of the first marked byte, or Size.
func (m Mask) First() int { return bits.TrailingZeros64(uint64(m)) / 8 }
