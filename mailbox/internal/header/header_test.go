package header

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"t2l/mailbox/internal/limit"

	"t2l/internal/lang/subject"
)

func TestParse(t *testing.T) {
	for name, c := range map[string]struct{ text, subject, body string }{
		"plain":                    {"From: a@b.example\nSubject: Hi\n\nBody", "Hi", "Body"},
		"CRLF":                     {"Subject: Hi\r\n there\r\n\r\nBody", "Hi there", "Body"},
		"CR CR LF":                 {"Subject: Hi\r\r\n\r\r\nBody", "Hi", "Body"},
		"any case, spaced colon":   {"SUBJECT :Hi\n\nBody", "Hi", "Body"},
		"value on the next line":   {"Subject:\n\tHi\n\nBody", "Hi", "Body"},
		"fold that lost its space": {"Subject: Hi\nthere all\nMessage-ID: <x>\n\nBody", "Hi there all", "Body"},
		"junk between fields":      {"From: a@b.example\nnot a field\nSubject: Hi\n\nBody", "Hi", "Body"},
		"no empty line":            {"Subject: Hi\nWe will pay.\n\nNora", "Hi", "We will pay.\n\nNora"},
		"spaces in the empty line": {"Subject: Hi\n \nWe will pay.", "Hi", "We will pay."},
		"no body":                  {"Subject: Hi", "Hi", ""},
		"repeated field":           {"Subject: Hi\nSubject: Bye\n\n", "Hi", ""},
		"field-like body":          {"Subject: Hi\n\nSubject: Bye\n", "Hi", "Subject: Bye\n"},
	} {
		if h, body := Parse(c.text); Text(h.Subject, "") != c.subject || body != c.body {
			t.Errorf("%s: got %q and %q", name, h.Subject, body)
		}
	}
	if h, _ := Parse("References: " + strings.Repeat("<a@b>\n ", limit.Header/6) + "\n\nBody"); !h.TooLong {
		t.Error("a header past the limit was accepted")
	}
}

func TestText(t *testing.T) {
	for value, want := range map[string]string{
		"=?utf-8?Q?Caf=C3=A9_order?=":                "Café order",
		"=?UTF-8?b?Q2Fmw6k?=":                        "Café",
		"=?utf-8?Q?Caf=C3?=\n =?utf-8?Q?=A9?= order": "Café order",
		"=?iso-8859-1?q?=80_5?= =?utf-8?q?_=C3=A9?=": "€ 5 é",
		"Re:=?utf-8?Q?two words?=!":                  "Re:two words!",
		"=?utf-8*en?Q?Ready??=":                      "Ready?",
		"=?ks_c_5601-1987?B?sN/A+w==?=":              "견적",
		"=?no-such?Q?caf=E9?=":                       "café",
		"=?utf-8?Q?one=0D=0ABcc:_x=1B[2J?=":          "one Bcc: x [2J",
		"a =? b ?= c":                                "a =? b ?= c",
		"caf\xe9 raw":                                "café raw",
		"\x1b$B8+@Q\x1b(B":                           "見積",
	} {
		if got := Text(value, ""); got != want {
			t.Errorf("Text(%q) = %q, want %q", value, got, want)
		}
	}
	if got := Text("\xf1\xf7\xb8\xf2", `"windows-1251"`); got != "счёт" {
		t.Errorf("raw bytes in the body's charset gave %q", got)
	}
}

