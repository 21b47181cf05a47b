package papers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"t2l/internal/pipeline/compose"
	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/internal/ui/display"
	"t2l/letter"
	"t2l/verify"
)

// Formats are the extensions that a chronology can have.
var Formats = []string{"docx", "pdf", "csv", "html"}

// Chronology is a matter's events, and the table of them.
type Chronology struct {
	verify.Chronology
	table *letter.Letter
}

type noEvents struct{ nothingOwed }

func (noEvents) Error() string {
	return "this mail holds no ticked row and no attachment for that party, so no chronology is written. That does not show that nothing was agreed: 't2l extract' shows the rows in doubt"
}

// Chronology tells the whole matter, with the user's notes, and private and without-prejudice mail. Of the request
// it takes the date, paper, dates, reference and TrustHistory. The warnings come with an error too.
func (m Matter) Chronology(ctx context.Context, request compose.Request) (c *Chronology, warnings []string, err error) {
	asides, err := m.reviews.About(ctx, m.Party, m.threads)
	if err != nil {
		return nil, nil, err
	}
	warnings = leftOut(asides)
	views := slices.DeleteFunc(slices.Concat([]*review.View{m.Open}, m.Reserved, asides.Notes), func(v *review.View) bool { return v == nil })
	var reports []*verify.Report
	for _, v := range views {
		report, err := withWhatIsDone(v, request.TrustHistory)
		if err != nil {
			return nil, warnings, err
		}
		// The table shows a marking for itself.
		isOfMarking := func(warning string) bool { return strings.Contains(warning, "marked “"+report.Reservation()+"”") }
		reports, warnings = append(reports, report), slices.Concat(warnings, slices.DeleteFunc(report.Warnings(), isOfMarking), report.Problems())
		if n := len(report.Questions()); n > 0 {
			warnings = append(warnings, fmt.Sprintf("The review of “%s” has %s, whose answers could add or change rows.", v.Subject, display.Count(n, "question")))
		}
	}
	events, err := verify.Chronicle(m.Party, reports...)
	if err != nil {
		return nil, warnings, err
	} else if len(events.Events) == 0 {
		return nil, warnings, noEvents{}
	}
	p, _ := views[0].Recalled()
	s := p.Settings.Letter
	table, err := letter.Chronicle(events, letter.Options{
		Date: request.Date, Reference: request.Reference, Sender: letter.Sender{Name: s.Name},
		Paper: cmp.Or(request.Paper, s.Paper), DateStyle: cmp.Or(request.Dates, s.Dates),
	})
	return &Chronology{events, table}, warnings, err
}

// leftOut names what else speaks of the party. It may be a lawyer's advice, which has no place in a bundle.
func leftOut(asides review.Asides) (warnings []string) {
	const mostNamed = 20
	if n := len(asides.Others); n > 0 {
		named := "“" + strings.Join(asides.Others[max(0, n-mostNamed):], "”, “") + "”"
		if n > mostNamed {
			named += fmt.Sprintf(", and %d earlier", n-mostNamed)
		}
		warnings = append(warnings, fmt.Sprintf("The chronology leaves out %s that the party was not sent, and that may speak of it: %s.", display.Count(n, "thread"), named))
	}
	if asides.Unsearched > 0 {
		warnings = append(warnings, fmt.Sprintf("Only the subjects of %s were searched for notes about the party. Run 't2l ask' once, to index them.", display.Count(asides.Unsearched, "thread")))
	}
	return warnings
}

// withWhatIsDone puts back the terms that a person marked done, which a review keeps out of letters.
func withWhatIsDone(v *review.View, trustHistory bool) (*verify.Report, error) {
	_, recalled := v.Recalled()
	decisions := verify.Decisions{TrustHistory: trustHistory}.Over(recalled.Decisions)
	for _, c := range v.Tracked().Commitments() {
		decisions.Drop = slices.DeleteFunc(decisions.Drop, func(id string) bool { return c.Done != nil && slices.Contains(c.RowIDs, id) })
	}
	return recalled.Findings.Report.Apply(decisions)
}

// File renders the chronology in one of the Formats.
func (c *Chronology) File(format string) ([]byte, error) {
	if !slices.Contains(Formats, format) {
		return nil, fmt.Errorf("a chronology cannot be a .%s file; choose one of: %s", format, strings.Join(Formats, ", "))
	}
	if format == "csv" {
		return c.csv(), nil
	}
	var file bytes.Buffer
	err := c.table.Render(&file, letter.Format(format))
	return file.Bytes(), err
}

const csvHeader = "no,date,time,who,address,party,quoted_by,what,about,was_due,due,words,attachment,sha256,marks,email,to,subject,message_id"

func (c *Chronology) csv() []byte {
	records := [][]string{strings.Split(csvHeader, ",")}
	for i, e := range c.Events {
		var about, to []string
		for _, earlier := range e.About {
			about = append(about, strconv.Itoa(earlier+1))
		}
		for _, person := range e.To {
			to = append(to, person.Email)
		}
		day, clock, quoter := "", "", ""
		if !e.Written.IsZero() {
			day, clock = e.Written.Format(time.DateOnly), e.Written.Format("15:04 -0700")
		}
		if e.QuotedBy != nil {
			clock, quoter = "", cmp.Or(e.QuotedBy.Email, e.QuotedBy.Name)
		}
		records = append(records, []string{
			strconv.Itoa(i + 1), day, clock, e.Author.Name, e.Author.Email, e.Author.Party, quoter, strings.ToLower(e.What), strings.Join(about, " "), e.WasDue, e.Due, e.Text,
			cmp.Or(e.File, e.Attachment.Name), cmp.Or(e.Hash, e.Attachment.SHA256), strings.Join(c.Marks[e.MessageID], ", "), strconv.Itoa(e.Email), strings.Join(to, " "), e.Subject, e.MessageID,
		})
	}
	return asCSV(records)
}

// asCSV lets no cell become a formula.
func asCSV(records [][]string) []byte {
	for _, record := range records {
		for i, cell := range record {
			record[i] = commitments.Inert(cell)
		}
	}
	file := bytes.NewBufferString(commitments.ByteOrderMark)
	out := csv.NewWriter(file)
	out.UseCRLF = true
	_ = out.WriteAll(records) // A buffer takes every write.
	return file.Bytes()
}
