package commitments_test

import (
	"fmt"
	"slices"
	"testing"

	"t2l/candidate"
	"t2l/internal/review/commitments"
	"t2l/internal/review/reviewtest"
	"t2l/mailbox"
	"t2l/mailbox/thread"
	"t2l/verify"
)

const me, them = reviewtest.Me, reviewtest.Them

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, messages ...reviewtest.Message) *thread.Thread {
	t.Helper()
	threads, err := mailbox.Parse(reviewtest.Mbox("Pump order", messages))
	must(t, err)
	return threads[0]
}

func says(from, body string) reviewtest.Message { return reviewtest.Message{From: from, Body: body} }

func claim(place int, status candidate.Status, quote string) candidate.Candidate {
	return candidate.Candidate{ID: fmt.Sprint(place), MessageID: reviewtest.MessageID(place), Status: status, Quote: quote}
}

// kept returns the commitment that the last of the claims makes once a person has ticked it.
func kept(t *testing.T, mail *thread.Thread, claims ...candidate.Candidate) commitments.Commitment {
	t.Helper()
	report := verify.Check(mail, claims, verify.Options{Me: []string{me}})
	id := report.Rows()[len(claims)-1].ID
	report, err := report.Apply(verify.Decisions{Keep: []string{id}})
	must(t, err)
	list := commitments.Thread{Mail: mail, Rows: report.Rows(), Terms: report.Terms(), Me: []string{me}}.Commitments()
	return list[slices.IndexFunc(list, func(c commitments.Commitment) bool { return c.ID == id })]
}

func quotes(list []commitments.Commitment) []string {
	var texts []string
	for _, c := range list {
		texts = append(texts, c.Quote)
	}
	return texts
}
