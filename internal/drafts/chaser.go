package drafts

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"t2l/internal/pipeline/compose"
	"t2l/letter"
	"t2l/verify"
)

// ChasersTo is where the chasers to a party are filed. A chaser belongs to no one thread,
// so a party has one at most, and it takes no letter's place.
func ChasersTo(partyKey string) Thread { return Thread{Digest(string(Chaser), partyKey)} }

// ChaserLabel describes a chaser. It covers each item as it is told, and each missed day once more.
func ChaserLabel(d *compose.Draft) Label {
	l := Label{Kind: Chaser, Party: PartyOf(d.Brief)}
	l.Parent, _ = d.Brief.InReplyTo()
	for _, c := range d.Chased {
		l.Covers = append(l.Covers, Digest(contentOf(c.Term)))
		if c.DaysLate > 0 {
			l.Covers = append(l.Covers, MissedDay(c))
		}
	}
	// A chaser counts days, so that tomorrow's is another.
	layout := d.Request
	layout.Decisions, layout.Date, layout.File = verify.Decisions{}, time.Time{}, filepath.Ext(layout.File)
	to, cc := d.Brief.Recipients()
	l.Key = Digest(strings.Join(l.Covers, " "), d.CoveringNote(), contentOf([]any{to, cc, layout, d.Pipeline.Settings.Letter}))
	return l
}

// MissedDay names an overdue item by its first words and its day, which no later complaint or excuse changes.
func MissedDay(c letter.Chased) string {
	first := c.Steps[max(0, slices.IndexFunc(c.Steps, func(s verify.Step) bool { return s.Row != "" }))]
	return fmt.Sprint(first.Row, "@", c.Due)
}

// HasChased reports whether a party has a chaser that may still be in Drafts. It does not ask the server.
func (l *Ledger) HasChased(ctx context.Context, partyKey string) (bool, error) {
	entries, err := l.entriesOf(ctx, ChasersTo(partyKey))
	return len(entries.In(Placed, Taken)) > 0, err
}
