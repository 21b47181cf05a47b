package prose

import (
	"strings"

	"t2l/internal/lang/english"
)

var (
	irregularStems = english.Meanings("irregular stems")
	endings        = english.Words("endings")
)

// Stem trims the endings that tell "ship", "shipped" and "shipment" apart. Word is in lower case.
func Stem(word string) string {
	if stem, ok := irregularStems[word]; ok {
		return stem
	}
	if len(word) > 4 && strings.HasSuffix(word, "ies") {
		return word[:len(word)-3] + "y"
	}
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= 3 {
			if n := len(stem); stem[n-1] == stem[n-2] && !strings.ContainsRune("lsfe", rune(stem[n-1])) {
				return stem[:n-1]
			}
			return strings.TrimSuffix(stem, "e")
		}
	}
	return word
}
