package eval

import (
	"t2l/candidate"
	"t2l/internal/lang/prose"
)

// longestSurplus keeps a row from earning a match by quoting a whole message.
const longestSurplus = 300

// matches reports whether a row's words are a label's. Either may be a clause of the other: one run
// of characters must make up 80% of the shorter, and 30% of the label.
func matches(row, label candidate.Words) bool {
	if row.MessageID != label.MessageID {
		return false
	}
	got, want := []rune(prose.Collapse(row.Quote)), []rune(prose.Collapse(label.Quote))
	if len(got) > len(want)+longestSurplus {
		return false
	}
	shared := longestSharedRun(got, want)
	return 10*shared >= 8*min(len(got), len(want)) && 10*shared >= 3*len(want)
}

func longestSharedRun(a, b []rune) int {
	longest := 0
	ending := make([]int, len(b)+1) // ending[j] is the run that ends at b[j-1]
	for _, r := range a {
		for j := len(b); j > 0; j-- {
			ending[j] = 0
			if r == b[j-1] {
				ending[j] = ending[j-1] + 1
				longest = max(longest, ending[j])
			}
		}
	}
	return longest
}
