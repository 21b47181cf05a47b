package filetext

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// faintest is the least difference, in greys out of 255, that a reader notices.
	faintest = 24
	// smallest is the least height of a legible line, in pixels: about 3 points.
	smallest = 6
)

// showsInk reports that something is drawn in a place, and that the paper there is not the ink's own grey.
func showsInk(picture *image.Gray, place image.Rectangle, ink int) bool {
	greys := greysIn(picture, place)
	if len(greys) == 0 || max(place.Dx(), place.Dy()) < smallest {
		return false
	}
	paper := greys[len(greys)/2]
	// A heavy letter can fill most of its place, but never its corners too.
	corners := []int{int(picture.GrayAt(place.Min.X, place.Min.Y).Y), int(picture.GrayAt(place.Max.X-1, place.Max.Y-1).Y), paper}
	return greys[len(greys)-1]-greys[0] >= faintest && slices.ContainsFunc(corners, func(grey int) bool { return distance(grey, ink) >= faintest })
}

func distance(grey, other int) int { return max(grey-other, other-grey) }

// greysIn returns, darkest first, the pixels of a place, or a sample of a large one.
func greysIn(picture *image.Gray, place image.Rectangle) (greys []int) {
	const most = 64
	place = place.Intersect(picture.Rect)
	for y := place.Min.Y; y < place.Max.Y; y += 1 + place.Dy()/most {
		for x := place.Min.X; x < place.Max.X; x += 1 + place.Dx()/most {
			greys = append(greys, int(picture.GrayAt(x, y).Y))
		}
	}
	slices.Sort(greys)
	return greys
}

// isStruckOut looks for a line through the middle of a word that is unbroken, even between its letters.
func isStruckOut(picture *image.Gray, w word) bool {
	box := w.box.Intersect(picture.Rect)
	// One letter, a dash or a Chinese word can have such a line of its own.
	isAlphabetic := func(r rune) bool {
		return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
	}
	if box.Empty() || utf8.RuneCountInString(w.text) < 2 || !strings.ContainsFunc(w.text, isAlphabetic) {
		return false
	}
	greys := greysIn(picture, box)
	for y := box.Min.Y + box.Dy()*4/10; y <= box.Min.Y+box.Dy()*7/10; y++ {
		if isLine(picture, image.Rect(box.Min.X+2, y, box.Max.X-1, y+1), greys[len(greys)/2], max((greys[len(greys)-1]-greys[0])/4, faintest)) {
			return true
		}
	}
	return false
}

// isRuledBetween looks for the upright line between two cells of a table.
func isRuledBetween(picture *image.Gray, left, right image.Rectangle) bool {
	gap := image.Rectangle{image.Pt(left.Max.X+1, right.Min.Y), image.Pt(right.Min.X, right.Max.Y)}.Intersect(picture.Rect)
	greys := greysIn(picture, gap)
	for x := gap.Min.X; x < gap.Max.X; x++ {
		if isLine(picture, image.Rect(x, gap.Min.Y, x+1, gap.Max.Y), greys[len(greys)/2], faintest) {
			return true
		}
	}
	return false
}

// isLine reports that every pixel of a place stands out from the paper.
func isLine(picture *image.Gray, place image.Rectangle, paper, by int) bool {
	for y := place.Min.Y; y < place.Max.Y; y++ {
		for x := place.Min.X; x < place.Max.X; x++ {
			if distance(int(picture.GrayAt(x, y).Y), paper) < by {
				return false
			}
		}
	}
	return !place.Empty()
}
