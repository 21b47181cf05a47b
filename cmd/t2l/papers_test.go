package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"t2l/internal/proof/wordfile"
)

// onTheMatter gives a command the fixture matter, on a day when the tanks have come and their certificates have not.
func onTheMatter(command string, flags ...string) []string {
	return append([]string{command, fixture("matter"), "--me", "hannah@oakfielddairy.example", "--party", "brindle", "--date", "2026-04-20"}, flags...)
}

func TestAChaserHoldsWhatOnePartyStillOwes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	got := u.run(0, onTheMatter("chase", "-o", "chaser.docx", "--eml", "chaser.eml")...)
	wantAll(t, squash(got.stderr), "which is without prejudice")
	header, note, attachment := readReply(t, u.read("chaser.eml"))
	if to := header.Get("To"); !strings.Contains(to, "tom@brindleprocess.example") || !bytes.Equal(attachment, u.read("chaser.docx")) {
		t.Errorf("the email goes to %s, or carries another file", to)
	}
	for _, text := range []string{squash(note), docxText(t, attachment)} {
		wantAll(t, text, "We will send the weld certificates by 20 March.", "31 days past the date given", "29 May instead of 15 May", "by 27 April")
		// These are done, mine, private, without prejudice and another supplier's.
		wantNone(t, text, "13 March", "deposit", "rattled", "30 April", "£900", "platform")
	}
	u.run(0, "check", "chaser.docx", fixture("matter"))
	answered := strings.ReplaceAll(string(mustRead(t, fixture("matter/02-order.mbox"))), "Subject: Re: ", "Subject: ")
	wantAll(t, answered, "Message-ID: "+header.Get("In-Reply-To"), "Subject: "+strings.TrimPrefix(header.Get("Subject"), "Re: "))
}

func TestALetterFromANoteNeverCarriesItsID(t *testing.T) {
	t.Parallel()
	u := newUser(t, "T2L_ME=hannah@oakfielddairy.example")
	note := fixture("matter/05-call-note.mbox")
	id := decode[extracted](t, u.run(0, "extract", note, "--json").stdout).Rows[0].ID
	u.run(0, "letter", note, "--to", "tom@brindleprocess.example", "--keep", id, "--eml", "call.eml")
	_, _, attachment := readReply(t, u.read("call.eml"))
	parts, err := wordfile.Open(attachment)
	check(t, err)
	for _, part := range append(slices.Collect(maps.Values(parts)), u.read("call.eml")) {
		wantNone(t, string(part), "call-note-1")
	}
}

func TestAChaserThatWasSentIsNeverEvidence(t *testing.T) {
	t.Parallel()
	u := newUser(t, "T2L_ME=tom@northwind.example")
	u.run(0, "chase", u.write("a.mbox", mbox("Pumps", shipping)), "--eml", "chaser.eml")
	_, note, _ := readReply(t, u.read("chaser.eml"))
	// A mail client drops t2l's headers, and a person may take out its last line.
	sent := u.write("b.mbox", mbox("Pumps", shipping, strings.Split(note, "Prepared with")[0]))
	wantNone(t, u.run(0, "read", sent, "--json").stdout, "outstanding", "You wrote")
}

func TestNoChaserForWhatIsDoneOrPrivate(t *testing.T) {
	t.Parallel()
	u := newUser(t, "T2L_ME=tom@northwind.example")
	done := u.write("done.mbox", mbox("Pumps", shipping, "The pumps have arrived, thank you."))
	wantAll(t, squash(u.run(3, "chase", done, "-o", "chaser.docx").stderr), "does not show that nothing is owed")
	private := u.write("private.mbox", mbox("Pumps", shipping))
	u.run(3, "chase", private, "--party", "calder", "--to", "ann@marsh.example", "-o", "chaser.docx")
	if files := u.files(); len(files) != 2 {
		t.Errorf("wrote %v", files)
	}
}

