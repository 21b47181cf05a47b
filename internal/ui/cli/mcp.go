package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"t2l/extract"
	"t2l/internal/pipeline"
	"t2l/internal/ui/mcp"
)

func newMCPCommand(a *app) *cobra.Command {
	var mail mailFlags
	cmd := &cobra.Command{
		Use:   "mcp [SOURCE...]",
		Short: "Offer tools to an agent, over standard input and output",
		Long: `Serves the Model Context Protocol. An agent can search and read the threads of
each SOURCE, or without one those that 't2l watch' has stored. It can list
commitments, have its own candidates verified, and propose ticks for you to
accept in 't2l review' or 't2l serve'. It cannot decide, write a letter or send.`,
		Example: `  t2l mcp archive.mbox --me you@example.com
  t2l mcp`,
		RunE: func(cmd *cobra.Command, args []string) error { return serveAgent(cmd, a, &mail, args) },
	}
	mail.source.register(cmd)
	return cmd
}

func serveAgent(cmd *cobra.Command, a *app, mail *mailFlags, args []string) error {
	ctx := cmd.Context()
	if slices.Contains(args, "-") {
		return usagef("standard input carries the protocol, so it cannot be a SOURCE; name a file")
	}
	if err := mail.check(cmd, args, "account"); err != nil {
		return err
	}
	s, err := a.settings()
	if err != nil {
		return err
	}
	// An agent does not get to send mail to the user's model, or to spend on it.
	p := &pipeline.Pipeline{Settings: s, Engine: extract.NewBuiltin()}
	reviews, err := mail.open(ctx, a, p, args, reviewUse{decides: true, staysOpen: true})
	if err != nil {
		return err
	}
	defer reviews.close()
	if err := mcp.NewServer(reviews, currentVersion()).Run(ctx, mcp.NewTransport(a.Stdin, a.Stdout)); ctx.Err() == nil {
		return err
	}
	return nil
}
