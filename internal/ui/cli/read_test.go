package cli

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"t2l/internal/ui/display"
)

const readSample = `From - Mon Mar  3 12:00:00 2025
From: Nora Pellam <Nora@quill.example>
To: tomas@halden.example
Subject: Pump delivery
Date: Mon, 3 Mar 2025 12:00:00 +0100
Message-ID: <1@quill.example>

When does the pump come?

From - Thu Apr 10 12:00:00 2025
From: tomas@halden.example
Subject: Re: Pump delivery
Date: Thu, 10 Apr 2025 12:00:00 +0000
Message-ID: <2@halden.example>
In-Reply-To: <1@quill.example>

On Friday.

> When does the pump come?

From - Tue May  6 12:00:00 2025
From: ada@mill.example
Subject: =?utf-8?q?Pump_invoice=1B[2J?=
Date: Tue, 6 May 2025 12:00:00 +0000
Message-ID: <3@mill.example>

Paid.` + "\x1b[2J\n"

func runOnReadSample(t *testing.T, wantStatus int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	system := System{Stdin: strings.NewReader(readSample), Stdout: &out, Stderr: &log, Getenv: func(string) string { return "" }}
	if status := Run(t.Context(), args, system); status != wantStatus {
		t.Fatalf("%q: exit %d, want %d\n%s", args, status, wantStatus, &log)
	}
	return out.String(), strings.Join(strings.Fields(log.String()), " ")
}

func TestReadListsThreads(t *testing.T) {
	const want = `Pump delivery
  2 messages, 3 Mar 2025 to 10 Apr 2025, from nora@quill.example, tomas@halden.…
  id 1@quill.example
`
	if out, _ := runOnReadSample(t, exitDone, "read", "-"); !strings.HasPrefix(out, want) || !strings.Contains(out, "2 threads. Add --thread") {
		t.Errorf("got\n%s", out)
	}
}

func TestReadShowsWhoWroteWhat(t *testing.T) {
	const want = `Pump delivery
2 messages, id 1@quill.example

Nora Pellam <nora@quill.example>, 3 Mar 2025 12:00
  When does the pump come?

tomas@halden.example, 10 Apr 2025 12:00
  On Friday.
`
	for _, flag := range []string{"--thread=2@halden.example", "--thread=delivery", "--from=pellam", "--until=2025-03-03", "--until=2025-04"} {
		if out, _ := runOnReadSample(t, exitDone, "read", "-", flag); out != want {
			t.Errorf("%s gave\n%s", flag, out)
		}
	}
}

// Guarantee 13: mail cannot command the terminal.
func TestReadPrintsNoControls(t *testing.T) {
	for _, flag := range []string{"--since=2025", "--since=2025-05", "--json"} {
		if out, _ := runOnReadSample(t, exitDone, "read", "-", flag); !strings.Contains(out, "Pump invoice") || strings.Contains(out, "\x1b") {
			t.Errorf("%s gave %q", flag, out)
		}
	}
}

func TestReadAsJSON(t *testing.T) {
	const want = `{"thread":"1@quill.example","subject":"Pump delivery","warnings":[],"messages":[` +
		`{"message_id":"1@quill.example","from":"nora@quill.example","date":"2025-03-03T12:00:00+01:00","own_text":"When does the pump come?"},` +
		`{"message_id":"2@halden.example","from":"tomas@halden.example","date":"2025-04-10T12:00:00Z","own_text":"On Friday."}]}`
	out, _ := runOnReadSample(t, exitDone, "read", "--json", "-")
	if first, second, _ := strings.Cut(out, "\n"); first != want || !json.Valid([]byte(second)) {
		t.Errorf("got\n%s", out)
	}
}

func TestChoosingThreadsFailsClearly(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"read", exitUsage, "name the mail"},
		{"read - --since 3/4/2025", exitUsage, "year first"},
		{"read - --since 2025-05 --until 2025-04", exitUsage, "swap them"},
		{"read - --thread valve", exitFailed, `no thread matches --thread "valve"`},
		{"letter - --thread pump --me nora@quill.example -o " + t.TempDir() + "/letter.docx", exitFailed, "id 3@mill.example t2l: found 2 threads"},
	} {
		if out, log := runOnReadSample(t, c.status, strings.Fields(c.args)...); out != "" || !strings.Contains(log, c.want) {
			t.Errorf("%s printed %q and %q", c.args, out, log)
		}
	}
}

func TestProgressShowsOnlyOnATerminal(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		var log strings.Builder
		a := &app{System: System{Stderr: &log}, log: &display.Printer{Terminal: terminal}}
		m := newMeter(a, "Reading mail")
		m.due = time.Time{}
		m.show(1, 4)
		m.clear()
		if strings.Contains(log.String(), "Reading mail: 25%") != terminal || strings.HasSuffix(log.String(), " \r") != terminal {
			t.Errorf("terminal %v: got %q", terminal, &log)
		}
	}
}
