package lettercheck

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"t2l/internal/proof/lettertext"
	"t2l/internal/proof/wordfile"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

const (
	startRun = `<w:r><w:t xml:space="preserve">`
	endRun   = `</w:t></w:r>`
)

// altered returns a letter with the first of some bytes in a part replaced.
func altered(t *testing.T, docx []byte, part, old, replacement string) []byte {
	t.Helper()
	file := must(wordfile.Open(docx))(t)
	if !bytes.Contains(file[part], []byte(old)) {
		t.Fatalf("%s lacks %q", part, old)
	}
	file[part] = bytes.Replace(file[part], []byte(old), []byte(replacement), 1)
	return lettertest.Zip(t, file)
}

func TestEditsInTheFile(t *testing.T) {
	const body, unclear = "word/document.xml", "cannot tell what a reader sees"
	inserted := func(xml string) string { return "will " + endRun + xml + startRun + "not raise" }
	formatted := func(properties string) string {
		return "will " + endRun + `<w:r><w:rPr>` + properties + `</w:rPr><w:t>not ` + endRun + startRun + "raise"
	}
	added := func(after, text string) string { return after + endRun + `</w:p><w:p>` + startRun + text }
	c := lettertest.Pumps()
	docx := write(t, c, verify.Decisions{}, letter.Options{})
	for _, edit := range []struct{ part, old, replacement, problem, note string }{
		{body, "will not raise", formatted(`<w:b/><w:color w:val="1F3864"/><w:highlight w:val="yellow"/><w:rFonts w:ascii="Arial"/>`), "", ""},
		{body, "will not raise", formatted(`<w:vanish w:val="0"/>`), "", ""},
		{body, "“We will not raise the price before June.”", `"We will not raise the price before June."`, "", ""},
		{body, "will not raise", formatted(`<w:vanish/>`), "item 2", ""},
		{body, "will not raise", formatted(`<w:vanish xmlns:z="urn:z" z:val="0"/>`), "item 2", ""},
		{body, "will not raise", formatted(`<w:strike/>`), "item 2", ""},
		{body, "will not raise", formatted(`<w:color w:val="FDFDFD"/>`), "item 2", ""},
		{body, "will not raise", formatted(`<w:color w:val="000000" w:themeColor="background1"/>`), unclear, ""},
		{body, "will not raise", formatted(`<w:highlight w:val="black"/>`), unclear, ""},
		{body, "will not raise", formatted(`<w:shd w:val="clear" w:fill="000000"/>`), unclear, ""},
		{body, "will not raise", formatted(`<w:sz w:val="2"/>`), unclear, ""},
		{body, "will not raise", formatted(`<w:w w:val="1"/>`), unclear, ""},
		{body, "will not raise", formatted(`<w:spacing w:val="-200"/>`), unclear, ""},
		{body, "will not raise", formatted(`<w:rFonts w:ascii="Wingdings"/>`), unclear, ""},
		{body, "will not raise", formatted(`<w:somethingNew/>`), unclear, ""},
		{body, "will not raise", "will " + endRun + `<w:del><w:r><w:delText>not </w:delText></w:r></w:del>` + startRun + "raise", "item 2", ""},
		{body, "will not raise", "will " + endRun + `<z:r xmlns:z="urn:z"><z:t>not </z:t></z:r>` + startRun + "raise", unclear, ""},
		{body, "will not raise", inserted(`<AlternateContent><Choice/><Fallback>` + startRun + "never " + endRun + `</Fallback></AlternateContent>`), unclear, ""},
		{body, "will not raise", inserted(`<w:fldSimple w:instr="QUOTE never"/>`), unclear, ""},
		{body, "will not raise", inserted(`<w:r><w:drawing/></w:r>`), unclear, ""},
		{body, "will not raise", inserted(`<w:r><w:rPr><w:color w:val="FFFFFF"/><w:shd w:fill="000000"/></w:rPr><w:t>never ` + endRun), "was changed", ""},
		{body, "£1,200 deposit on", "£\u202e1,200\u202c deposit on", unclear, ""},
		{body, "£1,200", "£1,300", "item 4", ""},
		{body, `<w:pStyle w:val="LetterItem"/>`, `<w:pStyle w:val="LetterItem"/><w:ind w:left="20000"/>`, unclear, ""},
		{body, `<w:sectPr>`, `<w:altChunk/><w:sectPr>`, unclear, ""},
		{body, `w:top="1440"`, `w:top="-9000"`, "margins", ""},
		{body, "June.”", added("June.”", "Carriage is free."), "item 2 A paragraph was added: Carriage is free.", ""},
		{body, "Agreed between us", "", "A paragraph was removed", ""},
		{body, "neither accepts it nor waives", "accepts it and waives", "the closing paragraphs", ""},

		{body, "Dear Ian,", "Dear Mr Calder,", "", "outside the record was changed"},
		{body, "please tell me.", "please tell me within 7 days.", "", "within 7 days"},
		{body, "please tell me.", "please feel free to ring me by 5pm on Friday 20 March.", "", "ring me"},
		{body, "This letter records", "Further to our call this morning, this letter records", "", "Further to"},
		{body, "5 March 2026.", added("5 March 2026.", "It was good to see you on site."), "", "was added"},
		{body, "please tell me.", "please tell me. You must pay the carriage.", "was changed", ""},
		{body, "please tell me.", "please tell me. The total is 4,500.", "was changed", ""},
		{body, "please tell me.", "please tell me, or it is deemed correct.", "was changed", ""},
		{body, "where we stand", "what we agreed", "was changed", ""},
		{body, "Dear Ian,", added("Dear Ian,", "You agreed to free carriage."), "was added", ""},
		{body, "Yours sincerely,", added("Yours sincerely,", "P.S. Item 1 is cancelled."), "was added", ""},

		{"word/numbering.xml", `"%1."`, `"%1. (Withdrawn)"`, "number was changed", ""},
		{"word/numbering.xml", `<w:start w:val="1"/>`, `<w:start w:val="2"/>`, "number was changed", ""},
		{"word/styles.xml", `<w:sz w:val="22"/>`, `<w:vanish/>`, "removed or hidden", ""},
		{"word/footer1.xml", "Page ", "Calder will pay the carriage. Page ", "footer or comment A paragraph was added", ""},
		{"word/footer1.xml", "Page ", "HD/17, page ", "", "HD/17"},
	} {
		t.Run(edit.replacement, func(t *testing.T) {
			expect(t, check(t, altered(t, docx, edit.part, edit.old, edit.replacement), c.Thread), edit.problem, edit.note)
		})
	}
}

