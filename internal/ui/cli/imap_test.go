package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"t2l/internal/testkit/imaptest"
)

// mailUser runs t2l as Ann, who has had Bob's promise of pumps.
type mailUser struct {
	*imaptest.User
	t           *testing.T
	proxy       *imaptest.Proxy
	environment map[string]string
	candidates  string
}

func newMailUser(t *testing.T, server *imaptest.Server) *mailUser {
	const ann, bob = "ann@firm.example", "bob@supplier.example"
	u := &mailUser{User: server.User(ann), t: t, proxy: server.Proxy(t), candidates: filepath.Join(t.TempDir(), "labels.json")}
	u.environment = map[string]string{"HOME": t.TempDir(), "T2L_IMAP_URL": u.URLAt(u.proxy.Addr), "T2L_IMAP_PASSWORD": imaptest.Password}
	date := time.Date(2025, 3, 3, 9, 0, 0, 0, time.UTC)
	u.Deliver("Sent", imaptest.Mail{ID: "1@firm.example", From: ann, To: bob, Subject: "Pumps", Body: "We will pay the deposit on 5 March.", Date: date}.String())
	u.Deliver("INBOX", imaptest.Mail{
		ID: "2@supplier.example", Parents: []string{"1@firm.example"}, From: bob, To: ann, Subject: "Re: Pumps",
		Body: "We will deliver the twelve pumps on 14 March.", Date: date.Add(time.Hour),
	}.String())
	u.Deliver("INBOX", imaptest.Mail{ID: "3@supplier.example", From: bob, To: ann, Subject: "Lunch", Body: "Thank you."}.String())
	u.write(u.candidates, `{"items": [
		{"id": "a", "status": "firm", "message_id": "1@firm.example", "quote": "We will pay the deposit on 5 March."},
		{"id": "b", "status": "firm", "message_id": "2@supplier.example", "quote": "We will deliver the twelve pumps on 14 March."}]}`)
	return u
}

func (u *mailUser) write(path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		u.t.Fatal(err)
	}
}

// useSettings puts a settings file in the place of the environment's account.
func (u *mailUser) useSettings(format string, args ...any) {
	u.environment = map[string]string{"HOME": u.environment["HOME"], "T2L_CONFIG": filepath.Join(u.t.TempDir(), "config.toml")}
	u.write(u.environment["T2L_CONFIG"], fmt.Sprintf(format, args...))
}

func (u *mailUser) run(args ...string) (status int, output string) {
	var out bytes.Buffer
	status = Run(u.t.Context(), args, System{Stdout: &out, Stderr: &out, Getenv: func(name string) string { return u.environment[name] }})
	if strings.Contains(out.String(), imaptest.Password) {
		u.t.Errorf("%q shows the password:\n%s", args, &out)
	}
	return status, strings.Join(strings.Fields(out.String()), " ")
}

func (u *mailUser) expect(status int, want string, args ...string) {
	u.t.Helper()
	if got, output := u.run(args...); got != status || !strings.Contains(output, want) {
		u.t.Errorf("%q: got status %d, want %d and %q in:\n%s", args, got, status, want, output)
	}
}

func (u *mailUser) draftCommand(more ...string) []string {
	return append([]string{"letter", "imap:", "--thread", "pumps", "--candidates", u.candidates, "--draft"}, more...)
}

func TestServerAsSource(t *testing.T) {
	imaptest.Each(t, func(t *testing.T, server *imaptest.Server) {
		u := newMailUser(t, server)
		u.expect(exitDone, "2 threads", "read", "imap:")
		u.expect(exitDone, "pay the deposit", "read", "imap:INBOX", "--thread", "1@firm.example")
		u.expect(exitDone, "twelve pumps", "read", "imap:sent")
		u.expect(exitFailed, "no thread matches", "read", "imap:", "--thread", "valves")
		u.expect(exitFailed, "there is no mail there", "read", "imap:Archive")
		letter := filepath.Join(t.TempDir(), "letter.docx")
		u.expect(exitDone, "with 2 items", "letter", "imap:", "--thread", "pumps", "--candidates", u.candidates, "-o", letter)
		u.expect(exitDone, "The letter passes", "check", letter, "imap:")
		for _, m := range u.Messages("INBOX") {
			if len(m.Flags) > 0 {
				t.Errorf("reading set %q", m.Flags)
			}
		}
	})
}

func TestPasswordInASourceIsNeverEchoed(t *testing.T) {
	u := newMailUser(t, imaptest.Memory(t))
	u.useSettings("")
	url := "imap://" + u.Name + ":" + imaptest.Password + "@" + u.proxy.Addr
	u.expect(exitDone, "t2l letter imap://"+u.Name+"@"+u.proxy.Addr+"/Sent", "extract", url+"/Sent", "--candidates", u.candidates)
	u.expect(exitFailed, "no such folder", "read", url+"/Absent")
	u.expect(exitUsage, "unknown command", url)
	u.expect(exitFailed, "", "check", url, "imap:")
}

