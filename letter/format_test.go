package letter_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"t2l/internal/proof/wordfile"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

var formats = []letter.Format{letter.DOCX, letter.PDF, letter.Markdown, letter.HTML}

// unpack opens a .docx, and fails unless each XML part is well formed and each link leads somewhere.
func unpack(t *testing.T, docx string) wordfile.File {
	t.Helper()
	file, err := wordfile.Open([]byte(docx))
	if err != nil {
		t.Fatal(err)
	}
	for name := range file {
		if !strings.HasSuffix(name, ".xml") && !strings.HasSuffix(name, ".rels") {
			continue
		}
		if _, err := file.Parse(name); err != nil {
			t.Error(err)
		}
		if links := file[wordfile.LinksName(name)]; len(file.Links(name)) != bytes.Count(links, []byte("<Relationship ")) {
			t.Errorf("a link dangles in %s", links)
		}
	}
	return file
}

// pdfText reads a PDF with Poppler, which shares no code with the writer.
func pdfText(t *testing.T, pdf string) string {
	t.Helper()
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	command := exec.CommandContext(t.Context(), "pdftotext", "-layout", "-", "-")
	command.Stdin = strings.NewReader(pdf)
	text, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]letter.Format{"a.DOCX": letter.DOCX, "a.b.pdf": letter.PDF, "a.md": letter.Markdown, "a.htm": letter.HTML, "a.doc": "", "a": ""} {
		if got, err := letter.FormatOf(name); got != want || (err == nil) != (want != "") {
			t.Errorf("FormatOf(%q) = %q, %v", name, got, err)
		}
	}
}

func TestSameInputGivesSameBytes(t *testing.T) {
	for _, options := range []letter.Options{{Date: today}, {Date: today, Letterhead: lettertest.Zip(t, letterhead(t, ""))}} {
		first := plain(t, lettertest.Pumps(), options)
		for _, format := range formats {
			want := render(t, first, format)
			for _, l := range []*letter.Letter{first, plain(t, lettertest.Pumps(), options)} {
				if render(t, l, format) != want {
					t.Errorf("two %s files differ", format)
				}
			}
		}
	}
}

func TestPaperAndDates(t *testing.T) {
	for _, c := range []struct{ paper, dates, width, date string }{
		{"", "", "11906", "9 March 2026"},
		{"Letter", "", "12240", "March 9, 2026"},
		{"", "american", "12240", "March 9, 2026"},
		{"a4", "american", "11906", "March 9, 2026"},
		{"letter", "british", "12240", "9 March 2026"},
	} {
		file := unpack(t, render(t, plain(t, lettertest.Pumps(), letter.Options{Date: today, Paper: c.paper, DateStyle: c.dates}), letter.DOCX))
		expect(t, string(file[file.Main()]), `<w:pgSz w:w="`+c.width, c.date)
	}
	for _, options := range []letter.Options{{Paper: "a5"}, {DateStyle: "french"}} {
		_, err := letter.Draft(t.Context(), lettertest.Pumps().Brief(t, verify.Decisions{}), options)
		expect(t, fmt.Sprint(err), "choose")
	}
}

func TestDOCXHasStylesNumbersAndEvidence(t *testing.T) {
	file := unpack(t, render(t, plain(t, lettertest.Pumps(), letter.Options{Schedule: true}), letter.DOCX))
	part := func(kind string) string { return string(file[file.Linked(file.Main(), kind)]) }
	expect(t, string(file[file.Main()]), `<w:pStyle w:val="Heading1"/>`, "<w:numPr>", "<w:tblHeader/>", "footerReference")
	expect(t, part("styles"), `w:styleId="Heading1"`, `w:styleId="LetterItem"`)
	expect(t, part("footer"), ">PAGE<", ">NUMPAGES<")
	expect(t, part("customXml"), `version="2"`, `message="m3"`, "!drawings")
}

func TestMailStaysText(t *testing.T) {
	c := lettertest.Promise("We will ship <script>x</script> & </w:t> [a](http://b.example) | *pumps*\u202e\x01 soon.")
	c.Thread.Subject = "# <img src=x>\r\n1. Pumps"
	l := plain(t, c, letter.Options{})
	expect(t, render(t, l, letter.HTML), "&lt;script&gt;", "!<script", "!<img", "!\u202e")
	expect(t, render(t, l, letter.Markdown), `\<script\>x\</script\> & \</w:t\> \[a\](http://b.example) \| \*pumps\* soon`, `\# \<img src=x\> 1. Pumps`)
	expect(t, l.CoveringNote(), "!\u202e", "!\x01")
	file := unpack(t, render(t, l, letter.DOCX))
	expect(t, string(file[file.Main()]), "&amp; &lt;/w:t&gt;")
}

func TestPDFShowsEveryScriptThatItAccepts(t *testing.T) {
	var promises []string
	for i := range 40 {
		promises = append(promises, fmt.Sprintf("We will send lot %d to Żółć, Ελένη, Дмитрий and Nguyễn.", i+101))
	}
	text := pdfText(t, render(t, plain(t, lettertest.Promise(promises...), letter.Options{Schedule: true}), letter.PDF))
	expect(t, strings.Join(strings.Fields(text), " "), promises...)
	expect(t, text, "40.", fmt.Sprintf("Page %d of %[1]d", strings.Count(text, "\f")))
	if headings := strings.Count(text, "writer’s local time"); headings < 2 {
		t.Errorf("the schedule's headings stand on %d pages", headings)
	}
}

func TestPDFRefusesWhatItCannotShow(t *testing.T) {
	for word, code := range map[string]string{"王": "U+738B", "👍": "U+1F44D", "שלום": "U+05E9"} {
		var out bytes.Buffer
		err := plain(t, lettertest.Promise("We will ship to "+word+" soon."), letter.Options{}).Render(&out, letter.PDF)
		if expect(t, fmt.Sprint(err), code, ".docx"); out.Len() > 0 {
			t.Errorf("%d bytes written", out.Len())
		}
	}
}
