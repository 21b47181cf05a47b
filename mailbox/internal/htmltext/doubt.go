package htmltext

import (
	"bytes"
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// doubts is what the renderer knows of words that may not be as a reader saw them.
type doubts struct {
	// Bytes from to to of the line being written are doubted, for the reason why.
	from, to int
	why      string
	// gap is set after words that were left out, and that some program may show.
	gap string
	// conditional is set among markup that Outlook skips.
	conditional bool
	// pull is how far the elements since the last word draw over their neighbours.
	pull   float64
	covers []cover
}

// cover is some lines that something may be drawn over.
type cover struct {
	first, last int
	why         string
}

// doubtWord doubts the end of the line, from the start of its last word.
func (r *renderer) doubtWord(why string) {
	if r.why == "" {
		r.from, r.why = bytes.LastIndexAny(r.line, " \t")+1, why
	}
	r.to = len(r.line)
}

// doubtGap doubts the words on either side of some that were left out of their line.
func (r *renderer) doubtGap(why string) {
	r.gap = why
	if len(r.line) > 0 && r.owedBreaks == 0 {
		r.doubtWord(why)
	}
}

// wordDoubt returns why a word that its look would show may still be unreadable, or "".
func (r *renderer) wordDoubt(word string, l *look) string {
	switch {
	case r.conditional:
		return "markup that Outlook skips"
	case l.symbols && (utf8.RuneCountInString(strings.Trim(word, "\u00a0")) > 1 || isDigit(word[0])): // Outlook's smiley is a "J".
		return "a typeface of symbols"
	case (l.clipped || l.backwards) && word[0] < 0xE0 && float64(utf8.RuneCountInString(word))*l.size/2 > l.width: // Chinese wraps without spaces.
		return "a box that may be too small for them"
	}
	return ""
}

// noteComment follows Outlook's conditions, such as <![if !mso]>. Word's own only offer a plainer form of a list or a picture.
func (r *renderer) noteComment(text string) {
	text = strings.ToLower(strings.TrimSpace(text))
	switch {
	case strings.HasSuffix(text, "[endif]"):
		r.conditional = r.conditional && strings.HasPrefix(text, "[if")
	case strings.HasPrefix(text, "[if"):
		r.conditional = r.conditional || !hasAnyPrefix(text, []string{"[if !support", "[if !vml]"})
	}
}

// noteReach doubts the lines that n may be drawn over.
func (r *renderer) noteReach(n *html.Node, s style, l *look) {
	holdsOnlyText := n.FirstChild == n.LastChild && n.DataAtom != atom.Img && (n.FirstChild == nil || n.FirstChild.Type == html.TextNode)
	if l.reach == 0 || l.removed && holdsOnlyText && !paints(s) {
		return
	}
	why := coverer(l)
	if math.IsInf(l.reach, 1) || math.IsNaN(l.reach) {
		r.sheet.distrust(why)
		return
	}
	r.pull += l.reach
	r.coverAround(r.pull, why)
}

func coverer(l *look) string { return cmp.Or(l.doubt, "a box") + ", which may cover them" }

func (r *renderer) coverAround(reach float64, why string) {
	if reach <= slack {
		return
	}
	at := len(r.doc.Lines) + r.owedBreaks
	if len(r.line) == 0 && r.owedBreaks > 0 {
		at--
	}
	lines := int(min(math.Ceil((reach-slack)/defaultSize), maxTags))
	r.covers = append(r.covers, cover{at - lines, at + lines, why})
}

// takeDoubt puts the doubts about the finished line on it.
func (r *renderer) takeDoubt(line *Line) {
	if r.why != "" {
		for r.to < len(r.line) && r.line[r.to] != ' ' && r.line[r.to] != '\t' {
			r.to++
		}
		line.Unsure, line.Doubt = strings.TrimSpace(blanks.Replace(string(r.line[r.from:r.to]))), r.why
		r.why = ""
	}
}

// doubtCovered doubts whole lines, once all are written.
func (r *renderer) doubtCovered() {
	lines := r.doc.Lines
	if r.sheet.doubt != "" {
		r.covers = []cover{{0, len(lines), r.sheet.doubt}}
	}
	if r.covers == nil {
		return
	}
	// starts holds the longest cover that starts at each line.
	starts := map[int]cover{}
	for _, c := range r.covers {
		if first := max(c.first, 0); c.last >= starts[first].last {
			starts[first] = c
		}
	}
	current := cover{last: -1}
	for i := range lines {
		if c, ok := starts[i]; ok && c.last > current.last {
			current = c
		}
		if i <= current.last {
			lines[i].Unsure, lines[i].Doubt = strings.TrimSpace(lines[i].Text), cmp.Or(lines[i].Doubt, current.why)
		}
	}
}
