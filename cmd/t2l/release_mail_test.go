package main

import (
	"regexp"
	"strings"
	"testing"

	"t2l/internal/testkit/imaptest"
)

const tom = "tom@northwind.example"

// sampleThreads are the mail behind the released samples, by subject.
var sampleThreads = map[string][]string{
	"Pumps": {
		shipping + " We could add two spare seals for £90.",
		"That works for us. We will pay the deposit of £2,000 by 10 March.",
		"We will now ship the pumps on 27 March. We should be able to send the manuals next week.",
	},
	"Valves": {
		"We will deliver the valves on 12 March. We will send the test certificates by 13 March. " +
			"We will collect the old stock on 16 March. We will repaint the housings by 18 March. " +
			"We should be able to fit the gaskets soon. We hope to waive the carriage charge. " +
			"We might extend the warranty. We will try to lend you a hoist. The price includes the flanges.",
		"We will inspect the welds on 19 March.",
		"We will issue a credit note for £120 by 24 March. We will refund £150 by 26 March.",
	},
	"Hoses": {
		"We will deliver the hoses on 9 March. We will train your fitters on 11 March. Could you pay £400 by 6 March?",
		"Yes, agreed.",
		"We will now deliver the hoses on 17 March. We can no longer train your fitters. We will send the drawings by 10 March.",
		"Thank you.",
		"We have sent the drawings.",
	},
	"Bearings": {"Please see below.\n\n-----Original Message-----\nFrom: Raj Menon <raj@calder.example>\nSent: 27 February 2026 09:00\n" +
		"To: Tom Reyes <tom@northwind.example>\nSubject: Bearings\n\nWe will replace the bearings by 31 March."},
	"Fair":     {"It was good to see you at the fair."},
	"Filters":  {"We will supply the filters on 23 March."},
	"Motors":   {"We will rewind the motors by 25 March."},
	"Belts":    {"We will dispatch the belts on 5 March."},
	"Chains":   {"We will dispatch the chains on 6 March."},
	"Dispute":  {"Without prejudice. We will pay £5,000 by 30 March."},
	"Gauges":   {"We will calibrate the gauges by 11 March."},
	"Couplers": {"We will deliver the couplers on 3 April."},
}

// hosesAnswer is what the mock model says of the thread Hoses.
const hosesAnswer = `{"items": [
	{"sentence": 1, "status": "superseded", "replaced_by": 5}, {"sentence": 2, "status": "superseded", "withdrawn_by": 6},
	{"sentence": 3, "status": "proposed"}, {"sentence": 4, "status": "firm", "accepts": 3},
	{"sentence": 5, "status": "firm", "due": "2026-03-17"}, {"sentence": 7, "status": "firm"},
	{"sentence": 1, "status": "firm", "quote": "We will pay a fortune."}]}`

// strangers is a thread that the user is not in.
var strangers = strings.ReplaceAll(mbox("Crates", "We will return the crates on 4 March."), tom, "stores@northwind.example")

func threadID(subject string) string { return "1@" + subject + ".example" }

// deliver files the messages of an mbox in INBOX or Sent, from the nth on.
func deliver(box *imaptest.User, mbox string, first int) {
	for _, raw := range regexp.MustCompile(`(?m)^From x .*\n`).Split(mbox, -1)[first:] {
		if strings.HasPrefix(raw, "From: Tom") {
			box.Deliver("Sent", raw, `\Seen`)
		} else {
			box.Deliver("INBOX", raw)
		}
	}
}

// sampleFolders are in the order of their making, which fixes their UIDVALIDITY on the in-memory server.
var sampleFolders = []string{"INBOX", "Sent", "Drafts", "t2l/Letter", "t2l/Memo", "t2l/Notes"}

// savedMailbox holds the messages of each folder.
type savedMailbox map[string][]imaptest.Message

func newMailbox(server *imaptest.Server) *imaptest.User {
	box := server.User(tom)
	box.Create(sampleFolders[3:]...)
	return box
}

// restore gives each message the UID that it had, which the ledger refers to.
func (saved savedMailbox) restore(t *testing.T, box *imaptest.User) {
	t.Helper()
	for _, folder := range sampleFolders {
		for _, m := range saved[folder] {
			for uid := box.Deliver(folder, m.Raw, m.Flags...); uid < m.UID; uid = box.Deliver(folder, m.Raw, m.Flags...) {
				box.Delete(folder, uid)
			}
		}
	}
}

// draftsOn returns the drafts that answer a thread.
func draftsOn(box *imaptest.User, subject string) (drafts []imaptest.Message) {
	for _, m := range box.Messages("Drafts") {
		if strings.Contains(m.Raw, "@"+subject+".example>") {
			drafts = append(drafts, m)
		}
	}
	return drafts
}

func (u *user) signIn(box *imaptest.User) {
	u.env = append(u.env, "T2L_IMAP_URL="+box.URL(), "T2L_IMAP_PASSWORD="+imaptest.Password)
}
