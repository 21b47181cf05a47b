package lettertext

import (
	"slices"

	"t2l/internal/proof/evidence"
	"t2l/internal/proof/wordfile"
)

// Line is a paragraph, with the claim that the evidence makes for its place.
type Line struct {
	evidence.Claim
	// Paragraph is empty if it was Removed.
	*wordfile.Paragraph
	Edit Edit
}

// Edit is what has become of a paragraph since it was written.
type Edit int

// The edits. An Added paragraph has the claim of a neighbour.
const (
	Untouched Edit = iota
	Changed
	Removed
	Added
)

// Lines pairs the visible paragraphs with the record's lines.
func (l *Letter) Lines() []Line {
	stored := l.Record.Lines
	visible := slices.DeleteFunc(slices.Clone(l.Body), func(p *wordfile.Paragraph) bool { return p.Text == "" })
	written, seen := make([]string, len(stored)), make([]string, len(visible))
	for i, line := range stored {
		written[i] = line.Digest
	}
	for j, p := range visible {
		seen[j] = evidence.Digest(p.Text)
	}
	var lines []Line
	for i, j := 0, 0; i < len(written) || j < len(seen); {
		if i < len(written) && j < len(seen) && written[i] == seen[j] {
			lines = append(lines, Line{stored[i].Claim, visible[j], Untouched})
			i, j = i+1, j+1
			continue
		}
		gone, come := nextMatch(written[i:], seen[j:])
		for ; gone > 0 && come > 0; gone, come = gone-1, come-1 {
			lines = append(lines, Line{stored[i].Claim, visible[j], Changed})
			i, j = i+1, j+1
		}
		for range gone {
			lines = append(lines, Line{stored[i].Claim, &wordfile.Paragraph{}, Removed})
			i++
		}
		for range come {
			lines = append(lines, Line{surroundings(stored, i), visible[j], Added})
			j++
		}
	}
	return lines
}

// nextMatch returns how many of each list come before the nearest pair that agree, or all of both.
// It looks no further than that pair, so that pairing a whole letter takes linear time.
func nextMatch(written, seen []string) (gone, come int) {
	lastWritten, lastSeen := map[string]int{}, map[string]int{}
	for far := range max(len(written), len(seen)) {
		if far < len(written) {
			lastWritten[written[far]] = far
		}
		if far < len(seen) {
			lastSeen[seen[far]] = far
		}
		// Letters repeat themselves, so the latest equal is taken: an edit in place comes before a shift.
		if far < len(written) {
			if near, found := lastSeen[written[far]]; found {
				return far, near
			}
		}
		if far < len(seen) {
			if near, found := lastWritten[seen[far]]; found {
				return near, far
			}
		}
	}
	return len(written), len(seen)
}

// surroundings describes the place before lines[i]. Next to the frame or a courtesy, it is part of that.
func surroundings(lines []evidence.Line, i int) evidence.Claim {
	switch {
	case i > 0 && lines[i-1].Role == evidence.Courtesy:
		return lines[i-1].Claim
	case i < len(lines) && (i == 0 || lines[i].Role == evidence.Frame || lines[i].Role == evidence.Courtesy && lines[i-1].Role != evidence.Item):
		return lines[i].Claim
	case i > 0:
		return lines[i-1].Claim
	}
	return evidence.Claim{Place: "the letter"}
}
