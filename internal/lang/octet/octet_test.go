package octet

import (
	"math/rand/v2"
	"testing"
)

func TestMasksAgreeWithSingleBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text, c := make([]byte, Size), byte(random.IntN(0x81))
		for i := range text {
			text[i] = c + byte(random.IntN(3)-1) + byte(random.IntN(2))<<7
		}
		o := At(string(text), 0)
		for i, b := range text {
			marked := func(m Mask) bool { return m>>(8*i)&0xff == 0x80 }
			if marked(o.Below(c)) != (b < c) || marked(o.Equal(c)) != (b == c) || marked(o.Wide()) != (b >= 0x80) {
				t.Fatalf("byte %d of %x against %x", i, text, c)
			}
		}
	}
}
