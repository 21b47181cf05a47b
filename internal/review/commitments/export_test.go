package commitments_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-ical"

	"t2l/candidate"
	"t2l/internal/review/commitments"
	"t2l/internal/review/reviewtest"
	"t2l/verify"
)

func commitment(quote, due string) commitments.Commitment {
	return commitments.Commitment{
		Row: verify.Row{ID: "0a1b2c3d", Status: candidate.Firm, Quote: quote, From: them, Due: due},
		UID: quote[:1] + due, Subject: quote, OwedBy: &commitments.Person{Name: quote},
	}
}

// readCSV asks Python's csv module, which shares no code with the writer.
func readCSV(t *testing.T, data []byte, delimiter string) [][]string {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip("python3 is not installed")
	}
	python := exec.Command("python3", "-c",
		`import csv, io, json, sys; print(json.dumps(list(csv.reader(io.TextIOWrapper(sys.stdin.buffer, "utf-8", newline=""), delimiter=sys.argv[1]))))`, delimiter)
	python.Stdin = bytes.NewReader(data)
	out, err := python.Output()
	must(t, err)
	var records [][]string
	must(t, json.Unmarshal(out, &records))
	return records
}

func TestCSVKeepsItsTextAndHoldsNoFormula(t *testing.T) {
	const plain = `We will ship "Ünïts", 3–4; cost £5 - agreed.`
	list := []commitments.Commitment{commitment(plain, "2026-03-10")}
	for _, formula := range []string{"=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "\r\n=1", " =1", "＝1", "ok;=1+1", `ok;"=1+1`} {
		list = append(list, commitment(formula, ""))
	}
	var data bytes.Buffer
	must(t, commitments.WriteCSV(&data, list))

	records := readCSV(t, data.Bytes(), ",")
	first := map[string]string{}
	for i, column := range records[0] {
		first[column] = records[1][i]
	}
	if len(records) != len(list)+1 || first["quote"] != plain || first["due"] != "2026-03-10" || first["state"] != "open" {
		t.Errorf("got %d records, and first %q", len(records), first)
	}
	for _, record := range append(records, readCSV(t, data.Bytes(), ";")...) {
		for _, cell := range record {
			if start, _ := utf8.DecodeRuneInString(strings.TrimSpace(cell)); strings.ContainsRune("=+-@＝", start) {
				t.Errorf("a formula: %q", cell)
			}
		}
	}
}

func readCalendar(t *testing.T, list ...commitments.Commitment) (events []ical.Event, undated int) {
	t.Helper()
	var data bytes.Buffer
	undated, err := commitments.WriteCalendar(&data, list, time.Now())
	must(t, err)
	for line := range strings.SplitSeq(data.String(), "\r\n") {
		if len(line) > 75 || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n") {
			t.Errorf("a bad line: %q", line)
		}
	}
	calendar, err := ical.NewDecoder(&data).Decode()
	must(t, err)
	must(t, ical.NewEncoder(new(bytes.Buffer)).Encode(calendar)) // It checks for the properties that the RFC requires.
	return calendar.Events(), undated
}

func TestCalendarWithNoDatedRowIsValid(t *testing.T) {
	if events, undated := readCalendar(t, commitment("Some day.", "")); len(events) != 0 || undated != 1 {
		t.Errorf("got %+v, and %d undated", events, undated)
	}
}

func TestCalendarKeepsMailAsText(t *testing.T) {
	long := "We will ship; Ελληνικά, a\\b " + strings.Repeat("€é", 60)
	dated := commitment(long, "2026-03-31")
	dated.Subject = "Pumps\r\nEND:VEVENT\r\nBEGIN:VEVENT\r\nATTENDEE:mailto:x@calder.example"
	events, undated := readCalendar(t, dated, commitment("Some day.", ""), dated)
	if len(events) != 1 || undated != 1 || events[0].Props.Get(ical.PropAttendee) != nil {
		t.Fatalf("got %+v, and %d undated", events, undated)
	}
	start, err := events[0].DateTimeStart(time.UTC)
	must(t, err)
	end, err := events[0].DateTimeEnd(time.UTC)
	must(t, err)
	description, err := events[0].Props.Text(ical.PropDescription)
	must(t, err)
	if start.Format(time.DateOnly) != "2026-03-31" || end.Sub(start) != 24*time.Hour || !strings.HasPrefix(description, "“"+long+"”\n"+them) {
		t.Errorf("from %v to %v: %q", start, end, description)
	}
}

func TestAMovedDateMovesItsEventAndAddsNone(t *testing.T) {
	messages := reviewtest.Pumps()
	old := claim(1, candidate.Superseded, reviewtest.First)
	old.ReplacedBy = "3"
	before, _ := readCalendar(t, kept(t, parse(t, messages[:2]...), claim(1, candidate.Firm, reviewtest.First)))
	after, _ := readCalendar(t,
		kept(t, parse(t, messages...), old, claim(3, candidate.Firm, reviewtest.Moved)),
		kept(t, parse(t, messages...), claim(2, candidate.Firm, reviewtest.Payment)))
	value := func(e ical.Event, name string) string { return e.Props.Get(name).Value }
	if len(after) != 2 || value(before[0], "UID") != value(after[0], "UID") || value(before[0], "SEQUENCE") >= value(after[0], "SEQUENCE") ||
		value(after[0], "DTSTART") != "20260317" {
		t.Errorf("before %v, after %v", before[0].Props, after[0].Props)
	}
}
