package cli

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"t2l/internal/account"
	"t2l/internal/llm"
	"t2l/internal/pipeline"
	"t2l/internal/review"
	"t2l/internal/store"
	"t2l/internal/ui/display"
	"t2l/internal/ui/web"
)

// So many of the latest threads are examined unasked, to put the list in order. On a server that downloads them.
const surveyedOnDisk, surveyedOnServer = 300, 25

type serveCommand struct {
	*app
	source sourceFlags
	engine candidateFlags
	page   pageFlags
}

func newServeCommand(a *app) *cobra.Command {
	c := &serveCommand{app: a}
	cmd := &cobra.Command{
		Use:   "serve [SOURCE...]",
		Short: "Review threads and write their letters in a browser",
		Long: `Serves the review on this machine alone, and prints its address. Each row stands
beside the words that it came from, and the letter follows your ticks.

It lists the threads of each SOURCE. Without one it lists those that 't2l watch'
has stored. Files can also be dropped on the page. Decisions and letters are
kept in the state, and a model is called only when you click for it.`,
		Example: `  t2l serve archive.mbox --me you@example.com
  t2l serve --open
  t2l serve imap: --since 2026-01 --addr 127.0.0.1:8025`,
		RunE: c.run,
	}
	c.page.register(cmd, false)
	c.source.register(cmd)
	c.engine.register(cmd)
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	if err := c.page.check(); err != nil {
		return err
	}
	if given := c.source.String(); len(args) == 0 && given != "" {
		return usagef("%s chooses among the threads of a SOURCE; name one, or search on the page", given)
	}
	options := web.Options{Calls: &web.Calls{}, Survey: surveyedOnDisk}
	if slices.ContainsFunc(args, account.IsSource) {
		options.Survey = surveyedOnServer
	}
	p, err := c.pipeline(options.Calls)
	if err != nil {
		return err
	}
	if err := c.source.adoptMe(c.app, args, &p.Settings); err != nil {
		return err
	}
	accounts, err := c.source.draftAccounts(c.app, args, p.Settings)
	if err != nil {
		return err
	}
	if len(accounts) > 0 {
		options.SaveDraft = accounts.save
	}
	sources := review.Sources{Queue: len(args) == 0}
	if len(args) > 0 {
		archive, err := c.source.openLasting(ctx, c.app, args)
		if err != nil {
			return err
		}
		defer archive.Close() //nolint:errcheck // only read from
		sources.Archive, options.Warnings = archive, archive.Warnings()
		if given, ok := p.Engine.(*pipeline.Given); ok {
			given.Several = archive.Len() > 1
		}
	}
	db, err := store.Open(ctx, p.Settings.State)
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // every write has been committed
	return c.page.serve(ctx, c.app, review.New(db, p, sources), options)
}

// pipeline returns one that reports each call to the page, as well as to the terminal.
func (c *serveCommand) pipeline(calls *web.Calls) (*pipeline.Pipeline, error) {
	s, err := c.engine.settings(c.app)
	if err != nil {
		return nil, err
	}
	if c.engine.file != "" {
		given, err := pipeline.ReadGiven(c.engine.file)
		return &pipeline.Pipeline{Settings: s, Engine: given}, err
	}
	return pipeline.New(s, pipeline.Hooks{OnCall: func(call llm.Call) { calls.Record(call); c.logCall(call) }})
}

// pageFlags say where the page is served, and whether a browser is started on it.
type pageFlags struct {
	addr string
	open bool
}

func (f *pageFlags) register(cmd *cobra.Command, open bool) {
	cmd.Flags().StringVar(&f.addr, "addr", "127.0.0.1:0", "listen on this loopback `HOST:PORT`; port 0 is any free one")
	cmd.Flags().BoolVar(&f.open, "open", open, "open the page in a browser, if run from a terminal")
}

func (f *pageFlags) check() error {
	if _, err := web.LoopbackAddress(f.addr); err != nil {
		return usagef("--addr: %w", err)
	}
	return nil
}

// serve runs until the user stops it, which is no failure.
func (f *pageFlags) serve(ctx context.Context, a *app, desk *review.Desk, options web.Options) error {
	server, err := web.Listen(ctx, f.addr, desk, options)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(a.Stdout, server.URL()); err != nil {
		return err
	}
	a.log.Paragraph(display.Dim, 0, "Open that address in a browser. Whoever has it can read this mail. Ctrl+C stops.")
	if f.open && a.out.Terminal {
		go openBrowser(server.URL())
	}
	return server.Serve(ctx)
}

// openBrowser may fail in silence, since the address has been printed.
func openBrowser(url string) {
	command := []string{"xdg-open"}
	switch runtime.GOOS {
	case "darwin":
		command = []string{"open"}
	case "windows":
		command = []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	_ = exec.Command(command[0], append(command[1:], url)...).Run() //nolint:noctx // the browser outlives t2l
}