func TestALetterheadMayHoldWhatALetterMayNot(t *testing.T) {
	c := lettertest.Pumps()
	head := must(wordfile.Open(write(t, c, verify.Decisions{}, letter.Options{})))(t)
	delete(head, "customXml/item1.xml")
	source := string(head[head.Main()])
	head[head.Main()] = []byte(source[:strings.Index(source, "<w:p>")] +
		`<w:p><w:pPr><w:framePr/></w:pPr><w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>Vane LLP` + endRun + `</w:p>` +
		`<w:p><w:r><w:drawing/></w:r></w:p>` + source[strings.Index(source, "<w:sectPr"):])
	head["word/footer1.xml"] = bytes.Replace(head["word/footer1.xml"], []byte("Page "), []byte("Vane LLP is a limited partnership. Page "), 1)
	docx := write(t, c, verify.Decisions{}, letter.Options{Letterhead: lettertest.Zip(t, head)})
	expect(t, check(t, docx, c.Thread), "", "")
	expect(t, check(t, altered(t, docx, "word/footer1.xml", ">1<", ">2<"), c.Thread), "", "")
	expect(t, check(t, altered(t, docx, "word/document.xml", "Vane LLP", "You owe £90"), c.Thread), "cannot tell", "")
	expect(t, check(t, altered(t, docx, "word/document.xml", "<w:drawing/>", "<w:drawing/><w:pict/>"), c.Thread), "picture or shape that the evidence does not record", "")
}

func TestEvidenceSavedAsUTF16(t *testing.T) {
	c := lettertest.Pumps()
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		file := must(wordfile.Open(write(t, c, verify.Decisions{}, letter.Options{})))(t)
		declared := bytes.Replace(file["customXml/item1.xml"], []byte("UTF-8"), []byte("utf-16"), 1)
		file["customXml/item1.xml"] = must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(declared))(t)
		expect(t, check(t, lettertest.Zip(t, file), c.Thread), "", "")
	}
}

func TestLargeFilesAreRefused(t *testing.T) {
	docx := write(t, lettertest.Pumps(), verify.Decisions{}, letter.Options{})
	for want, padding := range map[string]string{"MB of XML": strings.Repeat(" ", 17<<20), "XML tags": strings.Repeat("<a/>", 1<<20)} {
		if _, err := Read(altered(t, docx, "word/document.xml", "<w:body>", "<w:body>"+padding)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASentLettersItemsAreReadBack(t *testing.T) {
	c := lettertest.Answered([]string{"All agreed."}, "We can supply the pumps for £4,000.", "We can fit the valves for £300.")
	docx := write(t, c, verify.Decisions{}, letter.Options{Schedule: true})
	var got []string
	for _, item := range must(lettertext.Items(docx))(t) {
		got = append(got, fmt.Sprint(item.Number, " ", item.MessageID, " ", item.Quote))
	}
	if want := []string{"1 m1 We can supply the pumps for £4,000.", "1 m2 All agreed.", "2 m1 We can fit the valves for £300.", "2 m2 All agreed."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if _, err := lettertext.Items(altered(t, docx, "word/document.xml", "£300", "£200")); err == nil {
		t.Error("read the items of an edited letter")
	}
}
