package cli

import (
	"testing"

	"t2l/internal/testkit/imaptest"
)

func TestDoctorPassesAndChangesNothing(t *testing.T) {
	imaptest.Each(t, func(t *testing.T, server *imaptest.Server) {
		u := newMailUser(t, server)
		u.expect(exitDone, "ok drafts: Drafts, which can be written to", "doctor")
		u.expect(exitDone, `"check":"inbox","outcome":"ok","detail":"INBOX, with 2 messages"`, "doctor", "--json")
		for _, command := range u.proxy.Commands() {
			if command.Name == "APPEND" || command.Name == "CREATE" || command.Name == "UID STORE" {
				t.Errorf("sent %s", command.Line)
			}
		}
	})
}

func TestDoctorSaysHowToMend(t *testing.T) {
	u := newMailUser(t, imaptest.Memory(t))
	u.proxy.Hook(imaptest.Hooks{After: func(command imaptest.Command) imaptest.Action {
		if command.Name == "SELECT" {
			return imaptest.Reply("OK [READ-ONLY] Done")
		}
		return imaptest.Pass
	}})
	const account = "[[account]]\nurl = %q\npassword = %q\n"
	for _, c := range []struct{ url, password, more, want string }{
		{u.URL(), "wrong", "", "check the user name and the password"},
		{u.URL(), imaptest.Password, "drafts = 'Drfats'", "correct drafts"},
		{u.URL(), imaptest.Password, "[model]\nname = 'small'", "failed model:"},
		{u.URLAt(u.proxy.Addr), imaptest.Password, "", "it is read-only"},
	} {
		u.useSettings(account+"%s", c.url, c.password, c.more)
		u.expect(exitFailed, c.want, "doctor")
	}
	u.useSettings("")
	u.expect(exitDone, "t2l reads only files", "doctor")
}
