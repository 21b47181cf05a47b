package verify_test

import (
	"slices"
	"testing"

	"t2l/candidate"
	"t2l/internal/testkit"
	"t2l/internal/testkit/lettertest"
	"t2l/mailbox/thread"
	"t2l/verify"
)

const attachedPromise = "We will deliver the pumps by 14 April 2026 for £9,400."

func quoteAttached(covering string) *lettertest.Case {
	c := lettertest.Promise(covering)
	c.Attach("Quotation Q-2291.pdf", "Calder Pumps", "Delivery\n\n"+attachedPromise)
	c.Candidates = append(c.Candidates, candidate.Candidate{MessageID: "m1", Attachment: "Quotation Q-2291.pdf", Status: candidate.Firm, Quote: "deliver the pumps"})
	return c
}

func TestWordsInAnAttachmentWaitForAPerson(t *testing.T) {
	c := quoteAttached("We will hold the price until June.")
	row := rowWith(t, c.Report(), attachedPromise)
	if row.Ticked || row.Attachment != "Quotation Q-2291.pdf" || row.Page != "page 2" || row.Due != "2026-04-14" || !slices.Equal(row.FlagCodes, []string{"attachment"}) {
		t.Fatalf("%+v", row)
	}
	m := c.Thread.Messages[0]
	if got := m.AttachedPages()[row.Place.Passage-len(m.Own)].Text[row.Place.Start:row.Place.End]; got != attachedPromise {
		t.Errorf("its place holds %q", got)
	}
	if brief := briefOf(t, c.Report(), verify.Decisions{TrustHistory: true, OpenPoints: true}); len(brief.Terms()) != 1 || brief.OpenPoints() != nil {
		t.Errorf("unticked words reached the brief: %+v", brief.Terms())
	}
	step := briefOf(t, c.Report(), verify.Decisions{Keep: []string{row.ID}}).Terms()[0].Steps[0]
	if hash, _ := m.Attachments[0].Digest(); step.Text != attachedPromise || step.Attachment.SHA256 != hash || step.Page != "page 2" {
		t.Errorf("%+v", step)
	}
}

func TestAFileAndItsMessageNeverStandInForEachOther(t *testing.T) {
	c := quoteAttached("We will hold the price until June.")
	c.Candidates = []candidate.Candidate{
		{MessageID: "m1", Status: candidate.Firm, Quote: attachedPromise},
		{MessageID: "m1", Status: candidate.Firm, Quote: attachedPromise, Attachment: "other.pdf"},
		{MessageID: "m1", Status: candidate.Firm, Quote: "We will hold the price until June.", Attachment: "Quotation Q-2291.pdf"},
	}
	if report := c.Report(); len(report.Rejected()) != 3 {
		t.Errorf("rows: %+v", report.Rows())
	}
	added, err := c.Report().Apply(verify.Decisions{Add: []candidate.Candidate{{Status: candidate.Firm, Quote: "Calder Pumps"}}})
	testkit.Must(t, err)
	if row := rowWith(t, added, "Calder Pumps"); row.Ticked || row.Page != "page 1" {
		t.Errorf("%+v", row)
	}
}

func TestTickedWordsInAnAttachmentTravelWithWhatFollowed(t *testing.T) {
	for later, from := range map[string]thread.Address{
		"The pumps will now be delivered on 21 April instead.": lettertest.Ian,
		"We do not agree to £9,400.":                           lettertest.Zoe,
		"We do not accept your quotation.":                     lettertest.Zoe,
	} {
		c := quoteAttached("We will answer questions until June.")
		c.Say(from, later)
		term := briefOf(t, c.Report(), verify.Decisions{Keep: []string{rowWith(t, c.Report(), attachedPromise).ID}}).Terms()[0]
		if len(term.Steps) != 2 || term.Steps[1].Text != later || term.Agreed {
			t.Errorf("%s: %+v", later, term.Steps)
		}
	}
}

func TestWhichFilesAnItemRefersTo(t *testing.T) {
	for _, c := range []struct {
		covering, reply string
		files, want     []string
	}{
		{"We will supply the pumps as in the quote attached.", "", []string{"Terms.pdf", "Quotation_7.pdf"}, []string{"Quotation_7.pdf"}},
		{"We will build it as attached.", "", []string{"scan1.pdf", "invite.ics"}, []string{"scan1.pdf"}},
		{"We will order the steel on Friday.", "", []string{"order.pdf"}, nil},
		{"We will paint the doors in 2026.", "", []string{"Rates 2026.pdf"}, nil},
		{"Our quote is attached.", "We will pay the sum in your quotation by Friday.", []string{"scan1.pdf"}, []string{"scan1.pdf"}},
		{"Our quote is attached.", "We will pay your invoice by Friday.", []string{"scan1.pdf"}, nil},
		{"Here you are.", "We will pay for Q-2291 by Friday.", []string{"a.pdf", "Q-2291.pdf"}, []string{"Q-2291.pdf"}},
		{"Here you are.", "We will sign the attached contract by Friday.", []string{"photo.jpg"}, nil},
	} {
		mail := lettertest.Promise(c.covering)
		for _, name := range c.files {
			mail.Attach(name)
		}
		if c.reply != "" {
			mail.Say(lettertest.Zoe, c.reply)
			mail.Candidates = []candidate.Candidate{{MessageID: "m2", Status: candidate.Firm, Quote: c.reply}}
		}
		var got []string
		for _, d := range briefOf(t, mail.Report(), verify.Decisions{Keep: []string{mail.Report().Rows()[0].ID}}).Terms()[0].Documents {
			got = append(got, d.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s %s: %q, want %q", c.covering, c.reply, got, c.want)
		}
	}
}

func TestALetterNamesNoFileThatItsReaderNeverGot(t *testing.T) {
	c := lettertest.Promise("Our quote is attached.")
	c.Attach("Rival quote.pdf")
	c.Thread.Messages[0].From = thread.Address{Email: "sales@rival.example"}
	c.Say(lettertest.Zoe, "We will pay the sum in the quote by Friday.")
	c.Thread.Messages[1].To = []thread.Address{c.Thread.Messages[0].From, lettertest.Ian}
	c.Candidates = []candidate.Candidate{{MessageID: "m2", Status: candidate.Firm, Quote: "We will pay the sum in the quote by Friday."}}
	for to, want := range map[string]int{lettertest.Ian.Email: 0, "sales@rival.example": 1} {
		if got := briefOf(t, c.Report(), verify.Decisions{To: []string{to}}).Terms()[0].Documents; len(got) != want {
			t.Errorf("to %s: %+v", to, got)
		}
	}
}