func TestAddresses(t *testing.T) {
	for value, want := range map[string]string{
		"Nora <NORA@Q.example>":                               "Nora|nora@q.example",
		`"Reddick, Tomas" <t@h.example>, n@q.example`:         "Reddick, Tomas|t@h.example; |n@q.example",
		"Reddick, Tomas <t@h.example>; Nora <n@q.example>":    "Reddick, Tomas|t@h.example; Nora|n@q.example",
		"=?utf-8?Q?M=C3=BCller,_J=C3=B6rg?= <j@m.example>":    "Müller, Jörg|j@m.example",
		`"=?utf-8?Q?J=C3=B6rg?=" <j@m.example>`:               "Jörg|j@m.example",
		"n@q.example (Nora (Sales))":                          "Nora (Sales)|n@q.example",
		"nora at q.example (Pellam, Nora)":                    "Pellam, Nora|nora@q.example",
		"nora en q.example (Nora)":                            "Nora|nora@q.example",
		"Team: a@q.example, b@q.example;":                     "|a@q.example; |b@q.example",
		"undisclosed-recipients:;":                            "",
		"Nora Pellam n@q.example":                             "Nora Pellam|n@q.example",
		"'n@q.example' <n@q.example>":                         "n@q.example|n@q.example",
		"Nora <mailto:n@q.example>":                           "Nora|n@q.example",
		"Nora <<n@q.example>>":                                "Nora|n@q.example",
		"Nora <n@q.example":                                   "Nora|n@q.example",
		`Nora "Nell <n@q.example>`:                            "Nora Nell|n@q.example",
		"Nora (Sales <n@q.example>":                           "Nora|n@q.example",
		"<@relay.example:n@q.example>":                        "|n@q.example",
		"Sales: North <n@q.example>":                          "North|n@q.example",
		"o'neill+orders@q.example":                            "|o'neill+orders@q.example",
		"Nora Pellam </O=QUILL/OU=HQ/CN=NORA>":                "Nora Pellam|",
		"=?utf-8?B?Tm9yYSA8bkBxLmV4YW1wbGU+?=":                "Nora|n@q.example",
		`"boss@h.example" <x@evil.example>`:                   "boss@h.example|x@evil.example",
		`"Boss <boss@h.example>" <x@evil.example>`:            "Boss <boss@h.example>|x@evil.example",
		"=?utf-8?Q?<boss@h.example>?= <x@evil.example>":       "<boss@h.example>|x@evil.example",
		"x@evil.example (<boss@h.example>)":                   "<boss@h.example>|x@evil.example",
		"Boss <=?utf-8?Q?boss=40h.example=00?=@evil.example>": "Boss|",
	} {
		var got []string
		for _, address := range Addresses(value, "") {
			got = append(got, address.Name+"|"+address.Email)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("Addresses(%q) = %q, want %q", value, got, want)
		}
	}
}

func TestParseDate(t *testing.T) {
	for text, want := range map[string]string{
		"Mon, 03 Mar 2025 09:14:00 +0530":          "2025-03-03T09:14:00+05:30",
		"Mon, 3 Mar 2025 09:14:07 -0800 (PST)":     "2025-03-03T09:14:07-08:00",
		"3 Mar 25 11:31 GMT":                       "2025-03-03T11:31:00Z",
		"3 Mar 99 11:31 EST":                       "1999-03-03T11:31:00-05:00",
		"Mon, 3 Mar 103 11:31:00 CET":              "2003-03-03T11:31:00+01:00",
		"Monday, March 3, 2025 1:48 PM":            "2025-03-03T13:48:00Z",
		"March 3rd, 2025 at 12:05\u202fa.m. GMT+1": "2025-03-03T00:05:00+01:00",
		"Mon Mar  3 09:14:00 2025":                 "2025-03-03T09:14:00Z",
		"Mon Mar 03 11:31:00 +0100 2025":           "2025-03-03T11:31:00+01:00",
		"2025-03-04T09:14:00.250-05:00":            "2025-03-04T09:14:00-05:00",
		"03-Mar-2025 09.14.00 +0100":               "2025-03-03T09:14:00+01:00",
		"04.03.2025 09:14":                         "2025-03-04T09:14:00Z",
		"3/14/2025 9:14:00 AM":                     "2025-03-14T09:14:00Z",
		"Dienstag, 4. März 2025 09:14":             "2025-03-04T09:14:00Z",
		"mar., 4 févr. 2025 09:14:00 +0100":        "2025-02-04T09:14:00+01:00",
		"martes, 1 de abril de 2025 9:14":          "2025-04-01T09:14:00Z",
		"2025年3月4日 9:14":                           "2025-03-04T09:14:00Z",
		"Mon, 3 Mar 2025 09:14:00 +9999":           "2025-03-03T09:14:00Z",
		"3/4/2025 9:14":                            "",
		"31 Feb 2025 09:14":                        "",
		"Thu, 01 Jan 1970 00:00:00 +0000":          "",
		"soon":                                     "",
	} {
		got := ""
		if date := ParseDate(text); !date.IsZero() {
			got = date.Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("ParseDate(%q) = %q, want %q", text, got, want)
		}
	}
	if h := (Header{Received: "from a by b (8.14.4);\n Mon, 3 Mar 2025 09:14:00 +0000"}); h.Time().Day() != 3 {
		t.Error("a missing date does not fall back on Received")
	}
}

