//go:build unix

package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"syscall"
	"testing"
	"time"

	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/settings"
	"t2l/internal/store"
	"t2l/internal/testkit"
	"t2l/internal/ui/cli"
	"t2l/mailbox"
)

var shrink = flag.Int("shrink", 1, "divide every size by this, for a quick look")

// A job is given an mbox, and returns the work to measure.
type job func(t testing.TB, source string) func()

var jobs = []struct {
	name    string
	prepare job
}{
	{"read", command("read", "--json")},
	{"extract", command("extract")},
	{"docx", letter(".docx")},
	{"pdf", letter(".pdf")},
	{"html", letter(".html")},
	{"md", letter(".md")},
	{"check", check},
	{"ask", command("ask", "When will Tomas deliver the valves?")},
	{"list", command("list", "--limit", "0")},
	{"decision", decision},
	{"chase", paper("chase")},
	{"chronology", paper("chronology")},
}

// BenchmarkGrowth reports the CPU seconds that a job takes on large mail, and how many times that is its cost on a tenth.
// The jobs run in this process, so that no start-up cost flatters the ratio.
func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes {
		for _, j := range jobs {
			b.Run(s.name+"/"+j.name, func(b *testing.B) {
				n := s.large / *shrink
				small, large := j.prepare(b, save(b, s, n/10)), j.prepare(b, save(b, s, n))
				small() // loads the engine and the fonts
				var tenths, wholes time.Duration
				for b.Loop() {
					// The small runs stand on both sides of the large one, to share whatever else the machine is doing.
					tenths += processorTime(b, "small", small, 5)
					wholes += processorTime(b, "large", large, 1)
					tenths += processorTime(b, "small", small, 5)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(wholes.Seconds()/float64(b.N), "cpu-s")
				b.ReportMetric(10*wholes.Seconds()/tenths.Seconds(), "times")
			})
		}
	}
}

// A job that failed or refused would measure nothing.
func TestEveryJobSucceedsOnEveryShape(t *testing.T) {
	for _, s := range shapes {
		for _, j := range jobs {
			t.Run(s.name+"/"+j.name, func(t *testing.T) { j.prepare(t, save(t, s, 10))() })
		}
	}
}

// processorTime labels the work, so that pprof -tagfocus can tell the sizes apart.
func processorTime(b *testing.B, size string, work func(), times int) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		testkit.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	before := used()
	for range times {
		pprof.Do(b.Context(), pprof.Labels("size", size), func(context.Context) { work() })
	}
	return used() - before
}

func save(t testing.TB, s shape, n int) string {
	source := filepath.Join(t.TempDir(), "mail.mbox")
	testkit.Must(t, os.WriteFile(source, s.mbox(n), 0o600))
	return source
}

func command(args ...string) job {
	return func(t testing.TB, source string) func() {
		return func() {
			// A new home each time, so that nothing is answered from stored findings.
			env := map[string]string{"HOME": t.TempDir(), "T2L_ME": me}
			var complaint bytes.Buffer
			system := cli.System{Stdout: io.Discard, Stderr: &complaint, Getenv: func(name string) string { return env[name] }}
			if cli.Run(t.Context(), append(args[:len(args):len(args)], source), system) != 0 {
				t.Fatalf("t2l %s failed: %.2000s", args[0], &complaint)
			}
		}
	}
}

func letter(extension string) job {
	return func(t testing.TB, source string) func() {
		return command("letter", "--thread", firstThread, "--trust-history", "-o", source+extension, "--eml", source+".eml")(t, source)
	}
}

// paper is dated after every promise has fallen due.
func paper(name string) job {
	return func(t testing.TB, source string) func() {
		return command(name, "--party", "haldenworks.example", "--date", "2027-01-04", "--trust-history", "-o", source+".docx")(t, source)
	}
}

func check(t testing.TB, source string) func() {
	letter(".docx")(t, source)()
	return command("check", source+".docx")(t, source)
}

// decision heads a row in an open review, differently each time, so that no earlier result can serve.
func decision(t testing.TB, source string) func() {
	archive, err := mailbox.Open(t.Context(), []string{source}, mailbox.Options{})
	testkit.Must(t, err)
	db, err := store.Open(t.Context(), source+".db")
	testkit.Must(t, err)
	t.Cleanup(func() { _, _ = archive.Close(), db.Close() })
	p, err := pipeline.New(settings.Settings{Me: []string{me}}, pipeline.Hooks{})
	testkit.Must(t, err)
	reviews := review.New(db, p, review.Sources{Archive: archive})
	view, err := reviews.Open(t.Context(), firstThread)
	testkit.Must(t, err)
	action := review.Action{Kind: review.Label, Row: view.Rows[len(view.Rows)-1].ID}
	return func() {
		action.Value = fmt.Sprint("Heading ", len(view.Log))
		view, err = reviews.Decide(t.Context(), view.By(me), action)
		testkit.Must(t, err)
	}
}
