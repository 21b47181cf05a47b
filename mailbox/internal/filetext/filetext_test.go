package filetext

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"t2l/internal/testkit"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/outlook"
	"t2l/mailbox/thread"
)

// sample returns a file that LibreOffice 7.4 saved.
func sample(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	testkit.Must(t, err)
	return string(data)
}

func page(label string, paragraphs ...string) thread.Page {
	return thread.Page{Label: label, Text: strings.Join(paragraphs, "\n\n")}
}

func expect(t *testing.T, data, unread string, pages ...thread.Page) {
	t.Helper()
	if got, want := Read(data), (thread.Text{Pages: pages, Unread: unread}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

const (
	commissioning = "Commissioning on site, including the training of two of your operators and the first service after five hundred hours of running | 1 | €2,200.00 | €2,200.00"
	delivery      = "We will deliver all twelve pumps to your Leeds depot by 14 April 2026, provided that we receive your written purchase order and the signed drawings no later than 10 March. We will not increase these prices before 30 June 2026."
)

var warranty = []string{
	"Warranty", "1. The warranty period is 24 months from commissioning.", "2. We will replace any defective impeller free of charge within five working days.",
	"3. We may be able to offer an extended warranty.", "Spare parts are stocked for ten years.",
}

func TestAWordFileFromLibreOffice(t *testing.T) {
	expect(t, sample(t, "quote.docx"), "", page("", append([]string{
		"Müller Pumpen GmbH", "Hafenstraße 12 20457 Hamburg", "Quotation Q-2291", "Date: 3 March 2026 For: Brightwater Ltd",
		"Item | Qty | Unit price | Total", "Centrifugal pump CP-40 | 12 | €1,450.00 | €17,400.00", commissioning, "Delivery", delivery,
		"Payment is due within 45 days of the invoice date.", "We will pay for the crane hire.",
	}, warranty...)...))
}

func TestAWorkbookFromLibreOffice(t *testing.T) {
	expect(t, sample(t, "prices.xlsx"), "", page("sheet prices",
		"Item | Quantity | Unit price | Delivery | Discount", "Pump CP-40 | 12 | $1,450.00 | 14 April 2026 | 5.00%",
		"Seal kit | 24 | $38.50 | 21 April 2026 | 0.00%", "We will hold these prices until 30 June 2026."))
}

func zipped(parts map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = part.Write([]byte(content))
	}
	_ = archive.Close()
	return out.String()
}

func links(kindsAndTargets ...string) string {
	list := ""
	for i := 0; i < len(kindsAndTargets); i += 2 {
		list += fmt.Sprintf(`<Relationship Id="%s" Type="x/%s" Target="%[1]s.xml"/>`, kindsAndTargets[i+1], kindsAndTargets[i])
	}
	return "<Relationships>" + list + "</Relationships>"
}

func wordFile(body string, more map[string]string) string {
	parts := map[string]string{
		"_rels/.rels": links("officeDocument", "main"),
		"main.xml":    `<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>` + body + `</body></document>`,
	}
	maps.Copy(parts, more)
	return zipped(parts)
}

func workbookFile(sheet, styles, shared string) string {
	return zipped(map[string]string{
		"_rels/.rels": links("officeDocument", "main"), "_rels/main.xml.rels": links("worksheet", "a", "worksheet", "b", "styles", "styles", "sharedStrings", "shared"),
		"main.xml": `<workbook><sheets><sheet name="A" id="a"/><sheet name="B" id="b" state="hidden"/></sheets></workbook>`,
		"a.xml":    "<worksheet>" + sheet + "</worksheet>", "styles.xml": "<styleSheet>" + styles + "</styleSheet>", "shared.xml": "<sst>" + shared + "</sst>",
		"b.xml": `<worksheet><sheetData><row><c t="str"><v>hidden sheet</v></c></row></sheetData></worksheet>`,
	})
}

const (
	sheetWithSecrets = `<cols><col min="2" max="2" hidden="1"/></cols><sheetData>
		<row><c r="A1" t="s"><v>0</v></c><c r="B1"><v>2</v></c><c r="C1" s="1"><v>3</v></c><c s="2"><v>4</v></c><c><f>A9</f><v>5</v></c></row>
		<row hidden="1"><c><v>6</v></c></row></sheetData>`
	stylesOfSecrets = `<fonts><font/><font><strike/></font><font><color rgb="FFFFFFFF"/></font></fonts><cellXfs><xf/><xf fontId="1"/><xf fontId="2"/></cellXfs>`
	partlyStruck    = `<si><r><t>Net </t></r><r><rPr><strike/></rPr><t>60</t></r><r><t>30</t></r></si>`
)

func TestAWorkbookShowsOnlyWhatAReaderSees(t *testing.T) {
	expect(t, workbookFile(sheetWithSecrets, stylesOfSecrets, partlyStruck), "", page("sheet A", "Net 30 | 5"))
}

func TestOneSharedStringCannotFillTheMemory(t *testing.T) {
	rows := "<sheetData>" + strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 10_000) + "</sheetData>"
	got := Read(workbookFile(rows, "", "<si><t>"+strings.Repeat("x", 100_000)+"</t></si>"))
	if got.Unread != errTooLong.Error() || len(got.Pages[0].Text) > limit.AttachmentText {
		t.Errorf("%d bytes, and %q", len(got.Pages[0].Text), got.Unread)
	}
}