func TestListingDownloadsLittle(t *testing.T) {
	u := newMailUser(t, imaptest.Memory(t))
	for i := range 20 {
		u.Deliver("Archive", imaptest.Mail{ID: fmt.Sprint(i, "@x.example"), From: u.Name, Subject: fmt.Sprint("Topic ", i), Body: strings.Repeat("Words and words.\n", 20000)}.String())
	}
	u.expect(exitDone, "22 threads", "read", "imap:")
	downloads := 0
	for _, command := range u.proxy.Commands() {
		downloads += strings.Count(command.Line, "BODY.PEEK[]")
	}
	if downloads > 3 { // one batch, from three folders, to see that the mail can be read
		t.Errorf("a listing downloaded mail %d times", downloads)
	}
}

func TestAFailedDownloadIsNotAnEmptyThread(t *testing.T) {
	u := newMailUser(t, imaptest.Memory(t))
	u.proxy.Hook(imaptest.Hooks{Before: func(command imaptest.Command) imaptest.Action {
		if strings.Contains(command.Line, "BODY.PEEK[]") {
			return imaptest.Cut
		}
		return imaptest.Pass
	}})
	u.expect(exitFailed, "the connection to 127.0.0.1 broke", "extract", "imap:", "--thread", "pumps")
}

func TestDraftIsMadeOnce(t *testing.T) {
	imaptest.Each(t, func(t *testing.T, server *imaptest.Server) {
		u := newMailUser(t, server)
		u.expect(exitDone, "The reply is in Drafts, addressed to bob@supplier.example", u.draftCommand()...)
		u.expect(exitDone, "none was added", u.draftCommand()...)
		drafts := u.Messages("Drafts")
		if len(drafts) != 1 {
			t.Fatalf("there are %d drafts", len(drafts))
		}
		for _, want := range []string{`\draft`, "in-reply-to: <2@supplier.example>", "filename=letter.docx"} {
			if !strings.Contains(strings.ToLower(fmt.Sprint(drafts[0])), want) {
				t.Errorf("the draft lacks %s", want)
			}
		}
		u.expect(exitDone, "has been removed", u.draftCommand("--memo")...)
		u.Flag("Drafts", u.Messages("Drafts")[0].UID, `\Deleted`)
		u.expect(exitDone, `"draft":"Drafts"`, u.draftCommand("--memo", "--json")...)
		if drafts := u.Messages("Drafts"); len(drafts) != 2 {
			t.Errorf("there are %d drafts, want the deleted one and a new one", len(drafts))
		}
	})
}

func TestDraftDoesNotDoubleTheDaemons(t *testing.T) {
	u := newMailUser(t, imaptest.Memory(t))
	u.expect(exitDone, "", "watch", "--once", "--since", "2025-01-01")
	u.expect(exitDone, "none was added", "letter", "imap:", "--thread", "pumps", "--draft")
	if drafts := u.Messages("Drafts"); len(drafts) != 1 {
		t.Errorf("there are %d drafts", len(drafts))
	}
}

func TestDraftIsMadeOnceThroughACut(t *testing.T) {
	cut := func(command imaptest.Command) imaptest.Action {
		if command.Name == "APPEND" {
			return imaptest.Cut
		}
		return imaptest.Pass
	}
	for _, hooks := range []imaptest.Hooks{{Before: cut}, {After: cut}} {
		u := newMailUser(t, imaptest.Memory(t))
		u.proxy.Hook(hooks)
		u.expect(exitFailed, "may have arrived", u.draftCommand()...)
		u.proxy.Hook(imaptest.Hooks{})
		u.expect(exitDone, "", u.draftCommand()...)
		if len(u.Messages("Drafts")) != 1 {
			t.Errorf("there are %d drafts", len(u.Messages("Drafts")))
		}
	}
}

func TestDraftIsMadeOnceByTwoRunsAtOnce(t *testing.T) {
	imaptest.Each(t, func(t *testing.T, server *imaptest.Server) {
		u := newMailUser(t, server)
		// Dovecot makes a folder when it is first opened, and has aborted when two sessions did so at once.
		if len(u.Messages("Drafts")) > 0 {
			t.Fatal("a new user has drafts")
		}
		var looked, runs sync.WaitGroup
		looked.Add(2)
		u.proxy.Hook(imaptest.Hooks{Before: func(command imaptest.Command) imaptest.Action {
			if command.Name == "APPEND" {
				looked.Done()
				looked.Wait()
			}
			return imaptest.Pass
		}})
		for range 2 {
			runs.Go(func() { u.expect(exitDone, "", u.draftCommand()...) })
		}
		runs.Wait()
		if len(u.Messages("Drafts")) != 1 {
			t.Errorf("there are %d drafts", len(u.Messages("Drafts")))
		}
	})
}

func TestDraftGoesToTheChosenAccount(t *testing.T) {
	server := imaptest.Memory(t)
	u, other := newMailUser(t, server), server.User("cy@firm.example")
	u.Create("Letters")
	const account = "[[account]]\nname = %q\nurl = %q\npassword = %q\n"
	u.useSettings(account+account+"drafts = 'Letters'", "cy", other.URL(), imaptest.Password, "ann", u.URL(), imaptest.Password)
	u.expect(exitFailed, "choose one with --account", u.draftCommand()...)
	u.expect(exitDone, "The reply is in Letters", u.draftCommand("--account", "ann")...)
	if len(u.Messages("Letters")) != 1 || len(u.Messages("Drafts"))+len(other.Messages("Drafts")) != 0 {
		t.Error("the draft is not in Letters alone")
	}
}
