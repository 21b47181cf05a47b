package filetext

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"github.com/klippa-app/go-pdfium"
	"github.com/tetratelabs/wazero"

	"t2l/internal/proof/evidence"
	"t2l/internal/testkit"
	"t2l/mailbox/internal/limit"
)

const hiddenWords = "words that are hidden or struck out were left out"

func TestAPDFFromLibreOffice(t *testing.T) {
	expect(t, sample(t, "quote.pdf"), hiddenWords, page("page 1",
		"Müller Pumpen GmbH", "Hafenstraße 12", "20457 Hamburg", "Quotation Q-2291", "Date: 3 March 2026", "For: Brightwater Ltd",
		"Item | Qty | Unit price | Total", "Centrifugal pump CP-40 | 12 | €1,450.00 | €17,400.00", commissioning, "Delivery", delivery,
		"Payment is due within 45 days of the invoice date.", "We will […] pay for the crane hire.",
	), page("page 2", warranty...))
}

func drawn(t *testing.T, draw func(*fpdf.Fpdf)) string {
	pdf := fpdf.New("P", "pt", "A4", "")
	pdf.SetFont("Helvetica", "", 11)
	pdf.AddPage()
	draw(pdf)
	var out strings.Builder
	testkit.Must(t, pdf.Output(&out))
	return out.String()
}

func TestAPDFShowsOnlyWhatAReaderSees(t *testing.T) {
	expect(t, drawn(t, func(pdf *fpdf.Fpdf) {
		pdf.Text(50, 50, "We will deliver in May.")
		pdf.Text(50, 100, "Covered over.")
		pdf.SetFillColor(255, 255, 255)
		pdf.Rect(40, 80, 200, 40, "F")
		pdf.Text(50, -50, "Off the page.")
		pdf.SetTextColor(252, 252, 252)
		pdf.Text(52, 50, "Pale, over other words.")
		pdf.SetTextColor(0, 0, 0)
		pdf.SetFontSize(1)
		pdf.Text(50, 200, "Too small.")
	}), hiddenWords, page("page 1", "We will deliver in May."))
}

func TestASentenceKeepsItsConditionFromTheNextPage(t *testing.T) {
	const start = "We will deliver all twelve pumps to your depot in Leeds by the fourteenth of April,"
	expect(t, drawn(t, func(pdf *fpdf.Fpdf) {
		pdf.Text(50, 700, start)
		pdf.Text(250, 800, "Page 1 of 2")
		pdf.AddPage()
		pdf.Text(50, 50, "provided that you pay first. Prices exclude tax.")
	}), "", page("page 1", start+" provided that you pay first.", "Page 1 of 2"), page("page 2", "Prices exclude tax."))
}

func TestAPDFThatIsNotReadSaysWhy(t *testing.T) {
	scan := func(pdf *fpdf.Fpdf) {
		for x := 50.0; x < 200; x += 3 {
			pdf.Line(x, 42, x, 48)
		}
		pdf.SetTextRenderingMode(3)
		pdf.Text(50, 50, "A scanner's guess.")
	}
	expect(t, drawn(t, scan), "it is a scan, or has no text")
	expect(t, drawn(t, func(pdf *fpdf.Fpdf) { pdf.Text(50, 50, "Signed copy."); pdf.AddPage(); scan(pdf) }),
		"these pages are scans, or have no text: 2", page("page 1", "Signed copy."))
	expect(t, drawn(t, func(pdf *fpdf.Fpdf) { pdf.SetProtection(0, "secret", "owner") }), errLocked.Error())
	expect(t, drawn(t, func(pdf *fpdf.Fpdf) { pdf.SetCreator(evidence.Creator, false); pdf.Text(50, 50, "You will pay.") }), errOwn.Error())
	expect(t, sample(t, "quote.pdf")[:300], errUnreadable.Error())
	expect(t, drawn(t, func(pdf *fpdf.Fpdf) {
		for range limit.PDFPages {
			pdf.AddPage()
		}
		pdf.Text(50, 50, "Too far.")
	}), "it goes on past the limit of 200 pages")
}

func TestAPDFThatNeverEndsIsStopped(t *testing.T) {
	data := []byte(sample(t, "quote.pdf"))
	err := runWithin(time.Millisecond, wazero.NewRuntimeConfigInterpreter(), func(reader pdfium.Pdfium) (err error) {
		for err == nil {
			_, err = wordsOfPDF(reader, data)
		}
		return err
	})
	if !errors.Is(err, errTooSlow) {
		t.Errorf("got %v", err)
	}
	expect(t, drawn(t, func(pdf *fpdf.Fpdf) { pdf.Text(50, 50, "The next.") }), "", page("page 1", "The next."))
}

func TestTheCompiledReaderIsKeptAndADamagedCopyCostsNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles PDFium twice")
	}
	folder := t.TempDir()
	CacheIn(folder)
	defer CacheIn("")
	readAfresh := func(compiled bool) {
		sandbox.pool, sandbox.isCompiled, sandbox.spent = nil, compiled, 0
		expect(t, drawn(t, func(pdf *fpdf.Fpdf) { pdf.Text(50, 50, "Signed copy.") }), "", page("page 1", "Signed copy."))
	}
	readAfresh(true)
	readAfresh(false)
	files, _ := filepath.Glob(filepath.Join(folder, "pdfium", "*", "*"))
	if !sandbox.isCompiled || files == nil {
		t.Fatalf("the reader was interpreted, with %q in the cache", files)
	}
	for _, file := range files {
		testkit.Must(t, os.WriteFile(file, []byte("damaged"), 0o600))
	}
	readAfresh(false)
	if isCached() {
		t.Error("the damaged copy is still there")
	}
}

func TestTheNoticesAreThoseOfTheLinkedPDFium(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		testkit.Must(t, err)
		return string(data)
	}
	module := regexp.MustCompile(`github.com/klippa-app/go-pdfium v\S+`).FindString(read("../../../go.mod"))
	if module == "" || !strings.Contains(read("NOTICE"), module+" ") {
		t.Errorf("check NOTICE against the libraries in the PDFium of %q, and name that version in it", module)
	}
	if !strings.Contains(read("../../../scripts/release"), "/mailbox/internal/filetext") {
		t.Error("a release would not hold NOTICE")
	}
}
