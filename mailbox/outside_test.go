package mailbox_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"t2l/mailbox"
)

const (
	fromTom  = "From: tom@northwind.example\nTo: ines@calder.example\nSubject: Pumps\nMessage-ID: <1@northwind.example>\n"
	received = "Received: from mail.calder.example (mail.calder.example [203.0.113.5])\n\tby mx.northwind.example with ESMTPS id 1\n"
	stored   = "Return-Path: <tom@northwind.example>\nDelivered-To: tom@northwind.example\nReceived: from mx.northwind.example by store.northwind.example with LMTP\n"
)

func TestWhichMailCameFromOutside(t *testing.T) {
	const submitted = "Received: from laptop (home.isp.example [198.51.100.7]) by smtp.northwind.example with ESMTPSA id 2\n"
	for name, c := range map[string]struct {
		trace   string
		outside bool
	}{
		"sent, and filed elsewhere":      {"", false},
		"stamped by the provider":        {"Return-Path: <tom@northwind.example>\n" + submitted, false},
		"stamped by web mail":            {"Received: by 10.1.2.3 with HTTP; Mon, 2 Mar 2026\n", false},
		"stamped by the firm's relay":    {"Received: from pc7.northwind.example by smtp.northwind.example with ESMTP\n", false},
		"a Bcc, after a login":           {stored + submitted, false},
		"a Bcc, from the office":         {stored + "Received: from pc7 (pc7 [10.0.0.7]) by mx.northwind.example with ESMTP\n", false},
		"a Bcc, through a signed relay":  {"Return-Path: <bounce@relay.example>\nAuthentication-Results: mx; dmarc=pass\n" + received, false},
		"a Bcc, within Exchange":         {stored + received + "X-MS-Exchange-Organization-AuthAs: Internal\n", false},
		"another firm's server":          {received, true},
		"delivered without a login":      {stored + received, true},
		"another envelope":               {"Return-Path: <ines@calder.example>\n", true},
		"failed DMARC":                   {"Authentication-Results: mx; dmarc=fail\n", true},
		"a login that the sender claims": {stored + received + submitted, true},
		"a pass that the sender claims":  {"Authentication-Results: mx; dmarc=none\n" + received + "Authentication-Results: mx; dmarc=pass\n", true},
		"a private address as a name":    {stored + "Received: from [10.0.0.7] (unknown [203.0.113.5]) by mx.northwind.example with ESMTP\n", true},
		"a label that the sender claims": {received + "X-Gmail-Labels: Sent\n", true},
	} {
		threads, err := mailbox.Parse([]byte(c.trace + fromTom + "\nWe will pay on 9 March.\n"))
		if err != nil || threads[0].Messages[0].FromOutside != c.outside {
			t.Errorf("%s: want %v, got %+v, %v", name, c.outside, threads[0].Messages[0], err)
		}
	}
}

func TestTheCopyInSentWins(t *testing.T) {
	const date, sent = "Date: Mon, 2 Mar 2026 10:00:00 +0000\n", "We will pay £4,000 on 9 March."
	for name, c := range map[string]struct {
		inInbox string
		outside []bool
	}{
		"the same words":    {stored + received + fromTom + date + "\n" + sent, []bool{false}},
		"other words":       {received + fromTom + date + "\nOur cancellation fee is payable at once, whatever happens.", []bool{false}},
		"and another clock": {fromTom + strings.Replace(date, "10:", "11:", 1) + "\nOur fee is payable at once.", []bool{false, true}},
	} {
		folder := t.TempDir()
		for path, raw := range map[string]string{"Inbox/1.eml": c.inInbox, "Sent Items/1.eml": fromTom + date + "\n" + sent} {
			path = filepath.Join(folder, path)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(raw), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		archive, err := mailbox.Open(t.Context(), []string{folder}, mailbox.Options{})
		if err != nil {
			t.Fatal(err)
		}
		found, err := archive.Thread("1@northwind.example")
		if err != nil || len(found.Messages) != len(c.outside) || found.Messages[0].OwnText() != sent || found.Messages[0].Unread != "" {
			t.Fatalf("%s: got %+v, %v", name, found, err)
		}
		for i, m := range found.Messages {
			if m.FromOutside != c.outside[i] {
				t.Errorf("%s: message %d is from outside: %v", name, i+1, m.FromOutside)
			}
		}
		_ = archive.Close()
	}
}
