package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/review/commitments"
	"t2l/internal/store"
	"t2l/internal/ui/display"
	"t2l/mailbox"
	"t2l/mailbox/thread"
)

// followFlags are shared by the commands that work across threads: those of the sources, or else the daemon's.
type followFlags struct {
	source sourceFlags
	engine candidateFlags
	stored storedFlags
}

func (f *followFlags) register(cmd *cobra.Command) {
	f.source.register(cmd)
	f.engine.register(cmd)
	f.stored.register(cmd)
}

// pipeline refuses a flag that would be ignored for want of a source. The flags in spared need none.
func (f *followFlags) pipeline(cmd *cobra.Command, a *app, sources []string, spared ...string) (*pipeline.Pipeline, error) {
	for _, flag := range []string{"thread", "from", "since", "until", "account", "candidates", "no-review"} {
		if len(sources) == 0 && cmd.Flags().Changed(flag) && !slices.Contains(spared, flag) {
			return nil, usagef("--%s applies only to a SOURCE; name the mail to read, or leave it out", flag)
		}
	}
	p, err := f.engine.pipeline(a)
	if err != nil {
		return nil, err
	}
	return p, f.source.adoptMe(a, sources, &p.Settings)
}

// follow passes each thread of the sources to each, with its stored decisions applied. If wanted is
// not nil, it spares the engine the threads that it refuses.
func (f *followFlags) follow(ctx context.Context, a *app, p *pipeline.Pipeline, sources []string, wanted func(*thread.Thread) bool, each func(commitments.Thread)) error {
	archive, err := f.source.open(ctx, a, sources)
	if err != nil {
		return err
	}
	defer archive.Close() //nolint:errcheck // only read from
	return f.followArchive(ctx, a, p, archive, wanted, each)
}

func (f *followFlags) followArchive(ctx context.Context, a *app, p *pipeline.Pipeline, archive *mailbox.Archive, wanted func(*thread.Thread) bool, each func(commitments.Thread)) error {
	if err := f.stored.open(ctx, p); err != nil {
		return err
	}
	defer f.stored.close()
	if given, ok := p.Engine.(*pipeline.Given); ok {
		given.Several = archive.Len() > 1
	}
	meter := newMeter(a, "Finding commitments")
	var read, incomplete, unsettled int
	threads := func(yield func(*thread.Thread, error) bool) {
		for t, err := range archive.Threads(ctx) {
			read++
			meter.show(int64(read), int64(archive.Len()))
			if (err != nil || wanted == nil || wanted(t)) && !yield(t, err) {
				return
			}
		}
	}
	defer func() {
		meter.clear()
		warnOfGaps(a, incomplete, unsettled)
	}()
	for found, err := range p.ExamineAll(ctx, threads) {
		if err != nil {
			return err
		}
		t := commitments.Thread{Mail: found.Thread, Rows: found.Report.Rows(), Me: p.Settings.Me, Unsettled: len(found.Report.Problems()) > 0}
		if f.stored.db != nil {
			if t, err = review.Follow(ctx, f.stored.db, p, found); err != nil {
				return withoutReview(err)
			}
		}
		if !found.Report.Complete() {
			incomplete++
		}
		if t.Unsettled {
			unsettled++
		}
		each(t)
	}
	return nil
}

func warnOfGaps(a *app, incomplete, unsettled int) {
	if incomplete > 0 {
		a.warn("In " + display.Count(incomplete, "thread") + ", some mail could not be read or judged, so commitments may be missing. 't2l extract' says which.")
	}
	if unsettled > 0 {
		a.warn("In " + display.Count(unsettled, "thread") + ", a commitment was changed and its replacement was not found. 't2l extract' shows it.")
	}
}

// openWatched opens what the daemon has stored, and brings its list up to date.
func openWatched(ctx context.Context, a *app, p *pipeline.Pipeline) (*store.DB, error) {
	nothingStored := errors.New("no mail is stored, because 't2l watch' has not yet found a thread with commitments; name the mail to read: an mbox, .eml or .msg file, a folder, or - for standard input")
	db, err := store.OpenExisting(ctx, p.Settings.State)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nothingStored
	} else if err != nil {
		return nil, err
	}
	var watched bool
	err = db.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM threads) OR EXISTS (SELECT 1 FROM watched_accounts)`).Scan(&watched)
	if err == nil && !watched {
		err = nothingStored
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if err := review.Relist(ctx, db); err != nil {
		a.warn(fmt.Sprintf("%v. Rows may be missing or out of date.", err))
	}
	return db, nil
}

func isMissingFile(err error) bool { return errors.Is(err, fs.ErrNotExist) }
