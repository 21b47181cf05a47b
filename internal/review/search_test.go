package review_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"t2l/extract"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/ask"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
	"t2l/internal/store/storetest"
	"t2l/internal/testkit"
	"t2l/mailbox"
	"t2l/mailbox/thread"
)

// suppliers returns threads from 200 firms. Only the first has an attachment, and a Müller.
func suppliers(threads int) []byte {
	invitation := "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Survey\nDESCRIPTION:The scaffolding licence costs £340 a month.\nEND:VEVENT\nEND:VCALENDAR\n"
	var mbox bytes.Buffer
	for i := range threads {
		body := fmt.Sprintf("\n\nHello,\n\nThe workshop has your drawings. We will deliver the valves for lot %d by 20 March.\n", 1000+i)
		if i == 0 {
			body = "\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHerr Müller will call.\n--b\nContent-Type: application/ics; name=survey.ics\n" +
				"Content-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(invitation)) + "\n--b--\n"
		}
		fmt.Fprintf(&mbox, "From x Mon Mar  2 09:00:00 2026\nFrom: ian@firm%d.example\nTo: ann@hart.example\nDate: 2 Mar 2026 %02d:%02d +0000\nSubject: Job %d\nMessage-ID: <hiddenid%[4]d@mail.example>%s\n",
			i%200, i/60%24, i%60, i, body)
	}
	return mbox.Bytes()
}

// watchedArchive counts the threads that are decoded, and the attachments that are opened.
type watchedArchive struct {
	*mailbox.Archive
	decoded, opened atomic.Int64
}

type watchedFile struct {
	thread.Content
	opened *atomic.Int64
}

func (f watchedFile) Text() thread.Text {
	f.opened.Add(1)
	return f.Content.Text()
}

func (a *watchedArchive) Thread(id string) (*thread.Thread, error) {
	a.decoded.Add(1)
	t, err := a.Archive.Thread(id)
	if err == nil {
		for i, file := range t.Messages[0].Attachments {
			t.Messages[0].Attachments[i].Content = watchedFile{file.Content, &a.opened}
		}
	}
	return t, err
}

func searchable(t testing.TB, db *store.DB, path string, stdin []byte) (*review.Reviews, *watchedArchive) {
	archive, err := mailbox.Open(t.Context(), []string{path}, mailbox.Options{Stdin: bytes.NewReader(stdin)})
	testkit.Must(t, err)
	t.Cleanup(func() { _ = archive.Close() })
	watched := &watchedArchive{Archive: archive}
	return review.New(db, &pipeline.Pipeline{Engine: extract.NewBuiltin()}, review.Sources{Archive: watched}), watched
}

func answerTo(t testing.TB, reviews *review.Reviews, question string) (answer ask.Answer, read, more int) {
	q := ask.Parse(question)
	mail, more, _, err := reviews.Concerning(t.Context(), q, review.Scope{Strict: true})
	testkit.Must(t, err)
	return ask.Keywords(q, mail), len(mail), more
}

func testSearch(t *testing.T, db *store.DB) {
	reviews, _ := searchable(t, db, "-", suppliers(25))
	answer, read, _ := answerTo(t, reviews, "How much is the scaffolding licence?")
	if text := fmt.Sprint(answer.Rows, answer.Passages); read != 1 || !strings.Contains(text, "£340") || !strings.Contains(text, "survey.ics") {
		t.Errorf("read %d threads, for %+v", read, answer)
	}
	if _, read, more := answerTo(t, reviews, "When will the valves be delivered?"); read != ask.MostRead || more != 24-ask.MostRead {
		t.Errorf("read %d threads, and left %d", read, more)
	}
	for typed, want := range map[string]int{"muller": 1, "MÜLL scaffold": 1, "valve": 24, "job 1003": 1, "hiddenid3": 0, `"'|* OR`: 0} {
		listing, err := reviews.List(t.Context(), review.Query{Words: typed, InText: true})
		if err != nil || listing.Total != want {
			t.Errorf("%s finds %d, want %d: %v", typed, listing.Total, want, err)
		}
	}
}

func TestSearchWithoutAState(t *testing.T) { testSearch(t, nil) }

func TestSearchIndexesOnlyWhatHasChanged(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db *store.DB) {
		testSearch(t, db)
		reviews, archive := searchable(t, db, "-", bytes.Replace(suppliers(25), []byte("Herr Müller"), []byte("Frau Schneider"), 1))
		for typed, want := range map[string]int{"schneider": 1, "muller": 0} {
			listing, err := reviews.List(t.Context(), review.Query{Words: typed, InText: true})
			if err != nil || listing.Total != want || archive.decoded.Load() != 1 {
				t.Errorf("%s finds %d, after decoding %d: %v", typed, listing.Total, archive.decoded.Load(), err)
			}
		}
	})
}

func TestAListOpensNoAttachment(t *testing.T) {
	reviews, archive := searchable(t, storetest.Open(t, t.TempDir()), "-", suppliers(2))
	testkit.Must(t, reviews.Survey(t.Context(), 10))
	_, _, err := reviews.Commitments(t.Context(), commitments.Query{}, review.Scope{})
	if err != nil || archive.opened.Load() != 0 {
		t.Errorf("opened %d: %v", archive.opened.Load(), err)
	}
	if _, err := reviews.Open(t.Context(), "hiddenid0@mail.example"); err != nil || archive.opened.Load() == 0 {
		t.Errorf("its review opened none: %v", err)
	}
}

// BenchmarkAsk10000Threads times all that the command does once the mail is indexed, opening the mbox included.
func BenchmarkAsk10000Threads(b *testing.B) {
	path, db := filepath.Join(b.TempDir(), "mail.mbox"), storetest.Open(b, b.TempDir())
	testkit.Must(b, os.WriteFile(path, suppliers(10_000), 0o600))
	for _, c := range [][2]string{{"one thread fits", "When will the valves for lot 4711 be delivered?"}, {"all fit", "When will the valves be delivered?"}} {
		b.Run(c[0], func(b *testing.B) {
			once := func() {
				reviews, _ := searchable(b, db, path, nil)
				if answer, _, _ := answerTo(b, reviews, c[1]); !answer.Found {
					b.Fatal(answer)
				}
			}
			once()
			for b.Loop() {
				once()
			}
		})
	}
}
