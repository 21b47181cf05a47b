//go:build linux

// Package daemon measures the real t2l watch against Dovecot and PostgreSQL, and checks what it leaves behind.
//
//	go test ./bench/daemon -bench . -benchtime 1x
package daemon

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2/imapclient"

	"t2l/internal/daemon/watchtest"
	"t2l/internal/store/storetest"
	"t2l/internal/testkit/imaptest"
)

const (
	me       = "tom@northwind.example"
	uncapped = "[watch]\ndrafts_per_hour = 100000\n"
	pumps    = "We will ship the pumps on 20 March."
	payment  = "I will pay the deposit of £4,000 on 9 March."
)

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func awaitLog(b *testing.B, p *watchtest.Process, phrase string, times int) {
	b.Helper()
	watchtest.Eventually(b, "the log has "+phrase, func() bool { return strings.Count(p.Log.String(), phrase) >= times })
}

func watch(b *testing.B, box *watchtest.Mailbox, program string) *watchtest.Process {
	p := box.Start(program, "watch")
	awaitLog(b, p, "msg=watching", 1)
	return p
}

// stop returns the processor time that the daemon used in all.
func stop(b *testing.B, p *watchtest.Process) time.Duration {
	must(b, p.Signal(syscall.SIGTERM))
	state := p.Wait()
	if !state.Success() {
		b.Errorf("t2l watch: %v", state)
	}
	return state.UserTime() + state.SystemTime()
}

// usage returns the megabytes that a process has resident, and the processor time that it has used so far.
func usage(b *testing.B, p *watchtest.Process) (megabytes float64, cpu time.Duration) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Pid))
	must(b, err)
	field := func(n int) int { value, _ := strconv.Atoi(strings.Fields(string(data))[n-1]); return value }
	const user, system, residentPages = 14, 15, 24 // proc_pid_stat(5)
	return float64(field(residentPages)*os.Getpagesize()) / 1e6, time.Duration(field(user)+field(system)) * 10 * time.Millisecond
}

// mappedFiles returns the resident megabytes that are pages of files, chiefly of the program itself.
func mappedFiles(b *testing.B, p *watchtest.Process) float64 {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.Pid))
	must(b, err)
	pages, err := strconv.Atoi(strings.Fields(string(data))[2])
	must(b, err)
	return float64(pages*os.Getpagesize()) / 1e6
}

// latencies delivers threads one by one, and times each until the server has accepted its draft.
func latencies(b *testing.B, box *watchtest.Mailbox, p *watchtest.Process, threads int) (took []time.Duration) {
	for i := range threads {
		time.Sleep(300 * time.Millisecond)
		box.Thread(fmt.Sprint("Pumps ", 1000+i)).Receive(pumps)
		began := time.Now()
		awaitLog(b, p, "msg=drafted", i+1)
		took = append(took, time.Since(began))
	}
	box.Want("Drafts", slices.Repeat([]string{pumps}, threads)...)
	return took
}

func BenchmarkLatency(b *testing.B) {
	box := watchtest.New(b, imaptest.Dovecot(b), me)
	took := latencies(b, box, watch(b, box, watchtest.Build(b)), 20)
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[len(took)/2].Seconds(), "median-s")
	b.ReportMetric(took[len(took)-1].Seconds(), "worst-s")
}

// converse delivers five messages to each of some threads, a round at a time. The last changes each thread's rows.
func converse(box *watchtest.Mailbox, threads []*watchtest.Thread) {
	for round, body := range []string{"When can we have the pumps?", pumps, "Thank you, that is good to know.", "You are welcome.", payment} {
		mine := round%2 == 0
		var raws []string
		for _, thread := range threads {
			raws = append(raws, thread.Write(mine, body))
		}
		box.DeliverAll(map[bool]string{true: "Sent", false: "INBOX"}[mine], raws)
	}
}

func newThreads(box *watchtest.Mailbox, n int) (threads []*watchtest.Thread) {
	for i := range n {
		threads = append(threads, box.Thread(fmt.Sprint("Order ", 1000+i)))
	}
	return threads
}

// isCurrent reports whether each thread has one draft, with both rows.
func isCurrent(box *watchtest.Mailbox, threads int) bool {
	texts, subjects := box.Texts("Drafts"), map[string]bool{}
	for _, text := range texts {
		if strings.Contains(text, pumps) && strings.Contains(text, payment) {
			subjects[regexp.MustCompile(`Re: Order \d+`).FindString(text)] = true
		}
	}
	return len(texts) == threads && len(subjects) == threads
}

func awaitNoJobs(b *testing.B, box *watchtest.Mailbox) {
	watchtest.Eventually(b, "no job is left", func() bool {
		time.Sleep(200 * time.Millisecond)
		for _, status := range box.Statuses() {
			if len(status.Jobs) > 0 {
				return false
			}
		}
		return true
	})
}

