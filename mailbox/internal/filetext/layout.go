package filetext

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/prose"
)

// word is a word of a PDF, and where it is on the picture of its page.
type word struct {
	text              string
	box               image.Rectangle
	unseen, afterRule bool
}

type line struct {
	words []string
	box   image.Rectangle
}

func (l *line) text() string { return strings.Join(l.words, " ") }

// leftOut stands where a sentence has lost words, so that no quotation closes the gap in silence.
const leftOut = "[…]"

// longLine is how many bytes make a line likely to have been wrapped.
const longLine = 35

// paragraphsOf joins the lines that a PDF has broken. In doubt it joins, since a cut sentence may lose its condition.
func paragraphsOf(words []word) []string {
	var text strings.Builder
	var above *line
	for _, l := range linesOf(words) {
		switch {
		case above == nil:
		case !continues(above, l):
			text.WriteString("\n")
		case !strings.HasSuffix(above.text(), "-") || strings.HasSuffix(above.text(), " -"):
			text.WriteString(" ")
		}
		text.WriteString(l.text())
		above = l
	}
	if above == nil {
		return nil
	}
	return strings.Split(text.String(), "\n")
}

func linesOf(words []word) (lines []*line) {
	var last word
	gap := false
	for _, w := range words {
		text := plainText(w.text)
		if w.unseen || text == "" {
			gap = gap || w.unseen && last.text != "" && !endsSentence(last.text)
			continue
		}
		height := max(w.box.Dy(), last.box.Dy())
		shared := min(w.box.Max.Y, last.box.Max.Y) - max(w.box.Min.Y, last.box.Min.Y)
		// The cell after one of several lines starts further up again.
		nextCell := w.box.Min.X > last.box.Max.X && w.box.Min.Y < last.box.Min.Y && last.box.Min.Y-w.box.Min.Y < 4*height
		sameLine := 2*shared >= min(w.box.Dy(), last.box.Dy())
		if lines == nil || !sameLine && !nextCell {
			lines = append(lines, &line{})
		}
		l := lines[len(lines)-1]
		isNumber := len(l.words) == 1 && prose.InList(l.words[0]+" a", 0)
		if gap {
			l.words = append(l.words, leftOut)
		} else if l.words != nil && !isNumber && (w.afterRule || !sameLine || 2*(w.box.Min.X-last.box.Max.X) > 3*height) {
			l.words = append(l.words, strings.TrimSpace(betweenCells))
		}
		l.words, l.box, last, gap = append(l.words, text), l.box.Union(w.box), w, false
	}
	return lines
}

func continues(above, l *line) bool {
	before, text := above.text(), l.text()
	height := min(above.box.Dy(), l.box.Dy())
	space, sameSize := l.box.Min.Y-above.box.Max.Y, 4*max(above.box.Dy(), l.box.Dy()) < 5*height
	switch {
	case strings.Contains(before, betweenCells):
		return startsInLowerCase(text) && !strings.Contains(text, betweenCells)
	case startsInLowerCase(text):
		return !prose.InList(text, 0)
	case len(before) < longLine || !sameSize:
		return false
	case endsSentence(before) || strings.Contains(text, betweenCells):
		return 3*space < height && !prose.InList(text, 0) && !strings.Contains(text, betweenCells)
	}
	return space < 2*height
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"')”’`))
	return strings.ContainsRune(".!?:;", last)
}

func startsInLowerCase(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// finishSentences moves the end of a sentence back to the page that it began on, past any footer and header.
func finishSentences(pages [][]string) {
	const margins = 3
	isUnfinished := func(p string) bool {
		return len(p) >= 2*longLine && !endsSentence(p) && !strings.Contains(p, betweenCells)
	}
	for i := 1; i < len(pages); i++ {
		foot, head := pages[i-1][max(0, len(pages[i-1])-margins):], pages[i][:min(margins, len(pages[i]))]
		cut, rest := slices.IndexFunc(foot, isUnfinished), slices.IndexFunc(head, startsInLowerCase)
		if cut < 0 || len(head) == 0 || rest < 0 && cut != len(foot)-1 {
			continue
		}
		rest = max(rest, 0)
		if sentences := prose.Sentences(head[rest]); len(sentences) > 0 && endsSentence(sentences[0].Of(head[rest])) {
			foot[cut], head[rest] = foot[cut]+" "+head[rest][:sentences[0].End], head[rest][sentences[0].End:]
		}
	}
}
