package mailbox_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"t2l/internal/testkit"
	"t2l/mailbox"
)

const meeting = "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Survey\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"

// carrying returns a message with a part for each header, and the meeting in each.
func carrying(headers ...string) []byte {
	text := "From: ian@calder.example\nMessage-ID: <1@calder.example>\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee attached.\n"
	for _, header := range headers {
		text += "--b\n" + header + "\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(meeting)) + "\n"
	}
	return []byte(text + "--b--\n")
}

func TestWhichPartsAreAttachments(t *testing.T) {
	threads, err := mailbox.Parse(carrying(
		"Content-Type: application/pdf; name=\"C:\\Temp\\=?utf-8?q?M=C3=BCller=E2=80=AE.PDF?=\"", "Content-Type: image/png; name=logo.png\nContent-ID: <logo>",
		"Content-Type: application/pkcs7-signature; name=smime.p7s", "Content-Type: text/calendar", "Content-Type: application/ics; name=invite.ics",
	))
	testkit.Must(t, err)
	var names []string
	for _, file := range threads[0].Messages[0].Attachments {
		names = append(names, file.Name)
		if hash, size := file.Digest(); hash != fmt.Sprintf("%x", sha256.Sum256([]byte(meeting))) || size != int64(len(meeting)) || file.Text().Pages[0].Text != "Survey" {
			t.Errorf("%s: %s, %d bytes, %+v", file.Name, hash, size, file.Text())
		}
	}
	if !slices.Equal(names, []string{"Müller.PDF", "invite.ics"}) {
		t.Errorf("got %q", names)
	}
}

func TestAnArchiveReadsAnAttachmentOnlyWhenAsked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.eml")
	testkit.Must(t, os.WriteFile(path, carrying(slices.Repeat([]string{"Content-Type: application/ics; name=a.ics"}, 21)...), 0o600))
	archive, err := mailbox.Open(t.Context(), []string{path}, mailbox.Options{})
	testkit.Must(t, err)
	defer func() { testkit.Must(t, archive.Close()) }()
	decoded, err := archive.Thread("1@calder.example")
	testkit.Must(t, err)
	files := decoded.Messages[0].Attachments
	if files[0].Text().Unread != "" || !strings.Contains(files[20].Text().Unread, "limit of 20") {
		t.Errorf("%+v, %+v", files[0].Text(), files[20].Text())
	}
	testkit.Must(t, os.WriteFile(path, nil, 0o600))
	if files[0].Text().Pages == nil || !strings.Contains(files[1].Text().Unread, "could not be had") {
		t.Errorf("once the mail is gone: %+v, %+v", files[0].Text(), files[1].Text())
	}
}
