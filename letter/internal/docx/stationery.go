package docx

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/internal/proof/wordfile"
	"t2l/letter/internal/document"
)

// emuPerPoint converts the unit that pictures are measured in.
const emuPerPoint = 12700

var alignments = map[string]string{"center": "C", "right": "R", "end": "R"}

// Stationery returns the letterhead's pictures and lines of text, or nil if h is nil.
func (h *Letterhead) Stationery() *document.Stationery {
	if h == nil {
		return nil
	}
	size := h.layout.Child("pgSz")
	s := &document.Stationery{
		Paper: document.Paper{Width: float64(size.Number("w")) / 20, Height: float64(size.Number("h")) / 20},
		First: h.sheet("default"), Later: h.sheet("default"),
	}
	if h.layout.Child("titlePg").On() {
		s.First = h.sheet("first")
	}
	main := h.file.Main()
	targets := h.targets(main)
	for _, block := range h.kept {
		s.First.Head = append(s.First.Head, slices.DeleteFunc(h.pieces(main, targets, block), func(piece document.Piece) bool {
			return sampleText.MatchString(piece.Text)
		})...)
	}
	return s
}

func (h *Letterhead) sheet(pages string) document.Sheet {
	read := func(kind string) []document.Piece {
		part := h.margin(kind, pages)
		// Most letterheads lack one part or another.
		root, _ := h.file.Parse(part)
		return h.pieces(part, h.targets(part), root)
	}
	return document.Sheet{Head: read("header"), Foot: read("footer")}
}

func (h *Letterhead) pieces(part string, targets map[string]string, root *wordfile.Element) []document.Piece {
	reader := h.reader
	var pieces []document.Piece
	shown := map[*wordfile.Element]string{}
	for _, paragraph := range reader.Read(root) {
		shown[paragraph.Element] = paragraph.Text
	}
	for _, paragraph := range root.All("p") {
		align := cmp.Or(alignments[reader.Alignment(paragraph)], "L")
		for _, drawing := range paragraph.All("drawing") {
			if picture := h.picture(targets, drawing, align); picture.Picture != nil {
				pieces = append(pieces, picture)
			}
		}
		// A page number's stored text is right on one page at most.
		if text := shown[paragraph]; text != "" && !pageField.Match(h.file[part][paragraph.Start:paragraph.End]) {
			piece := lettering(reader, paragraph)
			piece.Text, piece.Align = strings.ReplaceAll(evidence.Printable(text), "\t", "    "), align
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// lettering returns the look of a paragraph's first words.
func lettering(reader *wordfile.Reader, paragraph *wordfile.Element) document.Piece {
	piece := document.Piece{Size: 10}
	runs := paragraph.All("r")
	first := slices.IndexFunc(runs, func(run *wordfile.Element) bool { return run.Child("t") != nil })
	if first < 0 {
		return piece
	}
	property := func(name string) *wordfile.Element { return reader.Property(paragraph, runs[first], name) }
	piece.Size, piece.Bold = cmp.Or(float64(property("sz").Number("val"))/2, piece.Size), property("b").On()
	// A PDF has none of the letterhead's shading, so pale words are set in black.
	if rgb, err := hex.DecodeString(property("color").Attr("val")); err == nil && len(rgb) == 3 && slices.Min(rgb) < 0xE0 {
		piece.Color = [3]int{int(rgb[0]), int(rgb[1]), int(rgb[2])}
	}
	return piece
}

func (h *Letterhead) picture(targets map[string]string, drawing *wordfile.Element, align string) document.Piece {
	images, extents := drawing.All("blip"), drawing.All("extent")
	if len(images) == 0 || len(extents) == 0 {
		return document.Piece{}
	}
	return document.Piece{
		Align: align, Picture: h.file[targets[images[0].Attr("embed")]],
		Width: float64(extents[0].Number("cx")) / emuPerPoint, Height: float64(extents[0].Number("cy")) / emuPerPoint,
	}
}
