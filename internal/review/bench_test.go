package review_test

import (
	"bytes"
	"fmt"
	"testing"

	"t2l/extract"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/letters"
	rt "t2l/internal/review/reviewtest"
	"t2l/internal/settings"
	"t2l/internal/store/storetest"
	"t2l/mailbox"
)

func benchmarkReviews(b *testing.B, mbox []byte) *review.Reviews {
	archive, err := mailbox.Open(b.Context(), []string{"-"}, mailbox.Options{Stdin: bytes.NewReader(mbox)})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = archive.Close() })
	p := &pipeline.Pipeline{Settings: settings.Settings{Me: []string{rt.Me}}, Engine: extract.NewBuiltin()}
	return review.New(storetest.Open(b, b.TempDir()), p, review.Sources{Archive: archive})
}

func BenchmarkDecideAndPreviewIn500Messages(b *testing.B) {
	var messages []rt.Message
	for i := range 500 {
		body := []string{"Could you confirm the seals for lot %d?", "We will send the drawings for lot %d by 20 March.", "Lot %d looks good to me."}[i%3]
		messages = append(messages, rt.Message{From: []string{rt.Me, rt.Them}[i%2], Body: "Hello,\n\n" + fmt.Sprintf(body, i)})
	}
	reviews := benchmarkReviews(b, rt.Mbox("The long job", messages))
	view, err := reviews.Open(b.Context(), rt.MessageID(0))
	for i := 0; b.Loop(); i++ {
		if err == nil {
			view, err = reviews.Decide(b.Context(), view.By("Ann"), review.Action{Kind: review.Untick, Row: view.Rows[i%len(view.Rows)].ID})
		}
		if err != nil {
			b.Fatal(err)
		}
		letters.NewPreview(b.Context(), view, review.Form{})
	}
}

func BenchmarkSearch10000Threads(b *testing.B) {
	var mbox []byte
	for i := range 10000 {
		mbox = append(mbox, otherThread(fmt.Sprint("order", i), rt.Pumps()[:2])...)
	}
	reviews := benchmarkReviews(b, mbox)
	for b.Loop() {
		if listing, err := reviews.List(b.Context(), review.Query{Words: "order", Limit: 100}); err != nil || listing.Total != 10000 {
			b.Fatal(listing.Total, err)
		}
	}
}
