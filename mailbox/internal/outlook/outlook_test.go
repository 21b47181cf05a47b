package outlook

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func reply() storage {
	const march3 = uint64(11_644_473_600+1_740_993_240) * 10_000_000
	return properties(map[int]any{
		propClass: "IPM.Note", propSubject: "RE: Café\r\nBcc: x@evil.example", propSubmitTime: march3, propBody: "We will pay.",
		propAuthorName: "Reddick, Tomas", propAuthorAddress: "/O=HALDEN/CN=TOMAS", propAuthorSMTP: "tomas@halden.example",
		propMessageID: "<2@halden.example>", propInReplyTo: "<1@quill.example>",
		propHTML: []byte("<p>\x80 5"), propInternetCodePage: 1252,
	}, storage{
		"__recip_version1.0_#00000000": properties(map[int]any{propRecipientType: 1, propDisplayName: "Nora", propAddress: "nora@quill.example"}, nil),
		"__recip_version1.0_#00000001": properties(map[int]any{propRecipientType: 3, propSMTPAddress: "boss@halden.example"}, nil),
		"__attach_version1.0_#00000000": storage{embeddedMessage: properties(map[int]any{
			propClass: "IPM.Note", propTransportHeaders: "From: mill@mill.example\r\nDate: 1 Mar 2025 09:00 +0100\r\n\r\n", propBody: "Timber comes Friday.",
		}, nil)},
	})
}

func TestToMIME(t *testing.T) {
	message, err := ToMIME(bytes.NewReader(compound(reply())))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`From: "Reddick, Tomas" <tomas@halden.example>`, `To: "Nora" <nora@quill.example>`, "Bcc: <boss@halden.example>",
		"Date: Mon, 03 Mar 2025 09:14:00 +0000", "Subject: RE: Café Bcc: x@evil.example", "In-Reply-To: <1@quill.example>", "We will pay.", "<p>€ 5",
		"Content-Type: message/rfc822\n\nFrom: mill@mill.example\nDate: 1 Mar 2025 09:00 +0100", "Timber comes Friday.",
	} {
		if !strings.Contains("\n"+message, "\n"+want+"\n") {
			t.Errorf("no line %q in\n%s", want, message)
		}
	}
}

func TestADelegateIsNotTheAuthor(t *testing.T) {
	message, _ := ToMIME(bytes.NewReader(compound(properties(map[int]any{
		propClass: "IPM.Note", propAuthorName: "Tomas", propAuthorAddress: "/O=HALDEN", propSenderName: "Ada", propSenderSMTP: "ada@halden.example",
	}, nil))))
	if !strings.HasPrefix(message, "From: \"Tomas\"\n") {
		t.Errorf("got\n%s", message)
	}
}

func TestUnsentMessagesAreMarked(t *testing.T) {
	message, _ := ToMIME(bytes.NewReader(compound(properties(map[int]any{propClass: "IPM.Note", propFlags: 9}, nil))))
	if !strings.Contains(message, "X-Unsent: 1\n") {
		t.Errorf("got\n%s", message)
	}
}

func TestOtherItemsAreRefusedByName(t *testing.T) {
	for class, name := range map[string]string{"IPM.Contact": "contact card", "IPM.Appointment": "appointment", "": "Office document"} {
		_, err := ToMIME(bytes.NewReader(compound(properties(map[int]any{propClass: class}, nil))))
		if !errors.Is(err, ErrNotMail) || !strings.Contains(err.Error(), name) {
			t.Errorf("%q gave %v", class, err)
		}
	}
	if _, err := ToMIME(bytes.NewReader(compound(reply())[:900])); !errors.Is(err, errDamaged) {
		t.Errorf("a file cut short gave %v", err)
	}
}

// compressed is the first example of MS-OXRTFCP section 3.1.
const compressed = "\x2d\x00\x00\x00\x2b\x00\x00\x00LZFu\xf1\xc5\xc7\xa7\x03\x00\x0a\x00rcpg125B2\x0a\xf3 hel\x09\x00 bw\x05\xb0ld}\x0a\x80\x0f\xa0"

func TestDecompressRTF(t *testing.T) {
	if got := string(decompressRTF([]byte(compressed))); got != "{\\rtf1\\ansi\\ansicpg1252\\pard hello world}\r\n" {
		t.Errorf("got %q", got)
	}
}

var rtfCases = []struct{ rtf, plain, html string }{
	{rtf: `{\rtf1\ansicpg1252{\fonttbl{\f0 Arial;}}{\*\generator Word}It\rquote s \'80 5\par \{ok\}}`, plain: "It’s € 5\n{ok}"},
	{rtf: `{\rtf1 We {\v never }pay\v  not\v0 .}`, plain: "We pay."},
	{rtf: `{\rtf1\uc1 caf\u233?\u-10179?\u-8704?!}`, plain: "café😀!"},
	{rtf: `{\rtf1\ansicpg1252{\fonttbl{\f1\fcharset204 Arial;}}{\f1\'e4\'e0}\'e9}`, plain: "даé"},
	{rtf: `{\rtf1\fromhtml1{\*\htmltag64 <p>}\htmlrtf {\b\htmlrtf0 Yes\htmlrtf\par}\htmlrtf0{\*\mhtmltag1 x}{\*\htmltag72 </p>}}`, html: "<p>Yes</p>"},
}

func TestReadRTF(t *testing.T) {
	for _, c := range rtfCases {
		if plain, html := ReadRTF([]byte(c.rtf)); plain != c.plain || html != c.html {
			t.Errorf("%s gave %q and %q", c.rtf, plain, html)
		}
	}
}

func winmail() []byte {
	numbers := func(values ...uint32) []byte {
		data, _ := binary.Append(nil, binary.LittleEndian, values)
		return data
	}
	list := slices.Concat(numbers(3, propFlags<<16|0x0003, 1), numbers(0x8001<<16|0x000b, 0, 0, 0, 0, 0, 7, 1),
		numbers(propRTF<<16|typeBinary, 1, uint32(len(compressed))), []byte(compressed+"\x00\x00\x00"))
	return slices.Concat(numbers(0x223e9f78), []byte{0, 0, 1}, numbers(0x69003, uint32(len(list))), list, []byte{0, 0})
}

func TestTNEFBody(t *testing.T) {
	if plain, _, err := TNEFBody(winmail()); plain != "hello world" || err != nil {
		t.Errorf("got %q, %v", plain, err)
	}
	if _, _, err := TNEFBody(winmail()[:40]); err == nil {
		t.Error("a file cut short gave no error")
	}
}

func FuzzToMIME(f *testing.F) {
	f.Add(compound(reply()))
	f.Fuzz(func(t *testing.T, file []byte) {
		if message, err := ToMIME(bytes.NewReader(file)); err == nil && !strings.Contains(message, "Content-Type: multipart/mixed") {
			t.Fatalf("no error, and no message: %q", message)
		}
	})
}

func FuzzBody(f *testing.F) {
	for _, c := range rtfCases {
		f.Add([]byte(c.rtf))
	}
	f.Add([]byte(compressed))
	f.Add(winmail())
	f.Fuzz(func(t *testing.T, data []byte) {
		plain, html := ReadRTF(slices.Concat(data, decompressRTF(data)))
		_, _ = TNEFFiles(data)
		wrappedPlain, wrappedHTML, _ := TNEFBody(data)
		if all := plain + html + wrappedPlain + wrappedHTML; !utf8.ValidString(all) {
			t.Fatalf("%q is not UTF-8", all)
		}
	})
}
