package account

import (
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"t2l/internal/account/oauth/oauthtest"
	"t2l/internal/settings"
	"t2l/internal/testkit/imaptest"
	"t2l/mailbox/imap"
)

func only(t *testing.T, given settings.Account) *Account {
	t.Helper()
	a, err := Named(settings.Settings{Accounts: []settings.Account{given}, TokenDir: t.TempDir()}, "")
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func tryDial(t *testing.T, a *Account) error {
	t.Helper()
	conn, err := a.Dial(t.Context())
	if err == nil {
		return conn.Close()
	}
	if strings.Contains(err.Error(), "verysecret") {
		t.Errorf("the error holds a secret: %v", err)
	}
	return err
}

func TestPasswordCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
	url, runs := imaptest.Memory(t).User("ann").URL(), filepath.Join(t.TempDir(), "runs")
	a := only(t, settings.Account{URL: url, PasswordCommand: "echo >>" + runs + "; printf '" + imaptest.Password + `\r\nnotes\n'`})
	err := errors.Join(tryDial(t, a), tryDial(t, a))
	if count, _ := os.ReadFile(runs); err != nil || len(count) != 1 {
		t.Errorf("got %v after %d runs", err, len(count))
	}
	for command, want := range map[string]string{
		"echo verysecret; echo verysecret >&2; exit 3": "exit status 3",
		"true":            "printed nothing",
		"echo verysecret": "check the user name and the password",
		"":                "there is no password",
	} {
		if err := tryDial(t, only(t, settings.Account{URL: url, PasswordCommand: command})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", command, err)
		}
	}
}

// The keyring here is go-keyring's mock.
func TestKeyringKeepsOnlyAPasswordThatWorks(t *testing.T) {
	keyring.MockInit()
	a := only(t, settings.Account{URL: imaptest.Memory(t).User("ann").URL(), Keyring: true})
	if err := a.StorePassword(t.Context(), "verysecret"); !errors.Is(err, imap.ErrSignIn) {
		t.Errorf("a wrong password gave %v", err)
	}
	if err := tryDial(t, a); !errors.Is(err, imap.ErrSignIn) || !strings.Contains(err.Error(), "the keyring has no password") {
		t.Errorf("an empty keyring gave %v", err)
	}
	if err := errors.Join(a.StorePassword(t.Context(), imaptest.Password), tryDial(t, a)); err != nil {
		t.Error(err)
	}
}

func TestPrivateAuthority(t *testing.T) {
	authority := imaptest.NewAuthority(t)
	url := imaptest.MemoryWith(t, imaptest.MemoryOptions{TLS: authority.Server, Implicit: true}).User("ann").URL()
	asPEM := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authority.Certificate.Raw}))
	for saved, want := range map[string]string{
		asPEM: "", string(authority.Certificate.Raw): "", "\ufeff" + strings.ReplaceAll(asPEM, "\n", "\r\n"): "",
		"words": "holds no certificate", string(imaptest.NewAuthority(t).Certificate.Raw): "unknown authority",
	} {
		given := settings.Account{URL: strings.Replace(url, "imap", "imaps", 1), Password: imaptest.Password, CAFile: filepath.Join(t.TempDir(), "ca")}
		if err := os.WriteFile(given.CAFile, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := tryDial(t, only(t, given)); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSignInByToken(t *testing.T) {
	provider := oauthtest.New(t)
	user := imaptest.MemoryWith(t, imaptest.MemoryOptions{Token: provider.Accepts}).User("ann@firm.example")
	a := only(t, settings.Account{URL: user.URL(), OAuth: provider.Settings(false)})
	if err := tryDial(t, a); !errors.Is(err, imap.ErrSignIn) {
		t.Errorf("before the login: %v", err)
	}
	if err := errors.Join(a.Authorise(t.Context(), func(page, _ string) { oauthtest.Visit(t, page) }), tryDial(t, a)); err != nil {
		t.Fatal(err)
	}
	provider.Revoke(false)
	if err := tryDial(t, a); err != nil || provider.Issued() != 2 {
		t.Errorf("a token withdrawn early gave %v, after %d tokens", err, provider.Issued())
	}
	provider.Revoke(true)
	provider.Behave(oauthtest.Behaviour{Down: true})
	if err := tryDial(t, a); err == nil || errors.Is(err, imap.ErrSignIn) {
		t.Errorf("an outage gave %v", err)
	}
	provider.Behave(oauthtest.Behaviour{})
	if err := tryDial(t, a); !errors.Is(err, imap.ErrSignIn) || !strings.Contains(err.Error(), "t2l login") {
		t.Errorf("a withdrawn grant gave %v", err)
	}
}

func TestDovecotTakesTheToken(t *testing.T) {
	provider := oauthtest.New(t)
	introspection := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"email": "ann@firm.example", "active": "%t"}`, provider.Accepts("", r.FormValue("token")))
	}))
	defer introspection.Close()
	config, err := os.CreateTemp("", "oauth2") //nolint:usetesting // Dovecot's user cannot enter t.TempDir
	if err != nil {
		t.Fatal(err)
	}
	defer os.Remove(config.Name()) //nolint:errcheck // a temporary file
	_, err = fmt.Fprintf(config, "introspection_mode = post\nintrospection_url = %s/\nactive_attribute = active\nactive_value = true\n", introspection.URL)
	if err := errors.Join(err, config.Chmod(0o644), config.Close()); err != nil {
		t.Fatal(err)
	}
	for _, mechanism := range []string{"xoauth2", "oauthbearer"} {
		server := imaptest.Dovecot(t, "auth_mechanisms = "+mechanism, "passdb {\n driver = oauth2\n args = "+config.Name()+"\n}")
		a := only(t, settings.Account{URL: server.User("ann@firm.example").URL(), OAuth: provider.Settings(false)})
		if err := errors.Join(a.Authorise(t.Context(), func(page, _ string) { oauthtest.Visit(t, page) }), tryDial(t, a)); err != nil {
			t.Fatal(mechanism, err)
		}
		provider.Revoke(false)
		if err := tryDial(t, a); err != nil {
			t.Errorf("%s: a token withdrawn early gave %v", mechanism, err)
		}
	}
}