func TestAChronologyTellsTheWholeMatter(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, onTheMatter("chronology", "-o", "events.csv", "--bundle", "exhibits")...)
	records, err := csv.NewReader(bytes.NewReader(u.read("events.csv"))).ReadAll()
	check(t, err)
	var rows []string
	for _, r := range records[1:] {
		rows = append(rows, squash(strings.Join([]string{r[1], r[7], r[9], r[10], r[12], r[14]}, " ")))
		sum := fmt.Sprintf("%x", sha256.Sum256(u.read("exhibits/"+bundled(t, u, r[15]))))
		wantAll(t, string(u.read("exhibits/SHA256SUMS")), sum+" "+bundled(t, u, r[15]))
		wantAll(t, string(u.read("exhibits/"+bundled(t, u, r[15]))), "Message-ID: <"+r[18]+">")
	}
	wantAll(t, strings.Join(rows, "; "), "2026-02-03 attached", "2026-02-05 accepted", "2026-02-09 attached", "2026-02-10 promised 2026-03-13",
		"2026-03-04 moved 2026-03-13 2026-03-27", "2026-03-23 moved 2026-03-27 2026-04-10", "2026-03-24 objected", "Without prejudice", "2026-04-10 reported done")
	wantAll(t, strings.Join(rows, "; "), "2026-03-11 wrote Private")
	wantAll(t, string(u.read("events.csv")), "take £900 off", "He agreed to waive")
	wantNone(t, string(u.read("events.csv")), "marlow", "Marlow")
	if !bytes.Contains(mustRead(t, fixture("matter/04-first-slip.mbox")), u.read("exhibits/"+bundled(t, u, emailOf(records, "first-slip-1")))) {
		t.Error("the bundle changed a message")
	}
	wantAll(t, squash(u.run(2, onTheMatter("chronology", "-o", "events.csv", "--bundle", "exhibits")...).stderr), "is not empty")

	u.run(0, onTheMatter("chronology", "-o", "events.docx")...)
	u.run(0, "check", "events.docx", fixture("matter"))
	u.run(0, "check", "events.docx", "exhibits")
}

// bundled returns the name of the file that holds an email.
func bundled(t *testing.T, u *user, email string) string {
	t.Helper()
	_, rest, found := strings.Cut(string(u.read("exhibits/index.csv")), "\n"+email+",")
	if !found {
		t.Fatalf("the bundle lacks email %s", email)
	}
	return strings.Split(rest, ",")[0]
}

func emailOf(records [][]string, messageID string) string {
	for _, r := range records {
		if strings.HasPrefix(r[18], messageID) {
			return r[15]
		}
	}
	return ""
}

func TestAChronologyKeepsWhatWasMarkedDoneAndMakesNoFormula(t *testing.T) {
	t.Parallel()
	u := newUser(t, "T2L_ME=tom@northwind.example")
	source := u.write("a.mbox", mbox("=SUM(A1)", shipping))
	id := decode[struct{ Items []struct{ ID string } }](t, u.run(0, "chase", source, "-o", "chaser.docx", "--json").stdout).Items[0].ID
	u.run(0, "done", id, source)
	u.run(3, "chase", source, "-o", "chaser.docx")
	u.run(0, "chronology", source, "-o", "events.csv")
	wantAll(t, string(u.read("events.csv")), shipping, ",'=SUM(A1),")
}

func TestAChronologyHoldsOffersAndNotesAndNamesWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	u := newUser(t, "T2L_ME=tom@northwind.example")
	const tom, ines, lawyer = "Tom Reyes <tom@northwind.example>", "Ines Okafor <ines@calder.example>", "Ines Marsh <ines@marshlaw.example>"
	var mail string
	for i, m := range [][4]string{
		{ines, tom, "Pumps", shipping},
		{ines, tom, "Without prejudice", "We will knock £750 off if you drop your claim."},
		{tom, tom, "Monday", "I rang Ms Okafor. She will send the seals by 20 March. We could go up to £9,000."},
		{tom, tom, "Which one", "I rang Ines. She will send the gaskets by 21 March."},
		{tom, tom, "Lunch", "I rang Ann. She will book the table by 22 March."},
		{lawyer, tom, "Advice", "Your claim against Calder is weak. I will draft a letter by 23 March."},
	} {
		mail += fmt.Sprintf("From x Mon Mar  2 10:00:00 2026\nFrom: %s\nTo: %s\nSubject: %s\nDate: %d Mar 2026 10:00:00 +0000\nMessage-ID: <%d@x.example>\n\n%s\n\n", m[0], m[1], m[2], i+2, i, m[3])
	}
	source := u.write("a.mbox", mail)
	warned := squash(u.run(0, "chronology", source, "--party", "calder", "-o", "events.docx").stderr)
	wantAll(t, warned, "“Which one”, “Advice”.")
	wantNone(t, warned, "Lunch")
	text := docxText(t, u.read("events.docx"))
	wantAll(t, text, "£750 off", "send the seals", "Private.", "Without prejudice.")
	wantNone(t, text, "£9,000", "gaskets", "book the table", "draft a letter")
	u.run(0, "check", "events.docx", source)
}
