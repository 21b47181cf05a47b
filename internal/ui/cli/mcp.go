package cli

import (
	"io"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/store"
	"t2l/internal/ui/mcp"
)

func newMCPCommand(a *app) *cobra.Command {
	var source sourceFlags
	cmd := &cobra.Command{
		Use:   "mcp [SOURCE...]",
		Short: "Offer tools to an agent, over standard input and output",
		Long: `Serves the Model Context Protocol. An agent can search and read the threads of
each SOURCE, or without one those that 't2l watch' has stored. It can list
commitments, have its own candidates verified, and propose ticks for you to
accept in 't2l review' or 't2l serve'. It cannot decide, write a letter or send.`,
		Example: `  t2l mcp archive.mbox --me you@example.com
  t2l mcp`,
		RunE: func(cmd *cobra.Command, args []string) error { return serveAgent(cmd, a, &source, args) },
	}
	source.register(cmd)
	return cmd
}

func serveAgent(cmd *cobra.Command, a *app, source *sourceFlags, args []string) error {
	ctx := cmd.Context()
	if slices.Contains(args, "-") {
		return usagef("standard input carries the protocol, so it cannot be a SOURCE; name a file")
	}
	s, err := a.settings()
	if err != nil {
		return err
	}
	s.Model.Name = "" // An agent does not get to send mail to the user's model, or to spend on it.
	p, err := pipeline.New(s, pipeline.Hooks{})
	if err != nil {
		return err
	}
	if err := source.adoptMe(a, args, &p.Settings); err != nil {
		return err
	}
	sources := review.Sources{Queue: len(args) == 0}
	if len(args) > 0 {
		archive, err := source.openLasting(ctx, a, args)
		if err != nil {
			return err
		}
		defer archive.Close() //nolint:errcheck // only read from
		sources.Archive = archive
	} else if given := source.String(); given != "" {
		return usagef("%s chooses among the threads of a SOURCE; name one", given)
	}
	db, err := store.Open(ctx, p.Settings.State)
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // every write has been committed
	transport := &sdk.IOTransport{Reader: io.NopCloser(a.Stdin), Writer: unclosed{a.Stdout}}
	if err := mcp.NewServer(review.New(db, p, sources), currentVersion()).Run(ctx, transport); ctx.Err() == nil {
		return err
	}
	return nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
