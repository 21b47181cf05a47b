package lettercheck

import (
	"regexp"
	"strconv"

	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/lettertext"
	"t2l/internal/proof/wordfile"
)

const (
	wholeLetter = "the letter"
	margins     = "a header, footer or comment"
)

// reportAppearance fails whatever could make a reader see other words than those that were checked.
// Only a letterhead may hold what is not understood.
func (c *checker) reportAppearance(lines []lettertext.Line) {
	claims := map[*wordfile.Paragraph]evidence.Claim{}
	var first, last *wordfile.Paragraph
	for _, l := range lines {
		claims[l.Paragraph] = l.Claim
		if l.Place != evidence.LetterheadPlace && l.Edit != lettertext.Removed {
			last = l.Paragraph
			if first == nil {
				first = l.Paragraph
			}
		}
	}
	recorded := c.letterheadDigests()
	// A letterhead's paragraphs stand before or after the letter's own.
	within, place := false, evidence.LetterheadPlace
	for _, p := range c.letter.Body {
		within = within || p == first
		claim, hasText := claims[p]
		if hasText {
			place = claim.Place
		}
		switch {
		case within || claim.Of > 0:
			c.reportOwnParagraph(place, claim, p)
		case p.Doubt == "" && p.Label == "":
		case recorded[evidence.Digest(p.Label+p.Whole)]:
			if asserts(p.Label + " " + p.Whole) {
				c.note(evidence.LetterheadPlace, "It has %s, which is not checked.", describe(p))
			}
		case c.record.Version == 1 && isPlainFrame(p.Label+" "+p.Whole):
			c.note(evidence.LetterheadPlace, "It has %s, which is not checked.", describe(p))
		default:
			c.problem(place, "The check cannot tell what a reader sees, because of %s.", describe(p))
		}
		within = within && p != last
	}
	c.reportWholeFile()
}

func (c *checker) letterheadDigests() map[string]bool {
	recorded := map[string]bool{}
	for _, digest := range c.record.Letterhead.Digests {
		recorded[digest] = true
	}
	return recorded
}

func (c *checker) reportOwnParagraph(place string, claim evidence.Claim, p *wordfile.Paragraph) {
	if p.Doubt != "" {
		c.problem(place, "The check cannot tell what a reader sees, because of %s.", describe(p))
	}
	want := ""
	if claim.Of > 0 && c.record.Quotations[claim.Of-1].Item != "" {
		want = c.record.Quotations[claim.Of-1].Item + "."
	}
	for _, noted := range c.record.Noted {
		if number := strconv.Itoa(noted.Item); claim.Of == 0 && claim.Place == evidence.PlaceOf(number) {
			want = number + "."
		}
	}
	// In version 1 an item has several paragraphs, and only the first is numbered.
	if p.Label != want && (p.Label != "" || claim.Role == evidence.Item) {
		c.problem(place, "The paragraph’s number was changed, and now reads: “%s”", p.Label)
	}
}

func describe(p *wordfile.Paragraph) string {
	what := p.Doubt
	if what == "" {
		what = "the list mark “" + p.Label + "”"
	}
	if p.Whole == "" {
		return what
	}
	return what + " in “" + prose.Collapse(p.Whole) + "”"
}

func (c *checker) reportWholeFile() {
	report, was := c.problem, c.record.Letterhead
	if c.record.Version == 1 {
		report = c.note
	}
	if c.letter.Pictures > was.Pictures {
		report(wholeLetter, "It has a picture or shape that the evidence does not record. What that shows or covers cannot be checked.")
	}
	if c.letter.Fonts > was.Fonts {
		report(wholeLetter, "It has an embedded font that the evidence does not record, and which could draw one character as another.")
	}
	if c.letter.OddPage && !was.OddPage {
		report(wholeLetter, "Its page size or margins could put words out of sight.")
	}
}

// pageNumber is what t2l puts in a footer, without its figures.
var pageNumber = regexp.MustCompile(`^(Page( of)?)?$`)

// reportMargins treats headers, footers and comments as it does an address. Version 1 recorded none of them.
func (c *checker) reportMargins() {
	recorded := c.letterheadDigests()
	for _, p := range c.letter.Margins {
		text := prose.Collapse(p.Label + " " + p.Whole)
		switch isRecorded := recorded[evidence.Digest(p.Label+p.Whole)]; {
		case pageNumber.MatchString(text), isRecorded && !asserts(c.withoutNames(text)):
		case isRecorded, c.record.Version == 1:
			c.note(margins, "These words are not checked against the mail: %s", text)
		case isPlainFrame(c.withoutNames(text)):
			c.note(margins, "A paragraph outside the record was added or changed: %s", text)
		default:
			c.problem(margins, "A paragraph was added or changed: %s", text)
		}
	}
}
