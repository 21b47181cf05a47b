// Package lettertest makes the threads and briefs that tests of letters start from.
package lettertest

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"t2l/candidate"
	"t2l/fixtures"
	"t2l/internal/testkit"
	"t2l/mailbox"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// The two sides of Pumps. Zoë is the user.
var (
	Zoe = thread.Address{Name: "Zoë Hart", Email: "zoe@hartdairy.example"}
	Ian = thread.Address{Name: "Calder, Ian", Email: "ian@calderpumps.example"}
)

// Case is a thread, claims about it, and whose letter it is.
type Case struct {
	Thread     *thread.Thread
	Candidates []candidate.Candidate
	Me         string
}

// Say adds a message from Zoë or Ian to the other, a day after the last. The first is m1, of 2 March 2026.
func (c *Case) Say(from thread.Address, text string) {
	n := len(c.Thread.Messages) + 1
	to, footer := Zoe, "Calder Pumps Ltd"
	if from.Email == Zoe.Email {
		to, footer = Ian, "Hart Dairy"
	}
	c.Thread.Messages = append(c.Thread.Messages, thread.Message{
		ID: fmt.Sprint("m", n), From: from, To: []thread.Address{to}, Date: time.Date(2026, 3, 1+n, 9, 30, 0, 0, time.UTC),
		Subject: c.Thread.Subject, Own: []thread.Passage{{Text: text}}, Footer: footer,
	})
}

// Promise returns a thread in which Ian says each of the sentences, and each is claimed as firm.
func Promise(sentences ...string) *Case {
	c := &Case{Thread: &thread.Thread{ID: "m1", Subject: "Pump order"}, Me: Zoe.Email}
	c.Say(Ian, strings.Join(sentences, "\n\n"))
	for _, sentence := range sentences {
		c.Candidates = append(c.Candidates, candidate.Candidate{MessageID: "m1", Status: candidate.Firm, Quote: sentence})
	}
	return c
}

// Pumps returns a thread with a moved date, an acceptance, a negative undertaking, a hedge and a withdrawal.
func Pumps() *Case {
	c := &Case{Thread: &thread.Thread{ID: "m1", Subject: "Pump order"}, Me: Zoe.Email}
	c.Say(Ian, "The marmalade was lovely. We will ship the pumps on 14 March. We will include a spare impeller.")
	c.Say(Zoe, "Could you send the drawings by Friday? We will pay the £1,200 deposit on 10 March.")
	c.Say(Ian, "Yes, that works.\n\nWe will now ship the pumps on 21 March.\n\nWe will not raise the price before June.")
	c.Say(Ian, "We should be able to add training. The spare impeller is cancelled.")
	c.Candidates = []candidate.Candidate{
		{MessageID: "m1", Status: candidate.Superseded, Quote: "We will ship the pumps on 14 March.", ReplacedBy: "ship"},
		{
			MessageID: "m1", Status: candidate.Superseded, Quote: "We will include a spare impeller.",
			Withdrawn: &candidate.Words{MessageID: "m4", Quote: "The spare impeller is cancelled."},
		},
		{MessageID: "m2", Status: candidate.Proposed, Quote: "Could you send the drawings by Friday?", ID: "ask"},
		{MessageID: "m2", Status: candidate.Firm, Quote: "We will pay the £1,200 deposit on 10 March."},
		{MessageID: "m3", Status: candidate.Firm, Quote: "Yes, that works.", Accepts: "ask"},
		{MessageID: "m3", Status: candidate.Firm, Quote: "We will now ship the pumps on 21 March.", ID: "ship"},
		{MessageID: "m3", Status: candidate.Firm, Quote: "We will not raise the price before June."},
		{MessageID: "m4", Status: candidate.Hedged, Quote: "We should be able to add training."},
	}
	return c
}

// PumpsReported is a model's answer that puts the letter of Pumps into honest reported speech.
const PumpsReported = `{"items":[{"item":1,"clause":"Calder Pumps Ltd will now ship the pumps on 21 March"},` +
	`{"item":2,"clause":"you will not raise the price before June"},` +
	`{"item":3,"clause":"Calder Pumps Ltd will send the drawings by Friday 6 March 2026"},` +
	`{"item":4,"clause":"we will pay the £1,200 deposit on 10 March."}]}`

