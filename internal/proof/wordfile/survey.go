package wordfile

import (
	"bytes"
	"slices"
)

// Survey is all that a file can show.
type Survey struct {
	// Body holds the paragraphs of the main text and its notes, and Margins those of headers, footers and comments.
	Body, Margins []*Paragraph
	// Pictures counts those in the body and in the fullest margin, because a program that saves the file may copy a header.
	Pictures int
	// Fonts counts the embedded fonts, which could draw one character as another.
	Fonts int
	// OddPage says that a page's size or margins could put text out of sight.
	OddPage bool
}

// Survey reads the whole file.
func (f File) Survey() (Survey, error) {
	var s Survey
	reader, main := f.Reader(), f.Main()
	for _, part := range []string{main, f.Linked(main, "footnotes"), f.Linked(main, "endnotes")} {
		if part == "" {
			continue
		}
		root, err := f.Parse(part)
		if err != nil {
			return s, err
		}
		s.Body = append(s.Body, reader.Read(root)...)
		s.OddPage = s.OddPage || slices.ContainsFunc(root.All("sectPr"), isOddPage)
	}
	for _, part := range f.margins() {
		root, err := f.Parse(part)
		if err != nil {
			return s, err
		}
		paragraphs := reader.Read(root)
		s.Margins, s.Pictures = append(s.Margins, paragraphs...), max(s.Pictures, countPictures(paragraphs))
	}
	s.Pictures += countPictures(s.Body)
	s.Fonts = bytes.Count(f[f.Linked(main, "fontTable")], []byte("embed"))
	return s, nil
}

// margins returns the names of the file's headers, footers and comments.
func (f File) margins() []string {
	var names []string
	for _, link := range f.Links(f.Main()) {
		if link.Kind == "header" || link.Kind == "footer" || link.Kind == "comments" {
			names = append(names, link.Target)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func countPictures(paragraphs []*Paragraph) int {
	n := 0
	for _, p := range paragraphs {
		n += p.Pictures
	}
	return n
}

func isOddPage(section *Element) bool {
	const inch = 1440
	size, margins := section.Child("pgSz"), section.Child("pgMar")
	return !isWithin(size.Attr("w"), [2]float64{5 * inch, 17 * inch}) || !isWithin(size.Attr("h"), [2]float64{5 * inch, 17 * inch}) ||
		slices.ContainsFunc([]string{"top", "bottom", "left", "right"}, func(side string) bool { return !isWithin(margins.Attr(side), [2]float64{0, 4 * inch}) })
}