func TestAncestors(t *testing.T) {
	for fields, want := range map[string][]string{
		"References: <a@x>,<b@x>\n <c@x>":                               {"a@x", "b@x", "c@x"},
		"References: <a@x>\nIn-Reply-To: <b@x>":                         {"a@x", "b@x"},
		"References: <b@x> <a@x>\nIn-Reply-To: <b@x>":                   {"a@x", "b@x"},
		"References: <long\n er@x> <> <cut <b@x>":                       {"longer@x", "b@x"},
		"References: =?utf-8?q?=3Ca=40x=3E?=":                           {"a@x"},
		"In-Reply-To: a@x":                                              {"a@x"},
		"In-Reply-To: <a@x>; from <n@q.example> on Monday":              {"a@x"},
		"In-Reply-To: Message from Nora <n@q.example> of Monday <a@x>":  {"a@x"},
		"To: n@q.example\nIn-Reply-To: Message from Nora <n@q.example>": nil,
		"In-Reply-To: n@q.example's message of Monday":                  nil,
	} {
		if h, _ := Parse(fields); !slices.Equal(h.Ancestors(nil), want) {
			t.Errorf("%q gave %q, want %q", fields, h.Ancestors(nil), want)
		}
	}
}

func TestKind(t *testing.T) {
	for fields, want := range map[string]Marks{
		"X-T2L: reply": Own, "Message-ID: <t2l.9f@q.example>": Own, "Message-ID: <at2l.9f@q.example>": 0,
		"X-Unsent: 1": Draft, "X-Unsent: 1\nReceived: by mx": 0, "X-Mozilla-Draft-Info: internal/draft": Draft,
		"X-Mozilla-Status: 0009": Deleted, "X-Mozilla-Status: 8001": 0, "X-Mozilla-Status2: 00200000": Deleted,
		"X-Status: AD": Deleted, "X-Status: DELIVERED": 0,
		"X-Gmail-Labels: Opened,Spam": Junk, "X-Gmail-Labels: Trash": Deleted, "X-Gmail-Labels: =?UTF-8?Q?Entw=C3=BCrfe?=": Draft,
		`X-Gmail-Labels: Inbox,"Contracts, drafts",Spam reports`: 0,
		"List-Id: <makers.example>":                              Bulk, "Precedence: Bulk": Bulk,
		"Auto-Submitted: auto-replied": Automatic, "Auto-Submitted: no": 0, "From: Shop <no-reply@shop.example>": Automatic,
		"Content-Type: multipart/report; report-type=delivery-status": Automatic,
	} {
		if h, _ := Parse(fields); h.Kind() != want {
			t.Errorf("%q gave marks %b, want %b", fields, h.Kind(), want)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add("From: \"A, B\" <a@b> (c)\nTo: x at y.z, g: a@b;\nSubject: Re: [x] =?utf-8?q?a?= =?gbk?b?xOM=?=\nDate: 3 Mar 25 1:02 PM +01:00\nReferences: <a> b\nIn-Reply-To: c <d>\n\nbody")
	f.Fuzz(func(t *testing.T, text string) {
		h, body := Parse(text[Leader(text):])
		if !strings.HasSuffix(text, body) {
			t.Fatalf("the body %q is not the end of the text", body)
		}
		topic, _ := subject.Topic(Text(h.Subject, h.Charset()))
		decoded := append(h.Ancestors(nil), topic, h.ID())
		for _, address := range Addresses(h.From+","+h.To, h.Charset()) {
			decoded = append(decoded, address.Name, address.Email)
		}
		for _, value := range decoded {
			if !utf8.ValidString(value) || strings.ContainsAny(value, "\r\n\x00\x1b") {
				t.Fatalf("%q is not one clean line", value)
			}
		}
		if date := h.Time(); !date.IsZero() && date.Year() < 1971 {
			t.Fatalf("accepted %v", date)
		}
	})
}
