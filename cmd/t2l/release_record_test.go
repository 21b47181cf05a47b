package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"t2l/internal/llm/llmtest"
	"t2l/internal/store/storetest"
	"t2l/internal/testkit/imaptest"
)

var releasedBinary = flag.String("release", "", "the `path` of a released t2l, which TestRecord… then write their samples with")

func newReleasedUser(t *testing.T, env ...string) *user {
	t.Helper()
	if *releasedBinary == "" {
		t.Skip("samples are recorded once, with -release")
	}
	u := newUser(t, env...)
	u.program = *releasedBinary
	return u
}

func keepSample(t *testing.T, name, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(sample(name)), 0o750))
	check(t, os.WriteFile(sample(name), []byte(content), 0o600))
}

func TestRecordLetters(t *testing.T) {
	u := newReleasedUser(t, "T2L_ME="+tom)
	all := strangers
	for _, subject := range slices.Sorted(maps.Keys(sampleThreads)) {
		all += mbox(subject, sampleThreads[subject]...)
	}
	keepSample(t, "mail.mbox", all)
	write := func(name, subject string, flags ...string) {
		u.run(0, append([]string{"letter", sample("mail.mbox"), "--thread", subject, "-o", name}, flags...)...)
		keepSample(t, name, string(u.read(name)))
	}
	write("letter.docx", "Pumps", "--open-points")
	write("history.docx", "Bearings", "--trust-history")
	u.env = append(u.env, mockModel(t)...)
	write("memo.docx", "Hoses", "--memo")
}

func mockModel(t *testing.T) (env []string) {
	t.Helper()
	model := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.User, "Subject: Hoses") {
			return llmtest.Text(hosesAnswer)
		}
		return llmtest.Text(`{"items": [{"sentence": 1, "status": "firm"}]}`)
	})
	return []string{"T2L_MODEL=mock", "OPENAI_BASE_URL=" + model.URL}
}

func TestRecordState(t *testing.T) {
	newReleasedUser(t)
	storetest.Places(t, func(t *testing.T, place string) {
		u := newReleasedUser(t, "T2L_STATE="+place, "T2L_ME="+tom)
		box := newMailbox(imaptest.Memory(t))
		u.signIn(box)
		recordDrafts(u, box)
		reviews := recordReviews(u)
		u.run(0, "watch", "--once")
		deliver(box, mbox("Couplers", sampleThreads["Couplers"]...), 1)
		u.env = append(u.env, mockModel(t)...)
		u.run(0, "watch", "--once")

		saved := savedMailbox{}
		for _, folder := range sampleFolders {
			saved[folder] = box.Messages(folder)
		}
		engine := engineOf(place)
		keepSample(t, engine+"/mailbox.json", encode(t, saved))
		keepSample(t, engine+"/reviews.json", encode(t, reviews))
		if engine == "sqlite" {
			keepSample(t, "sqlite/t2l.db", string(mustRead(t, filepath.Join(place, "t2l.db"))))
			return
		}
		dump, err := exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", place).Output()
		check(t, err)
		keepSample(t, "postgres/dump.sql", regexp.MustCompile(`(?m)^(--|\\|$).*\n`).ReplaceAllString(string(dump), ""))
	})
}

