package oauth

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"t2l/internal/settings"
)

// The file in testdata stands for what users have stored. It must open, unchanged, in every later release.
func TestVersion1OpensWhole(t *testing.T) {
	token, err := tokenFile{"testdata/version1.json", "the-client", "http://127.0.0.1:1/token"}.read()
	if err != nil || token.AccessToken != "access" || token.RefreshToken != "refresh" || token.Expiry.Year() != 2999 {
		t.Errorf("got %+v, %v", token, err)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 2, "access_token": []}`:                                                   "upgrade t2l",
		`{"version": 1, "access_token": "verysecret`:                                           "damaged",
		`{"version": 1, "access_token": "verysecret", "client_id": "a", "token_url": "other"}`: "settings have changed",
	} {
		path := filepath.Join(t.TempDir(), "token.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := (tokenFile{path, "a", "b"}).read(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "verysecret") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestSettings(t *testing.T) {
	for want, given := range map[string]settings.OAuth{
		"write google or microsoft": {ClientID: "a", Provider: "gogle"},
		"no oauth.client_id":        {Provider: Google},
		"does not know":             {ClientID: "a"},
		"unencrypted":               {ClientID: "a", Provider: Google, TokenURL: "http://id.firm.example/token"},
	} {
		if _, err := New(given, "ann", "mail.firm.example", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", given, err)
		}
	}
	client, err := New(settings.OAuth{ClientID: "a", Tenant: "firm.example"}, "ann", "Outlook.Office365.com", "")
	if err != nil || !strings.HasSuffix(client.config.Endpoint.DeviceAuthURL, "/firm.example/oauth2/v2.0/devicecode") {
		t.Errorf("got %+v, %v", client, err)
	}
}
