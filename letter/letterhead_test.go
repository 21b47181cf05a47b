package letter_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

// letterhead returns the parts of a German Word template, with a logo, a header, a footer and a list of its own.
func letterhead(t *testing.T, body string) map[string][]byte {
	t.Helper()
	const (
		links      = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
		namespaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + links + `"`
	)
	related := func(kindsAndTargets ...string) []byte {
		list := `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
		for i := 0; i < len(kindsAndTargets); i += 2 {
			list += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, i/2+1, links, kindsAndTargets[i], kindsAndTargets[i+1])
		}
		return []byte(list + `</Relationships>`)
	}
	var logo bytes.Buffer
	if err := png.Encode(&logo, image.NewGray16(image.Rect(0, 0, 8, 4))); err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{
		"[Content_Types].xml": []byte(`<Types><Override PartName="/word/document2.xml" ContentType="wordprocessingml.template.main+xml"/></Types>`),
		"_rels/.rels":         related("officeDocument", "/word/document2.xml"),
		"word/document2.xml": []byte(`<w:document` + namespaces + `><w:body>` + body + `<w:sectPr><w:headerReference w:type="default" r:id="rId1"/>` +
			`<w:footerReference w:type="default" r:id="rId2"/><w:pgSz w:w="11906" w:h="16838"/></w:sectPr></w:body></w:document>`),
		"word/_rels/document2.xml.rels": related("header", "header1.xml", "footer", "footer1.xml", "styles", "styles.xml", "numbering", "numbering.xml"),
		"word/header1.xml": []byte(`<w:hdr` + namespaces + `><w:p><w:r><w:drawing><extent cx="508000" cy="254000"/><blip r:embed="rId1"/></w:drawing></w:r></w:p>` +
			paragraph("Vane und Partner") + `</w:hdr>`),
		"word/_rels/header1.xml.rels": related("image", "media/logo.png"),
		"word/media/logo.png":         logo.Bytes(),
		"word/footer1.xml":            []byte(`<w:ftr` + namespaces + `>` + paragraph("Kai 4, Bremen") + `<w:p><w:fldSimple w:instr=" PAGE "/></w:p></w:ftr>`),
		"word/styles.xml": []byte(`<w:styles` + namespaces + `><w:style w:styleId="Standard"><w:name w:val="Normal"/></w:style>` +
			`<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style></w:styles>`),
		"word/numbering.xml": []byte(`<w:numbering` + namespaces + `><w:abstractNum w:abstractNumId="0"/><w:num w:numId="7"/></w:numbering>`),
	}
}

func paragraph(text string) string { return `<w:p><w:r><w:t>` + text + `</w:t></w:r></w:p>` }

func onLetterhead(t *testing.T, parts map[string][]byte) *letter.Letter {
	t.Helper()
	return plain(t, lettertest.Pumps(), letter.Options{Letterhead: lettertest.Zip(t, parts), Sender: letter.Sender{Address: []string{"4 Mill Lane"}}})
}

func TestLetterheadStaysIntact(t *testing.T) {
	parts := letterhead(t, "<w:p/>")
	l := onLetterhead(t, parts)
	file := unpack(t, render(t, l, letter.DOCX))
	for _, name := range []string{"word/header1.xml", "word/footer1.xml", "word/media/logo.png", "word/_rels/header1.xml.rels"} {
		if !bytes.Equal(file[name], parts[name]) {
			t.Errorf("%s changed", name)
		}
	}
	expect(t, string(file["word/styles.xml"]), strings.TrimSuffix(string(parts["word/styles.xml"]), "</w:styles>"), `<w:basedOn w:val="Standard"/>`, `!"Heading1"`)
	expect(t, string(file["word/numbering.xml"]), `</w:abstractNum><w:num w:numId="8">`, `</w:num><w:num w:numId="7"/>`)
	expect(t, string(file[file.Main()]), `r:id="rId1"`, `r:id="rId2"`, `"berschrift1"`, "!4 Mill Lane", "!<w:p/>")
	expect(t, string(file["[Content_Types].xml"]), "document.main+xml")
	if notes := l.Notes(); len(notes) > 0 {
		t.Errorf("notes: %q", notes)
	}
}

func TestLetterheadInPDF(t *testing.T) {
	parts := letterhead(t, "")
	pdf := render(t, onLetterhead(t, parts), letter.PDF)
	expect(t, pdf, "/Subtype /Image")
	parts["word/media/logo.png"] = []byte("a metafile")
	expect(t, fmt.Sprint(onLetterhead(t, parts).Render(new(bytes.Buffer), letter.PDF)), "write a .docx")
	expect(t, pdfText(t, pdf), "Vane und Partner", "Kai 4, Bremen", "!4 Mill Lane")
}

func TestWhereTheLetterGoes(t *testing.T) {
	for _, c := range []struct{ body, first, last, note string }{
		{paragraph("Vane LLP") + "<w:p/>", "Vane LLP", "Hart Dairy", ""},
		{paragraph("Vane LLP") + paragraph("Dear [Name],") + paragraph("Sample"), "Vane LLP", "Hart Dairy", "Dear [Name]"},
		{`<w:p><w:r><w:pict><w:txbxContent>` + paragraph("Vane LLP") + `</w:txbxContent></w:pict><w:t>[Name]</w:t></w:r></w:p>`, "Vane LLP", "Hart Dairy", "[Name]"},
		{paragraph("[Vane]") + paragraph("{{letter}}") + paragraph("Regulated"), "[Vane]", "Regulated", ""},
	} {
		l := onLetterhead(t, letterhead(t, c.body))
		file := unpack(t, render(t, l, letter.DOCX))
		root, _ := file.Parse(file.Main())
		texts := file.Reader().Paragraphs(root)
		expect(t, texts[0], c.first)
		expect(t, texts[len(texts)-1], c.last)
		expect(t, strings.Join(texts, "\n"), "![Name]", "!Sample", "!{{")
		expect(t, strings.Join(l.Notes(), "\n"), c.note)
	}
}

func TestUnusableLetterheads(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a .docx":             []byte("%PDF-1.4"),
		"not an ordinary Word":    lettertest.Zip(t, map[string][]byte{"content.xml": nil}),
		"damaged":                 lettertest.Zip(t, letterhead(t, "<w:p>")),
		"a letter that t2l wrote": []byte(render(t, plain(t, lettertest.Pumps(), letter.Options{}), letter.DOCX)),
	} {
		_, err := letter.Draft(t.Context(), lettertest.Pumps().Brief(t, verify.Decisions{}), letter.Options{Letterhead: data})
		expect(t, fmt.Sprint(err), want)
	}
}

func TestAPartThatIsDeclaredAndMissingIsDeclaredOnce(t *testing.T) {
	parts := letterhead(t, "")
	delete(parts, "word/numbering.xml")
	parts["[Content_Types].xml"] = bytes.Replace(parts["[Content_Types].xml"], []byte("</Types>"), []byte(`<Override ContentType="x" PartName="/word/numbering.xml"/></Types>`), 1)
	file := unpack(t, render(t, onLetterhead(t, parts), letter.DOCX))
	for _, part := range []string{"[Content_Types].xml", "word/_rels/document2.xml.rels"} {
		if n := bytes.Count(file[part], []byte("numbering.xml")); n != 1 {
			t.Errorf("named %d times in %s", n, file[part])
		}
	}
}
