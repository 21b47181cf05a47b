package feature

import "t2l/internal/lang/english"

// cues maps a word to the hash of its class.
var cues = func() map[string]uint32 {
	cues := make(map[string]uint32, 512)
	for word, class := range english.Meanings("cue classes") {
		cues[word] = cue(class)
	}
	return cues
}()

func cue(class string) uint32 { return mix('c', hash(class)) }

// hash is FNV-1a.
func hash(text string) uint32 {
	h := uint32(2166136261)
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * 16777619
	}
	return h
}

// mix makes one key of two, in order.
func mix(a, b uint32) uint32 {
	return uint32((uint64(a)<<32|uint64(b))*0x9e3779b97f4a7c15>>32) ^ a*0x85ebca6b>>7
}