func BenchmarkThousandMessages(b *testing.B) {
	const threads = 200
	box := watchtest.New(b, imaptest.Dovecot(b), me)
	box.Configure(uncapped)
	p := watch(b, box, watchtest.Build(b))
	began := time.Now()
	converse(box, newThreads(box, threads))
	watchtest.Eventually(b, "every draft is current", func() bool { awaitNoJobs(b, box); return isCurrent(box, threads) })
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(time.Since(began).Seconds(), "wall-s")
	b.ReportMetric(stop(b, p).Seconds(), "cpu-s")
}

// largeMailbox writes a Maildir directly, and lets Dovecot index it, as it would have on delivery.
func largeMailbox(b *testing.B, messages int) *watchtest.Mailbox {
	root, err := os.MkdirTemp("", "maildir") // b.TempDir is closed to the user that Dovecot becomes.
	must(b, err)
	b.Cleanup(func() { _ = os.RemoveAll(root) })
	for _, folder := range []string{".", "cur", "new", "tmp"} {
		must(b, os.MkdirAll(filepath.Join(root, folder), 0o777))
		must(b, os.Chmod(filepath.Join(root, folder), 0o777))
	}
	for i := range messages {
		mail := imaptest.Mail{ID: fmt.Sprint("old", i, "@calder.example"), From: "ines@calder.example", To: me,
			Subject: fmt.Sprint("Invoice ", i), Body: pumps, Date: time.Date(2025, 1, 1, 0, 10*i, 0, 0, time.UTC)}
		must(b, os.WriteFile(filepath.Join(root, "cur", fmt.Sprintf("%d.M%d.bench:2,S", mail.Date.Unix(), i)), []byte(mail.String()), 0o644))
	}
	box := watchtest.New(b, imaptest.Dovecot(b, "mail_location = maildir:"+root+":LAYOUT=fs"), me)
	box.With(func(client *imapclient.Client) error { _, err := client.Select("INBOX", nil).Wait(); return err })
	return box
}

func BenchmarkLargeMailbox(b *testing.B) {
	const idle = 30 * time.Second
	box, program := largeMailbox(b, 50_000), watchtest.Build(b)
	began := time.Now()
	p := watch(b, box, program)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(time.Since(began).Seconds(), "start-s")
	_, cpu := usage(b, p)
	b.ReportMetric(cpu.Seconds(), "start-cpu-s")
	// The first search makes Dovecot read every header into its cache.
	took := latencies(b, box, p, 6)
	b.ReportMetric(took[0].Seconds(), "first-draft-s")
	b.ReportMetric(slices.Max(took[1:]).Seconds(), "later-draft-s")
	_, before := usage(b, p)
	time.Sleep(idle)
	megabytes, after := usage(b, p)
	b.ReportMetric(megabytes, "idle-MB")
	b.ReportMetric(megabytes-mappedFiles(b, p), "idle-own-MB")
	b.ReportMetric(100*(after-before).Seconds()/idle.Seconds(), "idle-cpu-%")
}

// held returns how many accounts a daemon says that it is watching.
func held(p *watchtest.Process) int {
	accounts := map[string]bool{}
	for _, line := range regexp.MustCompile(`msg=("stopped )?watching"? account=(\S+)`).FindAllStringSubmatch(p.Log.String(), -1) {
		accounts[line[2]] = true
		if line[1] != "" {
			delete(accounts, line[2])
		}
	}
	return len(accounts)
}

func BenchmarkFailover(b *testing.B) {
	const accounts, threads = 50, 4
	server, program, settings := imaptest.Dovecot(b), watchtest.Build(b), uncapped
	var boxes []*watchtest.Mailbox
	for i := range accounts {
		boxes = append(boxes, watchtest.New(b, server, fmt.Sprintf("user%d@northwind.example", i)))
		settings += fmt.Sprintf("[[account]]\nurl = %q\npassword = %q\n", boxes[i].URL(), imaptest.Password)
	}
	firm := boxes[0]
	firm.Env = map[string]string{"T2L_STATE": storetest.Postgres(b)}
	firm.Configure(settings)
	doomed, survivor := firm.Start(program, "watch"), firm.Start(program, "watch")
	watchtest.Eventually(b, "they share the accounts", func() bool { return held(doomed)+held(survivor) == accounts && min(held(doomed), held(survivor)) > 10 })

	began, takeover := time.Now(), make(chan time.Duration, 1)
	go func() {
		for strings.Count(doomed.Log.String(), "msg=drafted") < accounts*threads/8 && b.Context().Err() == nil {
			time.Sleep(time.Millisecond)
		}
		_ = doomed.Kill()
		killed := time.Now()
		for held(survivor) < accounts && b.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		takeover <- time.Since(killed)
	}()
	for _, box := range boxes {
		converse(box, newThreads(box, threads))
	}
	watchtest.Eventually(b, "every draft is current", func() bool {
		awaitNoJobs(b, firm)
		return !slices.ContainsFunc(boxes, func(box *watchtest.Mailbox) bool { return !isCurrent(box, threads) })
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(time.Since(began).Seconds(), "wall-s")
	b.ReportMetric((<-takeover).Seconds(), "takeover-s")
	megabytes, _ := usage(b, survivor)
	b.ReportMetric(megabytes, "survivor-MB")
	b.ReportMetric(stop(b, survivor).Seconds(), "survivor-cpu-s")
}
