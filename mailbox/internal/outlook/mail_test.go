package outlook_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"testing"

	"t2l/internal/testkit"
	"t2l/mailbox"
	"t2l/mailbox/internal/outlook"
)

func TestFilesInOutlooksFormatsAreAttachments(t *testing.T) {
	const name = "Müller’s \"survey\"; 3 March.ics"
	meeting := []byte("BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Survey\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n")
	carrying := func(winmail []byte) []byte {
		return []byte("From: tomas@halden.example\nMessage-ID: <1@halden.example>\nContent-Type: application/ms-tnef; name=winmail.dat\n" +
			"Content-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString(winmail))
	}
	winmail := outlook.WinmailWith(name, meeting)
	for form, c := range map[string]struct {
		mail  []byte
		names []string
	}{
		".msg":        {outlook.MsgWith(name, meeting), []string{name, "LINKED.DOC"}},
		"winmail.dat": {carrying(winmail), []string{name, "LINKED.DOC"}},
		"cut short":   {carrying(winmail[:len(winmail)-10]), []string{"winmail.dat", name, "LINKED.DOC"}},
	} {
		threads, err := mailbox.Parse(c.mail)
		testkit.Must(t, err)
		m := threads[0].Messages[0]
		var names []string
		for _, file := range m.Attachments {
			names = append(names, file.Name)
			hash, _ := file.Digest()
			isRead := hash == fmt.Sprintf("%x", sha256.Sum256(meeting)) && file.Text().Pages[0].Text == "Survey"
			if isRead != (file.Name == name) || isRead != (file.Text().Unread == "") {
				t.Errorf("%s: %s has %s, %+v", form, file.Name, hash, file.Text())
			}
		}
		if !slices.Equal(names, c.names) || m.OwnText() != "hello world" || m.Unread != "" {
			t.Errorf("%s: got %q with %+v", form, names, m)
		}
	}
}

func TestFilesDoNotChangeTheIDThatTheReleaseGaveAMessage(t *testing.T) {
	threads, err := mailbox.Parse(outlook.MsgWith("quote.pdf", []byte("%PDF")))
	testkit.Must(t, err)
	if id := threads[0].Messages[0].ID; id != "5d3fcee44beb1eb9c39c30a8@no-id.invalid" {
		t.Errorf("got %s", id)
	}
}
