package main

// The tests named TestRelease… hold the promises to users. They run today's command on what the
// first release wrote, and ask what a user would miss, not what one engine happens to find.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"t2l/internal/store/storetest"
	"t2l/internal/testkit/imaptest"
)

func sample(name string) string {
	path, _ := filepath.Abs(filepath.Join("testdata", "release-1", name))
	return path
}

func readSample[T any](t *testing.T, name string) T {
	t.Helper()
	return decode[T](t, string(mustRead(t, sample(name))))
}

func engineOf(place string) string {
	if strings.HasPrefix(place, "postgres:") {
		return "postgres"
	}
	return "sqlite"
}

// withReleasedState returns a user whose state, in an unused place, is as the release left it.
func withReleasedState(t *testing.T, place string) *user {
	t.Helper()
	if engineOf(place) == "sqlite" {
		check(t, os.WriteFile(filepath.Join(place, "t2l.db"), mustRead(t, sample("sqlite/t2l.db")), 0o600))
	} else {
		conn, err := pgx.Connect(t.Context(), place)
		check(t, err)
		_, err = conn.Exec(t.Context(), string(mustRead(t, sample("postgres/dump.sql"))))
		check(t, err)
		check(t, conn.Close(t.Context()))
	}
	return newUser(t, "T2L_STATE="+place, "T2L_ME="+tom)
}

// eachState runs a test on SQLite, and unless tests are to be short, on PostgreSQL.
func eachState(t *testing.T, test func(t *testing.T, place string)) {
	t.Helper()
	if testing.Short() {
		test(t, t.TempDir())
		return
	}
	storetest.Places(t, test)
}

func TestReleasedDecisionsHoldWhateverTheEngineFinds(t *testing.T) {
	eachState(t, func(t *testing.T, place string) {
		u := withReleasedState(t, place)
		for _, source := range [][]string{
			nil, // what the daemon stored
			{sample("mail.mbox")},
			{sample("mail.mbox"), "--candidates", u.write("finds-nothing.json", `{"items": []}`)},
		} {
			p := u.serve(source...)
			wantDecisionsOnRows(t, p)
			p.stop()
		}
	})
}

func wantDecisionsOnRows(t *testing.T, p page) {
	t.Helper()
	valves, pumps := p.open(threadID("Valves")), p.open(threadID("Pumps"))
	credit := valves.row("credit note")
	holds := map[string]bool{
		"a tick":                valves.row("fit the gaskets").Ticked,
		"a settled date":        valves.row("fit the gaskets").Due == "2026-04-01",
		"an untick":             !valves.row("test certificates").Ticked,
		"a release":             valves.row("old stock").Ticked,
		"an added row":          valves.row("flanges").Ticked,
		"a replacement":         credit.ID == "" || credit.Status == "superseded" && credit.ReplacedBy == valves.row("refund").ID,
		"an accepted proposal":  valves.row("carriage").Ticked,
		"a declined proposal":   !valves.row("warranty").Ticked,
		"a waiting proposal":    !valves.row("hoist").Ticked && len(valves.Proposals) == 1,
		"a mark from t2l done":  valves.row("deliver the valves").Done != nil && !valves.row("deliver the valves").Ticked,
		"a mark from the page":  valves.row("inspect the welds").Done != nil && !valves.row("inspect the welds").Ticked,
		"a letter's rows":       pumps.row("27 March").Ticked && pumps.row("deposit").Ticked,
		"a letter's acceptance": pumps.row("That works").Ticked && pumps.row("That works").Accepts == pumps.row("spare seals").ID,
		"each, with no notice":  len(valves.Notices)+len(pumps.Notices) == 0,
	}
	for decision, held := range holds {
		if !held {
			t.Errorf("lost with the engine %q: %s", valves.Engine, decision)
		}
	}
	if t.Failed() {
		t.Logf("%+v\n%+v", append(valves.Rows, pumps.Rows...), append(valves.Notices, pumps.Notices...))
	}
}

func TestReleasedReviewsKeepTheirHistoryLettersAndModelAnswers(t *testing.T) {
	eachState(t, func(t *testing.T, place string) {
		p := withReleasedState(t, place).serve(sample("mail.mbox"))
		for subject, want := range readSample[map[string]savedReview](t, engineOf(place)+"/reviews.json") {
			if got := p.savedReview(threadID(subject)); encode(t, got) != encode(t, want) {
				t.Errorf("%s:\n got %+v\nwant %+v", subject, got, want)
			}
		}
		hoses := p.open(threadID("Hoses"))
		holds := map[string]bool{
			"trust in history": p.open(threadID("Bearings")).TrustHistory,
			"nothing agreed":   p.open(threadID("Fair")).NothingAgreed,
			"set aside":        p.open(threadID("Filters")).State == "set-aside",
			"whom to write as": slices.Equal(p.open(threadID("Crates")).Me, []string{"stores@northwind.example"}),
			"a model's answer": hoses.Asked && hoses.Engine == "model mock" && hoses.row("17 March").Ticked,
			"a model's links":  hoses.row("9 March").ReplacedBy == hoses.row("17 March").ID && hoses.row("agreed").Accepts != "",
		}
		for decision, held := range holds {
			if !held {
				t.Errorf("lost: %s", decision)
			}
		}
		// The restored letter brings back decisions that were stored inside it.
		p.step("restore", threadID("Pumps"), object{"version": 2})
		if p.open(threadID("Pumps")).row("deposit").Ticked {
			t.Error("lost: the decisions behind a letter")
		}
	})
}

