package filetext

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"t2l/internal/proof/evidence"
	"t2l/mailbox/internal/limit"
)

var errUnreadable = fmt.Errorf("it is damaged, or needs more memory than the limit of %d MB", limit.PDFMemory>>20)

func (o *output) readPDF(data string) error {
	var pages [][]word
	err := withPDFium(func(reader pdfium.Pdfium) (err error) {
		pages, err = wordsOfPDF(reader, []byte(data))
		return err
	})
	if err != nil {
		o.lose(err.Error())
	}
	paragraphs := make([][]string, len(pages))
	var scans []string
	for i, words := range pages {
		paragraphs[i] = paragraphsOf(words)
		if paragraphs[i] == nil {
			scans = append(scans, strconv.Itoa(i+1))
		}
	}
	switch {
	case len(scans) == len(pages):
		return errors.New("it is a scan, or has no text")
	case scans != nil:
		o.lose("these pages are scans, or have no text: " + strings.Join(scans, ", "))
	case slices.ContainsFunc(slices.Concat(pages...), func(w word) bool { return w.unseen }):
		o.lose("words that are hidden or struck out were left out")
	}
	finishSentences(paragraphs)
	for i := range paragraphs {
		if err := o.addPage("page "+strconv.Itoa(i+1), paragraphs[i]); err != nil {
			return err
		}
	}
	return nil
}

// wordsOfPDF returns the pages before any failure too.
func wordsOfPDF(reader pdfium.Pdfium, data []byte) (pages [][]word, err error) {
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return nil, errLocked
	} else if err != nil {
		return nil, errUnreadable
	}
	if creator, err := reader.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: "Creator"}); err == nil && creator.Value == evidence.Creator {
		return nil, errOwn
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, errUnreadable
	}
	if count.PageCount > mostInterpreted && !sandbox.isCompiled {
		return nil, errTooSlow
	}
	room := limit.AttachmentText
	for i := range min(count.PageCount, limit.PDFPages) {
		p := pdfPage{Pdfium: reader, page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}}
		words, err := p.words(&room)
		if errors.Is(err, errTooLong) {
			return pages, err
		} else if err != nil {
			return pages, errUnreadable
		}
		pages = append(pages, words)
	}
	if count.PageCount > limit.PDFPages {
		return pages, fmt.Errorf("it goes on past the limit of %d pages", limit.PDFPages)
	}
	return pages, nil
}

// pdfPage reads one page, and draws it to learn which words can be seen.
type pdfPage struct {
	pdfium.Pdfium
	page    requests.Page
	text    references.FPDF_TEXTPAGE
	picture *image.Gray
	// toPixel maps a point of the page, which may be cropped or turned, to the picture.
	toPixel func(x, y float32) image.Point
}

// brokenWord is what PDFium makes of a hyphen and the line's end after it.
const brokenWord = '\x02'

// words takes the page's characters from room.
func (p *pdfPage) words(room *int) (words []word, err error) {
	loaded, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: p.page})
	if err != nil {
		return nil, err
	}
	p.text = loaded.TextPage
	defer p.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: p.text}) //nolint:errcheck // only read from
	chars, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.text})
	if err != nil || chars.Count <= 0 {
		return nil, err
	}
	*room -= chars.Count
	if *room < 0 {
		return nil, errTooLong
	}
	release, err := p.draw()
	if err != nil {
		return nil, err
	}
	defer release()
	var letters []rune
	for i := range chars.Count + 1 {
		char, err := p.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.text, Index: i}) // 0 past the end
		if err != nil {
			return nil, err
		}
		letter, end := rune(char.Unicode), i
		if letter == brokenWord || letter == 0xfffe {
			letters, end = append(letters, '-'), i+1
		} else if i < chars.Count && !unicode.IsSpace(letter) {
			letters = append(letters, letter)
			continue
		}
		if letters != nil {
			w, err := p.word(string(letters), end-len(letters), end-1)
			if err != nil {
				return nil, err
			}
			w.afterRule = words != nil && isRuledBetween(p.picture, words[len(words)-1].box, w.box)
			words, letters = append(words, w), nil
		}
	}
	return words, nil
}

func (p *pdfPage) draw() (release func(), err error) {
	const longerSide = 1700 // pixels: about 150 to the inch
	drawn, err := p.RenderPageInPixels(&requests.RenderPageInPixels{Page: p.page, Width: longerSide, Height: longerSide, ImageFormat: requests.RenderImageFormatGrayscale})
	if err != nil {
		return nil, err
	}
	picture, isGrey := drawn.Result.RenderedImage.(*image.Gray)
	if !isGrey {
		return nil, errUnreadable
	}
	const far = 10000
	var at [3]image.Point
	for i, point := range [][2]float64{{0, 0}, {far, 0}, {0, far}} {
		pixel, err := p.FPDF_PageToDevice(&requests.FPDF_PageToDevice{Page: p.page, SizeX: picture.Rect.Dx(), SizeY: picture.Rect.Dy(), PageX: point[0], PageY: point[1]})
		if err != nil {
			return nil, err
		}
		at[i] = image.Pt(int(int32(pixel.DeviceX)), int(int32(pixel.DeviceY)))
	}
	right, up := at[1].Sub(at[0]), at[2].Sub(at[0])
	p.picture, p.toPixel = picture, func(x, y float32) image.Point {
		return at[0].Add(image.Pt(int((x*float32(right.X)+y*float32(up.X))/far), int((x*float32(right.Y)+y*float32(up.Y))/far)))
	}
	return drawn.Cleanup, nil
}

// word judges by the first and last characters, since each question to PDFium is slow.
func (p *pdfPage) word(text string, first, last int) (word, error) {
	w := word{text: text}
	for _, i := range slices.Compact([]int{first, last}) {
		box, err := p.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.text, Index: i})
		if err != nil {
			return w, err
		}
		place := image.Rectangle{p.toPixel(box.Rect.Left, box.Rect.Top), p.toPixel(box.Rect.Right, box.Rect.Bottom)}.Canon()
		w.box = w.box.Union(place)
		w.unseen = w.unseen || !p.showsCharacter(i, place)
	}
	w.unseen = w.unseen || isStruckOut(p.picture, w)
	return w, nil
}

// showsCharacter is false for the unseen text that a scanner lays over its picture, which is only a guess at the words.
func (p *pdfPage) showsCharacter(i int, place image.Rectangle) bool {
	object, err := p.FPDFText_GetTextObject(&requests.FPDFText_GetTextObject{TextPage: p.text, Index: i})
	if err != nil {
		return false
	}
	mode, err := p.FPDFTextObj_GetTextRenderMode(&requests.FPDFTextObj_GetTextRenderMode{PageObject: object.TextObject})
	if err != nil || mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_INVISIBLE {
		return false
	}
	ink, err := p.FPDFText_GetFillColor(&requests.FPDFText_GetFillColor{TextPage: p.text, Index: i})
	return err == nil && ink.A >= faintest && showsInk(p.picture, place, int(30*ink.R+59*ink.G+11*ink.B)/100)
}