func TestNumbersLookAsInTheSheet(t *testing.T) {
	for _, c := range [][3]string{
		{"1234567.5", "#,##0.00", "1,234,567.50"}, {"1.005", "0.00", "1.01"}, {"2.5", "0", "3"}, {"0.075", "0.0%", "7.5%"},
		{"0.30000000000000004", "General", "0.3"}, {"-950", `"£"#,##0;[Red]\("£"#,##0\)`, "-£950"},
		{"1450", `#,##0.00\ [$€-407]`, "1,450.00 €"}, {"1450", `_-£* #,##0.00_-;x`, "£1,450.00"}, {"30", `0" days"`, "30 days"},
		{"46126", "mm/dd/yy", "14 April 2026"}, {"46126.375", `[$-F800]dd.mm.yyyy\ hh:mm`, "14 April 2026, 09:00"}, {"46126", "mmm-yy", "April 2026"},
		{"1500000", `#,##0,"k"`, "1500000"}, {"1500", "0.00E+00", "1500"}, {"1.5", "[h]:mm", "1.5"}, {"12", `[>10]"big";0`, "12"},
	} {
		if got := formatNumber(c[0], c[1], false); got != c[2] {
			t.Errorf("%s as %s is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

const invitation = "BEGIN:VCALENDAR\r\nMETHOD:REQUEST\r\nBEGIN:VEVENT\r\nSUMMARY:Survey, bay 2\r\nDTSTART;TZID=GMT Standard Time:20260414T090000\r\n" +
	"LOCATION:Leeds\r\nDESCRIPTION:We will bring the\r\n  crane\\, and a driver.\\n\\nThanks\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"

func TestAnInvitation(t *testing.T) {
	expect(t, invitation, "", page("", "Survey, bay 2 | 14 April 2026, 09:00 GMT Standard Time | Leeds", "We will bring the crane, and a driver.", "Thanks"))
	expect(t, strings.Replace(invitation, "REQUEST", "CANCEL", 1), "", page("", "Cancelled: Survey, bay 2"))
}

func TestWhatIsNotReadSaysWhy(t *testing.T) {
	expect(t, "\x89PNG", errKind.Error())
	expect(t, zipped(map[string]string{"a.txt": "We will pay."}), errKind.Error())
	expect(t, outlook.Magic+"E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00", errLocked.Error())
	expect(t, "BEGIN:VCALENDAR\nX;Y", errDamaged.Error())
	expect(t, wordFile("<p>", nil), errDamaged.Error())
	expect(t, wordFile("", nil), "it has no text")
	expect(t, wordFile(strings.Repeat(" ", 17<<20), nil), "it unpacks to more than 16 MB of XML")
	expect(t, wordFile("<p><r><t>We will pay.</t></r></p>", map[string]string{"customXml/item1.xml": `<evidence xmlns="urn:t2l:evidence" version="2"/>`}), errOwn.Error())
	expect(t, wordFile("<p><ins><r><t>Net 30.</t></r></ins></p>", nil), "it has tracked changes, and was read as if they were accepted", page("", "Net 30."))
}

func checkText(t *testing.T, text thread.Text) {
	if text.Pages == nil && text.Unread == "" {
		t.Error("no text, and no reason")
	}
	for _, p := range text.Pages {
		if !utf8.ValidString(p.Text) || strings.ContainsAny(p.Text+p.Label, "\x00\x1b\r\u202e") || len(p.Text) > 3*limit.AttachmentText {
			t.Errorf("unfit text: %.200q", p.Text)
		}
	}
}

func FuzzOfficeAndCalendar(f *testing.F) {
	f.Add(sheetWithSecrets, stylesOfSecrets+`<numFmts><numFmt numFmtId="0" formatCode="[$€-407]#,##0.00_-"/></numFmts>`, partlyStruck)
	f.Add("<tbl><tr><tc><p><r><t>a</t></r></p></tc><tc><p><ins><r><t>b</t></r></ins></p></tc></tr></tbl>", "", invitation[len("BEGIN:VCALENDAR"):])
	f.Add("46126.5", `dd\.mm"x"yy h:mm`, "")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		checkText(t, Read(workbookFile(a, b, c)))
		checkText(t, Read(wordFile(a, nil)))
		checkText(t, Read("BEGIN:VCALENDAR"+c))
		formatNumber(a, b, len(c)%2 == 0)
	})
}

// FuzzLayout takes each word's place from four bytes, and the page's picture from them all.
func FuzzLayout(f *testing.F) {
	f.Add(delivery+" 1. a "+commissioning, []byte("\x00\x00\x20\x10\x28\x00\x40\x10\x00\x12\x20\x22\x90\x12\xa0\x22"))
	f.Fuzz(func(t *testing.T, text string, places []byte) {
		picture := image.NewGray(image.Rect(0, 0, 100, 100))
		copy(picture.Pix, bytes.Repeat(places, 10))
		var words []word
		for i, field := range strings.Fields(text) {
			at := func(n int) int { return int(picture.Pix[(4*i+n)%len(picture.Pix)]) - 8 }
			w := word{text: field, box: image.Rect(at(0), at(1), at(2), at(3))}
			w.unseen = !showsInk(picture, w.box, 0) && i%3 == 0 || isStruckOut(picture, w)
			w.afterRule = i > 0 && isRuledBetween(picture, words[i-1].box, w.box)
			words = append(words, w)
		}
		pages := [][]string{paragraphsOf(words[:len(words)/2]), paragraphsOf(words[len(words)/2:])}
		finishSentences(pages)
		all := strings.Join(append(pages[0], pages[1]...), "")
		for _, w := range words {
			if letter, _ := utf8.DecodeRuneInString(plainText(w.text) + " "); !w.unseen && letter != ' ' && !strings.ContainsRune(all, letter) {
				t.Errorf("%q is lost from %q", w.text, all)
			}
		}
	})
}