func TestReleasedThreadsAreListedWithTheirDoneMarks(t *testing.T) {
	eachState(t, func(t *testing.T, place string) {
		u := withReleasedState(t, place)
		open, done := u.run(0, "list", "--json").stdout, u.run(0, "list", "--json", "--done").stdout
		wantAll(t, open, "ship the pumps on 27 March", "fit the gaskets", "rewind the motors", "deliver the couplers")
		wantNone(t, open, "deliver the valves", "inspect the welds", "test certificates")
		wantAll(t, done, "deliver the valves", "inspect the welds", `"by":"Tom Reyes"`)
		wantAll(t, u.run(0, "status", "--json").stdout, `"account":"`+tom+`"`)
		if engine := u.serve().open(threadID("Couplers")).Engine; engine != "model mock" {
			t.Errorf("the daemon's answer from a model gave way to %q", engine)
		}
	})
}

func TestReleasedDraftsStayOneForEachThread(t *testing.T) {
	eachState(t, func(t *testing.T, place string) {
		u, box := withReleasedState(t, place), newMailbox(imaptest.Memory(t))
		readSample[savedMailbox](t, engineOf(place)+"/mailbox.json").restore(t, box)
		wantOneDraftEach(u, box)
		for subject, why := range map[string]string{"Chains": "its draft was deleted", "Filters": "it was set aside", "Dispute": "it is without prejudice"} {
			if len(draftsOn(box, subject)) > 0 {
				t.Errorf("%s has a draft, though %s", subject, why)
			}
		}
	})
}

func TestReleasedDraftsAreKnownWithoutTheirState(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the daemon several times")
	}
	box := newMailbox(imaptest.Memory(t))
	readSample[savedMailbox](t, "sqlite/mailbox.json").restore(t, box)
	wantOneDraftEach(newUser(t, "T2L_STATE="+t.TempDir()), box)
}

func wantOneDraftEach(u *user, box *imaptest.User) {
	u.Helper()
	u.signIn(box)
	edited := draftsOn(box, "Belts")[0].Raw
	want := func(after string) {
		u.Helper()
		for _, subject := range []string{"Pumps", "Valves", "Motors", "Belts", "Gauges", "Couplers"} {
			if drafts := draftsOn(box, subject); len(drafts) != 1 {
				u.Fatalf("%s has %d drafts after %s", subject, len(drafts), after)
			}
		}
		if draftsOn(box, "Belts")[0].Raw != edited {
			u.Errorf("the edited draft was replaced after %s", after)
		}
		if notes := slices.DeleteFunc(box.Messages("t2l/Notes"), func(m imaptest.Message) bool { return !strings.Contains(m.Raw, "Dispute") }); len(notes) != 1 {
			u.Errorf("Dispute has %d notes after %s", len(notes), after)
		}
	}
	u.run(0, "watch", "--once")
	want("a start")
	u.run(0, "watch", "--once", "--since", "2020-01-01")
	want("every thread was examined again")
	u.run(0, "letter", "imap:", "--thread", "Motors", "--draft")
	want("saving the same draft by hand")

	deliver(box, mbox("Couplers", sampleThreads["Couplers"][0], "Thanks.", "We will now deliver the couplers on 10 April."), 2)
	u.run(0, "watch", "--once", "--since", "2020-01-01")
	want("a date moved")
	_, _, letter := readReply(u.T, []byte(draftsOn(box, "Couplers")[0].Raw))
	wantAll(u.T, docxText(u.T, letter), "10 April")
}

func TestReleasedLettersPassTheCheckUntilTheMailDiffers(t *testing.T) {
	u := newUser(t)
	other := u.write("other.mbox", strings.ReplaceAll(string(mustRead(t, sample("mail.mbox"))), "We will", "We may"))
	letters := []string{sample("letter.docx"), sample("memo.docx"), sample("history.docx")}
	for _, draft := range readSample[savedMailbox](t, "sqlite/mailbox.json")["Drafts"] {
		// This one holds a person's ticks, an added row and a settled date.
		if strings.Contains(draft.Raw, "Subject: Re: Valves") {
			_, _, attached := readReply(t, []byte(draft.Raw))
			letters = append(letters, u.write("attached.docx", string(attached)))
		}
	}
	for _, letter := range letters {
		wantAll(t, u.run(0, "check", letter, sample("mail.mbox"), "--json").stdout, `"passed":true`)
		u.run(3, "check", letter, other)
	}
}

func TestReleasedSettingsAreAllRead(t *testing.T) {
	u := newUser(t, "T2L_CONFIG=config.toml")
	u.write("config.toml", string(mustRead(t, sample("config.toml"))))
	u.write("head.docx", string(mustRead(t, sample("head.docx"))))
	u.run(0, "letter", sample("mail.mbox"), "--thread", "Motors", "--built-in", "-o", "l.docx")
	wantAll(t, docxText(t, u.read("l.docx")), "Northwind letterhead", "Thomas Reyes", "Buyer", "Northwind Ltd", "March 2, 2026",
		"Dear Sirs,", "We write to record what was said.", "Please tell us by return.", "Yours faithfully,")
}
