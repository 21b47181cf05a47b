package lettercheck

import (
	"strings"

	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/grounding"
)

// align pairs the visible paragraphs with the record's lines, and reports each difference.
func (c *checker) align(paragraphs []string) {
	digests := make([]string, len(paragraphs))
	for i, text := range paragraphs {
		digests[i] = evidence.Digest(text)
	}
	stored := c.record.Lines
	for i, j := 0, 0; i < len(stored) || j < len(paragraphs); {
		gone, come := nextMatch(stored[i:], digests[j:])
		switch {
		case gone == 0 && come == 0:
			c.lines = append(c.lines, line{stored[i].Claim, paragraphs[j]})
			i, j = i+1, j+1
		case gone > 0 && come > 0:
			c.edited(stored[i].Claim, paragraphs[j], "was changed, and now reads")
			c.lines = append(c.lines, line{stored[i].Claim, paragraphs[j]})
			i, j = i+1, j+1
		case gone > 0:
			c.edited(stored[i].Claim, "", "was removed or hidden")
			i++
		default:
			c.edited(surroundings(stored, i), paragraphs[j], "was added")
			j++
		}
	}
}

// nextMatch returns how many lines and paragraphs come before the nearest pair that agree, or all of both.
func nextMatch(lines []evidence.Line, digests []string) (gone, come int) {
	agree := func(i, j int) bool { return i < len(lines) && j < len(digests) && lines[i].Digest == digests[j] }
	// Letters repeat themselves, so an edit in place is tried before a shift.
	for far := range max(len(lines), len(digests)) {
		for near := min(far, len(lines), len(digests)); near >= 0; near-- {
			if agree(far, near) {
				return far, near
			}
			if agree(near, far) {
				return near, far
			}
		}
	}
	return len(lines), len(digests)
}

// surroundings describes the place before lines[i], which is in the frame if either neighbour is.
func surroundings(lines []evidence.Line, i int) evidence.Claim {
	switch {
	case i < len(lines) && (i == 0 || lines[i].Role == evidence.Frame):
		return lines[i].Claim
	case i > 0:
		return lines[i-1].Claim
	}
	return evidence.Claim{Place: "the letter"}
}

// edited lets a sender mend an address, greeting or signature, so long as that asserts nothing.
func (c *checker) edited(at evidence.Claim, text, what string) {
	if text != "" {
		what += ": " + prose.Collapse(text)
	}
	if at.Role == evidence.Frame && !asserts(text) {
		c.note(at.Place, "A paragraph outside the record %s", what)
	} else {
		c.problem(at.Place, "A paragraph %s", what)
	}
}

// asserts reports whether text could be read as a promise, a price or a quotation.
func asserts(text string) bool {
	return grounding.Obliges(text) || strings.ContainsAny(text, `“”"£$€%`)
}
