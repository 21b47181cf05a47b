package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/review/commitments"
	"t2l/internal/review/reviewtest"
	"t2l/internal/store"
	"t2l/internal/store/storetest"
	"t2l/mailbox"
)

// pumpsIn returns the arguments that give a command reviewtest's thread: in a file, or as the daemon stores it.
func pumpsIn(t *testing.T, state string, stored bool) []string {
	t.Helper()
	if !stored {
		source, candidates := reviewtest.Files(t, reviewtest.Pumps(), reviewtest.Claims())
		return []string{source, "--candidates", candidates}
	}
	threads, err := mailbox.Parse(reviewtest.Mbox("Pump order", reviewtest.Pumps()))
	if err == nil {
		examined := &store.Examined{Me: []string{reviewtest.Me}, Thread: threads[0], Result: extract.Result{Engine: "built-in", Candidates: reviewtest.Claims()}}
		err = storetest.Open(t, state).Tx(t.Context(), func(tx *store.Tx) error { return tx.SaveThread(t.Context(), examined) })
	}
	if err != nil {
		t.Fatal(err)
	}
	return nil
}

func listed(t *testing.T, state string, args ...string) (quotes []string, rows []commitments.Commitment) {
	t.Helper()
	status, stdout, stderr := runInState(t, state, append([]string{"list", "--json"}, args...)...)
	if status != 0 {
		t.Fatalf("exit %d: %s", status, stderr)
	}
	for line := range strings.Lines(stdout) {
		var row commitments.Commitment
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		quotes, rows = append(quotes, row.Quote), append(rows, row)
	}
	return quotes, rows
}

func TestListAndDone(t *testing.T) {
	for name, stored := range map[string]bool{"from a file": false, "from the daemon": true} {
		t.Run(name, func(t *testing.T) {
			state, payment := t.TempDir(), reviewtest.RowID(t, reviewtest.Payment)
			mail := pumpsIn(t, state, stored)
			expect := func(flags string, want ...string) []commitments.Commitment {
				t.Helper()
				got, rows := listed(t, state, append(strings.Fields(flags), mail...)...)
				if !slices.Equal(got, want) {
					t.Fatalf("list %s: got %q, want %q", flags, got, want)
				}
				return rows
			}
			done := func(want int, args ...string) {
				t.Helper()
				if status, _, stderr := runInState(t, state, slices.Concat([]string{"done"}, args, mail)...); status != want {
					t.Fatalf("done %s: exit %d: %s", args, status, stderr)
				}
			}
			letterHasDeposit := func() bool {
				_, stdout, _ := runInState(t, state, slices.Concat([]string{"letter", "-o", filepath.Join(t.TempDir(), "letter.md")}, pumpsIn(t, "", false))...)
				return strings.Contains(stdout, "deposit") || !strings.Contains(stdout, "pumps")
			}
			expect("--mine", reviewtest.Payment)
			expect("--overdue --today 2026-03-07", reviewtest.Payment)
			if moved := expect("--theirs", reviewtest.Moved)[0]; moved.OwedTo[0].Address != reviewtest.Me || !slices.Equal(moved.WasDue, []string{"2026-03-10"}) {
				t.Errorf("got %+v", moved)
			}

			done(1, payment, reviewtest.RowID(t, reviewtest.Hedge))
			expect("", reviewtest.Payment, reviewtest.Moved)
			done(0, payment, "--by", "Ann")
			expect("", reviewtest.Moved)
			if mark := expect("--done", reviewtest.Payment)[0].Done; mark.By != "Ann" || mark.At.IsZero() || letterHasDeposit() {
				t.Errorf("the mark is %+v, or the row is still in the letter", mark)
			}
			done(0, payment, "--undo")
			expect("", reviewtest.Payment, reviewtest.Moved)
			if !letterHasDeposit() {
				t.Error("the row is not back in the letter")
			}
		})
	}
}

func TestListChoosesItsFormat(t *testing.T) {
	state, folder := filepath.Join(t.TempDir(), "state"), t.TempDir()
	mail := pumpsIn(t, state, false)
	for flags, start := range map[string]string{
		"--today 2026-03-01": "Due Fri 6 Mar 2026\n  Ann Reed (harbour.example) owes Ben Calder", "--csv": "id,due,", "--format ICS": "BEGIN:VCALENDAR\r\n",
		"-o a.csv": commitments.ByteOrderMark + "id,due,", "-o a.ics": "BEGIN:VCALENDAR", "-o a.json": `{"id"`, "-o a.txt --csv": commitments.ByteOrderMark,
	} {
		args := strings.Fields(flags)
		if args[0] == "-o" {
			args[1] = filepath.Join(folder, args[1])
		}
		_, got, stderr := runInState(t, state, slices.Concat([]string{"list"}, args, mail)...)
		if args[0] == "-o" {
			written, _ := os.ReadFile(args[1])
			got = string(written)
		}
		if !strings.HasPrefix(got, start) {
			t.Errorf("%s: got %q%s", flags, got, stderr)
		}
	}
	for _, flags := range [][]string{{"--csv", "--ics"}, {"--format", "xml"}, {"-o", "a.txt"}, {"-o", "a.csv", "--json"}, {"--csv", "-o", mail[0]}, {"--mine", "--theirs"}} {
		if status, _, _ := runInState(t, state, slices.Concat([]string{"list"}, flags, mail)...); status != 2 {
			t.Errorf("%s: exit %d", flags, status)
		}
	}
	if status, _, stderr := runInState(t, state, "list"); status != 1 || !strings.Contains(stderr, "no mail is stored") {
		t.Errorf("with nothing stored: exit %d: %s", status, stderr)
	}
	if _, err := os.Stat(state); err == nil {
		t.Error("a list made a state")
	}
}

func TestParallelDoneCommandsAllSucceed(t *testing.T) {
	const commands = 12
	var claims []candidate.Candidate
	var body string
	for _, thing := range strings.Fields("pumps seals valves hoses gauges filters motors belts flanges manuals drawings samples") {
		quote := "We will ship the " + thing + " on 10 March."
		claims, body = append(claims, candidate.Candidate{ID: thing, MessageID: reviewtest.MessageID(0), Status: candidate.Firm, Quote: quote}), body+quote+"\n\n"
	}
	source, candidates := reviewtest.Files(t, []reviewtest.Message{{From: reviewtest.Them, Body: body}}, claims)
	state := filepath.Join(t.TempDir(), "state")
	_, rows := listed(t, state, source, "--candidates", candidates)
	var running sync.WaitGroup
	for _, row := range rows {
		running.Go(func() {
			if status, _, stderr := runInState(t, state, "done", row.ID, source, "--candidates", candidates); status != 0 {
				t.Errorf("exit %d: %s", status, stderr)
			}
		})
	}
	running.Wait()
	if _, done := listed(t, state, source, "--candidates", candidates, "--done"); len(done) != commands {
		t.Errorf("%d of %d rows are done", len(done), commands)
	}
}
