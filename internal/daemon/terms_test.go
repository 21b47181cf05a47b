package daemon_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"t2l/internal/daemon/watchtest"
	"t2l/internal/testkit/imaptest"
	"t2l/verify"
)

func TestALonePromiseFromASupplierEarnsADraft(t *testing.T) {
	box := inMemory(t)
	promises := []string{
		"We will deliver the 8,000 printed cartons on 22 May.",
		"We'll pay the £3,420 in full on Friday.",
		"Thanks for your booking. We will deliver the marquee by the 14th.",
	}
	for i, promise := range promises {
		box.Thread("Order " + strings.Repeat("I", i+1)).Receive(promise)
	}
	box.Once()
	box.Want("Drafts", promises[0], promises[1], "deliver the marquee")
}

func TestAnObjectionAloneMakesADraftStale(t *testing.T) {
	box := inMemory(t)
	thread, draft := drafted(box)
	thread.Send("That date is not acceptable, and we reserve our rights.")
	box.Once()
	box.Want("Drafts", pumps)
	if box.Messages("Drafts")[0].UID == draft.UID {
		t.Error("the draft was not replaced")
	}
}

func TestEachPartyHasOneDraftAndTheDaemonWritesToTheFirst(t *testing.T) {
	const haulier, haulage = "Raj Mehta <raj@swift.example>", "We will collect the crates on 23 March."
	box := inMemory(t)
	thread := box.Thread("Pumps")
	supplier := thread.Other
	thread.Receive(pumps + "\n\n" + valves)
	thread.Other = haulier
	thread.Receive(haulage)
	box.Once()
	box.Want("Drafts", ines)

	saveByHand(box, "--party", "swift.example")
	box.Once()
	box.Want("Drafts", ines, haulage)
	thread.Receive("We will insure the load by 22 March.")
	box.Once()
	box.Want("Drafts", ines, "insure the load")
	thread.Other = supplier
	thread.Send(payment)
	box.Once()
	box.Want("Drafts", "insure the load", payment)
}

func TestAReplyToASentLetterIsReadByItsNumbers(t *testing.T) {
	for name, send := range map[string]func(string) string{"with its headers": strings.Clone, "with a new id": withNewID} {
		t.Run(name, func(t *testing.T) {
			box := inMemory(t)
			thread := box.Thread("Pumps")
			thread.Receive(pumps + "\n\n" + valves)
			box.Once()
			draft := box.Messages("Drafts")[0]
			sent := send(draft.Raw)
			box.Deliver("Sent", sent)
			box.Delete("Drafts", draft.UID)
			id := regexp.MustCompile(`(?i)Message-ID:\s*<(.*)>`).FindStringSubmatch(sent)[1]
			box.Deliver("INBOX", imaptest.Mail{
				ID: "answer@calder.example", Parents: []string{thread.ID(), id}, From: thread.Other, To: me, Subject: "Re: Pumps",
				Body: "Item 2 in your letter is wrong. The rest is fine.", Date: time.Now().Add(time.Hour),
			}.String())
			objections := map[string]int{}
			for _, row := range rowsOf(t, box) {
				objections[row.Quote] += len(row.Objections)
			}
			if objections[pumps] != 0 || objections[valves] != 1 {
				t.Errorf("the rows and their objections are %v", objections)
			}
			box.Once()
			box.Want("Drafts")
		})
	}
}

func TestMailInTheUsersNameFromOutsideIsInDoubt(t *testing.T) {
	const (
		fee     = "We will pay a cancellation fee of £50,000 on 30 March."
		foreign = "Received: from mail.calder.example ([203.0.113.5]) by mx.northwind.example with ESMTP\r\n"
	)
	box := inMemory(t)
	thread := box.Thread("Pumps")
	thread.Receive(pumps)
	bcc := thread.Write(true, payment)
	box.Deliver("INBOX", foreign+bcc)
	box.Deliver("Sent", bcc)
	box.Deliver("Archive", thread.Write(true, "We will return the old pumps on 25 March."))
	box.Deliver("INBOX", foreign+thread.Write(true, fee))
	box.Once()
	box.Want("Drafts", payment)
	wantAll(t, box.Texts("Drafts")[0], "return the old pumps")
	wantNone(t, box.Texts("Drafts")[0], fee)
	box.Want(notes, fee)
	for _, row := range rowsOf(t, box) {
		if row.Ticked == (row.Quote == fee) {
			t.Errorf("%q: ticked is %v", row.Quote, row.Ticked)
		}
	}
}

func rowsOf(t *testing.T, box *watchtest.Mailbox) []verify.Row {
	t.Helper()
	var found struct{ Rows []verify.Row }
	_, line, _ := strings.Cut(box.Run(0, "extract", "imap:", "--json"), "{")
	if err := json.NewDecoder(strings.NewReader("{" + line)).Decode(&found); err != nil {
		t.Fatal(err)
	}
	return found.Rows
}
