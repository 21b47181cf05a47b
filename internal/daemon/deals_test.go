package daemon_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"t2l/internal/daemon/watchtest"
	"t2l/internal/testkit/imaptest"
)

var deals = flag.String("deals", "testdata/deals", `a folder of NAME.mbox, each with a NAME.json that gives "me" and "draft"`)

var fromLine = regexp.MustCompile(`(?m)^From \S+ \w{3} \w{3} .*\n`)

// TestDeals gives each thread to the daemon, and compares whether it drafts with the case's label. With -v it prints the score.
func TestDeals(t *testing.T) {
	skipIfShort(t)
	paths, _ := filepath.Glob(filepath.Join(*deals, "*.json"))
	var labelled, agreed atomic.Int32
	t.Cleanup(func() {
		t.Logf("the daemon agrees with %d of %d cases", agreed.Load(), labelled.Load())
		if labelled.Load() == 0 {
			t.Errorf("no case in %s says whether it earns a draft", *deals)
		}
	})
	for _, path := range paths {
		var c struct {
			Me    string
			Draft *bool
		}
		label, unread := os.ReadFile(path)
		mbox, err := os.ReadFile(strings.TrimSuffix(path, "json") + "mbox")
		if unread != nil || err != nil || json.Unmarshal(label, &c) != nil {
			t.Fatalf("cannot read %s, or its mail", path)
		}
		if c.Draft == nil {
			continue
		}
		labelled.Add(1)
		t.Run(strings.TrimSuffix(filepath.Base(path), ".json"), func(t *testing.T) {
			t.Parallel()
			box := watchtest.New(t, imaptest.Memory(t), c.Me)
			mine := regexp.MustCompile(`(?mi)\A(.+\n)*From:.*` + regexp.QuoteMeta(c.Me))
			for _, raw := range fromLine.Split(strings.ReplaceAll(string(mbox), "\r", ""), -1)[1:] {
				folder := "INBOX"
				if mine.MatchString(raw) {
					folder = "Sent"
				}
				box.Deliver(folder, strings.ReplaceAll(raw, "\n", "\r\n"))
			}
			box.Once("--since", "1d")
			if drafted := len(box.Messages("Drafts")) > 0; drafted != *c.Draft {
				_, why, _ := strings.Cut(box.Run(0, "status", "--threads"), "No jobs are left.")
				t.Fatalf("drafted is %v, want %v:%s", drafted, *c.Draft, why)
			}
			agreed.Add(1)
		})
	}
}
