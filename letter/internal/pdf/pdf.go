// Package pdf renders a document as a PDF with embedded fonts. It shows Latin, Greek and
// Cyrillic text, and refuses any character that it cannot show.
package pdf

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"codeberg.org/go-pdf/fpdf"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
)

const (
	family = "serif"
	// edge is the space between the paper's edge and a header or footer.
	edge = 36
)

// setter lays text out. The first error stays in the Fpdf, and later calls do nothing.
type setter struct {
	*fpdf.Fpdf
	paper document.Paper
	// pictureWidths maps a registered picture's width in pixels to its content.
	pictureWidths map[int]string
}

// Write writes doc, on stationery if that is not nil.
func Write(w io.Writer, doc document.Document, stationery *document.Stationery) error {
	if stationery == nil {
		stationery = &document.Stationery{}
	} else {
		doc.Blocks = document.WithoutSender(doc.Blocks)
	}
	if stationery.Paper.Width > 0 && stationery.Paper.Height > 0 {
		doc.Paper = stationery.Paper
	}
	s, err := newSetter(doc)
	if err != nil {
		return err
	}
	first, later := s.frame(stationery.First), s.frame(stationery.Later)
	pages := paginate(s.blocks(doc.Blocks), first.room(), later.room())
	for i, page := range pages {
		f := later
		if i == 0 {
			f = first
		}
		s.AddPage()
		stack(f.head, edge)
		stack(page, f.top)
		number := s.piece(document.Piece{Align: "C", Size: 9, Text: fmt.Sprintf("Page %d of %d", i+1, len(pages))})
		stack(append(f.foot, number...), doc.Paper.Height-edge-height(f.foot)-height(number))
	}
	return s.Output(w)
}

func newSetter(doc document.Document) (*setter, error) {
	s := &setter{
		Fpdf:  fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: doc.Paper.Width, Ht: doc.Paper.Height}}),
		paper: doc.Paper, pictureWidths: map[int]string{},
	}
	for _, isBold := range [...]bool{false, true} {
		f, err := face(isBold)
		if err != nil {
			return nil, err
		}
		// The library writes into the bytes that it is given.
		s.AddUTF8FontFromBytes(family, weight(isBold), bytes.Clone(f.data))
	}
	// Left alone, the library reads the clock and writes its tables in random order.
	year, month, day := doc.Date.Date()
	date := time.Date(year, month, day, 12, 0, 0, 0, time.UTC)
	s.SetCreationDate(date)
	s.SetModificationDate(date)
	s.SetCatalogSort(true)
	s.SetTitle(doc.Title, true)
	s.SetAuthor(doc.Author, true)
	s.SetCreator(evidence.Creator, false)
	s.SetLang(doc.Language)
	s.SetAutoPageBreak(false, 0)
	return s, s.Error()
}

func weight(isBold bool) string {
	if isBold {
		return "B"
	}
	return ""
}

func (s *setter) textWidth() float64 { return s.paper.Width - 2*document.Margin }
