package lettercheck

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"t2l/internal/proof/wordfile"
	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/mailbox/thread"
	"t2l/verify"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func write(t *testing.T, c *lettertest.Case, d verify.Decisions, options letter.Options) []byte {
	t.Helper()
	return render(t, c.Brief(t, d), options)
}

func render(t *testing.T, brief verify.Brief, options letter.Options) []byte {
	t.Helper()
	var docx bytes.Buffer
	l := must(letter.Draft(t.Context(), brief, options))(t)
	if err := l.Render(&docx, letter.DOCX); err != nil || len(l.Notes()) > 0 {
		t.Fatal(err, l.Notes())
	}
	return docx.Bytes()
}

func check(t *testing.T, docx []byte, mail *thread.Thread) Result {
	t.Helper()
	return must(must(Read(docx))(t).Check(t.Context(), mail))(t)
}

// expect fails unless the problems and notes hold these words. No words means no problems, but any notes.
func expect(t *testing.T, r Result, problem, note string) {
	t.Helper()
	if (problem == "") != (len(r.Problems) == 0) || !strings.Contains(fmt.Sprint(r.Problems), problem) || !strings.Contains(fmt.Sprint(r.Notes), note) {
		t.Errorf("got %+v\nwant problem %q and note %q", r, problem, note)
	}
}

type reporter struct{}

func (reporter) Complete(context.Context, string, string, json.RawMessage) (json.RawMessage, error) {
	return json.RawMessage(lettertest.PumpsReported), nil
}

func TestUntouchedLettersPass(t *testing.T) {
	cases := lettertest.Fixtures(t)
	cases["hearsay"], cases["hearsay, to the quoter"] = lettertest.Hearsay(), lettertest.Hearsay()
	cases["hearsay, to the quoter"].Me = lettertest.Ian.Email
	cases["odd characters"] = lettertest.Promise("We will ship the \u202epumps\x01 to Jose\u0301 & \"Sons\" -- to\u00admorrow.")
	cases["held"] = lettertest.Refused()
	cases["one yes"] = lettertest.Answered([]string{"All agreed."}, "We can supply the “Mk 2” pumps for £4,000.", "We can fit the 6\" valves for £300.")
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			for _, options := range []letter.Options{{}, {Memo: true, Schedule: true, DateStyle: "american"}} {
				r := check(t, write(t, c, verify.Decisions{OpenPoints: true}, options), c.Thread)
				if expect(t, r, "", ""); r.Standing != r.Quotations || r.Standing == 0 {
					t.Errorf("%d of %d quotations stand", r.Standing, r.Quotations)
				}
			}
		})
	}
}

func TestPassesAfterLibreOfficeSavesIt(t *testing.T) {
	if _, err := exec.LookPath("soffice"); err != nil || testing.Short() {
		t.Skip("needs LibreOffice, and a few seconds")
	}
	c, folder := lettertest.Pumps(), t.TempDir()
	original := filepath.Join(folder, "letter.docx")
	if err := os.WriteFile(original, write(t, c, verify.Decisions{OpenPoints: true}, letter.Options{Schedule: true}), 0o600); err != nil {
		t.Fatal(err)
	}
	must(exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+filepath.ToSlash(folder), "--headless",
		"--convert-to", "docx:MS Word 2007 XML", "--outdir", filepath.Join(folder, "saved"), original).Output())(t)
	expect(t, check(t, must(os.ReadFile(filepath.Join(folder, "saved", "letter.docx")))(t), c.Thread), "", "")
}

func TestNotesThatDoNotFail(t *testing.T) {
	c := lettertest.Hearsay()
	settled := verify.Decisions{Due: map[string]string{c.Report().Rows()[0].ID: "2026-03-16"}}
	r := check(t, write(t, c, settled, letter.Options{Wording: letter.Wording{Opening: "You owe us £90."}}), c.Thread)
	for _, note := range []string{"rest on zoe@hartdairy.example’s quotation", "2026-03-16 was settled", "not checked against the mail: You owe"} {
		expect(t, r, "", note)
	}

	c = lettertest.Promise("We will ship the pumps on 14 March.")
	docx := write(t, c, verify.Decisions{}, letter.Options{})
	if r := check(t, docx, c.Thread); len(r.Notes) > 0 {
		t.Errorf("notes on a plain letter: %v", r.Notes)
	}
	c.Say(lettertest.Ian, "The 14th is off. We will now ship the pumps on 21 March instead.")
	expect(t, check(t, docx, c.Thread), "", "uperseded since")
}

func TestTheCheckerHoldsOtherMail(t *testing.T) {
	original, quoted := lettertest.Promise("We will ship the pumps on 14 March.", "We will bear the freight."), lettertest.Hearsay()
	original.Thread.Messages[0].Date = quoted.Thread.Messages[0].History[0].Date
	fromOriginal := write(t, original, verify.Decisions{}, letter.Options{})
	expect(t, check(t, fromOriginal, quoted.Thread), "only as zoe@hartdairy.example quoted them", "")

	original.Thread.Messages[0].ID = "rewritten"
	expect(t, check(t, fromOriginal, original.Thread), "", "")
	expect(t, check(t, write(t, quoted, verify.Decisions{}, letter.Options{}), original.Thread), "", "")

	original.Thread.Messages[0].From = lettertest.Zoe
	expect(t, check(t, fromOriginal, original.Thread), "is not in this mail", "")
}

func TestFilesThatCannotBeChecked(t *testing.T) {
	stripped := must(wordfile.Open(write(t, lettertest.Pumps(), verify.Decisions{}, letter.Options{})))(t)
	delete(stripped, stripped.Linked(stripped.Main(), "customXml"))
	for want, data := range map[string][]byte{"not a .docx": []byte("%PDF"), "no t2l evidence": lettertest.Zip(t, stripped)} {
		if _, err := Read(data); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