// recordDrafts leaves drafts that are untouched, replaced, saved by hand, edited, deleted and asked for.
func recordDrafts(u *user, box *imaptest.User) {
	u.run(0, "watch", "--once")
	for _, subject := range []string{"Valves", "Bearings", "Fair", "Filters", "Motors", "Belts", "Chains", "Dispute", "Gauges"} {
		deliver(box, mbox(subject, sampleThreads[subject]...), 1)
	}
	deliver(box, mbox("Pumps", sampleThreads["Pumps"][:2]...), 1)
	u.run(0, "letter", "imap:", "--thread", "Motors", "--draft")
	u.run(0, "watch", "--once")

	deliver(box, mbox("Pumps", sampleThreads["Pumps"]...), 3)
	box.Delete("Drafts", draftsOn(box, "Chains")[0].UID)
	// The ledger learns of the deletion here, and has yet to learn of the edit.
	u.run(0, "watch", "--once", "--since", "2020-01-01")
	edited := draftsOn(box, "Belts")[0]
	box.Deliver("Drafts", strings.Replace(edited.Raw, "Subject: Re: Belts", "Subject: Re: Belts, in my words", 1), edited.Flags...)
	box.Delete("Drafts", edited.UID)
	for _, m := range box.Messages("INBOX") {
		if strings.Contains(m.Raw, "Subject: Gauges") {
			box.Deliver("t2l/Memo", m.Raw)
		}
	}
	u.run(0, "watch", "--once")
}

// recordReviews makes a decision of every kind, and returns what each thread's review then shows.
func recordReviews(u *user) map[string]savedReview {
	reviewer := *u
	settings := u.write("config.toml", "[letter]\nname = 'Tom Reyes'")
	reviewer.env = slices.Concat(u.env, mockModel(u.T), []string{"T2L_CONFIG=" + settings})
	p, agent := reviewer.serve(sample("mail.mbox")), reviewer.agent(sample("mail.mbox"))
	defer p.stop()

	valves := threadID("Valves")
	p.decide(valves, "tick", "fit the gaskets", "")
	p.decide(valves, "date", "fit the gaskets", "2026-04-01")
	p.decide(valves, "untick", "test certificates", "")
	p.decide(valves, "release", "old stock", "")
	p.decide(valves, "untick", "repaint", "")
	p.decide(valves, "clear", "repaint", "")
	p.decide(valves, "replace", "credit note", p.rowID(valves, "refund"))
	p.step("decide", valves, object{"action": object{"kind": "add", "message_id": valves, "quote": "The price includes the flanges."}})
	for _, words := range []string{"carriage", "warranty", "hoist"} {
		agent.call("propose_tick", object{"thread": valves, "row": p.rowID(valves, words), "reason": "It was said of the " + words})
	}
	check(u.T, agent.Close())
	p.decide(valves, "accept", "carriage", "")
	p.decide(valves, "decline", "warranty", "")
	reviewer.run(0, "done", p.rowID(valves, "deliver the valves"))
	p.decide(valves, "done", "inspect the welds", "")

	pumps := threadID("Pumps")
	p.step("write", pumps, object{"form": object{"reference": "NW/17"}})
	p.decide(pumps, "untick", "deposit", "")
	p.step("write", pumps, object{"form": object{"memo": true}})
	p.step("discard", pumps, object{"version": 2})
	p.step("reset", pumps, nil)
	p.step("restore", pumps, object{"version": 1})

	p.step("ask", threadID("Hoses"), nil)
	p.decide(threadID("Bearings"), "trust-history", "", "")
	p.decide(threadID("Fair"), "nothing-agreed", "", "")
	p.decide(threadID("Filters"), "set-aside", "", "")
	p.decide(threadID("Crates"), "write-as", "", "stores@northwind.example")

	reviews := map[string]savedReview{}
	for _, subject := range []string{"Valves", "Pumps", "Bearings", "Fair", "Filters", "Crates"} {
		reviews[subject] = p.savedReview(threadID(subject))
	}
	return reviews
}

// savedReview is a thread's history, and a hash of each file of its letters.
type savedReview struct {
	history
	Files map[string]string
}

func (p page) savedReview(thread string) savedReview {
	p.t.Helper()
	saved := savedReview{p.open(thread).history, map[string]string{}}
	for _, letter := range saved.Letters {
		for _, format := range []string{"docx", "pdf", "html", "md"} {
			file := p.file(thread, fmt.Sprint(letter.Number), format)
			saved.Files[fmt.Sprint(letter.Number, ".", format)] = fmt.Sprintf("%x", sha256.Sum256([]byte(file)))
		}
	}
	return saved
}