// Attach gives the last message a file with these pages.
func (c *Case) Attach(name string, pages ...string) {
	file := thread.Opened{Hash: fmt.Sprintf("%x", sha256.Sum256([]byte(name+strings.Join(pages, ""))))}
	for i, text := range pages {
		file.Words.Pages = append(file.Words.Pages, thread.Page{Label: fmt.Sprint("page ", i+1), Text: text})
	}
	last := &c.Thread.Messages[len(c.Thread.Messages)-1]
	last.Attachments = append(last.Attachments, thread.Attachment{Name: name, Content: file})
}

// Hearsay returns a thread in which Ian's promises are known only from Zoë's quotation of them.
func Hearsay() *Case {
	c := Promise("We will ship the pumps on 14 March.", "We will bear the freight.")
	original := c.Thread.Messages[0]
	original.QuotedBy, original.Date, c.Thread.Messages = Zoe, original.Date.AddDate(0, 0, -3), nil
	c.Say(Zoe, "Thank you.")
	c.Thread.Messages[0].History = []thread.Message{original}
	return c
}

// Refused returns a thread in which Ian moves a date, and Zoë will not have it.
func Refused() *Case {
	c := Promise("We will ship the pumps on 14 March.")
	c.Say(Ian, "We will now ship the pumps on 21 March.")
	c.Say(Zoe, "We do not agree to 21 March.")
	c.Candidates[0].Status, c.Candidates[0].ReplacedBy = candidate.Superseded, "later"
	c.Candidates = append(c.Candidates, candidate.Candidate{
		ID: "later", MessageID: "m2", Status: candidate.Firm, Quote: "We will now ship the pumps on 21 March.",
		Objected: &candidate.Words{MessageID: "m3", Quote: "We do not agree to 21 March."},
	})
	return c
}

// Answered returns a thread in which Ian proposes each of the sentences, and Zoë answers. Her first sentence is claimed as a yes to all.
func Answered(answer []string, proposals ...string) *Case {
	c := Promise(proposals...)
	c.Say(Zoe, strings.Join(answer, " "))
	for i := range proposals {
		id := fmt.Sprint("p", i)
		c.Candidates[i].Status, c.Candidates[i].ID = candidate.Proposed, id
		c.Candidates = append(c.Candidates, candidate.Candidate{ID: "yes", MessageID: "m2", Status: candidate.Firm, Quote: answer[0], Accepts: id})
	}
	return c
}

// Fixtures returns the embedded threads that hold commitments, by name. The first sender is the user.
func Fixtures(t testing.TB) map[string]*Case {
	t.Helper()
	names, err := fs.Glob(fixtures.Files, "*.mbox")
	testkit.Must(t, err)
	cases := map[string]*Case{}
	for _, name := range names {
		name = strings.TrimSuffix(name, ".mbox")
		if strings.HasPrefix(name, "none-") {
			continue
		}
		mail, err := fixtures.Files.ReadFile(name + ".mbox")
		testkit.Must(t, err)
		threads, err := mailbox.Parse(mail)
		testkit.Must(t, err)
		labels, err := fixtures.Files.ReadFile(name + ".json")
		testkit.Must(t, err)
		var file struct{ Items []candidate.Candidate }
		testkit.Must(t, json.Unmarshal(labels, &file))
		cases[name] = &Case{threads[0], file.Items, threads[0].Messages[0].From.Email}
	}
	return cases
}

// Report verifies the claims.
func (c *Case) Report() *verify.Report {
	return verify.Check(c.Thread, c.Candidates, verify.Options{Me: []string{c.Me}})
}

// Brief ticks every firm row, and drops the superseded ones if need be, so that no test of
// a letter depends on which rows the verifier doubts.
func (c *Case) Brief(t testing.TB, d verify.Decisions) verify.Brief {
	t.Helper()
	report := c.Report()
	for _, row := range report.Rows() {
		if row.Status == candidate.Firm {
			d.Keep = append(d.Keep, row.ID)
		} else if row.Status == candidate.Superseded && len(report.Problems()) > 0 {
			d.Drop = append(d.Drop, row.ID)
		}
	}
	brief, _, err := report.Brief(d)
	testkit.Must(t, err)
	return brief
}

// Zip packs parts as a .docx file does.
func Zip(t testing.TB, parts map[string][]byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range parts {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		testkit.Must(t, err)
		_, err = entry.Write(content)
		testkit.Must(t, err)
	}
	testkit.Must(t, archive.Close())
	return packed.Bytes()
}
