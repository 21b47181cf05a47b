package cli_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"t2l/candidate"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
	"t2l/internal/store/storetest"
	"t2l/internal/ui/cli"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// BenchmarkList times the whole command, from opening the state to the last byte, on 100,000 stored rows.
func BenchmarkList(b *testing.B) {
	const threads, rowsInEach = 20_000, 5
	state := b.TempDir()
	storeInvented(b, storetest.Open(b, state), threads, rowsInEach)
	system := cli.System{Stdout: io.Discard, Stderr: io.Discard, Getenv: func(name string) string { return map[string]string{"T2L_STATE": state}[name] }}
	for _, flags := range []string{
		"", "--mine", "--theirs --overdue --today 2026-07-01", "--party firm77", "--search pumps", "--search will", "--search 31415", "--search absent",
		"--json --party firm77", "--json", "--csv", "--ics",
	} {
		b.Run("list "+flags, func(b *testing.B) {
			for b.Loop() {
				if status := cli.Run(b.Context(), strings.Fields("list "+flags), system); status != 0 {
					b.Fatalf("exit %d", status)
				}
			}
		})
	}
}

func storeInvented(b *testing.B, db *store.DB, threads, rowsInEach int) {
	ctx, random, me := b.Context(), rand.New(rand.NewPCG(1, 2)), thread.Address{Name: "Ann Reed", Email: "ann@harbour.example"}
	things := strings.Fields("pumps drawings castings invoices samples labels certificates pallets")
	err := db.Tx(ctx, func(tx *store.Tx) error {
		for i := range threads {
			other := thread.Address{Name: "Ben Marsh", Email: fmt.Sprintf("ben@firm%d.example", i%500)}
			id, date := fmt.Sprintf("%016x.%d@mail.harbour.example", random.Uint64(), i), time.Date(2026, 1, 1+i%360, 9, 0, 0, 0, time.UTC)
			mail := &thread.Thread{ID: id, Subject: fmt.Sprintf("Purchase order %d and its delivery", i), Messages: []thread.Message{
				{ID: id, From: me, To: []thread.Address{other}, Date: date}, {ID: "re." + id, From: other, To: []thread.Address{me}, Date: date},
			}}
			if err := tx.SaveThread(ctx, &store.Examined{Me: []string{me.Email}, Thread: mail}); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = commitments.Refresh(ctx, db, func(_ context.Context, _ store.Querier, e *store.Examined) (commitments.Thread, error) {
			t := commitments.Thread{Mail: e.Thread, Me: e.Me}
			for i := range rowsInEach {
				m := e.Thread.Messages[i%2]
				due := m.Date.AddDate(0, 0, random.IntN(60))
				t.Rows = append(t.Rows, verify.Row{
					ID: fmt.Sprintf("%08x", random.Uint32()), Status: candidate.Firm, Ticked: true, MessageID: m.ID, Place: verify.Place{Turn: i % 2},
					From: m.From.Email, FromName: m.From.Name, Written: m.Date, Due: due.Format(time.DateOnly),
					Quote: fmt.Sprintf("We will send the %s for lot %d to your depot by %s.", things[random.IntN(len(things))], random.IntN(100_000), due.Format("2 January")),
				})
				t.Terms = append(t.Terms, verify.Term{ID: t.Rows[i].ID, Due: t.Rows[i].Due})
			}
			return t, nil
		})
	}
	if err != nil {
		b.Fatal(err)
	}
	if all, err := commitments.Stored(ctx, db, commitments.Query{Limit: 1}); err != nil || all.Total != threads*rowsInEach {
		b.Fatalf("%d rows are stored: %v", all.Total, err)
	}
}
